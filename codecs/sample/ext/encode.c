#include "codecs/llvm/zlib.h"
#include "codecs/sample/binary/write.h"
#include "codecs/sample/ext/ext.h"

static void write_contexts(struct writer *writer, const struct sample_tables *tables)
{
    write_uleb128(writer, tables->contexts.count);
    for (size_t i = 0; i < tables->contexts.count; i++) {
        const struct sample_frames frames = tables->contexts.items[i];
        write_uleb128(writer, frames.count);
        for (size_t n = 0; n < frames.count; n++) {
            write_uleb128(writer, frames.items[n].name);
            write_sample_location(writer, frames.items[n].location);
        }
    }
}

static void write_metadata(struct writer *writer, const struct sample_model *model)
{
    const struct sample_metadata_geometry geometry = model->ext.metadata_geometry;
    const struct sample_tree *tree = &model->ext.metadata;
    for (size_t i = 0; i < tree->nodes.count;) {
        const struct sample_node *body = &tree->nodes.items[i++];
        if (body->kind == SAMPLE_INLINEE) {
            write_sample_location(writer, body->location);
        }
        write_uleb128(writer, body->name);
        for (; i < tree->nodes.count && !sample_is_body(tree->nodes.items[i].kind); i++) {
            write_uleb128(writer, tree->nodes.items[i].value);
        }
        if (geometry.has_inlinees) {
            write_uleb128(writer, body->lengths[SAMPLE_INLINEES]);
        }
    }
}

static void write_contents(struct context *context, struct writer *writer,
                           const struct sample_model *model, const struct sample_section *section,
                           uint64_t *starts)
{
    switch (section->type) {
    case EXT_SUMMARY:
        write_sample_summary(writer, &model->summary);
        break;
    case EXT_NAMES:
        write_sample_names(writer, &model->tables, ext_name_form(section->flags));
        break;
    case EXT_CONTEXTS:
        write_contexts(writer, &model->tables);
        break;
    case EXT_OFFSETS:
        write_sample_offsets(writer, &section->offsets, starts);
        break;
    case EXT_PROFILES:
        write_sample_functions(context, writer, model, section->first_node, section->end_node,
                               starts);
        break;
    case EXT_METADATA:
        write_metadata(writer, model);
        break;
    case EXT_SYMBOLS:
        for (size_t i = 0; i < model->ext.symbols.count; i++) {
            write_bytes(writer, model->ext.symbols.items[i]);
            write_u8(writer, 0);
        }
        break;
    default:
        write_bytes(writer, section->unknown);
    }
}

static struct bytes stored_form(struct context *context, const struct sample_model *model,
                                const struct sample_section *section, uint64_t *starts)
{
    struct writer plain = writer_in(context->arena);
    write_contents(context, &plain, model, section, starts);
    if (!(section->flags & EXT_COMPRESSED) || writer_failed(&plain)) {
        return writer_bytes(&plain);
    }
    const struct bytes stream = zlib_deflate(context, writer_bytes(&plain));
    struct writer packed = writer_in(context->arena);
    write_uleb128(&packed, plain.size);
    write_uleb128(&packed, stream.size);
    write_bytes(&packed, stream);
    return writer_bytes(&packed);
}

/* The sections that have bytes, by their place in the file, and one more for its end. */
struct place {
    struct bytes stored;
    uint64_t offset;
};

void sample_ext_encode(struct context *context, const struct sample_model *model,
                       struct writer *writer)
{
    const struct sample_section *sections = model->ext.sections.items;
    const size_t count = model->ext.sections.count;
    struct place *places = arena_alloc(context->arena, count + 1, sizeof *places);
    uint64_t *starts =
        arena_alloc(context->arena, sample_key_count(&model->tables), sizeof *starts);
    if (!places || !starts) {
        return;
    }
    /* Backwards, so that offsets are made right after the profiles that follow them. */
    for (size_t i = count; i-- > 0;) {
        if (!sections[i].is_empty) {
            places[sections[i].place].stored = stored_form(context, model, &sections[i], starts);
        }
    }

    write_string(writer, SAMPLE_EXT_MAGIC);
    write_uleb128(writer, model->version);
    write_u64(writer, count);
    places[0].offset = writer->size + count * EXT_ENTRY_SIZE;
    for (size_t i = 0; i < count; i++) {
        places[i + 1].offset = places[i].offset + places[i].stored.size;
    }
    for (size_t i = 0; i < count; i++) {
        const struct place *place = &places[sections[i].place];
        write_u64(writer, sections[i].type);
        write_u64(writer, sections[i].flags);
        write_u64(writer, place->offset);
        write_u64(writer, sections[i].is_empty ? 0 : place->stored.size);
    }
    for (size_t i = 0; i < count; i++) {
        write_bytes(writer, places[i].stored);
    }
}
