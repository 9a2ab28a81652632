/* The names of members. They are only shown, and never name a file. */
#ifndef CLI_ARCHIVE_NAMES_H
#define CLI_ARCHIVE_NAMES_H

#include "cli/io/file_set.h"

#include <profcheck.h>

/* ARCHIVE/MEMBER, without the empty and "." parts of the member's name. The caller frees it. */
char *path_of_member(const char *archive, const char *name);

/* All zeros, but for the seed, is an empty set. It keeps a digest of each path. */
struct member_names {
    uint64_t seed;
    struct file_set seen;
};

/* Notes a member. Gives the result that refuses it for its name, or else NULL. */
profcheck_result *refusal_of_name(struct member_names *names, const char *name, const char *path);

#endif
