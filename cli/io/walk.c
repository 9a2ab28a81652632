/* Not fts, which holds about 300 bytes for each entry of a folder that it sorts. */
#include "cli/io/walk.h"

#include "cli/io/input.h"
#include "cli/io/output.h"
#include "cli/report/terminal.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct folder {
    struct folder *parent;
    struct file_id id;
    char *path;
    char *names; /* one after another, each with its terminator */
    const char **sorted;
    size_t count;
    size_t next;
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* What a run of ours that was killed may have left. It could be a valid copy of another file. */
static bool is_left_over(const char *name)
{
    const size_t length = strlen(TEMPORARY_PREFIX);
    return strncmp(name, TEMPORARY_PREFIX, length) == 0 &&
           name[length + strspn(name + length, "0123456789abcdef")] == '\0';
}

/* Returns an errno value. */
static int read_names(struct folder *folder)
{
    DIR *entries = opendir(folder->path);
    if (!entries) {
        return errno;
    }
    size_t size = 0;
    FILE *names = need_memory(open_memstream(&folder->names, &size));
    int error = 0;
    while (error == 0) {
        errno = 0;
        const struct dirent *entry = readdir(entries);
        if (!entry) {
            error = errno;
            break;
        }
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            !is_left_over(entry->d_name)) {
            error = fwrite(entry->d_name, strlen(entry->d_name) + 1, 1, names) == 1 ? 0 : ENOMEM;
            folder->count++;
        }
    }
    closedir(entries);
    return fclose(names) == 0 && folder->names ? error : ENOMEM;
}

static void sort_names(struct folder *folder)
{
    folder->sorted = need_memory(calloc(folder->count + 1, sizeof *folder->sorted));
    const char *name = folder->names;
    for (size_t i = 0; i < folder->count; i++, name += strlen(name) + 1) {
        folder->sorted[i] = name;
    }
    qsort(folder->sorted, folder->count, sizeof *folder->sorted, compare_names);
}

static void leave_folder(struct walk *walk)
{
    struct folder *folder = walk->folder;
    walk->folder = folder->parent;
    free(folder->sorted);
    free(folder->names);
    free(folder->path);
    free(folder);
}

/* Returns an errno value. */
static int enter_folder(struct walk *walk, const char *path, struct file_id id)
{
    struct folder *folder = need_memory(malloc(sizeof *folder));
    *folder = (struct folder){.parent = walk->folder, .id = id, .path = need_memory(strdup(path))};
    walk->folder = folder;
    const int error = read_names(folder);
    if (error == 0) {
        sort_names(folder);
    } else {
        leave_folder(walk);
    }
    return error;
}

/* A link may lead back up for ever, and pairs of links can double the paths at every level. */
static bool would_repeat(struct walk *walk, struct file_id id, bool is_link)
{
    for (const struct folder *folder = walk->folder; folder; folder = folder->parent) {
        if (is_same_file(folder->id, id)) {
            return true;
        }
    }
    return is_link && walk->folder && !file_set_add(&walk->off_limits, id);
}

/* A link to one of the folders above `path` would take in all that lies beside it. */
static void forbid_ancestors(struct walk *walk, const char *path)
{
    char *real = realpath(path, NULL);
    for (char *slash; real && (slash = strrchr(real, '/')) != NULL;) {
        struct stat status;
        *slash = '\0';
        if (stat(*real != '\0' ? real : "/", &status) == 0) {
            file_set_add(&walk->off_limits, id_of(&status));
        }
    }
    free(real);
}

/* A pattern with a slash is held against the end of the path, and any other against the name. */
static bool is_included(const struct walk *walk, const char *path)
{
    for (size_t i = 0; i < walk->included_count; i++) {
        for (const char *tail = path; tail;
             tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL) {
            if (fnmatch(walk->included[i], tail, FNM_PATHNAME) == 0) {
                return true;
            }
        }
    }
    return walk->included_count == 0;
}

static bool is_repeat(struct walk *walk, const char *path, struct file_id id)
{
    const bool is_first = file_set_add(&walk->files, id);
    if (!walk->counts_namings || walk->folder) {
        return !is_first;
    }
    struct file_id naming = id;
    for (const char *letter = path; *letter != '\0'; letter++) {
        naming.device = naming.device * 131 + (unsigned char)*letter;
    }
    return is_first ? !file_set_add(&walk->namings, naming) : !file_set_has(&walk->namings, naming);
}

/* False for a folder, which is entered, and for what is left out. */
static bool examine(struct walk *walk, bool may_be_stream, struct found_path *found)
{
    struct stat status;
    const bool exists = lstat(found->path, &status) == 0;
    const bool is_link = exists && S_ISLNK(status.st_mode);
    if (!exists || (is_link && stat(found->path, &status) != 0)) {
        found->error = errno;
        return !walk->folder || is_included(walk, found->path);
    }
    const struct file_id id = id_of(&status);
    if (S_ISDIR(status.st_mode)) {
        if (would_repeat(walk, id, is_link)) {
            return false;
        }
        if (is_link || !walk->folder) {
            forbid_ancestors(walk, found->path);
        }
        found->error = enter_folder(walk, found->path, id);
        return found->error != 0;
    }
    found->is_regular = S_ISREG(status.st_mode);
    found->size = found->is_regular ? (uint64_t)status.st_size : 0;
    /* Reading a pipe or device that nobody asked for could block for ever. */
    found->error = found->is_regular || may_be_stream ? 0 : NOT_A_REGULAR_FILE;
    found->is_own = file_set_has(&walk->own_files, id);
    if (walk->folder && (found->is_own || !is_included(walk, found->path))) {
        return false;
    }
    return !walk->skips_repeats || !found->is_regular || !is_repeat(walk, found->path, id);
}

/* Takes over `path`. */
static bool visit(struct walk *walk, char *path, bool may_be_stream, struct found_path *found)
{
    *found = (struct found_path){.path = need_memory(path)};
    if (!examine(walk, may_be_stream, found)) {
        free(path);
        return false;
    }
    return true;
}

void walk_leave_out(struct walk *walk, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        file_set_add(&walk->own_files, id_of(&status));
    }
}

bool walk_start(struct walk *walk, const char *path, bool may_be_stream, struct found_path *found)
{
    file_set_clear(&walk->off_limits);
    return visit(walk, strdup(path), may_be_stream, found);
}

static char *join(const char *folder, const char *name)
{
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    char *path = NULL;
    return asprintf(&path, "%s%s%s", folder, separator, name) >= 0 ? path : NULL;
}

bool walk_next(struct walk *walk, struct found_path *found)
{
    while (walk->folder) {
        struct folder *folder = walk->folder;
        if (folder->next == folder->count) {
            leave_folder(walk);
        } else if (visit(walk, join(folder->path, folder->sorted[folder->next++]), false, found)) {
            return true;
        }
    }
    return false;
}

void walk_free(struct walk *walk)
{
    while (walk->folder) {
        leave_folder(walk);
    }
    file_set_clear(&walk->off_limits);
    file_set_clear(&walk->files);
    file_set_clear(&walk->namings);
    file_set_clear(&walk->own_files);
}
