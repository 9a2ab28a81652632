#include "cli/io/output.h"

#include "cli/io/file_set.h"
#include "cli/io/location.h"
#include "cli/options/values.h"
#include "cli/report/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *name_in(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* The folders that strangers may have filled. */
struct input_folders {
    struct file_set walked;
    struct file_set
        of_files; /* named like uploads/a.profraw; the working folder is the user's own */
};

static struct input_folders find_input_folders(const struct arguments *arguments)
{
    struct input_folders folders = {0};
    for (size_t i = 0; is_batch(arguments) && i < arguments->operand_count; i++) {
        const char *path = arguments->operands[i].path;
        char folder[PATH_MAX];
        struct stat status;
        snprintf(folder, sizeof folder, "%.*s", (int)(name_in(path) - path), path);
        if (lstat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            (void)(stat(folder, &status) == 0 && file_set_add(&folders.of_files, id_of(&status)));
        } else if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            file_set_add(&folders.walked, id_of(&status));
        }
    }
    return folders;
}

static bool is_among(const struct file_set *folders, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && file_set_has(folders, id_of(&status));
}

/* Whether a folder is one of those, or lies below one. */
static bool is_within(const struct file_set *folders, const char *path)
{
    char real[PATH_MAX];
    char *end = realpath(path, real) ? strchr(real, '\0') : NULL;
    for (; end; end = strrchr(real, '/')) {
        *end = '\0';
        if (is_among(folders, real)) {
            return true;
        }
    }
    return false;
}

/* Locates the folder of an output. From where its path enters a folder that is to be walked, links
 * may not lead out of that again. `room` is for the path. */
static struct location locate_folder(const struct input_folders *inputs, const char *path,
                                     char room[static PATH_MAX])
{
    struct location folder = {room, 0};
    snprintf(room, PATH_MAX, "%s%.*s", *path == '/' ? "" : "./", (int)(name_in(path) - path), path);
    for (const char *slash = room; (slash = strchr(slash, '/')) != NULL; slash++) {
        char start[PATH_MAX];
        snprintf(start, sizeof start, "%.*s", (int)(slash + 1 - room), room);
        if (folder.folder_length == 0 && is_within(&inputs->walked, start)) {
            folder.folder_length = strlen(start);
        }
        if (strncmp(slash, "/../", 4) == 0) {
            folder.folder_length = 0;
        }
    }
    return folder;
}

/* Takes the name in the folder as it is, whatever it may point at. Returns an errno value. */
static int settle_on_file(struct output *output, struct location folder, const char *name)
{
    if (snprintf(output->name, sizeof output->name, "%s", name) > NAME_MAX) {
        return ENAMETOOLONG;
    }
    output->folder = open_location(folder, folder_flags());
    if (output->folder < 0) {
        return errno;
    }
    const bool exists = fstatat(output->folder, name, &output->status, AT_SYMLINK_NOFOLLOW) == 0;
    output->kind = exists ? OLD_FILE : NEW_FILE;
    return *name == '\0' || (exists && S_ISDIR(output->status.st_mode)) ? EISDIR : 0;
}

static bool is_standard_output(const struct stat *file)
{
    struct stat ours;
    return fstat(STDOUT_FILENO, &ours) == 0 && is_same_file(id_of(file), id_of(&ours));
}

/* Follows a path that only the user has had a say in. Returns an errno value. */
static int settle_on_target(struct output *output, struct location folder)
{
    struct stat status;
    char real[PATH_MAX];
    if (stat(output->path, &status) != 0) {
        return settle_on_file(output, folder, name_in(output->path));
    }
    if (is_standard_output(&status) || (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))) {
        output->kind = is_standard_output(&status) ? STANDARD_OUTPUT : DEVICE;
        return 0;
    }
    if (!realpath(output->path, real)) {
        return errno;
    }
    char real_folder[PATH_MAX];
    snprintf(real_folder, sizeof real_folder, "%.*s", (int)(name_in(real) - real), real);
    return settle_on_file(output, (struct location){real_folder, 0}, name_in(real));
}

static bool open_output(struct output *output, const char *path, const struct input_folders *inputs)
{
    *output = (struct output){.path = path, .folder = -1};
    if (!path || strcmp(path, "-") == 0) {
        output->kind = path ? STANDARD_OUTPUT : NO_OUTPUT;
        return true;
    }
    char room[PATH_MAX];
    const struct location folder = locate_folder(inputs, path, room);
    output->is_among_inputs = folder.folder_length > 0;
    const bool may_be_planted = output->is_among_inputs || is_among(&inputs->of_files, room);
    const int error = may_be_planted ? settle_on_file(output, folder, name_in(path))
                                     : settle_on_target(output, folder);
    if (error == LINK_LEADS_OUT || (may_be_planted && error == 0 && output->kind == OLD_FILE &&
                                    !S_ISREG(output->status.st_mode))) {
        complain("will not write through a link, pipe or device that lies among the inputs; "
                 "remove it, or choose another place than",
                 path);
        return false;
    }
    if (error != 0) {
        complain_of_error("cannot write", path, error);
    } else if (output->kind == OLD_FILE && is_standard_output(&output->status)) {
        output->kind = STANDARD_OUTPUT;
    }
    return error == 0;
}

bool replaces(const struct output *output, const struct stat *file)
{
    return output->kind == OLD_FILE && is_same_file(id_of(&output->status), id_of(file));
}

/* Whether what is written to one would be lost or mixed up by writing to the other. */
static bool collide(const struct output *a, const struct output *b)
{
    struct stat first;
    struct stat second;
    if (a->kind == STANDARD_OUTPUT && b->kind == STANDARD_OUTPUT) {
        return true;
    }
    if (a->kind != b->kind || a->folder < 0 || b->folder < 0) { /* only a file has a folder */
        return false;
    }
    return replaces(a, &b->status) ||
           (strcmp(a->name, b->name) == 0 && fstat(a->folder, &first) == 0 &&
            fstat(b->folder, &second) == 0 && is_same_file(id_of(&first), id_of(&second)));
}

bool outputs_open(struct outputs *outputs, const struct arguments *arguments)
{
    const char *const *paths = arguments->output_paths;
    const bool has_any = paths[CONVERTED_FILE] || paths[LIST_FILE] || paths[SUMMARY_FILE];
    struct input_folders inputs =
        has_any ? find_input_folders(arguments) : (struct input_folders){0};
    bool usable = true;
    for (size_t role = 0; role < OUTPUT_ROLE_COUNT; role++) {
        struct output *output = &outputs->of[role];
        usable = open_output(output, usable ? paths[role] : NULL, &inputs) && usable;
        for (size_t other = 0; usable && other < role; other++) {
            usable =
                !collide(output, &outputs->of[other]) ||
                usage_error("-o, --write-list and --summary each need a file of their own, not",
                            output->path);
        }
    }
    file_set_clear(&inputs.walked);
    file_set_clear(&inputs.of_files);
    return usable;
}

void outputs_close(struct outputs *outputs)
{
    for (size_t role = 0; role < OUTPUT_ROLE_COUNT; role++) {
        if (outputs->of[role].folder >= 0) {
            close(outputs->of[role].folder);
        }
    }
}

bool uses_standard_output(const struct outputs *outputs)
{
    for (size_t role = 0; role < OUTPUT_ROLE_COUNT; role++) {
        if (outputs->of[role].kind == STANDARD_OUTPUT) {
            return true;
        }
    }
    return false;
}
