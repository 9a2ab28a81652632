/* A dump gives a library no name, only a build id. So the system's libraries, which nobody builds
 * with MemProf, are known by what they do in the stacks. */
#include "validators/match/heap_holders.h"

#include "codecs/base/key_map.h"

struct allocation {
    uint64_t bytes;
    struct numbers stack; /* without the runtime's allocation function */
};

struct survey {
    const struct loaded_program *program;
    struct heap_holder *holders;
    size_t runtime; /* the code in which every real stack starts */
    LIST(struct allocation) allocations;
};

static bool is_program(const struct survey *survey, size_t code)
{
    return code != NO_INDEX && survey->program->codes[code].segment == 0;
}

static struct numbers from_index(struct numbers stack, size_t first)
{
    return (struct numbers){&stack.items[first], stack.count - first};
}

static struct numbers past_runtime(struct survey *survey, struct numbers stack)
{
    const size_t code = stack.count > 0 ? code_at(survey->program, stack.items[0]) : NO_INDEX;
    survey->runtime = survey->runtime != NO_INDEX ? survey->runtime : code;
    return code != NO_INDEX && code == survey->runtime ? from_index(stack, 1) : stack;
}

static void list_allocations(struct context *context, struct survey *survey,
                             const struct memprof_raw_profile *profile)
{
    struct key_map by_id = key_map_in(context->arena, context->hash_seed);
    for (size_t i = 0; i < profile->stacks.count; i++) {
        key_map_add(&by_id, profile->stacks.items[i].id, i);
    }
    for (size_t i = 0; i < profile->allocations.count; i++) {
        const struct raw_allocation *raw = &profile->allocations.items[i];
        const size_t stack = key_map_find(&by_id, raw->stack_id);
        if (stack != NO_INDEX) {
            const struct allocation allocation = {
                raw->mib.value[PROFCHECK_MIB_TOTAL_SIZE],
                past_runtime(survey, profile->stacks.items[stack].addresses)};
            (void)LIST_PUSH(context->arena, &survey->allocations, allocation);
        }
    }
}

static bool passes_through_program(const struct survey *survey, struct numbers stack)
{
    for (size_t i = 0; i < stack.count; i++) {
        if (is_program(survey, code_at(survey->program, stack.items[i]))) {
            return true;
        }
    }
    return false;
}

/* It calls main and starts the threads, so it is the outermost library of a whole stack. */
static void recognise_c_library(const struct survey *survey, struct numbers stack)
{
    enum { CUT_STACK_DEPTH = 30 - 1 }; /* the runtime keeps 30 frames, with its own */
    while (stack.count > 0 && stack.count < CUT_STACK_DEPTH) {
        const size_t code = code_at(survey->program, stack.items[--stack.count]);
        if (code != NO_INDEX && !is_program(survey, code)) {
            struct heap_holder *holder = &survey->holders[code];
            holder->is_of_system = holder->is_of_system || passes_through_program(survey, stack);
            return;
        }
    }
}

/* When the loader starts it, it reserves memory for exceptions. */
static void recognise_cxx_library(const struct survey *survey, struct allocation allocation)
{
    enum { RESERVE_UP_TO_GCC_12 = 72704, RESERVE = 73728 };
    if ((allocation.bytes != RESERVE && allocation.bytes != RESERVE_UP_TO_GCC_12) ||
        passes_through_program(survey, allocation.stack)) {
        return;
    }
    for (size_t i = 0; i < allocation.stack.count; i++) {
        const size_t code = code_at(survey->program, allocation.stack.items[i]);
        if (code != NO_INDEX) {
            survey->holders[code].is_of_system = true;
        }
    }
}

/* The bytes go to the innermost code that is not the system's. A system library without frame
 * pointers ends the stack, or leaves addresses of no code. */
static void credit_holder(const struct survey *survey, struct allocation allocation,
                          uint64_t *system_bytes)
{
    for (size_t i = 0; i < allocation.stack.count; i++) {
        const size_t code = code_at(survey->program, allocation.stack.items[i]);
        if (code == NO_INDEX && i > 0) {
            continue;
        }
        if (code == NO_INDEX || is_program(survey, code) || survey->program->codes[code].frames) {
            return;
        }
        struct heap_holder *holder = &survey->holders[code];
        if (!holder->is_of_system) {
            add_saturating(&holder->bytes, allocation.bytes);
            if (allocation.bytes > holder->largest) {
                holder->largest = allocation.bytes;
                holder->stack = from_index(allocation.stack, i);
            }
            return;
        }
    }
    add_saturating(system_bytes, allocation.bytes);
}

bool find_holders(struct context *context, const memprof_raw_profiles *profiles,
                  const struct loaded_program *program, struct heap_holders *holders)
{
    *holders = (struct heap_holders){
        .of_code = arena_alloc(context->arena, program->count, sizeof *holders->of_code)};
    struct survey survey = {.program = program, .holders = holders->of_code, .runtime = NO_INDEX};
    for (size_t i = 0; i < profiles->count; i++) {
        list_allocations(context, &survey, &profiles->items[i]);
    }
    if (!survey.holders || context->budget->exhausted) {
        return false;
    }
    if (survey.runtime != NO_INDEX) {
        survey.holders[survey.runtime].is_of_system = true;
    }
    for (size_t i = 0; i < survey.allocations.count; i++) {
        recognise_c_library(&survey, survey.allocations.items[i].stack);
        recognise_cxx_library(&survey, survey.allocations.items[i]);
    }
    for (size_t i = 0; i < survey.allocations.count; i++) {
        credit_holder(&survey, survey.allocations.items[i], &holders->system_bytes);
    }
    return true;
}

const char *caller_of(const struct heap_holder *holder, const struct loaded_program *program)
{
    for (size_t i = 0; i < holder->stack.count; i++) {
        const struct loaded_code *code = NULL;
        const struct debug_place place = place_of_call(program, holder->stack.items[i], &code);
        const struct frame_index *index = code->frames;
        if (place.scope != NO_ITEM) {
            return index->functions.items[index->scopes.items[place.scope].function].name;
        }
    }
    return NULL;
}
