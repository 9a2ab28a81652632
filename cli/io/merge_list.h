/* The list that llvm-profdata merge -f reads. It has no quoting: a line is trimmed, a # starts a
 * comment, and a comma ends a weight. */
#ifndef CLI_IO_MERGE_LIST_H
#define CLI_IO_MERGE_LIST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Of "WEIGHT,PATH": the path, or NULL unless there is one, after a positive weight. */
const char *split_weight(const char *text, uint64_t *weight);

/* The path of a line, which it trims. Empty for a blank line or a comment; NULL for a wrong weight.
 */
const char *merge_list_entry(char *line, uint64_t *weight);

/* A copy, with the home folder for a first name of "~". The caller frees it. */
char *with_home_expanded(const char *path);

/* A list on standard output may end up in a CI log, and so cannot hold what a runner would obey. */
bool merge_list_can_name(const char *path, bool is_shown);

/* False, with errno set, if the write failed. */
bool merge_list_add(FILE *list, const char *path, uint64_t weight);

#endif
