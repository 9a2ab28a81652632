/* Lists the functions of an instrumentation profile. */
#include "codecs/instr/indexed/tally.h"
#include "codecs/instr/transform/fit.h"
#include "lib/families/function_list.h"
#include "lib/families/instr/combined.h"

struct lister {
    struct arena *arena;
    const struct instr_content *content;
    const char **names; /* by symbol, once asked for */
    struct binary_names *in_binaries;
};

static const char *name_at(const struct lister *lister, size_t symbol)
{
    if (!lister->names[symbol]) {
        lister->names[symbol] =
            printable_name(lister->arena, lister->content->names.symbols.items[symbol].name);
    }
    return lister->names[symbol];
}

static const char *target_name(const struct lister *lister, uint64_t hash)
{
    const size_t symbol = symbols_find(&lister->content->names, hash);
    if (symbol != NO_INDEX) {
        return name_at(lister, symbol);
    }
    return hash != 0 ? printable_guid(lister->in_binaries, hash) : NULL;
}

static void list_calls(const struct lister *lister, const struct value_sites *sites,
                       struct profcheck_function *shown)
{
    struct profcheck_call *calls =
        sites->value_count > 0 ? arena_alloc(lister->arena, sites->value_count, sizeof *calls)
                               : NULL;
    for (size_t site = 0; calls && site < sites->site_count; site++) {
        for (size_t n = 0; n < sites->site_sizes[site]; n++) {
            const struct value *value = &sites->values[shown->call_count];
            calls[shown->call_count++] = (struct profcheck_call){
                {.line = (uint32_t)site}, target_name(lister, value->value), value->count};
        }
    }
    shown->calls = calls;
}

static struct listed_function listed(const struct lister *lister,
                                     const struct instr_function *function)
{
    const struct numbers counters = function->counters;
    const uint64_t guid = name_of(lister->content, function)->hash;
    /* A mark for warm or hot stands in the place of counts. */
    const bool is_marked = counters.items[0] >= SMALLEST_PSEUDO_COUNT;
    struct listed_function entry = {
        .shown = {.name = name_at(lister, function->name),
                  .guid = guid,
                  .hash = function->hash,
                  .counters = is_marked
                                  ? arena_alloc(lister->arena, counters.count, sizeof(uint64_t))
                                  : arena_copy(lister->arena, counters.items, counters.count,
                                               sizeof(uint64_t)),
                  .counter_count = counters.count},
        .id = guid,
        .shape = counters.count,
        .is_second_stage = (lister->content->flags & FLAG_CONTEXT_SENSITIVE) &&
                           (function->hash & CONTEXT_SENSITIVE_HASH_BIT),
    };
    for (size_t i = 0; !is_marked && i < counters.count; i++) {
        keep_larger(&entry.shown.hotness, counters.items[i]);
        add_saturating(&entry.shown.total, counters.items[i]);
    }
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        entry.shape = scatter_widely(entry.shape, extras_of(function)->values[kind].site_count);
    }
    entry.ran = is_marked || entry.shown.total > 0;
    list_calls(lister, &extras_of(function)->values[VALUE_CALL_TARGET], &entry.shown);
    return entry;
}

static const char *unit_of(uint64_t flags)
{
    if (flags & FLAG_BYTE_COVERAGE) {
        return flags & FLAG_IR ? "IR-level one-byte coverage" : "front-end one-byte coverage";
    }
    return flags & FLAG_IR ? "IR-level counts" : "front-end counts";
}

void list_combined_functions(struct context *context, void *erased, struct binary_names *names,
                             struct function_list *list)
{
    struct combined_model *model = erased;
    struct instr_content *content = &model->instr.content;
    if (model->has_memprof && content->functions.count == 0) {
        list_allocating_functions(context, &model->memprof.content, names, list);
        return;
    }
    const struct instr_room everything = {.flags = UINT64_MAX,
                                          .value_kinds = VALUE_KIND_COUNT,
                                          .sites = SIZE_MAX,
                                          .records_once = true};
    struct context quiet = context_fork_quietly(context, context->arena);
    struct fitting fitting = {.context = &quiet, .release = PROFCHECK_NEWEST_LLVM};
    const struct lister lister = {
        context->kept, content,
        arena_alloc(context->arena, content->names.symbols.count, sizeof(const char *)), names};
    if (!lister.names || !instr_fit(&fitting, content, everything)) {
        return;
    }
    list->unit = unit_of(content->flags);
    for (size_t i = 0; i < content->functions.count && !context->budget->exhausted; i++) {
        const struct listed_function entry = listed(&lister, &content->functions.items[i]);
        (void)LIST_PUSH(context->kept, &list->functions, entry);
    }
}
