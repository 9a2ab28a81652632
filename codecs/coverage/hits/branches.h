/* The branches of one binary, as llvm-cov exports them.
 *
 * A branch is listed where it is written. One in a macro is also listed where the function uses the
 * macro, under the way of expansions that leads there. Branches at one site are added up, so the
 * instances of a template have one record, and so have all the conditions of one expansion. */
#ifndef CODECS_COVERAGE_HITS_BRANCHES_H
#define CODECS_COVERAGE_HITS_BRANCHES_H

#include "codecs/coverage/hits/hits.h"
#include "codecs/coverage/hits/intake.h"

/* The sites form a tree for each source file. */
struct branch_site {
    size_t parent;     /* NO_INDEX for a root */
    uint64_t position; /* for a root, its source */
    size_t index;
    bool has_branch;
    uint64_t counts[2];
};

struct expansion_visit {
    size_t file;
    size_t site;
};

/* Failure shows in the budget. */
struct branch_sites {
    struct key_map by_place;
    LIST(struct branch_site) sites;
    LIST(struct expansion_visit) visits;
    LIST(size_t) pending;
};

/* Returns how many sides of branches the function has in its own file and what that expands. */
struct profcheck_covered add_branches(struct branch_sites *sites,
                                      const struct intake_function *function);

/* After the last function. */
void sort_branch_sites(struct branch_sites *sites);

/* Then: appends those of one file, in order. */
void list_branches(struct branch_sites *sites, size_t source, struct source_hits *hits);

#endif
