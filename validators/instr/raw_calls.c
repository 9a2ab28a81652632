#include "validators/instr/raw_calls.h"

#include "codecs/instr/raw/targets.h"

/* A program moves by whole pages, so an address keeps its low bits from run to run. */
enum { PAGE = 4096 };

/* Targets that share their place in a page with another one, but reach no function. */
static uint64_t count_moved_calls(struct reader pairs, const struct raw_targets *targets)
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
                               raw_record_called(targets, address) == NO_INDEX;
        add_saturating(&moved, has_moved ? count : 0);
    }
    return moved;
}

static void count_site(struct reader pairs, const struct raw_targets *targets,
                       struct call_totals *totals)
{
    const uint64_t lost_before = totals->lost_targets;
    for (struct reader rest = pairs; rest.left > 0;) {
        const bool is_lost = raw_record_called(targets, read_u64(&rest)) == NO_INDEX;
        note_calls(totals, read_u64(&rest), is_lost);
    }
    if (totals->lost_targets > lost_before && pairs.left > VALUE_PAIR_SIZE) {
        add_saturating(&totals->moved_calls, count_moved_calls(pairs, targets));
    }
}

void count_raw_calls(struct context *context, struct arena *arena,
                     const struct raw_profile *profile, const call_site_list *sites,
                     struct call_totals *totals)
{
    struct raw_targets targets;
    if (sites->count == 0 || !raw_begin_targets(context, arena, profile, &targets)) {
        return;
    }
    for (size_t i = 0; i < sites->count; i++) {
        for (struct reader pairs = sites->items[i].pairs; pairs.left > 0; read_u64(&pairs)) {
            raw_expect_target(&targets, read_u64(&pairs));
        }
    }
    raw_find_targets(profile, &targets);
    for (size_t i = 0; i < sites->count; i++) {
        for (struct value_kind_view view = sites->items[i]; view.site_sizes.left > 0;) {
            count_site(read_array(&view.pairs, read_u8(&view.site_sizes), VALUE_PAIR_SIZE),
                       &targets, totals);
        }
    }
}
