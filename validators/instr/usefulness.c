#include "validators/instr/usefulness.h"

#include "codecs/instr/indexed/tally.h"
#include "codecs/llvm/expansion.h"

/* What IR-level instrumentation gives a function of one block, from LLVM 12 on and before. */
#define IR_LEAF_HASH UINT64_C(0x0a4d0ad3efffffff)
#define OLD_IR_LEAF_HASH UINT64_C(0x2ffffffff)

/* False if a record before has the same name and hash. */
static bool is_new(struct context *context, struct usefulness *usefulness,
                   const struct function_shape *shape, uint64_t offset)
{
    const struct function_shape *first = see_function(context, &usefulness->seen, shape);
    if (first && (first->counters != shape->counters || first->bitmap_size != shape->bitmap_size)) {
        report(
            context, RULE_INSTR_TWO_SHAPES, offset,
            "this record has %u counters and %u bytes of bitmap, but one before it with the same hash has %u and %u",
            shape->counters, shape->bitmap_size, first->counters, first->bitmap_size);
    }
    /* LLVM sorts the sites of the first again after each repeat, however small that is. */
    if (first && first->value_sites > shape->value_sites) {
        charge_expansion(context, EXPANSION_OF_SORTED_SITE *
                                      (uint64_t)(first->value_sites - shape->value_sites));
    }
    return !first;
}

void note_function(struct context *context, struct usefulness *usefulness,
                   const struct function_shape *shape, enum repeats repeats, uint64_t offset)
{
    usefulness->records.has_plain_function |= !(shape->hash & CONTEXT_SENSITIVE_HASH_BIT);
    if (shape->hash == IR_LEAF_HASH || shape->hash == OLD_IR_LEAF_HASH) {
        usefulness->records.ir_only_content = "function hashes";
    }
    if ((repeats == CANNOT_REPEAT || is_new(context, usefulness, shape, offset)) &&
        context->facts.wants_shapes) {
        (void)LIST_PUSH(context->kept, &context->facts.shapes, *shape);
    }
}

void note_value_sites(struct usefulness *usefulness, enum value_kind kind, size_t site_count)
{
    if (site_count > 0 && kind != VALUE_CALL_TARGET) {
        usefulness->records.ir_only_content = feature_of_kind(kind)->name;
    }
}

void note_calls(struct call_totals *totals, uint64_t count, bool is_lost)
{
    add_saturating(&totals->calls, count);
    add_saturating(&totals->lost_calls, is_lost ? count : 0);
    totals->targets++;
    totals->lost_targets += is_lost;
}

/* Where 64-bit systems put programs, heaps, libraries and stacks. Such a count takes a loop that
 * runs for about a day. */
static bool looks_like_pointer(uint64_t count)
{
    const uint64_t top = count >> 40;
    return top == 0x55 || top == 0x56 || (top >= 0x7c && top <= 0x7f) || top == 0xaa || top == 0xff;
}

static bool looks_like_fill(uint64_t count)
{
    /* What allocators and debug runtimes write over memory. */
    static const uint32_t words[] = {0xa5a5a5a5, 0xaaaaaaaa, 0xabababab, 0xbaadf00d, 0xbebebebe,
                                     0xcccccccc, 0xcdcdcdcd, 0xdddddddd, 0xdeadbeef, 0xdeadc0de,
                                     0xfdfdfdfd, 0xfeeefeee, 0xfefefefe};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if ((uint32_t)count == words[i]) {
            return true;
        }
    }
    /* A memset that ran five or more bytes into the counter. */
    const uint64_t five_bytes = count & UINT64_C(0xffffffffff);
    return five_bytes != 0 && five_bytes == (count & 0xff) * UINT64_C(0x0101010101);
}

void check_plausible_count(struct context *context, uint64_t count, bool is_first, uint64_t offset)
{
    if (!is_first || count < SMALLEST_PSEUDO_COUNT) {
        keep_larger(&context->facts.largest_count, count);
    }
    /* The largest counts are marks, and sums that a merge has capped. */
    if (count < SMALLEST_PSEUDO_COUNT - 1 &&
        (looks_like_fill(count) || looks_like_pointer(count))) {
        report(context, RULE_INSTR_COUNTER_SUSPICIOUS, offset,
               "a counter is 0x%" PRIx64 " (%" PRIu64 "), which looks like %s", count, count,
               looks_like_fill(count) ? "a fill pattern" : "a pointer");
        context->facts.spoils_merge |= !is_ignored(context, RULE_INSTR_COUNTER_SUSPICIOUS);
    }
}

/* A small program may well call only the C library through its few pointers. And every
 * Rust program calls its `main` through one, once in each run. */
static void check_calls(struct context *context, const struct call_totals *totals)
{
    enum { FEWEST_TELLING_TARGETS = 16, FEWEST_TELLING_CALLS = 100 };
    const bool has_moved =
        totals->moved_calls > totals->calls / 4 && totals->moved_calls >= FEWEST_TELLING_CALLS;
    const bool most_are_lost = totals->lost_calls > totals->calls / 2 &&
                               totals->lost_targets > totals->targets / 2 &&
                               totals->lost_targets >= FEWEST_TELLING_TARGETS;
    if (has_moved || most_are_lost) {
        report(context, RULE_INSTR_LOST_TARGETS, 0,
               "%.0f%% of the %" PRIu64 " indirect calls reach no function%s",
               100 * (double)totals->lost_calls / (double)totals->calls, totals->calls,
               has_moved ? ", since their addresses are from other runs" : "");
    }
}

static void check_label(struct context *context, const struct usefulness *usefulness,
                        uint64_t flags)
{
    const char *content = usefulness->records.ir_only_content;
    for (size_t i = 0; i < INSTR_FLAG_COUNT; i++) {
        if (flags & instr_flags[i].bit &
            (FLAG_LOOP_ENTRIES | FLAG_ENTRY_FIRST | FLAG_ENTRIES_ONLY)) {
            content = instr_flags[i].feature->name;
        }
    }
    if (content && !(flags & FLAG_IR)) {
        context->facts.of_no_use = "is labelled front-end, but has IR-level counters";
        report(context, RULE_INSTR_FRONT_END_LABEL, 0,
               "the profile is labelled front-end, but has the %s of an IR-level one", content);
    }
}

void warn_if_useless(struct context *context, const struct usefulness *usefulness,
                     bool has_counters, bool any_count, enum stage stage)
{
    const uint64_t flags = context->facts.flags;
    keep_larger(&context->facts.largest_count, usefulness->calls.calls);
    if (!has_counters || context->findings.verdict != PROFCHECK_VALID) {
        return;
    }
    now_at_whole_file(context);
    if (!any_count) {
        context->facts.of_no_use = "has no count above 0";
        report(context, RULE_INSTR_ALL_ZERO, 0, "every count is 0, so nothing ran");
    }
    check_calls(context, &usefulness->calls);
    check_label(context, usefulness, flags);
    if (stage == AFTER_MERGE && (flags & FLAG_CONTEXT_SENSITIVE) &&
        !usefulness->records.has_plain_function) {
        context->facts.of_no_use = "lacks the counts of the first stage";
        report(context, RULE_INSTR_CS_ONLY, 0,
               "all counts are context-sensitive: the first stage was not merged in");
    }
    if (flags & FLAG_ENTRIES_ONLY) {
        context->facts.of_no_use = "only says which functions were entered";
    }
    if (stage == AFTER_MERGE && (flags & FLAG_ENTRIES_ONLY)) {
        report(context, RULE_INSTR_ENTRY_COVERAGE, 0,
               "the profile is function-entry coverage, which no compiler optimises with");
    }
}
