/* Builds the index from addresses to functions and lines. */
#include "codecs/dwarf/read/attributes.h"
#include "codecs/dwarf/read/lines.h"
#include "codecs/dwarf/read/owners.h"
#include "codecs/dwarf/read/ranges.h"

#include <stdlib.h>

/* The entry of a scope, and the one to start from in search of its function. */
struct scope_source {
    uint64_t offset;
    uint64_t described_at; /* 0 if no address leads to the scope */
};

struct indexer {
    struct debug_walk *walk;
    struct context *context;
    struct frame_index *index;
    LIST(struct scope_source) sources; /* one for each scope, so in order of their offsets */
    LIST(uint32_t) enclosing;          /* at each depth down to the current entry, its scope */
    owned_ranges unit_claims;
    owned_ranges scope_claims;  /* of the current unit */
    struct key_map line_tables; /* from an offset to the first unit that has it */
};

/* An index must not reach NO_ITEM, which takes a hundred gigabytes. */
static uint32_t next_index(struct context *context, size_t count)
{
    if (count >= NO_ITEM) {
        budget_spend(context->budget, RESOURCE_MEMORY, UINT64_MAX);
    }
    return (uint32_t)count;
}

static void end_unit(struct indexer *indexer)
{
    struct frame_index *index = indexer->index;
    if (indexer->scope_claims.count > 0) {
        const size_t first = index->scope_ranges.count;
        settle_scopes(indexer->context, &indexer->scope_claims, &index->scope_ranges);
        index->units.items[index->units.count - 1].scope_ranges =
            (struct item_run){first, index->scope_ranges.count - first};
        indexer->scope_claims.count = 0;
    }
}

static void begin_unit(struct indexer *indexer)
{
    struct debug_walk *walk = indexer->walk;
    struct frame_index *index = indexer->index;
    const uint32_t number = next_index(indexer->context, index->units.count);
    const size_t claims = indexer->unit_claims.count;
    struct debug_unit unit = {.is_split = walk->is_split};
    take_entry_ranges(walk, number, &indexer->unit_claims);
    if (indexer->unit_claims.count > claims && has_attribute(walk, AT_LINE_TABLE)) {
        const uint64_t offset = take_entry_offset(walk, AT_LINE_TABLE);
        const size_t first = key_map_add(&indexer->line_tables, offset, number);
        if (first < number) {
            unit.sequences = index->units.items[first].sequences;
        } else if (walk_is_sound(walk)) {
            walk->failed =
                !take_line_table(indexer->context, &walk->sections, offset,
                                 walk->unit->encoding.address_size, index, &unit.sequences);
        }
    }
    (void)LIST_PUSH(indexer->context->kept, &index->units, unit);
}

/* Most subprograms are declarations, which are read only if a scope with code refers to them. */
static uint32_t add_scope(struct indexer *indexer, uint32_t enclosing)
{
    struct debug_walk *walk = indexer->walk;
    const uint32_t number = next_index(indexer->context, indexer->sources.count);
    const bool is_inlined = walk->tag == TAG_INLINED_SUBROUTINE;
    struct debug_scope scope = {.function = NO_ITEM, .caller = is_inlined ? enclosing : NO_ITEM};
    struct scope_source source = {.offset = walk->offset};
    if (is_inlined || has_code(walk)) {
        scope.call_line = (uint32_t)take_entry_number(walk, AT_CALL_LINE);
        scope.call_column = (uint32_t)take_entry_number(walk, AT_CALL_COLUMN);
        const bool says_more = has_attribute(walk, AT_NAME) || has_attribute(walk, AT_DECL_LINE) ||
                               has_attribute(walk, AT_LINKAGE_NAME);
        const uint64_t origin = says_more ? 0 : take_entry_origin(walk);
        source.described_at = origin != 0 ? origin : walk->offset;
        take_entry_ranges(walk, number, &indexer->scope_claims);
    }
    if (scope.caller != NO_ITEM && indexer->sources.items[scope.caller].described_at == 0) {
        struct scope_source *caller = &indexer->sources.items[scope.caller];
        caller->described_at = caller->offset;
    }
    (void)(LIST_PUSH(indexer->context->arena, &indexer->sources, source) &&
           LIST_PUSH(indexer->context->kept, &indexer->index->scopes, scope));
    return number;
}

static void visit_entry(struct indexer *indexer)
{
    const struct debug_walk *walk = indexer->walk;
    const bool is_enclosed = walk->depth > 0 && walk->depth <= indexer->enclosing.count;
    uint32_t scope = is_enclosed ? indexer->enclosing.items[walk->depth - 1] : NO_ITEM;
    if (walk->depth == 0) {
        end_unit(indexer);
        begin_unit(indexer);
    } else if (walk->tag == TAG_SUBPROGRAM || walk->tag == TAG_INLINED_SUBROUTINE) {
        scope = add_scope(indexer, scope);
    }
    indexer->enclosing.count = walk->depth;
    (void)LIST_PUSH(indexer->context->arena, &indexer->enclosing, scope);
}

static int compare_source_key(const void *offset, const void *source)
{
    return compare_u64(*(const uint64_t *)offset, ((const struct scope_source *)source)->offset);
}

/* NULL, with a finding at the current entry, if no scope is there. */
static struct debug_scope *scope_at(struct indexer *indexer, uint64_t offset)
{
    const struct scope_source *found = bsearch(
        &offset, indexer->sources.items, indexer->sources.count, sizeof *found, compare_source_key);
    if (!found) {
        refuse_entry(indexer->walk, "the origin of a function is not the entry of a function");
        return NULL;
    }
    return &indexer->index->scopes.items[found - indexer->sources.items];
}

/* What the current entry itself says. */
static struct debug_function take_function(struct debug_walk *walk)
{
    const bool has_linkage_name = has_attribute(walk, AT_LINKAGE_NAME);
    return (struct debug_function){
        .name = take_entry_text(walk, has_linkage_name ? AT_LINKAGE_NAME : AT_NAME),
        .first_line = (uint32_t)take_entry_number(walk, AT_DECL_LINE),
        .has_linkage_name = has_linkage_name,
        .has_first_line = has_attribute(walk, AT_DECL_LINE)};
}

/* A linkage name anywhere beats a plain one; otherwise the nearer entry wins. */
static struct debug_function inherit(struct debug_function own, const struct debug_function *origin)
{
    if (!own.name || (origin->has_linkage_name && !own.has_linkage_name)) {
        own.name = origin->name;
        own.has_linkage_name = origin->has_linkage_name;
    }
    if (!own.has_first_line) {
        own.first_line = origin->first_line;
        own.has_first_line = origin->has_first_line;
    }
    return own;
}

/* Follows the origins from an entry up to one whose function is known, and gives each on the way
 * its own. So no entry is read twice. */
static uint32_t function_at(struct indexer *indexer, uint64_t offset)
{
    enum { LONGEST_PATH = 32 }; /* compilers need 3 or 4 */
    struct debug_scope *path[LONGEST_PATH];
    struct debug_function said[LONGEST_PATH];
    size_t length = 0;
    uint32_t function = NO_ITEM;
    for (struct debug_scope *scope = NULL;
         offset != 0 && (scope = scope_at(indexer, offset)) != NULL &&
         (function = scope->function) == NO_ITEM;
         length++) {
        if (length == LONGEST_PATH) {
            refuse_entry(indexer->walk, "the origins of a function lead in a circle, or too far");
            return NO_ITEM;
        }
        revisit_entry(indexer->walk, offset);
        path[length] = scope;
        said[length] = take_function(indexer->walk);
        offset = take_entry_origin(indexer->walk);
    }
    struct frame_index *index = indexer->index;
    while (length-- > 0) {
        const struct debug_function whole =
            function != NO_ITEM ? inherit(said[length], &index->functions.items[function])
                                : said[length];
        if (!LIST_PUSH(indexer->context->kept, &index->functions, whole)) {
            return NO_ITEM;
        }
        function = path[length]->function = (uint32_t)(index->functions.count - 1);
    }
    return function;
}

static void build_index(struct debug_walk *walk, struct frame_index *index)
{
    struct context *context = walk->context;
    struct indexer indexer = {.walk = walk,
                              .context = context,
                              .index = index,
                              .line_tables = key_map_in(context->arena, context->hash_seed)};
    while (next_entry(walk)) {
        visit_entry(&indexer);
    }
    if (!walk_is_sound(walk)) {
        return;
    }
    end_unit(&indexer);
    settle_units(context, &indexer.unit_claims, index->units.count, &index->unit_ranges);
    for (size_t i = 0; i < indexer.sources.count && walk_is_sound(walk); i++) {
        const struct scope_source *source = &indexer.sources.items[i];
        if (source->described_at != 0) {
            walk->offset = source->offset; /* for a finding */
            index->scopes.items[i].function = function_at(&indexer, source->described_at);
        }
    }
}

const struct debug_survey *index_frames(struct context *context, const struct object *object)
{
    struct frame_index *index = arena_alloc(context->kept, 1, sizeof *index);
    if (!index) {
        return NULL;
    }
    struct debug_walk walk;
    begin_walk(&walk, context, object, DEBUG_SECTION_COUNT, &index->survey);
    build_index(&walk, index);
    return walk_is_sound(&walk) ? &index->survey : NULL;
}
