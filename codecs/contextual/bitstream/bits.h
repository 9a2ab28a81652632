/* The part of LLVM's bitstream that contextual profiles use: nested blocks, and records without
 * abbreviations. The first fault gets a finding; from then on all functions yield zero. */
#ifndef CODECS_CONTEXTUAL_BITSTREAM_BITS_H
#define CODECS_CONTEXTUAL_BITSTREAM_BITS_H

#include "codecs/base/numbers.h"
#include "codecs/report/context.h"

enum entry_kind { ENTRY_END, ENTRY_BLOCK, ENTRY_ABBREVIATION, ENTRY_RECORD };

enum {
    KIND_WIDTH = 2,
    WORD_WIDTH = 32,
    /* The widths of the chunks of variable-length numbers. */
    BLOCK_ID_CHUNK = 8,
    KIND_WIDTH_CHUNK = 4,
    RECORD_CHUNK = 6
};

struct open_block {
    uint64_t length_offset;
    uint64_t end; /* as its length says */
};

struct bit_reader {
    struct context *context;
    struct reader rest;
    uint64_t window; /* bits that have left `rest`, the next one lowest */
    unsigned window_size;
    LIST(struct open_block) blocks;
};

struct entry {
    enum entry_kind kind;
    uint32_t id;            /* of a block, or a record's code */
    uint32_t operand_count; /* the block has room for so many */
    uint64_t offset;
};

MUST_USE static inline bool bits_ok(const struct bit_reader *bits)
{
    return !bits->rest.failed && !bits->context->budget->exhausted;
}

/* Of the byte that holds the next bit. */
static inline uint64_t bits_offset(const struct bit_reader *bits)
{
    return bits->rest.offset - (bits->window_size + 7) / 8;
}

/* Takes the start of a block, the end of one, or a record without its operands. */
struct entry take_entry(struct bit_reader *bits);

/* A number of at most `width` bits, which is 32 or 64. */
uint64_t take_operand(struct bit_reader *bits, unsigned width);

/* A sound file ends in a word of zeros for each open block, so only more than that is suspect. */
static inline struct suspects suspects_from(const struct bit_reader *bits, uint64_t offset)
{
    return (struct suspects){offset, bits->rest.left / 4 > bits->blocks.count ? bits->rest.offset
                                                                              : NOT_THE_TAIL};
}

/* Reports a fault at an earlier offset that shows only now, and fails the reader. */
#define refuse_bits(bits, rule, at, ...)                                               \
    do {                                                                               \
        if (bits_ok(bits)) {                                                           \
            report_range((bits)->context, rule, suspects_from(bits, at), __VA_ARGS__); \
        }                                                                              \
        reader_fail(&(bits)->rest);                                                    \
    } while (false)

struct bit_writer {
    struct writer *writer;
    uint64_t window;
    unsigned window_size;
    LIST(size_t) length_offsets; /* of the open blocks */
    struct arena *arena;
};

void write_block_start(struct bit_writer *bits, uint32_t id);
void write_block_end(struct bit_writer *bits);
void write_record_start(struct bit_writer *bits, uint32_t code, size_t operand_count);
void write_operand(struct bit_writer *bits, uint64_t value);

#endif
