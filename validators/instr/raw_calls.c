#include "validators/instr/raw_calls.h"

#include "codecs/base/bit_set.h"
#include "codecs/base/key_set.h"

/* A program moves by whole pages, so an address keeps its low bits from run to run. */
enum { PAGE = 4096 };

/* Most functions are no target, which a few bits of their address show. */
static uint64_t mark_of(uint64_t address, unsigned bits)
{
    return address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

/* The addresses of all functions that are targets, and of some that are not. */
static struct key_set called_functions(struct context *context, struct arena *arena,
                                       const struct raw_profile *profile,
                                       const call_site_list *sites)
{
    const unsigned bits = 67 - (unsigned)__builtin_clzll(profile->header[HEADER_NUM_DATA]);
    const struct bit_set marks = bit_set_new(arena, (size_t)1 << bits);
    if (!marks.words) {
        return (struct key_set){0};
    }
    for (size_t i = 0; i < sites->count; i++) {
        for (struct reader pairs = sites->items[i].pairs; pairs.left > 0; read_u64(&pairs)) {
            bit_set_add(marks, mark_of(read_u64(&pairs), bits));
        }
    }
    const size_t record_size = profile->file->geometry.record_size;
    const struct field_place pointer = profile->file->geometry.record[RECORD_FUNCTION_POINTER];
    LIST(uint64_t) addresses = {0};
    for (struct reader rest = profile->sections[RAW_RECORDS]; rest.left >= record_size;) {
        const uint64_t address = raw_read_field(read_span(&rest, record_size), &pointer);
        if (bit_set_has(marks, mark_of(address, bits)) && address != 0) {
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
    const struct key_set functions = called_functions(context, arena, profile, sites);
    for (size_t i = 0; i < sites->count; i++) {
        for (struct value_kind_view view = sites->items[i]; view.site_sizes.left > 0;) {
            count_site(read_array(&view.pairs, read_u8(&view.site_sizes), VALUE_PAIR_SIZE),
                       &functions, totals);
        }
    }
}
