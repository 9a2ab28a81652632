/* Which libraries allocate what a raw MemProf profile has no frames for. */
#ifndef VALIDATORS_MATCH_HEAP_HOLDERS_H
#define VALIDATORS_MATCH_HEAP_HOLDERS_H

#include "codecs/memprof/transform/loaded.h"

/* What one segment allocates, itself or through the system's libraries. */
struct heap_holder {
    bool is_of_system; /* the C or C++ library, the loader, or MemProf's runtime */
    uint64_t bytes;
    uint64_t largest;     /* the bytes of one context */
    struct numbers stack; /* of that context, from its address in the segment on */
};

struct heap_holders {
    /* One for each of the program's codes. Only libraries that have no frames and are not the
     * system's get bytes. */
    struct heap_holder *of_code;
    uint64_t system_bytes; /* with stacks that show nothing but the system's libraries */
};

/* In the context's arena. Fails only by exhausting the budget. */
MUST_USE bool find_holders(struct context *context, const memprof_raw_profiles *profiles,
                           const struct loaded_program *program, struct heap_holders *holders);

/* The name of the nearest known function that calls the holder in its largest context, or NULL. */
const char *caller_of(const struct heap_holder *holder, const struct loaded_program *program);

#endif
