/* The decoded content of a file as JSON or CBOR. */
#include "codecs/document/dump_reader.h"
#include "lib/api/result.h"

bool write_dump(profcheck_result *result, enum profcheck_encoding encoding, struct writer *writer)
{
    struct context *context = &result->context;
    const struct format *format = result->format;
    struct node *dump = document_new(&context->scratch);
    add_number(dump, "schema", DUMP_SCHEMA);
    struct node *content = add_map(dump, "content");
    /* Of a dump only the content is read, and so only that is written again. */
    struct node *layout = format->encode ? add_map(dump, "layout") : NULL;
    add_text(layout, "format", format->name);
    if (context->compatibility.has_version) {
        add_number(layout, "version", context->compatibility.version);
    }
    return format->dump(context, format, content, layout) && write_document(writer, dump, encoding);
}

bool profcheck_dump(profcheck_result *result, enum profcheck_encoding encoding,
                    struct profcheck_output *output)
{
    begin_operation(result);
    struct writer writer = writer_in(&result->output);
    const bool written = is_well_formed(result) && write_dump(result, encoding, &writer);
    const bool done = end_operation(result) && written;
    *output =
        done ? (struct profcheck_output){writer.data, writer.size} : (struct profcheck_output){0};
    return done;
}
