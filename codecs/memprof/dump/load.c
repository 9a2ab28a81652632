/* Builds symbolised content from a dump. */
#include "codecs/memprof/dump/dump.h"
#include "codecs/memprof/dump/mib.h"

static void load_frames(struct dump_value value, struct memprof_content *content)
{
    struct dump_value item;
    struct dump_value part[4];
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, 1, &item) && dump_tuple(item, 4, part);) {
        struct frame frame = {.guid = dump_number(part[0], UINT64_MAX)};
        frame.line_offset = (uint32_t)dump_number(part[1], UINT32_MAX);
        frame.column = (uint32_t)dump_number(part[2], UINT32_MAX);
        frame.is_inline = dump_bool(part[3]);
        (void)LIST_PUSH(content->arena, &content->frames, frame);
    }
}

/* Each gets the number that it has in the dump, and an empty one comes last. A content has callers
 * after their callees, so its nodes are in the opposite order. */
static void load_stacks(struct dump_value value, struct memprof_content *content)
{
    LIST(struct stack_node) nodes = {0};
    struct dump_value item;
    struct dump_value part[2];
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, 1, &item) && dump_tuple(item, 2, part);) {
        struct stack_node node = {.frame = dump_index(part[0], content->frames.count)};
        node.caller = dump_index_or_null(part[1], nodes.count);
        (void)LIST_PUSH(content->arena, &nodes, node);
    }
    const size_t last = nodes.count - 1;
    for (size_t i = 0; i < nodes.count && !dump_failed(value.context); i++) {
        const size_t caller = nodes.items[i].caller;
        const size_t length = caller != NO_INDEX ? content->stacks.items[caller].length + 1 : 1;
        add_stack(content, (struct stack){.leaf = last - i, .length = length});
        struct stack_node node = nodes.items[last - i];
        node.caller = node.caller != NO_INDEX ? last - node.caller : NO_INDEX;
        (void)LIST_PUSH(content->arena, &content->nodes, node);
    }
    add_stack(content, empty_stack());
}

static size_t load_sites(struct dump_value value, struct memprof_content *content, bool are_allocs)
{
    const char *const keys[] = {"stack", are_allocs ? "info" : "?callees"};
    struct dump_value field[COUNT_OF(keys)];
    struct dump_items list = dump_items_of(value);
    for (struct dump_value item; dump_next_at(&list, 2, &item) && DUMP_FIELDS(item, keys, field);) {
        const size_t stack = dump_index_or_null(field[0], content->nodes.count);
        struct site site = {.stack = stack != NO_INDEX ? stack : content->nodes.count};
        if (are_allocs) {
            const struct mib mib = load_mib(field[1], &content->schema);
            site.mib = arena_copy(content->arena, &mib, 1, sizeof mib);
        } else {
            site.callees = dump_numbers(field[1], UINT64_MAX);
        }
        (void)LIST_PUSH(content->arena, &content->sites, site);
    }
    return (size_t)list.taken;
}

static void load_records(struct dump_value value, struct memprof_content *content)
{
    static const char *const keys[] = {"guid", "?allocs", "?calls"};
    struct dump_value field[COUNT_OF(keys)];
    struct key_map seen = key_map_in(content->arena, value.context->hash_seed);
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, 1, &item) && DUMP_FIELDS(item, keys, field);) {
        struct memprof_record record = {.guid = dump_number(field[0], UINT64_MAX),
                                        .first_site = content->sites.count};
        if (key_map_add(&seen, record.guid, content->records.count) != content->records.count) {
            dump_refuse(field[0], "one record for each function");
        }
        record.alloc_count = load_sites(field[1], content, true);
        record.call_count = load_sites(field[2], content, false);
        (void)LIST_PUSH(content->arena, &content->records, record);
    }
}

static struct bytes load_symbol(struct dump_value value, const struct data_access *data,
                                uint64_t *index)
{
    *index = dump_index(value, data->strings.count);
    return dump_has(value) ? data->strings.items[*index] : (struct bytes){0};
}

static void load_data_record(struct dump_value value, struct memprof_content *content)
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
        record.symbol = load_symbol(field[SYMBOL], &content->data, &record.id);
    }
    record.access_count = dump_number(field[COUNT], UINT64_MAX);
    struct dump_value item;
    struct dump_value part[2];
    for (struct dump_items list = dump_items_of(field[LOCATIONS]);
         dump_next(&list, &item) && dump_tuple(item, 2, part);) {
        struct location location = {.file = dump_index(part[0], content->data.strings.count)};
        location.line = (uint32_t)dump_number(part[1], UINT32_MAX);
        (void)LIST_PUSH(content->arena, &record.locations, location);
    }
    (void)LIST_PUSH(content->arena, &content->data.records, record);
}

static void load_data_access(struct dump_value value, struct memprof_content *content)
{
    enum { STRINGS, RECORDS, COLD_SYMBOLS, COLD_HASHES };
    static const char *const keys[] = {"?strings", "?records", "?cold_symbols", "?cold_hashes"};
    struct dump_value field[COUNT_OF(keys)];
    struct data_access *data = &content->data;
    DUMP_FIELDS(value, keys, field);
    struct dump_value item;
    for (struct dump_items list = dump_items_of(field[STRINGS]); dump_next(&list, &item);) {
        const struct bytes string = dump_string(item);
        (void)LIST_PUSH(content->arena, &data->strings, string);
    }
    for (struct dump_items list = dump_items_of(field[RECORDS]); dump_next_at(&list, 1, &item);) {
        load_data_record(item, content);
    }
    for (struct dump_items list = dump_items_of(field[COLD_SYMBOLS]); dump_next(&list, &item);) {
        uint64_t index = 0;
        const struct bytes symbol = load_symbol(item, data, &index);
        (void)LIST_PUSH(content->arena, &data->cold_symbols, symbol);
    }
    const struct numbers hashes = dump_numbers(field[COLD_HASHES], UINT64_MAX);
    data->cold_hashes.items = hashes.items;
    data->cold_hashes.count = data->cold_hashes.capacity = hashes.count;
}

void memprof_load_dump(struct dump_value value, struct memprof_content *content)
{
    enum { FRAMES, TREE, FIELDS, RECORDS, DATA_ACCESS };
    static const char *const keys[] = {"?frames", "?stacks", "?fields", "?records", "?data_access"};
    struct dump_value field[COUNT_OF(keys)];
    now_at(value.context, 0, "memprof");
    DUMP_FIELDS(value, keys, field);
    content->schema = load_schema(field[FIELDS]);
    load_frames(field[FRAMES], content);
    load_stacks(field[TREE], content);
    load_records(field[RECORDS], content);
    load_data_access(field[DATA_ACCESS], content);
}
