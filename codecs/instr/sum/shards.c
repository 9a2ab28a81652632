#include "codecs/instr/sum/shards.h"

#include "codecs/base/scans.h"
#include "codecs/instr/raw/raw.h"

enum { BASE_SIZE = 16 << 20, SIZE_PER_FUNCTION = 256 };

/* Where a record's data lies in its sections, and where it goes in the sum. */
struct route {
    uint32_t function;
    uint32_t counters_at;
    uint32_t counters_size;
    uint32_t bitmap_at;
};

struct known_program {
    struct raw_geometry geometry;
    uint64_t header[HEADER_FIELD_COUNT];
    struct bytes binary_ids;
    struct bytes records;
    struct bytes record_mask;
    struct bytes names;
    LIST(struct route) routes;
    LIST(uint32_t) with_values; /* the functions that have a value block, in its order */
    bool has_recurred;
};

struct function_values {
    size_t function;
    struct value_sites kinds[VALUE_KIND_COUNT];
};

/* A profile of the file, ready to be added without a step that can fail. */
struct recognised {
    struct known_program *program;
    struct reader counters;
    struct reader bitmap;
    LIST(struct function_values) values;
};

/* The rest take the general way. Before relative pointers, no two runs had the same records. */
static bool is_plain(const struct raw_profile *profile)
{
    const struct raw_geometry *geometry = &profile->file->geometry;
    return geometry->has_relative_pointers && !(profile->flags & FLAG_TEMPORAL) &&
           profile->header[HEADER_NUM_VTABLES] == 0 &&
           profile->sections[RAW_VTABLE_NAMES].left == 0 &&
           profile->sections[RAW_UNIFORM].left == 0 &&
           profile->sections[RAW_COUNTERS].left <= UINT32_MAX &&
           profile->sections[RAW_BITMAP].left <= UINT32_MAX;
}

/* The distance to a section that is not there is an address. */
static void steady_header(const struct raw_profile *profile, uint64_t header[HEADER_FIELD_COUNT])
{
    memcpy(header, profile->header, sizeof profile->header);
    header[raw_reference_to(RAW_NAMES).delta] = 0;
    header[raw_reference_to(RAW_UNIFORM).delta] = 0;
    if (profile->sections[RAW_BITMAP].left == 0) {
        header[raw_reference_to(RAW_BITMAP).delta] = 0;
    }
}

static struct known_program *find_program(const struct known_programs *known,
                                          const struct raw_profile *profile)
{
    const struct raw_geometry *geometry = &profile->file->geometry;
    uint64_t header[HEADER_FIELD_COUNT];
    steady_header(profile, header);
    for (size_t i = 0; i < known->programs.count; i++) {
        struct known_program *program = known->programs.items[i];
        if (memcmp(header, program->header, sizeof header) == 0 &&
            geometry->pointer_size == program->geometry.pointer_size &&
            geometry->big_endian == program->geometry.big_endian &&
            bytes_equal(reader_bytes(profile->sections[RAW_BINARY_IDS]), program->binary_ids) &&
            bytes_equal(reader_bytes(profile->sections[RAW_NAMES]), program->names) &&
            equal_under_mask(reader_bytes(profile->sections[RAW_RECORDS]), program->records,
                             program->record_mask)) {
            return program;
        }
    }
    return NULL;
}

static struct bytes copy_of(struct arena *arena, struct reader section)
{
    const struct bytes bytes = reader_bytes(section);
    const uint8_t *copy = arena_copy(arena, bytes.data, bytes.size, 1);
    return (struct bytes){copy, copy ? bytes.size : 0};
}

/* Charges the profile to the bound if it is worth keeping, and there is room. */
static bool admit(struct known_programs *known, const struct instr_sum *sum,
                  const struct raw_profile *profile, const size_t *places)
{
    enum { MAX_PROGRAMS = 1024 };
    const uint64_t records = profile->header[HEADER_NUM_DATA];
    const uint64_t size = sizeof(struct known_program) + profile->sections[RAW_BINARY_IDS].left +
                          profile->sections[RAW_RECORDS].left + profile->sections[RAW_NAMES].left +
                          2 * records * sizeof(struct route);
    if (!is_plain(profile) || known->programs.count == MAX_PROGRAMS ||
        known->size + size > BASE_SIZE + SIZE_PER_FUNCTION * (uint64_t)sum->functions.count ||
        find_program(known, profile)) {
        return false;
    }
    for (size_t i = 0; i < records; i++) {
        if (places[i] >= UINT32_MAX) {
            return false;
        }
    }
    known->size += size;
    return true;
}

static void add_route(struct arena *arena, struct known_program *program,
                      const struct raw_profile *profile, const struct raw_record *record,
                      size_t place)
{
    const struct reader bitmap = record->data[RAW_BITMAP];
    const struct route route = {
        .function = (uint32_t)place,
        .counters_at = (uint32_t)(record->counters.offset - profile->sections[RAW_COUNTERS].offset),
        .counters_size = (uint32_t)record->counters.left,
        .bitmap_at =
            bitmap.left > 0 ? (uint32_t)(bitmap.offset - profile->sections[RAW_BITMAP].offset) : 0,
    };
    (void)LIST_PUSH(arena, &program->routes, route);
    if (record->has_values) {
        (void)LIST_PUSH(arena, &program->with_values, route.function);
    }
}

static int by_counters(const void *left, const void *right)
{
    return compare_u64(((const struct route *)left)->counters_at,
                       ((const struct route *)right)->counters_at);
}

void remember_programs(struct known_programs *known, struct instr_sum *sum, struct context *context,
                       const size_t *places)
{
    struct arena *arena = sum->summing->arena;
    struct raw_file file;
    struct raw_profile profile;
    for (bool going = raw_open(context, &file); going &&
                                                raw_next_profile(context, &file, &profile) &&
                                                raw_find_sections(context, &profile);) {
        struct known_program *program =
            admit(known, sum, &profile, places) ? arena_alloc(arena, 1, sizeof *program) : NULL;
        for (struct raw_record record; raw_next_record(context, &profile, &record); places++) {
            if (program) {
                add_route(arena, program, &profile, &record, *places);
            }
        }
        going = !context->budget->exhausted && !arena->budget->exhausted;
        if (going && program && !profile.values_missing) {
            program->geometry = file.geometry;
            steady_header(&profile, program->header);
            program->binary_ids = copy_of(arena, profile.sections[RAW_BINARY_IDS]);
            program->records = copy_of(arena, profile.sections[RAW_RECORDS]);
            program->names = copy_of(arena, profile.sections[RAW_NAMES]);
            program->record_mask = raw_steady_record_mask(arena, &file.geometry);
            LIST_SORT(&program->routes, by_counters);
            going = !arena->budget->exhausted && LIST_PUSH(arena, &known->programs, program);
        }
    }
}

/* Turns the addresses of call targets into the name hash of the first record that has each. There
 * are far fewer targets than records, so it is the targets that are indexed. */
static bool resolve_targets(struct context *context, const struct raw_profile *profile,
                            const struct recognised *recognised)
{
    struct key_map targets = key_map_in(context->arena, context->hash_seed);
    for (size_t i = 0; i < recognised->values.count; i++) {
        const struct value_sites *calls = &recognised->values.items[i].kinds[VALUE_CALL_TARGET];
        for (size_t n = 0; n < calls->value_count; n++) {
            calls->values[n].value = key_map_add(&targets, calls->values[n].value, targets.count);
        }
    }
    uint64_t *hashes = arena_alloc(context->arena, targets.count, sizeof *hashes);
    /* Mostly empty, so that a miss is one predictable branch. */
    if (!hashes || !key_map_reserve(&targets, 8 * targets.count) || context->budget->exhausted) {
        return false;
    }
    const struct raw_geometry *geometry = &profile->file->geometry;
    for (size_t i = recognised->program->routes.count; targets.count > 0 && i-- > 0;) {
        const struct reader record =
            reader_from(profile->sections[RAW_RECORDS], i * (uint64_t)geometry->record_size);
        uint64_t address = 0;
        raw_read_fields(record, &geometry->record[RECORD_FUNCTION_POINTER], 1, &address);
        const size_t target = address != 0 ? key_map_find(&targets, address) : NO_INDEX;
        if (target != NO_INDEX) {
            raw_read_fields(record, &geometry->record[RECORD_NAME_REF], 1, &hashes[target]);
        }
    }
    for (size_t i = 0; i < recognised->values.count; i++) {
        const struct function_values *values = &recognised->values.items[i];
        for (size_t n = 0; n < values->kinds[VALUE_CALL_TARGET].value_count; n++) {
            uint64_t *value = &values->kinds[VALUE_CALL_TARGET].values[n].value;
            *value = hashes[*value];
        }
        for (size_t n = 0; n < values->kinds[VALUE_VTABLE].value_count; n++) {
            values->kinds[VALUE_VTABLE].values[n].value = 0; /* a plain profile lists no vtables */
        }
    }
    return true;
}

/* False also for a profile that was written without its value data. */
static bool load_values(struct context *context, struct raw_profile *profile,
                        struct recognised *recognised)
{
    const struct known_program *program = recognised->program;
    struct reader *rest = &profile->file->rest;
    for (size_t i = 0; i < program->with_values.count; i++) {
        const uint32_t size = peek_value_block_size(context, *rest);
        const struct reader bytes = read_span(rest, size);
        struct value_block block;
        if (size == 0 || bytes.failed || !take_value_kinds(context, bytes, &block)) {
            return false;
        }
        size_t pairs_size = 0;
        for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
            pairs_size += block.kinds[kind].pairs.left;
        }
        if (pairs_size > 0) {
            struct function_values values = {.function = program->with_values.items[i]};
            if (!load_value_block(context->arena, &block, values.kinds) ||
                !LIST_PUSH(context->arena, &recognised->values, values)) {
                return false;
            }
        }
    }
    raw_finish_profile(context, profile);
    return resolve_targets(context, profile, recognised);
}

/* Most functions of a shard never ran, so it is searched for counts, which then find their
 * function. */
/* Several at once, so that their waits for memory overlap. */
static void add_counts_along(struct instr_sum *sum, const struct route *routes, size_t count,
                             struct reader counters, uint64_t weight)
{
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(sum->functions.items[routes[i].function].counters.items);
    }
    for (size_t i = 0; i < count; i++) {
        add_counts_to(sum, &sum->functions.items[routes[i].function],
                      reader_slice(counters, routes[i].counters_at, routes[i].counters_size, 1),
                      weight);
    }
}

static void add_counts(struct instr_sum *sum, const struct recognised *profile, uint64_t weight)
{
    const struct route *routes = profile->program->routes.items;
    struct route waiting[2 * PREFETCH_DISTANCE];
    size_t waiting_count = 0;
    size_t next_count = leading_zero_words(profile->counters);
    for (size_t i = 0; i < profile->program->routes.count; i++) {
        const size_t end = (size_t)routes[i].counters_at + routes[i].counters_size;
        if (end > next_count) {
            __builtin_prefetch(&sum->functions.items[routes[i].function].counters);
            waiting[waiting_count++] = routes[i];
            if (waiting_count == COUNT_OF(waiting)) {
                add_counts_along(sum, waiting, waiting_count, profile->counters, weight);
                waiting_count = 0;
            }
            /* The records of a function may share their counters. */
            if (i + 1 < profile->program->routes.count && routes[i + 1].counters_at >= end) {
                next_count = end + leading_zero_words(reader_from(profile->counters, end));
            }
        }
    }
    add_counts_along(sum, waiting, waiting_count, profile->counters, weight);
}

static void add_coverage(struct instr_sum *sum, const struct recognised *profile, uint64_t weight)
{
    for (size_t i = 0; i < profile->program->routes.count; i++) {
        const struct route *route = &profile->program->routes.items[i];
        struct reader marks =
            reader_slice(profile->counters, route->counters_at, route->counters_size, 1);
        for (size_t n = 0; marks.left > 0; n++) {
            add_count_to(sum, &sum->functions.items[route->function], n, read_u8(&marks) == 0,
                         weight);
        }
    }
}

static void add_profile(struct instr_sum *sum, const struct recognised *profile, uint64_t weight)
{
    struct known_program *program = profile->program;
    (program->header[HEADER_VERSION] & FLAG_BYTE_COVERAGE ? add_coverage : add_counts)(sum, profile,
                                                                                       weight);
    for (size_t i = 0; profile->bitmap.left > 0 && i < program->routes.count; i++) {
        const struct route *route = &program->routes.items[i];
        add_bitmap_to(&sum->functions.items[route->function],
                      reader_bytes(reader_from(profile->bitmap, route->bitmap_at)));
    }
    for (size_t i = 0; i < profile->values.count; i++) {
        const struct function_values *values = &profile->values.items[i];
        add_values_to(sum, &sum->functions.items[values->function], values->kinds, weight);
    }
    for (size_t i = 0; !program->has_recurred && i < program->routes.count; i++) {
        sum->functions.items[program->routes.items[i].function].has_several_records = true;
    }
    program->has_recurred = true;
}

bool add_known_shard(struct known_programs *known, struct instr_sum *sum, struct context *context,
                     uint64_t weight)
{
    LIST(struct recognised) profiles = {0};
    struct raw_file file;
    if (known->programs.count == 0 || !raw_open(context, &file)) {
        return false;
    }
    for (struct raw_profile profile; raw_next_profile(context, &file, &profile);) {
        if (!raw_find_sections(context, &profile)) {
            return false;
        }
        struct recognised recognised = {.program = find_program(known, &profile),
                                        .counters = profile.sections[RAW_COUNTERS],
                                        .bitmap = profile.sections[RAW_BITMAP]};
        if (!recognised.program || !load_values(context, &profile, &recognised) ||
            !LIST_PUSH(context->arena, &profiles, recognised)) {
            return false;
        }
    }
    for (size_t i = 0; i < profiles.count && !context->budget->exhausted; i++) {
        add_profile(sum, &profiles.items[i], weight);
    }
    return !context->budget->exhausted;
}
