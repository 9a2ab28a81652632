/* Writes a tracefile, in which each line is a record and nothing can be quoted. */
#include "codecs/coverage/hits/hits.h"
#include "codecs/report/escape.h"

static void write_escaped(struct writer *writer, struct bytes character)
{
    for (size_t i = 0; i < character.size; i++) {
        write_string(writer, "\\x");
        write_hex(writer, byte_at(character, i), 2);
    }
}

static size_t count_within(struct bytes text, uint8_t lowest, uint8_t highest)
{
    size_t count = 0;
    while (byte_at(text, count) >= lowest && byte_at(text, count) <= highest) {
        count++;
    }
    return count;
}

/* A path must still lead to its file, so only what could break or disguise a line is escaped. */
static void write_text(struct writer *writer, struct reader text)
{
    while (text.left > 0) {
        struct bytes piece = reader_bytes(text);
        const size_t printable = count_within(piece, ' ', '~');
        bool is_harmful = false;
        if (printable > 0) {
            (void)read_span(&text, printable);
        } else {
            const uint32_t code_point = read_utf8(&text);
            is_harmful = code_point != NOT_UTF8 && needs_escape(code_point);
        }
        piece.size -= text.left;
        (is_harmful ? write_escaped : write_bytes)(writer, piece);
    }
}

/* A name that starts with a number and a comma would pass for the function's last line. */
static void write_name(struct writer *writer, struct bytes name)
{
    struct reader rest = reader_over(name, 0);
    const size_t digits = count_within(name, '0', '9');
    if (byte_at(name, digits) == ',') {
        write_bytes(writer, reader_bytes(read_span(&rest, digits)));
        write_escaped(writer, reader_bytes(read_span(&rest, 1)));
    }
    write_text(writer, rest);
    write_u8(writer, '\n');
}

static void write_number(struct writer *writer, const char *before, uint64_t number, char after)
{
    write_string(writer, before);
    write_decimal(writer, number);
    write_u8(writer, (uint8_t)after);
}

static void write_functions(struct writer *writer, const struct source_hits *source)
{
    for (size_t i = 0; i < source->functions.count; i++) {
        write_number(writer, "FN:", source->functions.items[i].line, ',');
        write_name(writer, source->functions.items[i].name);
    }
    for (size_t i = 0; i < source->functions.count; i++) {
        write_number(writer, "FNDA:", source->functions.items[i].count, ',');
        write_name(writer, source->functions.items[i].name);
    }
    write_number(writer, "FNF:", source->totals.functions.total, '\n');
    write_number(writer, "FNH:", source->totals.functions.hit, '\n');
}

/* A dash stands for a condition that was never reached. */
static void write_branch(struct writer *writer, const struct branch_hits *branch)
{
    for (size_t side = 0; side < COUNT_OF(branch->counts); side++) {
        write_number(writer, "BRDA:", branch->line, ',');
        write_number(writer, "", branch->number, ',');
        write_number(writer, "", 2 * (uint64_t)branch->number + side, ',');
        if (branch->counts[0] == 0 && branch->counts[1] == 0) {
            write_string(writer, "-\n");
        } else {
            write_number(writer, "", branch->counts[side], '\n');
        }
    }
}

static void write_source(struct writer *writer, const struct source_hits *source)
{
    write_string(writer, "SF:");
    write_text(writer, reader_over(source->path, 0));
    write_u8(writer, '\n');
    write_functions(writer, source);
    for (size_t i = 0; i < source->lines.count; i++) {
        write_number(writer, "DA:", source->lines.items[i].line, ',');
        write_number(writer, "", source->lines.items[i].count, '\n');
    }
    for (size_t i = 0; i < source->branches.count; i++) {
        write_branch(writer, &source->branches.items[i]);
    }
    write_number(writer, "BRF:", source->totals.branches.total, '\n');
    write_number(writer, "BRH:", source->totals.branches.hit, '\n');
    write_number(writer, "LF:", source->totals.lines.total, '\n');
    write_number(writer, "LH:", source->totals.lines.hit, '\n');
    write_string(writer, "end_of_record\n");
}

void write_lcov(const struct coverage_hits *hits, struct writer *writer)
{
    for (size_t i = 0; i < hits->sources.count; i++) {
        write_source(writer, &hits->sources.items[i]);
    }
}
