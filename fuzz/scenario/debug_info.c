/* Describes a program in DWARF 4. Its counters must be found as they were laid out, and each
 * address must have the function, line and column that it was given. */
#include "codecs/dwarf/index.h"
#include "codecs/instr/flags.h"
#include "fuzz/scenario/image.h"
#include "lib/api/result.h"

#include <dwarf.h>

enum { VERSION = 4, ROWS = 4, TAG_ANNOTATION = 0x6000 };
enum { UNIT = 1, SUBPROGRAM, VARIABLE, TEXT_NOTE, FIXED_NOTE, SHORT_NOTE };

struct row {
    size_t place; /* in the image's data */
    uint32_t line;
    uint16_t column;
};

/* The first is at the function's start, and has its first line. */
struct rows {
    struct row of[MOST_FUNCTIONS][ROWS];
};

static void write_terminated(struct writer *data, const char *text)
{
    write_string(data, text);
    write_u8(data, 0);
}

static void write_abbreviations(struct writer *data)
{
    /* The code, the tag, whether it has children, and then attributes and forms up to two zeros. */
    static const uint16_t entries[][13] = {
        {UNIT, DW_TAG_compile_unit, 1, DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_udata,
         DW_AT_stmt_list, DW_FORM_sec_offset},
        {SUBPROGRAM, DW_TAG_subprogram, 1, DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_udata,
         DW_AT_name, DW_FORM_string, DW_AT_decl_line, DW_FORM_udata},
        {VARIABLE, DW_TAG_variable, 1, DW_AT_name, DW_FORM_string, DW_AT_location, DW_FORM_exprloc},
        {TEXT_NOTE, TAG_ANNOTATION, 0, DW_AT_name, DW_FORM_string, DW_AT_const_value,
         DW_FORM_string},
        {FIXED_NOTE, TAG_ANNOTATION, 0, DW_AT_name, DW_FORM_string, DW_AT_const_value,
         DW_FORM_data8},
        {SHORT_NOTE, TAG_ANNOTATION, 0, DW_AT_name, DW_FORM_string, DW_AT_const_value,
         DW_FORM_udata}};
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        for (size_t n = 0; n < 3 || entries[i][n] != 0; n++) {
            write_uleb128(data, entries[i][n]);
        }
        write_zeros(data, 2);
    }
    write_u8(data, 0);
}

static void write_number_note(struct image *image, const char *key, uint64_t value)
{
    const bool is_fixed = one_in(image->scenario, 2);
    write_u8(&image->data, is_fixed ? FIXED_NOTE : SHORT_NOTE);
    write_terminated(&image->data, key);
    (is_fixed ? write_u64 : write_uleb128)(&image->data, value);
}

static void write_subprogram(struct image *image, const struct function *function, struct row start,
                             size_t counters)
{
    struct writer *data = &image->data;
    write_u8(data, SUBPROGRAM);
    write_u64(data, address_in(image, start.place));
    write_uleb128(data, CODE_SIZE);
    write_terminated(data, function->name);
    write_uleb128(data, start.line);

    write_u8(data, VARIABLE);
    write_string(data, "__profc_");
    write_terminated(data, function->name);
    write_u8(data, 1 + sizeof(uint64_t));
    write_u8(data, DW_OP_addr);
    write_u64(data, address_in(image, counters));
    write_u8(data, TEXT_NOTE);
    write_terminated(data, "Function Name");
    write_terminated(data, function->name);
    write_number_note(image, "CFG Hash", function->hash);
    write_number_note(image, "Num Counters", function->counter_count);
    write_zeros(data, 2); /* the ends of both lists of children */
}

/* Gives the place of a length that end_length will fill in. */
static size_t begin_length(struct writer *data)
{
    write_u32(data, 0);
    return data->size - 4;
}

static void end_length(struct writer *data, size_t place)
{
    patch_uint(data, place, data->size - place - 4, 4);
}

static void write_unit(struct image *image, const struct program *program, const struct rows *rows,
                       const struct counter_places *counters)
{
    struct writer *data = &image->data;
    const size_t length = begin_length(data);
    write_uint(data, VERSION, 2);
    write_u32(data, 0);
    write_u8(data, image->pointer_size);
    write_u8(data, UNIT);
    write_u64(data, address_in(image, 0));
    write_uleb128(data, program->count * CODE_SIZE);
    write_u32(data, 0);
    for (size_t i = 0; i < program->count; i++) {
        write_subprogram(image, &program->functions[i], rows->of[i][0], counters->of[i]);
    }
    write_u8(data, 0);
    end_length(data, length);
}

/* ---- The line table ---- */

enum { OPCODE_BASE = 13 };

struct line_writer {
    struct image *image;
    int line_base;
    int line_range;
    struct row last;
};

static void advance_line(struct writer *data, int64_t lines)
{
    enum { WIDTH = 5 }; /* of a padded SLEB128 that holds any difference */
    write_u8(data, DW_LNS_advance_line);
    for (unsigned i = 0; i < WIDTH; i++) {
        const uint8_t bits = (uint64_t)lines >> 7 * i & 0x7f;
        const bool is_last = i + 1 == WIDTH || (lines >= -64 && lines < 64);
        write_u8(data, is_last ? bits : bits | 0x80);
        if (is_last) {
            return;
        }
    }
}

/* Gets to the row by any of the instructions that can. */
static void write_row(struct line_writer *table, struct row row)
{
    struct scenario *scenario = table->image->scenario;
    struct writer *data = &table->image->data;
    const size_t constant = (size_t)((UINT8_MAX - OPCODE_BASE) / table->line_range);
    size_t bytes = row.place - table->last.place;
    const int64_t lines = (int64_t)row.line - table->last.line;
    table->last = row;
    write_u8(data, DW_LNS_set_column);
    write_uleb128(data, row.column);
    if (bytes >= constant && one_in(scenario, 2)) {
        write_u8(data, DW_LNS_const_add_pc);
        bytes -= constant;
    }
    const int64_t step = lines - table->line_base;
    const int64_t special = OPCODE_BASE + step + (int64_t)bytes * table->line_range;
    if (step >= 0 && step < table->line_range && special <= UINT8_MAX) {
        write_u8(data, (uint8_t)special);
        return;
    }
    if (one_in(scenario, 2)) {
        write_u8(data, DW_LNS_fixed_advance_pc);
        write_uint(data, bytes, 2);
    } else {
        write_u8(data, DW_LNS_advance_pc);
        write_uleb128(data, bytes);
    }
    advance_line(data, lines);
    write_u8(data, DW_LNS_copy);
}

/* Each function has a sequence. */
static void write_lines(struct image *image, const struct program *program, const struct rows *rows)
{
    struct writer *data = &image->data;
    struct line_writer table = {.image = image, .line_base = -(int)choose(image->scenario, 8)};
    table.line_range = 1 + (int)choose(image->scenario, 16);
    const size_t length = begin_length(data);
    write_uint(data, VERSION, 2);
    const size_t header_length = begin_length(data);
    write_bytes(data, BYTES("\1\1\1")); /* the size of instructions, VLIW, and is_stmt */
    write_u8(data, (uint8_t)table.line_base);
    write_u8(data, (uint8_t)table.line_range);
    write_u8(data, OPCODE_BASE);
    write_bytes(data, BYTES("\0\1\1\1\1\0\0\0\1\0\0\1")); /* the operands of each opcode */
    write_bytes(data, BYTES("\0a.c\0\0\0\0\0"));          /* no folder, and one file */
    end_length(data, header_length);
    for (size_t i = 0; i < program->count; i++) {
        table.last = (struct row){rows->of[i][0].place, 1, 0};
        write_bytes(data, (struct bytes){(const uint8_t[]){0, 9, DW_LNE_set_address}, 3});
        write_u64(data, address_in(image, table.last.place));
        for (size_t n = 0; n < ROWS; n++) {
            write_row(&table, rows->of[i][n]);
        }
        write_u8(data, DW_LNS_advance_pc);
        write_uleb128(data, rows->of[i][0].place + CODE_SIZE - table.last.place);
        write_bytes(data, (struct bytes){(const uint8_t[]){0, 1, DW_LNE_end_sequence}, 3});
    }
    end_length(data, length);
}

static struct rows choose_rows(const struct image *image, const struct program *program)
{
    struct scenario *scenario = image->scenario;
    struct rows rows = {0};
    for (size_t i = 0; i < program->count; i++) {
        struct row row = {image->symbols.items[i].start, 1024 + (uint32_t)choose_count(scenario),
                          0};
        for (size_t n = 0; n < ROWS; n++) {
            row.column = (uint16_t)choose_count(scenario);
            rows.of[i][n] = row;
            const unsigned reach = one_in(scenario, 2) ? 256 : 8;
            row.place += 1 + choose(scenario, reach);
            row.line = row.line + choose(scenario, reach) - reach / 2;
        }
    }
    return rows;
}

static void expect_place(const struct scenario *scenario, const struct frame_index *index,
                         uint64_t address, const char *name, const struct row *rows, size_t number)
{
    const struct debug_place place = find_place(index, address);
    expect_number(scenario, "a line", name, place.row.line, rows[number].line);
    expect_number(scenario, "a column", name, place.row.column, rows[number].column);
    expect_number(scenario, "the presence", name, place.scope != NO_ITEM, true);
    const struct debug_function *function =
        &index->functions.items[index->scopes.items[place.scope].function];
    expect_number(scenario, "the name", name, function->name && strcmp(function->name, name) == 0,
                  true);
    expect_number(scenario, "the first line", name, function->first_line, rows[0].line);
}

/* Only a raw MemProf dump asks for lines, and that needs ELF. So this looks behind the result. */
static void expect_lines(const struct image *image, struct bytes file,
                         const struct program *program, const struct rows *rows)
{
    struct scenario *scenario = image->scenario;
    const struct profcheck_source source = source_over(&file);
    struct profcheck_options options = fuzz_options();
    options.source_lasts = true;
    profcheck_result *opened = profcheck_open_binary(&source, &options);
    const struct checked *binary = &opened->checked;
    struct operation reading;
    operation_begin(&reading, &binary->settings, &binary->input);
    const struct frame_index *index = (const struct frame_index *)index_frames(
        &reading.context, binary->binary->file->objects.items);
    expect_number(scenario, "the soundness", "the line table", index != NULL, true);
    for (size_t i = 0; i < program->count; i++) {
        const struct row *own = rows->of[i];
        const char *name = program->functions[i].name;
        for (size_t n = 0; n < ROWS; n++) {
            const size_t end = n + 1 < ROWS ? own[n + 1].place : own[0].place + CODE_SIZE;
            expect_place(scenario, index, address_in(image, own[n].place), name, own, n);
            expect_place(scenario, index, address_in(image, end - 1), name, own, n);
        }
    }
    operation_end(&reading);
    operation_release(&reading);
    profcheck_free(opened);
}

void debug_info_story(struct scenario *scenario)
{
    const struct program program = choose_program(scenario, false);
    struct image image = image_of(scenario, &program, true);
    const struct rows rows = choose_rows(&image, &program);
    const struct counter_places counters = write_counters(&image, &program);
    begin_section(&image, "__debug_abbrev", NULL);
    write_abbreviations(&image.data);
    begin_section(&image, "__debug_info", NULL);
    write_unit(&image, &program, &rows, &counters);
    begin_section(&image, "__debug_line", NULL);
    write_lines(&image, &program, &rows);
    const struct bytes binary = finish_image(&image);
    expect_correlation(scenario, binary, &program, FLAG_IR | FLAG_DEBUG_INFO);
    expect_lines(&image, binary, &program, &rows);
}
