#include "codecs/contextual/bitstream/bits.h"

static const struct open_block *innermost(const struct bit_reader *bits)
{
    return &bits->blocks.items[bits->blocks.count - 1];
}

/* Only a file that is shorter than its outermost block says was cut. */
static void refuse_overrun(struct bit_reader *bits, uint64_t offset, const char *what)
{
    const uint64_t size = bits->context->input->size;
    if (bits->blocks.count == 0) {
        refuse_bits(bits, RULE_TRUNCATED, offset,
                    "the file ends after %" PRIu64 " bytes, before the profile starts", size);
    } else if (bits->blocks.items[0].end > size && innermost(bits)->end > size) {
        refuse_bits(bits, RULE_TRUNCATED, bits->blocks.items[0].length_offset,
                    "the file ends in a block: %" PRIu64 " bytes present, %" PRIu64 " needed", size,
                    bits->blocks.items[0].end);
    } else {
        refuse_bits(bits, RULE_CONTEXTUAL_BLOCK_LENGTH, offset,
                    "%s runs past offset %" PRIu64 ", where its block should end", what,
                    innermost(bits)->end);
    }
}

static uint32_t take_bits(struct bit_reader *bits, unsigned width)
{
    if (bits->window_size < width) {
        if (bits->rest.left < 4 ||
            (bits->blocks.count > 0 && bits->rest.offset >= innermost(bits)->end)) {
            refuse_overrun(bits, bits_offset(bits), "an entry");
        }
        bits->window |= (uint64_t)read_u32(&bits->rest) << bits->window_size;
        bits->window_size += WORD_WIDTH;
    }
    const uint32_t value = (uint32_t)(bits->window & ((UINT64_C(1) << width) - 1));
    bits->window >>= width;
    bits->window_size -= width;
    return bits->rest.failed ? 0 : value;
}

/* The top bit of each chunk says that another follows. */
static uint64_t take_chunks(struct bit_reader *bits, unsigned chunk_width, unsigned width)
{
    const uint64_t offset = bits_offset(bits);
    const uint32_t more = UINT32_C(1) << (chunk_width - 1);
    const uint64_t max = UINT64_MAX >> (64 - width);
    uint64_t value = 0;
    for (unsigned shift = 0; shift < width; shift += chunk_width - 1) {
        const uint32_t chunk = take_bits(bits, chunk_width);
        if ((chunk & ~more) > max >> shift) {
            break;
        }
        value |= (uint64_t)(chunk & ~more) << shift;
        if (!(chunk & more)) {
            return value;
        }
    }
    refuse_bits(bits, RULE_CONTEXTUAL_NUMBER, offset, "a number has more than %u bits", width);
    return 0;
}

uint64_t take_operand(struct bit_reader *bits, unsigned width)
{
    return take_chunks(bits, RECORD_CHUNK, width);
}

static void take_padding(struct bit_reader *bits)
{
    const uint64_t offset = bits_offset(bits);
    const uint32_t padding = take_bits(bits, bits->window_size);
    if (padding != 0) {
        refuse_bits(bits, RULE_CONTEXTUAL_PADDING, offset, "the padding holds 0x%x; expected zeros",
                    padding);
    }
}

static void take_block_start(struct bit_reader *bits, struct entry *entry)
{
    entry->id = (uint32_t)take_chunks(bits, BLOCK_ID_CHUNK, 32);
    const uint64_t width = take_chunks(bits, KIND_WIDTH_CHUNK, 32);
    if (width != KIND_WIDTH) {
        refuse_bits(bits, RULE_CONTEXTUAL_ENTRY, entry->offset,
                    "the entries of block %u are %" PRIu64 " bits wide; expected 2", entry->id,
                    width);
    }
    take_padding(bits);
    struct open_block block = {.length_offset = bits->rest.offset};
    block.end = block.length_offset + 4 + 4 * (uint64_t)take_bits(bits, WORD_WIDTH);
    if (bits->blocks.count > 0 && block.end > innermost(bits)->end) {
        refuse_bits(bits, RULE_CONTEXTUAL_BLOCK_LENGTH, block.length_offset,
                    "block %u should end at offset %" PRIu64
                    ", but the block around it at %" PRIu64,
                    entry->id, block.end, innermost(bits)->end);
    }
    (void)LIST_PUSH(bits->context->arena, &bits->blocks, block);
}

static void take_block_end(struct bit_reader *bits, const struct entry *entry)
{
    take_padding(bits);
    if (bits->blocks.count == 0) {
        refuse_bits(bits, RULE_CONTEXTUAL_BLOCK, entry->offset,
                    "a block ends here, but none has started");
        return;
    }
    const struct open_block block = *innermost(bits);
    bits->blocks.count--;
    if (bits->rest.offset != block.end) {
        refuse_bits(bits, RULE_CONTEXTUAL_BLOCK_LENGTH, block.length_offset,
                    "the block ends at offset %" PRIu64 "; its length says %" PRIu64,
                    bits->rest.offset, block.end);
    }
}

static void take_record_start(struct bit_reader *bits, struct entry *entry)
{
    entry->id = (uint32_t)take_operand(bits, 32);
    entry->operand_count = (uint32_t)take_operand(bits, 32);
    if (bits->blocks.count == 0) {
        refuse_bits(bits, RULE_CONTEXTUAL_RECORD, entry->offset,
                    "a record lies outside all blocks");
    } else if (bits_ok(bits)) {
        const uint64_t in_block = innermost(bits)->end - bits->rest.offset;
        const uint64_t room = in_block < bits->rest.left ? in_block : bits->rest.left;
        if ((uint64_t)entry->operand_count * RECORD_CHUNK > 8 * room + bits->window_size) {
            refuse_overrun(bits, entry->offset, "a record");
        }
    }
}

struct entry take_entry(struct bit_reader *bits)
{
    struct entry entry = {.offset = bits_offset(bits)};
    entry.kind = (enum entry_kind)take_bits(bits, KIND_WIDTH);
    switch (entry.kind) {
    case ENTRY_END:
        take_block_end(bits, &entry);
        break;
    case ENTRY_BLOCK:
        take_block_start(bits, &entry);
        break;
    case ENTRY_RECORD:
        take_record_start(bits, &entry);
        break;
    case ENTRY_ABBREVIATION:
        refuse_bits(bits, RULE_CONTEXTUAL_ENTRY, entry.offset,
                    "found an abbreviation; expected a block, its end or a record");
        break;
    }
    return bits_ok(bits) ? entry : (struct entry){.offset = entry.offset};
}
