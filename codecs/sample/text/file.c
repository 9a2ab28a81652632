/* How the lines of a text profile fit together. */
#include "codecs/fields/text.h"
#include "codecs/report/escape.h"
#include "codecs/sample/text/text.h"

struct decoder {
    struct context *context;
    struct sample_sink sink;
    unsigned flags;
    uint64_t functions;
    size_t open_bodies;
    size_t metadata_indent;        /* of the last line, if that was metadata; else 0 */
    size_t stated_metadata_indent; /* of the last metadata since a body, as it was typed */
    LIST(struct sample_item) targets;
};

static bool is_blank_or_comment(struct reader line)
{
    read_spaces(&line);
    return line.left == 0 || read_u8(&line) == '#';
}

enum likeness sample_text_detect(struct bytes file)
{
    enum { LINES_TRIED = 4 };

    struct reader rest = reader_over(file, 0);
    read_suffix(&rest, reader_trailing_zeros(rest));
    struct reader text;
    for (int tried = 0; tried < LINES_TRIED && read_line(&rest, &text);) {
        if (is_blank_or_comment(text)) {
            continue;
        }
        struct sample_text_line line;
        if (!parse_sample_line(reader_bytes(text), text.offset, &line)) {
            return tried == 0 && line.indent == 0 ? LIKE : SOMEWHAT_LIKE;
        }
        tried++;
    }
    return UNLIKE;
}

static bool ends_file(const struct context *context, struct reader line)
{
    return reader_end(line) == context->input->size;
}

static bool report_syntax(struct context *context, struct reader text, const char *expected)
{
    const struct quoted found = quote(reader_bytes(text));
    struct reader start = text;
    read_spaces(&start);
    if (ends_file(context, text)) {
        report(context, RULE_TRUNCATED, text.offset, "the file ends in the line %s; expected %s",
               found.text, expected);
        return false;
    }
    if (read_u8(&start) == '\t') {
        expected = "spaces, not a tab, as indentation";
    } else if (reader_end(trim_spaces(text)) < reader_end(text)) {
        expected = "no white space at its end";
    }
    report(context, RULE_SAMPLE_TEXT_SYNTAX, text.offset, "the line is %s; expected %s", found.text,
           expected);
    return false;
}

/* LLVM gives a line that is indented too far to the innermost body. Only a function's checksum is
 * then lost on it: the profile does not count as probe-based. */
static bool accept_loose_indent(struct decoder *decoder, struct sample_text_line *line)
{
    struct context *context = decoder->context;
    const struct sample_item *item = &line->item;
    const bool is_misread =
        decoder->open_bodies == 0 || (item->kind == SAMPLE_CHECKSUM && decoder->open_bodies == 1);
    report(context, is_misread ? RULE_SAMPLE_TEXT_INDENT : RULE_SAMPLE_TEXT_LOOSE_INDENT,
           item->offset, "the line is indented by %zu; expected at most %zu", line->indent,
           decoder->open_bodies);
    if (sample_is_metadata(item->kind)) {
        require_feature(context, &sample_deep_metadata, item->offset);
    }
    line->indent = decoder->open_bodies;
    return !is_misread;
}

static bool check_indent(struct decoder *decoder, struct sample_text_line *line)
{
    const struct sample_item *item = &line->item;
    const size_t stated = line->indent;
    if (stated > decoder->open_bodies && !accept_loose_indent(decoder, line)) {
        return false;
    }
    if (sample_is_metadata(item->kind)) {
        decoder->metadata_indent = line->indent;
        decoder->stated_metadata_indent = stated;
        return true;
    }
    if (stated > 0 &&
        (line->indent == decoder->metadata_indent || stated == decoder->stated_metadata_indent)) {
        report(decoder->context, RULE_SAMPLE_TEXT_METADATA, item->offset,
               "a sample follows the metadata of its function; expected the metadata last");
        return false;
    }
    decoder->metadata_indent = 0;
    if (sample_is_body(item->kind)) {
        decoder->stated_metadata_indent = 0;
    }
    return true;
}

static void note_flags(struct decoder *decoder, const struct sample_item *item)
{
    if (item->kind == SAMPLE_FUNCTION && bytes_start_with(item->name.text, BYTES("["))) {
        decoder->flags |= SAMPLE_CONTEXTS;
    } else if (item->kind == SAMPLE_CHECKSUM && item->depth == 0 && item->value != 0) {
        decoder->flags |= SAMPLE_PROBES;
    } else if (item->kind == SAMPLE_ATTRIBUTES && (item->value & SAMPLE_SHOULD_BE_INLINED)) {
        decoder->flags |= SAMPLE_PRE_INLINED;
    }
}

static int compare_offsets(const void *left, const void *right)
{
    return compare_u64(((const struct sample_item *)left)->offset,
                       ((const struct sample_item *)right)->offset);
}

static int compare_names(const void *left, const void *right)
{
    const int order = bytes_compare(((const struct sample_item *)left)->name.text,
                                    ((const struct sample_item *)right)->name.text);
    return order != 0 ? order : compare_offsets(left, right);
}

/* Of a call target that a line repeats, LLVM keeps the last. It refuses a repeated vtable. */
static void drop_repeated_targets(struct decoder *decoder)
{
    struct sample_item *targets = decoder->targets.items;
    const size_t count = decoder->targets.count;
    LIST_SORT(&decoder->targets, compare_names);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || !bytes_equal(targets[i].name.text, targets[i + 1].name.text)) {
            targets[kept++] = targets[i];
            continue;
        }
        report(decoder->context,
               targets[i].kind == SAMPLE_CALL ? RULE_SAMPLE_REPEATED_TARGET
                                              : RULE_SAMPLE_TEXT_SYNTAX,
               targets[i].offset, "the line names %s twice", mark_name(targets[i].name.text).text);
    }
    decoder->targets.count = kept;
    LIST_SORT(&decoder->targets, compare_offsets);
}

static const char *parse_targets(struct decoder *decoder, struct sample_text_line *line)
{
    decoder->targets.count = 0;
    while (line->targets.left > 0) {
        struct sample_item target = {.kind = line->item.kind == SAMPLE_LINE ? SAMPLE_CALL
                                                                            : SAMPLE_VTABLE,
                                     .depth = line->item.depth,
                                     .location = line->item.location};
        const char *expected = target.kind == SAMPLE_CALL
                                   ? parse_sample_call(&line->targets, &target)
                                   : parse_sample_vtable(&line->targets, &target);
        if (expected || !LIST_PUSH(decoder->context->arena, &decoder->targets, target)) {
            return expected;
        }
    }
    if (decoder->targets.count > 1) {
        drop_repeated_targets(decoder);
    }
    return NULL;
}

static bool has_discriminator(struct reader line)
{
    bool found = false;
    return bytes_contain(reader_bytes(read_until(&line, ':', &found)), '.');
}

/* `expected` is what parse_sample_line gave. */
static bool take_line(struct decoder *decoder, struct reader text, struct sample_text_line *line,
                      const char *expected)
{
    struct context *context = decoder->context;
    struct sample_item *item = &line->item;
    if (line->indent == 0) {
        now_at_item(context, 0, "profiles", decoder->functions++);
        now_in_function(context, item->name.text);
    }
    if (expected) {
        return report_syntax(context, text, expected);
    }
    if (!check_indent(decoder, line)) {
        return false;
    }
    item->depth = sample_is_body(item->kind) ? line->indent : line->indent - 1;
    decoder->open_bodies = item->depth + 1;
    expected = parse_targets(decoder, line);
    if (expected) {
        return report_syntax(context, text, expected);
    }
    if (item->kind == SAMPLE_INLINEE && item->location.line > SAMPLE_MAX_LINE &&
        !has_discriminator(text)) {
        report(context, RULE_SAMPLE_LINE, item->offset,
               "an inlinee is at line %u; expected at most %d", item->location.line,
               SAMPLE_MAX_LINE);
        return false;
    }
    if (item->kind == SAMPLE_INLINEE && !may_nest(context, item->depth)) {
        return false;
    }

    note_flags(decoder, item);
    decoder->sink.take(decoder->sink.state, item);
    for (size_t i = 0; i < decoder->targets.count && !context->budget->exhausted; i++) {
        decoder->sink.take(decoder->sink.state, &decoder->targets.items[i]);
    }
    return !context->budget->exhausted;
}

static void skip_line(struct decoder *decoder, struct reader text)
{
    const uint64_t offset = text.offset;
    read_spaces(&text);
    if (decoder->functions == 0) {
        report(decoder->context, RULE_SAMPLE_TEXT_START, offset, "%s precedes the first function",
               text.left == 0 ? "a line of spaces" : "an indented comment");
    } else if (text.left == 0) {
        require_feature(decoder->context, &sample_line_of_spaces, offset);
    }
}

bool sample_text_decode(struct context *context, struct sample_sink sink, unsigned *flags)
{
    struct decoder decoder = {.context = context, .sink = sink};
    struct reader rest = file_reader(context);
    if (!check_no_nul(context, rest)) {
        return false;
    }
    for (struct reader text; read_line(&rest, &text);) {
        struct sample_text_line line;
        const char *expected = parse_sample_line(reader_bytes(text), text.offset, &line);
        if (expected && is_blank_or_comment(text)) {
            skip_line(&decoder, text);
        } else if (!take_line(&decoder, text, &line, expected)) {
            return false;
        }
        if (ends_file(context, text)) {
            report(context, RULE_SAMPLE_TEXT_UNTERMINATED, text.offset,
                   "the last line, %s, has no newline", quote(reader_bytes(text)).text);
        }
    }
    *flags = decoder.flags;
    return true;
}
