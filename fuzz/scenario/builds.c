/* Without a binary, a run shows two builds if a shard is of an edited program, and not if the
 * shards are of one build, or of programs that have nothing to do with each other. */
#include "fuzz/scenario/scenario.h"

enum { MOST_SHARDS = 4 };

static const struct program stranger = {{{.name = "main", .hash = 1, .counter_count = 1},
                                         {.name = "elsewhere", .hash = 1, .counter_count = 1}},
                                        2};

void builds_story(struct scenario *scenario)
{
    enum { SAME, STRANGE, EDITED, ORIGIN_COUNT };
    const struct program program = choose_functions(scenario, false);
    struct program edited = program;
    size_t edits = 0;
    for (size_t i = 0; i < edited.count && edits < edited.count / 2; i++) {
        if (strcmp(edited.functions[i].name, "main") != 0 && one_in(scenario, 2)) {
            edited.functions[i].hash++;
            edits++;
        }
    }
    const struct profcheck_options options = fuzz_options();
    profcheck_run *run = profcheck_run_new(&options);
    bool has[ORIGIN_COUNT] = {0};
    for (unsigned shards = 2 + choose(scenario, MOST_SHARDS - 1); shards > 0; shards--) {
        const unsigned origin = choose(scenario, ORIGIN_COUNT);
        struct program ran = origin == SAME ? program : origin == EDITED ? edited : stranger;
        run_again(scenario, &ran);
        has[origin] = true;
        const struct bytes shard =
            converted(scenario, counter_profile(scenario, &ran, ":ir\n"), "instr-raw");
        profcheck_run_add(run, checked_as_valid(scenario, shard, &options));
    }
    const profcheck_result *result = kept(scenario, profcheck_run_finish(run));
    expect_rule(scenario, result, "binary.two-builds", edits > 0 && has[SAME] && has[EDITED]);
}
