/* Tells from raw shards alone that they are from two builds of one program. */
#ifndef VALIDATORS_MATCH_BUILDS_H
#define VALIDATORS_MATCH_BUILDS_H

#include "codecs/report/context.h"

/* A name, with a digest of the hashes that it has in one module. */
struct outlined_function {
    uint64_t name;
    uint64_t hashes;
};

/* The functions of a program or library, as its shards have them. */
struct module_outline {
    LIST(struct outlined_function) functions; /* by name, once it is compared */
    uint64_t flags;
    uint64_t file;    /* the number of the first that had it */
    const char *path; /* of that file; may be NULL */
};

/* Start from builds_in. */
struct builds {
    struct context *context; /* of the run, which gets the findings */
    uint64_t file_count;
    uint64_t last_reported; /* the number of a file, from 1 */
    uint64_t function_count;
    struct key_map seen; /* the fingerprints of modules */
    LIST(struct module_outline) modules;
    size_t indexed_count;            /* of those, in the two maps */
    struct key_map first_with_name;  /* to a module */
    struct key_map first_with_names; /* from a digest of all its names */
};

struct builds builds_in(struct context *context);

/* `shard` is a quiet context on a valid raw file. Of a module that was seen before it reads only
 * the header and the ids, or without an id its names' and functions' hashes. */
void note_builds(struct builds *builds, struct context *shard, const char *path);

#endif
