/* Matches the metadata of an ExtBinary file with its functions. The metadata is indexed first,
 * since the summary depends on its attributes. */
#ifndef VALIDATORS_SAMPLE_METADATA_H
#define VALIDATORS_SAMPLE_METADATA_H

#include "codecs/sample/binary/binary.h"
#include "codecs/sample/identity.h"

struct metadata_entry {
    uint64_t offset;
    size_t function_index; /* in the section */
    size_t function_key;
    size_t parent;
    bool is_duplicated; /* into the base profile */
    bool has_profile;
};

struct metadata_index {
    struct context *context;
    struct sample_identities *identities;
    struct interner keys;
    LIST(struct metadata_entry) entries;
    LIST(size_t) open; /* the entry of the body at each depth, or NO_INDEX */
    size_t function_count;
    bool has_attributes; /* other than 0 */
};

static inline struct metadata_index metadata_index_in(struct context *context,
                                                      struct sample_identities *identities)
{
    return (struct metadata_index){.context = context,
                                   .identities = identities,
                                   .keys = interner_in(context->arena, context->hash_seed)};
}

MUST_USE bool index_metadata(struct metadata_index *index, struct fields fields,
                             struct sample_metadata_geometry geometry);

/* Takes each body of the profiles in turn. NULL if it has no metadata. */
const struct metadata_entry *match_metadata(struct metadata_index *index,
                                            const struct sample_item *body);

void report_unmatched_metadata(const struct metadata_index *index);

#endif
