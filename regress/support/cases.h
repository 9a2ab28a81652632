/* The cases that make_cases.py wrote. */
#ifndef REGRESS_SUPPORT_CASES_H
#define REGRESS_SUPPORT_CASES_H

#include "regress/support/support.h"

/* The columns of expected.tsv. */
enum { NAME, RULE, OFFSET, LINE, FIRST_READER, LAST_READER, OPTIONS, SAYS, COLUMN_COUNT };

enum { MAX_CASES = 4096, MAX_BINARIES = 4 };

/* What a file is held against. */
struct majority {
    const char *merged_with; /* the case that llvm-profdata would have before it */
    struct profcheck_merge_options merge;
    bool skips_vote;
    const char *added_to; /* the case that a merge has before it, or "nothing" */
    uint64_t weight;
    const char *older; /* the case to compare it with */
    struct profcheck_diff_options diff;
};

struct test_case {
    char *columns[COLUMN_COUNT]; /* NULL for those that it leaves open */
    struct profcheck_options options;
    struct profcheck_target target;
    struct majority majority;
    const char *ignored[2];
    const char *binary;  /* the case that it is held against */
    size_t binary_count; /* or how many of its own it has */
    const char *also;    /* a second rule that it must get */
    const char *hint;    /* a part of the first finding's */
    const char *writes;  /* the name hash of its conversion or coverage report, in decimal */
};

/* All of them, which last until the program ends. */
struct test_case *load_cases(size_t *count);

struct file read_case(const char *name);

/* The binaries of a case. They must not be moved. */
struct case_binaries {
    struct file files[MAX_BINARIES];
    struct bytes contents[MAX_BINARIES];
    profcheck_result *opened[MAX_BINARIES];
    struct profcheck_binary listed[MAX_BINARIES];
    size_t count;
};

void read_binaries(const struct test_case *test, struct case_binaries *binaries);

/* Opens them, and puts them in `options`. One is NULL if memory ran out. */
void open_binaries(struct case_binaries *binaries, const struct profcheck_options *opening,
                   struct profcheck_options *options);

void close_binaries(struct case_binaries *binaries);
void free_binaries(struct case_binaries *binaries);

#endif
