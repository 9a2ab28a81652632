/* A dump, conversion or query leaves the file's own facts alone; and callers of any age are
 * understood or refused. */
#include "fuzz/properties/properties.h"
#include "regress/support/support.h"

#include <stdlib.h>
#include <string.h>

#define RAW "corpus/instr/made/llvm22-ir.profraw"
#define MEMPROF "corpus/memprof/made/llvm22-v4.profdata"

struct subject {
    struct file file;
    profcheck_result *result;
};

static struct subject checked(const char *name, const struct profcheck_options *options)
{
    const struct file file = read_file(SOURCE_DIR, name);
    return (struct subject){file, profcheck_check(file.data, file.size, options)};
}

static void release(struct subject subject)
{
    profcheck_free(subject.result);
    free(subject.file.data);
}

static bool convert_to(profcheck_result *result, const char *format)
{
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    struct profcheck_output output;
    target.format = format;
    return profcheck_convert(result, &target, &output);
}

static bool dump(profcheck_result *result)
{
    struct profcheck_output output;
    return profcheck_dump(result, PROFCHECK_JSON, &output);
}

#define SAMPLES "f:1:1\n 1: 1\n"

/* Whether a merge takes `result` after `first`. */
static bool merges_after(profcheck_result *first, profcheck_result *result)
{
    profcheck_merge *merge = profcheck_merge_new(NULL);
    assert_true(profcheck_merge_add(merge, first, 1));
    const bool is_added = profcheck_merge_add(merge, result, 1);
    profcheck_merge_free(merge);
    return is_added;
}

static void a_refusal_outlasts_other_operations(void **state)
{
    (void)state;
    const struct subject raw = checked(RAW, NULL);
    profcheck_result *samples = profcheck_check(SAMPLES, sizeof SAMPLES - 1, NULL);
    assert_true(convert_to(raw.result, NULL));
    assert_false(merges_after(samples, raw.result));
    assert_true(dump(raw.result));
    assert_true(convert_to(raw.result, NULL));
    assert_int_equal(profcheck_verdict(raw.result), PROFCHECK_INCOMPATIBLE);
    assert_string_equal(first_rule(raw.result), "merge.family");
    profcheck_free(samples);
    release(raw);
}

static void a_refusal_counts_after_a_failed_conversion(void **state)
{
    (void)state;
    const struct subject raw = checked(RAW, NULL);
    assert_false(convert_to(raw.result, "sample-text"));
    profcheck_result *samples = profcheck_check(SAMPLES, sizeof SAMPLES - 1, NULL);
    assert_false(merges_after(samples, raw.result));
    profcheck_free(samples);
    assert_true(dump(raw.result));
    assert_int_equal(profcheck_verdict(raw.result), PROFCHECK_INCOMPATIBLE);
    release(raw);
}

static void a_failed_conversion_leaves_the_file_sound(void **state)
{
    (void)state;
    const struct subject subject = checked(MEMPROF, NULL);
    assert_false(convert_to(subject.result, "sample-text"));
    const struct profcheck_finding *why = profcheck_finding_at(subject.result, 0);
    assert_int_equal(profcheck_verdict(subject.result), PROFCHECK_UNSUPPORTED);
    assert_true(profcheck_llvm_reads(subject.result, 22));
    assert_non_null(profcheck_memprof_of(subject.result));
    assert_true(merges_after(subject.result, subject.result));

    assert_true(convert_to(subject.result, NULL));
    assert_int_equal(profcheck_verdict(subject.result), PROFCHECK_VALID);
    assert_string_equal(why->rule->id, "convert.unsupported-target");
    release(subject);
}

static void a_dump_past_a_limit_spoils_nothing(void **state)
{
    (void)state;
    /* JSON takes two bytes for each quote of this name. */
    static char text[100000];
    const struct bytes rest = BYTES(":1:1\n 1: 1\n");
    memset(text, '"', sizeof text);
    memcpy(&text[sizeof text - rest.size], rest.data, rest.size);
    size_t spoiled = 0;
    for (uint64_t limit = 16 << 10; limit < 1 << 20; limit += 16 << 10) {
        struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
        options.max_memory = limit;
        profcheck_result *result = profcheck_check(text, sizeof text, &options);
        if (convert_to(result, NULL) && !dump(result)) {
            assert_string_equal(first_rule(result), "limit.memory");
            assert_true(convert_to(result, NULL));
            assert_int_equal(profcheck_verdict(result), PROFCHECK_VALID);
            spoiled++;
        }
        profcheck_free(result);
    }
    assert_true(spoiled > 0);
}

static void the_deciding_finding_is_listed_within_the_limit(void **state)
{
    (void)state;
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.max_findings = 1;
    profcheck_result *result = profcheck_check("main:1:1\n 1: 1", 14, &options);
    assert_string_equal(first_rule(result), "sample.text-unterminated");
    assert_false(convert_to(result, "instr-text"));
    assert_string_equal(first_rule(result), "convert.unsupported-target");
    assert_null(profcheck_finding_at(result, 1));
    assert_int_equal(profcheck_findings_omitted(result), 1);
    profcheck_free(result);
}

static void a_size_of_zero_is_the_librarys_own(void **state)
{
    (void)state;
    const struct subject small =
        checked(RAW, &(struct profcheck_options){.llvm = 14, .max_file_size = 10});
    assert_string_equal(first_rule(small.result), "limit.file-size");
    release(small);

    const struct subject raw = checked(RAW, &(struct profcheck_options){.llvm = 14});
    assert_string_equal(first_rule(raw.result), "llvm.version");
    struct profcheck_target target = {.format = "instr-text", .lossy = true};
    struct profcheck_output output;
    assert_true(profcheck_convert(raw.result, &target, &output));
    assert_null(memchr(output.data, 0, output.size));
    assert_true(profcheck_target_at(raw.result, 0, &target));
    assert_string_equal(target.format, "instr-raw");
    release(raw);
}

static void a_newer_caller_is_refused_only_for_what_it_sets(void **state)
{
    (void)state;
    for (uint64_t extra = 0; extra <= 1; extra++) {
        struct {
            struct profcheck_options known;
            uint64_t extra;
        } options = {{.struct_size = sizeof options}, extra};
        struct {
            struct profcheck_target known;
            uint64_t extra;
        } target = {{.struct_size = sizeof target}, extra};
        const char *expected = extra ? "library.unknown-option" : "";

        const struct subject with_options = checked(RAW, &options.known);
        assert_string_equal(first_rule(with_options.result), expected);
        assert_int_equal(profcheck_verdict(with_options.result),
                         extra ? PROFCHECK_UNSUPPORTED : PROFCHECK_VALID);
        release(with_options);

        const struct subject raw = checked(RAW, NULL);
        struct profcheck_output output;
        assert_int_equal(profcheck_convert(raw.result, &target.known, &output), !extra);
        assert_string_equal(first_rule(raw.result), expected);
        release(raw);
    }
}

static char *report_of(profcheck_result *result)
{
    struct profcheck_output output;
    assert_true(profcheck_report(result, "file", PROFCHECK_JSON, &output));
    char *text = strndup((const char *)output.data, output.size);
    profcheck_free(result);
    return text;
}

static void compare_with_source(const char *name, struct file file)
{
    (void)name;
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.describe = true;
    for (size_t size = file.size; size > 0; size /= 3) {
        struct bytes bytes = {file.data, size};
        const struct profcheck_source source = source_over(&bytes);
        char *whole = report_of(profcheck_check(file.data, size, &options));
        char *in_pieces = report_of(profcheck_check_source(&source, &options));
        assert_string_equal(in_pieces, whole);
        free(whole);
        free(in_pieces);
    }
}

static bool read_only_the_start(void *state, uint64_t offset, void *buffer, size_t size)
{
    memcpy(buffer, ((const struct file *)state)->data, offset == 0 ? size : 0);
    return offset == 0;
}

static void a_source_that_fails_is_unreadable(void **state)
{
    (void)state;
    struct file file = read_file(SOURCE_DIR, RAW);
    profcheck_result *result = profcheck_check_source(
        &(struct profcheck_source){file.size, read_only_the_start, &file}, NULL);
    assert_int_equal(profcheck_verdict(result), PROFCHECK_UNREADABLE);
    release((struct subject){file, result});
}

static void the_library_knows_its_version(void **state)
{
    (void)state;
    assert_string_equal(profcheck_version(), PROFCHECK_VERSION);
}

CORPUS_TEST(a_source_gets_the_report_of_its_bytes, "*", compare_with_source)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refusal_outlasts_other_operations),
        cmocka_unit_test(a_refusal_counts_after_a_failed_conversion),
        cmocka_unit_test(a_failed_conversion_leaves_the_file_sound),
        cmocka_unit_test(a_dump_past_a_limit_spoils_nothing),
        cmocka_unit_test(the_deciding_finding_is_listed_within_the_limit),
        cmocka_unit_test(a_size_of_zero_is_the_librarys_own),
        cmocka_unit_test(a_newer_caller_is_refused_only_for_what_it_sets),
        cmocka_unit_test(a_source_gets_the_report_of_its_bytes),
        cmocka_unit_test(a_source_that_fails_is_unreadable),
        cmocka_unit_test(the_library_knows_its_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
