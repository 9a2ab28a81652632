/* Goes through the functions of validated mappings in llvm-cov's order, and decides as it does
 * which of them get into a report. Failure shows in the budget, and ends the walk. */
#ifndef CODECS_COVERAGE_HITS_INTAKE_H
#define CODECS_COVERAGE_HITS_INTAKE_H

#include "codecs/coverage/hits/evaluation.h"
#include "codecs/coverage/hits/records.h"
#include "codecs/coverage/paths.h"

enum fate {
    FATE_REPORTED,
    FATE_REPEATED,      /* one with its name and files is in the report already */
    FATE_MISMATCHED,    /* llvm-cov counts these in its warning */
    FATE_RAN_ELSEWHERE, /* it is a placeholder, but its record has counts */
    FATE_LACKS_COUNTER
};

struct intake_function {
    const struct coverage_record *record;
    struct bytes name; /* as a report has it */
    struct function_mapping mapping;
    LIST(size_t) sources; /* of each file id */
    size_t own_file;      /* the first file id that is no expansion */

    /* Set by intake_decide. */
    struct evaluation counts;
    size_t place; /* among those that are reported: its own, or that of the one that it repeats */
};

struct intake {
    struct context *context;
    struct source_paths paths;
    struct intake_function function;
    struct key_map reported;

    struct coverage_objects rest; /* of the binary */
    const struct coverage_sections *object;
    LIST(const struct coverage_record *) records; /* of the object: one for each name */
    size_t next;
    struct key_map by_name;
    LIST(bool) is_expanded;
};

/* The context should be quiet. */
struct intake intake_in(struct context *context);

/* Turns to the functions of another binary. Those of earlier ones stay in the report. */
void intake_open(struct intake *intake, struct coverage_objects objects);

/* Sets `function`. False after the binary's last. */
MUST_USE bool intake_next(struct intake *intake);

enum fate intake_decide(struct intake *intake, struct found_record found);

/* The first region of a file id that has code, which each function's own file has. */
size_t first_code_region(const struct function_mapping *mapping, size_t file);

/* Whether a compiler saw the function but made no code for it. Besides clang's placeholders, these
 * are rustc's, which have all their regions. */
bool is_unused(const struct intake_function *function);

/* A digest of the function's hash and of where its code lies, by which two builds of it differ. */
uint64_t outline_of_function(const struct intake_function *function);

#endif
