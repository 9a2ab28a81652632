#include "cli/archive/contents.h"

#include "cli/report/terminal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The library judges by so many bytes whether a very large file is worth reading. */
enum { START_SIZE = 4 << 20, VERY_LARGE = 64 << 20 };

static struct checked_file refused(const char *rule, const char *message)
{
    return (struct checked_file){.result = need_memory(profcheck_refuse(rule, message))};
}

static struct checked_file refused_for_kind(enum member_kind kind)
{
    switch (kind) {
    case SYMBOLIC_LINK_MEMBER:
        return refused("archive.link", "the member is a symbolic link");
    case HARD_LINK_MEMBER:
        return refused("archive.link", "the member is a hard link");
    case ENCRYPTED_MEMBER:
        return refused("archive.encrypted", "the member is encrypted");
    case OTHER_METHOD_MEMBER:
        return refused("archive.method", "the member is compressed by a method that is not read");
    default:
        return refused("archive.device", "the member is a device, pipe or socket");
    }
}

/* macOS's tar and zip keep the attributes of NAME in a member ._NAME, in the AppleDouble format. */
static bool is_apple_double(const char *path, const struct checked_file *start)
{
    static const char magic[] = {0, 5, 0x16, 7};
    return strncmp(strrchr(path, '/'), "/._", 3) == 0 && start->size >= sizeof magic &&
           memcmp(start->data, magic, sizeof magic) == 0;
}

struct trial {
    const struct checked_file *start;
    bool wants_more;
};

static bool read_from_start(void *state, uint64_t offset, void *buffer, size_t size)
{
    struct trial *trial = state;
    trial->wants_more |= add_sizes(offset, size) > trial->start->size;
    if (!trial->wants_more) {
        memcpy(buffer, trial->start->data + offset, size);
    }
    return !trial->wants_more;
}

/* The member's result, if its size and its start decide that. Otherwise NULL. */
static profcheck_result *result_by_start(const struct checked_file *start, uint64_t size,
                                         const char *path, const struct profcheck_options *options)
{
    struct trial trial = {start, false};
    const struct profcheck_options bounded = options_for_file(*options, path);
    if (size <= VERY_LARGE && size <= bounded.max_file_size) {
        return NULL;
    }
    profcheck_result *result =
        profcheck_check_source(&(struct profcheck_source){size, read_from_start, &trial}, &bounded);
    if (!trial.wants_more) {
        return unless_out_of_memory(result);
    }
    profcheck_free(result);
    if (size <= bounded.max_file_size) {
        return NULL;
    }
    return refused("limit.file-size", "the member is larger than the limit").result;
}

/* Reads on until the file has `size` bytes. If there is no room, it gets a result that says so. */
static void read_up_to(struct members *members, size_t size, struct checked_file *file)
{
    char *grown = realloc(file->data, size + 1);
    if (!grown) {
        file->result = need_memory(result_for_error(ENOMEM));
        return;
    }
    file->data = grown;
    if (members_read(members, file->data + file->size, size - file->size)) {
        file->size = size;
    }
}

struct checked_file contents_of_member(struct members *members, const struct member *member,
                                       const char *path, const struct profcheck_options *options)
{
    if (member->kind != FILE_MEMBER) {
        return refused_for_kind(member->kind);
    }
    struct checked_file file = {0};
    read_up_to(members, member->size < START_SIZE ? (size_t)member->size : START_SIZE, &file);
    if (is_apple_double(path, &file)) {
        checked_file_free(&file);
        return file;
    }
    const enum packing packing = packing_of(file.data, file.size);
    if (packing != NOT_PACKED) {
        char message[64];
        snprintf(message, sizeof message, "the member is itself packed, with %s",
                 packing_name(packing));
        checked_file_free(&file);
        return refused("archive.nested", message);
    }
    if (!file.result && (file.size > 0 || member->size == 0)) {
        file.result = result_by_start(&file, member->size, path, options);
    }
    if (!file.result && file.size < member->size) {
        read_up_to(members, (size_t)member->size, &file);
    }
    if (file.result) {
        free(file.data);
        file = (struct checked_file){.result = file.result};
    }
    return file;
}
