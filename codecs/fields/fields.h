/* Takes the fields of one part of a binary file. The first that is not there, or is out of range,
 * gets a finding; from then on all yield zero. So a decoder takes a group of fields, and asks
 * fields_ok before one of them sizes a loop or an allocation.
 *
 * Functions called read_* never report. Those called take_* report what they cannot take. */
#ifndef CODECS_FIELDS_FIELDS_H
#define CODECS_FIELDS_FIELDS_H

#include "codecs/report/context.h"

/* A family's rules for what can be wrong with a field. */
struct field_rules {
    enum rule overrun; /* it runs past the end of its section, or bytes are left over */
    enum rule number;  /* it is too large */
    enum rule index;   /* it is past the end of its table */
};

struct fields {
    struct context *context;
    const struct field_rules *rules;
    struct reader rest;
    const char *part; /* in messages; NULL for a binary's section, which the path names */
    bool ends_file;   /* so running out of bytes means that the file was cut */
};

/* From the start of the file to its end. */
static inline struct fields fields_of_file(struct context *context, const struct field_rules *rules)
{
    return (struct fields){context, rules, file_reader(context), "header", true};
}

/* Names the part that comes next, in messages and in the path. */
static inline void fields_enter(struct fields *fields, const char *part)
{
    fields->part = part;
    now_at(fields->context, 0, part);
}

MUST_USE static inline bool fields_ok(const struct fields *fields)
{
    return !fields->rest.failed && !fields->context->budget->exhausted;
}

MUST_USE static inline bool fields_remain(const struct fields *fields)
{
    return fields->rest.left > 0 && fields_ok(fields);
}

/* take_number for one of several bytes. */
uint64_t take_long_number(struct fields *fields, const char *what, uint64_t max);

/* An unsigned LEB128 number. Most are one byte, and no `max` is below that. */
static inline uint64_t take_number(struct fields *fields, const char *what, uint64_t max)
{
    const bool is_short = fields->rest.left > 0 && peek_u8(&fields->rest) < 0x80;
    observe_field(fields->rest.next, 0, is_short, FORM_ULEB128);
    return is_short ? read_u8(&fields->rest) : take_long_number(fields, what, max);
}

static inline uint64_t take_uleb64(struct fields *fields, const char *what)
{
    return take_number(fields, what, UINT64_MAX);
}

static inline uint32_t take_uleb32(struct fields *fields, const char *what)
{
    return (uint32_t)take_number(fields, what, UINT32_MAX);
}

/* A LEB128 number with its length in the file, since assemblers pad some. */
struct padded_leb {
    uint64_t value;
    uint8_t size;
};

enum leb_type { UNSIGNED_32, SIGNED_64 };

struct padded_leb take_padded_leb(struct fields *fields, const char *what, enum leb_type type);

struct reader take_bytes(struct fields *fields, const char *what, uint64_t size);

/* An unsigned integer of 1, 2, 4 or 8 bytes. */
uint64_t take_fixed(struct fields *fields, const char *what, size_t width);

/* Without the zero byte that ends it. */
struct bytes take_string(struct fields *fields, const char *what);

/* Reports that `what`, which starts at `start`, is cut off, and fails the fields. Does nothing if
 * `start` had failed already. */
void report_overrun(struct fields *fields, const char *what, struct reader start);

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
MUST_USE bool expect_end(struct fields *fields);

#endif
