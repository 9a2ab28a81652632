#include "codecs/contextual/bitstream/bits.h"

static void write_bits(struct bit_writer *bits, uint32_t value, unsigned width)
{
    bits->window |= (uint64_t)value << bits->window_size;
    bits->window_size += width;
    if (bits->window_size >= WORD_WIDTH) {
        write_u32(bits->writer, (uint32_t)bits->window);
        bits->window >>= WORD_WIDTH;
        bits->window_size -= WORD_WIDTH;
    }
}

static void write_chunks(struct bit_writer *bits, uint64_t value, unsigned chunk_width)
{
    const uint32_t more = UINT32_C(1) << (chunk_width - 1);
    for (; value >= more; value /= more) {
        write_bits(bits, more | (uint32_t)(value % more), chunk_width);
    }
    write_bits(bits, (uint32_t)value, chunk_width);
}

static void fill_word(struct bit_writer *bits)
{
    write_bits(bits, 0, (WORD_WIDTH - bits->window_size) % WORD_WIDTH);
}

void write_block_start(struct bit_writer *bits, uint32_t id)
{
    write_bits(bits, ENTRY_BLOCK, KIND_WIDTH);
    write_chunks(bits, id, BLOCK_ID_CHUNK);
    write_chunks(bits, KIND_WIDTH, KIND_WIDTH_CHUNK);
    fill_word(bits);
    (void)LIST_PUSH(bits->arena, &bits->length_offsets, bits->writer->size);
    write_u32(bits->writer, 0);
}

void write_block_end(struct bit_writer *bits)
{
    write_bits(bits, ENTRY_END, KIND_WIDTH);
    fill_word(bits);
    if (!bits->arena->budget->exhausted) {
        const size_t offset = bits->length_offsets.items[--bits->length_offsets.count];
        patch_uint(bits->writer, offset, (bits->writer->size - offset) / 4 - 1, 4);
    }
}

void write_record_start(struct bit_writer *bits, uint32_t code, size_t operand_count)
{
    write_bits(bits, ENTRY_RECORD, KIND_WIDTH);
    write_operand(bits, code);
    write_operand(bits, operand_count);
}

void write_operand(struct bit_writer *bits, uint64_t value)
{
    write_chunks(bits, value, RECORD_CHUNK);
}
