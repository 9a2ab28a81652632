/* Finds the counters that debug information describes, as LLVM's DwarfInstrProfCorrelator does:
 * each is a variable of a subprogram, with annotations for the name, the hash and the count. From
 * LLVM 23 a second variable of the same subprogram describes the bitmap of MC/DC. */
#include "codecs/dwarf/read/attributes.h"

/* A variable of either kind, and what its annotations say. */
struct profile_variable {
    size_t depth; /* 0 if there is none */
    bool is_bitmap;
    uint64_t subprogram;
    uint64_t address;
    const char *function_name;
    uint64_t hash;
    bool has_hash;
    uint32_t count; /* of counters or bits */
};

struct counter_finder {
    struct debug_walk walk;
    struct instrumented *program;
    struct object_section counters; /* these two are empty if the object lacks them */
    struct object_section bitmaps;
    LIST(uint64_t) subprograms; /* at each depth down to the current entry: its offset, or 0 */
    struct profile_variable variable; /* whose children are being read */
    LIST(struct hashed_name) names;

    /* A key stands for a function's name within one subprogram. */
    LIST(uint64_t) function_keys;
    LIST(struct profile_variable) found_bitmaps;
    struct key_map bitmaps_by_key;
};

static bool starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

static void begin_variable(struct counter_finder *finder, uint64_t subprogram)
{
    struct debug_walk *walk = &finder->walk;
    const char *name = take_entry_text(walk, AT_NAME);
    const bool is_bitmap = starts_with(name, "__profbm_");
    if (is_bitmap || starts_with(name, "__profc_")) {
        finder->variable = (struct profile_variable){.depth = walk->depth,
                                                     .is_bitmap = is_bitmap,
                                                     .subprogram = subprogram,
                                                     .address = take_static_address(walk)};
    }
}

static void take_annotation(struct debug_walk *walk, struct profile_variable *variable)
{
    const char *key = has_attribute(walk, AT_CONST_VALUE) ? take_entry_text(walk, AT_NAME) : NULL;
    if (!key) {
        return;
    }
    if (strcmp(key, "Function Name") == 0) {
        variable->function_name = take_entry_text(walk, AT_CONST_VALUE);
        if (variable->function_name && variable->function_name[0] == 0) {
            refuse_entry(walk, "the name of a counted function is empty");
        }
    } else if (strcmp(key, "CFG Hash") == 0) {
        variable->hash = take_entry_number(walk, AT_CONST_VALUE);
        variable->has_hash = true;
    } else if (strcmp(key, variable->is_bitmap ? "Num BitmapBits" : "Num Counters") == 0) {
        variable->count = (uint32_t)take_entry_number(walk, AT_CONST_VALUE);
    }
}

/* Like LLVM, this passes over what is incomplete, and over what the linker discarded. */
static bool is_usable(const struct counter_finder *finder, const struct profile_variable *variable)
{
    const struct object_section *section =
        variable->is_bitmap ? &finder->bitmaps : &finder->counters;
    return variable->function_name && (variable->has_hash || variable->is_bitmap) &&
           variable->count > 0 && variable->address - section->address < section->size;
}

static void add_function(struct counter_finder *finder, const struct profile_variable *variable,
                         struct hashed_name name, uint64_t key)
{
    struct context *context = finder->walk.context;
    struct instrumented *program = finder->program;
    if (key_map_add(&program->names_by_hash, name.hash, finder->names.count) ==
        finder->names.count) {
        (void)LIST_PUSH(context->kept, &finder->names, name);
    }
    (void)(LIST_PUSH(context->arena, &finder->function_keys, key) &&
           LIST_PUSH(context->kept, &program->functions,
                     (struct counted_function){.name_hash = name.hash,
                                               .hash = variable->hash,
                                               .counter_count = variable->count,
                                               .is_correlated = true,
                                               .counters_address = variable->address}));
}

static void end_variable(struct counter_finder *finder)
{
    struct context *context = finder->walk.context;
    const struct profile_variable variable = finder->variable;
    finder->variable = (struct profile_variable){0};
    if (!is_usable(finder, &variable)) {
        return;
    }
    struct hashed_name name = {.name = bytes_of_string(variable.function_name)};
    if (!spend_work(context, WORK_PER_NAME + (uint64_t)name.name.size)) {
        return;
    }
    name.hash = name_hash(name.name);
    const uint64_t key = name.hash + variable.subprogram;
    if (!variable.is_bitmap) {
        add_function(finder, &variable, name, key);
    } else if (LIST_PUSH(context->arena, &finder->found_bitmaps, variable)) {
        key_map_add(&finder->bitmaps_by_key, key, finder->found_bitmaps.count - 1);
    }
}

static void visit_entry(struct counter_finder *finder)
{
    struct debug_walk *walk = &finder->walk;
    struct profile_variable *variable = &finder->variable;
    if (variable->depth > 0 && walk->depth <= variable->depth) {
        end_variable(finder);
    }
    if (walk->tag == TAG_LLVM_ANNOTATION && variable->depth > 0 &&
        walk->depth == variable->depth + 1) {
        take_annotation(walk, variable);
    } else if (walk->tag == TAG_VARIABLE && walk->has_children && walk->depth > 0 &&
               finder->subprograms.items[walk->depth - 1] != 0) {
        begin_variable(finder, finder->subprograms.items[walk->depth - 1]);
    }
    finder->subprograms.count = walk->depth;
    (void)LIST_PUSH(walk->context->arena, &finder->subprograms,
                    walk->tag == TAG_SUBPROGRAM ? walk->offset : 0);
}

static void attach_bitmaps(const struct counter_finder *finder)
{
    for (size_t i = 0; i < finder->program->functions.count; i++) {
        const size_t found = key_map_find(&finder->bitmaps_by_key, finder->function_keys.items[i]);
        if (found != NO_INDEX) {
            const struct profile_variable *bitmap = &finder->found_bitmaps.items[found];
            struct counted_function *function = &finder->program->functions.items[i];
            function->bitmap_address = bitmap->address;
            function->bitmap_size = (bitmap->count - 1) / 8 + 1;
        }
    }
}

static struct object_section section_for(const struct object *object, enum section_role role)
{
    const size_t index = find_role(object, role);
    return index != NO_INDEX ? object->sections[index] : (struct object_section){0};
}

const struct debug_survey *index_counters(struct context *context, const struct object *object)
{
    struct counter_index *index = arena_alloc(context->kept, 1, sizeof *index);
    if (!index) {
        return NULL;
    }
    index->program = (struct instrumented){
        .object = object, .names_by_hash = key_map_in(context->kept, context->hash_seed)};
    struct counter_finder finder = {.program = &index->program,
                                    .counters = section_for(object, ROLE_COUNTERS),
                                    .bitmaps = section_for(object, ROLE_BITMAP),
                                    .bitmaps_by_key =
                                        key_map_in(context->arena, context->hash_seed)};
    /* It needs neither ranges nor lines. */
    begin_walk(&finder.walk, context, object, DEBUG_RANGES, &index->survey);
    while (next_entry(&finder.walk)) {
        visit_entry(&finder);
    }
    end_variable(&finder);
    attach_bitmaps(&finder);
    index->program.names = finder.names.items;
    return walk_is_sound(&finder.walk) ? &index->survey : NULL;
}
