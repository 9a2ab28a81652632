/* Tells which items mean the same thing. A table may hold a name or a context twice, and text has
 * several spellings for one context. Each table entry is looked at once, however often it is used.
 *
 * Ids count from 0 in the order of asking. They are NO_INDEX when the budget is exhausted;
 * a context counts against it as nesting, since the compiler makes a tree of its frames. */
#ifndef CODECS_SAMPLE_IDENTITY_H
#define CODECS_SAMPLE_IDENTITY_H

#include "codecs/base/interner.h"
#include "codecs/report/context.h"
#include "codecs/sample/tables.h"

struct sample_identities {
    struct context *context;
    const struct sample_tables *tables;
    struct interner names;
    struct interner functions;
    size_t *name_ids; /* plus 1, by index in the table; 0 until asked for */
    size_t *function_ids;
    LIST(struct sample_frame) frames;
};

/* The tables must be complete. False when memory ran out. */
MUST_USE bool sample_identities_init(struct context *context, const struct sample_tables *tables,
                                     struct sample_identities *identities);

size_t sample_name_id(struct sample_identities *identities, struct sample_name name);

/* The same for a name in the table, which is mostly known by now. */
static inline size_t sample_listed_name_id(struct sample_identities *identities, size_t index)
{
    const size_t known = identities->name_ids[index];
    return known != 0 ? known - 1
                      : sample_name_id(identities, (struct sample_name){.index = index});
}

size_t sample_function_id(struct sample_identities *identities, struct sample_name key);

/* Asks for every name in the table, much faster than one by one. */
void sample_identify_all_names(struct sample_identities *identities);

/* With name ids for names. A function without a context is one frame. */
struct sample_frames sample_function_frames(const struct sample_identities *identities, size_t id);

/* A body's place in the tree, to be interned. */
struct sample_body_key {
    uint64_t parent; /* NO_INDEX for a function */
    uint64_t id;     /* of the function, or of the inlinee's name */
    struct sample_location location;
};

#endif
