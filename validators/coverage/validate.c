/* Holds each function's mapping against its name and its data record. */
#include "validators/coverage/validate.h"

#include "codecs/base/interner.h"
#include "codecs/coverage/features.h"
#include "validators/coverage/cost.h"

/* llvm-cov takes about ten seconds for so many steps. */
#define MOST_STEPS (UINT64_C(1) << 30)

/* Where no data record tells. llvm-cov allocates 8 bytes for each. */
enum { MOST_COUNTERS = 1 << 24 };

/* Of expressions, for the releases that recurse through them. */
enum { DEEPEST_RECURSION = 20000 };

/* Several data records may have one name and hash, and any of them will do. */
struct supply {
    uint64_t counter_count;
    uint64_t bitmap_size;
};

struct validator {
    struct function_check check;
    struct cost_survey survey;
    const struct coverage_sections *sections;
    struct instrumented *program;
    struct key_map by_function; /* to a supply */
    LIST(struct supply) supplies;
    uint64_t regions[REGION_KIND_COUNT];
    uint64_t expressions;
    uint64_t placeholders;
    uint64_t *file_hashes; /* by filename, once asked for */
};

static uint64_t key_of(const struct validator *validator, uint64_t name, uint64_t hash)
{
    return function_key(&(struct function_shape){.name_hash = name, .hash = hash},
                        validator->by_function.seed);
}

static bool index_supplies(struct validator *validator)
{
    if (!key_map_reserve(&validator->by_function, validator->program->functions.count)) {
        return false;
    }
    struct arena *arena = validator->check.context->arena;
    LIST_RESERVE(arena, &validator->supplies, validator->program->functions.count);
    for (size_t i = 0; i < validator->program->functions.count; i++) {
        const struct counted_function *function = &validator->program->functions.items[i];
        const size_t index = key_map_add(&validator->by_function,
                                         key_of(validator, function->name_hash, function->hash),
                                         validator->supplies.count);
        if (index == NO_INDEX || (index == validator->supplies.count &&
                                  !LIST_PUSH(arena, &validator->supplies, (struct supply){0}))) {
            return false;
        }
        keep_larger(&validator->supplies.items[index].counter_count, function->counter_count);
        keep_larger(&validator->supplies.items[index].bitmap_size, function->bitmap_size);
    }
    return true;
}

static void add_least_function(struct validator *validator, const struct coverage_record *record)
{
    const struct function_check *check = &validator->check;
    const struct counted_function function = {.name_hash = record->name_hash,
                                              .hash = record->hash,
                                              .counter_count =
                                                  (uint32_t)check->demand.counter_count,
                                              .bitmap_size = (uint32_t)check->bitmap_size,
                                              .is_least = true};
    (void)LIST_PUSH(check->context->kept, &validator->program->functions, function);
}

/* `index` is that of its supply, or NO_INDEX. False after a fault. */
static bool check_supply(struct validator *validator, const struct coverage_record *record,
                         size_t index)
{
    const struct function_check *check = &validator->check;
    struct context *context = check->context;
    const struct supply supply = index != NO_INDEX ? validator->supplies.items[index]
                                                   : (struct supply){MOST_COUNTERS, UINT32_MAX};
    if (check->demand.counter_count > supply.counter_count) {
        report(context, RULE_COVERAGE_COUNTER, check->demand.offset,
               "the mapping uses counter %" PRIu64 ", but %s %" PRIu64,
               check->demand.counter_count - 1,
               index != NO_INDEX ? "the data record has only" : "no function has over",
               supply.counter_count);
    } else if (check->bitmap_size > supply.bitmap_size) {
        report(context, RULE_COVERAGE_BITMAP_RANGE, check->bitmap_offset,
               "a decision needs %" PRIu64 " bytes of bitmap, but the data record has %" PRIu64,
               check->bitmap_size, supply.bitmap_size);
    } else if (check->demand.steps > MOST_STEPS) {
        report(context, RULE_COVERAGE_TOO_SLOW, record->offset,
               "llvm-cov would take at least %" PRIu64 " steps to evaluate %zu regions",
               check->demand.steps, check->mapping.regions.count);
    } else {
        if (index == NO_INDEX && check->demand.counter_count > 0) {
            add_least_function(validator, record);
        }
        return true;
    }
    return false;
}

static void check_oddities(const struct validator *validator, const struct coverage_record *record,
                           struct reader rest)
{
    const struct function_check *check = &validator->check;
    if (rest.left > 0) {
        report(check->context, RULE_COVERAGE_ODD, rest.offset, "%zu bytes follow the last region",
               rest.left);
    }
    if (validator->sections->units.items[record->unit].version < COVERAGE_DIRECTORY_SINCE) {
        return;
    }
    for (size_t id = 0; id < check->mapping.files.count; id++) {
        if (check->mapping.files.items[id].index == 0) {
            report(check->context, RULE_COVERAGE_ODD, record->mapping.offset,
                   "file id %zu names the compilation directory; expected a file", id);
        }
    }
}

static void list_reported(struct validator *validator, const struct coverage_record *record,
                          bool has_supply)
{
    const struct mapped_file *file = &validator->check.mapping.files.items[0];
    const struct coverage_unit *unit = &validator->sections->units.items[record->unit];
    uint64_t *file_hash = &validator->file_hashes[unit->first_filename + file->index];
    if (*file_hash == 0 && spend_work(validator->check.context, file->name.size)) {
        *file_hash = keyed_hash(0, file->name); /* the same in every binary */
    }
    const struct reported_function function = {record->name_hash, record->hash,
                                               record->name_hash ^ *file_hash, has_supply};
    (void)LIST_PUSH(validator->check.context->kept, &validator->program->reported, function);
}

static void count_parts(struct validator *validator, const struct coverage_record *record)
{
    const struct function_mapping *mapping = &validator->check.mapping;
    validator->expressions += mapping->expressions.count;
    validator->placeholders += is_placeholder(record->hash, mapping);
    for (size_t i = 0; i < mapping->regions.count; i++) {
        validator->regions[mapping->regions.items[i].kind]++;
    }
}

static void check_function(struct validator *validator, const struct coverage_record *record)
{
    struct function_check *check = &validator->check;
    struct reader rest;
    const uint64_t key = key_of(validator, record->name_hash, record->hash);
    if (validator->by_function.count > 0) {
        key_map_prefetch(&validator->by_function, key);
    }
    if (!take_mapping(check->context, validator->sections, record, &check->mapping, &rest)) {
        return;
    }
    if (check->mapping.files.count == 0) {
        report(check->context, RULE_COVERAGE_NO_REGIONS, record->mapping.offset,
               "the mapping has no file id");
    } else if (check_expressions(check) && check_regions(check) && check_decisions(check)) {
        if (check->demand.depth > DEEPEST_RECURSION) {
            require_feature(check->context, &coverage_deep_expressions, record->offset);
        }
        const size_t supply = key_map_find(&validator->by_function, key);
        if (check_supply(validator, record, supply)) {
            charge_function(check, validator->sections, record, &validator->survey);
        }
        check_oddities(validator, record, rest);
        list_reported(validator, record, supply != NO_INDEX);
    }
    if (check->context->description.wanted) {
        count_parts(validator, record);
    }
}

/* One finding for all of them, since they have one cause. */
static void check_names(struct context *context, const struct coverage_sections *sections)
{
    const struct object *object = sections->program->object;
    size_t first = NO_INDEX;
    size_t missing = 0;
    for (size_t i = 0; i < sections->records.count; i++) {
        if (sections->records.items[i].name.size == 0 && missing++ == 0) {
            first = i;
        }
    }
    if (missing == 0) {
        return;
    }
    const size_t names = find_role(object, ROLE_NAMES);
    enum rule rule = RULE_COVERAGE_DANGLING_NAME;
    if (object->container->kind == CONTAINER_WASM && !object->is_relocatable) {
        rule = RULE_COVERAGE_NAME_COLLECTED;
    } else if (sections->program->names_by_hash.count == 0 &&
               (names == NO_INDEX || !object->sections[names].is_stored)) {
        rule = RULE_COVERAGE_NO_NAMES;
    }
    const struct coverage_record *record = &sections->records.items[first];
    now_at_item(context, 0, "sections", record->section);
    now_at_item(context, 1, "functions", first);
    report(
        context, rule, record->offset, "the binary lacks the names of %zu of its %zu functions%s",
        missing, sections->records.count,
        rule == RULE_COVERAGE_NAME_COLLECTED ? ", which --gc-sections or --strip-all dropped" : "");
}

static void describe_mapping(const struct validator *validator)
{
    static const char *const totals[REGION_KIND_COUNT] = {
        "code_regions", "expansions", "skipped_regions", "gap_regions",
        "branches",     "decisions",  "conditions"};
    struct context *context = validator->check.context;
    const struct coverage_sections *sections = validator->sections;
    describe_total(context, "units", sections->units.count);
    describe_total(context, "filenames", sections->filenames.count);
    describe_total(context, "mappings", sections->records.count);
    describe_total(context, "placeholders", validator->placeholders);
    describe_total(context, "expressions", validator->expressions);
    for (size_t kind = 0; kind < REGION_KIND_COUNT; kind++) {
        describe_total(context, totals[kind], validator->regions[kind]);
    }
    if (validator->regions[REGION_DECISION] > 0) {
        describe_trait(context, "mcdc");
    }
}

void coverage_check_functions(struct context *context, const struct coverage_sections *sections,
                              struct instrumented *program)
{
    struct validator validator = {
        .check = {.context = context, .raw_version = program->raw_version},
        .survey = {.paths = source_paths_in(context)},
        .sections = sections,
        .program = program,
        .file_hashes = arena_alloc(context->arena, sections->filenames.count, sizeof(uint64_t)),
        .by_function = key_map_in(context->arena, context->hash_seed)};
    program->has_mapping = sections->units.count > 0;
    check_names(context, sections);
    if (!program->has_mapping || !validator.file_hashes || !index_supplies(&validator)) {
        return;
    }
    charge_filenames(context, sections);
    LIST_RESERVE(context->kept, &program->reported, sections->records.count);
    for (size_t i = 0; i < sections->records.count && !context->budget->exhausted; i++) {
        const struct coverage_record *record = &sections->records.items[i];
        now_at_item(context, 0, "sections", record->section);
        now_at_item(context, 1, "functions", i);
        now_in_listed_function(context, &record->name);
        check_function(&validator, record);
    }
    charge_sources(context, &validator.survey);
    describe_mapping(&validator);
}
