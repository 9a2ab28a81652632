/* Not fts, which holds about 300 bytes for each entry of a folder that it sorts. */
#include "cli/io/walk.h"

#include "cli/io/writing.h"
#include "cli/report/terminal.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

/* Returns an errno value. */
static int read_names(struct folder *folder, struct location location)
{
    const int descriptor = open_location(location, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *entries = descriptor >= 0 ? fdopendir(descriptor) : NULL;
    if (!entries) {
        const int error = errno;
        close(descriptor);
        return error;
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
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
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
static int enter_folder(struct walk *walk, struct location location, struct file_id id)
{
    struct folder *folder = need_memory(malloc(sizeof *folder));
    *folder = (struct folder){
        .parent = walk->folder, .id = id, .path = need_memory(strdup(location.path))};
    walk->folder = folder;
    const int error = read_names(folder, location);
    if (error == 0) {
        sort_names(folder);
    } else {
        leave_folder(walk);
    }
    return error;
}

/* Whether the folder's files are taken anyway. A link may lead back up for ever, and pairs of links
 * can double the paths at every level. */
static bool would_repeat(struct walk *walk, struct file_id id, bool is_link)
{
    for (const struct folder *folder = walk->folder; folder; folder = folder->parent) {
        if (is_same_file(folder->id, id)) {
            return true;
        }
    }
    return is_link && walk->folder && !file_set_add(&walk->linked, id);
}

/* Notes the folders above `path`. A link to one would take in all that lies beside it. */
static void note_ancestors(struct walk *walk, const char *path)
{
    char *real = realpath(path, NULL);
    for (char *slash; real && (slash = strrchr(real, '/')) != NULL;) {
        struct stat status;
        *slash = '\0';
        if (stat(*real != '\0' ? real : "/", &status) == 0) {
            file_set_add(&walk->ancestors, id_of(&status));
        }
    }
    free(real);
}

/* A pattern with a slash is held against the end of the path, and any other against the name. */
bool walk_includes(const struct walk *walk, const char *path)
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

/* Enters a folder. False unless it has an error. */
static bool examine_folder(struct walk *walk, struct found_path *found, struct file_id id,
                           bool is_link)
{
    if (would_repeat(walk, id, is_link)) {
        return false;
    }
    if (is_link && file_set_has(&walk->ancestors, id)) {
        found->error = LINK_LEADS_UP;
        return true;
    }
    if (is_link || !walk->folder) {
        note_ancestors(walk, found->path);
    }
    found->error = enter_folder(walk, location_of(found), id);
    return found->error != 0;
}

/* False for a folder, which is entered, and for what is left out. This only looks at the path, and
 * so proves nothing of what will be opened; open_location sees to that. */
static bool examine(struct walk *walk, bool may_be_stream, struct found_path *found)
{
    struct stat status;
    const bool is_there = lstat(found->path, &status) == 0;
    const bool is_link = is_there && S_ISLNK(status.st_mode);
    const bool exists = is_there && (!is_link || stat(found->path, &status) == 0);
    const bool is_folder = exists && S_ISDIR(status.st_mode);
    found->error = exists ? 0 : errno;
    if (walk->folder && !is_folder && !walk_includes(walk, found->path)) {
        return false;
    }
    if (is_link && leads_out(location_of(found))) {
        found->error = LINK_LEADS_OUT;
    }
    if (found->error != 0) {
        return true;
    }
    const struct file_id id = id_of(&status);
    if (is_folder) {
        return examine_folder(walk, found, id, is_link);
    }
    found->is_regular = S_ISREG(status.st_mode);
    found->size = found->is_regular ? (uint64_t)status.st_size : 0;
    found->is_own = file_set_has(&walk->own_files, id);
    if (!found->is_regular && !may_be_stream) {
        found->error = NOT_A_REGULAR_FILE; /* reading it could block for ever */
    } else if (walk->folder && is_temporary_name(strrchr(found->path, '/') + 1)) {
        found->error = LEFT_OVER;
    }
    return !(walk->folder && found->is_own) &&
           (!walk->skips_repeats || !found->is_regular || !is_repeat(walk, found->path, id));
}

/* Takes over `path`. */
static bool visit(struct walk *walk, char *path, bool may_be_stream, struct found_path *found)
{
    *found = (struct found_path){.path = need_memory(path),
                                 .folder_length = walk->folder ? walk->folder_length : 0};
    if (!examine(walk, may_be_stream, found)) {
        free(path);
        return false;
    }
    return true;
}

bool walk_start(struct walk *walk, const char *path, bool may_be_stream, struct found_path *found)
{
    file_set_clear(&walk->linked);
    file_set_clear(&walk->ancestors);
    walk->folder_length = walk->follows_links ? 0 : strlen(path);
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
    file_set_clear(&walk->linked);
    file_set_clear(&walk->ancestors);
    file_set_clear(&walk->files);
    file_set_clear(&walk->namings);
    file_set_clear(&walk->own_files);
}
