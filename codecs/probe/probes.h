/* Decodes the two probe sections. A .pseudo_probe section is a forest of inlined functions:
 *
 *     while (probe_next_node(context, &walk, &node))
 *         while (probe_next(context, &walk, &probe))
 *
 * Nodes come parents first. The walk keeps its place in an arena, so nothing recurses. */
#ifndef CODECS_PROBE_PROBES_H
#define CODECS_PROBE_PROBES_H

#include "codecs/object/elf/elf.h"

/* A LEB128 number with its length in the file: assemblers pad some. */
struct leb {
    uint64_t value;
    uint8_t size;
};

struct descriptor {
    uint64_t offset;
    uint64_t guid;
    uint64_t checksum; /* of the function's control flow */
    struct leb name_size;
    struct bytes name;
};

/* False at the end of the section, and with a finding at a fault; `rest` has then failed. */
bool probe_next_descriptor(struct context *context, struct reader *rest,
                           struct descriptor *descriptor);

struct probe_node {
    uint64_t guid_offset;
    size_t depth;
    struct leb call_site; /* the parent's probe at which this was inlined */
    uint64_t guid;
    struct leb probe_count;
    struct leb child_count;
};

enum {
    PROBE_TYPE_MASK = 0x0f,
    PROBE_RESERVED = 0x10,
    PROBE_SENTINEL = 0x20, /* no probe: it names the symbol that the addresses count from */
    PROBE_HAS_DISCRIMINATOR = 0x40,
    PROBE_DELTA = 0x80
};

enum { PROBE_TYPE_COUNT = 3 };

struct probe {
    uint64_t offset;
    uint64_t position; /* in its node */
    struct leb index;
    uint8_t kind;
    uint64_t address;
    uint64_t base;      /* what the stored number was added to */
    uint8_t delta_size; /* with PROBE_DELTA */
    uint64_t host;      /* a sentinel's GUID */
    struct leb discriminator;
};

struct probe_walk {
    const struct elf_file *elf;
    struct reader rest;
    LIST(uint32_t) children_left; /* of each open node */
    uint64_t nodes_read;
    uint64_t probes_read;
    uint64_t probe_count;

    uint64_t address;
    /* As in LLVM, one full address ends the use of symbols for the rest of the section. */
    bool absolute;
    uint64_t host_guid;
    const struct elf_symbol *host; /* NULL if the file has no such symbol */
};

static inline struct probe_walk probe_walk_of(const struct elf_file *elf, struct reader section)
{
    return (struct probe_walk){.elf = elf, .rest = section};
}

/* Each returns false at the end, and with a finding or an exhausted budget at a fault. */
bool probe_next_node(struct context *context, struct probe_walk *walk, struct probe_node *node);
bool probe_next(struct context *context, struct probe_walk *walk, struct probe *probe);

#endif
