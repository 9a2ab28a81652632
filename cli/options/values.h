/* The values that options take. Each parser is false, with a message, for a wrong one. */
#ifndef CLI_OPTIONS_VALUES_H
#define CLI_OPTIONS_VALUES_H

#include "cli/options/arguments.h"

/* Always false. The culprit may be NULL. */
bool usage_error(const char *problem, const char *culprit);

/* The index of `word`, or -1. */
int find_word(const char *word, const char *const *words, int count);

bool parse_limit(const char *text, uint64_t *limit);
bool parse_llvm(const char *text, unsigned *llvm);
bool parse_percentage(const char *option, const char *text, double *percent);
bool parse_count(const char *problem, const char *text, uint64_t least, uint64_t *count);
bool parse_allowance(const char *text, struct allowance *allowance);
bool parse_jobs(const char *text, unsigned *jobs);
bool parse_format(const char *text, enum output_format *format);
bool parse_sandbox(const char *text, enum sandbox_mode *mode);
bool parse_target(const char *text, struct profcheck_target *target);

/* Both add the words of a list with commas, which they cut apart. */
bool parse_expected(char *text, uint64_t *kinds);
bool parse_ignored(char *text, const char *ignored[static MAX_IGNORED + 1]);

/* Adds one warning to those that are left out. */
bool ignore_rule(const char *id, const char *ignored[static MAX_IGNORED + 1]);

/* Says that there is no such rule, and names those that may have been meant. */
void complain_of_rule(const char *id);

#endif
