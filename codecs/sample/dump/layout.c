#include "codecs/sample/dump/dump.h"
#include "codecs/sample/ext/ext.h"

struct order_source {
    const struct sample_node *nodes;
    const struct sample_content *content;
};

/* Items are numbered in the content's order, each body before its rows. */
static void produce_order(struct node *array, const void *erased, size_t count)
{
    const struct order_source *source = erased;
    const struct sample_content *content = source->content;
    for (size_t i = 0; i < count; i++) {
        const size_t index = content->destinations[i];
        if (index != NO_INDEX) {
            add_number(array, NULL,
                       index + (sample_is_body(source->nodes[i].kind)
                                    ? content->first_rows[index]
                                    : content->rows.items[index].body + 1));
        }
    }
}

void sample_dump_order(struct arena *arena, const struct sample_model *model,
                       const struct sample_content *content, struct node *layout)
{
    const struct order_source source = {model->profiles.nodes.items, content};
    add_stream(layout, "order", produce_order, arena_copy(arena, &source, 1, sizeof source),
               model->profiles.nodes.count);
}

static void add_name_table(const struct sample_tables *tables, struct node *layout)
{
    add_sample_names(layout, "names", tables->names.items, tables->names.count, tables->hashed);
}

static void produce_cutoffs(struct node *array, const void *source, size_t count)
{
    const struct sample_cutoff *cutoffs = source;
    for (size_t i = 0; i < count; i++) {
        const uint64_t tuple[] = {cutoffs[i].share, cutoffs[i].min_count, cutoffs[i].lines};
        add_tuple(array, NULL, tuple, COUNT_OF(tuple));
    }
}

static void add_summary(const struct sample_summary *summary, struct node *layout)
{
    static const char *const keys[SAMPLE_SUMMARY_FIELD_COUNT] = {"sum", "max_count", "max_head",
                                                                 "lines", "functions"};

    struct node *map = add_map(layout, "summary");
    for (int field = 0; field < SAMPLE_SUMMARY_FIELD_COUNT; field++) {
        add_number(map, keys[field], summary->fields[field]);
    }
    add_stream(map, "cutoffs", produce_cutoffs, summary->cutoffs.items, summary->cutoffs.count);
}

static void produce_offset_keys(struct node *array, const void *source, size_t count)
{
    const struct sample_offset *entries = source;
    for (size_t i = 0; i < count; i++) {
        add_number(array, NULL, entries[i].key);
    }
}

static void add_offset_keys(const struct sample_offsets *offsets, struct node *parent)
{
    add_stream(parent, "keys", produce_offset_keys, offsets->entries.items, offsets->entries.count);
}

void sample_raw_dump_layout(const struct sample_model *model, struct node *layout)
{
    add_summary(&model->summary, layout);
    add_name_table(&model->tables, layout);
    if (model->raw.compact) {
        add_offset_keys(&model->raw.offsets, layout);
    }
}

static void produce_function_keys(struct node *array, const void *source, size_t count)
{
    const struct sample_node *nodes = source;
    for (size_t i = 0; i < count; i++) {
        if (nodes[i].kind == SAMPLE_FUNCTION) {
            add_number(array, NULL, nodes[i].name);
        }
    }
}

static void add_function_keys(const struct sample_tree *tree, size_t first, size_t end,
                              struct node *parent)
{
    add_stream(parent, "keys", produce_function_keys,
               end > first ? &tree->nodes.items[first] : NULL, end - first);
}

static void produce_contexts(struct node *array, const void *source, size_t count)
{
    const struct sample_frames *contexts = source;
    for (size_t i = 0; i < count; i++) {
        add_sample_frames(array, NULL, contexts[i]);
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
        add_bool(map, "has_inlinees", model->ext.metadata_geometry.has_inlinees);
    } else if (!ext_type_is_known(section->type)) {
        add_blob(map, "bytes", section->unknown);
    }
}

void sample_ext_dump_layout(const struct sample_model *model, struct node *layout)
{
    add_summary(&model->summary, layout);
    add_name_table(&model->tables, layout);
    add_stream(layout, "contexts", produce_contexts, model->tables.contexts.items,
               model->tables.contexts.count);
    struct node *sections = add_array(layout, "sections");
    for (size_t i = 0; i < model->ext.sections.count; i++) {
        add_section(model, &model->ext.sections.items[i], add_map(sections, NULL));
    }
}

void sample_text_dump_layout(const struct sample_model *model, struct node *layout)
{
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

void sample_gcov_dump_layout(const struct sample_model *model, struct node *layout)
{
    const struct gcov_extras *extras = &model->gcov;
    add_name_table(&model->tables, layout);
    add_number(layout, "names_length", extras->names_length);
    add_number(layout, "functions_length", extras->functions_length);
    if (extras->geometry.has_sources) {
        add_blob(layout, "summary", extras->summary);
        add_sample_names(layout, "sources", extras->sources.items, extras->sources.count, false);
        add_numbers(layout, "name_sources", extras->name_sources.items, extras->name_sources.count);
        add_numbers(layout, "timestamps", model->timestamps.items, model->timestamps.count);
    }
    add_blob(layout, "trailer", extras->trailer);
}
