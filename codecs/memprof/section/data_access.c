#include "codecs/memprof/section/data_access.h"

#include "codecs/fields/sections.h"
#include "codecs/llvm/expansion.h"

enum { STRING_COUNTS_SIZE = 16, RECORD_START_SIZE = 17 };

/* A 64-bit count, and that many items. */
static bool take_counted(struct context *context, struct reader *rest, const char *name,
                         size_t item_size, struct reader *items)
{
    const uint64_t count_at = rest->offset;
    struct reader count;
    return take_fixed_section(context, rest, name, 8, &count) &&
           take_section(context, rest,
                        (struct section_claim){name, read_u64(&count), item_size, count_at, 0},
                        items);
}

static bool take_strings(struct context *context, struct arena *arena, struct reader blob,
                         struct data_access_view *view)
{
    while (blob.left > 0) {
        struct name_chunk chunk;
        if (!take_name_chunk(context, arena, &blob, &chunk)) {
            return false;
        }
        const size_t first = view->strings.count;
        for (struct reader name; next_name(&chunk, &name);) {
            charge_listed_name(context, name.left);
            if (!spend_work(context, WORK_PER_NAME) || !LIST_PUSH(arena, &view->strings, name)) {
                return false;
            }
        }
        const struct stored_chunk stored = {first, view->strings.count - first, chunk.compressed,
                                            chunk.zeros_after};
        if (!LIST_PUSH(arena, &view->chunks, stored)) {
            return false;
        }
    }
    return true;
}

bool data_access_open(struct context *context, struct arena *arena, struct reader bytes,
                      struct data_access_view *view)
{
    *view = (struct data_access_view){.rest = bytes};
    struct reader *rest = &view->rest;
    struct reader counts;
    struct reader blob;
    struct reader padding;
    now_at(context, 1, "data_strings");
    if (!take_fixed_section(context, rest, "data-access profile", STRING_COUNTS_SIZE, &counts) ||
        !take_counted(context, rest, "data-access strings", 1, &blob) ||
        !take_fixed_section(context, rest, "padding", padding_to_8(blob.left), &padding) ||
        !take_strings(context, arena, blob, view)) {
        return false;
    }
    check_padding(context, padding);
    const uint64_t indexed = read_u64(&counts);
    const uint64_t cold = read_u64(&counts);
    if (indexed > view->strings.count || cold != view->strings.count - indexed) {
        report(context, RULE_MEMPROF_STRING_COUNT, bytes.offset,
               "%" PRIu64 " indexed and %" PRIu64
               " cold strings are stated, but there are %zu in all",
               indexed, cold, view->strings.count);
        return false;
    }
    view->indexed_count = (size_t)indexed;

    now_at(context, 1, "cold_hashes");
    if (!take_counted(context, rest, "cold hashes", 8, &view->cold_hashes)) {
        return false;
    }
    now_at(context, 1, "data_records");
    view->record_count_offset = rest->offset;
    if (!take_fixed_section(context, rest, "data-access records", 8, &counts)) {
        return false;
    }
    view->record_count = read_u64(&counts);
    return true;
}

bool data_access_next_record(struct context *context, struct data_access_view *view,
                             struct data_record_view *record)
{
    struct reader *rest = &view->rest;
    if (view->records_read == view->record_count || rest->left == 0) {
        if (view->records_read < view->record_count || rest->left > 0) {
            now_at(context, 1, "data_records");
            report(context, RULE_MEMPROF_DATA_SIZE, view->record_count_offset,
                   "%" PRIu64
                   " data-access records are stated, but %zu bytes are left after %" PRIu64,
                   view->record_count, rest->left, view->records_read);
        }
        return false;
    }
    now_at_item(context, 1, "data_records", view->records_read++);
    struct reader start;
    if (!take_fixed_section(context, rest, "data-access record", RECORD_START_SIZE, &start)) {
        return false;
    }
    record->offset = start.offset;
    record->id = read_u64(&start);
    record->is_literal = read_u8(&start);
    record->access_count = read_u64(&start);
    return take_counted(context, rest, "source locations", LOCATION_SIZE, &record->locations);
}
