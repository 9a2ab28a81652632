#include "codecs/coverage/dump/dump.h"

const char *const counter_tag_names[TAG_COUNT] = {"zero", "counter", "difference", "sum"};

static void add_counters(struct node *parent, const char *key, const uint32_t *counters,
                         size_t count)
{
    struct node *array = add_array(parent, key);
    for (size_t i = 0; i < count; i++) {
        struct node *pair = add_array(array, NULL);
        add_text(pair, NULL, counter_tag_names[tag_of(counters[i])]);
        add_number(pair, NULL, id_of(counters[i]));
    }
}

static void add_fields(struct node *map, const char *key, const uint32_t *fields, size_t count)
{
    struct node *array = add_array(map, key);
    for (size_t i = 0; i < count; i++) {
        add_number(array, NULL, fields[i]);
    }
}

static void add_region(struct node *map, const struct region *region)
{
    const struct region_kind_spec *kind = &region_kinds[region->kind];
    const uint32_t range[] = {region->line, region->column, region->end_line, region->end_column};
    add_text(map, "kind", kind->name);
    add_fields(map, "range", range, COUNT_OF(range));
    if (kind->counter_count > 0) {
        add_counters(map, "counters", region->counters, kind->counter_count);
    }
    if (kind->parameter_count > 0) {
        add_fields(map, "parameters", region->parameters, kind->parameter_count);
    }
}

static void produce_regions(struct node *array, const void *source, size_t file_index)
{
    const struct function_mapping *mapping = source;
    const struct mapped_file *file = &mapping->files.items[file_index];
    for (size_t i = 0; i < file->region_count; i++) {
        add_region(add_map(array, NULL), &mapping->regions.items[file->first_region + i]);
    }
}

static void produce_expressions(struct node *array, const void *source, size_t count)
{
    const struct function_mapping *mapping = source;
    for (size_t i = 0; i < count; i++) {
        add_counters(array, NULL, mapping->expressions.items[i].operands, 2);
    }
}

static void produce_files(struct node *array, const void *source, size_t count)
{
    const struct function_mapping *mapping = source;
    for (size_t i = 0; i < count; i++) {
        struct node *map = add_map(array, NULL);
        add_name(map, "name", mapping->files.items[i].name);
        add_stream(map, "regions", produce_regions, mapping, i);
    }
}

static void produce_functions(struct node *array, const void *source, size_t count)
{
    const struct mapped_function *functions = source;
    for (size_t i = 0; i < count; i++) {
        const struct function_mapping *mapping = &functions[i].mapping;
        struct node *map = add_map(array, NULL);
        add_name(map, "name", functions[i].name);
        add_number(map, "hash", functions[i].hash);
        add_name(map, "directory", functions[i].directory);
        add_stream(map, "expressions", produce_expressions, mapping, mapping->expressions.count);
        add_stream(map, "files", produce_files, mapping, mapping->files.count);
    }
}

void coverage_dump_content(const struct coverage_content *content, struct node *node)
{
    add_text(node, "family", "coverage");
    add_stream(node, "functions", produce_functions, content->functions.items,
               content->functions.count);
}
