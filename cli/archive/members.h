/* The members of one tar or zip archive, in the order in which they are stored. */
#ifndef CLI_ARCHIVE_MEMBERS_H
#define CLI_ARCHIVE_MEMBERS_H

#include "cli/archive/extent.h"
#include "cli/archive/limits.h"
#include "cli/archive/packing.h"

struct archive_source {
    struct extent extent;
    enum packing outside; /* the format, or for tar the compression around it */
    struct archive_limits limits;
};

enum member_kind {
    FILE_MEMBER,
    FOLDER_MEMBER,
    SYMBOLIC_LINK_MEMBER,
    HARD_LINK_MEMBER,
    DEVICE_MEMBER,
    ENCRYPTED_MEMBER,
    OTHER_METHOD_MEMBER
};

struct member {
    uint64_t number;  /* from 1 */
    const char *name; /* until the next member; NULL if it cannot be decoded */
    enum member_kind kind;
    uint64_t size;
};

struct members;

/* Once there is a fault, each of the calls below is false. */
struct members *members_open(const struct archive_source *source, struct archive_fault *fault);

/* False past the last. Unless there is a fault then, the archive was whole. */
bool members_next(struct members *members, struct member *member);

/* Reads the next bytes of a file, which must have that many left. */
bool members_read(struct members *members, void *buffer, size_t size);

/* Passes over the rest of a member. Only then is its checksum known to be right. */
bool members_finish(struct members *members);

void members_close(struct members *members);

#endif
