#include "codecs/memprof/transform/symbolise.h"

#include "codecs/memprof/combine.h"
#include "codecs/memprof/names.h"

/* What LLVM calls a function that has no name. */
static const char nameless[] = "<invalid>";

/* An address in the process. It stands for a chain of frames, one more than the calls that are
 * inlined there. */
struct code_point {
    const struct loaded_code *code;
    struct debug_place place;
    bool is_dropped;
    struct item_run frames; /* of the content, innermost first; none until they are needed */
    size_t stack;           /* of those frames alone; NO_INDEX until it is needed */
    size_t first_caller;    /* its frames from this one on have it as a call site */
};

/* A stack id, and all that the dumps say of it. */
struct heap_context {
    struct numbers addresses;
    struct mib *mib;
};

struct recorded_site {
    size_t record;
    struct site site;
};

struct symboliser {
    struct context *context;
    const struct loaded_program *program;
    LIST(struct heap_context) contexts; /* in the order of their first MIBs */
    LIST(struct code_point) points;
    struct key_map by_address;

    struct memprof_content *content;
    struct key_map by_function; /* by segment and function, to its GUID */
    LIST(uint64_t) guids;
    struct key_map by_guid;          /* to its record */
    struct key_map known_call_sites; /* by record and point */
    LIST(struct recorded_site) sites;
};

static bool has_failed(const struct symboliser *symboliser)
{
    return symboliser->context->budget->exhausted;
}

/* ---- Several dumps of one process ---- */

static void gather_profile(struct symboliser *symboliser, struct arena *mib_arena,
                           const struct memprof_raw_profile *profile, struct key_map *by_id)
{
    for (size_t i = 0; i < profile->allocations.count; i++) {
        const struct raw_allocation *allocation = &profile->allocations.items[i];
        const size_t index = key_map_add(by_id, allocation->stack_id, symboliser->contexts.count);
        if (index < symboliser->contexts.count) {
            add_later_dump(symboliser->contexts.items[index].mib, &allocation->mib);
            continue;
        }
        const struct heap_context added = {
            .mib = arena_copy(mib_arena, &allocation->mib, 1, sizeof allocation->mib)};
        if (has_failed(symboliser) ||
            !LIST_PUSH(symboliser->context->arena, &symboliser->contexts, added)) {
            return;
        }
        added.mib->value[PROFCHECK_MIB_ACCESS_HISTOGRAM] = 0; /* an address in the process */
    }
    for (size_t i = 0; i < profile->stacks.count; i++) {
        const size_t index = key_map_find(by_id, profile->stacks.items[i].id);
        if (index < symboliser->contexts.count) {
            symboliser->contexts.items[index].addresses = profile->stacks.items[i].addresses;
        }
    }
}

static struct symboliser symboliser_for(struct context *context, struct arena *mib_arena,
                                        const memprof_raw_profiles *profiles,
                                        const struct loaded_program *program)
{
    const struct key_map empty = key_map_in(context->arena, context->hash_seed);
    struct symboliser symboliser = {.context = context,
                                    .program = program,
                                    .by_address = empty,
                                    .by_function = empty,
                                    .by_guid = empty,
                                    .known_call_sites = empty};
    struct key_map by_id = empty;
    for (size_t i = 0; i < profiles->count; i++) {
        gather_profile(&symboliser, mib_arena, &profiles->items[i], &by_id);
    }
    return symboliser;
}

/* ---- From an address to frames ---- */

static const char *name_of(const struct frame_index *index, uint32_t function)
{
    const char *name = index->functions.items[function].name;
    return name ? name : nameless;
}

static struct code_point locate(const struct loaded_program *program, uint64_t address)
{
    const struct loaded_code *code = NULL;
    const struct debug_place place = place_of_call(program, address, &code);
    const struct frame_index *index = code->frames;
    const bool is_dropped =
        place.scope == NO_ITEM || place.row.is_in_runtime ||
        strcmp(name_of(index, index->scopes.items[place.scope].function), nameless) == 0;
    return (struct code_point){
        .code = code, .place = place, .is_dropped = is_dropped, .stack = NO_INDEX};
}

/* NULL for an address that is dropped, and when memory ran out. It lasts until the next call. */
static struct code_point *point_at(struct symboliser *symboliser, uint64_t address)
{
    const size_t index = key_map_add(&symboliser->by_address, address, symboliser->points.count);
    if (index == symboliser->points.count) {
        (void)LIST_PUSH(symboliser->context->arena, &symboliser->points,
                        locate(symboliser->program, address));
    }
    return index < symboliser->points.count && !symboliser->points.items[index].is_dropped
               ? &symboliser->points.items[index]
               : NULL;
}

static uint64_t guid_of(struct symboliser *symboliser, const struct loaded_code *code,
                        uint32_t function)
{
    const uint64_t key = (uint64_t)code->segment << 32 | function;
    const size_t index = key_map_add(&symboliser->by_function, key, symboliser->guids.count);
    if (index == symboliser->guids.count) {
        const struct bytes name = bytes_of_string(name_of(code->frames, function));
        (void)(spend_work(symboliser->context, WORK_PER_NAME + (uint64_t)name.size) &&
               LIST_PUSH(symboliser->context->arena, &symboliser->guids, function_guid(name)));
    }
    return index < symboliser->guids.count ? symboliser->guids.items[index] : 0;
}

static bool add_frames(struct symboliser *symboliser, struct code_point *point)
{
    const struct frame_index *index = point->code->frames;
    struct memprof_content *content = symboliser->content;
    uint32_t line = point->place.row.line;
    uint32_t column = point->place.row.column;
    point->frames.first = content->frames.count;
    for (uint32_t at = point->place.scope; at != NO_ITEM; at = index->scopes.items[at].caller) {
        const struct debug_scope *scope = &index->scopes.items[at];
        const struct frame frame = {guid_of(symboliser, point->code, scope->function),
                                    line - index->functions.items[scope->function].first_line,
                                    column, scope->caller != NO_ITEM};
        if (has_failed(symboliser) || !LIST_PUSH(content->arena, &content->frames, frame)) {
            return false;
        }
        line = scope->call_line;
        column = scope->call_column;
    }
    point->first_caller = point->frames.count = content->frames.count - point->frames.first;
    return true;
}

static bool extend_by_point(struct symboliser *symboliser, struct stack *stack,
                            struct code_point *point)
{
    bool sound = point->frames.count > 0 || add_frames(symboliser, point);
    for (size_t i = 0; sound && i < point->frames.count; i++) {
        sound = extend_stack(symboliser->content, stack, point->frames.first + i);
    }
    return sound;
}

/* ---- From frames to records ---- */

/* NO_INDEX when memory ran out. */
static size_t record_of(struct symboliser *symboliser, size_t frame)
{
    struct memprof_content *content = symboliser->content;
    const struct memprof_record empty = {.guid = content->frames.items[frame].guid};
    const size_t index = key_map_add(&symboliser->by_guid, empty.guid, content->records.count);
    return index != content->records.count || LIST_PUSH(content->arena, &content->records, empty)
               ? index
               : NO_INDEX;
}

static void add_site(struct symboliser *symboliser, size_t record, struct site site)
{
    if (!has_failed(symboliser) && LIST_PUSH(symboliser->context->arena, &symboliser->sites,
                                             (struct recorded_site){record, site})) {
        struct memprof_record *owner = &symboliser->content->records.items[record];
        ++*(site.mib ? &owner->alloc_count : &owner->call_count);
    }
}

/* The function of each frame from `first` on gets the point's whole chain, once. */
static void add_call_sites(struct symboliser *symboliser, struct code_point *point, size_t first)
{
    struct stack chain = empty_stack();
    if (first < point->first_caller && point->stack == NO_INDEX &&
        extend_by_point(symboliser, &chain, point)) {
        point->stack = add_stack(symboliser->content, chain);
    }
    const uint64_t number = (uint64_t)(point - symboliser->points.items);
    for (; first < point->first_caller && !has_failed(symboliser); point->first_caller--) {
        const size_t record = record_of(symboliser, point->frames.first + point->first_caller - 1);
        const size_t count = symboliser->known_call_sites.count;
        if (key_map_add(&symboliser->known_call_sites, number << 32 ^ record, count) == count) {
            add_site(symboliser, record, (struct site){.stack = point->stack});
        }
    }
}

/* A stack closes up over the addresses that are dropped. The allocation goes to each function that
 * is inlined at the first one left, and to the one that they are inlined into. */
static void add_context(struct symboliser *symboliser, const struct heap_context *heap)
{
    struct stack stack = empty_stack();
    struct item_run leaf = {0};
    for (size_t i = 0; i < heap->addresses.count; i++) {
        struct code_point *point = point_at(symboliser, heap->addresses.items[i]);
        if (point && extend_by_point(symboliser, &stack, point) && leaf.count == 0) {
            leaf = point->frames;
        }
    }
    if (leaf.count == 0) {
        return;
    }
    const struct site site = {.stack = add_stack(symboliser->content, stack), .mib = heap->mib};
    for (size_t i = 0; i < leaf.count; i++) {
        add_site(symboliser, record_of(symboliser, leaf.first + i), site);
    }
    /* The very first frame calls nothing. */
    size_t first = 1;
    for (size_t i = 0; i < heap->addresses.count && !has_failed(symboliser); i++) {
        struct code_point *point = point_at(symboliser, heap->addresses.items[i]);
        if (point) {
            add_call_sites(symboliser, point, first);
            first = 0;
        }
    }
}

/* Puts the sites of each record together, in the order in which they were found. */
static bool group_sites(const struct symboliser *symboliser)
{
    struct memprof_content *content = symboliser->content;
    size_t *next =
        arena_alloc(symboliser->context->arena, content->records.count, 2 * sizeof *next);
    content->sites.items =
        arena_alloc(content->arena, symboliser->sites.count, sizeof *content->sites.items);
    if (!next || !content->sites.items) {
        return false;
    }
    for (size_t i = 0; i < content->records.count; i++) {
        struct memprof_record *record = &content->records.items[i];
        next[2 * i] = record->first_site = content->sites.count;
        next[2 * i + 1] = record->first_site + record->alloc_count;
        content->sites.count += record->alloc_count + record->call_count;
    }
    content->sites.capacity = content->sites.count;
    for (size_t i = 0; i < symboliser->sites.count; i++) {
        const struct recorded_site *found = &symboliser->sites.items[i];
        content->sites.items[next[2 * found->record + !found->site.mib]++] = found->site;
    }
    return true;
}

bool memprof_symbolise(struct context *context, const memprof_raw_profiles *profiles,
                       const struct loaded_program *program, struct memprof_content *content)
{
    struct symboliser symboliser = symboliser_for(context, content->arena, profiles, program);
    symboliser.content = content;
    for (size_t i = 0; i < profiles->count; i++) {
        const struct mib_schema *schema = &profiles->items[i].geometry.schema;
        content->schema = schema->count > content->schema.count ? *schema : content->schema;
    }
    for (size_t i = 0; i < symboliser.contexts.count && !has_failed(&symboliser); i++) {
        add_context(&symboliser, &symboliser.contexts.items[i]);
    }
    return !has_failed(&symboliser) && group_sites(&symboliser);
}

static void count_in(struct profcheck_dropped *share, uint64_t amount, bool is_dropped)
{
    add_saturating(&share->total, amount);
    add_saturating(&share->dropped, is_dropped ? amount : 0);
}

bool memprof_tally_symbols(struct context *context, const memprof_raw_profiles *profiles,
                           const struct loaded_program *program, struct symbolising_tally *tally)
{
    struct symboliser symboliser = symboliser_for(context, context->arena, profiles, program);
    *tally = (struct symbolising_tally){0};
    for (size_t i = 0; i < symboliser.contexts.count; i++) {
        const struct heap_context *heap = &symboliser.contexts.items[i];
        bool is_dropped = true;
        for (size_t n = 0; n < heap->addresses.count; n++) {
            is_dropped &= !point_at(&symboliser, heap->addresses.items[n]);
        }
        count_in(&tally->shares.contexts, 1, is_dropped);
        count_in(&tally->shares.bytes, heap->mib->value[PROFCHECK_MIB_TOTAL_SIZE], is_dropped);
    }
    for (size_t i = 0; i < symboliser.points.count; i++) {
        const struct code_point *point = &symboliser.points.items[i];
        count_in(&tally->shares.addresses, 1, point->is_dropped);
        tally->split = point->place.is_split ? point->code : tally->split;
    }
    return !has_failed(&symboliser);
}
