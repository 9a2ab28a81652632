/* The functions that make a result. */
#include "codecs/report/escape.h"
#include "lib/api/cache.h"
#include "lib/api/result.h"
#include "lib/api/sized.h"
#include "lib/check/advice.h"
#include "lib/query/functions.h"

static profcheck_result *result_of(struct input input, const struct profcheck_options *given,
                                   void (*examine)(struct checked *))
{
    struct profcheck_options options;
    const bool is_understood = import_sized(&options, sizeof options, given);
    profcheck_result *result = new_result(input, &options);
    if (!result) {
        return NULL;
    }
    if (is_understood) {
        examine_with_cache(&result->checked, examine);
        check_expectation(&result->checked);
        result->outlook = outlook_of_file(&result->checked);
        result->functions = describe_activity(&result->checked, &result->listing);
        improve_hints(&result->checked, &result->checked.check.context, options.llvm);
    } else {
        report_unknown_field(&result->checked.check.context, "profcheck_options",
                             given->struct_size);
    }
    checked_end(&result->checked);
    return result;
}

static const struct binary *binary_of(const profcheck_result *opened)
{
    const bool is_usable =
        opened && check_of(&opened->checked)->findings.verdict == PROFCHECK_VALID;
    return is_usable ? opened->checked.binary : NULL;
}

void add_candidates_of_options(struct checked *checked)
{
    const struct profcheck_options *options = &checked->settings.options;
    for (size_t i = 0; i < options->binary_count; i++) {
        add_candidate(checked, binary_of(options->binaries[i].opened), options->binaries[i].path,
                      i);
    }
    add_candidate(checked, binary_of(options->binary), NULL, options->binary_count);
}

static void match_if_asked(struct checked *checked)
{
    const struct profcheck_options *options = &checked->settings.options;
    if (!options->binary && options->binary_count == 0) {
        return;
    }
    add_candidates_of_options(checked);
    match_with_candidates(checked);
}

static void examine_anything(struct checked *checked)
{
    check_anything(checked);
    match_if_asked(checked);
}

static void examine_binary(struct checked *checked)
{
    check_binary_file(checked);
    match_if_asked(checked);
}

profcheck_result *profcheck_check(const void *data, size_t size,
                                  const struct profcheck_options *options)
{
    return result_of(input_in_memory((struct bytes){data, size}), options, examine_anything);
}

profcheck_result *profcheck_check_source(const struct profcheck_source *source,
                                         const struct profcheck_options *options)
{
    return result_of(input_in_pieces(source), options, examine_anything);
}

profcheck_result *profcheck_check_elf(const struct profcheck_source *source,
                                      const struct profcheck_options *options)
{
    return result_of(input_in_pieces(source), options, examine_binary);
}

profcheck_result *profcheck_open_binary(const struct profcheck_source *source,
                                        const struct profcheck_options *options)
{
    return result_of(input_in_pieces(source), options, open_for_matching);
}

profcheck_result *profcheck_open_dump(const void *data, size_t size,
                                      const struct profcheck_options *options)
{
    return result_of(input_in_memory((struct bytes){data, size}), options, check_dump);
}

profcheck_result *profcheck_refuse(const char *rule_id, const char *message)
{
    const struct profcheck_rule *rule = find_rule(rule_id);
    profcheck_result *result = rule && rule->verdict != PROFCHECK_VALID
                                   ? new_result((struct input){0}, &(struct profcheck_options){0})
                                   : NULL;
    if (result) {
        char escaped[MESSAGE_SIZE];
        escape_text(escaped, sizeof escaped, bytes_of_string(message));
        report_ending(&result->checked.check.context, (enum rule)(rule - rule_catalogue), "%s",
                      escaped);
    }
    return result;
}
