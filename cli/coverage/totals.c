#include "cli/coverage/totals.h"

#include <inttypes.h>

/* It rounds down, so that only all is 100%. */
static void print_covered(FILE *stream, const char *what, struct profcheck_covered covered)
{
    if (covered.total == 0) {
        fprintf(stream, "no %s", what);
        return;
    }
    const uint64_t per_mille = 1000 * covered.hit / covered.total;
    fprintf(stream, "%s %" PRIu64 ".%" PRIu64 "%% (%" PRIu64 "/%" PRIu64 ")", what, per_mille / 10,
            per_mille % 10, covered.hit, covered.total);
}

void print_coverage_totals(FILE *stream, const struct profcheck_coverage_totals *totals)
{
    print_covered(stream, "lines", totals->lines);
    fputs(", ", stream);
    print_covered(stream, "functions", totals->functions);
    fputs(", ", stream);
    print_covered(stream, "branches", totals->branches);
    fprintf(stream, ", in %" PRIu64 " file%s\n", totals->files, totals->files == 1 ? "" : "s");
}
