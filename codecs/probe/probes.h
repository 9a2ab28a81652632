/* Decodes the two probe sections, as LLVM's MCPseudoProbeDecoder does.
 * A .pseudo_probe section is a forest of inlined functions:
 *
 *     while (probe_next_node(&walk, &node))
 *         while (probe_next(&walk, &probe))
 *
 * Nodes come parents first. The walk keeps its place in an arena, so nothing recurses. */
#ifndef CODECS_PROBE_PROBES_H
#define CODECS_PROBE_PROBES_H

#include "codecs/fields/fields.h"
#include "codecs/probe/sections.h"

struct descriptor {
    uint64_t offset;
    uint64_t guid;
    uint64_t checksum; /* of the function's control flow */
    struct padded_leb name_size;
    struct bytes name;
};

/* The fields of a section of either kind. */
struct fields probe_fields(struct context *context, struct reader section);

/* False at the end of the section, and with a finding at a fault; the fields have then failed. */
MUST_USE bool probe_next_descriptor(struct fields *fields, struct descriptor *descriptor);

struct probe_node {
    uint64_t guid_offset;
    size_t depth;
    struct padded_leb call_site; /* the parent's probe at which this was inlined */
    uint64_t guid;
    struct padded_leb probe_count;
    struct padded_leb child_count;
};

enum {
    PROBE_TYPE_MASK = 0x0f,
    PROBE_RESERVED = 0x10, /* clang 12 set it on tail calls */
    PROBE_SENTINEL = 0x20, /* no probe: it names the symbol that the addresses count from */
    PROBE_HAS_DISCRIMINATOR = 0x40,
    PROBE_DELTA = 0x80
};

enum { PROBE_TYPE_COUNT = 3 };

struct probe {
    uint64_t offset;
    uint64_t position; /* in its node */
    struct padded_leb index;
    uint8_t kind;
    bool is_dangling; /* has the bit PROBE_SENTINEL as clang 12 meant it: its block is empty */
    uint64_t address;
    uint64_t base;      /* what the stored number was added to */
    uint8_t delta_size; /* with PROBE_DELTA */
    uint64_t host;      /* a sentinel's GUID */
    struct padded_leb discriminator;
};

struct probe_walk {
    const struct probe_sections *sections;
    struct fields fields;
    LIST(uint32_t) children_left; /* of each open node */
    uint64_t nodes_read;
    uint64_t probes_read;
    uint64_t probe_count;

    uint64_t address;
    /* As in LLVM, one full address ends the use of symbols for the rest of the section. */
    bool absolute;
    uint64_t host_guid;
    const struct object_symbol *host; /* NULL if the file has no such symbol */
};

static inline struct probe_walk
probe_walk_of(struct context *context, const struct probe_sections *sections, struct reader section)
{
    return (struct probe_walk){.sections = sections, .fields = probe_fields(context, section)};
}

/* Each returns false at the end, and with a finding or an exhausted budget at a fault. */
MUST_USE bool probe_next_node(struct probe_walk *walk, struct probe_node *node);
MUST_USE bool probe_next(struct probe_walk *walk, struct probe *probe);

#endif
