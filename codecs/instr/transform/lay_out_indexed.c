#include "codecs/instr/indexed/tally.h"
#include "codecs/instr/transform/lay_out.h"

static bool is_first_of_name(const struct instr_content *content,
                             const struct instr_function *function,
                             const struct instr_function *previous)
{
    (void)content;
    return !previous || previous->name != function->name;
}

static struct stored_summary summary_of(struct arena *arena, struct tally *tally)
{
    enum { WORDS = USUAL_CUTOFF_COUNT * SUMMARY_ENTRY_WORDS };
    uint64_t *entries = arena_alloc(arena, WORDS, sizeof *entries);
    struct cutoff_search cutoff_search = begin_cutoff_search(&tally->counts);
    for (size_t i = 0; entries && i < USUAL_CUTOFF_COUNT; i++) {
        uint64_t *entry = &entries[i * SUMMARY_ENTRY_WORDS];
        search_until(&cutoff_search,
                     share_of(tally->fields[SUMMARY_TOTAL_BLOCK_COUNT], usual_cutoffs[i]));
        entry[0] = usual_cutoffs[i];
        entry[1] = cutoff_search.last_count;
        entry[2] = cutoff_search.taken;
    }
    return (struct stored_summary){{tally->fields, SUMMARY_FIELD_COUNT},
                                   {entries, entries ? WORDS : 0}};
}

static void summarise(const struct fitting *fitting, struct instr_model *model)
{
    struct indexed_layout *layout = &model->layout.indexed;
    struct tallies *tallies = arena_alloc(model->content.arena, 1, sizeof *tallies);
    struct writer counters = writer_in(model->content.arena);
    if (!tallies) {
        return;
    }
    for (size_t i = 0; i < model->content.functions.count; i++) {

        counters.size = 0;
        write_numbers(&counters, model->content.functions.items[i].counters);
        const struct reader stored = reader_over(writer_bytes(&counters), 0);
        tally_function(model->content.arena, tallies, layout->version,
                       model->content.functions.items[i].hash, &stored);
    }
    if (layout->version < INDEXED_SUMMARY_SINCE) {
        layout->max_entry_count = tallies->of[SUMMARY_PLAIN].fields[SUMMARY_MAX_FUNCTION_COUNT];
        return;
    }
    if (!release_reads(fitting, &instr_context_sensitive)) {
        tally_together(model->content.arena, tallies);
    }
    layout->summary_count = model->content.flags & FLAG_CONTEXT_SENSITIVE ? MAX_SUMMARIES : 1;
    for (size_t i = 0; i < layout->summary_count; i++) {
        layout->summaries[i] = summary_of(model->content.arena, &tallies->of[i]);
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
        .names_once = true,
        .any_order = true,
        .records_once = true,
        .is_as_merged = true,
    };
    if (!instr_fit(fitting, &model->content, room)) {
        return;
    }
    symbols_drop_index(&model->content.names);
    if (version < INDEXED_COUNTER_COUNT_SINCE) {
        keep_functions(fitting, &model->content, "further functions of one name", is_first_of_name);
    }

    const struct instr_function *functions = model->content.functions.items;
    size_t names = 0;
    for (size_t i = 0; i < model->content.functions.count; i++) {
        names += is_first_of_name(&model->content, &functions[i], i > 0 ? &functions[i - 1] : NULL);
    }
    model->layout.indexed = (struct indexed_layout){
        .version = version,
        .bucket_count = on_disk_table_bucket_count(names),
        .sorts_buckets = true,
        .vtable_name_chunks = chunk_of_all(model, &model->content.vtable_names),
    };
    summarise(fitting, model);
}
