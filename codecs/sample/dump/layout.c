#include "codecs/sample/dump/dump.h"
#include "codecs/sample/ext/ext.h"

void sample_dump_order(struct arena *arena, const struct sample_model *model,
                       const struct sample_content *content, struct node *layout)
{
    const struct content_row *rows = content->rows.items;
    size_t *rows_before = arena_alloc(arena, content->bodies.count + 1, sizeof *rows_before);
    uint64_t *order = arena_alloc(arena, model->profiles.nodes.count, sizeof *order);
    if (!rows_before || !order) {
        return;
    }
    for (size_t i = 0; i < content->rows.count; i++) {
        rows_before[rows[i].body + 1]++;
    }
    for (size_t i = 0; i < content->bodies.count; i++) {
        rows_before[i + 1] += rows_before[i];
    }

    size_t count = 0;
    for (size_t i = 0; i < model->profiles.nodes.count; i++) {
        const size_t index = content->destinations[i];
        if (index != NO_INDEX) {
            const bool is_body = sample_is_body(model->profiles.nodes.items[i].kind);
            order[count++] = index + (is_body ? rows_before[index] : rows[index].body + 1);
        }
    }
    add_numbers(layout, "order", order, count);
}

static void add_name_table(const struct sample_tables *tables, struct node *layout)
{
    add_sample_names(layout, "names", tables->names.items, tables->names.count, tables->hashed);
}

static void add_summary(struct arena *arena, const struct sample_summary *summary,
                        struct node *layout)
{
    static const char *const keys[SAMPLE_SUMMARY_FIELD_COUNT] = {"sum", "max_count", "max_head",
                                                                 "lines", "functions"};

    struct node *map = add_map(layout, "summary");
    for (int field = 0; field < SAMPLE_SUMMARY_FIELD_COUNT; field++) {
        add_number(map, keys[field], summary->fields[field]);
    }
    struct node *cutoffs = add_array(map, "cutoffs");
    for (size_t i = 0; i < summary->cutoffs.count; i++) {
        const struct sample_cutoff *cutoff = &summary->cutoffs.items[i];
        const uint64_t tuple[] = {cutoff->share, cutoff->min_count, cutoff->lines};
        add_tuple(arena, cutoffs, tuple, COUNT_OF(tuple));
    }
}

static void add_offset_keys(const struct sample_offsets *offsets, struct node *parent)
{
    struct node *keys = add_array(parent, "keys");
    for (size_t i = 0; i < offsets->entries.count; i++) {
        add_number(keys, NULL, offsets->entries.items[i].key);
    }
}

void sample_raw_dump_layout(struct arena *arena, const struct sample_model *model,
                            struct node *layout)
{
    add_summary(arena, &model->summary, layout);
    add_name_table(&model->tables, layout);
    if (model->raw.compact) {
        add_offset_keys(&model->raw.offsets, layout);
    }
}

static void add_function_keys(const struct sample_tree *tree, size_t first, size_t end,
                              struct node *parent)
{
    struct node *keys = add_array(parent, "keys");
    for (size_t i = first; i < end; i++) {
        if (tree->nodes.items[i].kind == SAMPLE_FUNCTION) {
            add_number(keys, NULL, tree->nodes.items[i].name);
        }
    }
}

static void add_section(const struct sample_model *model, const struct sample_section *section,
                        struct node *map)
{
    add_number(map, "type", section->type);
    add_number(map, "flags", section->flags);
    add_number(map, "place", section->place);
    if (section->is_empty) {
        add_bool(map, "empty", true);
    } else if (section->type == EXT_OFFSETS) {
        add_offset_keys(&section->offsets, map);
    } else if (section->type == EXT_PROFILES) {
        add_function_keys(&model->profiles, section->first_node, section->end_node, map);
    } else if (section->type == EXT_METADATA) {
        add_function_keys(&model->ext.metadata, 0, model->ext.metadata.nodes.count, map);
        add_bool(map, "has_inlinees", model->ext.metadata_shape.has_inlinees);
    } else if (!ext_type_is_known(section->type)) {
        add_blob(map, "bytes", section->unknown);
    }
}

void sample_ext_dump_layout(struct arena *arena, const struct sample_model *model,
                            struct node *layout)
{
    add_summary(arena, &model->summary, layout);
    add_name_table(&model->tables, layout);
    struct node *contexts = add_array(layout, "contexts");
    for (size_t i = 0; i < model->tables.contexts.count; i++) {
        add_sample_frames(arena, contexts, NULL, model->tables.contexts.items[i]);
    }
    struct node *sections = add_array(layout, "sections");
    for (size_t i = 0; i < model->ext.sections.count; i++) {
        add_section(model, &model->ext.sections.items[i], add_map(sections, NULL));
    }
}

void sample_text_dump_layout(struct arena *arena, const struct sample_model *model,
                             struct node *layout)
{
    (void)arena;
    struct node *flat = add_array(layout, "flat");
    size_t functions = 0;
    for (size_t i = 0; i < model->profiles.nodes.count; i++) {
        const enum sample_kind kind = model->profiles.nodes.items[i].kind;
        functions += kind == SAMPLE_FUNCTION;
        if (kind == SAMPLE_FLAT) {
            add_number(flat, NULL, functions - 1);
        }
    }
}

void sample_gcov_dump_layout(struct arena *arena, const struct sample_model *model,
                             struct node *layout)
{
    (void)arena;
    const struct gcov_extras *extras = &model->gcov;
    add_name_table(&model->tables, layout);
    add_number(layout, "names_length", extras->names_length);
    add_number(layout, "functions_length", extras->functions_length);
    if (extras->shape.has_sources) {
        add_blob(layout, "summary", extras->summary);
        add_sample_names(layout, "sources", extras->sources.items, extras->sources.count, false);
        add_numbers(layout, "name_sources", extras->name_sources.items, extras->name_sources.count);
        add_numbers(layout, "timestamps", model->timestamps.items, model->timestamps.count);
    }
    add_blob(layout, "trailer", extras->trailer);
}
