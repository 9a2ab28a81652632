/* The decoded content of a file as JSON or CBOR. */
#include "lib/convert/convert.h"

bool send_dump(const struct checked *source, struct context *context,
               enum profcheck_encoding encoding, struct writer *writer,
               const struct profcheck_sink *sink)
{
    const void *model = is_well_formed(source) && expect_loadable(source, context)
                            ? load_model(source, context, context->arena)
                            : NULL;
    if (!model) {
        return false;
    }
    struct node *dump = document_new(context->arena);
    add_number(dump, "schema", DUMP_SCHEMA);
    struct node *content = add_map(dump, "content");
    /* Only a file has a layout. Of a dump only the content is read, and so written again. */
    struct node *layout = source->format ? add_map(dump, "layout") : NULL;
    const struct compatibility *stated = &check_of(source)->compatibility;
    if (source->format) {
        add_text(layout, "format", source->format->name);
    }
    if (stated->has_version) {
        add_number(layout, "version", stated->version);
    }
    return source->family->dump.write(context, source->format, model, content, layout) &&
           send_document(writer, dump, encoding, sink);
}

bool write_dump(const struct checked *source, struct context *context,
                enum profcheck_encoding encoding, struct writer *writer)
{
    return send_dump(source, context, encoding, writer, NULL);
}
