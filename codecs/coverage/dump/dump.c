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

static void add_function(struct node *map, const struct mapped_function *function)
{
    const struct function_mapping *mapping = &function->mapping;
    add_name(map, "name", function->name);
    add_number(map, "hash", function->hash);
    add_name(map, "directory", function->directory);
    struct node *expressions = add_array(map, "expressions");
    for (size_t i = 0; i < mapping->expressions.count; i++) {
        add_counters(expressions, NULL, mapping->expressions.items[i].operands, 2);
    }
    struct node *files = add_array(map, "files");
    for (size_t i = 0; i < mapping->files.count; i++) {
        const struct mapped_file *file = &mapping->files.items[i];
        struct node *entry = add_map(files, NULL);
        add_name(entry, "name", file->name);
        struct node *regions = add_array(entry, "regions");
        for (size_t n = 0; n < file->region_count; n++) {
            add_region(add_map(regions, NULL), &mapping->regions.items[file->first_region + n]);
        }
    }
}

void coverage_dump_content(const struct coverage_content *content, struct node *node)
{
    add_text(node, "family", "coverage");
    struct node *functions = add_array(node, "functions");
    for (size_t i = 0; i < content->functions.count; i++) {
        add_function(add_map(functions, NULL), &content->functions.items[i]);
    }
}
