/* The accidents that report_root_cause knows: line-ending conversion, a zeroed tail, and a prefix.
 */
#include "lib/check/steps.h"
#include "lib/detect/identify.h"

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

/* The file has its verdict, which a limit on this guess at the cause must not replace. */
static bool is_sound_without_crlf(struct checked *checked)
{
    struct context *context = &checked->check.context;
    struct writer restored = writer_in(context->arena);
    scan_crlf(file_reader(context), &restored);
    if (writer_failed(&restored)) {
        return false;
    }
    struct checked trial;
    check_trial(checked, writer_bytes(&restored), 0, &trial);
    const bool sound = is_well_formed(&trial) && !trial.check.budget.exhausted;
    if (trial.check.budget.system_refused) {
        budget_allocation_failed(context->budget);
    }
    checked_release(&trial);
    return sound;
}

static bool report_crlf(struct checked *checked)
{
    struct context *context = &checked->check.context;
    const struct line_feeds feeds = scan_crlf(file_reader(context), NULL);
    const bool conclusive = feeds.count >= CONCLUSIVE_LINE_FEEDS && !is_well_formed(checked);
    if (feeds.count == 0 || (!conclusive && !is_sound_without_crlf(checked))) {
        return false;
    }
    findings_withdraw(&context->findings);
    /* Version 10 is itself a line feed. */
    context->compatibility.has_version &= feeds.first_offset >= 16;
    report(context, RULE_CRLF, feeds.first_offset,
           "every byte 0x0a (there are %" PRIu64 ") has had a carriage return put before it",
           feeds.count);
    return true;
}

static void report_zero_tail(struct context *context)
{
    const size_t length = reader_trailing_zeros(file_reader(context));
    const uint64_t start = context->input->size - length;
    if (length >= SHORTEST_ZERO_TAIL && context->findings.first_error_reach > start) {
        findings_withdraw(&context->findings);
        report(context, RULE_ZERO_TAIL, start,
               "the last %zu of the file's %" PRIu64
               " bytes are zeros, where the profile should go on",
               length, context->input->size);
    }
}

/* Console text can pass for the start of a text profile, or of JSON. */
static bool may_have_prefix(const struct checked *checked)
{
    const struct profcheck_finding *error = first_error(&check_of(checked)->findings);
    return !is_well_formed(checked) &&
           (checked->format ? checked->format->is_text
                            : cites_rule(error, RULE_UNRECOGNIZED) || cites_rule(error, RULE_JSON));
}

static bool report_prefix(struct checked *checked)
{
    struct context *context = &checked->check.context;
    const size_t start = find_magic(checked->input.bytes);
    if (start == 0) {
        return false;
    }
    struct checked trial;
    check_trial(checked, reader_bytes(reader_from(file_reader(context), start)), 0, &trial);
    const struct profcheck_finding *error = first_error(&check_of(&trial)->findings);
    const bool has_suffix = error && cites_rule(error, RULE_TRAILING_BYTES);
    const bool is_found = is_well_formed(&trial) || has_suffix;
    if (trial.check.budget.system_refused) {
        budget_allocation_failed(context->budget);
    } else if (is_found) {
        const uint64_t size = has_suffix ? error->offset : trial.input.size;
        findings_withdraw(&context->findings);
        adopt_format(checked, NULL);
        report(context, RULE_PREFIX, start,
               "a sound %s profile starts at offset %zu: tail -c +%zu FILE | head -c %" PRIu64,
               trial.format->name, start, start + 1, size);
    }
    checked_release(&trial);
    return is_found;
}

void report_root_cause(struct checked *checked)
{
    struct context *context = &checked->check.context;
    if (!context->budget->exhausted && may_have_prefix(checked) && report_prefix(checked)) {
        return;
    }
    if (context->budget->exhausted || !checked->format || checked->format->part) {
        return;
    }
    /* Bytes inserted near the end of a raw profile push its last zeros out, where they pass for
     * padding. Then only the odd size gives the damage away. */
    const bool refused = !is_well_formed(checked);
    const bool odd_size = checked->format->is_whole_words && context->input->size % 8 != 0;
    const bool crlf = !checked->format->is_text && (refused || odd_size) && report_crlf(checked);
    if (refused && !crlf) {
        report_zero_tail(context);
    }
}
