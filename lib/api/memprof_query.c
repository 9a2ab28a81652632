/* The public view of a MemProf profile: its records with their stacks resolved, and look-ups. */
#include "codecs/base/sorting.h"
#include "codecs/memprof/names.h"
#include "lib/api/result.h"
#include "lib/families/instr/combined.h"
#include "lib/families/memprof_raw/symbolised.h"

#include <stdlib.h>

/* Each starts with what the caller sees of it. */
struct heap_record {
    struct profcheck_record visible;
    const struct profcheck_site *sites;
};

struct data_entry {
    struct profcheck_data_access visible;
    const struct profcheck_location *locations;
};

/* Sorted keys, whose places index the entries. */
typedef LIST(struct placed_bytes) name_index;
typedef LIST(struct placed_number) number_index;

struct profcheck_memprof {
    struct mib_schema schema;
    enum symbol_rule symbol_rule;
    struct heap_record *records;
    number_index guids;
    struct data_entry *data;
    name_index symbols;
    number_index literals;
    name_index cold_symbols;
    number_index cold_literals;
};

static const struct profcheck_frame *resolve_frames(const struct memprof_content *content)
{
    struct profcheck_frame *frames =
        arena_alloc(content->arena, content->nodes.count, sizeof *frames);
    for (size_t i = 0; frames && i < content->nodes.count; i++) {
        const struct stack_node *node = &content->nodes.items[i];
        const struct frame *frame = &content->frames.items[node->frame];
        frames[i] = (struct profcheck_frame){
            frame->guid, frame->line_offset, frame->column, frame->is_inline,
            node->caller != NO_INDEX ? &frames[node->caller] : NULL};
    }
    return frames;
}

static bool index_records(const struct memprof_content *content, profcheck_memprof *profile)
{
    const struct profcheck_frame *frames = resolve_frames(content);
    struct profcheck_site *sites = arena_alloc(content->arena, content->sites.count, sizeof *sites);
    profile->records =
        arena_alloc(content->arena, content->records.count, sizeof *profile->records);
    if (!frames || !sites || !profile->records) {
        return false;
    }
    for (size_t i = 0; i < content->sites.count; i++) {
        const struct site *site = &content->sites.items[i];
        const struct stack *stack = &content->stacks.items[site->stack];
        sites[i] = (struct profcheck_site){stack->leaf != NO_INDEX ? &frames[stack->leaf] : NULL,
                                           stack->length, site->mib ? site->mib->value : NULL,
                                           site->callees.items, site->callees.count};
    }
    for (size_t i = 0; i < content->records.count; i++) {
        const struct memprof_record *record = &content->records.items[i];
        profile->records[i] = (struct heap_record){
            {record->guid, record->alloc_count, record->call_count}, &sites[record->first_site]};
        if (!LIST_PUSH(content->arena, &profile->guids, (struct placed_number){record->guid, i})) {
            return false;
        }
    }
    LIST_SORT(&profile->guids, compare_placed_numbers);
    return true;
}

static bool index_data_record(const struct memprof_content *content, size_t index,
                              profcheck_memprof *profile)
{
    const struct data_record *record = &content->data.records.items[index];
    const size_t count = record->locations.count;
    struct profcheck_location *locations = arena_alloc(content->arena, count, sizeof *locations);
    if (!locations) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const struct bytes file = content->data.strings.items[record->locations.items[i].file];
        locations[i] = (struct profcheck_location){file.size > 0 ? (const char *)file.data : "",
                                                   file.size, record->locations.items[i].line};
    }
    profile->data[index] = (struct data_entry){{record->access_count, count}, locations};
    return record->is_literal ? LIST_PUSH(content->arena, &profile->literals,
                                          (struct placed_number){record->id, index})
                              : LIST_PUSH(content->arena, &profile->symbols,
                                          (struct placed_bytes){record->symbol, index});
}

static bool index_data(const struct memprof_content *content, profcheck_memprof *profile)
{
    const struct data_access *data = &content->data;
    profile->data = arena_alloc(content->arena, data->records.count, sizeof *profile->data);
    bool indexed = profile->data != NULL;
    for (size_t i = 0; indexed && i < data->records.count; i++) {
        indexed = index_data_record(content, i, profile);
    }
    for (size_t i = 0; indexed && i < data->cold_symbols.count; i++) {
        indexed = LIST_PUSH(content->arena, &profile->cold_symbols,
                            (struct placed_bytes){data->cold_symbols.items[i], i});
    }
    for (size_t i = 0; indexed && i < data->cold_hashes.count; i++) {
        indexed = LIST_PUSH(content->arena, &profile->cold_literals,
                            (struct placed_number){data->cold_hashes.items[i], i});
    }
    LIST_SORT(&profile->symbols, compare_placed_bytes);
    LIST_SORT(&profile->literals, compare_placed_numbers);
    LIST_SORT(&profile->cold_symbols, compare_placed_bytes);
    LIST_SORT(&profile->cold_literals, compare_placed_numbers);
    return indexed;
}

/* In the context's kept arena. NULL when its budget is exhausted. */
static const struct memprof_content *load_content(const struct checked *checked,
                                                  struct context *context)
{
    if (!checked->match.program) {
        const struct combined_model *model = load_model(checked, context, context->kept);
        return model ? &model->memprof.content : NULL;
    }
    struct context loading = context_fork_quietly(context, context->arena);
    struct memprof_content *content = arena_copy(
        context->kept, &(struct memprof_content){.arena = context->kept}, 1, sizeof *content);
    return content && load_symbolised(&checked->match, &loading, content) ? content : NULL;
}

static const profcheck_memprof *build_profile(const struct checked *checked,
                                              struct context *context)
{
    const struct memprof_content *content = load_content(checked, context);
    profcheck_memprof *profile = arena_alloc(context->kept, 1, sizeof *profile);
    if (!profile || !content || !index_records(content, profile) || !index_data(content, profile)) {
        return NULL;
    }
    profile->schema = content->schema;
    profile->symbol_rule = checked->format ? symbol_rule_of(check_of(checked))
                                           : symbol_rule_for(checked->origin.readers);
    return profile;
}

const profcheck_memprof *profcheck_memprof_of(profcheck_result *result)
{
    const struct checked *checked = &result->checked;
    const bool has_records =
        checked->origin.has_guest || (checked->match.program && is_well_formed(checked));
    if (!result->memprof && has_records) {
        restart_operation(result, &result->query);
        const profcheck_memprof *profile = build_profile(checked, &result->query.context);
        result->memprof = operation_end(&result->query) ? profile : NULL;
    }
    return result->memprof;
}

static int compare_number_key(const void *key, const void *item)
{
    return compare_u64(*(const uint64_t *)key, ((const struct placed_number *)item)->value);
}

static int compare_name_key(const void *key, const void *item)
{
    return bytes_compare(*(const struct bytes *)key, ((const struct placed_bytes *)item)->value);
}

static size_t find_number(const number_index *index, uint64_t key)
{
    const struct placed_number *found =
        index->count > 0
            ? bsearch(&key, index->items, index->count, sizeof *found, compare_number_key)
            : NULL;
    return found ? (size_t)found->place : NO_INDEX;
}

static size_t find_name(const name_index *index, struct bytes key)
{
    const struct placed_bytes *found = index->count > 0 ? bsearch(&key, index->items, index->count,
                                                                  sizeof *found, compare_name_key)
                                                        : NULL;
    return found ? (size_t)found->place : NO_INDEX;
}

bool profcheck_memprof_has_field(const profcheck_memprof *profile, enum profcheck_mib_field field)
{
    return schema_has(&profile->schema, field);
}

const struct profcheck_record *profcheck_memprof_record_at(const profcheck_memprof *profile,
                                                           size_t index)
{
    return index < profile->guids.count
               ? &profile->records[profile->guids.items[index].place].visible
               : NULL;
}

const struct profcheck_record *profcheck_memprof_find_guid(const profcheck_memprof *profile,
                                                           uint64_t guid)
{
    const size_t index = find_number(&profile->guids, guid);
    return index != NO_INDEX ? &profile->records[index].visible : NULL;
}

const struct profcheck_record *profcheck_memprof_find_function(const profcheck_memprof *profile,
                                                               const char *name)
{
    return profcheck_memprof_find_guid(profile, function_guid(bytes_of_string(name)));
}

const struct profcheck_site *profcheck_alloc_site_at(const struct profcheck_record *record,
                                                     size_t index)
{
    const struct heap_record *whole = (const struct heap_record *)record;
    return index < record->alloc_site_count ? &whole->sites[index] : NULL;
}

const struct profcheck_site *profcheck_call_site_at(const struct profcheck_record *record,
                                                    size_t index)
{
    const struct heap_record *whole = (const struct heap_record *)record;
    return index < record->call_site_count ? &whole->sites[record->alloc_site_count + index] : NULL;
}

const struct profcheck_data_access *profcheck_memprof_find_symbol(const profcheck_memprof *profile,
                                                                  const char *symbol)
{
    const size_t index = find_name(&profile->symbols,
                                   canonical_symbol(bytes_of_string(symbol), profile->symbol_rule));
    return index != NO_INDEX ? &profile->data[index].visible : NULL;
}

const struct profcheck_data_access *profcheck_memprof_find_literal(const profcheck_memprof *profile,
                                                                   uint64_t hash)
{
    const size_t index = find_number(&profile->literals, hash);
    return index != NO_INDEX ? &profile->data[index].visible : NULL;
}

const struct profcheck_location *profcheck_location_at(const struct profcheck_data_access *access,
                                                       size_t index)
{
    const struct data_entry *whole = (const struct data_entry *)access;
    return index < access->location_count ? &whole->locations[index] : NULL;
}

bool profcheck_memprof_is_cold_symbol(const profcheck_memprof *profile, const char *symbol)
{
    const struct bytes name = bytes_of_string(symbol);
    return find_name(&profile->cold_symbols, name) != NO_INDEX ||
           find_name(&profile->cold_symbols, canonical_symbol(name, profile->symbol_rule)) !=
               NO_INDEX;
}

bool profcheck_memprof_is_cold_literal(const profcheck_memprof *profile, uint64_t hash)
{
    return find_number(&profile->cold_literals, hash) != NO_INDEX;
}
