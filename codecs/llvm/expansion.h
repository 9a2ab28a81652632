/* What a file expands to in LLVM. A few kilobytes can describe gigabytes: by compression, and by
 * referring to one name, stack or run of counters many times. LLVM copies or hashes each again at
 * every use, so validators charge every use.
 *
 * A unit is about one byte of the memory of llvm-profdata merge 22, or at most 10 ns of its time.
 * The weights are measured: ci/bombs builds the worst valid file for each. */
#ifndef CODECS_LLVM_EXPANSION_H
#define CODECS_LLVM_EXPANSION_H

#include "codecs/report/context.h"

enum {
    EXPANSION_OF_INFLATED_BYTE = 1,
    EXPANSION_OF_LISTED_NAME = 256, /* besides its bytes */
    EXPANSION_OF_LISTED_BYTE = 3,
    EXPANSION_OF_NAME_BYTE = 2, /* at each use */
    EXPANSION_OF_COUNTER = 24,
    EXPANSION_OF_BITMAP_BYTE = 16,
    EXPANSION_OF_FRAME = 64,  /* of a call stack or a calling context, at each use */
    EXPANSION_OF_BODY = 1024, /* a function or inlinee of a sample profile */
    EXPANSION_OF_LINE = 256,
    EXPANSION_OF_TARGET = 256,
    EXPANSION_OF_SORTED_SITE = 384, /* a full one, each time that it is sorted */
    EXPANSION_OF_DECODED_RECORD = 3 /* each time that it is decoded, besides its bytes and sites */
};

/* Fails by exhausting the budget. */
static inline void charge_expansion(struct context *context, uint64_t units)
{
    budget_spend(context->budget, RESOURCE_EXPANSION, units);
}

/* For an entry of a table of names. */
static inline void charge_listed_name(struct context *context, size_t size)
{
    charge_expansion(context, EXPANSION_OF_LISTED_NAME + EXPANSION_OF_LISTED_BYTE * (uint64_t)size);
}

#endif
