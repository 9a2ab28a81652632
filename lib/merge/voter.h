/* Which files go together. llvm-profdata refuses few mixtures. In most it takes the union of the
 * files' flags, so that one file relabels all the others, or it skips a file without a word.
 * regress/llvm/test_merge_llvm.py shows each. */
#ifndef LIB_MERGE_VOTER_H
#define LIB_MERGE_VOTER_H

#include "lib/check/checked.h"

/* All that decides which files one merges with, but for the shapes of its functions. */
struct voter {
    const struct family *family; /* whose merge it joins; NULL if it joins none */
    uint64_t traits;             /* the flags of those that it has */
    enum record_source records;
    bool is_guest; /* it can also join the files of its family's host */
    bool is_blank; /* without functions or traits, it goes with any file of its family */
    release_set readers;
    const struct feature *lone_feature; /* see struct facts */
};

/* Who adds the files up. Our own merge takes any versions together. */
enum merger { MERGED_BY_PROFCHECK, MERGED_BY_LLVM };

/* For a valid file. */
struct voter voter_of(const struct checked *file, enum merger merger);

/* Drops the traits that are marks of the output, for a merge whose target sets those. */
void disregard_marks(struct voter *voter);

bool is_same_voter(const struct voter *a, const struct voter *b);

/* The standard that the files of a merge are held to is a voter too, whose readers read them all.
 * A file that is alone in its merge may have a lone feature. */
bool meets_standard(const struct voter *voter, const struct voter *standard, bool is_alone);

/* The standard once a file that meets it has joined. Without a family, it is that file's. */
struct voter standard_with(const struct voter *standard, const struct voter *voter, bool is_alone);

struct votes {
    struct voter voter;
    uint64_t files;
};

/* The standard that most files meet; in a tie, that of the earlier voter. It has no family if there
 * is none. The time is quadratic in `count`, which is small whatever the files say. */
struct voter majority_of(const struct votes *votes, size_t count, bool is_alone);

/* Says why a file does not meet the standard. */
void report_outvoted(const struct checked *file, struct context *context, const struct voter *voter,
                     const struct voter *standard);

#endif
