/* The probe sections as a binary stores them: in file order, with sentinels and padding. The
 * encoder writes this; content.h makes of it what it means. */
#ifndef CODECS_PROBE_MODEL_H
#define CODECS_PROBE_MODEL_H

#include "codecs/base/writer.h"
#include "codecs/probe/probes.h"

struct model_node {
    struct probe_node node;
    size_t parent; /* NO_INDEX for an outermost function */
    size_t first_probe;
};

/* Where a section's descriptors, or else its nodes, end in the model. */
struct model_section {
    bool is_descriptors;
    size_t end;
};

struct probe_model {
    const struct object *object;
    LIST(struct descriptor) descriptors;
    LIST(struct model_node) nodes;
    LIST(struct probe) probes;
    LIST(struct model_section) sections;
};

/* Adds the sections of an object that was validated. Fails only by exhausting the budget. */
MUST_USE bool probe_load(struct context *context, const struct probe_sections *sections,
                         struct probe_model *model);

/* Writes the bytes of the sections one after another. */
void probe_encode(const struct probe_model *model, struct writer *writer);

#endif
