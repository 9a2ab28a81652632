#include "codecs/base/ranking.h"

#include "codecs/base/reader.h"

enum { SHORT_RUN = 8, KEY_BYTES = 7 };

static void sort_by_insertion(struct placed_number *numbers, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const struct placed_number next = numbers[i];
        size_t at = i;
        for (; at > 0 && numbers[at - 1].value > next.value; at--) {
            numbers[at] = numbers[at - 1];
        }
        numbers[at] = next;
    }
}

/* Which half has the next number cannot be predicted, so it is chosen without a branch. */
static void merge_halves(struct placed_number *numbers, size_t middle, size_t count,
                         struct placed_number *spare)
{
    memcpy(spare, numbers, middle * sizeof *numbers);
    const struct placed_number *left = spare;
    const struct placed_number *right = numbers + middle;
    struct placed_number *to = numbers;
    while (left < spare + middle && right < numbers + count) {
        const bool takes_right = right->value < left->value;
        *to++ = *(takes_right ? right : left);
        right += takes_right;
        left += !takes_right;
    }
    memcpy(to, left, (size_t)(spare + middle - left) * sizeof *numbers);
}

/* `spare` has room for half of them. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves the count */
static void sort_by_merging(struct placed_number *numbers, size_t count,
                            struct placed_number *spare)
{
    if (count <= SHORT_RUN) {
        sort_by_insertion(numbers, count);
        return;
    }
    const size_t middle = count / 2;
    sort_by_merging(numbers, middle, spare);
    sort_by_merging(numbers + middle, count - middle, spare);
    if (numbers[middle].value < numbers[middle - 1].value) {
        merge_halves(numbers, middle, count, spare);
    }
}

bool sort_placed_numbers(struct budget *budget, struct placed_number *numbers, size_t count)
{
    if (count <= SHORT_RUN) {
        sort_by_insertion(numbers, count);
        return true;
    }
    struct arena arena = arena_on(budget);
    struct placed_number *spare = arena_alloc(&arena, count / 2, sizeof *spare);
    const bool has_room = spare != NULL;
    if (has_room) {
        sort_by_merging(numbers, count, spare);
    }
    arena_clear(&arena);
    return has_room;
}

/* Strings that agree in their first `depth` bytes. */
struct run {
    size_t first;
    size_t count;
    size_t depth;
};

/* Mangled names share long prefixes, which comparing them would read again and again. So they are
 * sorted by a few bytes at a time, and only those that still tie go on to the next few. */
struct ranker {
    struct arena arena;
    const struct placed_bytes *strings;
    struct placed_number *keys; /* each place is an index into the strings */
    struct placed_number *spare;
    LIST(struct run) ties;
};

/* The bytes from `depth` on, and then how many are left, counting up to one more than it holds. */
static uint64_t key_at(struct bytes string, size_t depth)
{
    struct reader rest = reader_from(reader_over(string, 0), depth);
    if (rest.left > KEY_BYTES) {
        return (__builtin_bswap64(read_u64(&rest)) & ~UINT64_C(0xff)) | (KEY_BYTES + 1);
    }
    uint64_t key = rest.left;
    for (unsigned shift = 56; rest.left > 0; shift -= 8) {
        key |= (uint64_t)read_u8(&rest) << shift;
    }
    return key;
}

/* Once a key has its final place, its value says whether its string repeats the one before. */
static bool sort_run(struct ranker *ranker, struct run run)
{
    struct placed_number *keys = &ranker->keys[run.first];
    for (size_t i = 0; i < run.count; i++) {
        keys[i].value = key_at(ranker->strings[keys[i].place].value, run.depth);
    }
    sort_by_merging(keys, run.count, ranker->spare);
    for (size_t start = 0, end = 0; start < run.count; start = end) {
        const uint64_t key = keys[start].value;
        for (; end < run.count && keys[end].value == key; end++) {
            keys[end].value = end > start;
        }
        const struct run tie = {run.first + start, end - start, run.depth + KEY_BYTES};
        if (tie.count > 1 && (key & 0xff) > KEY_BYTES &&
            !LIST_PUSH(&ranker->arena, &ranker->ties, tie)) {
            return false;
        }
    }
    return true;
}

static bool sort_keys(struct ranker *ranker, size_t count)
{
    ranker->keys = arena_alloc(&ranker->arena, count, sizeof *ranker->keys);
    ranker->spare = arena_alloc(&ranker->arena, count / 2, sizeof *ranker->spare);
    if (!ranker->keys || !ranker->spare) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        ranker->keys[i].place = i;
    }
    bool sorted = sort_run(ranker, (struct run){.count = count});
    while (sorted && ranker->ties.count > 0) {
        sorted = sort_run(ranker, ranker->ties.items[--ranker->ties.count]);
    }
    return sorted;
}

size_t rank_strings(struct budget *budget, struct placed_bytes *strings, size_t count,
                    size_t *ranks)
{
    struct ranker ranker = {.arena = arena_on(budget)};
    ranker.strings = arena_copy(&ranker.arena, strings, count, sizeof *strings);
    size_t kept = 0;
    if (ranker.strings && sort_keys(&ranker, count)) {
        for (size_t i = 0; i < count; i++) {
            const struct placed_bytes *string = &ranker.strings[ranker.keys[i].place];
            if (ranker.keys[i].value == 0) {
                strings[kept++] = *string;
            }
            ranks[string->place] = kept - 1;
        }
    }
    arena_clear(&ranker.arena);
    return kept;
}
