/* Encodes a profile afresh from its decoded content, in the form that is asked for. */
#include "lib/convert/convert.h"

#include "codecs/report/escape.h"
#include "lib/families/conversion.h"

#include <stdio.h>

/* An attempt's outcome is how many kinds of loss it had, or this. */
#define FAILED SIZE_MAX

struct converter {
    const struct checked *source;
    const struct symbolising_ops *symbolising; /* if that is asked for */
    struct origin origin;                      /* that the output stays near */
    const struct profcheck_target *target;
    struct context *context;
    struct context attempt; /* only the last one's findings are kept */
    struct writer *output;
    struct converted *converted;
};

/* The first option that is set although the format lacks it, or NULL. */
static const char *misplaced_option(const struct profcheck_target *target,
                                    const struct format *format)
{
    if (target->has_memprof_version && !format->guest) {
        return "MemProf section";
    }
    if (target->hot_cold_fields && !format->guest && !format->is_guest_alone) {
        return "choice of MemProf fields";
    }
    if ((target->pointer_size != 0 || target->big_endian != PROFCHECK_AS_INPUT) &&
        !(format->options & TAKES_MACHINE)) {
        return "choice of pointer size or byte order";
    }
    if (target->pointer_size != 0 && target->pointer_size != 4 && target->pointer_size != 8) {
        return "pointers of that size";
    }
    if (target->compress == PROFCHECK_YES && !(format->options & TAKES_COMPRESSION)) {
        return "compression";
    }
    if (target->sparse && !(format->options & TAKES_SPARSE)) {
        return "sparse form";
    }
    return target->md5_names && !(format->options & TAKES_HASHED_NAMES) ? "hashed names" : NULL;
}

static bool takes_from_binary(const struct converter *converter)
{
    const struct checked *source = converter->source;
    return converter->target->from_binaries && source->was_matched &&
           source->family->match.complete && check_of(source)->facts.needs_binary;
}

/* Whether only the input's own layout is asked for. */
static bool keeps_layout(const struct converter *converter, const struct format *format)
{
    const struct profcheck_target *target = converter->target;
    const struct origin *origin = &converter->source->origin;
    return format == converter->source->format && !takes_from_binary(converter) &&
           !target->hot_cold_fields && target->omitted == 0 && !target->oldest_version &&
           target->partial == PROFCHECK_AS_INPUT &&
           (target->version == 0 || target->version == origin->version) &&
           (!target->has_memprof_version || !origin->has_guest ||
            target->memprof_version == origin->guest_version) &&
           (target->llvm == 0 || releases_include(origin->readers, target->llvm)) &&
           target->pointer_size == 0 && target->big_endian == PROFCHECK_AS_INPUT &&
           target->compress == PROFCHECK_AS_INPUT && !target->md5_names && !target->sparse;
}

/* A limit that the check of a new file reaches is one that its making has reached. */
static void check_made_file(const struct checked *source, struct context *context,
                            struct bytes file, unsigned llvm, struct checked *trial)
{
    check_trial(source, file, llvm, trial);
    if (trial->check.budget.exhausted) {
        budget_exhaust_like(context->budget, &trial->check.budget);
    }
}

static bool check_output(struct converter *converter, const struct format *format)
{
    struct context *context = &converter->attempt;
    /* The model is not needed while the output is checked. */
    arena_clear(context->arena);
    if (context->budget->exhausted) {
        return false;
    }
    struct checked trial;
    check_made_file(converter->source, context, writer_bytes(converter->output),
                    converter->target->llvm, &trial);
    const struct profcheck_finding *error = first_error(&check_of(&trial)->findings);
    const bool valid = !error && trial.format == format;
    if (error && (cites_rule(error, RULE_EXPECT_KIND) || cites_rule(error, RULE_EXPECT_UNUSABLE))) {
        repeat_finding(context, error);
    } else if (error) {
        report(context, RULE_CONVERT_OUTPUT, 0, "as %s the profile would be %s (%s): %s",
               format->name, verdict_name(error->rule->verdict), error->rule->id,
               message_to_repeat(error));
    } else if (!valid) {
        report(context, RULE_CONVERT_OUTPUT, 0, "as %s the profile would be taken for %s",
               format->name, trial.format->name);
    }
    *converter->converted =
        (struct converted){format, check_of(&trial)->compatibility, converter->output->size};
    if (valid && converter->source->source->shows_output) {
        repeat_findings(context, &check_of(&trial)->findings);
    }
    checked_release(&trial);
    return valid;
}

static void begin_attempt(struct converter *converter)
{
    converter->attempt = context_fork(converter->context);
    arena_clear(converter->context->arena);
    budget_renew(converter->context->budget);
    converter->output->size = 0;
    converter->output->big_endian = false;
}

static void name_losses(const struct conversion *conversion)
{
    const struct fitting *fitting = &conversion->fitting;
    char version[32] = "";
    char subject[96];
    if (fitting->version != 0) {
        snprintf(version, sizeof version, " version %u", fitting->version);
    }
    const bool depends_on_release =
        conversion->target->llvm != 0 || conversion->format->varies_by_release;
    snprintf(subject, sizeof subject, depends_on_release ? "%s%s for LLVM %u" : "%s%s",
             conversion->format->name, version, fitting->release);
    report_losses(fitting,
                  conversion->target->lossy ? RULE_CONVERT_DROPPED : RULE_CONVERT_UNREPRESENTABLE,
                  subject);
}

/* Without a conversion, the model keeps the layout that it was loaded with. */
static bool encode(struct converter *converter, const struct format *format,
                   struct conversion *conversion)
{
    struct context *context = &converter->attempt;
    const struct symbolising_ops *symbolising = converter->symbolising;
    const struct family *family = symbolising ? format->family : converter->source->family;
    context->skips_layout = conversion != NULL;
    void *model = symbolising
                      ? symbolising->load(&converter->source->match, context, converter->target)
                      : load_model(converter->source, context, context->arena);
    if (model && takes_from_binary(converter) &&
        !family->match.complete(&converter->source->match, context, model)) {
        return false;
    }
    if (!model || (conversion && !family->convert.fit(conversion, model)) ||
        context->budget->exhausted) {
        return false;
    }
    family->convert.encode(context, format, model, converter->output);
    return !context->budget->exhausted;
}

static size_t attempt(struct converter *converter, const struct format *format)
{
    struct context *context = &converter->attempt;
    const unsigned llvm = converter->target->llvm;
    begin_attempt(converter);
    const char *lacking = misplaced_option(converter->target, format);
    if (lacking) {
        report(context, RULE_CONVERT_TARGET, 0, "%s has no %s", format->name, lacking);
        return FAILED;
    }
    if (keeps_layout(converter, format)) {
        if (encode(converter, format, NULL) && check_output(converter, format)) {
            return 0;
        }
        /* What no release reads, a fresh layout may mend. */
        begin_attempt(converter);
    }
    struct conversion conversion = {
        .context = context,
        .origin = &converter->origin,
        .target = converter->target,
        .format = format,
        .allowed = llvm != 0 ? RELEASES(llvm, llvm) : ALL_RELEASES,
        .fitting = {.context = context},
    };
    if (!encode(converter, format, &conversion)) {
        return FAILED;
    }
    name_losses(&conversion);
    if (converter->origin.warnings) {
        repeat_findings(context, converter->origin.warnings);
    }
    return check_output(converter, format) ? conversion.fitting.losses.count : FAILED;
}

/* The input's own format unless another loses less. */
static size_t attempt_nearest(struct converter *converter)
{
    const struct format *own = converter->origin.format;
    const struct format *best = own;
    const struct format *last = own;
    size_t fewest = attempt(converter, own);
    for (const struct format *const *other = own->family->convert.fallbacks; *other && fewest > 0;
         other++) {
        if (*other != own && !converter->context->budget->exhausted) {
            last = *other;
            const size_t losses = attempt(converter, last);
            best = losses < fewest ? last : best;
            fewest = losses < fewest ? losses : fewest;
        }
    }
    return best == last ? fewest : attempt(converter, best);
}

/* NULL, with a finding, unless the input can be converted to it. */
static const struct format *find_format(struct context *context, const struct format *own,
                                        const char *name)
{
    const struct family *family = own->family;
    const struct bytes wanted = bytes_of_string(name ? name : own->name);
    const struct format *format = find_target(family, wanted);
    if (!format &&
        !(family->convert.refuse_target && family->convert.refuse_target(context, name))) {
        report(context, RULE_CONVERT_TARGET, 0, "%s is not a format of the family of %s",
               quote(wanted).text, own->name);
    }
    return format;
}

/* With a binary, a profile of addresses is symbolised unless it is asked for in its own format. */
static const struct symbolising_ops *symbolising_for(const struct checked *source,
                                                     const struct profcheck_target *target)
{
    const bool stays =
        target->format && find_target(source->family, bytes_of_string(target->format));
    return target->from_binaries && source->was_matched && !stays
               ? source->family->convert.symbolising
               : NULL;
}

static struct origin origin_for(const struct checked *source,
                                const struct symbolising_ops *symbolising,
                                const struct profcheck_target *target)
{
    if (symbolising) {
        struct origin origin = symbolising->origin;
        origin.makers =
            target->llvm == 0 ? writers_of(source->origin.format, source->origin.version) : 0;
        return origin;
    }
    const bool names_release = target->llvm != 0 || target->version != 0;
    struct origin origin =
        names_release && source->origin.newest ? *source->origin.newest : source->origin;
    if (releases_include(origin.makers, target->llvm)) {
        origin.version = version_written_by(origin.format, target->llvm);
        origin.readers = RELEASES_SINCE(target->llvm);
        origin.warnings = NULL;
    }
    return origin;
}

static bool convert(const struct checked *source, struct context *context,
                    const struct profcheck_target *target, struct writer *writer,
                    struct converted *converted)
{
    if (target->format && strcmp(target->format, DUMP_FORMAT_NAME) == 0) {
        return write_dump(source, context, PROFCHECK_CBOR, writer);
    }
    if (target->llvm != 0 && !releases_include(ALL_RELEASES, target->llvm)) {
        report(context, RULE_CONVERT_TARGET, 0, "LLVM %u is not a known release", target->llvm);
        return false;
    }
    const struct symbolising_ops *symbolising = symbolising_for(source, target);
    const struct format *format =
        symbolising ? find_format(context, symbolising->origin.format,
                                  target->format ? target->format : symbolising->usual->name)
                    : find_format(context, source->origin.format, target->format);
    if (!format) {
        return false;
    }
    struct converter converter = {.source = source,
                                  .symbolising = symbolising,
                                  .origin = origin_for(source, symbolising, target),
                                  .target = target,
                                  .context = context,
                                  .output = writer,
                                  .converted = converted};
    const size_t losses = target->llvm != 0 && !target->format && !symbolising
                              ? attempt_nearest(&converter)
                              : attempt(&converter, format);
    adopt_findings(context, &converter.attempt.findings);
    return losses == 0 || (losses != FAILED && target->lossy);
}

void report_damaged_rest(struct context *context, const struct checked *rest)
{
    const struct profcheck_finding *error = first_error(&check_of(rest)->findings);
    report(context, RULE_CONVERT_OUTPUT, 0, "what is whole of the file is damaged too (%s): %s",
           error->rule->id, message_to_repeat(error));
}

bool write_salvaged(const struct checked *source, struct context *context, struct writer *whole)
{
    if (!source->mend) {
        return source->family->convert.salvage->write_whole(
            context, first_error(&check_of(source)->findings), whole);
    }
    struct context mending = context_fork_quietly(context, context->arena);
    source->mend(&mending, whole);
    report(context, RULE_CONVERT_SALVAGED, 0, "the damage is undone, and nothing is lost");
    replace_hint(context, RULE_CONVERT_SALVAGED, "The output is a complete profile.");
    return !context->budget->exhausted;
}

/* What is whole of the source is an input of its own, which is checked and then converted. */
static bool salvage(const struct checked *source, struct context *context,
                    const struct profcheck_target *target, struct writer *writer,
                    struct converted *converted)
{
    struct context salvaging = context_fork(context);
    struct writer whole = writer_in(writer->arena);
    if (!write_salvaged(source, &salvaging, &whole)) {
        adopt_findings(context, &salvaging.findings);
        return false;
    }
    struct checked salvaged;
    check_made_file(source, context, writer_bytes(&whole), 0, &salvaged);
    bool done = is_well_formed(&salvaged);
    if (done) {
        adopt_findings(context, &salvaging.findings);
        done = convert(&salvaged, context, target, writer, converted);
    } else {
        report_damaged_rest(context, &salvaged);
    }
    checked_release(&salvaged);
    return done;
}

bool write_converted(const struct checked *source, struct context *context,
                     const struct profcheck_target *target, struct writer *writer,
                     struct converted *converted)
{
    if (needs_salvage(source)) {
        return target->salvage && salvage(source, context, target, writer, converted);
    }
    return is_well_formed(source) && expect_loadable(source, context) &&
           convert(source, context, target, writer, converted);
}
