/* Builds the model from each decoder's items. */
#include "codecs/sample/ext.h"
#include "codecs/sample/model.h"
#include "codecs/sample/raw.h"
#include "codecs/sample/text.h"

struct builder {
    struct arena *arena;
    struct sample_model *model;
    struct sample_tree *tree;
    LIST(size_t) open_bodies; /* by depth */
    size_t last_site;         /* the line or vtable site that targets belong to */
};

static void count_in_parent(struct builder *builder, const struct sample_item *item)
{
    struct sample_node *nodes = builder->tree->nodes.items;
    const size_t *open = builder->open_bodies.items;
    switch (item->kind) {
    case SAMPLE_INLINEE:
        nodes[open[item->depth - 1]].lengths[SAMPLE_INLINEES]++;
        break;
    case SAMPLE_LINE:
    case SAMPLE_VTABLE_SITE:
        nodes[open[item->depth]]
            .lengths[item->kind == SAMPLE_LINE ? SAMPLE_LINES : SAMPLE_VTABLE_SITES]++;
        builder->last_site = builder->tree->nodes.count;
        break;
    case SAMPLE_CALL:
    case SAMPLE_VTABLE:
        nodes[builder->last_site].target_count++;
        break;
    default:
        break;
    }
}

static void add_node(void *state, const struct sample_item *item)
{
    struct builder *builder = state;
    struct sample_model *model = builder->model;
    struct sample_node node = {.kind = item->kind,
                               .depth = item->depth,
                               .offset = item->offset,
                               .location = item->location,
                               .name = item->name.index,
                               .value = item->value,
                               .head = item->head};
    if (node.name == NO_INDEX) {
        node.name = model->tables.names.count;
        (void)LIST_PUSH(builder->arena, &model->tables.names, item->name.text);
    }
    if (item->kind == SAMPLE_FUNCTION && model->gcov.shape.has_sources) {
        (void)LIST_PUSH(builder->arena, &model->timestamps, item->timestamp);
    }
    count_in_parent(builder, item);
    if (sample_is_body(item->kind)) {
        builder->open_bodies.count = item->depth;
        (void)LIST_PUSH(builder->arena, &builder->open_bodies, builder->tree->nodes.count);
    }
    (void)LIST_PUSH(builder->arena, &builder->tree->nodes, node);
}

static struct sample_sink sink_into(struct context *context, struct sample_model *model,
                                    struct sample_tree *tree, struct builder *builder)
{
    *builder = (struct builder){.arena = &context->scratch, .model = model, .tree = tree};
    return (struct sample_sink){add_node, builder};
}

bool sample_raw_load(struct context *context, struct sample_model *model)
{
    struct sample_raw_file file;
    if (!sample_raw_open(context, &file)) {
        return false;
    }
    *model = (struct sample_model){.flags = file.compact ? SAMPLE_HASHED_NAMES : 0,
                                   .tables = file.tables,
                                   .summary = file.summary,
                                   .raw = {.compact = file.compact}};
    struct builder builder;
    return take_sample_functions(&file.functions, &file.tables, false,
                                 sink_into(context, model, &model->profiles, &builder)) &&
           (!file.compact || take_sample_offsets(&file.offsets, &file.tables, &model->raw.offsets));
}

static void load_contents(struct context *context, struct sample_model *model,
                          const struct ext_section *stored, struct sample_section *section)
{
    struct fields fields = ext_fields(context, stored);
    struct builder builder;
    if (stored->type == EXT_PROFILES) {
        take_sample_functions(&fields, &model->tables, model->ext.has_vtables,
                              sink_into(context, model, &model->profiles, &builder));
    } else if (stored->type == EXT_METADATA) {
        take_sample_metadata(&fields, &model->tables, model->ext.metadata_shape,
                             sink_into(context, model, &model->ext.metadata, &builder));
    } else if (stored->type == EXT_OFFSETS) {
        take_sample_offsets(&fields, &model->tables, &section->offsets);
    } else if (stored->type == EXT_SYMBOLS) {
        while (fields_remain(&fields)) {
            (void)LIST_PUSH(&context->scratch, &model->ext.symbols,
                            take_string(&fields, "a symbol"));
        }
    } else if (!ext_type_is_known(stored->type)) {
        section->unknown = reader_bytes(stored->plain);
    }
}

bool sample_ext_load(struct context *context, struct sample_model *model)
{
    struct ext_file file;
    if (!ext_open(context, &file)) {
        return false;
    }
    *model = (struct sample_model){
        .flags = file.flags,
        .tables = file.tables,
        .summary = file.stated,
        .ext = {.has_vtables = (file.summary->flags & EXT_SUMMARY_VTABLES) != 0,
                .metadata_shape = file.metadata_shape},
    };
    for (size_t i = 0; i < file.section_count && !context->budget.exhausted; i++) {
        const struct ext_section *stored = &file.sections[i];
        struct sample_section section = {.type = stored->type,
                                         .flags = stored->flags,
                                         .place = stored->place,
                                         .is_empty = stored->size == 0,
                                         .first_node = model->profiles.nodes.count};
        if (!section.is_empty) {
            load_contents(context, model, stored, &section);
        }
        section.end_node = model->profiles.nodes.count;
        (void)LIST_PUSH(&context->scratch, &model->ext.sections, section);
    }
    return !context->budget.exhausted;
}

bool sample_text_load(struct context *context, struct sample_model *model)
{
    *model =
        (struct sample_model){.origin = FROM_TEXT, .tables = {.key_form = KEY_MAY_SPELL_CONTEXT}};
    struct builder builder;
    return sample_text_decode(context, sink_into(context, model, &model->profiles, &builder),
                              &model->flags);
}

bool sample_gcov_load(struct context *context, struct sample_model *model)
{
    struct gcov_file file;
    if (!gcov_open(context, &file)) {
        return false;
    }
    *model = (struct sample_model){.origin = FROM_GCOV, .tables = file.tables, .gcov = file.extras};
    struct builder builder;
    const bool loaded =
        gcov_take_functions(&file, sink_into(context, model, &model->profiles, &builder)) &&
        gcov_take_trailer(&file);
    model->gcov = file.extras;
    return loaded;
}
