#include "lib/families/memprof_raw/symbolised.h"

#include "lib/families/function_list.h"
#include "lib/families/instr/combined.h"
#include "validators/match/heap.h"

bool load_symbolised(const struct match *match, struct context *context,
                     struct memprof_content *content)
{
    struct arena scratch = arena_on(context->budget);
    struct context loading = context_fork_quietly(context, &scratch);
    memprof_raw_profiles profiles = {0};
    const bool loaded = memprof_raw_load(&loading, &profiles) &&
                        memprof_symbolise(&loading, &profiles, match->program, content);
    arena_clear(&scratch);
    return loaded;
}

void list_symbolised_functions(struct context *context, void *profiles, struct binary_names *names,
                               struct function_list *list)
{
    struct context quiet = context_fork_quietly(context, context->arena);
    struct memprof_content content = {.arena = context->arena};
    const struct loaded_program *program = names->match->program;
    if (program && memprof_symbolise(&quiet, profiles, program, &content)) {
        list_allocating_functions(context, &content, names, list);
    }
}

static bool has_histograms(const struct memprof_content *content)
{
    for (size_t i = 0; i < content->sites.count; i++) {
        const struct mib *mib = content->sites.items[i].mib;
        if (mib && mib->value[PROFCHECK_MIB_ACCESS_HISTOGRAM_SIZE] > 0) {
            return true;
        }
    }
    return false;
}

static void *load(const struct match *match, struct context *context,
                  const struct profcheck_target *target)
{
    if (!match->program) {
        report_no_symbols(match, context);
        return NULL;
    }
    struct combined_model *model = arena_alloc(context->arena, 1, sizeof *model);
    if (!model) {
        return NULL;
    }
    struct memprof_content *content = &model->memprof.content;
    combined_init(context, model);
    model->has_memprof = true;
    if (!load_symbolised(match, context, content)) {
        return NULL;
    }
    const bool is_for_older =
        target->llvm != 0 && !releases_include(memprof_histograms.readers, target->llvm);
    if (has_histograms(content)) {
        report(context, RULE_CONVERT_HISTOGRAMS, 0,
               "the dump has access histograms, for which no symbolised format has room");
    } else if (is_for_older && schema_has(&content->schema, PROFCHECK_MIB_ACCESS_HISTOGRAM)) {
        /* The fields of histograms say nothing then, so to go without them is no loss. */
        content->schema = schema_until(PROFCHECK_MIB_MAX_LIFETIME_ACCESS_DENSITY);
    }
    return model;
}

const struct symbolising_ops memprof_symbolising_ops = {
    .origin = {.format = &memprof_yaml_format, .readers = ALL_RELEASES, .has_guest = true},
    .usual = &instr_indexed_format,
    .load = load,
};
