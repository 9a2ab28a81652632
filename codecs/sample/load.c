/* Builds the model from each decoder's items. */
#include "codecs/sample/binary/raw.h"
#include "codecs/sample/builder.h"
#include "codecs/sample/ext/ext.h"
#include "codecs/sample/text/text.h"

bool sample_raw_load(struct context *context, struct sample_model *model)
{
    struct sample_raw_file file;
    if (!sample_raw_open(context, &file)) {
        return false;
    }
    *model = (struct sample_model){.version = context->compatibility.version,
                                   .flags = file.compact ? SAMPLE_HASHED_NAMES : 0,
                                   .tables = file.tables,
                                   .summary = file.summary,
                                   .raw = {.compact = file.compact}};
    struct builder builder;
    return take_sample_functions(&file.functions, &file.tables, false,
                                 sink_into(context, model, &model->profiles, &builder)) &&
           (!file.compact || take_sample_offsets(&file.offsets, &file.tables, &model->raw.offsets));
}

void note_sample_choices(struct sample_model *model, uint64_t section_type, uint64_t flags)
{
    model->compressed |= section_type == EXT_PROFILES && (flags & EXT_COMPRESSED);
    model->has_unique_suffix |= section_type == EXT_NAMES && (flags & EXT_NAMES_UNIQUE_SUFFIX);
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
        take_sample_metadata(&fields, &model->tables, model->ext.metadata_geometry,
                             sink_into(context, model, &model->ext.metadata, &builder));
    } else if (stored->type == EXT_OFFSETS) {
        take_sample_offsets(&fields, &model->tables, &section->offsets);
    } else if (stored->type == EXT_SYMBOLS) {
        while (fields_remain(&fields)) {
            (void)LIST_PUSH(context->arena, &model->ext.symbols, take_string(&fields, "a symbol"));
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
        .version = context->compatibility.version,
        .flags = file.flags,
        .tables = file.tables,
        .summary = file.stated,
        .ext = {.has_vtables = (file.summary->flags & EXT_SUMMARY_VTABLES) != 0,
                .metadata_geometry = file.metadata_geometry},
    };
    for (size_t i = 0; i < file.section_count && !context->budget->exhausted; i++) {
        const struct ext_section *stored = &file.sections[i];
        struct sample_section section = {.type = stored->type,
                                         .flags = stored->flags,
                                         .place = stored->place,
                                         .is_empty = stored->size == 0,
                                         .first_node = model->profiles.nodes.count};
        if (!section.is_empty) {
            load_contents(context, model, stored, &section);
            note_sample_choices(model, section.type, section.flags);
        }
        section.end_node = model->profiles.nodes.count;
        (void)LIST_PUSH(context->arena, &model->ext.sections, section);
    }
    return !context->budget->exhausted;
}

bool sample_text_load(struct context *context, struct sample_model *model)
{
    *model = (struct sample_model){
        .origin = FROM_TEXT, .tables = {.has_mentions = true, .key_form = KEY_MAY_SPELL_CONTEXT}};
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
