#include "codecs/instr/indexed/tally.h"
#include "codecs/instr/transform/fit.h"

enum { SEPARATE_CS_LLVM = 9 };

static bool is_first_of_name(const struct instr_model *model, const struct instr_function *function,
                             const struct instr_function *previous)
{
    (void)model;
    return !previous || previous->name != function->name;
}

static struct stored_summary summary_of(struct arena *arena, struct tally *tally)
{
    enum { WORDS = USUAL_CUTOFF_COUNT * SUMMARY_ENTRY_WORDS };
    uint64_t *entries = arena_alloc(arena, WORDS, sizeof *entries);
    struct descent descent = begin_descent(&tally->counts);
    for (size_t i = 0; entries && i < USUAL_CUTOFF_COUNT; i++) {
        uint64_t *entry = &entries[i * SUMMARY_ENTRY_WORDS];
        descend_to(&descent, share_of(tally->fields[SUMMARY_TOTAL_COUNT], usual_cutoffs[i]));
        entry[0] = usual_cutoffs[i];
        entry[1] = descent.last_count;
        entry[2] = descent.taken;
    }
    return (struct stored_summary){{tally->fields, SUMMARY_FIELD_COUNT},
                                   {entries, entries ? WORDS : 0}};
}

static void summarise(const struct fitting *fitting, struct instr_model *model)
{
    struct indexed_layout *layout = &model->indexed;
    struct tallies *tallies = arena_alloc(model->arena, 1, sizeof *tallies);
    struct writer counters = writer_in(model->arena);
    if (!tallies) {
        return;
    }
    for (size_t i = 0; i < model->functions.count; i++) {
        counters.size = 0;
        write_numbers(&counters, model->functions.items[i].counters);
        const struct reader stored = reader_over(writer_bytes(&counters), 0);
        tally_function(model->arena, tallies, layout->version, model->functions.items[i].hash,
                       &stored);
    }
    if (layout->version < INDEXED_SUMMARY_SINCE) {
        layout->max_entry_count = tallies->of[SUMMARY_PLAIN].fields[SUMMARY_MAX_ENTRY_COUNT];
        return;
    }
    if (fitting->release < SEPARATE_CS_LLVM) {
        tally_together(model->arena, tallies);
    }
    layout->summary_count = model->flags & FLAG_CONTEXT_SENSITIVE ? MAX_SUMMARIES : 1;
    for (size_t i = 0; i < layout->summary_count; i++) {
        layout->summaries[i] = summary_of(model->arena, &tallies->of[i]);
    }
}

void indexed_lay_out(struct fitting *fitting, struct instr_model *model)
{
    const uint32_t version = fitting->version;
    const struct instr_room room = {
        .flags = indexed_possible_flags(version),
        .value_kinds = version >= INDEXED_VALUES_SINCE ? VALUE_KIND_COUNT : 0,
        .sites = UINT32_MAX,
        .bitmap_size = version >= INDEXED_BITMAP_SINCE ? SIZE_MAX : 0,
        .binary_ids = version >= INDEXED_BINARY_IDS_SINCE,
        .vtable_names = version >= INDEXED_VTABLE_NAMES_SINCE,
        .uniformity = version >= INDEXED_PACKED_BITS_SINCE,
    };
    if (!instr_fit(fitting, model, room)) {
        return;
    }
    merge_repeats(fitting, model);
    if (version < INDEXED_COUNTER_COUNT_SINCE) {
        keep_functions(fitting, model, "further functions of one name", is_first_of_name);
    }

    const struct instr_function *functions = model->functions.items;
    size_t names = 0;
    for (size_t i = 0; i < model->functions.count; i++) {
        names += is_first_of_name(model, &functions[i], i > 0 ? &functions[i - 1] : NULL);
    }
    model->indexed = (struct indexed_layout){
        .version = version,
        .bucket_count = hash_table_bucket_count(names),
        .vtable_name_chunks = chunk_of_all(model, &model->vtable_names),
    };
    summarise(fitting, model);
}
