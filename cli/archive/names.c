#include "cli/archive/names.h"

#include "cli/io/input.h"
#include "cli/io/writing.h"
#include "cli/report/terminal.h"

#include <md5.h>
#include <stdlib.h>
#include <string.h>

/* A longer name is refused, and only so much of it is shown. */
enum { MAX_NAME = 4096 };

char *path_of_member(const char *archive, const char *name)
{
    const char *const name_end = name + strnlen(name, MAX_NAME);
    char *path = need_memory(malloc(strlen(archive) + (size_t)(name_end - name) + sizeof "/"));
    char *const start = stpcpy(path, archive);
    char *end = start;
    while (name < name_end) {
        const char *slash = memchr(name, '/', (size_t)(name_end - name));
        const size_t length = (size_t)((slash ? slash : name_end) - name);
        if (length > 1 || (length == 1 && *name != '.')) {
            *end++ = '/';
            memcpy(end, name, length);
            end += length;
        }
        name += length + (slash != NULL);
    }
    if (end == start) {
        *end++ = '/';
    }
    *end = '\0';
    return path;
}

static bool leads_upwards(const char *name)
{
    for (const char *dots = name; (dots = strstr(dots, "..")) != NULL; dots++) {
        if ((dots == name || dots[-1] == '/') && (dots[2] == '\0' || dots[2] == '/')) {
            return true;
        }
    }
    return false;
}

/* The seed keeps an archive from choosing names that crowd the set. */
static bool is_new(struct member_names *names, const char *path)
{
    uint64_t digest[MD5_DIGEST_LENGTH / sizeof(uint64_t)];
    MD5_CTX md5;
    MD5Init(&md5);
    MD5Update(&md5, (const uint8_t *)&names->seed, sizeof names->seed);
    MD5Update(&md5, (const uint8_t *)path, strlen(path));
    MD5Final((uint8_t *)digest, &md5);
    return file_set_add(&names->seen, (struct file_id){(dev_t)digest[0], (ino_t)digest[1]});
}

profcheck_result *refusal_of_name(struct member_names *names, const char *name, const char *path)
{
    const char *last_part = strrchr(path, '/') + 1;
    const char *problem = NULL;
    if (strlen(name) > MAX_NAME) {
        problem = "the member's name is longer than 4096 bytes";
    } else if (*last_part == '\0') {
        problem = "the member has no name";
    } else if (leads_upwards(name)) {
        problem = "the member's name has .. in it, and so may lead out of the archive";
    }
    if (problem) {
        return need_memory(profcheck_refuse("archive.name", problem));
    }
    if (!is_new(names, path)) {
        return need_memory(
            profcheck_refuse("archive.duplicate", "an earlier member has the same name"));
    }
    return is_temporary_name(last_part) ? need_memory(result_for_error(LEFT_OVER)) : NULL;
}
