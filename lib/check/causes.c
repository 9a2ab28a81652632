/* Finds the one accident that explains all the faults of a file. */
#include "codecs/fields/text.h"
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

static bool undo_crlf(struct context *context, struct writer *mended)
{
    const struct line_feeds feeds = scan_crlf(file_reader(context), NULL);
    if (feeds.count > 0) {
        scan_crlf(file_reader(context), mended);
        report(context, RULE_CRLF, feeds.first_offset,
               "every byte 0x0a (there are %" PRIu64 ") has had a carriage return put before it",
               feeds.count);
    }
    return feeds.count > 0;
}

/* Reports the accident in place of all else, if the file is sound without it or if it `is_sure`
 * anyway. */
static bool report_accident(struct checked *checked, accident_undoer *undo, bool is_sure)
{
    struct context *context = &checked->check.context;
    struct context undoing = context_fork(context);
    struct writer mended = writer_in(context->arena);
    if (!undo || !undo(&undoing, &mended) || writer_failed(&mended)) {
        return false;
    }
    checked->mend = would_be_sound(checked, writer_bytes(&mended), MERELY_SOUND) ? undo : NULL;
    if (checked->mend || is_sure) {
        findings_withdraw(&context->findings);
        adopt_findings(context, &undoing.findings);
    }
    return checked->mend || is_sure;
}

static bool report_crlf(struct checked *checked)
{
    struct context *context = &checked->check.context;
    const struct line_feeds feeds = scan_crlf(file_reader(context), NULL);
    const bool is_sure = feeds.count >= CONCLUSIVE_LINE_FEEDS && !is_well_formed(checked);
    if (!report_accident(checked, undo_crlf, is_sure)) {
        return false;
    }
    /* Version 10 is itself a line feed. */
    context->compatibility.has_version &= feeds.first_offset >= 16;
    return true;
}

/* Sets the lowest byte of a version. Profiles that follow one another each state it. */
static void restamp(struct bytes file, uint64_t offset, uint32_t version, struct writer *copy)
{
    enum { MAGIC_AND_VERSION = 16 };
    patch_uint(copy, offset, version, 1);
    struct reader rest = reader_over(file, 0);
    while (offset < MAGIC_AND_VERSION && read_past(&rest, bytes_prefix(file, (size_t)offset + 1))) {
        patch_uint(copy, rest.offset - 1, version, 1);
    }
}

/* Whether the check has found one fault alone, and knows more of it than that bytes are wrong. */
static bool knows_cause(const struct findings *findings)
{
    const struct profcheck_finding *error = first_error(findings);
    return findings->listed.count == 1 && strcmp(error->hint, HINT_DAMAGED) != 0 &&
           !cites_rule(error, RULE_TRUNCATED) && !cites_rule(error, RULE_TRAILING_BYTES) &&
           !cites_rule(error, RULE_INSTR_VALUE_KIND_LAST) &&
           !cites_rule(error, RULE_INSTR_MIXED_OBJECTS);
}

/* Reports that the file would be sound if it stated another version. */
static bool report_wrong_stamp(struct checked *checked)
{
    struct context *context = &checked->check.context;
    const struct bytes file = context->input->bytes;
    const struct version_list versions = checked->format->versions;
    const uint32_t stated = context->compatibility.version;
    const uint64_t offset = context->compatibility.version_at;
    if (context->findings.verdict != PROFCHECK_INVALID || knows_cause(&context->findings) ||
        stated == 0 || versions.count < 2 || byte_at(file, (size_t)offset) != stated) {
        return false;
    }
    struct writer copy = writer_in(context->arena);
    write_bytes(&copy, file);
    for (size_t i = versions.count; i-- > 0 && !writer_failed(&copy);) {
        const uint32_t version = versions.items[i].number;
        restamp(file, offset, version, &copy);
        if (version != stated && version <= UINT8_MAX &&
            would_be_sound(checked, writer_bytes(&copy), SOUND_WITH_FUNCTIONS)) {
            findings_withdraw(&context->findings);
            report(context, RULE_VERSION_STAMP, offset,
                   "the file states version %u, but has the layout of version %u", stated, version);
            return true;
        }
    }
    return false;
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
    if (refused && !crlf && !report_accident(checked, checked->format->undo_accident, false) &&
        !report_wrong_stamp(checked)) {
        report_zero_tail(context);
    }
}
