/* The names that binaries have for the functions that a profile knows only by hash. */
#ifndef VALIDATORS_MATCH_NAMES_H
#define VALIDATORS_MATCH_NAMES_H

#include "validators/match/match.h"

/* Start with the first two fields. The rest is filled when the first name is asked for. */
struct binary_names {
    struct context *context;
    const struct match *match;
    bool is_filled;
    struct key_map by_guid;
    LIST(struct bytes) names;
};

/* From probes or debug information, which unlike a symbol table also name what was inlined. Empty
 * if no binary has the function, or if those parts cannot be read. */
struct bytes name_in_binaries(struct binary_names *names, uint64_t guid);

#endif
