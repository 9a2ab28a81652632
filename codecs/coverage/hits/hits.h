/* A coverage report: for each source file, how often its functions, lines and branches ran. The
 * reports of several binaries add up. Failure shows in the budget. */
#ifndef CODECS_COVERAGE_HITS_HITS_H
#define CODECS_COVERAGE_HITS_HITS_H

#include "codecs/base/interner.h"
#include "codecs/base/writer.h"
#include "profcheck.h"

static inline void add_covered(struct profcheck_covered *sum, struct profcheck_covered part)
{
    sum->total += part.total;
    sum->hit += part.hit;
}

struct function_hits {
    struct bytes name;
    uint32_t line;
    uint64_t count;
};

struct line_hits {
    uint32_t line;
    uint64_t count;
};

/* A condition, and how often it was true and false. */
struct branch_hits {
    uint32_t line;
    uint32_t number; /* among those of its line */
    uint64_t counts[2];
};

struct source_hits {
    struct bytes path;
    LIST(struct function_hits) functions;
    LIST(struct line_hits) lines;
    LIST(struct branch_hits) branches;
    struct profcheck_coverage_totals totals;
    size_t parts;        /* how many were added up */
    size_t folded_count; /* of the records, when equal ones were last joined */
};

struct coverage_hits {
    struct arena *arena;
    struct interner paths;
    LIST(struct source_hits) sources;
    size_t binary_count;
    struct profcheck_coverage_totals totals;
};

static inline struct coverage_hits coverage_hits_in(struct arena *arena, uint64_t seed)
{
    return (struct coverage_hits){.arena = arena, .paths = interner_in(arena, seed)};
}

/* Adds what one binary has for a file. It copies all but the functions' names. */
void add_source_hits(struct coverage_hits *hits, const struct source_hits *part);

/* Sorts the files and sets the totals, after which nothing can be added. */
void finish_hits(struct coverage_hits *hits);

/* Writes a finished report as an lcov tracefile. */
void write_lcov(const struct coverage_hits *hits, struct writer *writer);

#endif
