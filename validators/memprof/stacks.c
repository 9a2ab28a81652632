#include "validators/memprof/stacks.h"

#include "codecs/core/blake3.h"
#include "codecs/memprof/names.h"
#include "codecs/memprof/radix.h"

/* A frame's word is marked with the number of frames from there to the root, which is what a jump
 * to it must still need. So no stack is ever walked. A jump's word stays 0. */
#define STACK_START UINT32_MAX

/* The id that LLVM 15 to 19 give a frame. */
static uint64_t combined_frame_id(const struct frame *frame)
{
    const uint64_t parts[] = {frame->guid, frame->line_offset, frame->column, frame->is_inline};
    uint64_t id = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        id ^= parts[i] + UINT64_C(0x9e3779b97f4a7c15) + (id << 6) + (id >> 2);
    }
    return id;
}

static bool check_frame(struct context *context, struct reader *bytes, struct frame *frame)
{
    const uint64_t offset = bytes->offset;
    *frame = read_frame(bytes);
    check_memprof_key(context, "a frame's function", frame->guid, offset);
    if (frame->is_inline > 1) {
        report(context, RULE_MEMPROF_BOOLEAN, bytes->offset - 1,
               "a frame's inline flag is %u; expected 0 or 1", frame->is_inline);
    }
    return frame->is_inline <= 1;
}

/* The BLAKE3 hashes of the data of a table's items, made many at a time. */
struct data_hashes {
    uint64_t hashes[BLAKE3_BATCH];
    size_t count;
    size_t taken;
};

/* To be called for each item in turn. */
static uint64_t hash_of_data(struct data_hashes *batch, const struct hash_table *table,
                             const struct hash_item *item)
{
    if (batch->taken == batch->count) {
        struct bytes data[BLAKE3_BATCH] = {reader_bytes(item->data)};
        batch->count = 1 + hash_table_preview_data(table, data + 1, BLAKE3_BATCH - 1);
        batch->taken = 0;
        blake3_hash_batch(data, batch->count, batch->hashes);
    }
    return batch->hashes[batch->taken++];
}

static void check_frame_item(struct context *context, const struct hash_item *item, uint64_t hash)
{
    if (item->data.left != FRAME_SIZE) {
        report(context, RULE_MEMPROF_DATA_SIZE, item->data_size_at,
               "a frame takes %zu bytes; expected %d", item->data.left, FRAME_SIZE);
        return;
    }
    struct reader bytes = item->data;
    struct reader key = item->key;
    const uint64_t id = read_u64(&key);
    struct frame frame;
    if (check_frame(context, &bytes, &frame) && id != combined_frame_id(&frame) && id != hash) {
        report(
            context, RULE_MEMPROF_FRAME_ID, item->key.offset,
            "the frame's id is 0x%016jx, but it hashes to 0x%016jx, or up to LLVM 19 to 0x%016jx",
            id, hash, combined_frame_id(&frame));
    }
}

/* Goes on to the next item of a table, whose slot in `keys` is fetched while it is checked. */
static bool next_keyed(struct context *context, struct hash_table *table, const char *label,
                       const struct key_map *keys, struct hash_item *item)
{
    now_at_item(context, 1, label, table->items_seen);
    if (context->budget.exhausted || !hash_table_next(context, table, item)) {
        return false;
    }
    if (keys->slot_count > 0) {
        key_map_prefetch(keys, item->hash);
    }
    return true;
}

/* Notes the key with the size of its data. */
static void note_key(struct key_map *keys, const struct hash_item *item)
{
    struct reader key = item->key;
    key_map_add(keys, read_u64(&key), item->data.left);
}

static bool check_frame_ids(struct context *context, const struct stack_index *index,
                            struct reader ids, const char *holder, uint64_t holder_id)
{
    for (struct reader ahead = ids; index->frames.count > 0 && ahead.left >= 8;) {
        key_map_prefetch(&index->frames, read_u64(&ahead));
    }
    while (index->frames_whole && ids.left > 0) {
        const uint64_t id = read_u64(&ids);
        if (key_map_find(&index->frames, id) == NO_INDEX) {
            report(context, RULE_MEMPROF_DANGLING_FRAME, ids.offset - 8,
                   "frame 0x%jx is not among the %ju in the frame table, in %s 0x%jx", id,
                   index->frame_count, holder, holder_id);
            return false;
        }
    }
    return true;
}

static void check_stack_item(struct context *context, const struct stack_index *index,
                             const struct hash_item *item, uint64_t hash)
{
    struct reader key = item->key;
    const uint64_t id = read_u64(&key);
    if (item->data.left % 8 != 0) {
        report(context, RULE_MEMPROF_DATA_SIZE, item->data_size_at,
               "a call stack takes %zu bytes; expected a multiple of 8", item->data.left);
    } else if (check_frame_ids(context, index, item->data, "call stack", id) && id != hash) {
        report(context, RULE_MEMPROF_CALL_STACK_ID, item->key.offset,
               "the call stack's id is 0x%016jx, but its frames hash to 0x%016jx", id, hash);
    }
}

static void index_tables(struct context *context, struct memprof_section *section,
                         struct stack_index *index)
{
    struct hash_item item;
    struct data_hashes hashes = {0};
    key_map_reserve(&index->frames, hash_table_likely_count(&section->frames));
    key_map_reserve(&index->stacks, hash_table_likely_count(&section->stacks));
    while (next_keyed(context, &section->frames, "frames", &index->frames, &item)) {
        check_frame_item(context, &item, hash_of_data(&hashes, &section->frames, &item));
        note_key(&index->frames, &item);
    }
    index->frame_count = section->frames.items_seen;
    index->frames_whole = section->frames.complete;
    if (index->form == STACK_ID) {
        hashes = (struct data_hashes){0};
        while (next_keyed(context, &section->stacks, "stacks", &index->stacks, &item)) {
            check_stack_item(context, index, &item, hash_of_data(&hashes, &section->stacks, &item));
            note_key(&index->stacks, &item);
        }
        index->stack_count = section->stacks.items_seen;
        index->stacks_whole = section->stacks.complete;
    }
}

static void mark_entry(struct context *context, struct stack_index *index, struct radix_entry entry)
{
    uint32_t *word = &index->words[entry.position];
    *word = STACK_START;
    bit_set_add(index->starts, entry.position);
    if (entry.length == 0) {
        bit_set_add(index->empty_starts, entry.position);
    }
    for (uint32_t depth = entry.length; entry.own_frames.left > 0; depth--) {
        *++word = depth;
        const uint32_t frame = read_u32(&entry.own_frames);
        if (frame >= index->frame_count) {
            report(context, RULE_MEMPROF_DANGLING_FRAME, entry.own_frames.offset - RADIX_WORD_SIZE,
                   "frame %u is not among the %ju in the frame array", frame, index->frame_count);
        }
    }
    index->stack_count++;
}

static void check_jump(struct context *context, const struct stack_index *index,
                       const struct radix_entry *entry)
{
    if (entry->target >= index->word_count) {
        report(context, RULE_MEMPROF_RADIX_JUMP, entry->jump_offset,
               "a jump goes to word %ju, but the radix array has %zu", entry->target,
               index->word_count);
        return;
    }
    const uint32_t depth = index->words[entry->target];
    if (depth == 0 || depth == STACK_START) {
        report(context, RULE_MEMPROF_RADIX_JUMP, entry->jump_offset,
               "a jump goes to word %ju, which is a %s; expected a frame", entry->target,
               depth == 0 ? "jump" : "length");
    } else if (depth != entry->shared) {
        const uint32_t own = entry->length - entry->shared;
        report(context, RULE_MEMPROF_RADIX_LENGTH, entry->own_frames.offset - RADIX_WORD_SIZE,
               "a call stack's length is %u, but it has %u frames before its jump at offset %ju "
               "and %u after",
               entry->length, own, entry->jump_offset, depth);
    }
}

static void index_arrays(struct context *context, const struct memprof_section *section,
                         struct stack_index *index)
{
    for (struct reader frames = section->frame_array; frames.left > 0;) {
        struct frame frame;
        now_at_item(context, 1, "frames", index->frame_count++);
        check_frame(context, &frames, &frame);
    }
    const struct reader array = section->radix_array;
    index->word_count = array.left / RADIX_WORD_SIZE;
    index->words = arena_alloc(&context->scratch, index->word_count, sizeof *index->words);
    index->starts = bit_set_new(&context->scratch, index->word_count);
    index->empty_starts = bit_set_new(&context->scratch, index->word_count);
    index->contexts = bit_set_new(&context->scratch, index->word_count);
    if (context->budget.exhausted) {
        return;
    }
    struct reader rest = array;
    struct radix_entry entry;
    while (radix_next_entry(context, array, &rest, &entry)) {
        mark_entry(context, index, entry);
    }
    index->stacks_whole = !rest.failed;
    for (rest = array; index->stacks_whole && radix_next_entry(context, array, &rest, &entry);) {
        if (entry.shared > 0) {
            check_jump(context, index, &entry);
        }
    }
}

void index_stacks(struct context *context, struct memprof_section *section,
                  struct stack_index *index)
{
    *index = (struct stack_index){
        .form = stack_form_of(section->version),
        .frames = key_map_in(&context->scratch, context->hash_seed),
        .stacks = key_map_in(&context->scratch, context->hash_seed),
    };
    if (index->form == RADIX_INDEX) {
        index_arrays(context, section, index);
    } else {
        index_tables(context, section, index);
    }
}

static bool starts_stack(const struct stack_index *index, uint64_t position)
{
    return position < index->word_count && bit_set_has(index->starts, position);
}

static void check_radix_index(struct context *context, struct stack_index *index,
                              const struct site_view *site, uint64_t guid)
{
    if (!starts_stack(index, site->stack)) {
        report(context, RULE_MEMPROF_DANGLING_CALL_STACK, site->stack_offset,
               "no call stack starts at word %ju of the radix array's %zu, in the record of "
               "function 0x%jx",
               site->stack, index->word_count, guid);
    } else if (site->is_alloc) {
        index->context_count += bit_set_add(index->contexts, site->stack);
    }
}

/* False for a stack that is missing. */
static bool has_empty_stack(const struct stack_index *index, const struct site_view *site)
{
    if (index->form == INLINE_FRAME_IDS) {
        return site->frame_ids.left == 0;
    }
    if (index->form == STACK_ID) {
        return key_map_find(&index->stacks, site->stack) == 0;
    }
    return index->stacks_whole && starts_stack(index, site->stack) &&
           bit_set_has(index->empty_starts, site->stack);
}

void prefetch_site_stacks(const struct stack_index *index, struct reader record, size_t mib_size)
{
    const size_t gaps[] = {mib_size, 0}; /* after the ids of allocation sites, and of call sites */
    for (size_t list = 0; index->stacks.count > 0 && list < COUNT_OF(gaps); list++) {
        for (uint64_t left = read_u64(&record); left > 0 && !record.failed; left--) {
            key_map_prefetch(&index->stacks, read_u64(&record));
            read_span(&record, gaps[list]);
        }
    }
}

void check_site_stack(struct context *context, struct stack_index *index,
                      const struct site_view *site, uint64_t guid)
{
    if (site->is_alloc && has_empty_stack(index, site)) {
        report_empty_stack(context, guid, site->stack_offset);
    }
    if (index->form == INLINE_FRAME_IDS) {
        index->stack_count++;
        check_frame_ids(context, index, site->frame_ids, "the record of function", guid);
    } else if (!index->stacks_whole) {
        return;
    } else if (index->form == RADIX_INDEX) {
        check_radix_index(context, index, site, guid);
    } else if (key_map_find(&index->stacks, site->stack) == NO_INDEX) {
        report(context, RULE_MEMPROF_DANGLING_CALL_STACK, site->stack_offset,
               "call stack 0x%jx is not among the %ju in the call-stack table, in the record of "
               "function 0x%jx",
               site->stack, index->stack_count, guid);
    }
}
