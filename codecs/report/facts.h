/* What a check learns that later decisions rest on: what the file merges with, what it is good for,
 * and which programs it is from. All zeros to begin with. */
#ifndef CODECS_REPORT_FACTS_H
#define CODECS_REPORT_FACTS_H

#include "codecs/base/arena.h"
#include "codecs/base/key_map.h"
#include "codecs/base/reader.h"
#include "codecs/base/sorting.h"
#include "codecs/report/releases.h"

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
    const struct recognition *recognition; /* of a raw file by the cache; may be NULL */
};

/* What records of one function must agree on to be added up. It has no padding. */
struct function_shape {
    uint64_t name_hash;
    uint64_t hash;
    uint32_t counters;
    uint32_t bitmap_size;
    uint32_t value_sites; /* of all kinds together */
    uint16_t site_kinds;  /* a digest of how many are of which */
    uint16_t is_marked;   /* as warm or hot, in place of counts */
};

static inline void add_sites_to_shape(struct function_shape *shape, unsigned kind, uint64_t count)
{
    shape->value_sites += (uint32_t)count;
    shape->site_kinds = (uint16_t)(shape->site_kinds + (kind == 0 ? 0 : count << 8 * (kind - 1)));
}

/* One number for a name and a hash. Two that differ share it only by a chance that a file cannot
 * raise, as it does not know the seed. */
static inline uint64_t function_key(const struct function_shape *shape, uint64_t seed)
{
    return scatter_widely(shape->name_hash, seed) ^ shape->hash;
}

struct facts {
    uint64_t flags; /* the family's own, for the whole profile */
    bool needs_binary;
    bool is_empty; /* of functions */
    bool has_empty_guest;
    const char *of_no_use; /* why no compiler can use it; completes "the profile" */

    bool spoils_merge;
    uint64_t largest_count; /* may be left at 0 unless a real run cannot reach it */
    /* What only some releases merge soundly with other files; may be NULL. */
    const struct feature *lone_feature;
    bool wants_shapes;
    LIST(struct function_shape) shapes;

    struct provenance provenance; /* lasts until the check ends */
};

/* These add to the provenance. An empty id is left out. */
void note_build_id(struct context *context, struct reader id);
void note_mapping(struct context *context, struct mapping mapping);

#endif
