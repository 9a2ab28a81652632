/* Any bytes as an archive, as they are and with their tar checksums mended. Members are named below
 * the archive, stay within the limits, and are the same in a later round. A whole archive holds the
 * same inside zstd, and no cut of it passes with fewer members. */
#include "cli/archive/packing.h"
#include "cli/archive/unpacker.h"
#include "cli/report/terminal.h"
#include "fuzz/target.h"

#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

enum { MAX_UNPACKED = 1 << 20, MAX_MEMBERS = 20 };

struct listing {
    bool is_whole; /* an archive that was read to its end */
    size_t count;
    uLong digest; /* of the members' names, data and refusals */
};

static uLong digest_of(const char *name, const struct checked_file *file)
{
    const char *rule = file->result ? profcheck_finding_at(file->result, 0)->rule->id : "";
    uLong digest = crc32_z(0, (const Bytef *)name, strlen(name) + 1);
    digest = crc32_z(digest, (const Bytef *)rule, strlen(rule) + 1);
    return file->data ? crc32_z(digest, (const Bytef *)file->data, file->size) : digest;
}

/* Takes each member, and then each that has data once more. */
static struct listing list_members(struct unpacker *unpacker, const char *path)
{
    struct found_path members[MAX_MEMBERS + 1];
    struct listing listing = {.is_whole = true};
    const size_t length = strlen(path);
    uint64_t bytes = 0;
    for (struct found_path found; unpacker_next(unpacker, &(struct walk){0}, &found);) {
        bytes += found.file.size;
        const bool is_within = found.is_broken_archive || listing.count < MAX_MEMBERS;
        require(is_within && bytes <= MAX_UNPACKED ? NULL : "a limit was passed");
        require(strncmp(found.path, path, length) == 0 &&
                        found.path[length] == (found.is_broken_archive ? '\0' : '/')
                    ? NULL
                    : "a member is not named below its archive");
        listing.is_whole &= !found.is_broken_archive;
        listing.digest = 31 * listing.digest + digest_of(found.path + length, &found.file);
        members[listing.count++] = found;
    }
    for (struct found_path *member = members; member < members + listing.count; member++) {
        if (member->file.data) {
            struct checked_file again = unpacker_read_again(unpacker, member->member, member->path);
            require(digest_of("", &again) == digest_of("", &member->file)
                        ? NULL
                        : "a member is another in a later round");
            checked_file_free(&again);
        }
        checked_file_free(&member->file);
        free(member->path);
    }
    return listing;
}

static struct listing unpack(const uint8_t *data, size_t size)
{
    const int file = memfd_create("archive", 0);
    const int scratch = memfd_create("scratch", 0);
    require(scratch >= 0 && write(file, data, size) == (ssize_t)size ? NULL : "there is no file");
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    const struct arguments arguments = {
        .options = fuzz_options(), .max_unpacked = MAX_UNPACKED, .max_members = MAX_MEMBERS};
    struct unpacker *unpacker = unpacker_new(&arguments, scratch);
    struct found_path found = {.path = need_memory(strdup(path)), .is_regular = true};
    struct listing listing = {0};
    if (unpacker_start(unpacker, &found)) {
        listing = list_members(unpacker, path);
    } else {
        free(found.path);
    }
    unpacker_free(unpacker);
    close(scratch);
    close(file);
    return listing;
}

static void try_archive(const uint8_t *data, size_t size)
{
    const struct listing whole = unpack(data, size);
    if (!whole.is_whole) {
        return;
    }
    const struct listing cut = unpack(data, crc32_z(0, data, size) % size);
    require(judged("the whole archive", !cut.is_whole || cut.digest == whole.digest
                                            ? NULL
                                            : "a cut copy passes with other members"));
    if (!is_compression(packing_of(data, size))) {
        const size_t room = ZSTD_compressBound(size);
        uint8_t *packed = need_memory(malloc(room));
        const struct listing inside = unpack(packed, ZSTD_compress(packed, room, data, size, 1));
        require(judged("the archive without zstd", inside.is_whole && inside.digest == whole.digest
                                                       ? NULL
                                                       : "it has other members"));
        free(packed);
    }
}

/* False if no block looks like a header. */
static bool mend_tar_checksums(uint8_t *data, size_t size)
{
    enum { SUM_AT = 148, SUM_SIZE = 8, MAGIC_AT = 257 };
    bool has_header = false;
    for (size_t at = 0; at + TAR_BLOCK_SIZE <= size; at += TAR_BLOCK_SIZE) {
        uint8_t *header = data + at;
        if (memcmp(header + MAGIC_AT, "ustar", strlen("ustar")) == 0) {
            memset(header + SUM_AT, ' ', SUM_SIZE);
            unsigned sum = 0;
            for (size_t i = 0; i < TAR_BLOCK_SIZE; i++) {
                sum += header[i];
            }
            snprintf((char *)header + SUM_AT, SUM_SIZE, "%06o", sum & 0777777);
            has_header = true;
        }
    }
    return has_header;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_archive(data, size);
    uint8_t *mended = memcpy(need_memory(malloc(size + 1)), data, size);
    if (mend_tar_checksums(mended, size)) {
        try_archive(mended, size);
    }
    free(mended);
    return 0;
}
