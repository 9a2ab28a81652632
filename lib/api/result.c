/* A result's life, and what the public interface reads from its check. */
#include "lib/api/result.h"

#include <stdlib.h>

profcheck_result *new_result(struct input input, const struct profcheck_options *options)
{
    profcheck_result *result = calloc(1, sizeof *result);
    if (result) {
        result->unlimited = budget_unlimited();
        result->retired = arena_on(&result->unlimited);
        checked_begin(&result->checked, input, options);
    }
    return result;
}

const struct operation *operation_at(const profcheck_result *result, size_t index)
{
    const struct operation *const operations[] = {
        &result->checked.check, &result->preparation, &result->merging,   &result->query,
        &result->listing,       &result->outlining,   &result->comparing, &result->writing};
    return index < COUNT_OF(operations) ? operations[index] : NULL;
}

void restart_operation(profcheck_result *result, struct operation *operation)
{
    if (operation->context.findings.listed.count > 0) {
        arena_take_over(&result->retired, &operation->kept);
    }
    operation_release(operation);
    begin_operation_on(&result->checked, operation);
}

struct writer begin_output(profcheck_result *result, struct budget *budget)
{
    arena_clear(&result->output);
    result->output = arena_on(budget);
    return writer_in(&result->output);
}

void profcheck_free(profcheck_result *result)
{
    if (result) {
        arena_clear(&result->output);
        arena_clear(&result->retired);
        operation_release(&result->writing);
        operation_release(&result->comparing);
        operation_release(&result->outlining);
        operation_release(&result->listing);
        operation_release(&result->query);
        operation_release(&result->merging);
        substitutes_release(&result->substitutes);
        operation_release(&result->preparation);
        checked_release(&result->checked);
        free(result);
    }
}

bool profcheck_system_refused(const profcheck_result *result)
{
    bool refused = false;
    for (size_t i = 0; operation_at(result, i); i++) {
        refused |= operation_at(result, i)->budget.system_refused;
    }
    return refused;
}

static bool shows_output(const profcheck_result *result)
{
    return result->converted.format && result->checked.source->shows_output;
}

static const struct compatibility *compatibility_of(const profcheck_result *result)
{
    return shows_output(result) ? &result->converted.compatibility
                                : &check_of(&result->checked)->compatibility;
}

const char *profcheck_format(const profcheck_result *result)
{
    const struct format *format =
        shows_output(result) ? result->converted.format : result->checked.format;
    const struct source *source = result->checked.source;
    return format ? format->name : (source ? source->name : NULL);
}

bool profcheck_format_version(const profcheck_result *result, uint32_t *version)
{
    const struct compatibility *stated = compatibility_of(result);
    *version = stated->version;
    return stated->has_version;
}

bool profcheck_memprof_version(const profcheck_result *result, uint32_t *version)
{
    const struct compatibility *stated = compatibility_of(result);
    *version = stated->section_version;
    return stated->has_section_version;
}

bool profcheck_llvm_reads(const profcheck_result *result, unsigned major)
{
    return is_well_formed(&result->checked) &&
           releases_include(compatibility_of(result)->readers, major);
}

const struct profcheck_comparison *profcheck_comparison(const profcheck_result *result)
{
    return result->checked.was_matched ? &result->checked.match.comparison : NULL;
}

const struct profcheck_stale_function *profcheck_stale_function_at(const profcheck_result *result,
                                                                   size_t index)
{
    const struct match *match = &result->checked.match;
    return index < match->stale_functions.count ? &match->stale_functions.items[index] : NULL;
}

const struct profcheck_matched_binary *profcheck_matched_binary_at(const profcheck_result *result,
                                                                   size_t index)
{
    const struct match *match = &result->checked.match;
    return index < match->matched.count ? &match->matched.items[index] : NULL;
}

const char *profcheck_build_id_at(const profcheck_result *result, size_t index)
{
    const struct match *match = &result->checked.match;
    const struct description *description = &check_of(&result->checked)->description;
    if (result->checked.was_matched) {
        return index < match->build_ids.count ? match->build_ids.items[index] : NULL;
    }
    return index < description->build_ids.count ? description->build_ids.items[index] : NULL;
}

const char *profcheck_container(const profcheck_result *result)
{
    return result->checked.container ? container_name(result->checked.container) : NULL;
}

enum profcheck_binary_role profcheck_binary_role(const profcheck_result *result)
{
    const struct binary *binary = result->checked.binary;
    if (!binary || !is_well_formed(&result->checked)) {
        return PROFCHECK_NOT_OPENED;
    }
    const struct object_file *file = binary->file;
    if (file->objects.count == 0 || file->objects.items[0].is_relocatable ||
        file->container->kind == CONTAINER_COVMAPPING) {
        return PROFCHECK_UNLINKED;
    }
    return binary->parts.count > 0 ? PROFCHECK_INSTRUMENTED_PROGRAM : PROFCHECK_PLAIN_PROGRAM;
}

const char *profcheck_trait_at(const profcheck_result *result, size_t index)
{
    const struct description *description = &check_of(&result->checked)->description;
    return index < description->traits.count ? description->traits.items[index] : NULL;
}

const struct profcheck_total *profcheck_total_at(const profcheck_result *result, size_t index)
{
    const struct description *description = &check_of(&result->checked)->description;
    return index < description->totals.count ? &description->totals.items[index] : NULL;
}

const struct profcheck_section *profcheck_section_at(const profcheck_result *result, size_t index)
{
    const struct description *description = &check_of(&result->checked)->description;
    return index < description->sections.count ? &description->sections.items[index] : NULL;
}
