/* Finds the counters that debug information describes, as LLVM's DwarfInstrProfCorrelator does:
 * each is a variable of a subprogram, with annotations for the name, the hash and the count. */
#include "codecs/dwarf/read/entries.h"

enum { TAG_LLVM_ANNOTATION = 0x6000 };

struct counter_finder {
    struct debug_walk *walk;
    struct instrumented *program;
    const struct object_section *counters;
    LIST(struct hashed_name) names;
    LIST(int) tags; /* at each depth down to the current entry */

    /* The variable whose children are being read. */
    size_t depth; /* 0 if there is none */
    struct counted_function function;
    const char *name;
    bool has_hash;
};

static void begin_variable(struct counter_finder *finder)
{
    static const char prefix[] = "__profc_";
    struct debug_walk *walk = finder->walk;
    load_attributes(walk);
    const char *name = attribute_text(walk, AT_NAME);
    if (name && strncmp(name, prefix, sizeof prefix - 1) == 0) {
        finder->depth = walk->depth;
        finder->function = (struct counted_function){.is_correlated = true,
                                                     .counters_address = static_address(walk)};
        finder->name = NULL;
        finder->has_hash = false;
    }
}

static void read_annotation(struct counter_finder *finder)
{
    struct debug_walk *walk = finder->walk;
    load_attributes(walk);
    const char *key = has_attribute(walk, AT_CONST_VALUE) ? attribute_text(walk, AT_NAME) : NULL;
    if (!key) {
        return;
    }
    if (strcmp(key, "Function Name") == 0) {
        finder->name = attribute_text(walk, AT_CONST_VALUE);
    } else if (strcmp(key, "CFG Hash") == 0) {
        finder->function.hash = attribute_number(walk, AT_CONST_VALUE);
        finder->has_hash = true;
    } else if (strcmp(key, "Num Counters") == 0) {
        finder->function.counter_count = (uint32_t)attribute_number(walk, AT_CONST_VALUE);
    }
}

/* Like LLVM, this passes over what is incomplete, and over counters that the linker discarded. */
static void end_variable(struct counter_finder *finder)
{
    struct context *context = finder->walk->context;
    struct instrumented *program = finder->program;
    struct counted_function function = finder->function;
    finder->depth = 0;
    if (!finder->name || !finder->has_hash || function.counter_count == 0 ||
        function.counters_address - finder->counters->address >= finder->counters->size) {
        return;
    }
    struct hashed_name name = {.name = bytes_of_string(finder->name)};
    if (!spend_work(context, WORK_PER_NAME + (uint64_t)name.name.size)) {
        return;
    }
    function.name_hash = name.hash = name_hash(name.name);
    if (key_map_add(&program->names_by_hash, name.hash, finder->names.count) ==
        finder->names.count) {
        (void)LIST_PUSH(context->kept, &finder->names, name);
    }
    (void)LIST_PUSH(context->kept, &program->functions, function);
}

static void find_counters(struct debug_walk *walk, void *erased)
{
    struct counter_finder *finder = erased;
    finder->walk = walk;
    while (next_entry(walk)) {
        if (finder->depth > 0 && walk->depth <= finder->depth) {
            end_variable(finder);
        }
        if (finder->depth > 0 && walk->depth == finder->depth + 1 &&
            walk->tag == TAG_LLVM_ANNOTATION) {
            read_annotation(finder);
        } else if (walk->tag == DW_TAG_variable && walk->depth > 0 &&
                   finder->tags.items[walk->depth - 1] == DW_TAG_subprogram &&
                   dwarf_haschildren(&walk->entry) > 0) {
            begin_variable(finder);
        }
        finder->tags.count = walk->depth;
        (void)LIST_PUSH(walk->context->arena, &finder->tags, walk->tag);
    }
    if (finder->depth > 0) {
        end_variable(finder);
    }
    finder->program->names = finder->names.items;
}

const struct debug_survey *index_counters(struct context *context, const struct object *object)
{
    static const struct object_section no_counters = {0};
    struct counter_index *index = arena_alloc(context->kept, 1, sizeof *index);
    if (!index) {
        return NULL;
    }
    const size_t counters = find_role(object, ROLE_COUNTERS);
    index->program = (struct instrumented){
        .object = object, .names_by_hash = key_map_in(context->kept, context->hash_seed)};
    struct counter_finder finder = {.program = &index->program,
                                    .counters = counters != NO_INDEX ? &object->sections[counters]
                                                                     : &no_counters};
    /* It needs neither ranges nor lines. */
    return walk_debug_info(context, object, DEBUG_RANGES, &index->survey, find_counters, &finder)
               ? &index->survey
               : NULL;
}
