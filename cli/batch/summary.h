/* What a batch came to: by verdict, by cause and by version. */
#ifndef CLI_BATCH_SUMMARY_H
#define CLI_BATCH_SUMMARY_H

#include "cli/batch/outcome.h"

/* Damaged files can state any number of versions. Those past the last row but one share it. */
enum { MAX_SUMMARY_ROWS = 64 };

struct summary_row {
    char name[sizeof(struct format_text)];
    uint64_t files;
    uint64_t refused;
};

struct summary_table {
    struct summary_row rows[MAX_SUMMARY_ROWS];
    size_t count;
};

/* All zeros is an empty summary. */
struct summary {
    uint64_t files;
    uint64_t empty; /* passed over, and not among the files */
    uint64_t refused;
    uint64_t broken_archives;   /* among those */
    uint64_t valid_but_refused; /* by --strict or --write-list */
    uint64_t verdicts[PROFCHECK_UNREADABLE + 1];
    struct summary_table causes;
    struct summary_table versions;

    char *largest; /* the escaped path of the file with the largest share of a merge; may be NULL */
    double largest_percent;
    profcheck_result *run; /* its findings; may be NULL */
};

void summary_add(struct summary *summary, const struct judgement *judged);
void summary_free(struct summary *summary);

void print_tables(struct terminal terminal, struct summary *summary);
void print_totals(struct terminal terminal, const struct summary *summary);

uint64_t refusals_allowed(const struct summary *summary, const struct allowance *allowance);

/* How the batch stands against a bound that an option sets. The text is empty without that option.
 */
struct standing {
    bool is_met;
    const char *option;
    char text[128];
};

enum { BOUND_COUNT = 2 };

void judge_summary(const struct summary *summary, const struct arguments *arguments,
                   struct standing standings[static BOUND_COUNT]);

/* One JSON object on one line. */
void print_summary_as_json(FILE *stream, struct summary *summary, const struct arguments *arguments,
                           enum exit_status status);

#endif
