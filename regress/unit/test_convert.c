/* Every real file, to every target of its family and back. */
#include "lib/families/family.h"
#include "regress/support/support.h"

#include <stdlib.h>
#include <string.h>

static bool cites(const profcheck_result *result, const char *rule)
{
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (strcmp(finding->rule->id, rule) == 0) {
            return true;
        }
    }
    return false;
}

static const char *first_message(const profcheck_result *result)
{
    return profcheck_finding_at(result, 0) ? profcheck_finding_at(result, 0)->message : "";
}

/* The dump without its layout, as a string. */
static char *content_of(profcheck_result *result)
{
    struct profcheck_output json;
    assert_true(profcheck_dump(result, PROFCHECK_JSON, &json));
    char *text = strndup((const char *)json.data, json.size - strlen("}\n"));
    assert_non_null(text);
    char *layout = strstr(text, ", \"layout\": {\"format\": ");
    if (layout) {
        *layout = '\0';
    }
    return text;
}

struct profile {
    struct file file;
    profcheck_result *result;
};

static void profile_free(struct profile profile)
{
    profcheck_free(profile.result);
    free(profile.file.data);
}

/* Without a result if the conversion is refused. */
static struct profile converted(profcheck_result *source, const struct profcheck_target *target)
{
    struct profcheck_output output;
    if (!profcheck_convert(source, target, &output)) {
        return (struct profile){0};
    }
    struct profile profile = {.file = {malloc(output.size), output.size}};
    assert_non_null(profile.file.data);
    memcpy(profile.file.data, output.data, output.size);
    const bool is_dump = target->format && strcmp(target->format, "cbor") == 0;
    profile.result =
        (is_dump ? profcheck_open_dump : profcheck_check)(profile.file.data, output.size, NULL);
    assert_int_equal(profcheck_verdict(profile.result), PROFCHECK_VALID);
    return profile;
}

static struct profcheck_target form_of(const profcheck_result *result)
{
    struct profcheck_target form = PROFCHECK_TARGET_INIT;
    form.format = profcheck_format(result);
    profcheck_format_version(result, &form.version);
    form.has_memprof_version = profcheck_memprof_version(result, &form.memprof_version);
    return form;
}

static void assert_form(const profcheck_result *result, const struct profcheck_target *wanted)
{
    const struct profcheck_target form = form_of(result);
    assert_string_equal(form.format, wanted->format);
    assert_int_equal(form.version, wanted->version);
    assert_int_equal(form.has_memprof_version, wanted->has_memprof_version);
    assert_int_equal(form.memprof_version, wanted->memprof_version);
}

static void assert_content(const char *name, struct profile profile, const char *expected)
{
    char *content = content_of(profile.result);
    if (strcmp(content, expected) != 0) {
        fail_msg("%s as %s:\n%s\nexpected\n%s", name, profcheck_format(profile.result), content,
                 expected);
    }
    free(content);
}

/* What was dropped may leave nothing, or be the IR flag. Some warnings are only for the
 * forms that a compiler reads. */
static void assert_quiet(const char *name, const profcheck_result *result, bool was_lossy)
{
    const bool is_empty = cites(result, "instr.no-functions") ||
                          cites(result, "sample.no-samples") || cites(result, "memprof.no-records");
    const bool lost_label = cites(result, "instr.front-end-label");
    const bool is_not_for_compilers =
        (strstr(name, "cs.") && cites(result, "instr.context-sensitive-only")) ||
        (strstr(name, "entry") && cites(result, "instr.entry-coverage"));
    if (profcheck_finding_at(result, 0) && !is_not_for_compilers &&
        !(was_lossy && (is_empty || lost_label))) {
        fail_msg("%s as %s: %s", name, profcheck_format(result), first_message(result));
    }
}

static bool lacks_build_ids(const struct profcheck_target *from, const struct profcheck_target *to)
{
    return strcmp(from->format, "memprof-raw") == 0 && from->version < 3 && to->version >= 3;
}

static bool needs_fixed_address(const char *name, const struct profcheck_target *to)
{
    return strstr(name, "-pie.memprofraw") && to->version == 2;
}

static void check_target(const char *name, profcheck_result *source, const char *content,
                         struct profcheck_target target)
{
    const struct profcheck_target own = form_of(source);
    struct profile there = converted(source, &target);
    if (lacks_build_ids(&own, &target)) {
        assert_string_equal(first_rule(source), "convert.unsupported-target");
        profile_free(there);
        return;
    }
    if (needs_fixed_address(name, &target)) {
        assert_true(cites(source, "convert.refused-output"));
        profile_free(there);
        return;
    }
    if (!there.file.data) {
        assert_true(cites(source, "convert.unrepresentable"));
        target.lossy = true;
        there = converted(source, &target);
        assert_true(cites(source, "convert.dropped"));
    }
    if (!there.file.data) {
        fail_msg("%s to %s:%u: %s", name, target.format, target.version, first_message(source));
        return;
    }
    assert_form(there.result, &target);
    assert_quiet(name, there.result, target.lossy);
    /* llvm-profdata drops those too; the fuzzers' property compares the rest. */
    const bool drops_binary_ids = strcmp(target.format, "instr-indexed") == 0 &&
                                  target.version < 9 && strstr(content, "\"binary_ids\": [\"");
    if (!target.lossy && !drops_binary_ids && !cites(source, "convert.merged")) {
        const struct profile back = converted(there.result, &own);
        if (!back.result) {
            fail_msg("%s from %s:%u: %s", name, target.format, target.version,
                     first_message(there.result));
        }
        assert_content(name, back, content);
        profile_free(back);
    }
    profile_free(there);
}

static void check_all_targets(const char *name, struct file file)
{
    profcheck_result *source = profcheck_check(file.data, file.size, NULL);
    char *content = content_of(source);
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    size_t count = 0;
    while (profcheck_target_at(source, count, &target)) {
        check_target(name, source, content, target);
        count++;
    }
    const struct format *usual = family_of_file(file)->convert.usual;
    assert_true(usual ? count > 0 && count >= usual->versions.count : count == 0);
    free(content);
    profcheck_free(source);
}

/* LLVM 11 and 12 read the mappings of their own versions only in a binary. */
static bool reads_as_file(const profcheck_result *source, unsigned major)
{
    const bool is_mapping = strcmp(profcheck_format(source), "coverage-map") == 0;
    return profcheck_llvm_reads(source, major) && !(is_mapping && (major == 11 || major == 12));
}

static void check_dump(const char *name, struct file file)
{
    if (!family_of_file(file)->dump.load) {
        return;
    }
    profcheck_result *source = profcheck_check(file.data, file.size, NULL);
    char *content = content_of(source);
    const struct profcheck_target own = form_of(source);
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    target.format = "cbor";
    const struct profile dump = converted(source, &target);
    assert_content(name, dump, content);
    target.format = NULL;
    const struct profile again = converted(dump.result, &target);
    if (!again.result || profcheck_finding_at(dump.result, 0)) {
        fail_msg("%s: %s", name, first_message(dump.result));
    }
    assert_form(again.result, &own);
    assert_quiet(name, again.result, false);
    assert_content(name, again, content);
    for (unsigned major = PROFCHECK_OLDEST_LLVM; major <= PROFCHECK_NEWEST_LLVM; major++) {
        if (reads_as_file(source, major) && !profcheck_llvm_reads(again.result, major)) {
            fail_msg("%s: LLVM %u does not read what its dump becomes", name, major);
        }
    }
    profile_free(again);
    profile_free(dump);
    free(content);
    profcheck_free(source);
}

static bool predates(unsigned llvm, const struct format *format)
{
    return format->versions.count > 0 && llvm < oldest_release(format->versions.items[0].readers);
}

static void check_all_releases(const char *name, struct file file)
{
    const struct format *usual = family_of_file(file)->convert.usual;
    if (!usual) {
        return;
    }
    profcheck_result *source = profcheck_check(file.data, file.size, NULL);
    const struct profcheck_target own = form_of(source);
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    target.lossy = true;
    for (target.llvm = 8; target.llvm <= PROFCHECK_NEWEST_LLVM; target.llvm++) {
        const bool was_read = reads_as_file(source, target.llvm);
        const struct profile output = converted(source, &target);
        const bool is_impossible =
            predates(target.llvm, usual) ||
            (strcmp(own.format, "memprof-raw") == 0 && own.version < 3 && target.llvm >= 17) ||
            (strstr(name, "-pie.memprofraw") && target.llvm < 17);
        if (output.result ? !profcheck_llvm_reads(output.result, target.llvm) : !is_impossible) {
            fail_msg("%s for LLVM %u: %s", name, target.llvm, first_message(source));
        }
        if (was_read) {
            assert_form(output.result, &own);
            assert_null(profcheck_finding_at(source, 0));
        }
        profile_free(output);
    }
    profcheck_free(source);
}

static void check_raw_shapes(const char *name, struct file file)
{
    profcheck_result *source = profcheck_check(file.data, file.size, NULL);
    char *content = content_of(source);
    for (unsigned shape = 0; shape < 8 && strstr(name, ".profraw"); shape++) {
        struct profcheck_target target = PROFCHECK_TARGET_INIT;
        target.pointer_size = shape & 1 ? 4 : 8;
        target.big_endian = shape & 2 ? PROFCHECK_YES : PROFCHECK_NO;
        target.compress = shape & 4 ? PROFCHECK_YES : PROFCHECK_NO;
        const struct profile output = converted(source, &target);
        if (!output.file.data) {
            fail_msg("%s in shape %u: %s", name, shape, first_message(source));
            break;
        }
        assert_int_equal(output.file.data[0], shape & 2 ? 0xff : 0x81);
        assert_int_equal(output.file.data[shape & 2 ? 6 : 1], shape & 1 ? 'R' : 'r');
        assert_content(name, output, content);
        profile_free(output);
    }
    free(content);
    profcheck_free(source);
}

CORPUS_TEST(dumps_become_what_they_came_from, "*", check_dump)
CORPUS_TEST(each_release_gets_a_form_that_it_reads, "*", check_all_releases)
CORPUS_TEST(content_comes_back_unless_a_loss_is_declared, "*", check_all_targets)
CORPUS_TEST(raw_files_change_width_and_byte_order, "instr", check_raw_shapes)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(content_comes_back_unless_a_loss_is_declared),
        cmocka_unit_test(dumps_become_what_they_came_from),
        cmocka_unit_test(each_release_gets_a_form_that_it_reads),
        cmocka_unit_test(raw_files_change_width_and_byte_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
