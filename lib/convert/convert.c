/* Encodes a profile afresh from its decoded content, in the form that is asked for. */
#include "codecs/report/escape.h"
#include "lib/families/conversion.h"
#include "lib/families/instr/salvage.h"

#include <stdio.h>

/* An attempt's outcome is how many kinds of loss it had, or this. */
#define FAILED SIZE_MAX

struct converter {
    profcheck_result *result;
    struct profcheck_target target;
    struct origin origin;
    struct findings_mark before; /* any attempt */
    struct writer output;
};

/* The first option that is set although the format lacks it, or NULL. */
static const char *misplaced_option(const struct profcheck_target *target,
                                    const struct format *format)
{
    if (target->has_memprof_version && format != &instr_indexed_format) {
        return "MemProf section";
    }
    if ((target->pointer_size != 0 || target->big_endian != PROFCHECK_AS_INPUT) &&
        format != &instr_raw_format) {
        return "choice of pointer size or byte order";
    }
    if (target->pointer_size != 0 && target->pointer_size != 4 && target->pointer_size != 8) {
        return "pointers of that size";
    }
    if (target->compress == PROFCHECK_YES && !format->can_compress) {
        return "compression";
    }
    return target->md5_names && format != &sample_ext_format && format != &sample_compact_format
               ? "hashed names"
               : NULL;
}

/* Whether only the input's own layout is asked for. */
static bool keeps_layout(const struct converter *converter, const struct format *format)
{
    const struct profcheck_target *target = &converter->target;
    const struct origin *origin = &converter->origin;
    return format == converter->result->format &&
           (target->version == 0 || target->version == origin->version) &&
           (!target->has_memprof_version || !origin->has_memprof ||
            target->memprof_version == origin->memprof_version) &&
           (target->llvm == 0 || releases_include(origin->readers, target->llvm)) &&
           target->pointer_size == 0 && target->big_endian == PROFCHECK_AS_INPUT &&
           target->compress == PROFCHECK_AS_INPUT && !target->md5_names;
}

static bool check_output(struct converter *converter, const struct format *format)
{
    struct context *context = &converter->result->context;
    /* The model is not needed while the output is checked. */
    arena_clear(&context->scratch);
    if (context->budget.exhausted) {
        return false;
    }
    profcheck_result trial;
    check_trial(converter->result, writer_bytes(&converter->output), converter->target.llvm,
                &trial);
    const struct profcheck_finding *error = first_error(&trial);
    const bool valid = !error && trial.format == format;
    if (error) {
        report(context, RULE_CONVERT_OUTPUT, 0, "as %s the profile would be %s (%s): %s",
               format->name, profcheck_verdict_name(error->rule->verdict), error->rule->id,
               error->message);
    } else if (!valid) {
        report(context, RULE_CONVERT_OUTPUT, 0, "as %s the profile would be taken for %s",
               format->name, trial.format->name);
    }
    result_release(&trial);
    return valid;
}

static void begin_attempt(struct converter *converter)
{
    rewind_findings(&converter->result->context.findings, &converter->before);
    renew_budget(converter->result);
    converter->output.size = 0;
    converter->output.big_endian = false;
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
        conversion->target->llvm != 0 || conversion->format == &instr_indexed_format;
    snprintf(subject, sizeof subject, depends_on_release ? "%s%s for LLVM %u" : "%s%s",
             conversion->format->name, version, fitting->release);
    report_losses(fitting,
                  conversion->target->lossy ? RULE_CONVERT_DROPPED : RULE_CONVERT_UNREPRESENTABLE,
                  subject);
}

static size_t attempt(struct converter *converter, const struct format *format)
{
    struct context *context = &converter->result->context;
    const struct format *input = converter->result->format;
    const unsigned llvm = converter->target.llvm;
    begin_attempt(converter);
    const char *lacking = misplaced_option(&converter->target, format);
    if (lacking) {
        report(context, RULE_CONVERT_TARGET, 0, "%s has no %s", format->name, lacking);
        return FAILED;
    }
    if (keeps_layout(converter, format)) {
        if (format->encode(context, format, &converter->output) &&
            check_output(converter, format)) {
            return 0;
        }
        /* What no release reads, a fresh layout may mend. */
        begin_attempt(converter);
    }
    struct conversion conversion = {
        .context = context,
        .input = input,
        .origin = &converter->origin,
        .target = &converter->target,
        .format = format,
        .allowed = llvm != 0 ? RELEASES(llvm, llvm) : ALL_RELEASES,
        .fitting = {.context = context},
    };
    if (!converter->origin.format->family->convert(&conversion, &converter->output)) {
        arena_clear(&context->scratch);
        return FAILED;
    }
    name_losses(&conversion);
    return check_output(converter, format) ? conversion.fitting.losses.count : FAILED;
}

/* The input's own format unless another loses less. */
static size_t attempt_nearest(struct converter *converter)
{
    const struct format *own = converter->origin.format;
    const struct format *best = own;
    const struct format *last = own;
    size_t fewest = attempt(converter, own);
    for (const struct format *const *other = own->family->fallbacks; *other && fewest > 0;
         other++) {
        if (*other != own && !converter->result->context.budget.exhausted) {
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
    if (!own->family) {
        report(context, RULE_CONVERT_TARGET, 0,
               "ELF files are not rewritten; dump their probes instead");
        return NULL;
    }
    if (!name) {
        return own;
    }
    for (const struct format *const *format = own->family->formats; *format; format++) {
        if (strcmp(name, (*format)->name) == 0) {
            return *format;
        }
    }
    if (own == &memprof_raw_format && (strcmp(name, instr_indexed_format.name) == 0 ||
                                       strcmp(name, memprof_yaml_format.name) == 0)) {
        report(context, RULE_CONVERT_SYMBOLS, 0,
               "to become %s, a raw MemProf dump needs symbolisation with the profiled binary",
               name);
    } else {
        report(context, RULE_CONVERT_TARGET, 0, "%s is not a format of the family of %s",
               quote(bytes_of_string(name)).text, own->name);
    }
    return NULL;
}

static bool convert(struct converter *converter)
{
    struct context *context = &converter->result->context;
    const struct profcheck_target *target = &converter->target;
    if (target->format && strcmp(target->format, DUMP_FORMAT_NAME) == 0) {
        return write_dump(converter->result, PROFCHECK_CBOR, &converter->output);
    }
    if (target->llvm != 0 && !releases_include(ALL_RELEASES, target->llvm)) {
        report(context, RULE_CONVERT_TARGET, 0, "LLVM %u is not a known release", target->llvm);
        return false;
    }
    const struct format *format = find_format(context, converter->origin.format, target->format);
    if (!format) {
        return false;
    }
    converter->before = mark_findings(&context->findings);
    const size_t losses = target->llvm != 0 && !target->format ? attempt_nearest(converter)
                                                               : attempt(converter, format);
    return losses == 0 || (losses != FAILED && target->lossy);
}

bool profcheck_convert(profcheck_result *result, const struct profcheck_target *target,
                       struct profcheck_output *output)
{
    *output = (struct profcheck_output){0};
    begin_operation(result);
    result->was_converted = true;
    result->before_conversion = mark_findings(&result->context.findings);
    struct converter converter = {
        .result = result, .origin = result->origin, .output = writer_in(&result->output)};
    copy_sized(&converter.target, sizeof converter.target, target,
               target ? target->struct_size : 0);

    const struct bytes file = result->context.file;
    const bool is_ready = needs_salvage(result)
                              ? converter.target.salvage && salvage_file(result, &converter.origin)
                              : is_well_formed(result);
    const bool done = is_ready && convert(&converter);
    result->context.file = file;
    if (!end_operation(result) || !done) {
        return false;
    }
    *output = (struct profcheck_output){converter.output.data, converter.output.size};
    return true;
}
