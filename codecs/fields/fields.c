#include "codecs/fields/fields.h"

#include <stdio.h>

enum { LONGEST_NUMBER = 10 };

static void report_shortage(struct fields *fields, const char *what, uint64_t offset)
{
    if (fields->ends_file) {
        report(fields->context, RULE_TRUNCATED, offset, "the file ends in the %s, at %s",
               fields->part, what);
    } else {
        report(fields->context, RULE_SAMPLE_SECTION_SIZE, offset, "the %s section ends at %s",
               fields->part, what);
    }
}

static __attribute__((noinline)) uint64_t take_any_number(struct fields *fields, const char *what,
                                                          uint64_t max)
{
    if (fields->rest.failed) {
        return 0;
    }
    const uint64_t offset = fields->rest.offset;
    const size_t present = fields->rest.left;
    const uint64_t value = read_uleb128(&fields->rest);
    if (!fields->rest.failed && value <= max) {
        return value;
    }

    if (!fields->rest.failed) {
        report(fields->context, RULE_SAMPLE_NUMBER, offset, "%s is %ju; expected at most %ju", what,
               value, max);
    } else if (present >= LONGEST_NUMBER) {
        report(fields->context, RULE_SAMPLE_NUMBER, offset, "%s does not fit 64 bits", what);
    } else {
        report_shortage(fields, what, offset);
    }
    reader_fail(&fields->rest);
    return 0;
}

/* Up to four bytes, with no branch on their number, which is hard to predict. */
uint64_t take_long_number(struct fields *fields, const char *what, uint64_t max)
{
    struct reader ahead = reader_over(reader_bytes(fields->rest), 0);
    const uint32_t word = read_u32(&ahead);
    const uint32_t ends = ~word & 0x80808080;
    const uint32_t bytes = word & (ends ^ (ends - 1));
    const uint32_t value = (bytes & 0x7f) | (bytes >> 1 & 0x7f << 7) | (bytes >> 2 & 0x7f << 14) |
                           (bytes >> 3 & 0x7f << 21);
    if (ahead.failed || ends == 0 || value > max) {
        return take_any_number(fields, what, max);
    }
    reader_pass(&fields->rest, (size_t)__builtin_ctz(ends) / 8 + 1);
    return value;
}

struct reader take_bytes(struct fields *fields, const char *what, uint64_t size)
{
    const struct reader before = fields->rest;
    const struct reader span = read_span(&fields->rest, size);
    if (span.failed && !before.failed) {
        /* Fixed-width fields are mostly zeros, so zeros before the cut mean nothing. */
        suspect_no_tail(fields->context);
        char detail[MESSAGE_SIZE / 2];
        snprintf(detail, sizeof detail, "%s: %zu bytes present, %ju needed", what, before.left,
                 size);
        report_shortage(fields, detail, before.offset);
    }
    return span;
}

uint64_t take_fixed(struct fields *fields, const char *what, size_t width)
{
    struct reader span = take_bytes(fields, what, width);
    return read_uint(&span, width);
}

struct bytes take_string(struct fields *fields, const char *what)
{
    bool terminated = false;
    const struct reader text = read_until(&fields->rest, 0, &terminated);
    if (!terminated && !fields->rest.failed) {
        report_shortage(fields, what, text.offset);
        reader_fail(&fields->rest);
    }
    return reader_bytes(text);
}

void report_index(struct fields *fields, const char *what, uint64_t index, size_t count,
                  uint64_t offset)
{
    if (!fields->rest.failed) {
        report(fields->context, RULE_SAMPLE_INDEX, offset,
               "%s %ju is not among the %zu in the %s table", what, index, count, what);
        reader_fail(&fields->rest);
    }
}

bool expect_end(struct fields *fields)
{
    if (fields_remain(fields)) {
        now_at(fields->context, 0, fields->part);
        report(fields->context, fields->ends_file ? RULE_TRAILING_BYTES : RULE_SAMPLE_SECTION_SIZE,
               fields->rest.offset, "%zu bytes are left over after the %s", fields->rest.left,
               fields->part);
        reader_fail(&fields->rest);
    }
    return fields_ok(fields);
}
