#include "codecs/coverage/hits/intake.h"

struct intake intake_in(struct context *context)
{
    return (struct intake){.context = context,
                           .paths = source_paths_in(context),
                           .reported = key_map_in(context->arena, context->hash_seed),
                           .by_name = key_map_in(context->arena, context->hash_seed)};
}

static bool decode(struct intake *intake, const struct coverage_record *record)
{
    struct reader rest;
    return take_mapping(intake->context, intake->object, record, &intake->function.mapping, &rest);
}

static bool holds_placeholder(struct intake *intake, const struct coverage_record *record)
{
    return record->hash == 0 && decode(intake, record) &&
           is_placeholder(record->hash, &intake->function.mapping);
}

/* Version 1 tells names apart by where they are, not by what they say. */
static uint64_t key_of_name(const struct coverage_sections *object,
                            const struct coverage_record *record)
{
    return object->units.items[record->unit].version < COVERAGE_NAME_HASHES_SINCE
               ? (uintptr_t)record->name.data
               : record->name_hash;
}

/* The first record of a name gives it its turn, and the first that is no placeholder its mapping.
 */
static void open_object(struct intake *intake, const struct coverage_sections *object)
{
    struct arena *arena = intake->context->arena;
    intake->object = object;
    intake->records.count = intake->next = 0;
    key_map_clear(&intake->by_name);
    bool *is_settled = arena_alloc(arena, object->records.count, sizeof *is_settled);
    if (!is_settled || !key_map_reserve(&intake->by_name, object->records.count)) {
        return;
    }
    for (size_t i = 0; i < object->records.count; i++) {
        const struct coverage_record *record = &object->records.items[i];
        const size_t turn =
            key_map_add(&intake->by_name, key_of_name(object, record), intake->records.count);
        if (turn == NO_INDEX ||
            (turn == intake->records.count && !LIST_PUSH(arena, &intake->records, record))) {
            return;
        }
        if (!is_settled[turn] && !holds_placeholder(intake, record)) {
            is_settled[turn] = true;
            intake->records.items[turn] = record;
        }
    }
    arena_release(arena, is_settled, object->records.count * sizeof *is_settled);
}

void intake_open(struct intake *intake, struct coverage_objects objects)
{
    intake->rest = objects;
    intake->records.count = intake->next = 0;
}

static bool find_sources(struct intake *intake)
{
    struct intake_function *function = &intake->function;
    const struct function_mapping *mapping = &function->mapping;
    struct arena *arena = intake->context->arena;
    function->sources.count = intake->is_expanded.count = 0;
    for (size_t id = 0; id < mapping->files.count; id++) {
        const size_t source = number_source(&intake->paths, intake->object, function->record,
                                            &mapping->files.items[id]);
        if (source == NO_INDEX || !LIST_PUSH(arena, &function->sources, source) ||
            !LIST_PUSH(arena, &intake->is_expanded, false)) {
            return false;
        }
    }
    for (size_t i = 0; i < mapping->regions.count; i++) {
        const struct region *region = &mapping->regions.items[i];
        if (region->kind == REGION_EXPANSION) {
            intake->is_expanded.items[region->parameters[EXPANDED_FILE]] = true;
        }
    }
    for (function->own_file = 0; intake->is_expanded.items[function->own_file];) {
        function->own_file++;
    }
    return true;
}

/* A static function's name may start with its file's whole path, and a separator. */
static struct bytes without_path(struct bytes name, struct bytes path)
{
    struct reader rest = reader_over(name, 0);
    if (path.size > 0 && bytes_start_with(name, path)) {
        (void)read_span(&rest, path.size + (path.size < name.size));
    }
    return reader_bytes(rest);
}

bool intake_next(struct intake *intake)
{
    struct intake_function *function = &intake->function;
    for (; intake->next == intake->records.count && intake->rest.count > 0; intake->rest.count--) {
        open_object(intake, intake->rest.items++);
    }
    if (intake->next == intake->records.count || intake->context->budget->exhausted) {
        return false;
    }
    function->record = intake->records.items[intake->next++];
    if (!decode(intake, function->record) || !find_sources(intake)) {
        return false;
    }
    function->name = without_path(function->record->name,
                                  source_path(&intake->paths, function->sources.items[0]));
    return true;
}

static uint64_t key_of_name_and_files(const struct intake *intake)
{
    const struct intake_function *function = &intake->function;
    uint64_t key = function->name.size == function->record->name.size ? function->record->name_hash
                                                                      : name_hash(function->name);
    for (size_t id = 0; id < function->sources.count; id++) {
        key = key_of_pair(key, function->sources.items[id], intake->reported.seed);
    }
    return key;
}

enum fate intake_decide(struct intake *intake, struct found_record found)
{
    struct intake_function *function = &intake->function;
    const struct function_mapping *mapping = &function->mapping;
    if (found.presence == RECORD_MISMATCHED) {
        return FATE_MISMATCHED;
    }
    if (mapping->regions.count == 1 && mapping->regions.items[0].counters[0] == 0 &&
        found.counters.count > 0 && found.counters.items[0] > 0) {
        return FATE_RAN_ELSEWHERE;
    }
    if (!evaluate_mapping(intake->context->arena, mapping,
                          found.presence == RECORD_FOUND ? &found.counters : NULL,
                          &function->counts)) {
        return FATE_LACKS_COUNTER;
    }
    const size_t count = intake->reported.count;
    function->place = key_map_add(&intake->reported, key_of_name_and_files(intake), count);
    return function->place == count ? FATE_REPORTED : FATE_REPEATED;
}

size_t first_code_region(const struct function_mapping *mapping, size_t file)
{
    size_t index = mapping->files.items[file].first_region;
    while (!has_code(&mapping->regions.items[index])) {
        index++;
    }
    return index;
}

bool is_unused(const struct intake_function *function)
{
    bool has_counter = function->record->hash != 0;
    for (size_t i = 0; !has_counter && i < function->mapping.regions.count; i++) {
        has_counter = function->mapping.regions.items[i].counters[0] != 0;
    }
    return !has_counter;
}

/* Gaps, branches and counters are left out, since compilers' releases differ in those. */
uint64_t outline_of_function(const struct intake_function *function)
{
    uint64_t digest = function->record->hash;
    for (size_t i = 0; i < function->mapping.regions.count; i++) {
        const struct region *region = &function->mapping.regions.items[i];
        if (region->kind <= REGION_SKIPPED) {
            digest = key_of_pair(digest, start_of(region), region->kind);
            digest = key_of_pair(digest, end_of(region), region->kind);
        }
    }
    return digest;
}
