/* From bytes to a verdict. */
#include "codecs/fields/text.h"
#include "codecs/report/escape.h"
#include "lib/detect/causes.h"
#include "lib/detect/foreign.h"
#include "validators/match/build_ids.h"

#include <stdlib.h>

void adopt_format(profcheck_result *result, const struct format *format)
{
    result->format = format;
    result->context.format_name = format->name;
    result->context.versions = format->versions;
    result->context.is_text = format->is_text;
}

/* The size of a magic that the file is the start of, or 0. */
static size_t size_of_cut_magic(struct bytes file)
{
    const struct format *format = NULL;
    for (size_t i = 0; (format = format_at(i)) != NULL; i++) {
        for (size_t n = 0; n < COUNT_OF(format->magics) && format->magics[n]; n++) {
            const struct bytes magic = bytes_of_string(format->magics[n]);
            if (file.size < magic.size && bytes_start_with(magic, file)) {
                return magic.size;
            }
        }
    }
    return 0;
}

/* True, with a finding, for a file with too little in it to have a format. */
static bool report_blank_file(struct context *context)
{
    const struct bytes file = context->file;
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

static bool report_byte_order_mark(profcheck_result *result)
{
    struct context *context = &result->context;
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
    adopt_format(result, format);
    report(context, RULE_TEXT_BYTE_ORDER_MARK, 0,
           "the file starts with a UTF-8 byte-order mark; expected none");
    return true;
}

static bool report_carriage_returns(struct context *context)
{
    struct reader text = file_reader(context);
    bool found = false;
    if (bytes_contain(context->file, 0) || bytes_contain(context->file, '\n') ||
        !is_utf8(context->file)) {
        return false;
    }
    const struct reader line = read_until(&text, '\r', &found);
    if (text.left > 0) {
        report(context, RULE_TEXT_CARRIAGE_RETURNS, reader_end(line),
               "lines end in CR; expected LF or CRLF");
    }
    return text.left > 0;
}

/* False, with a finding, when the file has no format to be validated as. */
static bool identify(profcheck_result *result)
{
    struct context *context = &result->context;
    if (report_blank_file(context) || report_byte_order_mark(result) ||
        report_carriage_returns(context)) {
        return false;
    }
    enum likeness likeness = UNLIKE;
    const struct format *format = detect_format(context->file, &likeness);
    if (likeness != LIKE && report_foreign_file(context)) {
        return false;
    }
    if (!format) {
        enum { SHOWN = 16 };
        const size_t shown = context->file.size < SHOWN ? context->file.size : SHOWN;
        report(context, RULE_UNRECOGNIZED, 0, "the file starts with %s, as no LLVM profile does",
               quote((struct bytes){context->file.data, shown}).text);
        return false;
    }
    adopt_format(result, format);
    return true;
}

void check_file(profcheck_result *result)
{
    struct context *context = &result->context;
    if (identify(result)) {
        result->format->validate(context);
    }
    finish_check(result);
}

void finish_check(profcheck_result *result)
{
    struct context *context = &result->context;
    /* A validator clears the name when the file turns out to hold no profile. */
    if (!context->format_name) {
        result->format = NULL;
    }
    now_at_whole_file(context);
    /* So far "incompatible" means that no release reads the file. */
    if (context->findings.verdict != PROFCHECK_VALID) {
        context->compatibility.readers = 0;
    } else {
        report_incompatibility(context);
    }
    result->origin = (struct origin){
        .format = result->format,
        .version = context->compatibility.version,
        .readers = context->compatibility.readers,
        .has_memprof = context->has_memprof_version || result->format == &memprof_yaml_format,
        .has_memprof_version = context->has_memprof_version,
        .memprof_version = context->memprof_version,
    };
}

static void conclude(profcheck_result *result)
{
    end_operation(result);
    if (!is_well_formed(result)) {
        result->origin = (struct origin){0};
    }
}

void check_trial(profcheck_result *result, struct bytes file, unsigned llvm,
                 profcheck_result *trial)
{
    struct profcheck_options options = result->options;
    options.llvm = llvm;
    options.describe = false;
    *trial = (profcheck_result){0};
    result_init(trial, file, &options);
    check_file(trial);
    conclude(trial);
    if (trial->context.budget.exhausted) {
        budget_exhaust_like(&result->context.budget, &trial->context.budget);
    }
}

profcheck_result *result_of(struct bytes file, const struct profcheck_options *options,
                            void (*examine)(profcheck_result *))
{
    profcheck_result *result = calloc(1, sizeof *result);
    if (!result) {
        return NULL;
    }
    result_init(result, file, options);
    struct context *context = &result->context;
    const uint64_t max_size = result->options.max_file_size != 0 ? result->options.max_file_size
                                                                 : PROFCHECK_DEFAULT_MAX_FILE_SIZE;
    if (file.size > max_size) {
        report_ending(context, RULE_LIMIT_FILE_SIZE,
                      "the file has more than %ju bytes, the limit that --max-file-size sets",
                      max_size);
        return result;
    }
    examine(result);
    conclude(result);
    return result;
}

static void check_fully(profcheck_result *result)
{
    result->context.wants_build_ids = result->options.binary != NULL;
    check_file(result);
    report_root_cause(result);
    compare_with_binary(result);
}

profcheck_result *profcheck_check(const void *data, size_t size,
                                  const struct profcheck_options *options)
{
    return result_of((struct bytes){data, size}, options, check_fully);
}

profcheck_result *profcheck_unreadable(const char *reason)
{
    profcheck_result *result = calloc(1, sizeof *result);
    if (result) {
        char escaped[MESSAGE_SIZE];
        escape_text(escaped, sizeof escaped, bytes_of_string(reason));
        result_init(result, (struct bytes){0}, NULL);
        report_ending(&result->context, RULE_UNREADABLE, "%s", escaped);
    }
    return result;
}
