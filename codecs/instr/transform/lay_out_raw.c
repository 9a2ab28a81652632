/* A raw file is an image of a program's memory, so this makes up an address for everything. All
 * functions go into one profile. */
#include "codecs/instr/transform/lay_out.h"

enum {
    FIRST_ADDRESS = 0x10000, /* an unknown target gets one below it */
    ADDRESS_STEP = 16,

    DEBUG_INFO_VERSION = 8,
    BINARY_CORRELATION_VERSION = 9
};

struct placer {
    struct fitting *fitting;
    struct instr_model *model;
    const struct raw_geometry *geometry;
    struct key_map functions; /* the first with each name hash */
    struct raw_profile_layout profile;
    uint64_t sizes[RAW_SECTION_COUNT];
};

static uint64_t address_of(size_t index)
{
    return FIRST_ADDRESS + ADDRESS_STEP * (uint64_t)index;
}

/* A record has only the hash of its name, so that must lead back to it. */
static bool has_listable_name(const struct instr_content *content,
                              const struct instr_function *function,
                              const struct instr_function *previous)
{
    (void)previous;
    const struct hashed_name *symbol = name_of(content, function);
    const size_t first = symbols_find(&content->names, symbol->hash);
    return !bytes_contain(symbol->name, NAME_SEPARATOR) &&
           bytes_equal(content->names.symbols.items[first].name, symbol->name);
}

/* The section has a slot for each counter of each function, or none at all. */
static bool has_all_uniform_counters(const struct instr_content *content)
{
    for (size_t i = 0; i < content->functions.count; i++) {
        const struct instr_function *function = &content->functions.items[i];
        const size_t count = extras_of(function)->uniform_counters.count;
        if ((count > 0) != (extras_of(&content->functions.items[0])->uniform_counters.count > 0) ||
            (count > 0 &&
             count != function->counters.count + raw_timestamp_slots(content->flags))) {
            return false;
        }
    }
    return true;
}

static struct instr_room room_of(const struct instr_model *model,
                                 const struct raw_geometry *geometry)
{
    struct instr_room room = {
        .flags = ~FLAG_MEMPROF,
        .sites = UINT16_MAX,
        .bitmap_size = geometry->record[RECORD_NUM_BITMAP_BYTES].width > 0 ? UINT32_MAX : 0,
        .binary_ids = geometry->header[HEADER_BINARY_IDS_SIZE].width > 0,
        .vtable_names = geometry->header[HEADER_NUM_VTABLES].width > 0,
        .uniform_counters = geometry->header[HEADER_NUM_UNIFORM_COUNTERS].width > 0 &&
                            has_all_uniform_counters(&model->content),
        .correlated =
            geometry->version >=
            (model->layout.from_debug_info ? DEBUG_INFO_VERSION : BINARY_CORRELATION_VERSION),
    };
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        room.value_kinds += geometry->record[RECORD_CALL_SITES + kind].width > 0;
    }
    return room;
}

/* Leaves only the functions' names, in their order. */
static bool list_names(struct placer *placer)
{
    struct instr_model *model = placer->model;
    const struct symbol_table old = model->content.names;
    model->content.names = symbol_table_in(placer->fitting->context, model->content.arena);
    for (size_t i = 0, last = NO_INDEX; i < model->content.functions.count; i++) {
        struct instr_function *function = &model->content.functions.items[i];
        const struct hashed_name *symbol = &old.symbols.items[function->name];
        if (function->name != last &&
            (symbols_add(placer->fitting->context, &model->content.names, symbol->name) ==
                 NO_INDEX ||
             key_map_add(&placer->functions, symbol->hash, i) == NO_INDEX)) {
            return false;
        }
        last = function->name;
        function->name = model->content.names.symbols.count - 1;
    }
    return true;
}

static void fit_counters(const struct placer *placer, const struct instr_function *function)
{
    const bool is_coverage = (placer->model->content.flags & FLAG_BYTE_COVERAGE) != 0;
    const uint64_t largest = is_coverage ? 1 : RAW_LARGEST_COUNT;
    for (size_t i = 0; i < function->counters.count; i++) {
        if (function->counters.items[i] > largest) {
            function->counters.items[i] = largest;
            note_named_loss(placer->fitting,
                            is_coverage ? "coverage counts above 1" : "counts above 2^56",
                            name_of(&placer->model->content, function)->name);
        }
    }
}

/* An address for each value. NULL if there are none, or no memory. */
static const uint64_t *address_targets(struct fitting *fitting, const struct value_sites *sites,
                                       const struct key_map *known, const char *loss)
{
    uint64_t *addresses =
        sites->value_count > 0
            ? arena_alloc(fitting->context->arena, sites->value_count, sizeof *addresses)
            : NULL;
    for (size_t i = 0; addresses && i < sites->value_count; i++) {
        const uint64_t hash = sites->values[i].value;
        const size_t index = hash != 0 ? key_map_find(known, hash) : NO_INDEX;
        note_losses(fitting, loss, index == NO_INDEX && hash != 0);
        addresses[i] = index != NO_INDEX ? address_of(index) : 1 + i % (FIRST_ADDRESS - 1);
    }
    return addresses;
}

/* Gives function number `index` the next `size` bytes of a section. */
static void place(struct placer *placer, size_t index, enum raw_section section, uint64_t size)
{
    const struct raw_reference reference = raw_reference_to(section);
    const uint64_t own_offset = placer->geometry->has_relative_pointers
                                    ? index * (uint64_t)placer->geometry->record_size
                                    : 0;
    if (size > 0) {
        placer->model->layout.raw.records.items[index].field[reference.pointer] =
            placer->profile.header[reference.delta] + placer->sizes[section] - own_offset;
        placer->sizes[section] += size;
    }
}

static void place_function(struct placer *placer, size_t index)
{
    struct instr_model *model = placer->model;
    const struct instr_function *function = &model->content.functions.items[index];
    const uint64_t slots = function->counters.count + raw_timestamp_slots(model->content.flags);
    const size_t slot_size = raw_item_size(placer->geometry, placer->profile.header, RAW_COUNTERS);
    if (model->content.flags & FLAG_TEMPORAL) {
        placer->sizes[RAW_COUNTERS] += padding_to_8(placer->sizes[RAW_COUNTERS]);
    }
    place(placer, index, RAW_COUNTERS, slots * slot_size);
    place(placer, index, RAW_BITMAP, function->bitmap.size);
    place(placer, index, RAW_UNIFORM, 8 * (uint64_t)extras_of(function)->uniform_counters.count);
    place(placer, index, RAW_NAMES,
          placer->geometry->has_name_pointers ? name_of(&model->content, function)->name.size : 0);
    struct raw_record_layout *record = &model->layout.raw.records.items[index];
    record->field[RECORD_FUNCTION_POINTER] = address_of(index);
    fit_counters(placer, function);
    record->addresses[VALUE_CALL_TARGET] = address_targets(
        placer->fitting, &extras_of(function)->values[VALUE_CALL_TARGET], &placer->functions,
        "call targets that have no record, which become unknown");
    record->addresses[VALUE_VTABLE] =
        address_targets(placer->fitting, &extras_of(function)->values[VALUE_VTABLE],
                        &model->content.vtable_names.by_hash,
                        "vtable values that have no name, which become unknown");
}

/* A raw file is one run, whose trace is the order of the functions' timestamps. */
static void stamp_functions(struct placer *placer)
{
    struct instr_model *model = placer->model;
    struct instr_function *functions = model->content.functions.items;
    const struct instr_trace trace =
        model->content.traces.count > 0 ? model->content.traces.items[0] : (struct instr_trace){0};
    size_t *stamped =
        arena_alloc(model->content.arena, model->content.functions.count, sizeof *stamped);
    uint64_t clock = 0;
    for (size_t i = 0; stamped && i < trace.name_hashes.count; i++) {
        const size_t first = key_map_find(&placer->functions, trace.name_hashes.items[i]);
        const size_t index = first != NO_INDEX ? first + stamped[first] : NO_INDEX;
        if (index < model->content.functions.count &&
            functions[index].name == functions[first].name) {
            model->layout.raw.records.items[index].timestamp = ++clock;
            stamped[first]++;
        }
    }
    note_losses(placer->fitting, "traced functions that have no record",
                trace.name_hashes.count - clock);
    note_losses(placer->fitting, "empty or further traces",
                model->content.traces.count - (clock > 0));
    if (model->content.trace_stream_size > (clock > 0) || (clock > 0 && trace.weight != 1)) {
        note_loss(placer->fitting, "the weights of traces and the size of their stream");
    }
}

static void begin_profile(struct placer *placer, uint64_t flags)
{
    const struct raw_geometry *geometry = placer->geometry;
    placer->profile = (struct raw_profile_layout){.detached = NO_INDEX};
    memset(placer->sizes, 0, sizeof placer->sizes);
    uint64_t *header = placer->profile.header;
    header[HEADER_VERSION] = geometry->version | flags;
    for (int kind = 1;
         kind < VALUE_KIND_COUNT && release_reads(placer->fitting, &instr_memory_sizes); kind++) {
        header[HEADER_VALUE_KIND_LAST] += geometry->record[RECORD_CALL_SITES + kind].width > 0;
    }
}

static void end_profile(struct placer *placer)
{
    struct instr_model *model = placer->model;
    struct raw_profile_layout *profile = &placer->profile;
    for (enum raw_section section = RAW_COUNTERS; section <= RAW_NAMES; section++) {
        const uint64_t size = placer->sizes[section];
        profile->unclaimed[section] =
            (struct bytes){arena_alloc(model->content.arena, size, 1), (size_t)size};
        if (raw_sections[section].padding != NO_PADDING_FIELD) {
            profile->header[raw_sections[section].padding] = padding_to_8(size);
        }
    }
    profile->binary_ids.count =
        model->layout.raw.profiles.count == 0 ? model->content.binary_ids.count : 0;
    (void)LIST_PUSH(model->content.arena, &model->layout.raw.profiles, *profile);
}

static void add_main_profile(struct placer *placer)
{
    struct instr_model *model = placer->model;
    struct raw_profile_layout *profile = &placer->profile;
    const size_t count = model->content.functions.count;
    const size_t vtable_count = model->content.vtable_names.symbols.count;
    struct raw_record_layout *records = arena_alloc(model->content.arena, count, sizeof *records);
    struct raw_vtable *vtables = arena_alloc(model->content.arena, vtable_count, sizeof *vtables);
    if (!records || !vtables) {
        return;
    }
    model->layout.raw.records.items = records;
    model->layout.raw.records.count = model->layout.raw.records.capacity = count;
    begin_profile(placer, model->content.flags);
    /* Past the records, so that no relative pointer is negative. */
    for (enum raw_section section = RAW_COUNTERS; section <= RAW_NAMES; section++) {
        profile->header[raw_reference_to(section).delta] =
            FIRST_ADDRESS + count * (uint64_t)placer->geometry->record_size;
    }
    for (size_t i = 0; i < count; i++) {

        place_function(placer, i);
    }
    for (size_t i = 0; i < vtable_count; i++) {
        vtables[i] =
            (struct raw_vtable){.name_hash = model->content.vtable_names.symbols.items[i].hash,
                                .address = address_of(i),
                                .size = ADDRESS_STEP};
    }
    profile->functions.count = count;
    profile->vtables = vtables;
    profile->vtable_count = vtable_count;
    profile->vtable_name_chunks = chunk_of_all(model, &model->content.vtable_names);
    if (!placer->geometry->has_name_pointers) {
        profile->name_chunks = chunk_of_all(model, &model->content.names);
    }
    end_profile(placer);
}

static void add_correlated_profile(struct placer *placer, size_t index)
{
    const struct instr_model *model = placer->model;
    const struct detached_data *data = &model->content.detached.items[index];
    begin_profile(placer,
                  model->content.flags | (model->layout.from_debug_info ? FLAG_DEBUG_INFO : 0));
    placer->profile.detached = index;
    placer->sizes[RAW_COUNTERS] =
        data->slots.count * raw_item_size(placer->geometry, placer->profile.header, RAW_COUNTERS);
    if (placer->geometry->header[HEADER_NUM_BITMAP_BYTES].width > 0) {
        placer->sizes[RAW_BITMAP] = data->bitmap.size;
    } else if (data->bitmap.size > 0) {
        note_losses(placer->fitting, "MC/DC bitmaps", 1);
        model->content.detached.items[index].bitmap.size = 0;
    }
    end_profile(placer);
}

void instr_raw_lay_out(struct fitting *fitting, struct instr_model *model)
{
    const struct raw_geometry *geometry = &model->layout.raw.geometry;
    model->layout.raw = (struct raw_layout){
        .geometry = raw_geometry_of(fitting->version, geometry->pointer_size == 4 ? 4 : 8,
                                    geometry->big_endian)};
    struct placer placer = {.fitting = fitting,
                            .model = model,
                            .geometry = geometry,
                            .functions =
                                key_map_in(model->content.arena, fitting->context->hash_seed)};
    if (!instr_fit(fitting, &model->content, room_of(model, geometry))) {
        return;
    }
    if (!geometry->has_name_pointers) {
        keep_functions(fitting, &model->content,
                       "functions whose name has the byte 0x01 or another's hash",
                       has_listable_name);
    }
    if (!list_names(&placer)) {
        return;
    }
    if (model->content.functions.count + model->content.vtable_names.symbols.count > 0 ||
        model->content.detached.count == 0) {
        add_main_profile(&placer);
    }
    if (!fitting->context->budget->exhausted) {
        stamp_functions(&placer);
    }
    for (size_t i = 0; i < model->content.detached.count; i++) {
        add_correlated_profile(&placer, i);
    }
}
