/* The registry against the tests' files and the docs. */
#include "lib/families/registry.h"
#include "regress/support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_FORMATS = 32, MAX_VERSIONS = 32 };

static bool seen[MAX_FORMATS][MAX_VERSIONS]; /* by place in the registry */

static void note_version(const char *name, struct file file)
{
    (void)name;
    profcheck_result *result = profcheck_check(file.data, file.size, NULL);
    uint32_t version = 0;
    profcheck_format_version(result, &version);
    for (size_t i = 0; format_at(i) && profcheck_verdict(result) == PROFCHECK_VALID; i++) {
        const struct format *format = format_at(i);
        for (size_t n = 0; n < format->versions.count; n++) {
            seen[i][n] |= strcmp(format->name, profcheck_format(result)) == 0 &&
                          format->versions.items[n].number == version;
        }
    }
    profcheck_free(result);
}

static void every_version_has_a_valid_file(void **state)
{
    (void)state;
    for_each_corpus_file("*", note_version);
    for_each_file(CASES_DIR "/files/*", note_version);

    const struct format *format = NULL;
    for (size_t i = 0; (format = format_at(i)) != NULL; i++) {
        for (size_t n = 0; n < format->versions.count; n++) {
            if (!seen[i][n]) {
                fail_msg("no valid file of %s %u", format->name, format->versions.items[n].number);
            }
        }
    }
}

static void the_support_table_lists_every_version(void **state)
{
    (void)state;
    const struct format *format = NULL;
    for (size_t i = 0; (format = format_at(i)) != NULL; i++) {
        for (size_t n = 0; n < format->versions.count; n++) {
            char name[64];
            snprintf(name, sizeof name, "docs/formats/%s.md", format->name);
            const struct file page = read_file(SOURCE_DIR, name);
            const struct format_version *version = &format->versions.items[n];
            char readers[32] = "none";
            if (version->readers != 0) {
                const int first = __builtin_ctzll(version->readers);
                const int last = 63 - __builtin_clzll(version->readers);
                snprintf(readers, sizeof readers, "%d-%d", first, last);
                readers[first == last ? strcspn(readers, "-") : sizeof readers - 1] = '\0';
            }
            char row[128];
            snprintf(row, sizeof row, "| `%s` | %u | %s |", format->name, version->number, readers);
            if (!strstr((const char *)page.data, row)) {
                fail_msg("%s lacks the row %s", name, row);
            }
            free(page.data);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_has_a_valid_file),
        cmocka_unit_test(the_support_table_lists_every_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
