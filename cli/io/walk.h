/* Turns a path into the files that it stands for: itself or, if it is a folder, all files below
 * it in bytewise order of their names. A link that leads out of the folder is a file with an error.
 */
#ifndef CLI_IO_WALK_H
#define CLI_IO_WALK_H

#include "cli/io/file_set.h"
#include "cli/io/input.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Which member of which archive. Both count from 1, and are 0 for any other file. */
struct member_id {
    uint64_t archive;
    uint64_t number;
};

struct found_path {
    char *path;           /* the receiver frees it */
    size_t folder_length; /* see struct location */
    uint64_t size;
    uint64_t weight; /* in a merge; a walk leaves it 0 */
    int error;       /* why it cannot be read, or 0 */
    bool is_regular;
    bool is_own; /* named outright, though it is a file of our own */

    /* A walk leaves these 0, and the unpacker fills them in. */
    bool is_broken_archive;
    struct checked_file file; /* its data if that has been read, or else perhaps its result */
    struct member_id member;
};

/* All zeros is a walk that has not begun. */
struct walk {
    struct folder *folder;     /* the innermost of those being walked */
    bool follows_links;        /* also out of the folder, though never upwards */
    size_t folder_length;      /* of the path that the walk started from */
    struct file_set linked;    /* the folders that links have led to */
    struct file_set ancestors; /* those above them, and above the start */
    bool skips_repeats;
    struct file_set files; /* only with skips_repeats */
    bool counts_namings;   /* a file that is named again in the very same way is no repeat */
    struct file_set namings;
    struct file_set own_files;   /* are left out of any folder that holds them */
    const char *const *included; /* patterns, of which a folder's file must match one */
    size_t included_count;
};

static inline struct location location_of(const struct found_path *found)
{
    return (struct location){found->path, found->folder_length};
}

/* True if `path` is no folder, and is not left out. Otherwise walk_next yields its files. */
bool walk_start(struct walk *walk, const char *path, bool may_be_stream, struct found_path *found);

/* False when the folder has no more. */
bool walk_next(struct walk *walk, struct found_path *found);

/* Whether the patterns take a file of that path. */
bool walk_includes(const struct walk *walk, const char *path);

void walk_free(struct walk *walk);

#endif
