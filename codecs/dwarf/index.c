/* Looks an address up, as LLVM's DWARFContext::getInliningInfoForAddress does. */
#include "codecs/dwarf/index.h"

/* Where a run of items passes from keys up to `address` to keys above it. The key is the first
 * field of an item. */
static size_t first_above(const void *items, size_t item_size, struct item_run run,
                          uint64_t address)
{
    while (run.count > 0) {
        const size_t half = run.count / 2;
        uint64_t key = 0;
        memcpy(&key, (const char *)items + (run.first + half) * item_size, sizeof key);
        run = key <= address ? (struct item_run){run.first + half + 1, run.count - half - 1}
                             : (struct item_run){run.first, half};
    }
    return run.first;
}

static uint32_t find_owner(const owned_ranges *ranges, struct item_run run, uint64_t address)
{
    const size_t next = first_above(ranges->items, sizeof *ranges->items, run, address);
    return next > run.first && address < ranges->items[next - 1].end ? ranges->items[next - 1].owner
                                                                     : NO_ITEM;
}

/* Where sequences overlap, only the one that ends first is asked. */
static struct line_row find_row(const struct frame_index *index, struct item_run sequences,
                                uint64_t address)
{
    const size_t found =
        first_above(index->sequences.items, sizeof *index->sequences.items, sequences, address);
    if (found == sequences.first + sequences.count) {
        return (struct line_row){0};
    }
    const struct line_sequence *sequence = &index->sequences.items[found];
    if (address < index->rows.items[sequence->first_row].address) {
        return (struct line_row){0};
    }
    const struct item_run later = {sequence->first_row + 1, sequence->row_count - 1};
    const size_t next = first_above(index->rows.items, sizeof *index->rows.items, later, address);
    return index->rows.items[next - 1];
}

struct debug_place find_place(const struct frame_index *index, uint64_t address)
{
    const uint32_t owner =
        find_owner(&index->unit_ranges, (struct item_run){0, index->unit_ranges.count}, address);
    if (owner == NO_ITEM) {
        return (struct debug_place){.scope = NO_ITEM};
    }
    const struct debug_unit *unit = &index->units.items[owner];
    return (struct debug_place){find_owner(&index->scope_ranges, unit->scope_ranges, address),
                                find_row(index, unit->sequences, address), unit->is_split};
}
