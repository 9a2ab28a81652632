#include "lib/families/function_list.h"

#include "codecs/base/ranking.h"
#include "codecs/report/escape.h"

#include <stdio.h>

const char *hotness_of(const struct function_list *list)
{
    if (list->are_allocations) {
        return "allocated bytes";
    }
    return list->are_samples ? "total samples" : "largest counter";
}

uint64_t total_of_contexts(const struct function_list *list)
{
    uint64_t total = 0;
    for (size_t i = 0; i < list->contexts.count; i++) {
        add_saturating(&total, list->contexts.items[i].count);
    }
    return total;
}

/* Sets the values of the keys to the ranks of their functions' names. */
static bool rank_names(struct budget *budget, const struct function_reference *functions,
                       struct placed_number *keys, size_t count)
{
    struct arena arena = arena_on(budget);
    struct placed_bytes *names = arena_alloc(&arena, count, sizeof *names);
    size_t *ranks = arena_alloc(&arena, count, sizeof *ranks);
    for (size_t i = 0; names && i < count; i++) {
        names[i] =
            (struct placed_bytes){bytes_of_string(functions[keys[i].place].to->shown.name), i};
    }
    const bool is_ranked = names && ranks && rank_strings(budget, names, count, ranks) > 0;
    for (size_t i = 0; is_ranked && i < count; i++) {
        keys[i].value = ranks[i];
    }
    arena_clear(&arena);
    return is_ranked;
}

enum sort_step { BY_HOTNESS, BY_NAME, BY_HASH };

/* Each step orders only those that tie in the steps before it. */
/* NOLINTNEXTLINE(misc-no-recursion): there are three steps */
static bool sort_keys(struct budget *budget, const struct function_reference *functions,
                      struct placed_number *keys, size_t count, enum sort_step step)
{
    for (size_t i = 0; step != BY_NAME && i < count; i++) {
        const struct profcheck_function *function = &functions[keys[i].place].to->shown;
        keys[i].value = step == BY_HOTNESS ? ~function->hotness : function->hash;
    }
    bool is_sorted = (step != BY_NAME || rank_names(budget, functions, keys, count)) &&
                     sort_placed_numbers(budget, keys, count);
    for (size_t start = 0, end = 0; is_sorted && step != BY_HASH && start < count; start = end) {
        while (end < count && keys[end].value == keys[start].value) {
            end++;
        }
        is_sorted = end - start == 1 || sort_keys(budget, functions, &keys[start], end - start,
                                                  step == BY_HOTNESS ? BY_NAME : BY_HASH);
    }
    return is_sorted;
}

void sort_references(struct budget *budget, struct function_reference *functions, size_t count)
{
    struct arena arena = arena_on(budget);
    struct placed_number *keys = arena_alloc(&arena, count, sizeof *keys);
    const struct function_reference *unsorted =
        arena_copy(&arena, functions, count, sizeof *functions);
    for (size_t i = 0; keys && i < count; i++) {
        keys[i].place = i;
    }
    const bool is_sorted = keys && unsorted && sort_keys(budget, unsorted, keys, count, BY_HOTNESS);
    for (size_t i = 0; is_sorted && i < count; i++) {
        functions[i] = unsorted[keys[i].place];
    }
    arena_clear(&arena);
}

void sort_hottest_first(struct budget *budget, struct function_list *list)
{
    struct arena arena = arena_on(budget);
    const size_t count = list->functions.count;
    const struct listed_function *unsorted =
        arena_copy(&arena, list->functions.items, count, sizeof *unsorted);
    struct function_reference *order = arena_alloc(&arena, count, sizeof *order);
    if (unsorted && order) {
        for (size_t i = 0; i < count; i++) {
            order[i].to = &unsorted[i];
        }
        sort_references(budget, order, count);
        for (size_t i = 0; i < count; i++) {
            list->functions.items[i] = *order[i].to;
        }
    }
    arena_clear(&arena);
}

void keep_hottest(struct budget *budget, struct function_list *list)
{
    if (list->hottest_count > 0) {
        sort_hottest_first(budget, list);
    }
    for (; list->functions.count > list->hottest_count; list->functions.count--) {
        const struct listed_function *last = &list->functions.items[list->functions.count - 1];
        count_listed(&list->left_out, list, last);
        list->least_hotness = last->shown.hotness;
    }
}

/* Whether the name certainly needs no escaping. */
static bool is_plain(struct bytes name)
{
    bool plain = true;
    for (size_t i = 0; i < name.size; i++) {
        const uint8_t byte = byte_at(name, i);
        plain &= byte >= ' ' && byte <= '~' && byte != '#' && byte != ':';
    }
    return plain;
}

const char *printable_name(struct arena *arena, struct bytes name)
{
    const bool plain = is_plain(name);
    const uint64_t capacity = plain ? name.size + 1 : (uint64_t)name.size * strlen("\\x00") + 32;
    char *text = name.size > 0 ? arena_alloc(arena, capacity, 1) : NULL;
    if (text && plain) {
        memcpy(text, name.data, name.size);
    } else if (text) {
        escape_text(text, (size_t)capacity, name);
    }
    return text ? text : "";
}

const char *printable_guid(struct binary_names *names, uint64_t guid)
{
    char digits[sizeof "0x" + 2 * sizeof guid];
    struct bytes name = name_in_binaries(names, guid);
    if (name.size == 0) {
        snprintf(digits, sizeof digits, "0x%016" PRIx64, guid);
        name = bytes_of_string(digits);
    }
    return printable_name(names->context->kept, name);
}
