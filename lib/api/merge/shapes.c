/* Which shape most files of a batch give each function. */
#include "codecs/report/escape.h"
#include "lib/api/merge/kind.h"

#include <stdlib.h>

struct shape_votes {
    struct function_shape shape;
    uint64_t files;
    uint64_t first_rank;
    uint64_t last_file; /* that voted for it, so that a file which repeats it votes once */
};

/* The shapes of one file, and how many files with the very same ones are still to vote. */
struct shape_list {
    const struct function_shape *items;
    size_t count;
    uint64_t seed;
    uint64_t files;
    uint64_t first_rank;
};

struct profcheck_shapes {
    struct budget budget;
    struct arena arena;
    uint64_t seed;
    uint64_t file_count;
    LIST(struct shape_votes) candidates;
    struct key_map by_shape;    /* to a candidate */
    struct key_map by_function; /* to an index into `leaders` */
    LIST(size_t) leaders;       /* the candidate with most files, for each function */
    /* While all files agree, votes decide nothing, so those of further shards wait here. */
    LIST(struct shape_list) repeated;
};

profcheck_shapes *profcheck_shapes_new(uint64_t hash_seed)
{
    profcheck_shapes *shapes = calloc(1, sizeof *shapes);
    if (shapes) {
        shapes->budget = budget_unlimited();
        shapes->arena = arena_on(&shapes->budget);
        shapes->seed = hash_seed != 0 ? hash_seed : (uint64_t)(uintptr_t)shapes;
        shapes->by_shape = key_map_in(&shapes->arena, shapes->seed);
        shapes->by_function = key_map_in(&shapes->arena, shapes->seed);
    }
    return shapes;
}

void profcheck_shapes_free(profcheck_shapes *shapes)
{
    if (shapes) {
        arena_clear(&shapes->arena);
        free(shapes);
    }
}

static bool is_ahead(const struct shape_votes *a, const struct shape_votes *b)
{
    return a->files != b->files ? a->files > b->files : a->first_rank < b->first_rank;
}

static bool vote(profcheck_shapes *shapes, const struct function_shape *shape,
                 const struct shape_list *list)
{
    const uint64_t seed = list->seed;
    const uint64_t rank = list->first_rank;
    const uint64_t function = function_key(shape, seed);
    const uint64_t sizes = (uint64_t)shape->counters << 32 | shape->bitmap_size;
    const size_t index = key_map_add(&shapes->by_shape, scatter_widely(function, seed) ^ sizes,
                                     shapes->candidates.count);
    const size_t place = key_map_add(&shapes->by_function, function, shapes->leaders.count);
    if (index == NO_INDEX || place == NO_INDEX ||
        (index == shapes->candidates.count &&
         !LIST_PUSH(&shapes->arena, &shapes->candidates,
                    (struct shape_votes){.shape = *shape, .first_rank = rank})) ||
        (place == shapes->leaders.count && !LIST_PUSH(&shapes->arena, &shapes->leaders, index))) {
        return false;
    }
    struct shape_votes *candidate = &shapes->candidates.items[index];
    candidate->files += candidate->last_file != shapes->file_count ? list->files : 0;
    candidate->last_file = shapes->file_count;
    candidate->first_rank = rank < candidate->first_rank ? rank : candidate->first_rank;
    if (is_ahead(candidate, &shapes->candidates.items[shapes->leaders.items[place]])) {
        shapes->leaders.items[place] = index;
    }
    return true;
}

static void vote_for_all(profcheck_shapes *shapes, const struct shape_list *list)
{
    shapes->file_count++;
    for (size_t i = 0; i < list->count && list->files > 0 && vote(shapes, &list->items[i], list);) {
        i++;
    }
}

static bool postpone_votes(profcheck_shapes *shapes, const struct shape_list *list)
{
    for (size_t i = 0; i < shapes->repeated.count; i++) {
        struct shape_list *known = &shapes->repeated.items[i];
        if (known->seed == list->seed && known->count == list->count &&
            memcmp(known->items, list->items, list->count * sizeof *list->items) == 0) {
            known->files++;
            known->first_rank =
                list->first_rank < known->first_rank ? list->first_rank : known->first_rank;
            return true;
        }
    }
    return false;
}

static struct shape_list shapes_of(const profcheck_shapes *shapes, const profcheck_result *result)
{
    if (profcheck_kind_of(result) == 0) {
        return (struct shape_list){0};
    }
    const struct facts *facts = &check_of(subject_of(result))->facts;
    /* Files of different kinds are not merged anyway, so they do not vote against each other. */
    const uint64_t seed = shapes->seed ^ traits_of_kind(profcheck_kind_of(result));
    return (struct shape_list){
        .items = facts->shapes.items, .count = facts->shapes.count, .seed = seed, .files = 1};
}

bool profcheck_shapes_add(profcheck_shapes *shapes, const profcheck_result *result, uint64_t rank)
{
    enum { MAX_REPEATED = 16 };
    struct shape_list list = shapes_of(shapes, result);
    list.first_rank = rank;
    if (shapes->budget.exhausted || list.count == 0 || postpone_votes(shapes, &list)) {
        return !shapes->budget.exhausted;
    }
    vote_for_all(shapes, &list);
    if (!profcheck_shapes_agree(shapes)) {
        while (shapes->repeated.count > 0) {
            vote_for_all(shapes, &shapes->repeated.items[--shapes->repeated.count]);
        }
    } else if (shapes->repeated.count < MAX_REPEATED) {
        list.items = arena_copy(&shapes->arena, list.items, list.count, sizeof *list.items);
        list.files = 0;
        (void)(list.items && LIST_PUSH(&shapes->arena, &shapes->repeated, list));
    }
    return !shapes->budget.exhausted;
}

bool profcheck_shapes_agree(const profcheck_shapes *shapes)
{
    return shapes->candidates.count == shapes->leaders.count;
}

static void report_shape(profcheck_result *result, const struct function_shape *own,
                         const struct function_shape *usual)
{
    const struct checked *checked = subject_of(result);
    struct context *context = begin_requirement(result, checked);
    const void *model =
        checked->family->merge.function_name ? load_model(checked, context, context->arena) : NULL;
    if (!checked->family->merge.function_name) {
        report(context, RULE_MERGE_SHAPE, 0,
               "the function with GUID %" PRIu64 " has %u counters here, but %u in the majority",
               own->name_hash, own->counters, usual->counters);
    } else if (model) {
        report(
            context, RULE_MERGE_SHAPE, 0,
            "function %s has %u counters and %u bytes of MC/DC bitmap here, but %u and %u in the majority",
            quote(checked->family->merge.function_name(model, own->name_hash)).text, own->counters,
            own->bitmap_size, usual->counters, usual->bitmap_size);
    }
    operation_end(&result->requirement);
}

void profcheck_require_shapes(profcheck_result *result, const profcheck_shapes *shapes)
{
    const struct shape_list list = shapes_of(shapes, result);
    for (size_t i = 0; i < list.count && !shapes->budget.exhausted; i++) {
        const struct function_shape *own = &list.items[i];
        const size_t place = key_map_find(&shapes->by_function, function_key(own, list.seed));
        const struct function_shape *usual =
            place != NO_INDEX ? &shapes->candidates.items[shapes->leaders.items[place]].shape : own;
        if (usual->counters != own->counters || usual->bitmap_size != own->bitmap_size) {
            report_shape(result, own, usual);
            return;
        }
    }
}
