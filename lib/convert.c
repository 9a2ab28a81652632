/* Encodes a file afresh from its decoded content. */
#include "codecs/core/escape.h"
#include "lib/result.h"

static bool check_target(profcheck_result *result, const struct profcheck_target *target)
{
    struct context *context = &result->context;
    const char *name = result->format->name;
    if (result->format->is_embedded) {
        report(context, RULE_CONVERT_TARGET, 0,
               "ELF files are not rewritten; dump their probes instead");
        return false;
    }
    if (target->format && strcmp(target->format, name) != 0) {
        report(context, RULE_CONVERT_TARGET, 0, "%s cannot be converted to %s, only to %s", name,
               quote(bytes_of_string(target->format)).text, name);
        return false;
    }
    if (target->version != 0 && target->version != context->compatibility.version) {
        report(context, RULE_CONVERT_TARGET, 0,
               "this %s file cannot be converted to version %u; it can only keep its own", name,
               target->version);
        return false;
    }
    return true;
}

static const struct profcheck_finding *deciding_finding(const profcheck_result *result)
{
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (finding->rule->verdict == profcheck_verdict(result)) {
            break;
        }
    }
    return finding;
}

static bool check_output(profcheck_result *result, struct bytes encoded, unsigned llvm)
{
    struct profcheck_options options = result->options;
    options.llvm = llvm;
    options.describe = false;
    profcheck_result trial = {0};
    result_init(&trial, encoded, &options);
    check_file(&trial);
    end_operation(&trial);

    const bool valid = profcheck_verdict(&trial) == PROFCHECK_VALID;
    if (trial.context.budget.exhausted) {
        budget_exhaust_like(&result->context.budget, &trial.context.budget);
    } else if (!valid) {
        const struct profcheck_finding *cause = deciding_finding(&trial);
        report(&result->context, RULE_CONVERT_OUTPUT, 0, "the output would be %s (%s): %s",
               profcheck_verdict_name(profcheck_verdict(&trial)), cause->rule->id, cause->message);
    }
    result_release(&trial);
    return valid;
}

bool profcheck_convert(profcheck_result *result, const struct profcheck_target *target,
                       struct profcheck_output *output)
{
    *output = (struct profcheck_output){0};
    if (!is_well_formed(result)) {
        return false;
    }
    struct profcheck_target wanted;
    copy_sized(&wanted, sizeof wanted, target, target ? target->struct_size : 0);
    begin_operation(result);

    const struct format *format = result->format;
    struct writer writer = writer_in(&result->output);
    bool done =
        check_target(result, &wanted) && format->encode(&result->context, format->codec, &writer);
    /* The model is not needed while the output is checked. */
    arena_clear(&result->context.scratch);
    done = done && check_output(result, writer_bytes(&writer), wanted.llvm);
    if (!end_operation(result) || !done) {
        return false;
    }
    *output = (struct profcheck_output){writer.data, writer.size};
    return true;
}
