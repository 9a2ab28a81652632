#include "codecs/dwarf/read/lines.h"

#include "codecs/dwarf/read/constants.h"
#include "codecs/dwarf/read/units.h"
#include "codecs/fields/text.h"

/* Tables may overlap, so a byte can be decoded many times. */
enum { WORK_PER_BYTE = 8 };

/* The registers of the line program that matter here. */
struct line_state {
    uint64_t address;
    uint32_t line;
    uint16_t column;
    uint16_t file;
    bool is_discarded; /* the linker has set the address to all ones */
};

struct line_table {
    struct context *context;
    struct arena *arena;
    const struct debug_sections *sections;
    struct frame_index *index;

    struct debug_encoding encoding;
    uint8_t instruction_size;
    int line_base;
    uint8_t line_range;
    uint8_t opcode_base;
    struct reader operand_counts;
    LIST(bool) file_is_runtime;
    uint64_t unknown_form; /* that kept the header from being read, or 0 */

    struct line_state state;
    size_t first_row; /* of the sequence so far */
};

static const struct line_state first_state = {.line = 1, .file = 1};

static bool add_file(struct line_table *table, struct reader path)
{
    struct reader folder;
    struct reader name;
    const struct bytes base = reader_bytes(split_at_last(path, '/', &folder, &name) ? name : path);
    return spend_work(table->context, 1 + (uint64_t)path.left) &&
           LIST_PUSH(table->arena, &table->file_is_runtime,
                     bytes_equal(base, BYTES("memprof_malloc_linux.cpp")) ||
                         bytes_equal(base, BYTES("memprof_interceptors.cpp")) ||
                         bytes_equal(base, BYTES("memprof_new_delete.cpp")));
}

/* Before version 5: a name, a folder, a time and a size. */
static void read_old_file(struct line_table *table, struct reader *entry)
{
    const struct reader path = read_debug_string(entry);
    for (int field = 0; field < 3; field++) {
        read_uleb128(entry);
    }
    if (!add_file(table, path)) {
        reader_fail(entry);
    }
}

static void read_old_files(struct line_table *table, struct reader *header)
{
    while (read_debug_string(header).left > 0) { /* the folders */
    }
    while (!header->failed && !read_if(header, 0)) {
        read_old_file(table, header);
    }
}

/* Fails the header unless the value is a string that can be found. */
static struct reader read_path(const struct line_table *table, struct reader *header,
                               struct debug_value value)
{
    const bool is_in_line_strings = value.value_class == CLASS_LINE_STRING_OFFSET;
    if (value.value_class == CLASS_STRING) {
        return reader_over(value.bytes, 0);
    }
    const struct reader rest = reader_from(
        table->sections->bytes[is_in_line_strings ? DEBUG_LINE_STR : DEBUG_STR], value.number);
    if (rest.left == 0 || (!is_in_line_strings && value.value_class != CLASS_STRING_OFFSET)) {
        reader_fail(header);
    }
    return rest;
}

/* One folder or file, of `count` fields. Gives its path, and perhaps more after a zero. */
static struct reader read_entry(struct line_table *table, struct reader *header,
                                struct reader fields, int count)
{
    struct debug_value path = {0};
    for (; count > 0 && !header->failed; count--) {
        const uint64_t content = read_uleb128(&fields);
        const struct debug_value value =
            read_value_of(header, read_uleb128(&fields), table->encoding);
        if (value.value_class == CLASS_UNKNOWN) {
            table->unknown_form = value.number;
            reader_fail(header);
        }
        path = content == LNCT_PATH ? value : path;
    }
    return read_path(table, header, path);
}

/* From version 5, folders and files are each a list of fields and forms, and then the entries. */
static void read_entries(struct line_table *table, struct reader *header, bool are_files)
{
    const uint8_t field_count = read_u8(header);
    struct reader first_field = *header;
    for (int i = 0; i < 2 * field_count; i++) {
        read_uleb128(header);
    }
    const struct reader fields = read_span(&first_field, header->offset - first_field.offset);
    for (uint64_t left = read_uleb128(header); left > 0 && !header->failed; left--) {
        struct reader path = read_entry(table, header, fields, field_count);
        bool has_zero = false;
        if (!spend_work(table->context, fields.left) ||
            (are_files && !add_file(table, read_until(&path, 0, &has_zero)))) {
            reader_fail(header);
        }
    }
}

/* What follows the version. Leaves the program in `unit`. */
static bool read_header(struct line_table *table, struct reader *unit)
{
    read_span(unit,
              table->encoding.version >= 5 ? 2 : 0); /* the sizes of an address and a segment */
    struct reader header = read_span(unit, read_uint(unit, table->encoding.offset_size));
    table->instruction_size = read_u8(&header);
    read_span(&header,
              table->encoding.version >= 4 ? 2 : 1); /* VLIW, and whether rows are statements */
    const int line_base = read_u8(&header);
    table->line_base = line_base <= INT8_MAX ? line_base : line_base - 256;
    table->line_range = read_u8(&header);
    table->opcode_base = read_u8(&header);
    if (table->line_range == 0 || table->opcode_base == 0) {
        return false;
    }
    table->operand_counts = read_span(&header, table->opcode_base - 1U);
    if (table->encoding.version >= 5) {
        read_entries(table, &header, false);
        read_entries(table, &header, true);
    } else {
        read_old_files(table, &header);
    }
    return !header.failed;
}

/* Of rows at one address only the last can be found. LLVM gives no line if the file is not listed.
 */
static void add_row(struct line_table *table)
{
    const struct line_state *state = &table->state;
    const size_t file = (size_t)state->file - (table->encoding.version < 5);
    struct line_row row = {.address = state->address};
    if (file < table->file_is_runtime.count) {
        row = (struct line_row){state->address, state->line, state->column,
                                table->file_is_runtime.items[file]};
    }
    struct frame_index *index = table->index;
    if (index->rows.count > table->first_row &&
        index->rows.items[index->rows.count - 1].address == row.address) {
        index->rows.count--;
    }
    (void)(!state->is_discarded && LIST_PUSH(table->context->kept, &index->rows, row));
}

static void end_sequence(struct line_table *table)
{
    struct frame_index *index = table->index;
    const struct line_sequence sequence = {table->state.address, table->first_row,
                                           index->rows.count - table->first_row};
    if (sequence.row_count > 0 && index->rows.items[sequence.first_row].address < sequence.end &&
        LIST_PUSH(table->context->kept, &index->sequences, sequence)) {
        table->first_row = index->rows.count;
    }
    index->rows.count = table->first_row;
    table->state = first_state;
}

static void run_extended(struct line_table *table, struct reader *program)
{
    struct reader operands = read_span(program, read_uleb128(program));
    const uint8_t opcode = operands.left > 0 ? read_u8(&operands) : 0;
    const size_t size = table->encoding.address_size;
    if (opcode == LNE_END_SEQUENCE) {
        end_sequence(table);
    } else if (opcode == LNE_SET_ADDRESS) {
        table->state.address = read_uint(&operands, size);
        table->state.is_discarded = table->state.address == highest_address(size);
    } else if (opcode == LNE_DEFINE_FILE) {
        read_old_file(table, &operands);
    }
    if (operands.failed) {
        reader_fail(program);
    }
}

static void advance(struct line_table *table, uint64_t instructions)
{
    table->state.address += instructions * table->instruction_size;
}

static void run_standard(struct line_table *table, uint8_t opcode, struct reader *program)
{
    struct line_state *state = &table->state;
    switch (opcode) {
    case LNS_COPY:
        add_row(table);
        break;
    case LNS_ADVANCE_PC:
        advance(table, read_uleb128(program));
        break;
    case LNS_ADVANCE_LINE:
        state->line += (uint32_t)read_sleb128(program);
        break;
    case LNS_SET_FILE:
        state->file = (uint16_t)read_uleb128(program);
        break;
    case LNS_SET_COLUMN:
        state->column = (uint16_t)read_uleb128(program);
        break;
    case LNS_CONST_ADD_PC:
        advance(table, (255U - table->opcode_base) / table->line_range);
        break;
    case LNS_FIXED_ADVANCE_PC:
        state->address += read_u16(program);
        break;
    default:
        for (int left = peek_at(&table->operand_counts, opcode - 1U); left > 0; left--) {
            read_uleb128(program);
        }
    }
}

/* False if an instruction, which is then at `place`, is cut off. */
static bool run_program(struct line_table *table, struct reader program, uint64_t *place)
{
    while (program.left > 0) {
        *place = program.offset;
        const uint8_t opcode = read_u8(&program);
        if (opcode >= table->opcode_base) {
            const int special = opcode - table->opcode_base;
            advance(table, (uint64_t)(special / table->line_range));
            table->state.line += (uint32_t)(table->line_base + special % table->line_range);
            add_row(table);
        } else if (opcode == 0) {
            run_extended(table, &program);
        } else {
            run_standard(table, opcode, &program);
        }
    }
    return !program.failed;
}

static int compare_sequences(const void *left, const void *right)
{
    const struct line_sequence *a = left;
    const struct line_sequence *b = right;
    return a->end != b->end ? compare_u64(a->end, b->end) : compare_u64(a->first_row, b->first_row);
}

static bool take_table(struct line_table *table, struct reader section)
{
    struct context *context = table->context;
    uint64_t place = section.offset;
    struct reader unit = read_contribution(&section, &table->encoding);
    table->encoding.version = read_u16(&unit);
    if (!unit.failed &&
        !expect_known_version(context, place, "a line table", table->encoding.version)) {
        return false;
    }
    const char *fault = NULL;
    if (section.failed) {
        fault = "a line table does not fit .debug_line";
    } else if (!spend_work(context, WORK_PER_BYTE * (uint64_t)unit.left) ||
               !read_header(table, &unit)) {
        fault = "the header of a line table is malformed";
    } else if (!run_program(table, unit, &place)) {
        fault = "an instruction of a line table is malformed";
    }
    if (table->unknown_form != 0) {
        report(context, RULE_DWARF_UNSUPPORTED, place,
               "the header of a line table has the unknown form %#" PRIx64, table->unknown_form);
    } else if (fault) {
        report(context, RULE_DWARF_DAMAGED, place, "%s", fault);
    }
    return !fault && !context->budget->exhausted;
}

bool take_line_table(struct context *context, const struct debug_sections *sections,
                     uint64_t offset, uint8_t address_size, struct frame_index *index,
                     struct item_run *sequences)
{
    struct arena arena = arena_on(context->budget);
    struct line_table table = {.context = context,
                               .arena = &arena,
                               .sections = sections,
                               .index = index,
                               .encoding.address_size = address_size,
                               .state = first_state,
                               .first_row = index->rows.count};
    sequences->first = index->sequences.count;
    const bool sound = take_table(&table, reader_from(sections->bytes[DEBUG_LINE], offset));
    arena_clear(&arena);
    sequences->count = index->sequences.count - sequences->first;
    if (sequences->count > 0) {
        sort_items(&index->sequences.items[sequences->first], sequences->count,
                   sizeof *index->sequences.items, compare_sequences);
    }
    return sound;
}
