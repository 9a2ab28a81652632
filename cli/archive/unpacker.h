/* Takes an archive for a folder: turns it into the files of its members, which are held in memory
 * and named ARCHIVE/MEMBER. It is for one thread at a time. */
#ifndef CLI_ARCHIVE_UNPACKER_H
#define CLI_ARCHIVE_UNPACKER_H

#include "cli/io/walk.h"
#include "cli/options/arguments.h"

struct unpacker;

/* The scratch file is for what comes through pipes. */
struct unpacker *unpacker_new(const struct arguments *arguments, int scratch);

/* True if the file is an archive: it then takes over the path, and unpacker_next yields the
 * members. Otherwise it leaves in `found` what it had to read of a pipe to know. */
bool unpacker_start(struct unpacker *unpacker, struct found_path *found);

/* False when the archive has no more. One that cannot be read to its end comes last itself,
 * refused.
 */
bool unpacker_next(struct unpacker *unpacker, const struct walk *walk, struct found_path *found);

bool unpacker_is_busy(const struct unpacker *unpacker);

/* Reads an earlier member once more, when all archives have been gone through. Asking for members
 * in their order takes one pass over each archive. */
struct checked_file unpacker_read_again(struct unpacker *unpacker, struct member_id id,
                                        const char *path);

void unpacker_free(struct unpacker *unpacker);

#endif
