/* Makes up a program, and the counts of a run. */
#include "fuzz/scenario/scenario.h"

#include "codecs/base/key_map.h"

struct program choose_functions(struct scenario *scenario, bool may_have_bitmaps)
{
    /* COFF keeps a name of up to 8 bytes in its symbol. */
    static const char *const names[MOST_FUNCTIONS] = {
        "main",        "f",     "eightchr",  "ninechars",
        "_Z5parsePKc", "main2", "?g@@YAXXZ", "a_name_that_is_longer_than_most"};
    struct program program = {.count = 2 + choose(scenario, MOST_FUNCTIONS - 1)};
    const size_t first = choose(scenario, MOST_FUNCTIONS);
    for (size_t i = 0; i < program.count; i++) {
        struct function *function = &program.functions[i];
        function->name = names[(first + i) % MOST_FUNCTIONS];
        function->hash = 1 + (scatter_widely(1 + choose(scenario, 256), 0) >> 5);
        function->counter_count = 1 + choose(scenario, MOST_COUNTERS - 1);
        function->bitmap_size = may_have_bitmaps ? choose(scenario, 3) : 0;
    }
    return program;
}

struct program choose_program(struct scenario *scenario, bool may_have_bitmaps)
{
    struct program program = choose_functions(scenario, may_have_bitmaps);
    run_again(scenario, &program);
    return program;
}

void run_again(struct scenario *scenario, struct program *program)
{
    for (size_t i = 0; i < program->count; i++) {
        struct function *function = &program->functions[i];
        const bool ran = !one_in(scenario, 4);
        for (size_t n = 0; n < function->counter_count; n++) {
            function->counters[n] = ran ? choose_count(scenario) : 0;
        }
    }
}

uint64_t total_of(const struct function *function)
{
    uint64_t total = 0;
    for (size_t i = 0; i < function->counter_count; i++) {
        total += function->counters[i];
    }
    return total;
}

uint64_t total_of_all(const struct program *program)
{
    uint64_t total = 0;
    for (size_t i = 0; i < program->count; i++) {
        total += total_of(&program->functions[i]);
    }
    return total;
}
