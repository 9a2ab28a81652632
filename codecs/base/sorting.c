#include "codecs/base/sorting.h"

#include "codecs/base/key_map.h"

#include <stdlib.h>

int compare_placed_numbers(const void *left, const void *right)
{
    const struct placed_number *a = left;
    const struct placed_number *b = right;
    const int order = compare_u64(a->value, b->value);
    return order != 0 ? order : compare_u64(a->place, b->place);
}

int compare_placed_bytes(const void *left, const void *right)
{
    const struct placed_bytes *a = left;
    const struct placed_bytes *b = right;
    const int order = bytes_compare(a->value, b->value);
    return order != 0 ? order : compare_u64(a->place, b->place);
}

const struct placed_number *find_repeated_number(struct placed_number *numbers, size_t count)
{
    sort_items(numbers, count, sizeof *numbers, compare_placed_numbers);
    for (size_t i = 1; i < count; i++) {
        if (numbers[i].value == numbers[i - 1].value) {
            return &numbers[i];
        }
    }
    return NULL;
}

const struct placed_bytes *find_repeated_bytes(struct placed_bytes *strings, size_t count)
{
    sort_items(strings, count, sizeof *strings, compare_placed_bytes);
    for (size_t i = 1; i < count; i++) {
        if (bytes_equal(strings[i].value, strings[i - 1].value)) {
            return &strings[i];
        }
    }
    return NULL;
}

size_t distinct_numbers(uint64_t *numbers, size_t count)
{
    sort_items(numbers, count, sizeof *numbers, compare_numbers);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || numbers[i] != numbers[kept - 1]) {
            numbers[kept++] = numbers[i];
        }
    }
    return kept;
}

static int compare_strings(const void *left, const void *right)
{
    return bytes_compare(*(const struct bytes *)left, *(const struct bytes *)right);
}

size_t distinct_strings(struct bytes *strings, size_t count)
{
    sort_items(strings, count, sizeof *strings, compare_strings);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || !bytes_equal(strings[i], strings[kept - 1])) {
            strings[kept++] = strings[i];
        }
    }
    return kept;
}

size_t find_string(const struct bytes *sorted, size_t count, struct bytes string)
{
    const struct bytes *found =
        count > 0 ? bsearch(&string, sorted, count, sizeof *sorted, compare_strings) : NULL;
    return found ? (size_t)(found - sorted) : NO_INDEX;
}
