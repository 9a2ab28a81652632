/* From the counted regions of one source file to the counts of its lines, as llvm-cov has them.
 *
 * Where regions nest, the innermost gives the count. A line has code if a region starts on it, or
 * if one runs into it and it does not begin by being skipped. Its count is the largest of those,
 * or 0 if one of them is negative. */
#ifndef CODECS_COVERAGE_HITS_LINES_H
#define CODECS_COVERAGE_HITS_LINES_H

#include "codecs/base/sorting.h"
#include "codecs/coverage/content.h"

/* A region that has code, between two positions. */
struct counted_span {
    uint64_t start;
    uint64_t end;
    uint64_t count; /* may be negative */
    enum region_kind kind;
};

/* Lines that follow each other and have one count. */
struct line_run {
    uint32_t first;
    uint32_t length;
    uint64_t count;
};

/* Its lists serve one file after another. */
struct line_counter {
    LIST(struct line_run) runs;

    LIST(struct placed_number) ends; /* of the spans, by position */
    LIST(size_t) open;               /* spans that have started, the latest last */
};

/* Sets the runs. It reorders and changes the spans. False when memory ran out. */
MUST_USE bool count_lines(struct arena *arena, struct counted_span *spans, size_t count,
                          struct line_counter *counter);

#endif
