/* What every sample decoder yields: a profile's items, one by one, in the order of the file.
 *
 * A function is a tree, since inlinees have inlinees. The tree comes flattened, each parent before
 * its parts, so nothing that handles it needs to recurse. "Body" means a function or an inlinee. */
#ifndef CODECS_SAMPLE_ITEM_H
#define CODECS_SAMPLE_ITEM_H

#include "codecs/base/key_map.h"
#include "codecs/fields/fields.h"
#include "codecs/report/context.h"
#include "codecs/sample/features.h"

/* The compiler keeps 16 bits of a line's distance from the start of its function. */
enum { SAMPLE_MAX_LINE = 0xffff };

struct sample_location {
    uint32_t line; /* or the id of a probe */
    uint32_t discriminator;
};

enum sample_kind {
    SAMPLE_FUNCTION,    /* name, head; the value is its total */
    SAMPLE_INLINEE,     /* location, name; the value is its total */
    SAMPLE_LINE,        /* location; the value is its count */
    SAMPLE_CALL,        /* a target of the last line: that location, name, count */
    SAMPLE_VTABLE_SITE, /* location */
    SAMPLE_VTABLE,      /* one of the last site: that location, name, count */
    SAMPLE_CHECKSUM,
    SAMPLE_ATTRIBUTES,
    SAMPLE_FLAT,
    SAMPLE_KIND_COUNT
};

enum { SAMPLE_SHOULD_BE_INLINED = 2, SAMPLE_DUPLICATED_INTO_BASE = 4 };

struct sample_name {
    size_t index; /* in the file's table; NO_INDEX in text, which has none */
    struct bytes text;
};

struct sample_item {
    enum sample_kind kind;
    size_t depth; /* of the body that this is or belongs to; 0 for a function */
    uint64_t offset;
    struct sample_location location;
    struct sample_name name;
    uint64_t value;
    uint64_t head;
    uint64_t timestamp; /* gcov 3 */
};

static inline bool sample_is_body(enum sample_kind kind)
{
    return kind == SAMPLE_FUNCTION || kind == SAMPLE_INLINEE;
}

static inline bool sample_is_metadata(enum sample_kind kind)
{
    return kind == SAMPLE_CHECKSUM || kind == SAMPLE_ATTRIBUTES || kind == SAMPLE_FLAT;
}

/* Where items go. To stop the decoder, exhaust the budget. */
struct sample_sink {
    void (*take)(void *state, const struct sample_item *item);
    void *state;
};

/* What holds for a whole profile. */
enum sample_flag {
    SAMPLE_HASHED_NAMES = 1 << 0,
    SAMPLE_CONTEXTS = 1 << 1,
    SAMPLE_PROBES = 1 << 2,
    SAMPLE_PRE_INLINED = 1 << 3,
    SAMPLE_FS_DISCRIMINATORS = 1 << 4,
    SAMPLE_PARTIAL = 1 << 5,
};

enum { SAMPLE_FLAG_COUNT = 6 };

/* By bit. */
extern const char *const sample_flag_names[SAMPLE_FLAG_COUNT];

/* For the fields of all binary sample formats. */
extern const struct field_rules sample_field_rules;

#endif
