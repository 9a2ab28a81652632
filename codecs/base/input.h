/* The file under examination. Nothing changes it, and its size is always that of the whole file. */
#ifndef CODECS_BASE_INPUT_H
#define CODECS_BASE_INPUT_H

#include "codecs/base/bytes.h"
#include "profcheck.h"

struct input {
    uint64_t size;
    struct bytes bytes;             /* the whole file, or nothing if it is read in pieces */
    struct profcheck_source source; /* for the pieces; `read` is NULL if the file is in memory */
};

static inline struct input input_in_memory(struct bytes bytes)
{
    return (struct input){.size = bytes.size, .bytes = bytes};
}

static inline struct input input_in_pieces(const struct profcheck_source *source)
{
    return (struct input){.size = source->size, .source = *source};
}

#endif
