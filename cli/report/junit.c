#include "cli/report/junit.h"

#include "cli/report/terminal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool has_printed_suite;

static void print_xml(FILE *stream, const char *text)
{
    for (; text && *text != '\0'; text++) {
        fprintf(stream, strchr("&<>\"'", *text) ? "&#%d;" : "%c", *text);
    }
}

static void print_attribute(FILE *stream, const char *name, const char *value)
{
    fprintf(stream, " %s=\"", name);
    print_xml(stream, value);
    fputc('"', stream);
}

void begin_test_suite(FILE *stream, uint64_t tests, uint64_t failures)
{
    has_printed_suite = true;
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "<testsuite name=\"profcheck\" tests=\"%" PRIu64 "\" failures=\"%" PRIu64
            "\" errors=\"0\">\n",
            tests, failures);
}

void print_test_case(FILE *stream, struct test_case test)
{
    static const char *const elements[] = {"system-out", "skipped", "failure"};
    const char *element = elements[test.end];
    char *name = escaped(test.name);
    fputs("<testcase classname=\"profcheck\"", stream);
    print_attribute(stream, "name", name);
    free(name);
    if (test.end == TEST_PASSED && !test.details) {
        fputs("/>\n", stream);
        return;
    }
    fprintf(stream, "><%s", element);
    if (test.end == TEST_FAILED) {
        print_attribute(stream, "type", test.type);
    }
    if (test.end != TEST_PASSED) {
        print_attribute(stream, "message", test.message);
    }
    fputc('>', stream);
    print_xml(stream, test.details);
    fprintf(stream, "</%s></testcase>\n", element);
}

void end_test_suite(FILE *stream)
{
    fputs("</testsuite>\n</testsuites>\n", stream);
}

void ensure_test_suite(FILE *stream)
{
    if (!has_printed_suite) {
        begin_test_suite(stream, 1, 1);
        print_test_case(stream,
                        (struct test_case){
                            .name = RUN_NAME,
                            .end = TEST_FAILED,
                            .type = "trouble",
                            .message = "profcheck could not do its work; standard error says why"});
        end_test_suite(stream);
    }
}
