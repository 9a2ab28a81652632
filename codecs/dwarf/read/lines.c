#include "codecs/dwarf/read/lines.h"

#include "codecs/fields/text.h"

#include <dwarf.h>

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

    uint16_t version;
    size_t offset_size;
    uint8_t instruction_size;
    int line_base;
    uint8_t line_range;
    uint8_t opcode_base;
    struct reader operand_counts;
    LIST(bool) file_is_runtime;

    struct line_state state;
    size_t first_row; /* of the sequence so far */
};

static const struct line_state first_state = {.line = 1, .file = 1};

static struct reader read_string(struct reader *reader)
{
    bool found = false;
    const struct reader text = read_until(reader, 0, &found);
    if (!found) {
        reader_fail(reader);
    }
    return text;
}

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
    const struct reader path = read_string(entry);
    for (int field = 0; field < 3; field++) {
        read_uleb128(entry);
    }
    if (!add_file(table, path)) {
        reader_fail(entry);
    }
}

static void read_old_files(struct line_table *table, struct reader *header)
{
    while (read_string(header).left > 0) { /* the folders */
    }
    while (!header->failed && !read_if(header, 0)) {
        read_old_file(table, header);
    }
}

/* Passes a field of any form, which takes at least a byte. A string is left to be read. */
static struct reader read_field(const struct line_table *table, struct reader *header,
                                uint64_t form)
{
    const struct reader start = *header;
    switch (form) {
    case DW_FORM_string:
        read_string(header);
        return start;
    case DW_FORM_strp:
    case DW_FORM_line_strp:
        return reader_from(
            table->sections->bytes[form == DW_FORM_strp ? DEBUG_STR : DEBUG_LINE_STR],
            read_uint(header, table->offset_size));
    case DW_FORM_udata:
        read_uleb128(header);
        break;
    case DW_FORM_block:
        read_span(header, read_uleb128(header));
        break;
    case DW_FORM_data1:
        read_u8(header);
        break;
    case DW_FORM_data2:
        read_u16(header);
        break;
    case DW_FORM_data4:
        read_u32(header);
        break;
    case DW_FORM_data8:
        read_u64(header);
        break;
    case DW_FORM_data16:
        read_span(header, 16);
        break;
    default:
        reader_fail(header);
    }
    return (struct reader){0};
}

/* From version 5, folders and files are each a list of fields and forms, and then the entries. */
static void read_entries(struct line_table *table, struct reader *header, bool are_files)
{
    const uint8_t field_count = read_u8(header);
    const struct reader first_field = *header;
    for (int i = 0; i < 2 * field_count; i++) {
        read_uleb128(header);
    }
    for (uint64_t left = read_uleb128(header); left > 0 && !header->failed; left--) {
        struct reader fields = first_field;
        struct reader path = {0};
        for (int i = 0; i < field_count; i++) {
            const uint64_t content = read_uleb128(&fields);
            const struct reader value = read_field(table, header, read_uleb128(&fields));
            path = content == DW_LNCT_path ? value : path;
        }
        if (path.left == 0 || (are_files && !add_file(table, read_string(&path)))) {
            reader_fail(header);
        }
    }
}

/* Leaves the program in `unit`. */
static bool read_header(struct line_table *table, struct reader *unit)
{
    table->version = read_u16(unit);
    read_span(unit, table->version >= 5 ? 2 : 0); /* the sizes of an address and a segment */
    struct reader header = read_span(unit, read_uint(unit, table->offset_size));
    table->instruction_size = read_u8(&header);
    read_span(&header, table->version >= 4 ? 2 : 1); /* VLIW, and whether rows are statements */
    const int line_base = read_u8(&header);
    table->line_base = line_base <= INT8_MAX ? line_base : line_base - 256;
    table->line_range = read_u8(&header);
    table->opcode_base = read_u8(&header);
    if (table->version < 2 || table->version > 5 || table->line_range == 0 ||
        table->opcode_base == 0) {
        return false;
    }
    table->operand_counts = read_span(&header, table->opcode_base - 1U);
    if (table->version >= 5) {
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
    const size_t file = (size_t)state->file - (table->version < 5);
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
    const size_t size = table->sections->object->pointer_size;
    if (opcode == DW_LNE_end_sequence) {
        end_sequence(table);
    } else if (opcode == DW_LNE_set_address) {
        table->state.address = read_uint(&operands, size);
        table->state.is_discarded = table->state.address == UINT64_MAX >> (64 - 8 * size);
    } else if (opcode == DW_LNE_define_file) {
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
    case DW_LNS_copy:
        add_row(table);
        break;
    case DW_LNS_advance_pc:
        advance(table, read_uleb128(program));
        break;
    case DW_LNS_advance_line:
        state->line += (uint32_t)read_sleb128(program);
        break;
    case DW_LNS_set_file:
        state->file = (uint16_t)read_uleb128(program);
        break;
    case DW_LNS_set_column:
        state->column = (uint16_t)read_uleb128(program);
        break;
    case DW_LNS_const_add_pc:
        advance(table, (255U - table->opcode_base) / table->line_range);
        break;
    case DW_LNS_fixed_advance_pc:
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

static bool decode(struct line_table *table, struct reader section)
{
    uint64_t place = section.offset;
    uint64_t size = read_u32(&section);
    table->offset_size = size == UINT32_MAX ? 8 : 4;
    size = size == UINT32_MAX ? read_u64(&section) : size;
    struct reader unit = read_span(&section, size);
    const char *fault = NULL;
    if (unit.failed) {
        fault = "a line table does not fit .debug_line";
    } else if (!spend_work(table->context, unit.left) || !read_header(table, &unit)) {
        fault = "the header of a line table is malformed";
    } else if (!run_program(table, unit, &place)) {
        fault = "an instruction of a line table is malformed";
    }
    if (fault) {
        report(table->context, RULE_DWARF_DAMAGED, place, "%s", fault);
    }
    return !fault && !table->context->budget->exhausted;
}

bool take_line_table(struct context *context, const struct debug_sections *sections,
                     uint64_t offset, struct frame_index *index, struct item_run *sequences)
{
    struct arena arena = arena_on(context->budget);
    struct line_table table = {.context = context,
                               .arena = &arena,
                               .sections = sections,
                               .index = index,
                               .state = first_state,
                               .first_row = index->rows.count};
    sequences->first = index->sequences.count;
    const bool sound = decode(&table, reader_from(sections->bytes[DEBUG_LINE], offset));
    arena_clear(&arena);
    sequences->count = index->sequences.count - sequences->first;
    if (sequences->count > 0) {
        sort_items(&index->sequences.items[sequences->first], sequences->count,
                   sizeof *index->sequences.items, compare_sequences);
    }
    return sound;
}
