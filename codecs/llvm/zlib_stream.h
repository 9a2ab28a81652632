/* What inflating and deflating share. The includer first includes the header of zlib or of zlib-ng,
 * which cannot meet in one file. */
#ifndef CODECS_LLVM_ZLIB_STREAM_H
#define CODECS_LLVM_ZLIB_STREAM_H

#include "codecs/report/context.h"

#include <limits.h>
#include <stdlib.h>

static inline void *allocate(void *budget, unsigned count, unsigned size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        budget_allocation_failed(budget);
    }
    return memory;
}

static inline void release(void *budget, void *memory)
{
    (void)budget;
    free(memory);
}

static inline z_stream *new_stream(struct context *context)
{
    z_stream *stream = allocate(context->budget, 1, sizeof *stream);
    if (stream) {
        *stream = (z_stream){.zalloc = allocate, .zfree = release, .opaque = context->budget};
    }
    return stream;
}

struct outcome {
    int status;
    size_t used;
    size_t produced;
};

/* Runs a whole stream, in pieces because zlib counts in 32 bits. */
static inline struct outcome run(int (*step)(z_stream *, int), z_stream *stream, struct bytes input,
                                 uint8_t *room, size_t room_size)
{
    struct outcome outcome = {.status = Z_OK};
    stream->next_in = input.data;
    stream->next_out = room;
    while (outcome.status == Z_OK) {
        const size_t input_left = input.size - outcome.used;
        const size_t room_left = room_size - outcome.produced;
        const bool is_last = input_left <= UINT_MAX && room_left <= UINT_MAX;
        stream->avail_in = input_left < UINT_MAX ? (unsigned)input_left : UINT_MAX;
        stream->avail_out = room_left < UINT_MAX ? (unsigned)room_left : UINT_MAX;
        const struct outcome offered = {.used = stream->avail_in, .produced = stream->avail_out};
        outcome.status = step(stream, is_last ? Z_FINISH : Z_NO_FLUSH);
        outcome.used += offered.used - stream->avail_in;
        outcome.produced += offered.produced - stream->avail_out;
    }
    return outcome;
}

#endif
