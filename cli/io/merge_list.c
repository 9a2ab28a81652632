#include "cli/io/merge_list.h"

#include "cli/report/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char trimmed[] = " \t\v\f\r";

const char *split_weight(const char *text, uint64_t *weight)
{
    char *rest = NULL;
    errno = 0;
    *weight = strtoumax(text, &rest, 10);
    const bool has_weight = text[0] >= '0' && text[0] <= '9' && errno == 0 && *weight > 0;
    return has_weight && rest[0] == ',' && rest[1] != '\0' ? rest + 1 : NULL;
}

const char *merge_list_entry(char *line, uint64_t *weight)
{
    line += strspn(line, trimmed);
    for (size_t length = strlen(line); length > 0 && strchr(trimmed, line[length - 1]);) {
        line[--length] = '\0';
    }
    *weight = 1;
    if (*line == '#') {
        return "";
    }
    return strchr(line, ',') ? split_weight(line, weight) : line;
}

char *with_home_expanded(const char *path)
{
    const char *home = *path == '~' && strcspn(path, "/") == 1 ? getenv("HOME") : NULL;
    char *copy = NULL;
    return need_memory(
        asprintf(&copy, "%s%s", home ? home : "", home ? path + 1 : path) >= 0 ? copy : NULL);
}

bool merge_list_can_name(const char *path, bool is_shown)
{
    return *path != '\0' && !strchr(path, '\n') && !strchr(trimmed, path[strlen(path) - 1]) &&
           !(is_shown && (strstr(path, "##[") || strchr(path, '\r')));
}

bool merge_list_add(FILE *list, const char *path, uint64_t weight)
{
    /* A lone - would be standard input. */
    const bool starts_badly =
        *path == '#' || *path == ':' || strchr(trimmed, *path) || strcmp(path, "-") == 0;
    if ((weight != 1 || strchr(path, ',')) && fprintf(list, "%" PRIu64 ",", weight) < 0) {
        return false;
    }
    return fprintf(list, "%s%s\n", starts_badly ? "./" : "", path) > 0;
}
