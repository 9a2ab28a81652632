/* Takes the fields of one part of a binary profile. The first that is not there, or is out of
 * range, gets a finding; from then on all yield zero. */
#ifndef CODECS_FIELDS_FIELDS_H
#define CODECS_FIELDS_FIELDS_H

#include "codecs/report/context.h"

struct fields {
    struct context *context;
    struct reader rest;
    const char *part;
    bool ends_file; /* so running out of bytes means that the file was cut */
};

/* From here to the end of the file. */
static inline struct fields fields_of_file(struct context *context)
{
    return (struct fields){context, file_reader(context), "header", true};
}

static inline void fields_enter(struct fields *fields, const char *part)
{
    fields->part = part;
    now_at(fields->context, 0, part);
}

static inline bool fields_ok(const struct fields *fields)
{
    return !fields->rest.failed && !fields->context->budget.exhausted;
}

static inline bool fields_remain(const struct fields *fields)
{
    return fields->rest.left > 0 && fields_ok(fields);
}

uint64_t take_long_number(struct fields *fields, const char *what, uint64_t max);

/* An unsigned LEB128 number. Most are one byte, and no `max` is below that. */
static inline uint64_t take_number(struct fields *fields, const char *what, uint64_t max)
{
    const bool is_short = fields->rest.left > 0 && peek_u8(&fields->rest) < 0x80;
    return is_short ? read_u8(&fields->rest) : take_long_number(fields, what, max);
}

static inline uint64_t take_count(struct fields *fields, const char *what)
{
    return take_number(fields, what, UINT64_MAX);
}

static inline uint32_t take_small(struct fields *fields, const char *what)
{
    return (uint32_t)take_number(fields, what, UINT32_MAX);
}

struct reader take_bytes(struct fields *fields, const char *what, uint64_t size);
uint64_t take_fixed(struct fields *fields, const char *what, size_t width);

/* Without the zero byte that ends it. */
struct bytes take_string(struct fields *fields, const char *what);

void report_index(struct fields *fields, const char *what, uint64_t index, size_t count,
                  uint64_t offset);

/* Whether `index`, taken from `offset`, is among the `count` entries of the table of `what`s. */
static inline bool expect_index(struct fields *fields, const char *what, uint64_t index,
                                size_t count, uint64_t offset)
{
    if (index >= count) {
        report_index(fields, what, index, count, offset);
    }
    return !fields->rest.failed;
}

/* Whether all went well and nothing is left. */
bool expect_end(struct fields *fields);

#endif
