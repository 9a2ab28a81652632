/* Turns a path into the files that it stands for: itself or, if it is a folder, all files below
 * it in bytewise order of their names. Symbolic links are followed, but not upwards. */
#ifndef CLI_IO_WALK_H
#define CLI_IO_WALK_H

#include "cli/io/file_set.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct found_path {
    char *path; /* the receiver frees it */
    int error;  /* why it cannot be read, or 0 */
    bool is_regular;
    uint64_t size;
};

/* All zeros is a walk that has not begun. */
struct walk {
    struct folder *folder;      /* the innermost of those being walked */
    struct file_set off_limits; /* the folders that links have led to, and those above the walk */
    bool skips_repeats;
    struct file_set files; /* only with skips_repeats */
    bool has_own_file;
    struct file_id own_file;
};

/* Leaves a file of our own out of any folder that holds it. */
void walk_leave_out(struct walk *walk, const char *path);

/* True if `path` is no folder, and is not left out. Otherwise walk_next yields its files. */
bool walk_start(struct walk *walk, const char *path, bool may_be_stream, struct found_path *found);

/* False when the folder has no more. */
bool walk_next(struct walk *walk, struct found_path *found);

void walk_free(struct walk *walk);

#endif
