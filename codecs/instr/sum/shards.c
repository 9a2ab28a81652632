#include "codecs/instr/sum/shards.h"

#include "codecs/base/scans.h"
#include "codecs/instr/raw/program.h"
#include "codecs/instr/raw/targets.h"

enum { BASE_SIZE = 16 << 20, SIZE_PER_FUNCTION = 256 };

/* Where a record's data lies, and where it goes in the sum. */
struct route {
    struct record_place from;
    uint32_t function;
};

struct summed_program {
    uint64_t fingerprint;
    struct raw_program raw;
    LIST(struct route) routes;  /* in the order of their counters */
    LIST(uint32_t) with_values; /* the functions that have a value block, in its order */
    bool has_recurred;
};

/* A profile of the file, ready to be added without a step that can fail. */
struct recognised {
    struct summed_program *program;
    struct reader counters;
    struct reader bitmap;
    function_sites_list values;
    LIST(uint32_t) owners; /* the function of each of those */
};

static struct summed_program *find_program(const struct summed_programs *known,
                                           const struct raw_profile *profile)
{
    const uint64_t fingerprint = raw_fingerprint(profile);
    for (size_t i = 0; i < known->programs.count; i++) {
        struct summed_program *program = &known->programs.items[i];
        if (program->fingerprint == fingerprint && raw_is_of_program(profile, &program->raw)) {
            return program;
        }
    }
    return NULL;
}

/* Charges the profile to the bound if it is worth keeping, and there is room. Traces and uniform
 * counters take the general way. */
static bool admit(struct summed_programs *known, const struct instr_sum *sum,
                  const struct raw_profile *profile, const size_t *places)
{
    enum { MAX_PROGRAMS = 1024 };
    const struct reader *sections = profile->sections;
    const uint64_t records = profile->header[HEADER_NUM_DATA];
    const uint64_t size = sizeof(struct summed_program) + sections[RAW_BINARY_IDS].left +
                          sections[RAW_RECORDS].left + sections[RAW_NAMES].left +
                          sections[RAW_VTABLE_NAMES].left + 2 * records * sizeof(struct route);
    if (!raw_can_learn(profile) || (profile->flags & FLAG_TEMPORAL) ||
        sections[RAW_UNIFORM].left > 0 || known->programs.count == MAX_PROGRAMS ||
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

static int by_counters(const void *left, const void *right)
{
    return compare_u64(((const struct route *)left)->from.counters_at,
                       ((const struct route *)right)->from.counters_at);
}

static void learn_program(struct summed_programs *known, struct arena *arena,
                          struct context *context, struct raw_profile *profile,
                          const size_t *places)
{
    struct summed_program program = {.fingerprint = raw_fingerprint(profile),
                                     .raw = raw_learn_program(context, profile, arena)};
    LIST_RESERVE(arena, &program.routes, program.raw.places.count);
    for (size_t i = 0; i < program.raw.places.count; i++) {
        (void)LIST_PUSH(arena, &program.routes,
                        (struct route){program.raw.places.items[i], (uint32_t)places[i]});
    }
    LIST_SORT(&program.routes, by_counters);
    for (size_t i = 0; i < program.raw.records_with_values.count; i++) {
        (void)LIST_PUSH(arena, &program.with_values,
                        (uint32_t)places[program.raw.records_with_values.items[i]]);
    }
    if (!profile->values_missing && !context->budget->exhausted && !arena->budget->exhausted) {
        (void)LIST_PUSH(arena, &known->programs, program);
    }
}

void remember_programs(struct summed_programs *known, struct instr_sum *sum,
                       struct context *context, const size_t *places)
{
    struct arena *arena = sum->summing->arena;
    struct raw_file file;
    if (!raw_open(context, &file)) {
        return;
    }
    for (struct raw_profile profile;
         !context->budget->exhausted && !arena->budget->exhausted &&
         raw_next_profile(context, &file, &profile) && raw_find_sections(context, &profile);
         places += profile.header[HEADER_NUM_DATA]) {
        if (admit(known, sum, &profile, places)) {
            learn_program(known, arena, context, &profile, places);
        } else {
            for (struct raw_record record; raw_next_record(context, &profile, &record);) {
            }
        }
    }
}

/* False also for a profile that was written without its value data. */
static bool load_values(struct context *context, struct raw_profile *profile,
                        struct recognised *recognised)
{
    const struct summed_program *program = recognised->program;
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
            struct value_sites *kinds =
                arena_alloc(context->arena, VALUE_KIND_COUNT, sizeof *kinds);
            if (!kinds || !load_value_block(context->arena, &block, kinds) ||
                !LIST_PUSH(context->arena, &recognised->values, kinds) ||
                !LIST_PUSH(context->arena, &recognised->owners, program->with_values.items[i])) {
                return false;
            }
        }
    }
    raw_finish_profile(context, profile);
    return raw_resolve_values(context, profile, &recognised->values);
}

/* Several at once, so that their waits for memory overlap. */
static void add_counts_along(struct instr_sum *sum, const struct route *routes, size_t count,
                             struct reader counters, uint64_t weight)
{
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(sum->functions.items[routes[i].function].counters.items);
    }
    for (size_t i = 0; i < count; i++) {
        add_counts_to(sum, &sum->functions.items[routes[i].function],
                      counters_at(counters, routes[i].from), weight);
    }
}

/* Most functions of a shard never ran, so it is searched for counts, which then find their
 * function. */
static void add_counts(struct instr_sum *sum, const struct recognised *profile, uint64_t weight)
{
    const struct route *routes = profile->program->routes.items;
    struct route waiting[2 * PREFETCH_DISTANCE];
    size_t waiting_count = 0;
    size_t next_count = leading_zero_words(profile->counters);
    for (size_t i = 0; i < profile->program->routes.count; i++) {
        const size_t end = (size_t)routes[i].from.counters_at + routes[i].from.counters_size;
        if (end > next_count) {
            __builtin_prefetch(&sum->functions.items[routes[i].function].counters);
            waiting[waiting_count++] = routes[i];
            if (waiting_count == COUNT_OF(waiting)) {
                add_counts_along(sum, waiting, waiting_count, profile->counters, weight);
                waiting_count = 0;
            }
            /* The records of a function may share their counters. */
            if (i + 1 < profile->program->routes.count && routes[i + 1].from.counters_at >= end) {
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
        struct reader marks = counters_at(profile->counters, route->from);
        for (size_t n = 0; marks.left > 0; n++) {
            add_count_to(sum, &sum->functions.items[route->function], n, read_u8(&marks) == 0,
                         weight);
        }
    }
}

static void add_profile(struct instr_sum *sum, const struct recognised *profile, uint64_t weight)
{
    struct summed_program *program = profile->program;
    (program->raw.header[HEADER_VERSION] & FLAG_BYTE_COVERAGE ? add_coverage
                                                              : add_counts)(sum, profile, weight);
    for (size_t i = 0; profile->bitmap.left > 0 && i < program->routes.count; i++) {
        const struct route *route = &program->routes.items[i];
        add_bitmap_to(&sum->functions.items[route->function],
                      reader_bytes(reader_from(profile->bitmap, route->from.bitmap_at)));
    }
    for (size_t i = 0; i < profile->values.count; i++) {
        add_values_to(sum, &sum->functions.items[profile->owners.items[i]],
                      profile->values.items[i], weight);
    }
    for (size_t i = 0; !program->has_recurred && i < program->routes.count; i++) {
        sum->functions.items[program->routes.items[i].function].has_several_records = true;
    }
    program->has_recurred = true;
}

bool add_known_shard(struct summed_programs *known, struct instr_sum *sum, struct context *context,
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
