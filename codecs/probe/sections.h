/* Finds the probe sections of a binary, and what gives their addresses a meaning. */
#ifndef CODECS_PROBE_SECTIONS_H
#define CODECS_PROBE_SECTIONS_H

#include "codecs/object/object.h"
#include "codecs/probe/features.h"

struct probe_section {
    size_t index;        /* in the binary */
    bool is_descriptors; /* .pseudo_probe_desc rather than .pseudo_probe */
    struct reader bytes;
};

/* In the kept arena. */
struct probe_sections {
    const struct object *object;
    LIST(struct probe_section) list; /* in the order of the binary's table */
    struct object_symbols symbols;
    struct object_relocations relocations;
};

bool has_probe_sections(const struct object *object);

/* Both are false, with a finding or an exhausted budget, at a fault. Without the second, the
 * probes' addresses mean nothing. */
MUST_USE bool take_probe_sections(struct context *context, const struct object *object,
                                  struct probe_sections *sections);
MUST_USE bool take_probe_symbols(struct context *context, struct probe_sections *sections);

#endif
