#include "lib/detect/identify.h"

#include "codecs/fields/text.h"
#include "codecs/report/escape.h"
#include "lib/detect/foreign.h"

/* The first format that the file is most like, or NULL. */
static const struct format *detect_format(struct bytes file, enum likeness *likeness)
{
    const struct format *best = NULL;
    const struct format *format = NULL;
    *likeness = UNLIKE;
    for (size_t i = 0; *likeness != LIKE && (format = format_at(i)) != NULL; i++) {
        const enum likeness found = format->detect ? format->detect(file) : UNLIKE;
        if (found > *likeness) {
            *likeness = found;
            best = format;
        }
    }
    return best;
}

/* The size of the magic if the file is only its start, and otherwise 0. */
static size_t size_if_cut(struct bytes file, const char *magic)
{
    const struct bytes whole = bytes_of_string(magic);
    return file.size < whole.size && bytes_start_with(whole, file) ? whole.size : 0;
}

/* The size of a magic that the file is the start of, or 0. */
static size_t size_of_cut_magic(struct bytes file)
{
    enum { LONGEST_MAGIC = 16 };
    size_t size = 0;
    for (size_t i = 0; file.size < LONGEST_MAGIC && format_at(i); i++) {
        const struct format *format = format_at(i);
        for (size_t n = 0; size == 0 && n < COUNT_OF(format->magics) && format->magics[n]; n++) {
            size = size_if_cut(file, format->magics[n]);
        }
    }
    for (size_t i = 0; size == 0 && container_at(i); i++) {
        size = size_if_cut(file, container_at(i)->magic);
    }
    return size;
}

/* True, with a finding, for a file with too little in it to have a format. */
static bool report_blank_file(struct context *context)
{
    const struct bytes file = context->input->bytes;
    if (file.size == 0) {
        report(context, RULE_EMPTY, 0, "the file is empty");
        return true;
    }
    if (reader_is_zeros(file_reader(context))) {
        report(context, RULE_ALL_ZEROS, 0, "all %zu bytes are zero", file.size);
        return true;
    }
    const size_t needed = size_of_cut_magic(file);
    if (needed > 0) {
        report(context, RULE_TRUNCATED, 0,
               "the file ends in the magic: %zu bytes present, %zu needed", file.size, needed);
    }
    return needed > 0;
}

static bool report_byte_order_mark(struct context *context, struct identity *identity)
{
    struct reader text = file_reader(context);
    if (read_literal(&text, BYTES("\xff\xfe")) || read_literal(&text, BYTES("\xfe\xff"))) {
        report(context, RULE_TEXT_BYTE_ORDER_MARK, 0,
               "the file starts with a UTF-16 byte-order mark; expected UTF-8 without one");
        return true;
    }
    enum likeness likeness = UNLIKE;
    const struct format *format = read_literal(&text, BYTES(UTF8_BYTE_ORDER_MARK))
                                      ? detect_format(reader_bytes(text), &likeness)
                                      : NULL;
    if (!format || !format->is_text) {
        return false;
    }
    identity->format = format;
    context->format = outline_of(format);
    report(context, RULE_TEXT_BYTE_ORDER_MARK, 0,
           "the file starts with a UTF-8 byte-order mark; expected none");
    return true;
}

static bool report_carriage_returns(struct context *context)
{
    struct reader text = file_reader(context);
    bool found = false;
    if (bytes_contain(context->input->bytes, 0) || bytes_contain(context->input->bytes, '\n') ||
        !is_utf8(context->input->bytes)) {
        return false;
    }
    const struct reader line = read_until(&text, '\r', &found);
    if (text.left > 0) {
        report(context, RULE_TEXT_CARRIAGE_RETURNS, reader_end(line),
               "lines end in CR; expected LF or CRLF");
    }
    return text.left > 0;
}

static void report_unrecognised(struct context *context, struct bytes file)
{
    enum { SHOWN = 16 };
    report(context, RULE_UNRECOGNIZED, 0, "the file starts with %s, as no LLVM profile does",
           quote(bytes_prefix(file, SHOWN)).text);
}

/* An archive may hold a text profile as it is, so that its own header looks like a first name. */
static bool is_sure(const struct format *format, enum likeness likeness, struct bytes file)
{
    struct reader text = reader_over(file, 0);
    bool found = false;
    return format && likeness == LIKE &&
           !(format->is_text && bytes_contain(reader_bytes(read_until(&text, '\n', &found)), 0));
}

static bool report_other_kind(struct context *context, struct bytes file,
                              const struct format *format, enum likeness likeness)
{
    return ((!format || format->is_text) && report_lookalike(context, file)) ||
           (!is_sure(format, likeness, file) && report_foreign_file(context, file));
}

bool identify(struct context *context, struct identity *identity)
{
    const struct bytes file = context->input->bytes;
    *identity = (struct identity){0};
    if (report_blank_file(context) || report_tar(context, file) ||
        report_byte_order_mark(context, identity) || report_carriage_returns(context)) {
        return false;
    }
    identity->container = detect_container(file);
    if (identity->container) {
        return true;
    }
    enum likeness likeness = UNLIKE;
    const struct format *format = detect_format(file, &likeness);
    if (report_other_kind(context, file, format, likeness)) {
        return false;
    }
    if (!format) {
        report_unrecognised(context, file);
        return false;
    }
    identity->format = format;
    context->format = outline_of(format);
    return true;
}

size_t find_magic(struct bytes file)
{
    enum { SHORTEST_TELLING = 8, FURTHEST = 1 << 20 };
    size_t first = 0;
    for (size_t i = 0; format_at(i); i++) {
        const struct format *format = format_at(i);
        for (size_t n = 0; n < COUNT_OF(format->magics) && format->magics[n]; n++) {
            const struct bytes magic = bytes_of_string(format->magics[n]);
            struct reader rest = reader_over(bytes_prefix(file, first != 0 ? first : FURTHEST), 0);
            if (magic.size >= SHORTEST_TELLING && read_past(&rest, magic)) {
                first = (size_t)rest.offset - magic.size;
            }
        }
    }
    return first;
}

bool refuse_by_start(struct context *context, struct bytes start)
{
    struct reader rest = reader_over(start, 0);
    if (reader_is_zeros(rest)) {
        report(context, RULE_ALL_ZEROS, 0, "the first %zu of the file's %" PRIu64 " bytes are zero",
               start.size, context->input->size);
        return true;
    }
    enum likeness likeness = UNLIKE;
    const struct format *format = detect_format(start, &likeness);
    if (report_other_kind(context, start, format, likeness)) {
        return true;
    }
    /* With the whole file, there may be more to say of these. */
    const bool has_mark =
        read_literal(&rest, BYTES(UTF8_BYTE_ORDER_MARK)) || read_literal(&rest, BYTES("\xff\xfe"));
    if (format || has_mark || detect_container(start) || find_magic(start) != 0) {
        return false;
    }
    report_unrecognised(context, start);
    return true;
}
