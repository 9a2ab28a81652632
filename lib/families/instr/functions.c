/* Lists the functions of an instrumentation profile. */
#include "codecs/instr/indexed/tally.h"
#include "codecs/instr/transform/fit.h"
#include "lib/families/function_list.h"
#include "lib/families/instr/combined.h"

struct lister {
    struct context *context;
    const struct instr_content *content;
    struct function_list *list;
    bool names_last; /* as long as the list */
    size_t last_symbol;
    const char *last_name;
    const char **names; /* by symbol, once asked for; NULL unless the calls are wanted */
    struct binary_names *in_binaries;
};

static const char *name_at(const struct lister *lister, size_t symbol)
{
    if (!lister->names[symbol]) {
        lister->names[symbol] = printable_name(lister->context->kept,
                                               lister->content->names.symbols.items[symbol].name);
    }
    return lister->names[symbol];
}

/* The records of one name come together, and share its copy. */
static const char *own_name(struct lister *lister, const struct instr_function *function)
{
    if (lister->names) {
        return name_at(lister, function->name);
    }
    if (!lister->last_name || lister->last_symbol != function->name) {
        lister->last_symbol = function->name;
        lister->last_name =
            printable_name(lister->context->kept, name_of(lister->content, function)->name);
    }
    return lister->last_name;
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
        sites->value_count > 0
            ? arena_alloc(lister->context->kept, sites->value_count, sizeof *calls)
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

static struct idle_function outline_of_function(const struct instr_content *content,
                                                const struct instr_function *function)
{
    const struct hashed_name *name = name_of(content, function);
    struct idle_function outline = {
        name->name, name->hash, function->hash, function->counters.count,
        (content->flags & FLAG_CONTEXT_SENSITIVE) && (function->hash & CONTEXT_SENSITIVE_HASH_BIT)};
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        outline.shape = scatter_widely(outline.shape, extras_of(function)->values[kind].site_count);
    }
    return outline;
}

struct heat {
    uint64_t hotness;
    uint64_t total;
    bool is_marked; /* as warm or hot, in the place of counts */
};

static struct heat heat_of(struct numbers counters)
{
    struct heat heat = {.is_marked = counters.items[0] >= SMALLEST_PSEUDO_COUNT};
    for (size_t i = 0; !heat.is_marked && i < counters.count; i++) {
        keep_larger(&heat.hotness, counters.items[i]);
        add_saturating(&heat.total, counters.items[i]);
    }
    return heat;
}

static void list_in_full(struct lister *lister, const struct instr_function *function,
                         struct heat heat)
{
    struct arena *arena = lister->context->kept;
    const struct numbers counters = function->counters;
    const struct idle_function outline = outline_of_function(lister->content, function);
    struct listed_function entry = {
        .shown = {.name = own_name(lister, function),
                  .guid = outline.id,
                  .hash = function->hash,
                  .hotness = heat.hotness,
                  .total = heat.total,
                  .counters = heat.is_marked ? arena_alloc(arena, counters.count, sizeof(uint64_t))
                                             : arena_copy(arena, counters.items, counters.count,
                                                          sizeof(uint64_t)),
                  .counter_count = counters.count},
        .id = outline.id,
        .shape = outline.shape,
        .ran = heat.is_marked || heat.total > 0,
        .is_second_stage = outline.is_second_stage,
    };
    if (lister->names) {
        list_calls(lister, &extras_of(function)->values[VALUE_CALL_TARGET], &entry.shown);
    }
    (void)LIST_PUSH(arena, &lister->list->functions, entry);
}

static void list_as_idle(const struct lister *lister, const struct instr_function *function)
{
    struct arena *arena = lister->context->kept;
    struct idle_function idle = outline_of_function(lister->content, function);
    if (!lister->names_last) {
        idle.name.data = arena_copy(arena, idle.name.data, idle.name.size, 1);
    }
    (void)LIST_PUSH(arena, &lister->list->idle, idle);
}

static const char *unit_of(uint64_t flags)
{
    if (flags & FLAG_BYTE_COVERAGE) {
        return flags & FLAG_IR ? "IR-level one-byte coverage" : "front-end one-byte coverage";
    }
    return flags & FLAG_IR ? "IR-level counts" : "front-end counts";
}

static void list_content(void *state, const struct instr_content *content)
{
    enum { SLACK = 256 }; /* so that a short list is not sorted for each function */
    struct lister *lister = state;
    struct function_list *list = lister->list;
    struct budget *budget = lister->context->budget;
    list->unit = unit_of(content->flags);
    lister->last_name = NULL;
    for (size_t i = 0; i < content->functions.count && !budget->exhausted; i++) {
        const struct instr_function *function = &content->functions.items[i];
        const struct heat heat = heat_of(function->counters);
        const bool ran = heat.is_marked || heat.total > 0;
        if (list->purpose == LIST_HOTTEST && !may_be_among_hottest(list, heat.hotness)) {
            count_function(&list->left_out, ran, heat.total);
        } else if (list->purpose == LIST_FOR_COMPARING && !ran) {
            list_as_idle(lister, function);
        } else {
            list_in_full(lister, function, heat);
        }
        if (list->purpose == LIST_HOTTEST && list->functions.count > SLACK &&
            list->functions.count / 2 > list->hottest_count) {
            keep_hottest(budget, list);
        }
    }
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
                                          .any_order = true,
                                          .records_once = true};
    struct context quiet = context_fork_quietly(context, context->arena);
    struct fitting fitting = {.context = &quiet, .release = PROFCHECK_NEWEST_LLVM};
    struct lister lister = {context, content, list, .in_binaries = names};
    if (list->purpose == LIST_ALL) {
        lister.names = (const char **)arena_alloc(context->arena, content->names.symbols.count,
                                                  sizeof *lister.names);
    }
    if (instr_fit(&fitting, content, everything)) {
        list_content(&lister, content);
    }
}

/* No record of an indexed file repeats, so each can be listed as it comes. */
void list_indexed_functions(struct context *context, const struct format *format,
                            struct function_list *list)
{
    if (format != &instr_indexed_format) {
        return;
    }
    struct context loading = context_fork_quietly(context, context->arena);
    struct instr_model model = {.content = instr_content_in(&loading)};
    struct lister lister = {context, &model.content, list, .names_last = true};
    model.spill = &(struct function_spill){list_content, &lister};
    (void)!indexed_load(&loading, &model);
}
