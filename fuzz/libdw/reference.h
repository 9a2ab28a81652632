/* Holds the reader of DWARF against libdw, entry by entry: where the next one is, and the tag,
 * names, numbers, origin, ranges and address of each. libdw crashes on some damaged units, so it is
 * asked only about a .debug_info that the library walks to its end. */
#ifndef FUZZ_LIBDW_REFERENCE_H
#define FUZZ_LIBDW_REFERENCE_H

#include "codecs/dwarf/index.h"

struct libdw_comparison {
    const char *difference; /* the first, or NULL */
    uint64_t offset;        /* of its entry in .debug_info */
    uint64_t entries;       /* that were compared */
    uint64_t unanswered;    /* how often libdw refused what the library reads */
};

/* It ends at the library's first finding, or after `most_entries`: libdw takes time in proportion
 * to the length of an abbreviation for each. */
struct libdw_comparison compare_with_libdw(struct context *context, const struct object *object,
                                           uint64_t most_entries);

#endif
