#include "lib/api/report/functions.h"

void add_hottest(struct namer namer, struct node *report, const profcheck_functions *functions,
                 size_t top)
{
    struct node *hottest = add_array(report, "hottest");
    const struct profcheck_function *function = NULL;
    for (size_t i = 0; i < top && (function = profcheck_function_at(functions, i)) != NULL; i++) {
        struct node *entry = add_map(hottest, NULL);
        ADD_NAME(namer, entry, "name", function->name);
        add_number(entry, "count", function->hotness);
    }
}

static void add_place(struct namer namer, struct node *map, const struct profcheck_place *place)
{
    add_number(map, "line", place->line);
    add_number(map, "discriminator", place->discriminator);
    ADD_NAME(namer, map, "inlinee", place->inlinee);
}

static void add_function(struct namer namer, struct node *map,
                         const struct profcheck_function *function)
{
    ADD_NAME(namer, map, "name", function->name);
    add_number(map, "guid", function->guid);
    add_number(map, "hash", function->hash);
    add_number(map, "count", function->hotness);
    add_numbers(map, "counters", function->counters, function->counter_count);
    struct node *places = function->places ? add_array(map, "places") : NULL;
    for (size_t i = 0; function->places && i < function->counter_count; i++) {
        add_place(namer, add_map(places, NULL), &function->places[i]);
    }
    struct node *calls = add_array(map, "calls");
    for (size_t i = 0; i < function->call_count; i++) {
        const struct profcheck_call *call = &function->calls[i];
        struct node *entry = add_map(calls, NULL);
        if (function->places) {
            add_place(namer, entry, &call->place);
        } else {
            add_number(entry, "site", call->place.line);
        }
        ADD_NAME(namer, entry, "target", call->target);
        add_number(entry, "count", call->count);
    }
}

void add_named_functions(struct namer namer, struct node *report,
                         const profcheck_functions *functions, const char *name)
{
    struct node *found = add_array(report, "functions");
    const struct profcheck_function *function = NULL;
    while ((function = profcheck_find_function(functions, name, function)) != NULL) {
        add_function(namer, add_map(found, NULL), function);
    }
}

static void add_activity(struct node *map, const struct profcheck_activity *activity)
{
    add_number(map, "functions", activity->functions);
    add_number(map, "executed_functions", activity->executed);
    add_number(map, "total_count", activity->total_count);
}

static void add_changes(struct namer namer, struct node *map,
                        const struct profcheck_changes *changes)
{
    add_number(map, "count", changes->count);
    struct node *largest = add_array(map, "largest");
    for (size_t i = 0; i < changes->listed; i++) {
        const struct profcheck_changed_function *function = &changes->largest[i];
        struct node *entry = add_map(largest, NULL);
        ADD_NAME(namer, entry, "name", function->name);
        add_number(entry, "old_count", function->old_count);
        add_number(entry, "new_count", function->new_count);
        add_number(entry, "old_per_million", function->old_per_million);
        add_number(entry, "new_per_million", function->new_per_million);
    }
}

static void add_stage(struct namer namer, struct node *report, const struct profcheck_diff *diff)
{
    static const char *const keys[PROFCHECK_CHANGE_COUNT] = {"changed", "lost", "gained", "moved"};
    add_number(report, "overlap_per_million", diff->overlap_per_million);
    add_number(report, "similarity_per_million", diff->similarity_per_million);
    add_activity(add_map(report, "old"), &diff->before);
    add_activity(add_map(report, "new"), &diff->after);
    for (size_t kind = 0; kind < PROFCHECK_CHANGE_COUNT; kind++) {
        add_changes(namer, add_map(report, keys[kind]), &diff->changes[kind]);
    }
}

void add_diff(struct namer namer, struct node *report, const struct profcheck_diff *diff)
{
    add_stage(namer, report, diff);
    if (diff->context_sensitive) {
        add_stage(namer, add_map(report, "context_sensitive"), diff->context_sensitive);
    }
}
