/* What a binary's probes mean, however they are encoded. */
#ifndef CODECS_PROBE_CONTENT_H
#define CODECS_PROBE_CONTENT_H

#include "codecs/document/tree.h"
#include "codecs/probe/model.h"

struct probed_name {
    uint64_t guid;
    uint64_t checksum;
    struct bytes name;
};

/* A function, or one place where it was inlined. */
struct inline_context {
    uint64_t guid;
    size_t parent; /* NO_INDEX for an outermost function */
    uint32_t call_site;
};

struct placed_probe {
    size_t context;
    uint32_t index;
    uint32_t discriminator;
    uint8_t type;
    uint64_t address;
};

struct probe_content {
    LIST(struct probed_name) functions;   /* sorted, without repeats */
    LIST(struct inline_context) contexts; /* each after its parent */
    LIST(struct placed_probe) probes;
};

/* False when memory ran out. */
MUST_USE bool probe_content_of(struct arena *arena, const struct probe_model *model,
                               struct probe_content *content);

/* docs/schema/probe.cddl describes both parts of the dump. */
void probe_dump_content(const struct probe_content *content, struct node *node);
void probe_dump_layout(const struct probe_model *model, struct node *layout);

#endif
