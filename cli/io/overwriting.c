#include "cli/io/overwriting.h"

#include "cli/archive/packing.h"
#include "cli/options/values.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool replaces_path(const struct output *output, const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 && replaces(output, &status);
}

/* Whether the command line also names the file as one to read. */
static bool replaces_named_input(const struct output *output, enum output_role role,
                                 const struct arguments *arguments)
{
    bool is_named = replaces_path(output, arguments->files_from);
    for (size_t i = 0; i < arguments->binary_paths.count; i++) {
        is_named |= replaces_path(output, arguments->binary_paths.items[i]);
    }
    for (size_t i = 0; role != CONVERTED_FILE && i < arguments->operand_count; i++) {
        is_named |= replaces_path(output, arguments->operands[i].path);
    }
    return is_named;
}

/* What the first bytes of a file say that it is. Each name is a constant, or NULL. */
struct identity {
    const char *format;
    const char *container;
    bool is_archive;
};

static struct identity identify(const struct output *output)
{
    char start[4096];
    const int descriptor =
        openat(output->folder, output->name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return (struct identity){0};
    }
    const ssize_t size = read(descriptor, start, sizeof start);
    close(descriptor);
    profcheck_result *result = size > 0 ? profcheck_check(start, (size_t)size, NULL) : NULL;
    const struct identity identity = {result ? profcheck_format(result) : NULL,
                                      result ? profcheck_container(result) : NULL,
                                      result && packing_of(start, (size_t)size) != NOT_PACKED};
    profcheck_free(result);
    return identity;
}

static bool merge_may_write(const struct profcheck_target *target, const char *format)
{
    static const char *const usual[] = {"instr-indexed", "sample-ext", "sample-binary",
                                        "sample-compact", "contextual"};
    return target->format ? strcmp(target->format, format) == 0
                          : find_word(format, usual, sizeof usual / sizeof *usual) >= 0;
}

/* Whether a merge would replace one of its shards, as `merge -o *.profraw` does. */
static bool replaces_shard(const struct output *output, const char *format,
                           const struct arguments *arguments)
{
    const char *suffix = strrchr(output->name, '.');
    const bool is_raw = strstr(format, "-raw") != NULL;
    bool is_input = false;
    bool is_like_inputs = output->is_among_inputs || is_raw;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        const char *path = arguments->operands[i].path;
        is_input |= replaces_path(output, path);
        is_like_inputs |= suffix && strrchr(path, '.') && strcmp(strrchr(path, '.'), suffix) == 0;
    }
    /* Scripts have llvm-profdata convert a file in place. */
    if (arguments->as_llvm_profdata) {
        return is_raw && !is_input;
    }
    return (is_input || is_like_inputs) && !merge_may_write(&arguments->target, format);
}

/* What the output would destroy, or NULL. */
static const char *victim_of(const struct output *output, enum output_role role,
                             const struct arguments *arguments)
{
    if (replaces_named_input(output, role, arguments)) {
        return "input";
    }
    const struct identity old = identify(output);
    if (old.is_archive && arguments->unpacks) {
        return "archive";
    }
    if (old.container && (role != CONVERTED_FILE || arguments->writes_lcov ||
                          strcmp(old.container, "covmapping") != 0)) {
        return "binary";
    }
    if (old.format && (role != CONVERTED_FILE || arguments->writes_lcov)) {
        return "profile";
    }
    return old.format && arguments->command == MERGE &&
                   replaces_shard(output, old.format, arguments)
               ? "shard"
               : NULL;
}

bool outputs_spare_inputs(const struct outputs *outputs, const struct arguments *arguments)
{
    static const char *const options[OUTPUT_ROLE_COUNT] = {
        [CONVERTED_FILE] = "-o", [LIST_FILE] = "--write-list", [SUMMARY_FILE] = "--summary"};
    for (enum output_role role = 0; role < OUTPUT_ROLE_COUNT; role++) {
        const struct output *output = &outputs->of[role];
        const char *victim = output->kind == OLD_FILE ? victim_of(output, role, arguments) : NULL;
        if (victim) {
            char problem[100];
            snprintf(problem, sizeof problem, "%s needs a file of its own; it would destroy the %s",
                     options[role], victim);
            return usage_error(problem, output->path);
        }
    }
    return true;
}
