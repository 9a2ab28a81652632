#include "codecs/instr/text/text.h"
#include "codecs/instr/indexed/tally.h"

#include "codecs/base/interner.h"
#include "codecs/digest/name_hash.h"
#include "validators/instr/common.h"
#include "validators/instr/validate.h"

static void check_start(struct context *context)
{
    const size_t offset = text_undetectable_at(context->input->bytes);
    if (offset < TEXT_DETECTION_SIZE) {
        struct reader byte = reader_from(file_reader(context), offset);
        now_at_whole_file(context);
        report(context, RULE_INSTR_TEXT_START, offset,
               "byte %zu is 0x%02x; LLVM expects printable ASCII in the first %d", offset,
               read_u8(&byte), TEXT_DETECTION_SIZE);
    }
}

static void check_memory_sites(struct context *context, const struct text_sites *sites)
{
    for (size_t site = 0, next = 0; site < sites->site_sizes.count; site++) {
        struct placed_number sizes[MAX_VALUES_PER_SITE];
        const uint8_t count = sites->site_sizes.items[site];
        for (uint8_t i = 0; i < count; i++) {
            const struct text_value *value = &sites->values.items[next++];
            sizes[i] = (struct placed_number){value->size, value->offset};
        }
        check_memory_sizes(context, sizes, count);
    }
}

/* Of the name of the record that comes next. MD5 is slow, and only a batch needs that very hash. */
static uint64_t hash_next_name(const struct context *context, struct reader rest)
{
    struct reader name;
    read_line(&rest, &name);
    return context->facts.wants_shapes ? name_hash(reader_bytes(name))
                                       : keyed_hash(context->hash_seed, reader_bytes(name));
}

static void check_record(struct context *context, const struct text_record *record, uint64_t name,
                         struct totals *totals)
{
    check_function_hash(context, record->hash, record->hash_offset);
    if (record->bitmap.count > UINT8_MAX) {
        report(context, RULE_INSTR_TEXT_BITMAP, record->bitmap_offset,
               "the bitmap has %zu bytes; LLVM reads at most 255 from text", record->bitmap.count);
    }
    check_memory_sites(context, &record->kinds[VALUE_MEMORY_SIZE]);

    /* LLVM's reader leaves the bitmap of a function that it has added up in the next record. */
    if (record->bitmap.count == 0 && totals->usefulness.records.bitmap_bytes > 0) {
        context->facts.lone_feature = &instr_text_after_bitmap;
    }

    totals->usefulness.records.functions++;
    totals->usefulness.records.bitmap_bytes += record->bitmap.count;
    const uint64_t largest = record->largest_counter;
    totals->counters += record->counters.count;
    keep_larger(&totals->max_count, largest);
    for (size_t i = 0; largest >= SMALLEST_SUSPECT && i < record->counters.count; i++) {
        if (record->counters.items[i] >= SMALLEST_SUSPECT) {
            check_plausible_count(context, record->counters.items[i], i == 0, record->count_offset);
        }
    }
    struct function_shape shape = {.name_hash = name,
                                   .hash = record->hash,
                                   .counters = (uint32_t)record->counters.count,
                                   .bitmap_size = (uint32_t)record->bitmap.count,
                                   .is_marked = record->counters.count > 0 &&
                                                record->counters.items[0] >= SMALLEST_PSEUDO_COUNT};
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        add_sites_to_shape(&shape, (unsigned)kind, record->kinds[kind].site_sizes.count);
        totals->value_sites += record->kinds[kind].site_sizes.count;
        totals->values += record->kinds[kind].values.count;
        note_value_sites(&totals->usefulness, (enum value_kind)kind,
                         record->kinds[kind].site_sizes.count);
    }
    const struct text_sites *calls = &record->kinds[VALUE_CALL_TARGET];
    for (size_t i = 0; i < calls->values.count; i++) {
        note_calls(&totals->usefulness.calls, calls->values.items[i].count,
                   calls->values.items[i].name.size == 0);
    }
    note_function(context, &totals->usefulness, &shape, MAY_REPEAT, record->hash_offset);
}

void instr_text_validate(struct context *context)
{
    struct text_file file;
    if (!text_open(context, &file)) {
        return;
    }
    describe_flags(context, file.flags);
    describe_section(context, "directives", 0, file.rest.offset);
    describe_span(context, "records", file.rest);
    check_trace_count(context, file.traces.count, file.trace_stream_size, file.traces_offset);

    struct totals totals = {.traces = file.traces.count};
    uint64_t name = hash_next_name(context, file.rest);
    while (text_next_record(context, &file) &&
           check_counter_count(context, file.record.counters.count, 0, file.record.count_offset)) {
        const uint64_t next_name = hash_next_name(context, file.rest);
        foresee_function(&totals.usefulness.seen, next_name);
        check_record(context, &file.record, name, &totals);
        name = next_name;
    }
    if (file.complete) {
        check_start(context);
        check_has_functions(context, &totals);
        warn_if_useless(context, &totals.usefulness, totals.usefulness.records.functions > 0,
                        totals.max_count > 0, AFTER_MERGE);
    }
    describe_totals(context, &totals);
}
