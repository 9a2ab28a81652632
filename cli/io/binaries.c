#include "cli/io/binaries.h"

#include "cli/io/input.h"
#include "cli/io/walk.h"
#include "cli/report/report.h"

#include <stdlib.h>

/* Takes over the result, its source and the path. */
static void add(struct binaries *binaries, profcheck_result *result, struct binary_source *source,
                char *path)
{
    if (binaries->count == binaries->capacity) {
        binaries->capacity = 2 * binaries->capacity + 1;
        binaries->given =
            need_memory(realloc(binaries->given, binaries->capacity * sizeof *binaries->given));
        binaries->opened =
            need_memory(realloc(binaries->opened, binaries->capacity * sizeof *binaries->opened));
    }
    struct opened_binary *opened = &binaries->opened[binaries->count];
    opened->result = result;
    opened->source = source;
    opened->path = path;
    binaries->given[binaries->count++] = (struct profcheck_binary){result, path};
}

/* A build folder holds much that cannot have run. Only what may have is worth a word. */
static bool is_passed_over(const struct found_path *found, const profcheck_result *result)
{
    if (!result || (found->error == 0 && profcheck_verdict(result) == PROFCHECK_UNREADABLE)) {
        return false;
    }
    struct stat target;
    if (found->error == LINK_LEADS_OUT && stat(found->path, &target) == 0 &&
        (target.st_mode & S_IXUSR)) {
        complain("warning: without --follow-links, leaving out the link", found->path);
    }
    if (profcheck_container(result) && profcheck_verdict(result) != PROFCHECK_VALID) {
        complain("warning: leaving out the damaged binary", found->path);
    }
    return profcheck_binary_role(result) < PROFCHECK_PLAIN_PROGRAM;
}

static bool open_one(struct binaries *binaries, const struct arguments *arguments,
                     struct found_path found, bool is_in_folder)
{
    struct binary_source *source = NULL;
    profcheck_result *result = found.error != 0
                                   ? result_for_error(found.error)
                                   : open_binary(location_of(&found), &arguments->options, &source);
    const bool is_left_out = is_in_folder && is_passed_over(&found, result);
    if (!is_left_out && result && profcheck_verdict(result) == PROFCHECK_VALID) {
        add(binaries, result, source, found.path);
        return true;
    }
    if (!is_left_out) {
        complain("cannot use the binary", found.path);
        put_report(arguments, TEXT, stderr, (struct report){.path = found.path, .result = result});
    }
    profcheck_free(result);
    free(source);
    free(found.path);
    return is_left_out;
}

static bool open_path(struct binaries *binaries, const struct arguments *arguments,
                      struct walk *walk, const char *path)
{
    struct found_path found;
    if (walk_start(walk, path, false, &found)) {
        return open_one(binaries, arguments, found, false);
    }
    bool usable = true;
    while (usable && walk_next(walk, &found)) {
        usable = open_one(binaries, arguments, found, true);
    }
    return usable;
}

bool binaries_open(struct binaries *binaries, struct arguments *arguments)
{
    struct walk walk = {.skips_repeats = true, .follows_links = arguments->follows_links};
    bool usable = true;
    *binaries = (struct binaries){0};
    for (size_t i = 0; usable && i < arguments->binary_paths.count; i++) {
        usable = open_path(binaries, arguments, &walk, arguments->binary_paths.items[i]);
    }
    walk_free(&walk);
    if (usable && binaries->count == 0 && arguments->binary_paths.count > 0) {
        complain("there is no linked program or library in", arguments->binary_paths.items[0]);
        return false;
    }
    arguments->options.binaries = binaries->given;
    arguments->options.binary_count = binaries->count;
    arguments->options.one_of_many |= is_batch(arguments) && binaries->count > 1;
    return usable;
}

void binaries_close(struct binaries *binaries)
{
    for (size_t i = 0; i < binaries->count; i++) {
        profcheck_free(binaries->opened[i].result);
        free(binaries->opened[i].source);
        free(binaries->opened[i].path);
    }
    free(binaries->given);
    free(binaries->opened);
}
