#include "cli/io/merge_list.h"

#include <string.h>

static const char trimmed[] = " \t\v\f\r";

bool merge_list_can_name(const char *path)
{
    return *path != '\0' && !strchr(path, '\n') && !strchr(trimmed, path[strlen(path) - 1]);
}

bool merge_list_add(FILE *list, const char *path)
{
    /* A lone - would be standard input. */
    const bool starts_badly = *path == '#' || strchr(trimmed, *path) || strcmp(path, "-") == 0;
    const char *weight = strchr(path, ',') ? "1," : "";
    return fprintf(list, "%s%s%s\n", weight, starts_badly ? "./" : "", path) > 0;
}
