#include "codecs/sample/binary/write.h"

void write_sample_summary(struct writer *writer, const struct sample_summary *summary)
{
    for (int field = 0; field < SAMPLE_SUMMARY_FIELD_COUNT; field++) {
        write_uleb128(writer, summary->fields[field]);
    }
    write_uleb128(writer, summary->cutoffs.count);
    for (size_t i = 0; i < summary->cutoffs.count; i++) {
        write_uleb128(writer, summary->cutoffs.items[i].share);
        write_uleb128(writer, summary->cutoffs.items[i].min_count);
        write_uleb128(writer, summary->cutoffs.items[i].lines);
    }
}

void write_sample_names(struct writer *writer, const struct sample_tables *tables,
                        enum sample_name_form form)
{
    write_uleb128(writer, tables->names.count);
    for (size_t i = 0; i < tables->names.count; i++) {
        const struct bytes name = tables->names.items[i];
        if (form == NAMES_AS_STRINGS) {
            write_bytes(writer, name);
            write_u8(writer, 0);
        } else if (form == NAMES_AS_NUMBERS) {
            write_uleb128(writer, sample_stored_hash(name));
        } else {
            write_u64(writer, sample_stored_hash(name));
        }
    }
}

void write_sample_location(struct writer *writer, struct sample_location location)
{
    write_uleb128(writer, location.line);
    write_uleb128(writer, location.discriminator);
}

/* Each list of a body starts with its length, also when no node calls for it. */
struct open_body {
    const struct sample_node *node;
    int lists_begun;
};

struct tree_writer {
    struct writer *writer;
    enum sample_list last_list;
    LIST(struct open_body) open;
};

static void begin_list(struct tree_writer *tree, enum sample_list list)
{
    if (tree->open.count == 0) {
        return;
    }
    struct open_body *body = &tree->open.items[tree->open.count - 1];
    while (body->lists_begun <= (int)list) {
        write_uleb128(tree->writer, body->node->lengths[body->lists_begun++]);
    }
}

static void close_bodies(struct tree_writer *tree, size_t kept)
{
    for (; tree->open.count > kept; tree->open.count--) {
        begin_list(tree, tree->last_list);
    }
}

static void write_part(struct tree_writer *tree, const struct sample_node *node)
{
    struct writer *writer = tree->writer;
    if (node->kind == SAMPLE_CALL || node->kind == SAMPLE_VTABLE) {
        write_uleb128(writer, node->name);
        write_uleb128(writer, node->value);
        return;
    }
    close_bodies(tree, node->depth + 1);
    begin_list(tree, node->kind == SAMPLE_LINE ? SAMPLE_LINES : SAMPLE_VTABLE_SITES);
    write_sample_location(writer, node->location);
    if (node->kind == SAMPLE_LINE) {
        write_uleb128(writer, node->value);
    }
    write_uleb128(writer, node->target_count);
}

void write_sample_functions(struct context *context, struct writer *writer,
                            const struct sample_model *model, size_t first, size_t end,
                            uint64_t *starts)
{
    struct tree_writer tree = {.writer = writer,
                               .last_list =
                                   model->ext.has_vtables ? SAMPLE_VTABLE_SITES : SAMPLE_INLINEES};
    for (size_t i = first; i < end && !writer_failed(writer); i++) {
        const struct sample_node *node = &model->profiles.nodes.items[i];
        if (!sample_is_body(node->kind)) {
            write_part(&tree, node);
            continue;
        }
        close_bodies(&tree, node->depth);
        if (node->kind == SAMPLE_FUNCTION) {
            starts[node->name] = writer->size;
            write_uleb128(writer, node->head);
        } else {
            begin_list(&tree, SAMPLE_INLINEES);
            write_sample_location(writer, node->location);
        }
        write_uleb128(writer, node->name);
        write_uleb128(writer, node->value);
        (void)LIST_PUSH(context->arena, &tree.open, (struct open_body){.node = node});
    }
    close_bodies(&tree, 0);
}

void write_sample_offsets(struct writer *writer, const struct sample_offsets *offsets,
                          const uint64_t *starts)
{
    write_uleb128(writer, offsets->entries.count);
    for (size_t i = 0; i < offsets->entries.count; i++) {
        write_uleb128(writer, offsets->entries.items[i].key);
        write_uleb128(writer, starts[offsets->entries.items[i].key]);
    }
}
