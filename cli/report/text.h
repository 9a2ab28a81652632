/* Reports for people. Scripts should read JSON or CBOR: this layout may change. */
#ifndef CLI_REPORT_TEXT_H
#define CLI_REPORT_TEXT_H

#include "cli/report/report.h"

#include <profcheck.h>

/* Such as "instr-raw v10"; empty if the file has no format. */
struct format_text {
    char text[64];
};

struct format_text format_text(const profcheck_result *result);

/* Whether an earlier finding has the same rule. */
bool is_cited_before(const profcheck_result *result, size_t index);

/* A line with the verdict, then the findings. */
void print_report(struct terminal terminal, struct report report);

/* The same, with the description. */
void print_info(struct terminal terminal, struct report report);

/* How many files got each verdict. */
void print_tally(struct terminal terminal, const uint64_t counts[static PROFCHECK_UNREADABLE + 1],
                 uint64_t valid_but_refused);

void print_rule(struct terminal terminal, const struct profcheck_rule *rule);
void print_catalogue(struct terminal terminal);

#endif
