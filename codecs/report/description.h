/* What `info` shows. Validators add to it as they go; nothing is kept unless it is wanted.
 * All names are string constants. */
#ifndef CODECS_REPORT_DESCRIPTION_H
#define CODECS_REPORT_DESCRIPTION_H

#include "codecs/base/arena.h"
#include "codecs/base/key_map.h"
#include "codecs/base/reader.h"
#include "codecs/base/sorting.h"
#include "profcheck.h"

struct context;
struct feature;

/* The code of a binary, as a profile says that it was loaded. */
struct mapping {
    struct bytes build_id;
    uint64_t address; /* as linked */
    uint64_t size;
    uint64_t place;
};

/* Which programs a profile says that it is from, with the offsets where it says so. */
struct provenance {
    bool wanted;
    LIST(struct placed_bytes) build_ids;
    LIST(struct mapping) mappings;
};

/* What records of one function must agree on to be added up. */
struct function_shape {
    uint64_t name_hash;
    uint64_t hash;
    uint32_t counters;
    uint32_t bitmap_size;
    uint64_t value_sites; /* of all kinds together */
};

/* One number for a name and a hash. Two that differ share it only by a chance that a file cannot
 * raise, as it does not know the seed. */
static inline uint64_t function_key(const struct function_shape *shape, uint64_t seed)
{
    return scatter_widely(shape->name_hash, seed) ^ shape->hash;
}

struct description {
    /* These are always kept: they decide what the file merges with, and is good for. */
    uint64_t flags; /* the family's own, for the whole profile */
    bool needs_binary;
    bool spoils_merge;
    /* What only some releases merge soundly from more than one file; may be NULL. */
    const struct feature *lone_feature;
    bool is_empty; /* of functions */
    bool has_empty_guest;
    const char *of_no_use; /* why no compiler can use it; completes "the profile" */

    bool wants_shapes;
    LIST(struct function_shape) shapes;

    struct provenance provenance; /* lasts until the check ends */

    bool wanted;
    LIST(const char *) traits;
    LIST(struct profcheck_total) totals;
    LIST(struct profcheck_section) sections;
    LIST(const char *) build_ids; /* in hex */
};

/* A trait is listed once, however often it is added. */
void describe_trait(struct context *context, const char *trait);

/* Adds to the total of that name. */
void describe_total(struct context *context, const char *name, uint64_t amount);

/* An empty section is left out. */
void describe_section(struct context *context, const char *name, uint64_t offset, uint64_t end);

/* An entry of a section table, which is listed even when empty. Copies the array of flags. */
void describe_table_entry(struct context *context, struct profcheck_section section);

static inline void describe_span(struct context *context, const char *name, struct reader span)
{
    describe_section(context, name, span.offset, reader_end(span));
}

/* Puts into file order sections that were found in another. */
void sort_sections(struct context *context);

/* These add to the provenance. An empty id is left out. */
void note_build_id(struct context *context, struct reader id);
void note_mapping(struct context *context, struct mapping mapping);

/* At the end of a check. It also drops the repeats. */
void sort_build_ids(struct description *description);

#endif
