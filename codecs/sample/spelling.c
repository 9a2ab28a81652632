#include "codecs/sample/spelling.h"

bool spelled_context_open(struct bytes name, struct spelled_context *context)
{
    *context = (struct spelled_context){reader_over(name, 0), true};
    struct reader last = read_suffix(&context->rest, 1);
    return read_u8(&last) == ']' && read_literal(&context->rest, BYTES("["));
}

static struct reader read_frame_text(struct spelled_context *context)
{
    struct reader start = context->rest;
    for (;;) {
        const struct reader word = read_until(&context->rest, ' ', &context->more);
        if (!context->more || read_literal(&context->rest, BYTES("@ "))) {
            return read_span(&start, reader_end(word) - start.offset);
        }
    }
}

/* Here alone, LLVM takes the line for a signed number. */
static bool parse_call_site(struct reader text, struct sample_location *location)
{
    const bool negative = read_literal(&text, BYTES("-"));
    if (!read_sample_location(&text, location) || text.left > 0 || location->line > INT32_MAX) {
        return false;
    }
    location->line = negative ? 0 - location->line : location->line;
    return true;
}

bool spelled_context_next(struct spelled_context *context, struct spelled_frame *frame)
{
    if (!context->more) {
        return false;
    }
    const struct reader text = read_frame_text(context);
    struct reader name;
    struct reader site;
    if (split_at_last(text, ':', &name, &site) && parse_call_site(site, &frame->location)) {
        frame->name = reader_bytes(name);
        frame->has_location = true;
    } else {
        *frame = (struct spelled_frame){.name = reader_bytes(text)};
    }
    return true;
}

/* LLVM takes a line above the maximum only if a discriminator follows. */
void spell_location(struct writer *writer, struct sample_location location)
{
    write_decimal(writer, location.line);
    if (location.discriminator != 0 || location.line > SAMPLE_MAX_LINE) {
        write_u8(writer, '.');
        write_decimal(writer, location.discriminator);
    }
}

void spell_context(struct writer *writer, struct sample_frames frames, const struct bytes *names)
{
    for (size_t i = 0; i < frames.count; i++) {
        const struct sample_location location = frames.items[i].location;
        write_string(writer, i == 0 ? "[" : " @ ");
        write_bytes(writer, names[frames.items[i].name]);
        if (i + 1 < frames.count || (location.line | location.discriminator) != 0) {
            write_u8(writer, ':');
            spell_location(writer, location);
        }
    }
    write_u8(writer, ']');
}
