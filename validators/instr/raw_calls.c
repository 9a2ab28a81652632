#include "validators/instr/raw_calls.h"

#include "codecs/base/key_set.h"

/* A program moves by whole pages, so an address keeps its low bits from run to run. */
enum { PAGE = 4096 };

static struct key_set function_addresses(struct context *context, struct arena *arena,
                                         const struct raw_profile *profile)
{
    const struct raw_shape *shape = &profile->file->shape;
    LIST(uint64_t) addresses = {0};
    for (struct reader rest = profile->sections[RAW_RECORDS]; rest.left > 0;) {
        uint64_t address = 0;
        raw_read_fields(read_span(&rest, shape->record_size),
                        &shape->record[RECORD_FUNCTION_POINTER], 1, &address);
        if (address != 0) {
            (void)LIST_PUSH(arena, &addresses, address);
        }
    }
    return key_set_of(arena, context->hash_seed, addresses.items, addresses.count);
}

/* Targets that share their place in a page with another one, but reach no function. */
static uint64_t count_moved_calls(struct reader pairs, const struct key_set *functions)
{
    uint8_t sharers[PAGE] = {0};
    for (struct reader rest = pairs; rest.left > 0; read_u64(&rest)) {
        sharers[read_u64(&rest) % PAGE]++;
    }
    uint64_t moved = 0;
    while (pairs.left > 0) {
        const uint64_t address = read_u64(&pairs);
        const uint64_t count = read_u64(&pairs);
        const bool has_moved = address >= UINT16_MAX && sharers[address % PAGE] > 1 &&
                               !key_set_has(functions, address);
        add_saturating(&moved, has_moved ? count : 0);
    }
    return moved;
}

static void count_site(struct reader pairs, const struct key_set *functions,
                       struct call_totals *totals)
{
    const uint64_t lost_before = totals->lost_targets;
    for (struct reader rest = pairs; rest.left > 0;) {
        const bool is_lost = !key_set_has(functions, read_u64(&rest));
        note_calls(totals, read_u64(&rest), is_lost);
    }
    if (totals->lost_targets > lost_before && pairs.left > VALUE_PAIR_SIZE) {
        add_saturating(&totals->moved_calls, count_moved_calls(pairs, functions));
    }
}

void count_raw_calls(struct context *context, struct arena *arena,
                     const struct raw_profile *profile, const call_site_list *sites,
                     struct call_totals *totals)
{
    if (sites->count == 0) {
        return;
    }
    const struct key_set functions = function_addresses(context, arena, profile);
    for (size_t i = 0; i < sites->count; i++) {
        for (struct value_kind_view view = sites->items[i]; view.site_sizes.left > 0;) {
            count_site(read_array(&view.pairs, read_u8(&view.site_sizes), VALUE_PAIR_SIZE),
                       &functions, totals);
        }
    }
}
