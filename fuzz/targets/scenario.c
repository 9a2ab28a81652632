/* Of a made-up program, its binaries and its profiles, the library says what is true by how they
 * were made. The input is no profile: its bytes guide each story in turn. */
#include "fuzz/scenario/scenario.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct {
        const char *judge;
        void (*play)(struct scenario *);
    } stories[] = {
        {"the match with data records", match_counters_story},
        {"the match with probes", match_probes_story},
        {"the correlation with data records", correlation_story},
        {"the debug information", debug_info_story},
        {"the coverage of several programs", coverage_story},
        {"the builds of a run", builds_story},
        {"the votes of a batch", votes_story},
        {"info and diff", diff_story},
    };
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    for (size_t i = 0; i < COUNT_OF(stories); i++) {
        struct scenario scenario = {reader_over((struct bytes){data, size}, 0), .arena = &arena,
                                    .judge = stories[i].judge};
        count_comparison(scenario.judge);
        stories[i].play(&scenario);
        while (scenario.results.count > 0) {
            profcheck_free(scenario.results.items[--scenario.results.count]);
        }
        arena_clear(&arena);
    }
    return 0;
}
