#include "validators/instr/common.h"

#include "codecs/llvm/expansion.h"

void describe_flags(struct context *context, uint64_t flags)
{
    context->facts.flags |= flags;
    if ((flags & FLAG_ENTRIES_ONLY) && (flags & FLAG_ENTRY_FIRST)) {
        context->facts.lone_feature = &instr_entries_first;
    }
    if (!(flags & (FLAG_IR | FLAG_MEMPROF))) {
        describe_trait(context, "front-end");
    }
    for (size_t i = 0; i < INSTR_FLAG_COUNT; i++) {
        if (flags & instr_flags[i].bit) {
            describe_trait(context, instr_flags[i].name);
        }
    }
}

void describe_totals(struct context *context, const struct totals *totals)
{
    describe_total(context, "functions", totals->usefulness.records.functions);
    describe_total(context, "counters", totals->counters);
    describe_total(context, "max_count", totals->max_count);
    describe_total(context, "bitmap_bytes", totals->usefulness.records.bitmap_bytes);
    describe_total(context, "value_sites", totals->value_sites);
    describe_total(context, "values", totals->values);
    describe_total(context, "binary_ids", totals->binary_ids);
    describe_total(context, "vtable_names", totals->vtable_names);
    describe_total(context, "traces", totals->traces);
}

bool check_flags(struct context *context, uint64_t flags, uint64_t possible, uint64_t offset)
{
    uint64_t unknown = flags;
    for (size_t i = 0; i < INSTR_FLAG_COUNT; i++) {
        unknown &= ~instr_flags[i].bit;
    }
    if (unknown != 0) {
        report(context, RULE_INSTR_UNKNOWN_FLAG, offset,
               "bit %d of the version word is set; the known flags are bits 55 to 63",
               __builtin_ctzll(unknown));
        return false;
    }

    for (size_t i = 0; i < INSTR_FLAG_COUNT; i++) {
        const struct instr_flag *flag = &instr_flags[i];
        if (!(flags & flag->bit)) {
            continue;
        }
        if (!(possible & flag->bit)) {
            report(context, RULE_INSTR_FLAGS, offset,
                   "flag bit %d (%s) is set, but %s version %u cannot have it",
                   __builtin_ctzll(flag->bit), flag->name, context->format.name,
                   context->compatibility.version);
            return false;
        }
        if (flag->implies & ~flags) {
            report(context, RULE_INSTR_FLAGS, offset, "flag bit %d (%s) is set without bit %d",
                   __builtin_ctzll(flag->bit), flag->name, __builtin_ctzll(flag->implies));
            return false;
        }
        require_feature(context, flag->feature, offset);
    }
    describe_flags(context, flags);
    return true;
}

void describe_chunks(struct context *context, const stored_chunks *chunks)
{
    for (size_t i = 0; i < chunks->count && context->description.wanted; i++) {
        if (chunks->items[i].compressed) {
            describe_trait(context, "compressed-names");
        }
    }
}

void check_function_hash(struct context *context, uint64_t hash, uint64_t offset)
{
    if (is_reserved_key(hash)) {
        report(context, RULE_INSTR_RESERVED_HASH, offset,
               "the function hash is 0x%" PRIx64 "; expected less than 2^64-2", hash);
    }
}

void check_has_functions(struct context *context, const struct totals *totals)
{
    if (totals->usefulness.records.functions == 0 &&
        context->findings.verdict <= PROFCHECK_INCOMPATIBLE) {
        context->facts.is_empty = true;
        now_at_whole_file(context);
        report(context, RULE_INSTR_NO_FUNCTIONS, 0, "the profile has no functions");
    }
}

/* LLVM 17 to 21 draw a random number for each trace of a stream that they add to another. */
enum { LARGEST_MERGED_STREAM = 1 << 24 };

/* Bounds the random numbers that LLVM 22 draws to sample the traces. It goes through the stream
 * until each has had its turn, which takes twice as long with every 69 more of them. */
static uint64_t draws_to_sample(uint64_t count, uint64_t stream_size)
{
    enum { TRACES_PER_DOUBLING = 69, FIRST_DOUBLINGS = 8 };
    const uint64_t doublings = FIRST_DOUBLINGS + count / TRACES_PER_DOUBLING;
    const uint64_t draws = doublings < 64 ? UINT64_C(1) << doublings : UINT64_MAX;
    return draws < stream_size ? draws : stream_size;
}

void check_trace_count(struct context *context, uint64_t count, uint64_t stream_size,
                       uint64_t offset)
{
    if (count > stream_size) {
        now_at(context, 0, "traces");
        report(context, RULE_INSTR_TRACE_COUNT, offset,
               "there are %" PRIu64 " traces; expected at most the stream size, %" PRIu64, count,
               stream_size);
    }
    charge_expansion(context, draws_to_sample(count, stream_size));
    if (stream_size > LARGEST_MERGED_STREAM && !context->facts.lone_feature) {
        context->facts.lone_feature = &instr_long_stream;
    }
}

void check_memory_sizes(struct context *context, struct placed_number *sizes, size_t count)
{
    const struct placed_number *repeat = find_repeated_number(sizes, count);
    if (repeat) {
        report(context, RULE_INSTR_REPEATED_SIZE, repeat->place,
               "the size %" PRIu64 " appears twice at one site; expected once", repeat->value);
    } else if (count > 0 && is_reserved_key(sizes[count - 1].value)) {
        report(context, RULE_INSTR_REPEATED_SIZE, sizes[count - 1].place,
               "a size is 0x%" PRIx64 "; expected less than 2^64-2", sizes[count - 1].value);
    }
}

void check_value_block(struct context *context, const struct value_block *block,
                       struct totals *totals)
{
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        totals->value_sites += block->kinds[kind].site_sizes.left;
        totals->values += block->kinds[kind].pairs.left / VALUE_PAIR_SIZE;
        note_value_sites(&totals->usefulness, (enum value_kind)kind,
                         block->kinds[kind].site_sizes.left);
    }
    struct value_kind_view view = block->kinds[VALUE_MEMORY_SIZE];
    while (view.site_sizes.left > 0) {
        struct placed_number sizes[MAX_VALUES_PER_SITE];
        const uint8_t count = read_u8(&view.site_sizes);
        for (uint8_t i = 0; i < count; i++) {
            struct reader pair = read_span(&view.pairs, VALUE_PAIR_SIZE);
            sizes[i].place = pair.offset;
            sizes[i].value = read_u64(&pair);
        }
        check_memory_sizes(context, sizes, count);
    }
}

bool check_counter_count(struct context *context, uint64_t count, uint64_t timestamp_slots,
                         uint64_t offset)
{
    if (count <= timestamp_slots) {
        report(context, RULE_INSTR_NO_COUNTERS, offset,
               "the record has %" PRIu64 " counters; expected at least %" PRIu64 "%s", count,
               timestamp_slots + 1, timestamp_slots > 0 ? ", as the timestamp comes first" : "");
    }
    return count > timestamp_slots;
}
