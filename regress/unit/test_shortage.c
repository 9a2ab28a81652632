/* Takes each case with its options through a whole run, with too little memory or work allowed.
 * Each step must give what it gives with plenty, or say what it lacked. */
#include "codecs/digest/name_hash.h"
#include "fuzz/properties/allocation.h"
#include "fuzz/properties/properties.h"
#include "regress/support/cases.h"

#include <execinfo.h>

/* The first shard teaches the sum its program, and the second the cache. */
enum { COPIES = 3, MAX_STEPS = 24 };

struct trial {
    const struct test_case *test;
    struct file file;
    struct file other; /* what it is merged or compared with, if anything */
    struct case_binaries binaries;
    uint64_t max_work;
    bool is_reference;
    uint64_t outcomes[MAX_STEPS]; /* digests of the steps with plenty */
    size_t step;
    bool has_lacked; /* a step said so, which ends the trial */
};

/* ---- Which allocation fails ---- */

static struct {
    uint64_t next; /* those before it were looked at in earlier trials of the case */
    bool has_failed;
    bool is_paused;
} failure;

/* Most allocations are alike, so only the first from each chain of callers fails. */
static bool is_from_new_place(void)
{
    enum { DEPTH = 10, SLOTS = 1 << 20 };
    static bool is_tried[SLOTS];
    void *callers[DEPTH] = {0};
    uint64_t slot = 0;
    backtrace(callers, DEPTH);
    for (size_t i = 0; i < DEPTH; i++) {
        enum { UNMOVED = 4096 }; /* by address-space randomisation */
        slot = (slot * 1000003 + (uintptr_t)callers[i] % UNMOVED) % (SLOTS - 3);
    }
    const bool is_new = !is_tried[slot];
    is_tried[slot] = true;
    return is_new;
}

static bool fails(uint64_t number)
{
    if (failure.is_paused || failure.has_failed || number < failure.next) {
        return false;
    }
    failure.next = number + 1;
    failure.has_failed = is_from_new_place();
    return failure.has_failed;
}

/* ---- The steps ---- */

static uint64_t digest_of(struct profcheck_output output)
{
    return name_hash((struct bytes){output.data, output.size});
}

static struct profcheck_output report_of(profcheck_result *result)
{
    struct profcheck_output report = {(const uint8_t *)"", 0};
    failure.is_paused = true;
    assert_true(!result || profcheck_report(result, "", PROFCHECK_JSON, &report));
    failure.is_paused = false;
    return report;
}

/* A part of a binary that met a limit is named only in a message, so the whole report is searched.
 */
static bool tells_shortage(const struct trial *trial, profcheck_result *result)
{
    const struct profcheck_output report = report_of(result);
    const char *rule = failure.has_failed ? "limit.memory" : "limit.work";
    return (failure.has_failed || trial->max_work > 0) &&
           (!result || memmem(report.data, report.size, rule, strlen(rule)));
}

/* For a step whose outcome shows in later ones. */
static void heed_shortage(struct trial *trial, profcheck_result *result)
{
    trial->has_lacked = trial->has_lacked || ((!result || profcheck_finding_at(result, 0)) &&
                                              tells_shortage(trial, result));
}

/* Judges a step by the result that it leaves and the digest of what it wrote. False if the trial
 * has ended. */
static bool judge(struct trial *trial, profcheck_result *result, uint64_t written)
{
    if (trial->has_lacked) {
        return false;
    }
    const struct profcheck_output report = report_of(result);
    const uint64_t outcome = digest_of(report) ^ written;
    if (trial->step >= MAX_STEPS) {
        errx(2, "a trial has too many steps");
    }
    uint64_t *expected = &trial->outcomes[trial->step++];
    if (trial->is_reference || outcome == *expected) {
        *expected = outcome;
        return true;
    }
    if (!tells_shortage(trial, result)) {
        const struct profcheck_output shown = report_of(result);
        count_allocations();
        fail_msg("step %zu changes in silence, with allocation %ju or work %ju: %.*s", trial->step,
                 (uintmax_t)failure.next - 1, (uintmax_t)trial->max_work, (int)shown.size,
                 (const char *)shown.data);
    }
    trial->has_lacked = true;
    return false;
}

static void convert(struct trial *trial, profcheck_result *result,
                    const struct profcheck_target *target)
{
    struct profcheck_output output;
    judge(trial, result, profcheck_convert(result, target, &output) ? digest_of(output) : 0);
}

static void use_alone(struct trial *trial, const struct profcheck_options *options)
{
    profcheck_result *result = profcheck_check(trial->file.data, trial->file.size, options);
    if (judge(trial, result, 0) && cites(result, "file.cbor")) {
        profcheck_free(result);
        result = profcheck_open_dump(trial->file.data, trial->file.size, options);
        judge(trial, result, 0);
    }
    if (!trial->has_lacked) {
        struct profcheck_target target = trial->test->target;
        target.from_binaries = trial->binaries.count > 0;
        convert(trial, result, &target);
    }
    if (!trial->has_lacked) {
        const profcheck_functions *functions = profcheck_functions_of(result);
        judge(trial, result, functions ? profcheck_activity_of(functions)->total_count + 1 : 0);
    }
    profcheck_free(result);
}

static void add_shard(struct trial *trial, struct file file, profcheck_merge *merge,
                      profcheck_run *run, const struct profcheck_options *options)
{
    profcheck_result *shard = profcheck_check(file.data, file.size, options);
    if (judge(trial, shard, 0)) {
        profcheck_merge_add(merge, shard, trial->test->majority.weight);
        heed_shortage(trial, shard);
        profcheck_run_add(run, shard);
    }
    profcheck_free(shard);
}

static void use_in_merge(struct trial *trial, struct profcheck_options options)
{
    options.merge = &trial->test->majority.merge;
    options.cache = profcheck_cache_new(0);
    options.one_of_many = true;
    profcheck_merge *merge = profcheck_merge_new(&options);
    profcheck_run *run = profcheck_run_new(&options);
    trial->has_lacked = failure.has_failed && (!merge || !run);
    for (size_t i = 0; i < COPIES && !trial->has_lacked; i++) {
        add_shard(trial, i == 0 && trial->other.data ? trial->other : trial->file, merge, run,
                  &options);
    }
    profcheck_result *sum = merge ? profcheck_merge_finish(merge) : NULL;
    if (judge(trial, sum, 0)) {
        convert(trial, sum, NULL);
    }
    if (!trial->has_lacked && options.by_binary) {
        struct profcheck_output output;
        judge(trial, sum, profcheck_lcov(sum, NULL, &output) ? digest_of(output) : 0);
    }
    profcheck_result *findings = run ? profcheck_run_finish(run) : NULL;
    judge(trial, findings, 0);
    profcheck_free(findings);
    profcheck_free(sum);
    profcheck_cache_free(options.cache);
}

static void run_trial(struct trial *trial)
{
    struct profcheck_options options = trial->test->options;
    options.max_work = trial->max_work;
    /* Half of the cases read debug information when it is needed. */
    const struct profcheck_options opening = {.max_work = trial->max_work,
                                              .source_lasts = trial->file.size / 8 % 2 == 0};
    trial->step = 0;
    trial->has_lacked = false;
    open_binaries(&trial->binaries, &opening, &options);
    for (size_t i = 0; i < trial->binaries.count; i++) {
        heed_shortage(trial, trial->binaries.opened[i]);
    }
    if (!trial->has_lacked) {
        use_alone(trial, &options);
    }
    if (!trial->has_lacked) {
        use_in_merge(trial, options);
    }
    close_binaries(&trial->binaries);
}

static void lack_memory(struct trial *trial)
{
    failure.next = 0;
    do {
        failure.has_failed = false;
        fail_allocations_if(fails);
        run_trial(trial);
        count_allocations();
    } while (failure.has_failed);
}

/* The limits differ from case to case, so that together they stop the work in many places. */
static void lack_work(struct trial *trial)
{
    trial->max_work = 1 + name_hash(bytes_of_string(trial->test->columns[NAME])) % 64;
    do {
        run_trial(trial);
        trial->max_work += 1 + trial->max_work / 2;
    } while (trial->has_lacked);
}

static bool is_small(const struct trial *trial)
{
    enum { LARGEST = 16 << 10 }; /* a larger file is there to reach a limit, and is slow */
    size_t size = trial->file.size;
    for (size_t i = 0; i < trial->binaries.count; i++) {
        size += trial->binaries.files[i].size;
    }
    return size <= LARGEST;
}

static void run_case(void **state)
{
    const struct test_case *test = *state;
    const char *other =
        test->majority.added_to ? test->majority.added_to : test->majority.merged_with;
    struct trial trial = {test, read_case(test->columns[NAME]), .is_reference = true};
    if (other && strcmp(other, "nothing") != 0) {
        trial.other = read_case(other);
    }
    read_binaries(test, &trial.binaries);
    if (is_small(&trial)) {
        failure.has_failed = false;
        run_trial(&trial);
        trial.is_reference = false;
        lack_memory(&trial);
        lack_work(&trial);
    }
    free_binaries(&trial.binaries);
    free(trial.other.data);
    free(trial.file.data);
}

static bool names_limit(const char *text)
{
    return text && strstr(text, "limit.");
}

/* test_allocation has the cases without options. An argument picks some by a pattern. */
int main(int count, char **arguments)
{
    static struct CMUnitTest tests[MAX_CASES];
    size_t case_count = 0;
    size_t test_count = 0;
    struct test_case *cases = load_cases(&case_count);
    for (size_t i = 0; i < case_count; i++) {
        if (cases[i].columns[OPTIONS] && !names_limit(cases[i].columns[RULE]) &&
            !names_limit(cases[i].columns[SAYS])) {
            tests[test_count++] = (struct CMUnitTest){
                .name = cases[i].columns[NAME], .test_func = run_case, .initial_state = &cases[i]};
        }
    }
    cmocka_set_test_filter(count > 1 ? arguments[1] : "*");
    return _cmocka_run_group_tests("shortage", tests, test_count, NULL, NULL) != 0;
}
