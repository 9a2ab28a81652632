/* Builds the model of a raw file. */
#include "codecs/instr/model.h"
#include "codecs/instr/raw/targets.h"

struct first_run {
    uint64_t timestamp;
    uint64_t name_hash;
};

struct loader {
    struct context *context;
    struct instr_model *model;
    struct raw_profile profile;
    struct raw_profile_layout layout;
    uint8_t *unclaimed[RAW_SECTION_COUNT];
    size_t claimed_until[RAW_SECTION_COUNT];
    LIST(struct first_run) first_runs;
};

static void copy_layout_fields(const struct raw_field *fields, size_t count, const uint64_t *from,
                               uint64_t *to)
{
    for (size_t i = 0; i < count; i++) {
        to[i] = fields[i].layout_key ? from[i] : 0;
    }
}

/* Records usually claim all of a section, and in order. Its copy then stays untouched, and so takes
 * no memory. */
static bool begin_unclaimed(struct loader *loader)
{
    const struct raw_profile *profile = &loader->profile;
    const enum raw_section last =
        profile->file->geometry.has_name_pointers ? RAW_NAMES : RAW_UNIFORM;
    for (enum raw_section section = RAW_COUNTERS; section <= last; section++) {
        const size_t size = profile->sections[section].left;
        loader->unclaimed[section] = arena_alloc(loader->model->content.arena, size, 1);
        if (!loader->unclaimed[section]) {
            return false;
        }
        loader->layout.unclaimed[section] = (struct bytes){loader->unclaimed[section], size};
        loader->claimed_until[section] = 0;
    }
    return true;
}

/* Copies what lies between the furthest claim and `end`. */
static void copy_unclaimed(struct loader *loader, enum raw_section section, size_t end)
{
    const size_t start = loader->claimed_until[section];
    if (start < end) {
        const struct bytes gap =
            reader_bytes(reader_slice(loader->profile.sections[section], start, end - start, 1));
        memcpy(loader->unclaimed[section] + start, gap.data, gap.size);
        loader->claimed_until[section] = end;
    }
}

static void claim(struct loader *loader, enum raw_section section, struct reader data)
{
    if (data.left == 0 || !loader->unclaimed[section]) {
        return;
    }
    const size_t start = (size_t)(data.offset - loader->profile.sections[section].offset);
    size_t *until = &loader->claimed_until[section];
    copy_unclaimed(loader, section, start);
    if (start < *until) {
        memset(loader->unclaimed[section] + start, 0, data.left);
    }
    *until = start + data.left > *until ? start + data.left : *until;
}

static bool load_counters(struct loader *loader, const struct raw_record *record,
                          struct numbers *counters)
{
    const bool byte_coverage = (loader->profile.flags & FLAG_BYTE_COVERAGE) != 0;
    struct arena *arena = loader->model->content.arena;
    if (!byte_coverage && loader->model->borrows_counters) {
        return borrow_numbers(arena, record->counters, counters);
    }
    if (!load_numbers(arena, record->counters, byte_coverage ? 1 : 8, counters)) {
        return false;
    }
    for (size_t i = 0; byte_coverage && i < counters->count; i++) {
        counters->items[i] = counters->items[i] == 0;
    }
    return true;
}

static bool load_record_layout(struct loader *loader, const struct raw_record *record,
                               const struct function_extras *extras)
{
    struct raw_record_layout stored = {.timestamp = record->timestamp};
    copy_layout_fields(raw_record_fields, RECORD_FIELD_COUNT, record->field, stored.field);
    /* The layout keeps only the sites whose value data the file lacks. */
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        stored.field[RECORD_CALL_SITES + kind] -= extras->values[kind].site_count;
    }
    for (enum raw_section section = RAW_COUNTERS; section <= RAW_NAMES; section++) {
        claim(loader, section, record->data[section]);
    }
    return LIST_PUSH(loader->model->content.arena, &loader->model->layout.raw.records, stored);
}

static bool load_function(struct loader *loader, const struct raw_record *record)
{
    struct instr_model *model = loader->model;
    struct instr_function function = {
        .name = loader->profile.file->geometry.has_name_pointers
                    ? symbols_add(loader->context, &model->content.names,
                                  reader_bytes(record->data[RAW_NAMES]))
                    : symbols_find(&model->content.names, record->field[RECORD_NAME_REF]),
        .hash = record->field[RECORD_FUNC_HASH],
        .bitmap = reader_bytes(record->data[RAW_BITMAP]),
    };
    struct function_extras extras = {.wave_size = (uint16_t)record->field[RECORD_WAVE_SIZE]};
    if (function.name == NO_INDEX || !load_counters(loader, record, &function.counters) ||
        !load_numbers(model->content.arena, record->data[RAW_UNIFORM], 8,
                      &extras.uniform_counters) ||
        (record->has_values &&
         !load_value_block(model->content.arena, &record->values, extras.values))) {
        return false;
    }
    const struct first_run run = {record->timestamp, name_of(&model->content, &function)->hash};
    const bool ran = run.timestamp != 0 && run.timestamp != UINT64_MAX;
    return (!ran || LIST_PUSH(model->content.arena, &loader->first_runs, run)) &&
           (loader->context->skips_layout || load_record_layout(loader, record, &extras)) &&
           append_function(&model->content, function, &extras);
}

static bool load_detached(struct loader *loader)
{
    const struct raw_profile *profile = &loader->profile;
    struct instr_model *model = loader->model;
    struct detached_data data = {.bitmap = reader_bytes(profile->sections[RAW_BITMAP])};
    claim(loader, RAW_COUNTERS, profile->sections[RAW_COUNTERS]);
    claim(loader, RAW_BITMAP, profile->sections[RAW_BITMAP]);
    loader->layout.detached = model->content.detached.count;
    return load_numbers(model->content.arena, profile->sections[RAW_COUNTERS],
                        raw_item_size(&profile->file->geometry, profile->header, RAW_COUNTERS),
                        &data.slots) &&
           LIST_PUSH(model->content.arena, &model->content.detached, data);
}

/* A copy of the sites' values, which are still addresses. NULL if there are none, or no memory. */
static const uint64_t *copy_addresses(struct arena *arena, const struct value_sites *sites)
{
    uint64_t *addresses =
        sites->value_count > 0 ? arena_alloc(arena, sites->value_count, sizeof *addresses) : NULL;
    for (size_t i = 0; addresses && i < sites->value_count; i++) {
        addresses[i] = sites->values[i].value;
    }
    return addresses;
}

/* The layout keeps the addresses, and the content gets name hashes. */
static bool resolve_values(struct loader *loader)
{
    struct instr_model *model = loader->model;
    struct arena *arena = model->content.arena;
    function_sites_list functions = {0};
    for (size_t i = loader->layout.functions.first; i < model->content.functions.count; i++) {
        struct function_extras *extras = model->content.functions.items[i].extras;
        if (extras && LIST_PUSH(arena, &functions, extras->values) &&
            !loader->context->skips_layout) {
            const uint64_t **addresses = model->layout.raw.records.items[i].addresses;
            addresses[VALUE_CALL_TARGET] =
                copy_addresses(arena, &extras->values[VALUE_CALL_TARGET]);
            addresses[VALUE_VTABLE] = copy_addresses(arena, &extras->values[VALUE_VTABLE]);
        }
    }
    return raw_resolve_values(loader->context, &loader->profile, &functions);
}

static bool load_tables(struct loader *loader)
{
    struct context *context = loader->context;
    struct instr_model *model = loader->model;
    const struct raw_profile *profile = &loader->profile;
    const struct raw_geometry *geometry = &profile->file->geometry;
    struct raw_profile_layout *layout = &loader->layout;

    const uint64_t records = profile->header[HEADER_NUM_DATA];
    LIST_RESERVE(model->content.arena, &model->content.functions, records);
    LIST_RESERVE(model->content.arena, &model->content.names.symbols, records);
    LIST_RESERVE(model->content.arena, &model->layout.raw.records,
                 context->skips_layout ? 0 : records);
    layout->vtables = raw_read_vtables(model->content.arena, profile);
    layout->vtable_count = (size_t)profile->header[HEADER_NUM_VTABLES];
    return layout->vtables &&
           take_binary_ids(context, model->content.arena, profile->sections[RAW_BINARY_IDS],
                           raw_id_padding(geometry), &model->content.binary_ids) &&
           (geometry->has_name_pointers ||
            symbols_take(context, &model->content.names, profile->sections[RAW_NAMES],
                         &layout->name_chunks)) &&
           symbols_take(context, &model->content.vtable_names, profile->sections[RAW_VTABLE_NAMES],
                        &layout->vtable_name_chunks);
}

static bool load_profile(struct loader *loader)
{
    struct instr_model *model = loader->model;
    struct raw_profile *profile = &loader->profile;
    struct raw_profile_layout *layout = &loader->layout;
    *layout = (struct raw_profile_layout){
        .binary_ids.first = model->content.binary_ids.count,
        .functions.first = model->content.functions.count,
        .detached = NO_INDEX,
    };
    copy_layout_fields(raw_header_fields, HEADER_FIELD_COUNT, profile->header, layout->header);
    if (!raw_find_sections(loader->context, profile) || !load_tables(loader) ||
        (!loader->context->skips_layout && !begin_unclaimed(loader)) ||
        (raw_is_correlated(profile->header) && !load_detached(loader))) {
        return false;
    }
    for (struct raw_record record; raw_next_record(loader->context, profile, &record);) {
        if (model->content.names.by_hash.count > 0) {
            key_map_prefetch(
                &model->content.names.by_hash,
                raw_field_of_record(profile, record.index + PREFETCH_DISTANCE, RECORD_NAME_REF));
        }
        if (!load_function(loader, &record)) {
            return false;
        }
    }
    for (enum raw_section section = RAW_COUNTERS; section <= RAW_NAMES; section++) {
        copy_unclaimed(loader, section, layout->unclaimed[section].size);
    }
    layout->binary_ids.count = model->content.binary_ids.count - layout->binary_ids.first;
    layout->functions.count = model->content.functions.count - layout->functions.first;
    layout->zeros_after = profile->zeros_after;
    model->layout.from_debug_info |= (profile->flags & FLAG_DEBUG_INFO) != 0;
    for (size_t i = 0; i < layout->name_chunks.count; i++) {
        model->layout.compressed |= layout->name_chunks.items[i].compressed;
    }
    return resolve_values(loader) &&
           LIST_PUSH(model->content.arena, &model->layout.raw.profiles, *layout);
}

static int compare_runs(const void *left, const void *right)
{
    const struct first_run *a = left;
    const struct first_run *b = right;
    const int order = compare_u64(a->timestamp, b->timestamp);
    return order != 0 ? order : compare_u64(a->name_hash, b->name_hash);
}

/* The functions that ran, in the order of their first runs, are the file's one trace. */
static bool load_trace(struct loader *loader)
{
    struct instr_model *model = loader->model;
    const size_t count = loader->first_runs.count;
    if (count == 0) {
        return true;
    }
    uint64_t *hashes = arena_alloc(model->content.arena, count, sizeof *hashes);
    if (!hashes) {
        return false;
    }
    LIST_SORT(&loader->first_runs, compare_runs);
    for (size_t i = 0; i < count; i++) {
        hashes[i] = loader->first_runs.items[i].name_hash;
    }
    model->content.trace_stream_size = 1;
    return LIST_PUSH(model->content.arena, &model->content.traces,
                     (struct instr_trace){1, {hashes, count}});
}

bool instr_raw_load(struct context *context, struct instr_model *model)
{
    struct raw_file file;
    if (!raw_open(context, &file)) {
        return false;
    }
    model->layout.raw.geometry = file.geometry;
    struct loader loader = {.context = context, .model = model};
    while (raw_next_profile(context, &file, &loader.profile)) {
        if (file.profile_count == 1) {
            model->content.flags = loader.profile.flags & ~FLAG_DEBUG_INFO;
        }
        if (!load_profile(&loader)) {
            return false;
        }
    }
    return load_trace(&loader) && !context->budget->exhausted;
}
