#include "codecs/instr/order.h"

#include "codecs/base/ranking.h"

static bool order_by_hash(const struct instr_content *content, struct placed_number *keys,
                          size_t count)
{
    const uint64_t rank = keys->value;
    for (size_t i = 0; i < count; i++) {
        keys[i].value = content->functions.items[keys[i].place].hash;
    }
    const bool sorted = sort_placed_numbers(content->arena->budget, keys, count);
    for (size_t i = 0; i < count; i++) {
        keys[i].value = rank;
    }
    return sorted;
}

struct placed_number *order_functions(const struct instr_content *content, struct arena *arena,
                                      const size_t *name_ranks)
{
    const size_t count = content->functions.count;
    struct placed_number *keys = arena_alloc(arena, count, sizeof *keys);
    for (size_t i = 0; keys && i < count; i++) {
        keys[i] = (struct placed_number){name_ranks[content->functions.items[i].name], i};
    }
    bool sorted =
        keys && !arena->budget->exhausted && sort_placed_numbers(arena->budget, keys, count);
    for (size_t start = 0, end = 0; sorted && start < count; start = end) {
        while (end < count && keys[end].value == keys[start].value) {
            end++;
        }
        sorted = end - start == 1 || order_by_hash(content, &keys[start], end - start);
    }
    return sorted ? keys : NULL;
}

static const size_t *rank_names(const struct symbol_table *table, struct arena *arena)
{
    const size_t count = table->symbols.count;
    struct placed_bytes *names = arena_alloc(arena, count, sizeof *names);
    size_t *ranks = arena_alloc(arena, count, sizeof *ranks);
    if (!names || !ranks) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        names[i] = (struct placed_bytes){table->symbols.items[i].name, i};
    }
    rank_strings(arena->budget, names, count, ranks);
    return ranks;
}

/* Gives each name the index of its first mention. NULL when memory ran out, or if two names share a
 * hash. */
static const size_t *find_first_mentions(const struct symbol_table *table, struct arena *arena)
{
    const struct hashed_name *symbols = table->symbols.items;
    const bool has_repeats = table->by_hash.count < table->symbols.count;
    size_t *firsts = arena_alloc(arena, table->symbols.count, sizeof *firsts);
    for (size_t i = 0; firsts && i < table->symbols.count; i++) {
        firsts[i] = has_repeats ? symbols_find(table, symbols[i].hash) : i;
        if (firsts[i] != i && !bytes_equal(symbols[firsts[i]].name, symbols[i].name)) {
            return NULL;
        }
    }
    return firsts;
}

/* In place, cycle by cycle. It marks a key as done by making it point at itself. */
static void move_functions(struct instr_function *functions, struct placed_number *keys,
                           size_t count)
{
    for (size_t start = 0; start < count; start++) {
        if (keys[start].place == start) {
            continue;
        }
        const struct instr_function displaced = functions[start];
        for (size_t to = start; keys[to].place != to;) {
            const size_t from = (size_t)keys[to].place;
            functions[to] = from == start ? displaced : functions[from];
            keys[to].place = to;
            to = from;
        }
    }
}

static bool arrange(struct instr_content *content, struct arena *arena, const size_t *ranks)
{
    struct instr_function *functions = content->functions.items;
    struct placed_number *keys = ranks ? order_functions(content, arena, ranks) : NULL;
    if (!keys) {
        return false;
    }
    move_functions(functions, keys, content->functions.count);
    for (size_t i = 1; i < content->functions.count; i++) {
        if (keys[i].value == keys[i - 1].value) {
            functions[i].name = functions[i - 1].name;
        }
    }
    return true;
}

bool sort_functions(struct instr_content *content)
{
    struct arena arena = arena_on(content->arena->budget);
    const bool sorted = arrange(content, &arena, rank_names(&content->names, &arena));
    arena_clear(&arena);
    return sorted;
}

bool group_functions(struct instr_content *content)
{
    struct arena arena = arena_on(content->arena->budget);
    const bool grouped = arrange(content, &arena, find_first_mentions(&content->names, &arena));
    arena_clear(&arena);
    return grouped || sort_functions(content);
}
