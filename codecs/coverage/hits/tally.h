/* Gathers the reported functions of one binary by source file, and makes that binary's report of
 * each file. Failure shows in the budget. */
#ifndef CODECS_COVERAGE_HITS_TALLY_H
#define CODECS_COVERAGE_HITS_TALLY_H

#include "codecs/coverage/hits/branches.h"
#include "codecs/coverage/hits/lines.h"

/* The functions that start at one place, such as the instances of a template. In llvm-cov's totals
 * they are one function, with the most lines and branches that any of them has and has hit. */
struct definition {
    size_t source;
    uint64_t count;
    struct profcheck_covered lines;
    struct profcheck_covered branches;
};

struct source_tally {
    bool is_used;
    LIST(struct counted_span) spans;
    struct source_hits hits;
};

struct coverage_tally {
    struct arena *arena;
    LIST(struct source_tally) sources; /* numbered as by the intake */
    struct key_map by_start;
    LIST(struct definition) definitions;
    struct branch_sites branches;
    struct line_counter lines;
    LIST(struct counted_span) own_spans;
};

struct coverage_tally coverage_tally_in(const struct context *context);

void tally_reported(struct coverage_tally *tally, const struct intake_function *function);

/* After the last function. */
void finish_tally(struct coverage_tally *tally);

/* Then, once for each file: its report, still without a path. NULL if no function has the file, or
 * when memory ran out. */
struct source_hits *hits_of_source(struct coverage_tally *tally, size_t source);

#endif
