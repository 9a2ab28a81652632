/* Runs the rows of regress/edges/expected.tsv, one test each. */
#include "fuzz/target.h"
#include "regress/support/support.h"

#include <inttypes.h>
#include <string.h>

enum { FILE_NAME, BINARIES, VERDICT, RULE, OFFSET, COLUMN_COUNT };
enum { MAX_ROWS = 256, MAX_BINARIES = 4, TEXT_ROOM = 32 };

static struct file read_named(const char *name)
{
    if (strncmp(name, "cases/", strlen("cases/")) == 0) {
        return read_file(CASES_DIR "/files", name + strlen("cases/"));
    }
    return read_file(strchr(name, '/') ? SOURCE_DIR : SOURCE_DIR "/regress/edges", name);
}

static profcheck_result *check_or_open_dump(struct file file,
                                            const struct profcheck_options *options)
{
    profcheck_result *result = profcheck_check(file.data, file.size, options);
    if (cites(result, "file.cbor")) {
        profcheck_free(result);
        result = profcheck_open_dump(file.data, file.size, options);
    }
    return result;
}

static void assert_row(const profcheck_result *result, char **row)
{
    const struct profcheck_finding *first = profcheck_finding_at(result, 0);
    char offset[TEXT_ROOM] = "-";
    if (first) {
        snprintf(offset, sizeof offset, "%" PRIu64, first->offset);
    }
    const char *verdict = profcheck_verdict_name(profcheck_verdict(result));
    const char *rule = first ? first->rule->id : "-";
    if (strcmp(verdict, row[VERDICT]) != 0 || strcmp(rule, row[RULE]) != 0 ||
        strcmp(offset, row[OFFSET]) != 0) {
        fail_msg("expected %s %s %s, but got %s %s %s: %s", row[VERDICT], row[RULE], row[OFFSET],
                 verdict, rule, offset, first ? first->message : "no finding");
    }
}

/* What a profile and its binary convert to is valid by itself. */
static void assert_completed_soundly(profcheck_result *result, size_t size)
{
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    struct profcheck_output output;
    target.from_binaries = target.lossy = true;
    if (profcheck_convert(result, &target, &output)) {
        profcheck_result *completed = profcheck_check(output.data, output.size, NULL);
        assert_int_equal(profcheck_verdict(completed), PROFCHECK_VALID);
        profcheck_free(completed);
    }
    require(findings_fault(result, size));
}

struct program {
    struct file file;
    struct bytes contents; /* what the binary's source reads, for as long as it is open */
    profcheck_result *opened;
};

static void open_program(struct program *program, const char *name)
{
    struct profcheck_options options = fuzz_options();
    options.source_lasts = true;
    program->file = read_named(name);
    program->contents = (struct bytes){program->file.data, program->file.size};
    const struct profcheck_source source = source_over(&program->contents);
    program->opened = profcheck_open_binary(&source, &options);
}

static void run_row(void **state)
{
    char **row = *state;
    struct program programs[MAX_BINARIES];
    struct profcheck_binary binaries[MAX_BINARIES];
    size_t count = 0;
    for (char *rest = strcmp(row[BINARIES], "-") == 0 ? NULL : row[BINARIES]; rest; count++) {
        assert_true(count < MAX_BINARIES);
        const char *name = strsep(&rest, ",");
        open_program(&programs[count], name);
        binaries[count] = (struct profcheck_binary){programs[count].opened, name};
    }
    struct profcheck_options options = fuzz_options();
    options.describe = true;
    options.binaries = binaries;
    options.binary_count = count;

    const struct file file = read_named(row[FILE_NAME]);
    profcheck_result *result = check_or_open_dump(file, &options);
    assert_row(result, row);
    require(findings_fault(result, file.size));
    if (count > 0) {
        assert_completed_soundly(result, file.size);
    }
    profcheck_free(result);
    free(file.data);
    for (size_t i = 0; i < count; i++) {
        profcheck_free(programs[i].opened);
        free(programs[i].file.data);
    }
}

/* An argument picks rows by a pattern for their file, such as "raw-*". */
int main(int count, char **arguments)
{
    static char *rows[MAX_ROWS][COLUMN_COUNT];
    static struct CMUnitTest tests[MAX_ROWS];
    size_t row_count = 0;
    cmocka_set_test_filter(count > 1 ? arguments[1] : "*");
    const struct file table = read_file(SOURCE_DIR "/regress/edges", "expected.tsv");
    for (char *rest = (char *)table.data; rest && *rest != '\0';) {
        char *line = strsep(&rest, "\n");
        if (line[0] == '#') {
            continue;
        }
        require(row_count == MAX_ROWS ? "the table has too many rows" : NULL);
        char **row = rows[row_count];
        for (int column = 0; column < COLUMN_COUNT; column++) {
            row[column] = strsep(&line, "\t");
            require(row[column] ? NULL : "a row lacks a column");
        }
        tests[row_count++] = (struct CMUnitTest){
            .name = row[FILE_NAME], .test_func = run_row, .initial_state = (void *)row};
    }
    const int failures = _cmocka_run_group_tests("edges", tests, row_count, NULL, NULL);
    free(table.data);
    return failures != 0;
}
