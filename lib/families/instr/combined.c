#include "lib/families/instr/combined.h"

void combined_init(struct context *context, struct combined_model *model)
{
    model->instr.content = instr_content_in(context);
    model->memprof.content.arena = context->arena;
}

bool combined_load(struct context *context, const struct format *format, void *model)
{
    const struct combined_codec *codec = format->codec;
    combined_init(context, model);
    return codec->load(context, model);
}

void combined_take_origin(struct dump_parts dump, struct origin *origin)
{
    const struct dump_value layout = dump.layout;
    origin->has_guest = dump_has(dump_field(dump.content, "memprof"));
    const struct dump_value number = dump_field(dump_field(layout, "memprof"), "version");
    origin->guest_version = (uint32_t)dump_number(number, UINT32_MAX);
    origin->has_guest_version = dump_has(number);
    if (memprof_version_readers(origin->guest_version) == 0) {
        dump_refuse(number, "a version of the MemProf section");
    } else if (origin->has_guest_version) {
        origin->readers &= memprof_version_readers(origin->guest_version);
    }
    if (dump_bool(dump_field(layout, "bare_call_sites"))) {
        origin->readers &= memprof_bare_call_sites.readers;
    }
    if (dump_bool(dump_field(layout, "blank_unknown_targets"))) {
        origin->readers &= instr_blank_targets.readers;
    }
}

void combined_encode(struct context *context, const struct format *format, const void *model,
                     struct writer *writer)
{
    const struct combined_codec *codec = format->codec;
    codec->encode(context, model, writer);
}
