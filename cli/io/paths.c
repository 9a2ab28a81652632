#include "cli/io/paths.h"

#include "cli/io/merge_list.h"
#include "cli/report/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool paths_open(struct paths *paths, const struct arguments *arguments,
                const struct outputs *outputs, struct unpacker *unpacker)
{
    *paths = (struct paths){.arguments = arguments, .unpacker = unpacker};
    /* A merge would count a file twice if two paths led to it. */
    paths->walk.skips_repeats =
        (arguments->output_paths[LIST_FILE] || arguments->command == MERGE) &&
        !arguments->as_llvm_profdata;
    paths->walk.counts_namings = arguments->command == MERGE;
    paths->walk.included = arguments->included.items;
    paths->walk.included_count = arguments->included.count;
    paths->walk.follows_links = arguments->follows_links;
    for (size_t role = 0; role < OUTPUT_ROLE_COUNT; role++) {
        if (outputs->of[role].kind == OLD_FILE) {
            file_set_add(&paths->walk.own_files, id_of(&outputs->of[role].status));
        }
    }
    const char *list = arguments->files_from;
    if (list) {
        paths->list = strcmp(list, "-") == 0 ? stdin : fopen(list, "r");
        if (!paths->list) {
            complain_of_error("cannot read the list", list, errno);
            walk_free(&paths->walk);
            return false;
        }
    }
    return true;
}

static void close_list(struct paths *paths)
{
    if (paths->list && paths->list != stdin) {
        fclose(paths->list);
    }
    paths->list = NULL;
}

static const char *give_up(struct paths *paths, const char *problem, int error)
{
    complain_of_error(problem, paths->arguments->files_from, error);
    paths->failed = true;
    return NULL;
}

static const char *cause_of_zero_byte(const struct paths *paths)
{
    if (strncmp(paths->line, "\xff\xfe", 2) == 0 || strncmp(paths->line, "\xfe\xff", 2) == 0) {
        return "a list must be saved as UTF-8, but there is UTF-16 in";
    }
    return paths->arguments->has_weighted_list
               ? "there can be no zero byte in the list"
               : "without --null, there can be no zero byte in the list";
}

/* The next entry without its line end, which is empty for a blank line. NULL past the last. */
static const char *read_entry(struct paths *paths)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const bool by_lines = !paths->arguments->null_separated;
    const ssize_t size =
        getdelim(&paths->line, &paths->line_capacity, by_lines ? '\n' : '\0', paths->list);
    if (size < 0) {
        return feof(paths->list) ? NULL : give_up(paths, "cannot read the list", errno);
    }
    char *line = paths->line;
    if (!by_lines) {
        return line;
    }
    size_t length = strlen(line);
    if (length < (size_t)size) {
        return give_up(paths, cause_of_zero_byte(paths), 0);
    }
    length -= length > 0 && line[length - 1] == '\n';
    length -= length > 0 && line[length - 1] == '\r';
    line[length] = '\0';
    if (!paths->past_first_line && strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0) {
        line += strlen(byte_order_mark);
    }
    paths->past_first_line = true;
    if (paths->arguments->has_weighted_list) {
        const char *path = merge_list_entry(line, &paths->weight);
        return path ? path
                    : give_up(paths,
                              "a line with a comma must be WEIGHT,PATH, with a weight above 0, in",
                              0);
    }
    return line[strspn(line, " \t")] == '\0' ? "" : line;
}

static bool start_operand(struct paths *paths, struct found_path *found)
{
    const struct operand *operand = &paths->arguments->operands[paths->next_operand++];
    const char *path = operand->path;
    paths->weight = operand->weight;
    if (strcmp(path, "-") == 0 || paths->arguments->command == INFO) {
        *found = (struct found_path){.path = need_memory(strdup(path))};
        return true;
    }
    return walk_start(&paths->walk, path, true, found);
}

static bool start_entry(struct paths *paths, struct found_path *found)
{
    paths->weight = 1;
    const char *path = read_entry(paths);
    if (!path) {
        close_list(paths);
    }
    if (!path || *path == '\0') {
        return false;
    }
    char *expanded = paths->arguments->as_llvm_profdata ? with_home_expanded(path) : NULL;
    const bool is_file = walk_start(&paths->walk, expanded ? expanded : path, false, found);
    free(expanded);
    return is_file;
}

static bool has_operands(const struct paths *paths)
{
    return paths->next_operand < paths->arguments->operand_count;
}

/* It may be an archive. */
static bool next_file(struct paths *paths, struct found_path *found)
{
    while (!walk_next(&paths->walk, found)) {
        if (!paths_may_go_on(paths)) {
            return false;
        }
        if (has_operands(paths) ? start_operand(paths, found) : start_entry(paths, found)) {
            break;
        }
    }
    return true;
}

bool paths_next(struct paths *paths, struct found_path *found)
{
    while (!unpacker_next(paths->unpacker, &paths->walk, found)) {
        if (!next_file(paths, found)) {
            return false;
        }
        if (!paths->unpacker || !unpacker_start(paths->unpacker, found)) {
            break;
        }
    }
    found->weight = paths->weight;
    if (found->is_own && paths->arguments->command == MERGE &&
        !paths->arguments->as_llvm_profdata) {
        complain("warning: each run adds the output to itself, since it is also named as an input:",
                 found->path);
    }
    return true;
}

bool paths_may_go_on(const struct paths *paths)
{
    return paths->walk.folder || has_operands(paths) || paths->list ||
           unpacker_is_busy(paths->unpacker);
}

void paths_close(struct paths *paths)
{
    close_list(paths);
    free(paths->line);
    walk_free(&paths->walk);
}
