#include "cli/archive/unpacker.h"

#include "cli/archive/contents.h"
#include "cli/archive/names.h"
#include "cli/archive/source.h"
#include "cli/report/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What it takes to read an archive again. */
struct known_archive {
    char *path;
    size_t folder_length;
    bool is_named; /* it is opened by its path, and is neither standard input nor a copy */
    struct stat status;
    struct archive_source source;
};

struct unpacker {
    const struct profcheck_options *options;
    struct archive_limits limits;
    int scratch;
    struct known_archive *archives;
    size_t count;
    size_t capacity;

    /* The one that is open. */
    size_t open; /* from 1, or 0 for none */
    struct input input;
    struct members *members; /* NULL if there was a fault before */
    struct member member;    /* the latest */
    struct member_names names;
    struct archive_fault fault;
};

struct unpacker *unpacker_new(const struct arguments *arguments, int scratch)
{
    const struct profcheck_options *options = &arguments->options;
    struct unpacker *unpacker = need_memory(malloc(sizeof *unpacker));
    *unpacker = (struct unpacker){
        .options = options,
        .limits = {arguments->max_unpacked, arguments->max_members, options->max_memory},
        .scratch = scratch,
        .names.seed = options->hash_seed};
    return unpacker;
}

static void close_archive(struct unpacker *unpacker)
{
    if (unpacker->open != 0) {
        members_close(unpacker->members);
        close_input(&unpacker->input);
        file_set_clear(&unpacker->names.seen);
    }
    unpacker->open = 0;
    unpacker->members = NULL;
    unpacker->member = (struct member){0};
    unpacker->fault = (struct archive_fault){0};
}

void unpacker_free(struct unpacker *unpacker)
{
    if (unpacker) {
        close_archive(unpacker);
        for (size_t i = 0; i < unpacker->count; i++) {
            free(unpacker->archives[i].path);
        }
        free(unpacker->archives);
        free(unpacker);
    }
}

bool unpacker_is_busy(const struct unpacker *unpacker)
{
    return unpacker && unpacker->open != 0;
}

/* A change to the file explains any other fault. */
static void note_any_change(struct unpacker *unpacker, const struct known_archive *archive)
{
    if (S_ISREG(archive->status.st_mode) &&
        !is_unchanged(unpacker->input.descriptor, &archive->status)) {
        unpacker->fault = (struct archive_fault){"file.unreadable", CHANGED_WHILE_READ};
    }
}

static profcheck_result *result_of_fault(const struct unpacker *unpacker)
{
    return need_memory(profcheck_refuse(unpacker->fault.rule, unpacker->fault.message));
}

/* ---- Starting ---- */

static bool read_copy(void *state, uint64_t offset, void *buffer, size_t size)
{
    const struct extent *copy = state;
    return read_at(copy->descriptor, copy->start + offset, buffer, size) == 0;
}

/* If the pipe holds no archive, `found` gets its contents or its result. */
static bool find_in_pipe(struct unpacker *unpacker, struct found_path *found,
                         struct archive_source *source)
{
    const int pipe = unpacker->input.descriptor;
    struct checked_file file = {.is_stream = true};
    int error = read_stream_up_to(pipe, TELLING_SIZE, &file);
    if (error != 0 || packing_of(file.data, file.size) == NOT_PACKED) {
        const bool may_go_on = error == 0 && file.size == TELLING_SIZE;
        error = may_go_on ? read_rest_of_stream(pipe, unpacker->options, &file) : error;
        file.result = error != 0 ? need_memory(result_for_error(error)) : NULL;
        found->file = file;
        found->size = file.size;
        return false;
    }
    struct extent copy = copy_pipe(pipe, file.data, file.size, unpacker->scratch, unpacker->limits,
                                   &unpacker->fault);
    checked_file_free(&file);
    if (unpacker->fault.rule ||
        find_archive(copy, unpacker->scratch, unpacker->limits, source, &unpacker->fault) ||
        unpacker->fault.rule) {
        return true;
    }
    const struct profcheck_options options = options_for_file(*unpacker->options, found->path);
    found->file.result = need_memory(unless_out_of_memory(
        profcheck_check_source(&(struct profcheck_source){copy.size, read_copy, &copy}, &options)));
    return false;
}

/* Standard input may be a file that has been read in part. */
static bool find_in_file(struct unpacker *unpacker, struct archive_source *source)
{
    const struct input *input = &unpacker->input;
    const off_t start = input->is_stdin ? lseek(input->descriptor, 0, SEEK_CUR) : 0;
    const struct extent file = {input->descriptor, (uint64_t)start,
                                (uint64_t)(input->status.st_size - start)};
    return start >= 0 && start < input->status.st_size &&
           (find_archive(file, unpacker->scratch, unpacker->limits, source, &unpacker->fault) ||
            unpacker->fault.rule);
}

bool unpacker_start(struct unpacker *unpacker, struct found_path *found)
{
    struct input *input = &unpacker->input;
    struct known_archive archive = {.path = found->path, .folder_length = found->folder_length};
    if (found->error != 0 || open_input(location_of(found), found->is_regular, input) != 0) {
        return false;
    }
    if (!(S_ISREG(input->status.st_mode) ? find_in_file(unpacker, &archive.source)
                                         : find_in_pipe(unpacker, found, &archive.source))) {
        close_input(input);
        return false;
    }
    archive.is_named = !input->is_stdin && archive.source.extent.descriptor == input->descriptor;
    archive.status = input->status;
    if (unpacker->count == unpacker->capacity) {
        unpacker->capacity = 2 * unpacker->capacity + 1;
        unpacker->archives =
            need_memory(realloc(unpacker->archives, unpacker->capacity * sizeof archive));
    }
    unpacker->archives[unpacker->count++] = archive;
    unpacker->open = unpacker->count;
    unpacker->members =
        unpacker->fault.rule ? NULL : members_open(&archive.source, &unpacker->fault);
    return true;
}

/* ---- Members ---- */

static bool next_member(struct unpacker *unpacker)
{
    return unpacker->members && members_next(unpacker->members, &unpacker->member);
}

/* False for a member that is left out, and after a fault. */
static bool take_member(struct unpacker *unpacker, const struct walk *walk,
                        struct found_path *found)
{
    const struct member *member = &unpacker->member;
    if (member->kind == FOLDER_MEMBER) {
        return false;
    }
    char number[sizeof "#18446744073709551615"];
    snprintf(number, sizeof number, "#%" PRIu64, member->number);
    const char *name = member->name ? member->name : number;
    char *path = path_of_member(unpacker->archives[unpacker->open - 1].path, name);
    struct checked_file file = {0};
    if (!member->name || walk_includes(walk, path)) {
        file.result = refusal_of_name(&unpacker->names, name, path);
        if (!file.result) {
            file = contents_of_member(unpacker->members, member, path, unpacker->options);
        }
    }
    if (!members_finish(unpacker->members) || (!file.data && !file.result)) {
        checked_file_free(&file);
        free(path);
        return false;
    }
    *found = (struct found_path){
        .path = path, .size = file.size, .file = file, .member = {unpacker->open, member->number}};
    return true;
}

bool unpacker_next(struct unpacker *unpacker, const struct walk *walk, struct found_path *found)
{
    if (!unpacker_is_busy(unpacker)) {
        return false;
    }
    while (next_member(unpacker)) {
        if (take_member(unpacker, walk, found)) {
            return true;
        }
    }
    const struct known_archive *archive = &unpacker->archives[unpacker->open - 1];
    note_any_change(unpacker, archive);
    const bool is_broken = unpacker->fault.rule != NULL;
    if (is_broken) {
        *found = (struct found_path){.path = need_memory(strdup(archive->path)),
                                     .file.result = result_of_fault(unpacker),
                                     .is_broken_archive = true};
    }
    close_archive(unpacker);
    return is_broken;
}

/* ---- Later rounds ---- */

static void reopen(struct unpacker *unpacker, size_t number)
{
    const struct known_archive *archive = &unpacker->archives[number - 1];
    struct archive_source source = archive->source;
    close_archive(unpacker);
    unpacker->open = number;
    unpacker->input = (struct input){.descriptor = -1};
    if (archive->is_named) {
        const struct location location = {archive->path, archive->folder_length};
        if (open_input(location, true, &unpacker->input) != 0) {
            unpacker->input.descriptor = -1;
        }
        source.extent.descriptor = unpacker->input.descriptor;
    }
    unpacker->members = members_open(&source, &unpacker->fault);
}

struct checked_file unpacker_read_again(struct unpacker *unpacker, struct member_id id,
                                        const char *path)
{
    const struct known_archive *archive = &unpacker->archives[id.archive - 1];
    if (unpacker->open != id.archive || unpacker->member.number >= id.number) {
        reopen(unpacker, (size_t)id.archive);
    }
    while (unpacker->member.number < id.number && next_member(unpacker)) {
    }
    struct checked_file file = {0};
    if (unpacker->member.number == id.number && !unpacker->fault.rule) {
        file = contents_of_member(unpacker->members, &unpacker->member, path, unpacker->options);
        members_finish(unpacker->members);
    }
    if (archive->is_named) {
        note_any_change(unpacker, archive);
    }
    if (!file.data && !file.result) {
        set_fault(&unpacker->fault, "file.unreadable", CHANGED_WHILE_READ);
    }
    if (unpacker->fault.rule) {
        checked_file_free(&file);
        file.result = need_memory(profcheck_refuse("file.unreadable", unpacker->fault.message));
    }
    return file;
}
