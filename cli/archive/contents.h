/* Takes a member's bytes into memory, unless they are not worth it. */
#ifndef CLI_ARCHIVE_CONTENTS_H
#define CLI_ARCHIVE_CONTENTS_H

#include "cli/archive/members.h"
#include "cli/io/input.h"

/* Gives the file of the member that has just come: its data, or else the result that refuses it. It
 * has neither if it is one of macOS's notes on another member. Of no use after a fault. */
struct checked_file contents_of_member(struct members *members, const struct member *member,
                                       const char *path, const struct profcheck_options *options);

#endif
