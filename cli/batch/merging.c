#include "cli/batch/merging.h"

struct merging merging_begin(const struct arguments *arguments)
{
    return (struct merging){.merge = arguments->command == MERGE
                                         ? need_memory(profcheck_merge_new(&arguments->options))
                                         : NULL};
}

static bool shapes_agree(const struct batch_settings *settings)
{
    pthread_mutex_lock(settings->shapes_lock);
    const bool agree = profcheck_shapes_agree(settings->shapes);
    pthread_mutex_unlock(settings->shapes_lock);
    return agree;
}

void merging_add(struct merging *merging, const struct batch_settings *settings,
                 const struct outcome *outcome)
{
    if (!merging->merge || merging->has_failed || outcome->status != EXIT_ALL_VALID) {
        return;
    }
    merging->kind = merging->kind != 0 ? merging->kind : outcome->kind;
    /* A refusal stays with a result, so the merge is not offered what only the vote may refuse. */
    if (profcheck_merges_with(outcome->kind, merging->kind)) {
        merging->has_failed =
            !shapes_agree(settings) ||
            !profcheck_merge_add(merging->merge, outcome->file.result, outcome->weight);
    }
}

profcheck_merge *merging_restart_if_wrong(struct merging *merging,
                                          const struct batch_settings *settings,
                                          profcheck_kind majority)
{
    if (!merging->merge || merging->kind == 0 ||
        (!merging->has_failed && profcheck_merges_with(merging->kind, majority) &&
         shapes_agree(settings))) {
        return NULL;
    }
    profcheck_free(merging_end(merging));
    *merging = merging_begin(settings->arguments);
    return merging->merge;
}

profcheck_result *merging_end(struct merging *merging)
{
    profcheck_result *sum = merging->merge ? profcheck_merge_finish(merging->merge) : NULL;
    *merging = (struct merging){0};
    return sum;
}
