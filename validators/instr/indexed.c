#include "codecs/instr/binary_ids.h"
#include "codecs/instr/symbols.h"
#include "codecs/llvm/expansion.h"
#include "validators/instr/common.h"
#include "validators/instr/summary.h"
#include "validators/instr/validate.h"

struct validator {
    struct context *context;
    struct indexed_file file;
    struct tallies *tallies;
    LIST(struct placed_number) hashes; /* under the current name */
    struct totals totals;
    bool any_count;
};

static void check_unused(struct context *context, const struct indexed_file *file,
                         enum indexed_field field, const char *name, const char *reason)
{
    if (file->header[field] != 0) {
        report(context, RULE_INSTR_UNUSED_FIELD, indexed_field_offset(field),
               "the %s is %" PRIu64 "; expected 0, as %s", name, file->header[field], reason);
    }
}

static bool check_header(struct context *context, const struct indexed_file *file)
{
    if (!check_flags(context, file->flags, indexed_possible_flags(file->version),
                     VERSION_WORD_OFFSET)) {
        return false;
    }
    if (file->version >= INDEXED_SUMMARY_SINCE) {
        check_unused(context, file, INDEXED_MAX_FUNCTION_COUNT, "header's third word",
                     "the summary has replaced it");
    }
    if (file->header[INDEXED_HASH_TYPE] != 0) {
        report(context, RULE_INSTR_HASH_TYPE, indexed_field_offset(INDEXED_HASH_TYPE),
               "the hash type is %" PRIu64 "; expected 0", file->header[INDEXED_HASH_TYPE]);
    }
    if (!(file->flags & FLAG_MEMPROF)) {
        check_unused(context, file, INDEXED_MEMPROF_OFFSET, "MemProf offset", "its flag is clear");
    }
    if (!(file->flags & FLAG_TEMPORAL)) {
        check_unused(context, file, INDEXED_TRACES_OFFSET, "offset of the temporal traces",
                     "their flag is clear");
    }
    return true;
}

static void check_bitmap(struct context *context, const struct indexed_record *record)
{
    for (struct reader bitmap = record->bitmap; bitmap.left > 0;) {
        const uint64_t offset = bitmap.offset;
        const uint64_t byte = read_uint(&bitmap, record->bitmap_item_size);
        if (byte > UINT8_MAX) {
            report(context, RULE_INSTR_BITMAP_BYTE, offset,
                   "a bitmap byte is %" PRIu64 "; expected at most 255", byte);
            return;
        }
    }
}

static void add_to_totals(struct totals *totals, const struct indexed_record *record)
{
    totals->usefulness.records.bitmap_bytes += record->bitmap.left / record->bitmap_item_size;
    for (struct reader counters = record->counters; counters.left > 0;) {
        count_counter(totals, read_u64(&counters));
    }
}

/* The tally knows the largest count so far, so most records need no second look. */
static void check_counts(struct validator *validator, const struct indexed_record *record)
{
    const struct tally *tallies = validator->tallies->of;
    const uint64_t largest = tallies[SUMMARY_PLAIN].fields[SUMMARY_MAX_BLOCK_COUNT] |
                             tallies[SUMMARY_CONTEXT_SENSITIVE].fields[SUMMARY_MAX_BLOCK_COUNT];
    if (validator->any_count && largest < SMALLEST_SUSPECT) {
        return;
    }
    for (struct reader counters = little_endian_copy(&record->counters); counters.left >= 8;) {
        const uint64_t count = read_u64(&counters);
        validator->any_count |= count != 0;
        if (count >= SMALLEST_SUSPECT) {
            check_plausible_count(validator->context, count,
                                  counters.left + 8 == record->counters.left, counters.offset - 8);
        }
    }
}

static void count_calls(struct call_totals *totals, struct reader pairs)
{
    while (pairs.left > 0) {
        const bool is_lost = read_u64(&pairs) == 0;
        note_calls(totals, read_u64(&pairs), is_lost);
    }
}

static void check_record(struct validator *validator, const struct table_item *item,
                         const struct indexed_record *record)
{
    struct context *context = validator->context;
    const size_t counter_count = record->counters.left / 8;
    check_function_hash(context, record->hash, record->offset);

    check_counter_count(context, counter_count, 0, record->offset + 8);
    check_bitmap(context, record);
    if (record->uniformity.left != 0 && record->uniformity.left != (counter_count + 7) / 8) {
        report(context, RULE_INSTR_UNIFORMITY_SIZE, record->uniformity.offset - 8,
               "there are %zu uniformity bytes for %zu counters; expected 0 or %zu",
               record->uniformity.left, counter_count, (counter_count + 7) / 8);
    }
    if (record->has_values) {
        check_value_block(context, &record->values, &validator->totals);
        count_calls(&validator->totals.usefulness.calls,
                    record->values.kinds[VALUE_CALL_TARGET].pairs);
    }
    tally_function(context->arena, validator->tallies, validator->file.version, record->hash,
                   &record->counters);

    check_counts(validator, record);
    struct reader counters = little_endian_copy(&record->counters);
    struct function_shape shape = {.name_hash = item->hash,
                                   .hash = record->hash,
                                   .counters = (uint32_t)counter_count,
                                   .bitmap_size = (uint32_t)(record->bitmap_item_size == 8
                                                                 ? record->bitmap.left / 8
                                                                 : record->bitmap.left),
                                   .is_marked = read_u64(&counters) >= SMALLEST_PSEUDO_COUNT};
    for (int kind = 0; record->has_values && kind < VALUE_KIND_COUNT; kind++) {
        add_sites_to_shape(&shape, (unsigned)kind, record->values.kinds[kind].site_sizes.left);
    }
    note_function(context, &validator->totals.usefulness, &shape, CANNOT_REPEAT, record->offset);
    validator->totals.usefulness.records.functions++;
    if (context->description.wanted) {
        add_to_totals(&validator->totals, record);
    }
}

static void check_name(struct validator *validator, struct table_item *item)
{
    struct context *context = validator->context;
    if (item->key.left == 0) {
        report(context, RULE_NAME_EMPTY, item->key_size_at, "the function's name is empty");
    }
    validator->hashes.count = 0;
    const uint64_t size = item->data.left;
    const uint64_t sites_before = validator->totals.value_sites;
    struct indexed_record record;
    while (indexed_next_record(context, &validator->file, item, &record) &&
           LIST_PUSH(context->arena, &validator->hashes,
                     (struct placed_number){record.hash, record.offset})) {
        check_record(validator, item, &record);
    }
    const size_t count = validator->hashes.count;
    if (count <= 1) {
        return;
    }
    /* To get at each record, LLVM decodes all those of its name. */
    const uint64_t decoding =
        EXPANSION_OF_DECODED_RECORD * (count + validator->totals.value_sites - sites_before) +
        size / 16;
    for (size_t i = 1; i < count; i++) {
        charge_expansion(context, decoding);
    }
    const struct placed_number *repeat = find_repeated_number(validator->hashes.items, count);
    if (repeat) {
        now_at_item(context, 0, "functions", validator->file.names_read - 1);
        now_in_function(context, reader_bytes(item->key));
        report(context, RULE_INSTR_DUPLICATE_HASH, repeat->place,
               "a second record has the hash 0x%" PRIx64 "; expected one record for each hash",
               repeat->value);
    }
}

/* Left to itself, gcc takes this loop for one that is seldom reached, and compiles it for size. */
__attribute__((hot, noinline)) static void check_names(struct validator *validator)
{
    for (struct table_item item; indexed_next_name(validator->context, &validator->file, &item);) {
        check_name(validator, &item);
    }
}

static void check_tail(struct validator *validator, const struct indexed_tail *tail)
{
    struct context *context = validator->context;
    binary_id_list ids = {0};
    now_at(context, 0, "binary_ids");
    take_binary_ids(context, context->arena, tail->binary_ids, IDS_PADDED, &ids);

    struct symbol_table names = symbol_table_in(context, context->arena);
    stored_chunks chunks = {0};
    now_at(context, 0, "vtable_names");
    symbols_list(context, &names, tail->vtable_names, &chunks);

    describe_chunks(context, &chunks);
    check_trace_count(context, tail->traces.count, tail->trace_stream_size, tail->traces_offset);
    validator->totals.binary_ids = ids.count;
    validator->totals.vtable_names = names.symbols.count;
    validator->totals.traces = tail->traces.count;
}

bool indexed_validate(struct context *context, struct reader *memprof)
{
    struct validator validator = {
        .context = context,
        .tallies = arena_alloc(context->arena, 1, sizeof *validator.tallies),
    };
    struct indexed_file *file = &validator.file;
    if (!validator.tallies || !indexed_take_header(context, file) || !check_header(context, file) ||
        !indexed_find_table(context, file)) {
        return false;
    }
    for (size_t i = 0; i < file->summary_count; i++) {
        now_at(context, 0, file->summaries[i].key);
        check_cutoffs(context, &file->summaries[i]);
    }
    check_names(&validator);
    if (context->findings.verdict == PROFCHECK_VALID && file->table.complete) {
        check_summaries_match(context, file, validator.tallies);
    }

    struct indexed_tail tail;
    const bool whole = indexed_take_tail(context, file, &tail);
    check_tail(&validator, &tail);
    const bool has_memprof = (file->flags & FLAG_MEMPROF) != 0;
    if (has_memprof) {
        context->facts.is_empty = validator.totals.usefulness.records.functions == 0;
    } else {
        check_has_functions(context, &validator.totals);
    }
    warn_if_useless(context, &validator.totals.usefulness,
                    validator.totals.usefulness.records.functions > 0, validator.any_count,
                    AFTER_MERGE);
    describe_totals(context, &validator.totals);
    *memprof = tail.memprof;
    return whole && has_memprof;
}
