#include "fuzz/scenario/scenario.h"

#include "codecs/digest/name_hash.h"

#include <inttypes.h>

profcheck_result *kept(struct scenario *scenario, profcheck_result *result)
{
    (void)LIST_PUSH(scenario->arena, &scenario->results, result);
    return result;
}

profcheck_result *checked_as_valid(struct scenario *scenario, struct bytes file,
                                   const struct profcheck_options *options)
{
    profcheck_result *result = kept(scenario, profcheck_check(file.data, file.size, options));
    if (profcheck_verdict(result) != PROFCHECK_VALID) {
        keep_disputed("", file);
    }
    expect_valid(scenario, result);
    return result;
}

void expect_number(const struct scenario *scenario, const char *what, const char *of, uint64_t ours,
                   uint64_t truth)
{
    if (ours != truth) {
        require(faultf("%s: %s of %s: we have %" PRIu64 ", and the judge %" PRIu64, scenario->judge,
                       what, of, ours, truth));
    }
}

void expect_valid(const struct scenario *scenario, const profcheck_result *result)
{
    if (profcheck_verdict(result) != PROFCHECK_VALID) {
        require(faultf("%s: we refuse a sound file with %s", scenario->judge, error_of(result)));
    }
}

void expect_rule(const struct scenario *scenario, const profcheck_result *result, const char *rule,
                 bool is_due)
{
    expect_number(scenario, "the findings", rule, cites(result, rule), is_due);
}

const struct profcheck_function *shown_function(profcheck_result *profile, const char *name)
{
    const profcheck_functions *all = profcheck_functions_of(profile);
    const struct profcheck_function *found = NULL;
    do {
        found = all ? profcheck_find_function(all, name, found) : NULL;
    } while (found && found->guid != name_hash(bytes_of_string(name)));
    return found;
}

void expect_functions(const struct scenario *scenario, profcheck_result *profile,
                      const struct program *program, bool has_hashes)
{
    const profcheck_functions *all = profcheck_functions_of(profile);
    expect_valid(scenario, profile);
    expect_number(scenario, "the functions", "the profile",
                  all ? profcheck_activity_of(all)->functions : 0, program->count);
    for (size_t i = 0; i < program->count; i++) {
        const struct function *made = &program->functions[i];
        const struct profcheck_function *ours = shown_function(profile, made->name);
        expect_number(scenario, "the presence", made->name, ours != NULL, true);
        assert(ours);
        expect_number(scenario, "the hash", made->name, ours->hash, has_hashes ? made->hash : 0);
        expect_number(scenario, "the number of counters", made->name, ours->counter_count,
                      made->counter_count);
        for (size_t n = 0; n < made->counter_count; n++) {
            expect_number(scenario, "a counter", made->name, ours->counters[n], made->counters[n]);
        }
    }
}
