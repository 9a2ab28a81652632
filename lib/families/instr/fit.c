/* Conversion among the instrumentation formats and MemProf YAML. */
#include "codecs/memprof/transform/fit.h"
#include "codecs/instr/transform/lay_out.h"
#include "lib/families/instr/version_choice.h"

static uint32_t section_version(const struct conversion *conversion,
                                const struct memprof_content *content)
{
    const struct origin *origin = conversion->origin;
    const uint32_t usual =
        memprof_needs_version_4(content) ? FULL_MEMPROF_VERSION : USUAL_MEMPROF_VERSION;
    const uint32_t choices[] = {origin->has_guest_version ? origin->guest_version : usual, usual,
                                USUAL_MEMPROF_VERSION};
    if (conversion->target->has_memprof_version) {
        return conversion->target->memprof_version;
    }
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (releases_include(memprof_version_readers(choices[i]), conversion->fitting.release)) {
            return choices[i];
        }
    }
    return 0;
}

static void drop_memprof(struct fitting *fitting, struct combined_model *model)
{
    if (model->has_memprof) {
        note_loss(fitting, "the MemProf section");
        model->has_memprof = false;
    }
}

bool lay_out_as_raw(struct conversion *conversion, struct combined_model *model)
{
    const struct profcheck_target *target = conversion->target;
    struct instr_layout *layout = &model->instr.layout;
    struct raw_geometry *geometry = &layout->raw.geometry;
    layout->compressed = chosen(target->compress, layout->compressed);
    geometry->pointer_size =
        target->pointer_size != 0 ? (uint8_t)target->pointer_size : geometry->pointer_size;
    geometry->big_endian = chosen(target->big_endian, geometry->big_endian);
    drop_memprof(&conversion->fitting, model);
    instr_raw_lay_out(&conversion->fitting, &model->instr);
    warn_of_changed_meaning(conversion, &model->instr, LABELLED_BY_MERGE);
    return true;
}

bool lay_out_as_indexed(struct conversion *conversion, struct combined_model *model)
{
    struct fitting *fitting = &conversion->fitting;
    const bool compressed = chosen(conversion->target->compress, false);
    if (fitting->version < INDEXED_MEMPROF_SINCE) {
        drop_memprof(fitting, model);
    }
    model->instr.layout.compressed = compressed;
    indexed_lay_out(fitting, &model->instr);
    if (model->has_memprof) {
        const release_set readers = find_version(conversion->format, fitting->version)->readers;
        model->instr.content.flags |= FLAG_MEMPROF;
        model->memprof.layout.version = section_version(conversion, &model->memprof.content);
        model->memprof.layout.compressed = compressed;
        memprof_lay_out_section(fitting, &model->memprof, symbol_rule_for(readers));
    }
    warn_of_changed_meaning(conversion, &model->instr, LABELLED_BY_VERSION);
    return true;
}

bool lay_out_as_text(struct conversion *conversion, struct combined_model *model)
{
    drop_memprof(&conversion->fitting, model);
    instr_text_lay_out(&conversion->fitting, &model->instr);
    warn_of_changed_meaning(conversion, &model->instr, LABELLED_BY_VERSION);
    return true;
}

bool lay_out_as_yaml(struct conversion *conversion, struct combined_model *model)
{
    struct fitting *fitting = &conversion->fitting;
    struct instr_content *counts = &model->instr.content;
    if (!model->has_memprof) {
        report(conversion->context, RULE_CONVERT_TARGET, 0,
               "the profile has no MemProf section to write as YAML");
        return false;
    }
    note_losses(fitting, "functions with counters", counts->functions.count);
    counts->functions.count = 0;
    instr_fit(fitting, counts, (struct instr_room){0});
    memprof_lay_out_yaml(fitting, &model->memprof);
    return true;
}

static void omit_extras(const struct conversion *conversion, struct instr_content *content)
{
    const struct context *context = conversion->context;
    if (conversion->target->omitted & PROFCHECK_BINARY_IDS) {
        content->binary_ids.count = 0;
    }
    if (conversion->target->omitted & PROFCHECK_VTABLE_NAMES) {
        content->vtable_names = symbol_table_in(context, context->arena);
    }
}

bool combined_fit(struct conversion *conversion, void *erased)
{
    struct combined_model *model = erased;
    const struct profcheck_target *target = conversion->target;
    const struct combined_codec *codec = conversion->format->codec;
    if (model->has_memprof && target->has_memprof_version) {
        conversion->allowed &= memprof_version_readers(target->memprof_version);
    }
    if (target->hot_cold_fields) {
        memprof_keep_hot_cold_fields(&model->memprof.content);
    }
    omit_extras(conversion, &model->instr.content);
    const unsigned natural = natural_release(conversion->origin, model, target->llvm);
    model->instr.content.flags &= ~FLAG_MEMPROF;
    conversion->fitting.sparse = target->sparse;
    if (!choose_version(conversion, version_written_by(conversion->format, natural))) {
        return false;
    }
    if (target->oldest_version && target->version == 0 && target->llvm == 0 &&
        conversion->format == &instr_indexed_format) {
        lower_version(conversion, model);
    }
    return codec->lay_out(conversion, model);
}
