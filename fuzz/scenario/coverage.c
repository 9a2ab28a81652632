/* Two test programs share some functions, as those of a header. Their report has, for each line,
 * the sum of what their shards counted. */
#include "codecs/digest/name_hash.h"
#include "fuzz/scenario/image.h"

#include <inttypes.h>

enum { BINARIES = 2, MOST_SHARDS = 4, LINES_OF_A_FUNCTION = 10 };

/* A program that has some of the project's functions. */
struct test_program {
    struct program own;
    size_t places[MOST_FUNCTIONS]; /* of each in the project */
};

/* Each counter has a line. */
static uint64_t line_of(size_t place, size_t counter)
{
    return 1 + LINES_OF_A_FUNCTION * place + counter;
}

static struct bytes mapping_of(struct arena *arena, const struct function *function, size_t place)
{
    enum { COUNTER_TAG = 1 };
    struct writer mapping = writer_in(arena);
    write_bytes(&mapping, BYTES("\1\1\0")); /* one file, which is a.c, and no expressions */
    write_uleb128(&mapping, function->counter_count);
    for (size_t i = 0; i < function->counter_count; i++) {
        write_uleb128(&mapping, i << 2 | COUNTER_TAG);
        write_uleb128(&mapping, i == 0 ? line_of(place, 0) : 1);
        write_bytes(&mapping, BYTES("\1\0\11")); /* from column 1 to 9 of the same line */
    }
    return writer_bytes(&mapping);
}

static const profcheck_result *binary_of(struct scenario *scenario, const struct test_program *test)
{
    enum { VERSION_6 = 5 };
    const struct bytes filenames = BYTES("\2\11\0\4/src\3a.c");
    struct image image = image_of(scenario, &test->own, true);
    struct writer *data = &image.data;
    write_records(&image, &test->own, 10, false);
    begin_section(&image, "__llvm_covmap", NULL);
    write_u32(data, 0);
    write_u32(data, (uint32_t)filenames.size);
    write_u32(data, 0);
    write_u32(data, VERSION_6);
    write_bytes(data, filenames);
    write_padding(data, 0);
    begin_section(&image, "__llvm_covfun", NULL);
    for (size_t i = 0; i < test->own.count; i++) {
        const struct function *function = &test->own.functions[i];
        const struct bytes mapping = mapping_of(scenario->arena, function, test->places[i]);
        write_padding(data, 0);
        write_u64(data, name_hash(bytes_of_string(function->name)));
        write_u32(data, (uint32_t)mapping.size);
        write_u64(data, function->hash);
        write_u64(data, name_hash(filenames));
        write_bytes(data, mapping);
    }
    return opened_binary(scenario, finish_image(&image));
}

/* Each program has one function of its own, and each other function is in one or both. */
static void share_out(struct scenario *scenario, const struct program *project,
                      struct test_program tests[static BINARIES])
{
    for (size_t place = 0; place < project->count; place++) {
        const unsigned holders = place < BINARIES ? 1U << place : 3 - choose(scenario, 3);
        for (size_t i = 0; i < BINARIES; i++) {
            if (holders >> i & 1) {
                tests[i].places[tests[i].own.count] = place;
                tests[i].own.functions[tests[i].own.count++] = project->functions[place];
            }
        }
    }
}

/* The number between `before` and `after`, where those two are a whole line. */
static uint64_t figure_in(struct bytes report, const char *before, const char *after)
{
    bool has_end = false;
    for (struct reader lines = reader_over(report, 0); !lines.failed && lines.left > 0;) {
        const struct bytes line = reader_bytes(read_until(&lines, '\n', &has_end));
        char *rest = NULL;
        const uint64_t figure = bytes_start_with(line, bytes_of_string(before))
                                    ? strtoull((const char *)line.data + strlen(before), &rest, 10)
                                    : 0;
        if (rest && strncmp(rest, after, strlen(after)) == 0 && rest[strlen(after)] == '\n') {
            return figure;
        }
    }
    return UINT64_MAX;
}

static void expect_report(struct scenario *scenario, profcheck_result *sum,
                          const struct program *project)
{
    struct profcheck_output output = {0};
    profcheck_lcov(sum, NULL, &output);
    expect_valid(scenario, sum);
    const struct bytes report = {output.data, output.size};
    uint64_t lines = 0;
    uint64_t hit = 0;
    for (size_t place = 0; place < project->count; place++) {
        const struct function *function = &project->functions[place];
        expect_number(scenario, "the calls", function->name,
                      figure_in(report, "FNDA:", faultf(",%s", function->name)),
                      function->counters[0]);
        for (size_t i = 0; i < function->counter_count; i++, lines++) {
            expect_number(scenario, "the hits of a line", function->name,
                          figure_in(report, faultf("DA:%" PRIu64 ",", line_of(place, i)), ""),
                          function->counters[i]);
            hit += function->counters[i] > 0;
        }
    }
    expect_number(scenario, "the functions", "a.c", figure_in(report, "FNF:", ""), project->count);
    expect_number(scenario, "the lines", "a.c", figure_in(report, "LF:", ""), lines);
    expect_number(scenario, "the lines that ran", "a.c", figure_in(report, "LH:", ""), hit);
}

/* For coverage the bound is on the share of the functions, whether or not they ran. */
static void expect_bound(struct scenario *scenario, const profcheck_result *binary,
                         struct program edited)
{
    const uint64_t bound = choose(scenario, 60);
    struct profcheck_options options = fuzz_options();
    options.binary = binary;
    options.limit_stale = true;
    options.max_stale_percent = (double)bound;
    edited.functions[choose(scenario, edited.count)].hash++;
    const struct bytes profile = counter_profile(scenario, &edited, ":fe\n");
    expect_rule(scenario, kept(scenario, profcheck_check(profile.data, profile.size, &options)),
                "binary.too-stale", 100 > bound * edited.count);
}

void coverage_story(struct scenario *scenario)
{
    struct program project = choose_functions(scenario, false);
    struct test_program tests[BINARIES] = {0};
    share_out(scenario, &project, tests);
    struct profcheck_binary *binaries = arena_alloc(scenario->arena, BINARIES, sizeof *binaries);
    for (size_t i = 0; i < BINARIES; i++) {
        binaries[i].opened = binary_of(scenario, &tests[i]);
    }
    struct profcheck_options options = fuzz_options();
    options.binaries = binaries;
    options.binary_count = BINARIES;
    options.by_binary = true;

    profcheck_merge *merge = profcheck_merge_new(&options);
    for (unsigned shards = 1 + choose(scenario, MOST_SHARDS); shards > 0; shards--) {
        struct test_program *test = &tests[choose(scenario, BINARIES)];
        const uint64_t weight = 1 + choose(scenario, 3);
        run_again(scenario, &test->own);
        profcheck_result *shard =
            checked_as_valid(scenario, counter_profile(scenario, &test->own, ":fe\n"), &options);
        profcheck_merge_add(merge, shard, weight);
        expect_valid(scenario, shard);
        for (size_t i = 0; i < test->own.count; i++) {
            for (size_t n = 0; n < MOST_COUNTERS; n++) {
                project.functions[test->places[i]].counters[n] +=
                    weight * test->own.functions[i].counters[n];
            }
        }
    }
    expect_report(scenario, kept(scenario, profcheck_merge_finish(merge)), &project);
    if (tests[0].own.count > 1) {
        expect_bound(scenario, binaries[0].opened, tests[0].own);
    }
}
