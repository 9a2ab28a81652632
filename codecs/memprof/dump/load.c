/* Builds the models from a dump. */
#include "codecs/memprof/dump/dump.h"

static struct mib_schema load_schema(struct dump_value value)
{
    struct mib_schema schema = {0};
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value); dump_next(&list, &item);) {
        const struct bytes name = dump_string(item);
        unsigned tag = LAST_MIB_TAG;
        while (tag > 0 && !bytes_equal(name, bytes_of_string(mib_fields[tag].name))) {
            tag--;
        }
        if (tag == 0 || schema_has(&schema, tag)) {
            dump_refuse(item, "each a different field, such as \"AllocCount\"");
        } else {
            schema_add(&schema, tag);
        }
    }
    return schema;
}

static struct mib load_mib(struct dump_value value, const struct mib_schema *schema)
{
    struct mib mib = {0};
    struct dump_value items[LAST_MIB_TAG];
    dump_tuple(value, schema->count, items);
    for (size_t i = 0; i < schema->count; i++) {
        const unsigned tag = schema->tags[i];
        mib.value[tag] = dump_number(items[i], UINT64_MAX >> (64 - 8 * mib_fields[tag].width));
    }
    return mib;
}

static void load_frames(struct dump_value value, struct memprof_model *model)
{
    struct dump_value item;
    struct dump_value part[4];
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, 1, &item) && dump_tuple(item, 4, part);) {
        struct frame frame = {.guid = dump_number(part[0], UINT64_MAX)};
        frame.line_offset = (uint32_t)dump_number(part[1], UINT32_MAX);
        frame.column = (uint32_t)dump_number(part[2], UINT32_MAX);
        frame.is_inline = dump_bool(part[3]);
        (void)LIST_PUSH(model->arena, &model->frames, (struct model_frame){.frame = frame});
    }
}

/* Each gets the number that it has in the dump, and an empty one comes last. A model has callers
 * after their callees, so its nodes are in the opposite order. */
static void load_stacks(struct dump_value value, struct memprof_model *model)
{
    LIST(struct stack_node) nodes = {0};
    struct dump_value item;
    struct dump_value part[2];
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, 1, &item) && dump_tuple(item, 2, part);) {
        struct stack_node node = {.frame = dump_index(part[0], model->frames.count)};
        node.caller = dump_index_or_null(part[1], nodes.count);
        (void)LIST_PUSH(model->arena, &nodes, node);
    }
    const size_t last = nodes.count - 1;
    for (size_t i = 0; i < nodes.count && !dump_failed(value.context); i++) {
        const size_t caller = nodes.items[i].caller;
        const size_t length = caller != NO_INDEX ? model->stacks.items[caller].length + 1 : 1;
        add_stack(model, (struct stack){.leaf = last - i, .length = length});
        struct stack_node node = nodes.items[last - i];
        node.caller = node.caller != NO_INDEX ? last - node.caller : NO_INDEX;
        (void)LIST_PUSH(model->arena, &model->nodes, node);
    }
    add_stack(model, empty_stack());
}

static size_t load_sites(struct dump_value value, struct memprof_model *model, bool are_allocs)
{
    const char *const keys[] = {"stack", are_allocs ? "info" : "?callees"};
    struct dump_value field[COUNT_OF(keys)];
    struct dump_items list = dump_items_of(value);
    for (struct dump_value item; dump_next_at(&list, 2, &item) && DUMP_FIELDS(item, keys, field);) {
        const size_t stack = dump_index_or_null(field[0], model->nodes.count);
        struct site site = {.stack = stack != NO_INDEX ? stack : model->nodes.count};
        if (are_allocs) {
            const struct mib mib = load_mib(field[1], &model->schema);
            site.mib = arena_copy(model->arena, &mib, 1, sizeof mib);
        } else {
            site.callees = dump_numbers(field[1], UINT64_MAX);
        }
        (void)LIST_PUSH(model->arena, &model->sites, site);
    }
    return (size_t)list.taken;
}

static void load_records(struct dump_value value, struct memprof_model *model)
{
    static const char *const keys[] = {"guid", "?allocs", "?calls"};
    struct dump_value field[COUNT_OF(keys)];
    struct key_map seen = key_map_in(model->arena, value.context->hash_seed);
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, 1, &item) && DUMP_FIELDS(item, keys, field);) {
        struct memprof_record record = {.guid = dump_number(field[0], UINT64_MAX),
                                        .first_site = model->sites.count};
        if (key_map_add(&seen, record.guid, model->records.count) != model->records.count) {
            dump_refuse(field[0], "one record for each function");
        }
        record.alloc_count = load_sites(field[1], model, true);
        record.call_count = load_sites(field[2], model, false);
        (void)LIST_PUSH(model->arena, &model->records, record);
    }
}

static struct bytes load_symbol(struct dump_value value, const struct data_access *data,
                                uint64_t *index)
{
    *index = dump_index(value, data->strings.count);
    return dump_has(value) ? data->strings.items[*index] : (struct bytes){0};
}

static void load_data_record(struct dump_value value, struct memprof_model *model)
{
    enum { SYMBOL, HASH, COUNT, LOCATIONS };
    static const char *const keys[] = {"?symbol", "?hash", "count", "?locations"};
    struct dump_value field[COUNT_OF(keys)];
    DUMP_FIELDS(value, keys, field);
    struct data_record record = {.is_literal = dump_has(field[HASH])};
    if (record.is_literal == dump_has(field[SYMBOL])) {
        dump_refuse(value, "one with either \"symbol\" or \"hash\"");
    } else if (record.is_literal) {
        record.id = dump_number(field[HASH], UINT64_MAX);
    } else {
        record.symbol = load_symbol(field[SYMBOL], &model->data, &record.id);
    }
    record.access_count = dump_number(field[COUNT], UINT64_MAX);
    struct dump_value item;
    struct dump_value part[2];
    for (struct dump_items list = dump_items_of(field[LOCATIONS]);
         dump_next(&list, &item) && dump_tuple(item, 2, part);) {
        struct location location = {.file = dump_index(part[0], model->data.strings.count)};
        location.line = (uint32_t)dump_number(part[1], UINT32_MAX);
        (void)LIST_PUSH(model->arena, &record.locations, location);
    }
    (void)LIST_PUSH(model->arena, &model->data.records, record);
}

static void load_data_access(struct dump_value value, struct memprof_model *model)
{
    enum { STRINGS, RECORDS, COLD_SYMBOLS, COLD_HASHES };
    static const char *const keys[] = {"?strings", "?records", "?cold_symbols", "?cold_hashes"};
    struct dump_value field[COUNT_OF(keys)];
    struct data_access *data = &model->data;
    DUMP_FIELDS(value, keys, field);
    struct dump_value item;
    for (struct dump_items list = dump_items_of(field[STRINGS]); dump_next(&list, &item);) {
        const struct bytes string = dump_string(item);
        (void)LIST_PUSH(model->arena, &data->strings, string);
    }
    for (struct dump_items list = dump_items_of(field[RECORDS]); dump_next_at(&list, 1, &item);) {
        load_data_record(item, model);
    }
    for (struct dump_items list = dump_items_of(field[COLD_SYMBOLS]); dump_next(&list, &item);) {
        uint64_t index = 0;
        const struct bytes symbol = load_symbol(item, data, &index);
        (void)LIST_PUSH(model->arena, &data->cold_symbols, symbol);
    }
    const struct numbers hashes = dump_numbers(field[COLD_HASHES], UINT64_MAX);
    data->cold_hashes.items = hashes.items;
    data->cold_hashes.count = data->cold_hashes.capacity = hashes.count;
}

void memprof_load_dump(struct dump_value value, struct memprof_model *model)
{
    enum { FRAMES, TREE, FIELDS, RECORDS, DATA_ACCESS };
    static const char *const keys[] = {"?frames", "?stacks", "?fields", "?records", "?data_access"};
    struct dump_value field[COUNT_OF(keys)];
    now_at(value.context, 0, "memprof");
    DUMP_FIELDS(value, keys, field);
    model->schema = load_schema(field[FIELDS]);
    load_frames(field[FRAMES], model);
    load_stacks(field[TREE], model);
    load_records(field[RECORDS], model);
    load_data_access(field[DATA_ACCESS], model);
}

static void load_segments(struct dump_value value, struct raw_dump *dump)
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
        (void)LIST_PUSH(&value.context->scratch, &dump->segments, segment);
    }
}

static void load_allocations(struct dump_value value, struct raw_dump *dump)
{
    static const char *const keys[] = {"stack_id", "info", "?histogram"};
    struct dump_value field[COUNT_OF(keys)];
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, 1, &item) && DUMP_FIELDS(item, keys, field);) {
        struct raw_allocation allocation = {.stack_id = dump_number(field[0], UINT64_MAX)};
        allocation.mib = load_mib(field[1], &dump->shape.schema);
        allocation.histogram = dump_numbers(field[2], UINT64_MAX);
        if (allocation.mib.value[PROFCHECK_MIB_ACCESS_HISTOGRAM_SIZE] !=
            allocation.histogram.count) {
            dump_refuse(item, "one whose AccessHistogramSize is the length of its histogram");
        }
        (void)LIST_PUSH(&value.context->scratch, &dump->allocations, allocation);
    }
}

static void load_raw_stacks(struct dump_value value, struct raw_dump *dump)
{
    static const char *const keys[] = {"id", "addresses"};
    struct dump_value field[COUNT_OF(keys)];
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, 1, &item) && DUMP_FIELDS(item, keys, field);) {
        struct raw_stack stack = {.id = dump_number(field[0], UINT64_MAX)};
        stack.addresses = dump_numbers(field[1], UINT64_MAX);
        (void)LIST_PUSH(&value.context->scratch, &dump->stacks, stack);
    }
}

void memprof_raw_load_dump(struct dump_value content, raw_dumps *dumps)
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
        struct raw_dump dump = {.shape.schema = schema};
        load_segments(field[0], &dump);
        load_allocations(field[1], &dump);
        load_raw_stacks(field[2], &dump);
        (void)LIST_PUSH(&content.context->scratch, dumps, dump);
    }
    if (dumps->count == 0) {
        dump_refuse(top[2], "at least one dump");
    }
}
