/* What the summaries of an indexed profile count, by the rules of the releases that write its
 * version. */
#ifndef CODECS_INSTR_INDEXED_TALLY_H
#define CODECS_INSTR_INDEXED_TALLY_H

#include "codecs/instr/indexed/indexed.h"
#include "codecs/llvm/cutoffs.h"

/* In a function hash this marks a context-sensitive record; front-end hashes set it by chance. */
#define CONTEXT_SENSITIVE_HASH_BIT (UINT64_C(1) << 60)

/* A first counter from here up marks a function as warm or hot, and is no count. */
#define SMALLEST_PSEUDO_COUNT (UINT64_MAX - 1)

enum {
    SEPARATE_CS_SINCE = 5, /* from LLVM 9; 6 to 8 write version 5 the old way */
    SKIPS_ALL_ONES_SINCE = 7,
    PSEUDO_COUNTS_SINCE = 9
};

struct tally {
    uint64_t fields[SUMMARY_FIELD_COUNT];
    struct count_tally counts;
};

/* All zeros to begin with. */
struct tallies {
    struct tally of[MAX_SUMMARIES];
};

/* The `stored` counters are 8 bytes each. Fails by exhausting the arena's budget. */
void tally_function(struct arena *arena, struct tallies *tallies, uint32_t version, uint64_t hash,
                    const struct reader *stored);

/* Adds the context-sensitive tally to the plain one, as LLVM 8 and older have only one. */
bool tally_together(struct arena *arena, struct tallies *tallies);

#endif
