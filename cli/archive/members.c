#include "cli/archive/members.h"

#include "cli/archive/decompressor.h"
#include "cli/archive/zip_directory.h"
#include "cli/report/terminal.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_SIZE = 64 << 10,
    END_MARK_SIZE = 2 * TAR_BLOCK_SIZE,
    MAX_PADDING = 1 << 20, /* after the end mark: that of tar -b 2048 */
    /* Of all the headers of one tar member. libarchive takes quadratic time over an access list, so
     * long headers count by their square towards the limit of bytes. */
    MAX_HEADERS_SIZE = 128 << 10,
    USUAL_HEADERS_SIZE = 2 << 10,
    SQUARE_PER_BYTE = 64
};

struct members {
    struct archive_source source;
    struct archive_fault *fault;
    struct archive *archive;
    locale_t utf8; /* libarchive loses what the locale cannot hold of a name */
    struct member member;
    bool has_data;     /* the member has not been read to its end */
    uint64_t unpacked; /* what the members so far count towards the limit */

    /* What libarchive is fed. */
    uint64_t position;
    uint8_t block[BLOCK_SIZE];

    struct decompressor *tar; /* NULL for zip */
    uint64_t zeros_from;      /* no other byte has come since */
    uint64_t headers_end;     /* how far the headers that are being read may reach, or 0 */
    bool has_run_dry;

    uint64_t zip_count;
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static bool report_damage(struct members *members, const char *what)
{
    return set_fault(
        members->fault, "archive.damaged", "the %s archive is damaged at member %" PRIu64 ": %.*s",
        members->tar ? "tar" : "zip", members->member.number, (int)strcspn(what, "\n"), what);
}

static bool report_cut(struct members *members)
{
    return set_fault(members->fault, "archive.truncated",
                     "the tar archive ends after %" PRIu64 " bytes, without its end mark",
                     members->position);
}

static bool report_long_headers(struct members *members)
{
    return set_fault(members->fault, "archive.damaged",
                     "the headers of member %" PRIu64 " take more than %d bytes",
                     members->member.number, MAX_HEADERS_SIZE);
}

static bool report_failed_call(struct members *members)
{
    const char *what = archive_error_string(members->archive);
    return members->has_run_dry ? report_cut(members)
                                : report_damage(members, what ? what : "it cannot be decoded");
}

/* ---- Feeding libarchive ---- */

static size_t next_tar_block(struct members *members)
{
    const size_t size = decompressor_read(members->tar, members->block, BLOCK_SIZE);
    size_t used = size;
    while (used > 0 && members->block[used - 1] == 0) {
        used--;
    }
    members->zeros_from = used > 0 ? members->position + used : members->zeros_from;
    members->position += size;
    members->has_run_dry = size == 0;
    return size;
}

static la_ssize_t feed_tar(struct archive *archive, void *state, const void **block)
{
    struct members *members = state;
    (void)archive;
    if (members->headers_end != 0 && members->position > members->headers_end) {
        report_long_headers(members);
    }
    allows_bytes(&members->source.limits, members->position, members->fault);
    *block = members->block;
    const size_t size = members->fault->rule ? 0 : next_tar_block(members);
    return members->fault->rule ? ARCHIVE_FATAL : (la_ssize_t)size;
}

static la_ssize_t feed_zip(struct archive *archive, void *state, const void **block)
{
    struct members *members = state;
    (void)archive;
    *block = members->block;
    const size_t size = extent_read(members->source.extent, members->position, members->block,
                                    BLOCK_SIZE, members->fault);
    members->position += size;
    return members->fault->rule ? ARCHIVE_FATAL : (la_ssize_t)size;
}

static la_int64_t seek_in_zip(struct archive *archive, void *state, la_int64_t offset, int whence)
{
    struct members *members = state;
    (void)archive;
    const uint64_t size = members->source.extent.size;
    const uint64_t base = whence == SEEK_END ? size : whence == SEEK_CUR ? members->position : 0;
    if (base + (uint64_t)offset > size) {
        return ARCHIVE_FATAL;
    }
    members->position = base + (uint64_t)offset;
    return (la_int64_t)members->position;
}

/* Each archive gets one format and no filter. */
struct members *members_open(const struct archive_source *source, struct archive_fault *fault)
{
    struct members *members = need_memory(calloc(1, sizeof *members));
    struct archive *archive = members->archive = need_memory(archive_read_new());
    members->source = *source;
    members->fault = fault;
    members->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (source->outside == ZIP) {
        members->zip_count = count_zip_members(source->extent, &source->limits, fault);
        archive_read_support_format_zip_seekable(archive);
        archive_read_set_seek_callback(archive, seek_in_zip);
    } else {
        members->tar =
            decompressor_open(source->extent, source->outside, source->limits.window, fault);
        archive_read_support_format_tar(archive);
    }
    archive_read_set_options(archive, "!mac-ext"); /* or on macOS it would hide some members */
    if (!fault->rule && (members->tar || members->zip_count > 0) &&
        archive_read_open(archive, members, NULL, members->tar ? feed_tar : feed_zip, NULL) !=
            ARCHIVE_OK) {
        members->member.number = 1;
        report_failed_call(members);
    }
    return members;
}

void members_close(struct members *members)
{
    if (members) {
        archive_read_free(members->archive);
        decompressor_close(members->tar);
        if (members->utf8) {
            freelocale(members->utf8);
        }
        free(members);
    }
}

/* ---- Headers ---- */

static uint64_t consumed(const struct members *members)
{
    return (uint64_t)archive_filter_bytes(members->archive, 0);
}

/* Only the format's name tells a zip member's method, as in "ZIP 2.0 (deflation)". */
static bool has_allowed_method(struct archive *archive)
{
    const char *name = archive_format_name(archive);
    return archive_format(archive) != ARCHIVE_FORMAT_ZIP || strstr(name, "(uncompressed)") ||
           strstr(name, "(deflation)") || strstr(name, "(zstd)") || strstr(name, "(xz)");
}

static enum member_kind kind_of(struct archive *archive, struct archive_entry *entry)
{
    if (archive_entry_hardlink(entry)) {
        return HARD_LINK_MEMBER;
    }
    switch (archive_entry_filetype(entry)) {
    case AE_IFREG:
        if (archive_entry_is_encrypted(entry)) {
            return ENCRYPTED_MEMBER;
        }
        return has_allowed_method(archive) ? FILE_MEMBER : OTHER_METHOD_MEMBER;
    case AE_IFDIR:
        return FOLDER_MEMBER;
    case AE_IFLNK:
        return SYMBOLIC_LINK_MEMBER;
    default:
        return DEVICE_MEMBER;
    }
}

/* False at the end, and after a fault. */
static bool take_header(struct members *members)
{
    struct archive_entry *entry = NULL;
    errno = 0; /* libarchive takes an old ENOMEM for its own */
    const int status = archive_read_next_header(members->archive, &entry);
    if (status == ARCHIVE_EOF) {
        return false;
    }
    /* It warns of a name that it cannot convert. In tar it then gives the bytes as they are. */
    const char *warning = status == ARCHIVE_WARN ? archive_error_string(members->archive) : NULL;
    if (status != ARCHIVE_OK && !(warning && strstr(warning, "to current locale"))) {
        return report_failed_call(members);
    }
    members->member.name = archive_entry_pathname(entry);
    members->member.kind = kind_of(members->archive, entry);
    members->member.size = (uint64_t)archive_entry_size(entry);
    return true;
}

/* libarchive also ends quietly where a tar is cut between two members, and at any block of zeros.
 */
static void check_end_of_tar(struct members *members, uint64_t last_member_end)
{
    const uint64_t end = consumed(members);
    const bool is_marked = end - last_member_end >= END_MARK_SIZE;
    while (members->zeros_from <= end && members->position - end <= MAX_PADDING &&
           next_tar_block(members) > 0) {
    }
    if (members->zeros_from > end) {
        report_damage(members, "more data follows a block of zeros, which should end it");
    } else if (!is_marked || members->zeros_from > end - END_MARK_SIZE) {
        report_cut(members);
    } else if (members->position - end > MAX_PADDING) {
        report_damage(members, "the rest is all zeros, and too long to be padding");
    }
}

static bool next_in_tar(struct members *members)
{
    const uint64_t start = consumed(members);
    members->headers_end = start + MAX_HEADERS_SIZE;
    const bool has_member = take_header(members);
    members->headers_end = 0;
    if (!has_member) {
        if (!members->fault->rule) {
            check_end_of_tar(members, start);
        }
        return false;
    }
    const uint64_t size = consumed(members) - start;
    const uint64_t excess = size - least(size, USUAL_HEADERS_SIZE);
    members->unpacked = add_sizes(members->unpacked, size + excess * excess / SQUARE_PER_BYTE);
    return size <= MAX_HEADERS_SIZE || report_long_headers(members);
}

/* libarchive lets members overlap, and drops one of two that start at the same place. */
static bool next_in_zip(struct members *members)
{
    const struct member *member = &members->member;
    if (member->number > members->zip_count) {
        return false;
    }
    const uint64_t previous_end = member->number > 1 ? consumed(members) : 0;
    if (!take_header(members) || consumed(members) <= previous_end) {
        return report_damage(members, "two members overlap");
    }
    return member->kind != FOLDER_MEMBER || member->size == 0 ||
           report_damage(members, "it is a folder, but has data");
}

bool members_next(struct members *members, struct member *member)
{
    if (!members_finish(members)) {
        return false;
    }
    members->member.number++;
    const locale_t usual = uselocale(members->utf8);
    const bool has_member = members->tar ? next_in_tar(members) : next_in_zip(members);
    uselocale(usual);
    if (!has_member) {
        return false;
    }
    *member = members->member;
    members->has_data = members->tar || member->kind == FILE_MEMBER;
    members->unpacked = add_sizes(members->unpacked, member->size);
    return allows_members(&members->source.limits, member->number, members->fault) &&
           allows_bytes(&members->source.limits, members->unpacked, members->fault);
}

/* ---- Data ---- */

bool members_read(struct members *members, void *buffer, size_t size)
{
    const la_ssize_t count = archive_read_data(members->archive, buffer, size);
    if (count < 0) {
        return report_failed_call(members);
    }
    memset((char *)buffer + count, 0, size - (size_t)count); /* a sparse file's last hole */
    return !members->fault->rule;
}

bool members_finish(struct members *members)
{
    while (members->has_data && !members->fault->rule) {
        const void *data = NULL;
        size_t size = 0;
        la_int64_t offset = 0;
        const int status = archive_read_data_block(members->archive, &data, &size, &offset);
        if (status == ARCHIVE_EOF) {
            members->has_data = false;
        } else if (status != ARCHIVE_OK) {
            report_failed_call(members);
        } else if (add_sizes((uint64_t)offset, size) > members->member.size) {
            report_damage(members, "it is longer than its header says");
        }
    }
    return !members->fault->rule;
}
