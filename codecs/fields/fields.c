#include "codecs/fields/fields.h"

#include <stdio.h>

static void report_shortage(struct fields *fields, const char *what, struct reader start,
                            uint64_t suspects_end)
{
    const struct suspects suspects = {start.offset, suspects_end};
    if (start.failed) {
        return;
    }
    if (fields->ends_file) {
        report_range(fields->context, RULE_TRUNCATED, suspects, "the file ends in the %s, at %s",
                     fields->part, what);
    } else if (fields->part) {
        report_range(fields->context, fields->rules->overrun, suspects, "the %s section ends at %s",
                     fields->part, what);
    } else {
        report_range(fields->context, fields->rules->overrun, suspects,
                     "the section ends in %s, with %zu bytes left", what, start.left);
    }
    reader_fail(&fields->rest);
}

void report_overrun(struct fields *fields, const char *what, struct reader start)
{
    report_shortage(fields, what, start, ONLY_THIS_FIELD);
}

/* For a number at `start` that is cut off, or else has more than so many bits. */
static void report_number(struct fields *fields, const char *what, struct reader start, int bits)
{
    if (fields->rest.failed && start.left < LONGEST_LEB128) {
        report_overrun(fields, what, start);
    } else {
        report(fields->context, fields->rules->number, start.offset, "%s does not fit %d bits",
               what, bits);
        reader_fail(&fields->rest);
    }
}

static __attribute__((noinline)) uint64_t take_any_number(struct fields *fields, const char *what,
                                                          uint64_t max)
{
    const struct reader start = fields->rest;
    const uint64_t value = read_long_uleb128(&fields->rest);
    if (fields->rest.failed) {
        report_number(fields, what, start, 64);
    } else if (value > max) {
        report(fields->context, fields->rules->number, start.offset,
               "%s is %" PRIu64 "; expected at most %" PRIu64, what, value, max);
        reader_fail(&fields->rest);
    }
    return fields->rest.failed ? 0 : value;
}

uint64_t take_long_number(struct fields *fields, const char *what, uint64_t max)
{
    uint32_t value = 0;
    return read_short_uleb128(&fields->rest, max, &value) ? value
                                                          : take_any_number(fields, what, max);
}

struct padded_leb take_padded_leb(struct fields *fields, const char *what, enum leb_type type)
{
    struct reader *rest = &fields->rest;
    const struct reader start = *rest;
    const uint64_t value = type == SIGNED_64 ? (uint64_t)read_sleb128(rest) : read_uleb128(rest);
    if (rest->failed || (type == UNSIGNED_32 && value > UINT32_MAX)) {
        report_number(fields, what, start, type == SIGNED_64 ? 64 : 32);
        return (struct padded_leb){0};
    }
    return (struct padded_leb){value, (uint8_t)(start.left - rest->left)};
}

struct reader take_bytes(struct fields *fields, const char *what, uint64_t size)
{
    const struct reader start = fields->rest;
    const struct reader span = read_span(&fields->rest, size);
    if (span.failed && !start.failed) {
        char detail[MESSAGE_SIZE / 2];
        snprintf(detail, sizeof detail, "%s: %zu bytes present, %" PRIu64 " needed", what,
                 start.left, size);
        /* Fixed-width fields are mostly zeros, so zeros before the cut mean nothing. */
        report_shortage(fields, fields->part ? detail : what, start, NOT_THE_TAIL);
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
    if (!terminated) {
        report_overrun(fields, what, text);
    }
    return reader_bytes(text);
}

void report_index(struct fields *fields, const char *what, uint64_t index, size_t count,
                  uint64_t offset)
{
    if (!fields->rest.failed) {
        report(fields->context, fields->rules->index, offset,
               "%s %" PRIu64 " is not among the %zu in the %s table", what, index, count, what);
        reader_fail(&fields->rest);
    }
}

bool expect_end(struct fields *fields)
{
    if (fields_remain(fields)) {
        now_at(fields->context, 0, fields->part);
        report(fields->context, fields->ends_file ? RULE_TRAILING_BYTES : fields->rules->overrun,
               fields->rest.offset, "%zu bytes are left over after the %s", fields->rest.left,
               fields->part);
        reader_fail(&fields->rest);
    }
    return fields_ok(fields);
}
