/* The list that llvm-profdata merge -f reads. It has no quoting: a line is trimmed, a # starts a
 * comment, and a comma ends a weight. */
#ifndef CLI_IO_MERGE_LIST_H
#define CLI_IO_MERGE_LIST_H

#include <stdbool.h>
#include <stdio.h>

bool merge_list_can_name(const char *path);

/* False, with errno set, if the write failed. */
bool merge_list_add(FILE *list, const char *path);

#endif
