#include "codecs/sample/binary/write.h"

void sample_raw_encode(struct context *context, const struct sample_model *model,
                       struct writer *writer)
{
    const bool compact = model->raw.compact;
    uint64_t *starts = arena_alloc(context->arena, model->tables.names.count, sizeof *starts);
    if (!starts) {
        return;
    }
    write_string(writer, compact ? SAMPLE_COMPACT_MAGIC : SAMPLE_RAW_MAGIC);
    write_uleb128(writer, model->version);
    write_sample_summary(writer, &model->summary);
    write_sample_names(writer, &model->tables, compact ? NAMES_AS_NUMBERS : NAMES_AS_STRINGS);
    const size_t position_at = writer->size;
    write_zeros(writer, compact ? 8 : 0);
    write_sample_functions(context, writer, model, 0, model->profiles.nodes.count, starts);
    if (compact) {
        patch_uint(writer, position_at, writer->size, 8);
        write_sample_offsets(writer, &model->raw.offsets, starts);
    }
}
