#include "cli/archive/zip_directory.h"

#include <inttypes.h>
#include <string.h>

/* Of the fixed part of each kind of record. */
enum { ENTRY_SIZE = 46, END_SIZE = 22, LOCATOR_SIZE = 20, END64_SIZE = 56 };

static uint64_t number_at(const uint8_t *record, size_t offset, size_t size)
{
    uint64_t number = 0;
    while (size-- > 0) {
        number = number << 8 | record[offset + size];
    }
    return number;
}

/* False unless a whole record with that signature is there. */
static bool find_record(struct extent archive, uint64_t offset, const char *signature,
                        uint8_t *record, size_t size, struct archive_fault *fault)
{
    return extent_read(archive, offset, record, size, fault) == size &&
           memcmp(record, signature, strlen(signature)) == 0;
}

struct directory {
    uint64_t start; /* as the record after it says */
    uint64_t size;  /* likewise */
    uint64_t end;   /* where that record is */
};

/* The last record is followed by its comment, and perhaps by zeros that fill a block. */
static bool find_directory(struct extent archive, struct directory *directory,
                           struct archive_fault *fault)
{
    uint8_t tail[END_SIZE + UINT16_MAX];
    const uint64_t tail_at = archive.size > sizeof tail ? archive.size - sizeof tail : 0;
    const size_t size = extent_read(archive, tail_at, tail, sizeof tail, fault);
    size_t end = size;
    while (end >= END_SIZE && memcmp(&tail[end - END_SIZE], "PK\5\6", 4) != 0) {
        end--;
    }
    if (end < END_SIZE) {
        return false;
    }
    const uint8_t *record = &tail[end - END_SIZE];
    size_t padding_end = end + (size_t)number_at(record, 20, 2);
    while (padding_end < size && tail[padding_end] == 0) {
        padding_end++;
    }
    if (padding_end != size) {
        return false;
    }
    const uint64_t at = tail_at + end - END_SIZE;
    *directory = (struct directory){number_at(record, 16, 4), number_at(record, 12, 4), at};

    /* Zip64 has wider numbers, in a record before. */
    uint8_t locator[LOCATOR_SIZE];
    uint8_t wide[END64_SIZE];
    if (at >= LOCATOR_SIZE &&
        find_record(archive, at - LOCATOR_SIZE, "PK\6\7", locator, LOCATOR_SIZE, fault) &&
        find_record(archive, number_at(locator, 8, 8), "PK\6\6", wide, END64_SIZE, fault)) {
        *directory = (struct directory){number_at(wide, 48, 8), number_at(wide, 40, 8),
                                        number_at(locator, 8, 8)};
    }
    return true;
}

uint64_t count_zip_members(struct extent archive, const struct archive_limits *limits,
                           struct archive_fault *fault)
{
    struct directory directory;
    if (!find_directory(archive, &directory, fault)) {
        set_fault(fault, "archive.truncated",
                  "the zip archive ends after %" PRIu64 " bytes, without its directory",
                  archive.size);
        return 0;
    }
    uint64_t count = 0;
    uint64_t at = directory.start;
    uint8_t entry[ENTRY_SIZE];
    while (at < directory.end && find_record(archive, at, "PK\1\2", entry, ENTRY_SIZE, fault) &&
           allows_members(limits, ++count, fault)) {
        at += ENTRY_SIZE + number_at(entry, 28, 2) + number_at(entry, 30, 2) +
              number_at(entry, 32, 2);
    }
    if (at != directory.end || at - directory.start != directory.size || (count == 0 && at != 0)) {
        set_fault(fault, "archive.damaged",
                  "the zip archive is damaged: its directory is not where its last record says");
    }
    return count;
}
