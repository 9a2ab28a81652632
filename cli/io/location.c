#include "cli/io/location.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int folder_flags(void)
{
#ifdef O_PATH
    return O_PATH | O_DIRECTORY | O_CLOEXEC;
#else
    return O_SEARCH | O_DIRECTORY | O_CLOEXEC;
#endif
}

/* The rest of `path` if it is `folder` or lies below it, and otherwise NULL. Neither has links. */
static const char *path_below(const char *folder, const char *path)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    const bool is_below =
        strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
    return is_below ? path + length : NULL;
}

static void copy_folder(struct location location, char folder[static PATH_MAX])
{
    snprintf(folder, PATH_MAX, "%.*s", (int)location.folder_length, location.path);
}

/* Gives the way from the folder to the file, without links. NULL if the file is elsewhere, or
 * nowhere: whether something exists outside is no stranger's business. */
static const char *resolve(struct location location, char room[static PATH_MAX])
{
    char folder[PATH_MAX];
    char real_folder[PATH_MAX];
    copy_folder(location, folder);
    return realpath(folder, real_folder) && realpath(location.path, room)
               ? path_below(real_folder, room)
               : NULL;
}

/* Whether a link names a file beside it that is not there. */
static bool dangles_in_place(const char *link)
{
    char name[NAME_MAX + 1] = "";
    char target[PATH_MAX];
    struct stat status;
    return readlink(link, name, NAME_MAX) > 0 && !strchr(name, '/') &&
           snprintf(target, sizeof target, "%.*s/%s", (int)(strrchr(link, '/') - link), link,
                    name) < PATH_MAX &&
           lstat(target, &status) != 0;
}

bool leads_out(struct location link)
{
    char room[PATH_MAX];
    errno = 0;
    return link.folder_length > 0 && !resolve(link, room) && errno != ELOOP &&
           !dangles_in_place(link.path);
}

/* Opens `way` from the location's folder, one name at a time, and fails at any link. */
static int descend(struct location location, const char *way, int flags)
{
    char name[PATH_MAX];
    copy_folder(location, name);
    way += strspn(way, "/");
    int descriptor = open(name, *way == '\0' ? flags : folder_flags());
    while (descriptor >= 0 && *way != '\0') {
        const size_t length = strcspn(way, "/");
        snprintf(name, sizeof name, "%.*s", (int)length, way);
        way += length + strspn(way + length, "/");
        const int folder = descriptor;
        descriptor = openat(folder, name, (*way == '\0' ? flags : folder_flags()) | O_NOFOLLOW);
        const int error = errno;
        close(folder);
        errno = error;
    }
    return descriptor;
}

int open_location(struct location location, int flags)
{
    if (location.folder_length == 0) {
        return open(location.path, flags);
    }
    const int descriptor = descend(location, location.path + location.folder_length, flags);
    const bool has_met_link = descriptor < 0 && (errno == ELOOP || errno == ENOTDIR);
    if (!has_met_link) {
        return descriptor;
    }
    char room[PATH_MAX];
    const char *way = resolve(location, room);
    if (!way) {
        errno = LINK_LEADS_OUT;
        return -1;
    }
    return descend(location, way, flags);
}
