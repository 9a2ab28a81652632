#include "codecs/sample/model.h"

static void write_gcov_string(struct writer *writer, struct gcov_geometry geometry,
                              struct bytes text)
{
    const size_t unit = geometry.counts_words ? GCOV_WORD : 1;
    const size_t length = text.size / unit + 1;
    write_u32(writer, (uint32_t)length);
    write_bytes(writer, text);
    write_zeros(writer, length * unit - text.size);
}

static void write_names(struct writer *writer, const struct sample_model *model)
{
    const struct gcov_extras *extras = &model->gcov;
    write_u32(writer, GCOV_TAG_NAMES);
    write_u32(writer, extras->names_length);
    if (extras->geometry.has_sources) {
        write_u32(writer, (uint32_t)extras->sources.count);
        for (size_t i = 0; i < extras->sources.count; i++) {
            write_gcov_string(writer, extras->geometry, extras->sources.items[i]);
        }
    }
    write_u32(writer, (uint32_t)model->tables.names.count);
    for (size_t i = 0; i < model->tables.names.count; i++) {
        write_gcov_string(writer, extras->geometry, model->tables.names.items[i]);
        if (extras->geometry.has_sources) {
            write_u32(writer, (uint32_t)extras->name_sources.items[i]);
        }
    }
}

/* A function's own fields are written by the caller. */
static void write_node(struct writer *writer, const struct sample_node *node)
{
    if (node->kind == SAMPLE_INLINEE || node->kind == SAMPLE_LINE) {
        write_u32(writer, node->location.line << 16 | node->location.discriminator);
    }
    if (sample_is_body(node->kind)) {
        write_u32(writer, (uint32_t)node->name);
        write_u32(writer, node->lengths[SAMPLE_LINES]);
        write_u32(writer, node->lengths[SAMPLE_INLINEES]);
    } else if (node->kind == SAMPLE_LINE) {
        write_u32(writer, node->target_count);
        write_u64(writer, node->value);
    } else {
        write_u32(writer, GCOV_CALL_TARGET_KIND);
        write_u64(writer, node->name);
        write_u64(writer, node->value);
    }
}

static void write_functions(struct writer *writer, const struct sample_model *model)
{
    write_u32(writer, GCOV_TAG_FUNCTIONS);
    write_u32(writer, model->gcov.functions_length);
    const size_t count_at = writer->size;
    write_u32(writer, 0);
    size_t count = 0;
    for (size_t i = 0; i < model->profiles.nodes.count; i++) {
        const struct sample_node *node = &model->profiles.nodes.items[i];
        if (node->kind == SAMPLE_FUNCTION) {
            write_u64(writer, node->head);
            if (model->gcov.geometry.has_sources) {
                write_u64(writer, model->timestamps.items[count]);
            }
            count++;
        }
        write_node(writer, node);
    }
    patch_uint(writer, count_at, count, GCOV_WORD);
}

static void write_section(struct writer *writer, const struct sample_model *model,
                          void (*write)(struct writer *, const struct sample_model *))
{
    const size_t start = writer->size;
    write(writer, model);
    if (model->gcov.counts_lengths) {
        patch_uint(writer, start + GCOV_WORD, (writer->size - start) / GCOV_WORD - 2, GCOV_WORD);
    }
}

void sample_gcov_encode(struct context *context, const struct sample_model *model,
                        struct writer *writer)
{
    (void)context;
    write_string(writer, GCOV_MAGIC);
    write_u32(writer, model->gcov.geometry.version);
    write_u32(writer, 0);
    write_bytes(writer, model->gcov.summary);
    write_section(writer, model, write_names);
    write_section(writer, model, write_functions);
    write_bytes(writer, model->gcov.trailer);
}
