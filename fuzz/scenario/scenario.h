/* Made-up programs, with their binaries and profiles. What the library must say of them is known
 * from how they were made, so no judge here needs LLVM. */
#ifndef FUZZ_SCENARIO_SCENARIO_H
#define FUZZ_SCENARIO_SCENARIO_H

#include "codecs/base/writer.h"
#include "fuzz/target.h"

/* The fuzzer's bytes are a run of choices. When they run out, every choice is the least. */
struct scenario {
    struct reader choices;
    struct arena *arena;
    const char *judge; /* what is being compared */
    LIST(profcheck_result *) results;
};

/* `limit` is at most 256. */
static inline unsigned choose(struct scenario *scenario, size_t limit)
{
    return (unsigned)(read_u8(&scenario->choices) % limit);
}

static inline bool one_in(struct scenario *scenario, size_t times)
{
    return choose(scenario, times) == times - 1;
}

/* Below 2^24, and often 0. */
static inline uint64_t choose_count(struct scenario *scenario)
{
    uint64_t count = 0;
    for (unsigned bytes = choose(scenario, 4); bytes > 0; bytes--) {
        count = count << 8 | choose(scenario, 256);
    }
    return count;
}

enum { MOST_FUNCTIONS = 8, MOST_COUNTERS = 6 };

/* With probes, a counter stands for a block and the hash for the checksum. */
struct function {
    const char *name;
    uint64_t hash;
    uint32_t counter_count;
    uint32_t bitmap_size;
    uint64_t counters[MOST_COUNTERS];
};

struct program {
    struct function functions[MOST_FUNCTIONS];
    size_t count;
};

/* It has two functions or more, each with room for another counter. */
struct program choose_functions(struct scenario *scenario, bool may_have_bitmaps);

/* The same, with the counts of a run. */
struct program choose_program(struct scenario *scenario, bool may_have_bitmaps);

/* Gives it the counts of another run. */
void run_again(struct scenario *scenario, struct program *program);

uint64_t total_of(const struct function *function);
uint64_t total_of_all(const struct program *program);

/* A profile of the program in any format. `header` is the start of its text form, as ":ir\n". */
struct bytes counter_profile(struct scenario *scenario, const struct program *program,
                             const char *header);

/* The id of the probe at which a function may be inlined. */
enum { INLINING_SITE = MOST_COUNTERS + 1 };

/* The same of probe-based samples. The first function inlines `inlinee`, unless that is NULL. */
struct bytes sample_profile(struct scenario *scenario, const struct program *program,
                            const struct function *inlinee);

/* The first function is the root. It calls each other one at one of two sites, as its hash picks.
 */
struct bytes contextual_profile(struct scenario *scenario, const struct program *program);

/* Each counter is the bytes of one allocation. A function's hash picks one of two callers. */
struct bytes heap_profile(struct scenario *scenario, const struct program *program);

struct bytes converted(struct scenario *scenario, struct bytes profile, const char *format);

/* The scenario frees the result when it ends. */
profcheck_result *kept(struct scenario *scenario, profcheck_result *result);

/* A kept result, which must be valid. */
profcheck_result *checked_as_valid(struct scenario *scenario, struct bytes file,
                                   const struct profcheck_options *options);

/* Each of these ends the program with a find, unless things are as they were made. `of` names the
 * function or file. */
void expect_number(const struct scenario *scenario, const char *what, const char *of, uint64_t ours,
                   uint64_t truth);
void expect_valid(const struct scenario *scenario, const profcheck_result *result);
void expect_rule(const struct scenario *scenario, const profcheck_result *result, const char *rule,
                 bool is_due);

/* The profile has just the program's functions, with their counts. */
void expect_functions(const struct scenario *scenario, profcheck_result *profile,
                      const struct program *program, bool has_hashes);

/* As `info --function` finds it, or NULL. */
const struct profcheck_function *shown_function(profcheck_result *profile, const char *name);

/* ---- The stories ---- */

void match_counters_story(struct scenario *scenario);
void match_probes_story(struct scenario *scenario);
void correlation_story(struct scenario *scenario);
void debug_info_story(struct scenario *scenario);
void coverage_story(struct scenario *scenario);
void builds_story(struct scenario *scenario);
void votes_story(struct scenario *scenario);
void diff_story(struct scenario *scenario);

#endif
