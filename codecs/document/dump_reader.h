/* Reads a dump by its schema. The first value that does not fit gets a finding; from then on all
 * functions yield zero or nothing, so loops end by themselves. An absent value does the same,
 * without a finding.
 *
 * Other writers are met halfway: keys may come in any order, lengths may be left open, and text
 * serves for bytes. Each level of nesting passes over its bytes once. */
#ifndef CODECS_DOCUMENT_DUMP_READER_H
#define CODECS_DOCUMENT_DUMP_READER_H

#include "codecs/base/numbers.h"
#include "codecs/report/context.h"

/* Raised only for a change that a reader of older dumps must know of; see docs/schema. */
enum { DUMP_SCHEMA = 1 };

struct dump_value {
    struct context *context;
    struct reader bytes; /* none if it is absent */
    const char *key;     /* its own, or that of the list which it is in */
};

struct dump_items {
    struct dump_value rest;
    uint64_t left;
    uint64_t taken;
};

/* Whether the file starts as a CBOR map with a word for its first key. */
bool looks_like_dump(struct bytes file);

struct dump_parts {
    struct dump_value content;
    struct dump_value layout;
};

/* Of the whole file, which is a dump or only its content. */
struct dump_parts dump_open(struct context *context);

static inline bool dump_failed(const struct context *context)
{
    return context->findings.verdict > PROFCHECK_INCOMPATIBLE || context->budget->exhausted;
}

static inline bool dump_has(struct dump_value value)
{
    return value.bytes.left > 0 && !dump_failed(value.context);
}

/* Reports that the value is not `expected`. */
void dump_refuse(struct dump_value value, const char *expected);

uint64_t dump_number(struct dump_value value, uint64_t max);
MUST_USE bool dump_bool(struct dump_value value);
struct bytes dump_string(struct dump_value value);

/* A number below `count`. Look at dump_failed before using it. */
size_t dump_index(struct dump_value value, size_t count);

/* The same, or NO_INDEX for null. */
size_t dump_index_or_null(struct dump_value value, size_t count);

/*     for (struct dump_items list = dump_items_of(value); dump_next(&list, &item);) */
struct dump_items dump_items_of(struct dump_value value);
bool dump_next(struct dump_items *list, struct dump_value *item);

/* The same, which also makes the item that level of the path in findings. */
MUST_USE bool dump_next_at(struct dump_items *list, size_t level, struct dump_value *item);

/* A list of numbers, in the scratch arena. */
struct numbers dump_numbers(struct dump_value value, uint64_t max);

/* A list of exactly `count` values. */
bool dump_tuple(struct dump_value value, size_t count, struct dump_value *items);

/* A map that has only these keys, of which those that start with '?' may be absent. */
bool dump_fields(struct dump_value value, const char *const *keys, size_t count,
                 struct dump_value *fields);

/* Fills an array of fields, one for each of an array of keys. */
#define DUMP_FIELDS(value, keys, fields) dump_fields(value, keys, COUNT_OF(keys), fields)

/* One key of a map that may have any others. */
struct dump_value dump_field(struct dump_value map, const char *key);

#endif
