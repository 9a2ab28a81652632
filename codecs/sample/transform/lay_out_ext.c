/* The sections of a fresh ExtBinary file. Those that would say nothing are left out, so that older
 * releases read it where they can. */
#include "codecs/sample/builder.h"
#include "codecs/sample/ext/ext.h"
#include "codecs/sample/transform/fit.h"

static uint64_t flag_if(bool condition, uint64_t flag)
{
    return condition ? flag : 0;
}

static void add_metadata(const struct fitting *fitting, const struct sample_content *content,
                         const size_t *keys, struct sample_model *model)
{
    struct sample_metadata_geometry *geometry = &model->ext.metadata_geometry;
    geometry->has_checksums = (model->flags & SAMPLE_PROBES) != 0;
    geometry->has_inlinees =
        release_reads(fitting, &sample_nested_metadata) && !(model->flags & SAMPLE_CONTEXTS);
    for (size_t i = 0; i < content->bodies.count; i++) {
        geometry->has_attributes |= content->bodies.items[i].attributes != 0;
    }
    struct builder builder;
    const struct sample_sink sink =
        sink_into(fitting->context, model, &model->ext.metadata, &builder);
    for (size_t i = 0;
         i < content->bodies.count && (geometry->has_checksums || geometry->has_attributes); i++) {
        const struct content_body *body = &content->bodies.items[i];
        const struct sample_item items[] = {
            item_of_body(content, keys, i),
            {.kind = SAMPLE_CHECKSUM, .depth = body->depth, .value = body->checksum},
            {.kind = SAMPLE_ATTRIBUTES, .depth = body->depth, .value = body->attributes}};
        const bool is_stored[] = {true, geometry->has_checksums, geometry->has_attributes};
        for (size_t n = 0; n < COUNT_OF(items) && (body->depth == 0 || geometry->has_inlinees);
             n++) {
            if (is_stored[n]) {
                sink.take(sink.state, &items[n]);
            }
        }
    }
}

static uint64_t summary_flags(const struct sample_model *model, const struct fitting *fitting)
{
    return flag_if(model->flags & SAMPLE_PARTIAL, EXT_SUMMARY_PARTIAL) |
           flag_if((model->flags & SAMPLE_CONTEXTS) && release_reads(fitting, &sample_context_flag),
                   EXT_SUMMARY_CONTEXTS) |
           flag_if(model->flags & SAMPLE_FS_DISCRIMINATORS, EXT_SUMMARY_FS) |
           flag_if(model->flags & SAMPLE_PRE_INLINED, EXT_SUMMARY_PRE_INLINED) |
           flag_if(model->ext.has_vtables, EXT_SUMMARY_VTABLES);
}

static uint64_t name_flags(const struct sample_model *model, const struct fitting *fitting)
{
    return flag_if(model->tables.hashed, EXT_NAMES_MD5) |
           flag_if(model->tables.hashed && release_reads(fitting, &sample_fixed_length_hashes),
                   EXT_NAMES_FIXED_LENGTH) |
           flag_if(model->has_unique_suffix, EXT_NAMES_UNIQUE_SUFFIX);
}

/* The table of contexts, even empty, also tells how to take metadata and names in brackets. */
static bool needs_context_table(const struct sample_model *model, const struct fitting *fitting)
{
    bool needs = (model->flags & SAMPLE_CONTEXTS) || model->ext.metadata.nodes.count > 0;
    for (size_t i = 0; i < model->tables.names.count && !model->tables.hashed; i++) {
        needs |= bytes_start_with(model->tables.names.items[i], BYTES("["));
    }
    return needs && release_reads(fitting, &sample_context_table);
}

void ext_lay_out(const struct fitting *fitting, const struct sample_content *content,
                 const size_t *keys, struct sample_model *model)
{
    struct arena *arena = fitting->context->arena;
    for (size_t i = 0; i < content->rows.count; i++) {
        model->ext.has_vtables |= content->rows.items[i].kind == SAMPLE_VTABLE;
    }
    add_metadata(fitting, content, keys, model);
    const struct sample_metadata_geometry geometry = model->ext.metadata_geometry;
    const struct sample_section sections[] = {
        {.type = EXT_SUMMARY, .flags = summary_flags(model, fitting)},
        {.type = EXT_NAMES, .flags = name_flags(model, fitting)},
        {.type = EXT_CONTEXTS, .is_empty = !needs_context_table(model, fitting)},
        {.type = EXT_OFFSETS,
         .flags = flag_if(model->tables.key_form == KEY_IS_CONTEXT_INDEX, EXT_OFFSETS_ORDERED),
         .offsets = offsets_of_functions(arena, model)},
        {.type = EXT_PROFILES,
         .is_empty = model->profiles.nodes.count == 0,
         .end_node = model->profiles.nodes.count},
        {.type = EXT_SYMBOLS, .is_empty = model->ext.symbols.count == 0},
        {.type = EXT_METADATA,
         .flags = flag_if(geometry.has_checksums, EXT_METADATA_PROBES) |
                  flag_if(geometry.has_attributes, EXT_METADATA_ATTRIBUTES),
         .is_empty = model->ext.metadata.nodes.count == 0},
    };
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        struct sample_section section = sections[i];
        section.flags |= flag_if(model->compressed, EXT_COMPRESSED);
        section.place = model->ext.sections.count;
        if (!section.is_empty) {
            (void)LIST_PUSH(arena, &model->ext.sections, section);
        }
    }
}
