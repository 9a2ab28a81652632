/* A raw file is an image of a program's memory, so this makes up an address for everything. All
 * functions go into one profile. */
#include "codecs/instr/transform/fit.h"

enum {
    FIRST_ADDRESS = 0x10000, /* an unknown target gets one below it */
    ADDRESS_STEP = 16,
    MEMORY_SIZES_LLVM = 5,
    DEBUG_INFO_VERSION = 8,
    BINARY_CORRELATION_VERSION = 9
};

struct placer {
    struct fitting *fitting;
    struct instr_model *model;
    const struct raw_shape *shape;
    struct key_map functions; /* the first with each name hash */
    struct raw_profile_layout profile;
    uint64_t sizes[RAW_SECTION_COUNT];
};

static uint64_t address_of(size_t index)
{
    return FIRST_ADDRESS + ADDRESS_STEP * (uint64_t)index;
}

/* A record has only the hash of its name, so that must lead back to it. */
static bool has_listable_name(const struct instr_model *model,
                              const struct instr_function *function,
                              const struct instr_function *previous)
{
    (void)previous;
    const struct hashed_name *symbol = name_of(model, function);
    const size_t first = symbols_find(&model->names, symbol->hash);
    return !bytes_contain(symbol->name, NAME_SEPARATOR) &&
           bytes_equal(model->names.symbols.items[first].name, symbol->name);
}

/* The section has a slot for each counter of each function, or none at all. */
static bool has_all_uniform_counters(const struct instr_model *model)
{
    for (size_t i = 0; i < model->functions.count; i++) {
        const struct instr_function *function = &model->functions.items[i];
        const size_t count = function->uniform_counters.count;
        if ((count > 0) != (model->functions.items[0].uniform_counters.count > 0) ||
            (count > 0 && count != function->counters.count + raw_timestamp_slots(model->flags))) {
            return false;
        }
    }
    return true;
}

static struct instr_room room_of(const struct instr_model *model, const struct raw_shape *shape)
{
    struct instr_room room = {
        .flags = ~FLAG_MEMPROF,
        .sites = UINT16_MAX,
        .bitmap_size = shape->record[RECORD_BITMAP_SIZE].width > 0 ? UINT32_MAX : 0,
        .binary_ids = shape->header[HEADER_BINARY_IDS_SIZE].width > 0,
        .vtable_names = shape->header[HEADER_VTABLE_COUNT].width > 0,
        .uniform_counters =
            shape->header[HEADER_UNIFORM_COUNT].width > 0 && has_all_uniform_counters(model),
        .correlated = shape->version >=
                      (model->from_debug_info ? DEBUG_INFO_VERSION : BINARY_CORRELATION_VERSION),
    };
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        room.value_kinds += shape->record[RECORD_CALL_SITES + kind].width > 0;
    }
    return room;
}

/* Leaves only the functions' names, in their order. */
static bool list_names(struct placer *placer)
{
    struct instr_model *model = placer->model;
    const struct symbol_table old = model->names;
    model->names = symbol_table_in(placer->fitting->context, model->arena);
    for (size_t i = 0, last = NO_INDEX; i < model->functions.count; i++) {
        struct instr_function *function = &model->functions.items[i];
        const struct hashed_name *symbol = &old.symbols.items[function->name];
        if (function->name != last &&
            (symbols_add(placer->fitting->context, &model->names, symbol->name) == NO_INDEX ||
             key_map_add(&placer->functions, symbol->hash, i) == NO_INDEX)) {
            return false;
        }
        last = function->name;
        function->name = model->names.symbols.count - 1;
    }
    return true;
}

static void fit_counters(const struct placer *placer, const struct instr_function *function)
{
    const bool is_coverage = (placer->model->flags & FLAG_BYTE_COVERAGE) != 0;
    const uint64_t largest = is_coverage ? 1 : RAW_LARGEST_COUNT;
    for (size_t i = 0; i < function->counters.count; i++) {
        if (function->counters.items[i] > largest) {
            function->counters.items[i] = largest;
            lose_named(placer->fitting,
                       is_coverage ? "coverage counts above 1" : "counts above 2^56",
                       name_of(placer->model, function)->name);
        }
    }
}

static void address_targets(struct fitting *fitting, const struct value_sites *sites,
                            const struct key_map *known, const char *loss)
{
    for (size_t i = 0; i < sites->value_count; i++) {
        struct value *value = &sites->values[i];
        const size_t index = value->value != 0 ? key_map_find(known, value->value) : NO_INDEX;
        lose_some(fitting, loss, index == NO_INDEX && value->value != 0);
        value->stored = index != NO_INDEX ? address_of(index) : 1 + i % (FIRST_ADDRESS - 1);
    }
}

/* Gives function number `index` the next `size` bytes of a section. */
static void place(struct placer *placer, size_t index, enum raw_section section, uint64_t size)
{
    const struct raw_reference reference = raw_reference_to(section);
    const uint64_t own_offset =
        placer->shape->has_relative_pointers ? index * (uint64_t)placer->shape->record_size : 0;
    if (size > 0) {
        placer->model->functions.items[index].layout->field[reference.pointer] =
            placer->profile.header[reference.delta] + placer->sizes[section] - own_offset;
        placer->sizes[section] += size;
    }
}

static void place_function(struct placer *placer, size_t index)
{
    struct instr_model *model = placer->model;
    const struct instr_function *function = &model->functions.items[index];
    const uint64_t slots = function->counters.count + raw_timestamp_slots(model->flags);
    const size_t slot_size = raw_item_size(placer->shape, placer->profile.header, RAW_COUNTERS);
    if (model->flags & FLAG_TEMPORAL) {
        placer->sizes[RAW_COUNTERS] += padding_to_8(placer->sizes[RAW_COUNTERS]);
    }
    place(placer, index, RAW_COUNTERS, slots * slot_size);
    place(placer, index, RAW_BITMAP, function->bitmap.size);
    place(placer, index, RAW_UNIFORM, 8 * (uint64_t)function->uniform_counters.count);
    place(placer, index, RAW_NAMES,
          placer->shape->has_name_pointers ? name_of(model, function)->name.size : 0);
    function->layout->field[RECORD_FUNCTION_POINTER] = address_of(index);
    fit_counters(placer, function);
    address_targets(placer->fitting, &function->values[VALUE_CALL_TARGET], &placer->functions,
                    "call targets that have no record, which become unknown");
    address_targets(placer->fitting, &function->values[VALUE_VTABLE], &model->vtable_names.by_hash,
                    "vtable values that have no name, which become unknown");
}

/* A raw file is one run, whose trace is the order of the functions' timestamps. */
static void stamp_functions(struct placer *placer)
{
    struct instr_model *model = placer->model;
    struct instr_function *functions = model->functions.items;
    const struct instr_trace trace =
        model->traces.count > 0 ? model->traces.items[0] : (struct instr_trace){0};
    size_t *stamped = arena_alloc(model->arena, model->functions.count, sizeof *stamped);
    uint64_t clock = 0;
    for (size_t i = 0; stamped && i < trace.name_hashes.count; i++) {
        const size_t first = key_map_find(&placer->functions, trace.name_hashes.items[i]);
        const size_t index = first != NO_INDEX ? first + stamped[first] : NO_INDEX;
        if (index < model->functions.count && functions[index].name == functions[first].name) {
            functions[index].layout->timestamp = ++clock;
            stamped[first]++;
        }
    }
    lose_some(placer->fitting, "traced functions that have no record",
              trace.name_hashes.count - clock);
    lose_some(placer->fitting, "empty or further traces", model->traces.count - (clock > 0));
    if (model->trace_stream_size > (clock > 0) || (clock > 0 && trace.weight != 1)) {
        lose(placer->fitting, "the weights of traces and the size of their stream");
    }
}

static void begin_profile(struct placer *placer, uint64_t flags)
{
    const struct raw_shape *shape = placer->shape;
    placer->profile = (struct raw_profile_layout){.detached = NO_INDEX};
    memset(placer->sizes, 0, sizeof placer->sizes);
    uint64_t *header = placer->profile.header;
    header[HEADER_VERSION] = shape->version | flags;
    for (int kind = 1; kind < VALUE_KIND_COUNT && placer->fitting->release >= MEMORY_SIZES_LLVM;
         kind++) {
        header[HEADER_VALUE_KIND_LAST] += shape->record[RECORD_CALL_SITES + kind].width > 0;
    }
}

static void end_profile(struct placer *placer)
{
    struct instr_model *model = placer->model;
    struct raw_profile_layout *profile = &placer->profile;
    for (enum raw_section section = RAW_COUNTERS; section <= RAW_NAMES; section++) {
        const uint64_t size = placer->sizes[section];
        profile->unclaimed[section] = (struct bytes){arena_alloc(model->arena, size, 1), size};
        if (raw_sections[section].padding != NO_PADDING_FIELD) {
            profile->header[raw_sections[section].padding] = padding_to_8(size);
        }
    }
    profile->binary_ids.count = model->raw.profiles.count == 0 ? model->binary_ids.count : 0;
    (void)LIST_PUSH(model->arena, &model->raw.profiles, *profile);
}

static void add_main_profile(struct placer *placer)
{
    struct instr_model *model = placer->model;
    struct raw_profile_layout *profile = &placer->profile;
    const size_t count = model->functions.count;
    const size_t vtable_count = model->vtable_names.symbols.count;
    struct raw_record_layout *records = arena_alloc(model->arena, count, sizeof *records);
    struct raw_vtable *vtables = arena_alloc(model->arena, vtable_count, sizeof *vtables);
    if (!records || !vtables) {
        return;
    }
    begin_profile(placer, model->flags);
    /* Past the records, so that no relative pointer is negative. */
    for (enum raw_section section = RAW_COUNTERS; section <= RAW_NAMES; section++) {
        profile->header[raw_reference_to(section).delta] =
            FIRST_ADDRESS + count * (uint64_t)placer->shape->record_size;
    }
    for (size_t i = 0; i < count; i++) {
        model->functions.items[i].layout = &records[i];
        place_function(placer, i);
    }
    for (size_t i = 0; i < vtable_count; i++) {
        vtables[i] = (struct raw_vtable){.name_hash = model->vtable_names.symbols.items[i].hash,
                                         .address = address_of(i),
                                         .size = ADDRESS_STEP};
    }
    profile->functions.count = count;
    profile->vtables = vtables;
    profile->vtable_count = vtable_count;
    profile->vtable_name_chunks = chunk_of_all(model, &model->vtable_names);
    if (!placer->shape->has_name_pointers) {
        profile->name_chunks = chunk_of_all(model, &model->names);
    }
    end_profile(placer);
}

static void add_correlated_profile(struct placer *placer, size_t index)
{
    const struct instr_model *model = placer->model;
    const struct detached_data *data = &model->detached.items[index];
    begin_profile(placer, model->flags | (model->from_debug_info ? FLAG_DEBUG_INFO : 0));
    placer->profile.detached = index;
    placer->sizes[RAW_COUNTERS] =
        data->slots.count * raw_item_size(placer->shape, placer->profile.header, RAW_COUNTERS);
    if (placer->shape->header[HEADER_BITMAP_SIZE].width > 0) {
        placer->sizes[RAW_BITMAP] = data->bitmap.size;
    } else if (data->bitmap.size > 0) {
        lose_some(placer->fitting, "MC/DC bitmaps", 1);
        model->detached.items[index].bitmap.size = 0;
    }
    end_profile(placer);
}

void raw_lay_out(struct fitting *fitting, struct instr_model *model)
{
    const struct raw_shape *shape = &model->raw.shape;
    model->raw = (struct raw_layout){
        .shape =
            raw_shape_of(fitting->version, shape->pointer_size == 4 ? 4 : 8, shape->big_endian)};
    struct placer placer = {.fitting = fitting,
                            .model = model,
                            .shape = shape,
                            .functions = key_map_in(model->arena, fitting->context->hash_seed)};
    if (!instr_fit(fitting, model, room_of(model, shape))) {
        return;
    }
    if (!shape->has_name_pointers) {
        keep_functions(fitting, model, "functions whose name has the byte 0x01 or another's hash",
                       has_listable_name);
    }
    if (!list_names(&placer)) {
        return;
    }
    if (model->functions.count + model->vtable_names.symbols.count > 0 ||
        model->detached.count == 0) {
        add_main_profile(&placer);
    }
    if (!fitting->context->budget.exhausted) {
        stamp_functions(&placer);
    }
    for (size_t i = 0; i < model->detached.count; i++) {
        add_correlated_profile(&placer, i);
    }
}
