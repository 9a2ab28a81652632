#include "lib/detect/causes.h"

enum {
    /* Chance puts a CR before this many line feeds in one of 16 million files. */
    CONCLUSIVE_LINE_FEEDS = 3,
    /* Sound files end in up to 8 bytes of padding or empty counts. */
    SHORTEST_ZERO_TAIL = 16
};

struct line_feeds {
    uint64_t count;
    uint64_t first_offset;
};

/* Counts the line feeds; 0 unless each follows a carriage return. Writes the file without those
 * carriage returns if there is a writer. */
static struct line_feeds scan_crlf(struct reader file, struct writer *restored)
{
    struct line_feeds feeds = {0};
    for (bool found = true; found;) {
        struct reader line = read_until(&file, '\n', &found);
        if (found) {
            struct reader last = read_suffix(&line, 1);
            if (read_u8(&last) != '\r') {
                return (struct line_feeds){0};
            }
            if (feeds.count++ == 0) {
                feeds.first_offset = reader_end(line);
            }
        }
        if (restored) {
            write_bytes(restored, reader_bytes(line));
            write_string(restored, found ? "\n" : "");
        }
    }
    return feeds;
}

/* Not check_trial: the file has its verdict, which a limit on this guess at the cause must not
 * replace. */
static bool is_sound_without_crlf(profcheck_result *result)
{
    struct writer restored = writer_in(&result->context.scratch);
    scan_crlf(file_reader(&result->context), &restored);
    if (writer_failed(&restored)) {
        return false;
    }
    profcheck_result trial = {0};
    result_init(&trial, writer_bytes(&restored), &result->options);
    check_file(&trial);
    const bool sound = end_operation(&trial) && is_well_formed(&trial);
    if (trial.context.budget.system_refused) {
        budget_allocation_failed(&result->context.budget);
    }
    result_release(&trial);
    return sound;
}

static bool report_crlf(profcheck_result *result)
{
    struct context *context = &result->context;
    const struct line_feeds feeds = scan_crlf(file_reader(context), NULL);
    const bool conclusive = feeds.count >= CONCLUSIVE_LINE_FEEDS && !is_well_formed(result);
    if (feeds.count == 0 || (!conclusive && !is_sound_without_crlf(result))) {
        return false;
    }
    findings_withdraw(&context->findings);
    /* Version 10 is itself a line feed. */
    context->compatibility.has_version &= feeds.first_offset >= 16;
    report(context, RULE_CRLF, feeds.first_offset,
           "every byte 0x0a (there are %ju) has had a carriage return put before it", feeds.count);
    return true;
}

static void report_zero_tail(struct context *context)
{
    const size_t length = reader_trailing_zeros(file_reader(context));
    const uint64_t start = context->file.size - length;
    if (length >= SHORTEST_ZERO_TAIL && context->findings.first_error_reach > start) {
        findings_withdraw(&context->findings);
        report(context, RULE_ZERO_TAIL, start,
               "the last %zu of the file's %zu bytes are zeros, where the profile should go on",
               length, context->file.size);
    }
}

void report_root_cause(profcheck_result *result)
{
    struct context *context = &result->context;
    if (context->budget.exhausted || !result->format || result->format->is_embedded) {
        return;
    }
    /* Bytes inserted near the end of a raw profile push its last zeros out, where they pass for
     * padding. Then only the odd size gives the damage away. */
    const bool refused = !is_well_formed(result);
    const bool odd_size = result->format == &instr_raw_format && context->file.size % 8 != 0;
    const bool crlf = !result->format->is_text && (refused || odd_size) && report_crlf(result);
    if (refused && !crlf) {
        report_zero_tail(context);
    }
}
