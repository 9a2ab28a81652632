/* Reads the content of a coverage dump. Whether it is sound shows when it is encoded. */
#include "codecs/base/interner.h"
#include "codecs/coverage/dump/dump.h"

static uint32_t load_counter(struct dump_value value)
{
    struct dump_value pair[2];
    if (!dump_tuple(value, COUNT_OF(pair), pair)) {
        return 0;
    }
    const struct bytes name = dump_string(pair[0]);
    for (uint32_t tag = 0; tag < TAG_COUNT; tag++) {
        if (bytes_equal(name, bytes_of_string(counter_tag_names[tag]))) {
            const uint64_t id = dump_number(pair[1], tag == TAG_ZERO ? 0 : id_of(UINT32_MAX));
            return (uint32_t)id * TAG_COUNT + tag;
        }
    }
    dump_refuse(pair[0], "\"zero\", \"counter\", \"difference\" or \"sum\"");
    return 0;
}

static void load_counters(struct dump_value value, size_t count, uint32_t *counters)
{
    struct dump_value items[2];
    const bool is_whole = dump_has(value) && dump_tuple(value, count, items);
    for (size_t i = 0; is_whole && i < count; i++) {
        counters[i] = load_counter(items[i]);
    }
}

static void load_fields(struct dump_value value, size_t count, uint32_t max, uint32_t *fields)
{
    struct dump_value items[4];
    const bool is_whole = dump_has(value) && dump_tuple(value, count, items);
    for (size_t i = 0; is_whole && i < count; i++) {
        fields[i] = (uint32_t)dump_number(items[i], max);
    }
}

static enum region_kind load_kind(struct dump_value value)
{
    const struct bytes name = dump_string(value);
    for (enum region_kind kind = 0; kind < REGION_KIND_COUNT; kind++) {
        if (bytes_equal(name, bytes_of_string(region_kinds[kind].name))) {
            return kind;
        }
    }
    dump_refuse(value, "a kind of region");
    return REGION_CODE;
}

static struct region load_region(struct dump_value value)
{
    enum { KIND, RANGE, COUNTERS, PARAMETERS };
    static const char *const keys[] = {"kind", "range", "?counters", "?parameters"};
    struct dump_value fields[COUNT_OF(keys)];
    struct region region = {0};
    if (!DUMP_FIELDS(value, keys, fields)) {
        return region;
    }
    region.kind = load_kind(fields[KIND]);
    const struct region_kind_spec *kind = &region_kinds[region.kind];
    if (dump_has(fields[COUNTERS]) != (kind->counter_count > 0) ||
        dump_has(fields[PARAMETERS]) != (kind->parameter_count > 0)) {
        dump_refuse(value, "a region with the keys of its kind");
    }
    uint32_t range[4] = {0};
    load_fields(fields[RANGE], COUNT_OF(range), INT32_MAX, range);
    load_counters(fields[COUNTERS], kind->counter_count, region.counters);
    load_fields(fields[PARAMETERS], kind->parameter_count, UINT32_MAX, region.parameters);
    region.line = range[0];
    region.column = range[1];
    region.end_line = range[2];
    region.end_column = range[3];
    return region;
}

static void load_file(struct dump_value value, struct function_mapping *mapping)
{
    enum { NAME, REGIONS };
    static const char *const keys[] = {"name", "regions"};
    struct arena *arena = value.context->arena;
    struct dump_value fields[COUNT_OF(keys)];
    if (!DUMP_FIELDS(value, keys, fields)) {
        return;
    }
    struct mapped_file file = {.name = dump_string(fields[NAME]),
                               .first_region = mapping->regions.count};
    struct dump_value item;
    for (struct dump_items list = dump_items_of(fields[REGIONS]); dump_next_at(&list, 2, &item);) {
        (void)LIST_PUSH(arena, &mapping->regions, load_region(item));
    }
    file.region_count = mapping->regions.count - file.first_region;
    (void)LIST_PUSH(arena, &mapping->files, file);
}

static void load_function(struct dump_value value, struct interner *names,
                          struct coverage_content *content)
{
    enum { NAME, HASH, DIRECTORY, EXPRESSIONS, FILES };
    static const char *const keys[] = {"name", "hash", "?directory", "expressions", "files"};
    struct arena *arena = value.context->arena;
    struct dump_value fields[COUNT_OF(keys)];
    if (!DUMP_FIELDS(value, keys, fields)) {
        return;
    }
    struct mapped_function function = {.name = dump_string(fields[NAME])};
    function.hash = dump_number(fields[HASH], UINT64_MAX);
    function.directory = dump_string(fields[DIRECTORY]);
    if (intern(names, function.name) < content->functions.count) {
        dump_refuse(fields[NAME], "a name that no other function has");
    }
    struct dump_value item;
    for (struct dump_items list = dump_items_of(fields[EXPRESSIONS]);
         dump_next_at(&list, 1, &item);) {
        struct expression expression = {0};
        load_counters(item, COUNT_OF(expression.operands), expression.operands);
        (void)LIST_PUSH(arena, &function.mapping.expressions, expression);
    }
    for (struct dump_items list = dump_items_of(fields[FILES]); dump_next_at(&list, 1, &item);) {
        load_file(item, &function.mapping);
    }
    (void)LIST_PUSH(arena, &content->functions, function);
}

void coverage_load_dump(struct dump_value value, struct coverage_content *content)
{
    enum { FAMILY, FUNCTIONS };
    static const char *const keys[] = {"family", "functions"};
    struct dump_value fields[COUNT_OF(keys)];
    if (!DUMP_FIELDS(value, keys, fields)) {
        return;
    }
    struct interner names = interner_in(value.context->arena, value.context->hash_seed);
    struct dump_value item;
    for (struct dump_items list = dump_items_of(fields[FUNCTIONS]);
         dump_next_at(&list, 0, &item);) {
        load_function(item, &names, content);
    }
}
