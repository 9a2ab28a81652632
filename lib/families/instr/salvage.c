#include "lib/families/instr/salvage.h"

#include "codecs/instr/raw/raw.h"
#include "codecs/instr/transform/salvage.h"
#include "lib/families/instr/combined.h"

static bool applies(const struct format *format, const struct findings *findings)
{
    const struct combined_codec *codec = format->codec;
    bool is_short = false;
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = finding_at(findings, i)) != NULL; i++) {
        if (cites_rule(finding, RULE_TRUNCATED) || cites_rule(finding, RULE_ZERO_TAIL) ||
            cites_rule(finding, RULE_INSTR_VALUES_MISSING)) {
            is_short = true;
        } else if (finding->rule->verdict > PROFCHECK_INCOMPATIBLE) {
            return false;
        }
    }
    return is_short && codec->is_raw;
}

static void report_salvage(struct context *context, const struct salvage *kept)
{
    if (kept->profile_lost) {
        report(context, RULE_CONVERT_SALVAGED, kept->end,
               "profile %" PRIu64 " is lost whole, with the file's last %" PRIu64
               " bytes, as it ends before its names do",
               kept->profiles, context->input->size - kept->end);
    }
    if (kept->vtables_lost > 0) {
        report(context, RULE_CONVERT_SALVAGED, kept->end,
               "the last profile's %" PRIu64 " vtables are lost", kept->vtables_lost);
    }
    report(context, RULE_CONVERT_SALVAGED, kept->end,
           "%" PRIu64 " profiles are kept with all counters of their %" PRIu64
           " functions; %" PRIu64 " of those have lost their value data, and their %" PRIu64
           " value sites are empty",
           kept->profiles, kept->functions, kept->functions_without_values,
           kept->sites_without_values);
}

/* The input without any zeros that may stand for data which never reached the disk. */
static struct input written_part(const struct context *context,
                                 const struct profcheck_finding *cause)
{
    const struct bytes file = context->input->bytes;
    const size_t zeros =
        cites_rule(cause, RULE_ZERO_TAIL) ? reader_trailing_zeros(file_reader(context)) : 0;
    return input_in_memory(bytes_prefix(file, file.size - zeros));
}

static bool has_start(struct context *context, const struct profcheck_finding *cause)
{
    const struct input written = written_part(context, cause);
    struct context decoding = context_fork_quietly(context, context->arena);
    decoding.input = &written;
    struct raw_file file;
    struct raw_profile profile;
    return raw_open(&decoding, &file) && raw_next_named_profile(&decoding, &file, &profile);
}

static bool write_whole(struct context *context, const struct profcheck_finding *cause,
                        struct writer *whole)
{
    const struct input written = written_part(context, cause);
    struct context decoding = context_fork_quietly(context, context->arena);
    decoding.input = &written;
    const struct salvage kept = instr_raw_salvage(&decoding, whole);
    if (kept.profiles == 0) {
        report(context, RULE_CONVERT_OUTPUT, 0,
               "there is nothing to salvage: the first profile ends before its names do");
        return false;
    }
    report_salvage(context, &kept);
    return !context->budget->exhausted;
}

const struct salvage_ops instr_salvage_ops = {applies, has_start, write_whole};
