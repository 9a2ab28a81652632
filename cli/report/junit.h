/* Reports as JUnit XML, with a test case for each file. */
#ifndef PROFCHECK_CLI_REPORT_JUNIT_H
#define PROFCHECK_CLI_REPORT_JUNIT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum test_end { TEST_PASSED, TEST_SKIPPED, TEST_FAILED };

/* All but the name must be free of control characters other than line ends. */
struct test_case {
    const char *name;
    enum test_end end;
    const char *type; /* these two unless it has passed */
    const char *message;
    const char *details; /* may be NULL */
};

void begin_test_suite(FILE *stream, uint64_t tests, uint64_t failures);
void print_test_case(FILE *stream, struct test_case test);
void end_test_suite(FILE *stream);

/* For a command that ends in trouble: prints a suite that says so, unless it has printed one. */
void ensure_test_suite(FILE *stream);

#endif
