#include "codecs/memprof/section/radix.h"

static bool is_negative(uint32_t word)
{
    return word > INT32_MAX;
}

bool radix_next_entry(struct context *context, struct reader array, struct reader *rest,
                      struct radix_entry *entry)
{
    if (rest->left == 0) {
        return false;
    }
    const uint64_t offset = rest->offset;
    *entry = (struct radix_entry){.position = (offset - array.offset) / RADIX_WORD_SIZE};
    entry->length = read_u32(rest);
    now_at_item(context, 1, "stacks", entry->position);

    struct reader frames = little_endian_copy(rest);
    struct reader ahead = frames;
    const uint32_t length = is_negative(entry->length) ? 0 : entry->length;
    uint32_t own = 0;
    uint32_t word = 0;
    while (own < length && !is_negative(word = read_u32(&ahead)) && !ahead.failed) {
        own++;
    }
    if (is_negative(word)) {
        entry->shared = length - own;
        entry->jump_offset = ahead.offset - RADIX_WORD_SIZE;
        entry->target = entry->position + 1 + own + (uint32_t)(0 - word);
    }
    reader_assign(rest, ahead);
    if (is_negative(entry->length) || rest->failed || ahead.failed) {
        report(context, RULE_MEMPROF_RADIX_LENGTH, offset,
               "a call stack's length is %d, with %zu words left in the array",
               (int32_t)entry->length, frames.left / RADIX_WORD_SIZE);
        reader_fail(rest);
        return false;
    }
    entry->own_frames = read_array(&frames, own, RADIX_WORD_SIZE);
    return true;
}
