#include "lib/check/operation.h"

enum { DEFAULT_MAX_FINDINGS = 100 };
#define MIB (UINT64_C(1) << 20)

/* Each default is a base, plus so much for each byte of the file. */
static const struct {
    uint64_t base;
    uint64_t per_byte;
    enum rule rule;
    const char *what;
    const char *option;
    uint64_t free_bytes; /* of the file, which add nothing */
} limits[RESOURCE_COUNT] = {
    [RESOURCE_MEMORY] = {1024 * MIB, 64, RULE_LIMIT_MEMORY, "bytes of memory", "--max-memory", 0},
    [RESOURCE_INFLATED] = {256 * MIB, 64, RULE_LIMIT_INFLATED, "inflated bytes", "--max-inflated",
                           0},
    [RESOURCE_WORK] = {256 * MIB, 64, RULE_LIMIT_WORK, "units of work", "--max-work", 0},
    [RESOURCE_NESTING] = {1000, 0, RULE_LIMIT_NESTING, "levels of nesting", "--max-nesting", 0},
    [RESOURCE_EXPANSION] = {800 * MIB, 2048, RULE_LIMIT_EXPANSION, "units of expansion in LLVM",
                            "--max-expansion", MIB},
};

void settings_init(struct settings *settings, const struct profcheck_options *options)
{
    *settings = (struct settings){.options = *options};
    for (const char *const *id = options->ignored_rules; id && *id; id++) {
        const struct profcheck_rule *rule = find_rule(*id);
        if (rule && rule->verdict == PROFCHECK_VALID) {
            settings->ignored[rule - rule_catalogue] = true;
        }
    }
    if (options->hash_seed == 0) {
        /* Address-space randomisation gives a seed without a system call or global state. */
        settings->options.hash_seed = (uint64_t)(uintptr_t)settings ^ (uint64_t)(uintptr_t)&options
                                                                          << 20;
    }
    if (options->max_findings == 0) {
        settings->options.max_findings = DEFAULT_MAX_FINDINGS;
    }
}

static struct budget budget_for(const struct profcheck_options *options, uint64_t file_size)
{
    const uint64_t chosen[RESOURCE_COUNT] = {
        [RESOURCE_MEMORY] = options->max_memory,       [RESOURCE_INFLATED] = options->max_inflated,
        [RESOURCE_WORK] = options->max_work,           [RESOURCE_NESTING] = options->max_nesting,
        [RESOURCE_EXPANSION] = options->max_expansion,
    };
    struct budget budget = {0};
    for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
        const uint64_t free_bytes = limits[resource].free_bytes;
        uint64_t limit = 0;
        if (__builtin_mul_overflow(limits[resource].per_byte,
                                   file_size > free_bytes ? file_size - free_bytes : 0, &limit)) {
            limit = UINT64_MAX;
        }
        add_saturating(&limit, limits[resource].base);
        budget.limit[resource] = chosen[resource] != 0 ? chosen[resource] : limit;
    }
    return budget;
}

void operation_begin(struct operation *operation, const struct settings *settings,
                     const struct input *input)
{
    *operation = (struct operation){
        .budget = budget_for(&settings->options, input->size),
        .kept = arena_on(&operation->budget),
        .scratch = arena_on(&operation->budget),
        .context =
            {
                .input = input,
                .budget = &operation->budget,
                .arena = &operation->scratch,
                .kept = &operation->kept,
                .zlib = &operation->zlib,
                .hash_seed = settings->options.hash_seed,
                .findings.policy = {.max_listed = settings->options.max_findings,
                                    .ignored = settings->ignored,
                                    .demangle = settings->options.demangle},
                .compatibility.readers = ALL_RELEASES,
            },
    };
}

void operation_rescale(struct operation *operation, const struct settings *settings, uint64_t size)
{
    const struct budget scaled = budget_for(&settings->options, size);
    memcpy(operation->budget.limit, scaled.limit, sizeof scaled.limit);
}

bool operation_end(struct operation *operation)
{
    struct context *context = &operation->context;
    const struct budget *budget = &operation->budget;
    now_at_whole_file(context);
    zlib_release(&operation->zlib);
    arena_clear(&operation->scratch);
    context->facts.provenance = (struct provenance){0};
    if (budget->system_refused) {
        report_ending(context, RULE_LIMIT_MEMORY,
                      "the system has no more memory to give, although --max-memory allows it");
    } else if (budget->exhausted) {
        report_ending(context, limits[budget->lacking].rule,
                      "the file needs more than %" PRIu64 " %s, the limit that %s sets",
                      budget->limit[budget->lacking], limits[budget->lacking].what,
                      limits[budget->lacking].option);
    }
    return !budget->exhausted;
}

void operation_release(struct operation *operation)
{
    arena_clear(&operation->kept);
}

void operation_allow_for(struct operation *operation, const struct settings *settings,
                         uint64_t expansion)
{
    /* A model and its output, each in a list that may have just doubled. */
    enum { TIMES = 4 };
    const uint64_t more = expansion < UINT64_MAX / TIMES ? TIMES * expansion : UINT64_MAX;
    uint64_t *limit = operation->budget.limit;
    add_saturating(&limit[RESOURCE_MEMORY], settings->options.max_memory == 0 ? more : 0);
    add_saturating(&limit[RESOURCE_WORK], settings->options.max_work == 0 ? more : 0);
}
