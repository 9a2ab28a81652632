#include "cli/archive/decompressor.h"

#include "cli/report/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <lzma.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { INPUT_SIZE = 64 << 10 };

struct decompressor {
    struct extent extent;
    enum packing packing;
    uint64_t max_window;
    struct archive_fault *fault;
    uint64_t offset;  /* of the next read from the extent */
    bool is_in_frame; /* a file may be several frames, each whole in itself */
    z_stream gzip;
    ZSTD_DCtx *zstd;
    lzma_stream xz;

    uint8_t *in;
    size_t in_left;
    uint8_t *out;
    size_t out_left;
    uint8_t input[INPUT_SIZE];
};

static void advance(struct decompressor *state, size_t in_left, size_t out_left)
{
    state->in += state->in_left - in_left;
    state->in_left = in_left;
    state->out += state->out_left - out_left;
    state->out_left = out_left;
}

static void report_damage(struct decompressor *state, const char *what)
{
    set_fault(state->fault, "archive.damaged", "the %s data is damaged: %s",
              packing_name(state->packing), what);
}

static void report_window(struct decompressor *state)
{
    set_fault(state->fault, "limit.memory",
              "the %s data needs a window of more than %" PRIu64 " bytes",
              packing_name(state->packing), state->max_window);
}

static void step_gzip(struct decompressor *state)
{
    z_stream *stream = &state->gzip;
    if (!state->is_in_frame) {
        inflateReset(stream);
    }
    stream->next_in = state->in;
    stream->avail_in = (uInt)state->in_left;
    stream->next_out = state->out;
    stream->avail_out = (uInt)state->out_left;
    const int status = inflate(stream, Z_NO_FLUSH);
    advance(state, stream->avail_in, stream->avail_out);
    state->is_in_frame = status != Z_STREAM_END;
    if (status == Z_MEM_ERROR) {
        set_system_fault(state->fault, ENOMEM);
    } else if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
        report_damage(state, stream->msg ? stream->msg : zError(status));
    }
}

static void step_zstd(struct decompressor *state)
{
    ZSTD_inBuffer in = {state->in, state->in_left, 0};
    ZSTD_outBuffer out = {state->out, state->out_left, 0};
    const size_t status = ZSTD_decompressStream(state->zstd, &out, &in);
    advance(state, in.size - in.pos, out.size - out.pos);
    state->is_in_frame = status != 0;
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) {
        set_system_fault(state->fault, ENOMEM);
    } else if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
        report_window(state);
    } else if (ZSTD_isError(status)) {
        report_damage(state, ZSTD_getErrorName(status));
    }
}

static void step_xz(struct decompressor *state)
{
    enum { BESIDES_WINDOW = 1 << 20 };
    lzma_stream *stream = &state->xz;
    lzma_ret status = state->is_in_frame
                          ? LZMA_OK
                          : lzma_stream_decoder(stream, state->max_window + BESIDES_WINDOW, 0);
    stream->next_in = state->in;
    stream->avail_in = state->in_left;
    stream->next_out = state->out;
    stream->avail_out = state->out_left;
    status = status == LZMA_OK ? lzma_code(stream, LZMA_RUN) : status;
    advance(state, stream->avail_in, stream->avail_out);
    state->is_in_frame = status != LZMA_STREAM_END;
    if (status == LZMA_MEM_ERROR) {
        set_system_fault(state->fault, ENOMEM);
    } else if (status == LZMA_MEMLIMIT_ERROR) {
        report_window(state);
    } else if (status != LZMA_OK && status != LZMA_STREAM_END && status != LZMA_BUF_ERROR) {
        report_damage(state, "it does not decode, or a checksum is wrong");
    }
}

/* False at the end of the extent. */
static bool has_input(struct decompressor *state)
{
    if (state->in_left == 0) {
        state->in = state->input;
        state->in_left =
            extent_read(state->extent, state->offset, state->input, INPUT_SIZE, state->fault);
        state->offset += state->in_left;
    }
    return state->in_left > 0;
}

/* Passes over the zeros with which some writers fill their last block. */
static bool has_next_frame(struct decompressor *state)
{
    while (has_input(state) && *state->in == 0) {
        advance(state, state->in_left - 1, state->out_left);
    }
    return state->in_left > 0;
}

size_t decompressor_read(struct decompressor *decompressor, void *buffer, size_t size)
{
    static void (*const steps[])(struct decompressor *) = {
        [GZIP] = step_gzip, [ZSTD] = step_zstd, [XZ] = step_xz};
    struct decompressor *state = decompressor;
    if (!is_compression(state->packing)) {
        const size_t count = extent_read(state->extent, state->offset, buffer, size, state->fault);
        state->offset += count;
        return count;
    }
    state->out = buffer;
    state->out_left = size;
    while (state->out_left > 0 && !state->fault->rule &&
           (state->is_in_frame || has_next_frame(state))) {
        const bool is_starved = !has_input(state);
        const size_t room = state->out_left;
        steps[state->packing](state);
        if (is_starved && state->is_in_frame && state->out_left == room) {
            set_fault(state->fault, "archive.truncated",
                      "the file ends after %" PRIu64 " bytes, in the middle of its %s data",
                      state->extent.size, packing_name(state->packing));
        }
    }
    return size - state->out_left;
}

/* zstd takes the limit as a power of two, from a range that depends on the machine. */
static void limit_zstd_window(ZSTD_DCtx *zstd, uint64_t max_window)
{
    const ZSTD_bounds range = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax);
    int power = range.lowerBound;
    while (power < range.upperBound && max_window >> (power + 1) != 0) {
        power++;
    }
    ZSTD_DCtx_setParameter(zstd, ZSTD_d_windowLogMax, power);
}

struct decompressor *decompressor_open(struct extent extent, enum packing packing,
                                       uint64_t max_window, struct archive_fault *fault)
{
    enum { ONLY_GZIP = 16 };
    struct decompressor *state = need_memory(calloc(1, sizeof *state));
    state->extent = extent;
    state->packing = packing;
    state->max_window = max_window < INT64_MAX ? max_window : INT64_MAX;
    state->fault = fault;
    if (packing == GZIP && inflateInit2(&state->gzip, ONLY_GZIP + MAX_WBITS) != Z_OK) {
        set_system_fault(fault, ENOMEM);
    }
    if (packing == ZSTD) {
        state->zstd = need_memory(ZSTD_createDCtx());
        limit_zstd_window(state->zstd, max_window);
    }
    return state;
}

void decompressor_close(struct decompressor *decompressor)
{
    if (decompressor) {
        inflateEnd(&decompressor->gzip);
        ZSTD_freeDCtx(decompressor->zstd);
        lzma_end(&decompressor->xz);
        free(decompressor);
    }
}
