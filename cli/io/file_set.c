#include "cli/io/file_set.h"

#include "cli/report/terminal.h"

#include <stdint.h>
#include <stdlib.h>

static const struct file_id no_file;

/* The id's slot, or the free one where it belongs. */
static struct file_id *slot_of(const struct file_set *set, struct file_id id)
{
    const uint64_t mixed =
        ((uint64_t)id.inode + ((uint64_t)id.device << 40)) * UINT64_C(0x9e3779b97f4a7c15);
    size_t at = (size_t)(mixed >> 32) % set->slot_count;
    while (!is_same_file(set->slots[at], id) && !is_same_file(set->slots[at], no_file)) {
        at = (at + 1) % set->slot_count;
    }
    return &set->slots[at];
}

static void grow(struct file_set *set)
{
    struct file_set larger = {.slot_count = 2 * set->count + 64, .count = set->count};
    larger.slots = need_memory(calloc(larger.slot_count, sizeof *larger.slots));
    for (size_t i = 0; i < set->slot_count; i++) {
        if (!is_same_file(set->slots[i], no_file)) {
            *slot_of(&larger, set->slots[i]) = set->slots[i];
        }
    }
    free(set->slots);
    *set = larger;
}

bool file_set_add(struct file_set *set, struct file_id id)
{
    if (id.inode == 0) {
        return true; /* from a file system that has no ids */
    }
    if (set->count >= set->slot_count / 4 * 3) {
        grow(set);
    }
    struct file_id *slot = slot_of(set, id);
    const bool is_new = !is_same_file(*slot, id);
    *slot = id;
    set->count += is_new;
    return is_new;
}

bool file_set_has(const struct file_set *set, struct file_id id)
{
    return set->count > 0 && id.inode != 0 && is_same_file(*slot_of(set, id), id);
}

void file_set_clear(struct file_set *set)
{
    free(set->slots);
    *set = (struct file_set){0};
}
