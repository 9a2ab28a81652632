/* What a sample profile means, whatever its format: repeats merged as LLVM 22 merges them, and
 * everything in one fixed order. */
#ifndef CODECS_SAMPLE_CONTENT_H
#define CODECS_SAMPLE_CONTENT_H

#include "codecs/sample/identity.h"
#include "codecs/sample/model.h"

struct content_body {
    size_t depth;
    size_t parent;   /* its number, or NO_INDEX */
    size_t number;   /* in the order of first appearance */
    size_t position; /* in the content's order */
    size_t name;
    struct sample_frames context; /* of a function; the last frame has its name */
    struct sample_location location;
    uint64_t total;
    uint64_t head;
    uint64_t checksum;
    uint64_t attributes;
    size_t first_inlinee; /* these three are for sorting */
    size_t next_sibling;
    size_t row_nodes;
};

/* A line, a call target or a vtable. */
struct content_row {
    size_t body;
    enum sample_kind kind;
    size_t node; /* where in the model it first appears */
    struct sample_location location;
    size_t name;
    uint64_t count;
};

struct sample_content {
    LIST(struct bytes) names;         /* those in use, sorted; all other names index these */
    LIST(struct content_body) bodies; /* each before its inlinees */
    LIST(struct content_row) rows;    /* by the position of the body, kind, location and name */

    /* By position: where a body's rows start, and one more for their end. Fitting spoils it. */
    size_t *first_rows;

    /* For each of the model's profile nodes, the body or row that it went into, or NO_INDEX. */
    size_t *destinations;

    const struct sample_node *overflow; /* one that took a sum past 64 bits, if any */
};

/* False when the budget is exhausted. */
MUST_USE bool sample_content_of(struct context *context, const struct sample_model *model,
                                struct sample_content *content);

/* The two later steps of sample_content_of.
 *
 * Given the merged bodies by number, with name ids for names, this sorts the names and the bodies,
 * which move out of `scratch`. It gives each name's place by its id, or NULL. */
const size_t *sample_content_sort(const struct sample_model *model,
                                  struct sample_identities *identities, struct arena *scratch,
                                  struct sample_content *content);

/* Given the position of each node's body as its destination, this makes the rows. */
MUST_USE bool sample_content_add_rows(const struct sample_model *model,
                                      struct sample_identities *identities,
                                      const size_t *name_places, struct sample_content *content);

static inline int compare_sample_locations(struct sample_location a, struct sample_location b)
{
    const int order = compare_u64(a.line, b.line);
    return order != 0 ? order : compare_u64(a.discriminator, b.discriminator);
}

/* Names come in no order, so their ids are fetched so many nodes before their turn. */
enum { NODES_AHEAD = 64 };

/* The id of the node's name, plus 1, as the identities keep it. It is 0 if that is not known, or
 * if there is no such node or name. */
static inline const size_t *kept_name_id(const struct sample_identities *identities,
                                         const struct sample_tree *tree, size_t node)
{
    static const size_t unknown = 0;
    const size_t name = node < tree->nodes.count ? tree->nodes.items[node].name : NO_INDEX;
    return name < identities->tables->names.count ? &identities->name_ids[name] : &unknown;
}

static inline void content_add(struct sample_content *content, uint64_t *sum, uint64_t amount,
                               const struct sample_node *source)
{
    if (__builtin_add_overflow(*sum, amount, sum)) {
        *sum = UINT64_MAX;
        content->overflow = content->overflow ? content->overflow : source;
    }
}

#endif
