/* The probe sections of a file in memory, in file order, for dumping and encoding. */
#ifndef CODECS_PROBE_MODEL_H
#define CODECS_PROBE_MODEL_H

#include "codecs/document/tree.h"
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
    const struct elf_file *elf;
    LIST(struct descriptor) descriptors;
    LIST(struct model_node) nodes;
    LIST(struct probe) probes;
    LIST(struct model_section) sections;
};

/* For a file that was validated. Fails only by exhausting the budget. */
bool probe_load(struct context *context, const struct elf_file *elf, struct probe_model *model);

/* Writes the bytes of the sections one after another. */
void probe_encode(const struct probe_model *model, struct writer *writer);

/* Sorts the model's descriptors. */
void probe_dump(struct probe_model *model, struct node *content, struct node *layout);

#endif
