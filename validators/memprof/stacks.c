#include "validators/memprof/stacks.h"

#include "codecs/digest/blake3.h"
#include "codecs/llvm/expansion.h"
#include "codecs/memprof/names.h"
#include "codecs/memprof/section/radix.h"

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

static void check_frame_item(struct context *context, const struct table_item *item)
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
    if (check_frame(context, &bytes, &frame) && id != combined_frame_id(&frame) &&
        id != item->digest) {
        report(context, RULE_MEMPROF_FRAME_ID, item->key.offset,
               "the frame's id is 0x%016" PRIx64 ", but it hashes to 0x%016" PRIx64
               ", or up to LLVM 19 to 0x%016" PRIx64,
               id, item->digest, combined_frame_id(&frame));
    }
}

typedef LIST(uint64_t) id_list;

static void note_id(struct context *context, id_list *ids, const struct table_item *item)
{
    (void)LIST_PUSH(context->arena, ids, peek_u64_at(&item->key, 0));
}

static struct key_set set_of_ids(struct context *context, id_list ids)
{
    return key_set_of(context->arena, context->hash_seed, ids.items, ids.count);
}

static bool next_item(struct context *context, struct on_disk_table *table, const char *label,
                      struct table_item *item)
{
    now_at_item(context, 1, label, table->items_seen);
    return !context->budget->exhausted && on_disk_table_next(context, table, item);
}

static bool check_frame_ids(struct context *context, const struct stack_index *index,
                            const struct reader *stored, const char *holder, uint64_t holder_id)
{
    if (!index->frames_whole) {
        return true;
    }
    const struct key_set frames = index->frames;
    for (struct reader ids = little_endian_copy(stored); ids.left >= 8;) {
        const uint64_t id = read_u64(&ids);
        if (!key_set_has(&frames, id)) {
            report(context, RULE_MEMPROF_DANGLING_FRAME, ids.offset - 8,
                   "frame 0x%" PRIx64 " is not among the %" PRIu64
                   " in the frame table, in %s 0x%" PRIx64,
                   id, index->frame_count, holder, holder_id);
            return false;
        }
    }
    return true;
}

static void check_stack_item(struct context *context, struct stack_index *index,
                             const struct table_item *item)
{
    check_stack_depth(context, item->data.left / 8, item->data_size_at);
    keep_larger(&index->deepest, item->data.left / 8);
    struct reader key = item->key;
    const uint64_t id = read_u64(&key);
    if (item->data.left % 8 != 0) {
        report(context, RULE_MEMPROF_DATA_SIZE, item->data_size_at,
               "a call stack takes %zu bytes; expected a multiple of 8", item->data.left);
    } else if (check_frame_ids(context, index, &item->data, "call stack", id) &&
               id != item->digest) {
        report(context, RULE_MEMPROF_CALL_STACK_ID, item->key.offset,
               "the call stack's id is 0x%016" PRIx64 ", but its frames hash to 0x%016" PRIx64, id,
               item->digest);
    }
}

static void index_frame_table(struct context *context, struct on_disk_table *table,
                              struct stack_index *index)
{
    id_list ids = {0};
    on_disk_table_digest(context, table, blake3_batch);
    for (struct table_item item; next_item(context, table, "frames", &item);) {
        check_frame_item(context, &item);
        note_id(context, &ids, &item);
    }
    index->frames = set_of_ids(context, ids);
    index->frame_count = table->items_seen;
    index->frames_whole = table->complete;
}

static void index_stack_table(struct context *context, struct on_disk_table *table,
                              struct stack_index *index)
{
    id_list ids = {0};
    id_list empty_ids = {0};
    on_disk_table_digest(context, table, blake3_batch);
    for (struct table_item item; next_item(context, table, "stacks", &item);) {
        check_stack_item(context, index, &item);
        note_id(context, &ids, &item);
        if (item.data.left == 0) {
            note_id(context, &empty_ids, &item);
        }
    }
    index->stacks = set_of_ids(context, ids);
    index->empty_stacks = set_of_ids(context, empty_ids);
    index->stack_count = table->items_seen;
    index->stacks_whole = table->complete;
}

static void mark_entry(struct context *context, struct stack_index *index, struct radix_entry entry)
{
    uint32_t *word = &index->words[entry.position];
    *word = STACK_START;
    check_stack_depth(context, entry.length, entry.own_frames.offset - RADIX_WORD_SIZE);
    keep_larger(&index->deepest, entry.length);
    bit_set_add(index->starts, entry.position);
    if (entry.length == 0) {
        bit_set_add(index->empty_starts, entry.position);
    }
    for (uint32_t depth = entry.length; entry.own_frames.left > 0; depth--) {
        *++word = depth;
        const uint32_t frame = read_u32(&entry.own_frames);
        if (frame >= index->frame_count) {
            report(context, RULE_MEMPROF_DANGLING_FRAME, entry.own_frames.offset - RADIX_WORD_SIZE,
                   "frame %u is not among the %" PRIu64 " in the frame array", frame,
                   index->frame_count);
        }
    }
    index->stack_count++;
}

static void check_jump(struct context *context, const struct stack_index *index,
                       const struct radix_entry *entry)
{
    if (entry->target >= index->word_count) {
        report(context, RULE_MEMPROF_RADIX_JUMP, entry->jump_offset,
               "a jump goes to word %" PRIu64 ", but the radix array has %zu", entry->target,
               index->word_count);
        return;
    }
    const uint32_t depth = index->words[entry->target];
    if (depth == 0 || depth == STACK_START) {
        report(context, RULE_MEMPROF_RADIX_JUMP, entry->jump_offset,
               "a jump goes to word %" PRIu64 ", which is a %s; expected a frame", entry->target,
               depth == 0 ? "jump" : "length");
    } else if (depth != entry->shared) {
        const uint32_t own = entry->length - entry->shared;
        report(
            context, RULE_MEMPROF_RADIX_LENGTH, entry->own_frames.offset - RADIX_WORD_SIZE,
            "a call stack's length is %u, but it has %u frames before its jump at offset %" PRIu64
            " and %u after",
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
    index->words = arena_alloc(context->arena, index->word_count, sizeof *index->words);
    index->starts = bit_set_new(context->arena, index->word_count);
    index->empty_starts = bit_set_new(context->arena, index->word_count);
    index->contexts = bit_set_new(context->arena, index->word_count);
    if (context->budget->exhausted) {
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
    *index = (struct stack_index){.form = stack_form_of(section->version)};
    if (index->form == RADIX_INDEX) {
        index_arrays(context, section, index);
        return;
    }
    index_frame_table(context, &section->frames, index);
    if (index->form == STACK_ID) {
        index_stack_table(context, &section->stacks, index);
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
               "no call stack starts at word %" PRIu64
               " of the radix array's %zu, in the record of function 0x%" PRIx64,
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
        return key_set_has(&index->empty_stacks, site->stack);
    }
    return index->stacks_whole && starts_stack(index, site->stack) &&
           bit_set_has(index->empty_starts, site->stack);
}

void check_site_stack(struct context *context, struct stack_index *index,
                      const struct site_view *site, uint64_t guid)
{
    if (site->is_alloc && has_empty_stack(index, site)) {
        report_empty_stack(context, guid, site->stack_offset);
    }
    if (index->form == INLINE_FRAME_IDS) {
        index->stack_count++;
        check_stack_depth(context, site->frame_ids.left / 8, site->stack_offset);
        check_frame_ids(context, index, &site->frame_ids, "the record of function", guid);
    } else if (!index->stacks_whole) {
        return;
    } else if (index->form == RADIX_INDEX) {
        check_radix_index(context, index, site, guid);
    } else if (!key_set_has(&index->stacks, site->stack)) {
        report(context, RULE_MEMPROF_DANGLING_CALL_STACK, site->stack_offset,
               "call stack 0x%" PRIx64 " is not among the %" PRIu64
               " in the call-stack table, in the record of function 0x%" PRIx64,
               site->stack, index->stack_count, guid);
    }
}
