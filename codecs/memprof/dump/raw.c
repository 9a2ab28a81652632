/* Raw profiles as a dump, and back. */
#include "codecs/memprof/dump/dump.h"
#include "codecs/memprof/dump/mib.h"

static void produce_allocations(struct node *array, const void *source, size_t count)
{
    const struct memprof_raw_profile *profile = source;
    for (size_t i = 0; i < count; i++) {
        const struct raw_allocation *allocation = &profile->allocations.items[i];
        struct node *entry = add_map(array, NULL);
        add_number(entry, "stack_id", allocation->stack_id);
        add_mib(entry, &profile->geometry.schema, &allocation->mib);
        if (allocation->histogram.count > 0) {
            add_numbers(entry, "histogram", allocation->histogram.items,
                        allocation->histogram.count);
        }
    }
}

static void produce_stacks(struct node *array, const void *source, size_t count)
{
    const struct raw_stack *stacks = source;
    for (size_t i = 0; i < count; i++) {
        struct node *entry = add_map(array, NULL);
        add_number(entry, "id", stacks[i].id);
        add_numbers(entry, "addresses", stacks[i].addresses.items, stacks[i].addresses.count);
    }
}

static void add_raw_profile(struct node *map, const struct memprof_raw_profile *profile)
{
    struct node *segments = add_array(map, "segments");
    for (size_t i = 0; i < profile->segments.count; i++) {
        const struct segment *segment = &profile->segments.items[i];
        struct node *entry = add_map(segments, NULL);
        add_number(entry, "start", segment->start);
        add_number(entry, "end", segment->end);
        add_number(entry, "offset", segment->offset);
        add_blob(entry, "build_id", reader_bytes(segment->build_id));
    }
    add_stream(map, "allocs", produce_allocations, profile, profile->allocations.count);
    add_stream(map, "stacks", produce_stacks, profile->stacks.items, profile->stacks.count);
}

void memprof_raw_dump(const memprof_raw_profiles *profiles, struct node *content)
{
    add_field_names(add_array(content, "fields"), &profiles->items[0].geometry.schema);
    struct node *array = add_array(content, "dumps");
    for (size_t i = 0; i < profiles->count; i++) {
        add_raw_profile(add_map(array, NULL), &profiles->items[i]);
    }
}

static void load_segments(struct dump_value value, struct memprof_raw_profile *profile)
{
    static const char *const keys[] = {"start", "end", "offset", "?build_id"};
    struct dump_value field[COUNT_OF(keys)];
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, 1, &item) && DUMP_FIELDS(item, keys, field);) {
        struct segment segment = {.start = dump_number(field[0], UINT64_MAX)};
        segment.end = dump_number(field[1], UINT64_MAX);
        segment.offset = dump_number(field[2], UINT64_MAX);
        segment.build_id = reader_over(dump_string(field[3]), 0);
        if (segment.build_id.left > BUILD_ID_ROOM) {
            dump_refuse(field[3], "at most 32 bytes");
        }
        (void)LIST_PUSH(value.context->arena, &profile->segments, segment);
    }
}

static void load_allocations(struct dump_value value, struct memprof_raw_profile *profile)
{
    static const char *const keys[] = {"stack_id", "info", "?histogram"};
    struct dump_value field[COUNT_OF(keys)];
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, 1, &item) && DUMP_FIELDS(item, keys, field);) {
        struct raw_allocation allocation = {.stack_id = dump_number(field[0], UINT64_MAX)};
        allocation.mib = load_mib(field[1], &profile->geometry.schema);
        allocation.histogram = dump_numbers(field[2], UINT64_MAX);
        if (allocation.mib.value[PROFCHECK_MIB_ACCESS_HISTOGRAM_SIZE] !=
            allocation.histogram.count) {
            dump_refuse(item, "one whose AccessHistogramSize is the length of its histogram");
        }
        (void)LIST_PUSH(value.context->arena, &profile->allocations, allocation);
    }
}

static void load_raw_stacks(struct dump_value value, struct memprof_raw_profile *profile)
{
    static const char *const keys[] = {"id", "addresses"};
    struct dump_value field[COUNT_OF(keys)];
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, 1, &item) && DUMP_FIELDS(item, keys, field);) {
        struct raw_stack stack = {.id = dump_number(field[0], UINT64_MAX)};
        stack.addresses = dump_numbers(field[1], UINT64_MAX);
        (void)LIST_PUSH(value.context->arena, &profile->stacks, stack);
    }
}

void memprof_raw_load_dump(struct dump_value content, memprof_raw_profiles *profiles)
{
    static const char *const content_keys[] = {"family", "fields", "dumps"};
    static const char *const keys[] = {"segments", "?allocs", "?stacks"};
    struct dump_value top[COUNT_OF(content_keys)];
    struct dump_value field[COUNT_OF(keys)];
    DUMP_FIELDS(content, content_keys, top);
    const struct mib_schema schema = load_schema(top[1]);
    struct dump_value item;
    for (struct dump_items list = dump_items_of(top[2]);
         dump_next_at(&list, 0, &item) && DUMP_FIELDS(item, keys, field);) {
        struct memprof_raw_profile profile = {.geometry.schema = schema};
        load_segments(field[0], &profile);
        load_allocations(field[1], &profile);
        load_raw_stacks(field[2], &profile);
        (void)LIST_PUSH(content.context->arena, profiles, profile);
    }
    if (profiles->count == 0) {
        dump_refuse(top[2], "at least one dump");
    }
}
