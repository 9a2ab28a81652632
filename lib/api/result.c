/* A result's life, its limits, and what the public interface reads from it. */
#include "lib/api/result.h"

#include "codecs/llvm/zlib.h"

#include <stdlib.h>

enum { DEFAULT_MAX_FINDINGS = 100 };

#define MIB (UINT64_C(1) << 20)

/* Each default is a base, plus so much for each byte of the file. */
static const struct {
    uint64_t base;
    uint64_t per_byte;
    enum rule rule;
    const char *what;
    const char *option;
} limits[RESOURCE_COUNT] = {
    [RESOURCE_MEMORY] = {1024 * MIB, 64, RULE_LIMIT_MEMORY, "bytes of memory", "--max-memory"},
    [RESOURCE_INFLATED] = {256 * MIB, 64, RULE_LIMIT_INFLATED, "inflated bytes", "--max-inflated"},
    [RESOURCE_WORK] = {256 * MIB, 64, RULE_LIMIT_WORK, "units of work", "--max-work"},
    [RESOURCE_NESTING] = {1000, 0, RULE_LIMIT_NESTING, "levels of nesting", "--max-nesting"},
};

void copy_sized(void *to, size_t our_size, const void *from, size_t their_size)
{
    memset(to, 0, our_size);
    if (from) {
        memcpy(to, from, their_size < our_size ? their_size : our_size);
    }
}

void result_set_size(profcheck_result *result, uint64_t size)
{
    const struct profcheck_options *options = &result->options;
    struct context *context = &result->context;
    context->source.size = size;
    const uint64_t chosen[RESOURCE_COUNT] = {
        [RESOURCE_MEMORY] = options->max_memory,
        [RESOURCE_INFLATED] = options->max_inflated,
        [RESOURCE_WORK] = options->max_work,
        [RESOURCE_NESTING] = options->max_nesting,
    };
    for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
        context->budget.limit[resource] =
            chosen[resource] != 0 ? chosen[resource]
                                  : limits[resource].base + limits[resource].per_byte * size;
    }
}

static void ignore_warnings(struct context *context, const char *const *ids)
{
    for (; ids && *ids; ids++) {
        const struct profcheck_rule *rule = profcheck_rule_named(*ids);
        if (rule && rule->verdict == PROFCHECK_VALID) {
            context->ignored[rule - rule_catalogue] = true;
        }
    }
}

void result_init(profcheck_result *result, struct bytes file,
                 const struct profcheck_options *options)
{
    copy_sized(&result->options, sizeof result->options, options,
               options ? options->struct_size : 0);
    result->options.struct_size = sizeof result->options;
    options = &result->options;

    struct context *context = &result->context;
    result_set_size(result, file.size);
    context->file = file;
    context->kept = arena_on(&context->budget);
    context->scratch = arena_on(&context->budget);
    result->output = arena_on(&context->budget);

    /* Address-space randomisation gives a seed without a system call or global state. */
    context->hash_seed = options->hash_seed != 0
                             ? options->hash_seed
                             : (uint64_t)(uintptr_t)result ^ (uint64_t)(uintptr_t)&options << 20;
    context->findings.max_listed =
        options->max_findings != 0 ? options->max_findings : DEFAULT_MAX_FINDINGS;
    context->compatibility.wanted = options->llvm;
    context->compatibility.readers = ALL_RELEASES;
    context->description.wanted = options->describe;
    ignore_warnings(context, options->ignored_rules);
}

void result_release(profcheck_result *result)
{
    arena_clear(&result->output);
    arena_clear(&result->context.kept);
}

void renew_budget(profcheck_result *result)
{
    result->context.budget.spent[RESOURCE_INFLATED] = 0;
    result->context.budget.spent[RESOURCE_WORK] = 0;
}

void begin_operation(profcheck_result *result)
{
    if (result->was_converted && !result->context.budget.exhausted) {
        rewind_findings(&result->context.findings, &result->before_conversion);
    }
    result->was_converted = false;
    arena_clear(&result->output);
    result->output = arena_on(&result->context.budget);
    renew_budget(result);
}

bool end_operation(profcheck_result *result)
{
    struct context *context = &result->context;
    const struct budget *budget = &context->budget;
    now_at_whole_file(context);
    zlib_release(context);
    arena_clear(&context->scratch);
    context->description.wanted = false;
    context->wants_build_ids = false;

    if (budget->system_refused) {
        report_ending(context, RULE_LIMIT_MEMORY,
                      "the system has no more memory to give, although --max-memory allows it");
    } else if (budget->exhausted) {
        report_ending(context, limits[budget->lacking].rule,
                      "the file needs more than %ju %s, the limit that %s sets",
                      budget->limit[budget->lacking], limits[budget->lacking].what,
                      limits[budget->lacking].option);
    }
    return !budget->exhausted;
}

bool write_document(struct writer *writer, const struct node *root,
                    enum profcheck_encoding encoding)
{
    if (!writer_failed(writer)) {
        (encoding == PROFCHECK_CBOR ? write_cbor : write_json)(writer, root);
    }
    return !writer_failed(writer);
}

bool output_document(profcheck_result *result, const struct node *root,
                     enum profcheck_encoding encoding, struct profcheck_output *output)
{
    struct writer writer = writer_in(&result->output);
    const bool written = write_document(&writer, root, encoding);
    *output = (struct profcheck_output){writer.data, written ? writer.size : 0};
    return written;
}

void profcheck_free(profcheck_result *result)
{
    if (result) {
        result_release(result);
        free(result);
    }
}

enum profcheck_verdict profcheck_verdict(const profcheck_result *result)
{
    return result->context.findings.verdict;
}

const char *profcheck_format(const profcheck_result *result)
{
    return result->format ? result->format->name : NULL;
}

bool profcheck_format_version(const profcheck_result *result, uint32_t *version)
{
    *version = result->context.compatibility.version;
    return result->context.compatibility.has_version;
}

bool profcheck_memprof_version(const profcheck_result *result, uint32_t *version)
{
    *version = result->context.memprof_version;
    return result->context.has_memprof_version;
}

bool profcheck_llvm_reads(const profcheck_result *result, unsigned major)
{
    return is_well_formed(result) && releases_include(result->context.compatibility.readers, major);
}

const struct profcheck_finding *profcheck_finding_at(const profcheck_result *result, size_t index)
{
    return finding_at(&result->context.findings, index);
}

const struct profcheck_finding *first_error(const profcheck_result *result)
{
    const enum profcheck_verdict verdict = profcheck_verdict(result);
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; verdict != PROFCHECK_VALID && (finding = profcheck_finding_at(result, i)) &&
                       finding->rule->verdict != verdict;
         i++) {
    }
    return finding;
}

uint64_t profcheck_findings_omitted(const profcheck_result *result)
{
    return result->context.findings.omitted;
}

const struct profcheck_comparison *profcheck_comparison(const profcheck_result *result)
{
    return result->was_compared ? &result->comparison : NULL;
}

const struct profcheck_stale_function *profcheck_stale_function_at(const profcheck_result *result,
                                                                   size_t index)
{
    return index < result->stale_functions.count ? &result->stale_functions.items[index] : NULL;
}

const char *profcheck_trait_at(const profcheck_result *result, size_t index)
{
    const struct description *description = &result->context.description;
    return index < description->traits.count ? description->traits.items[index] : NULL;
}

const struct profcheck_total *profcheck_total_at(const profcheck_result *result, size_t index)
{
    const struct description *description = &result->context.description;
    return index < description->totals.count ? &description->totals.items[index] : NULL;
}

const struct profcheck_section *profcheck_section_at(const profcheck_result *result, size_t index)
{
    const struct description *description = &result->context.description;
    return index < description->sections.count ? &description->sections.items[index] : NULL;
}
