#include "cli/archive/limits.h"

#include <inttypes.h>

/* The shards of one program are nearly alike, and may pack as well as any bomb. So the ratios alone
 * would refuse real archives, and the bases are generous. */
struct archive_limits limits_for(struct archive_limits given, uint64_t archive_size)
{
    enum { BYTES_PER_BYTE = 256, BASE_MEMBERS = 250000, BYTES_PER_MEMBER = 32 };
    const uint64_t base_bytes = UINT64_C(4) << 30;
    const uint64_t usual_window = 128 << 20; /* what zstd -d takes unasked, and twice xz -9's */
    return (struct archive_limits){
        given.bytes != 0 ? given.bytes : base_bytes + BYTES_PER_BYTE * archive_size,
        given.members != 0 ? given.members : BASE_MEMBERS + archive_size / BYTES_PER_MEMBER,
        given.window != 0 ? given.window : usual_window};
}

bool allows_bytes(const struct archive_limits *limits, uint64_t bytes, struct archive_fault *fault)
{
    return bytes <= limits->bytes ||
           set_fault(fault, "limit.unpacked", "the archive unpacks to more than %" PRIu64 " bytes",
                     limits->bytes);
}

bool allows_members(const struct archive_limits *limits, uint64_t members,
                    struct archive_fault *fault)
{
    return members <= limits->members ||
           set_fault(fault, "limit.members", "the archive has more than %" PRIu64 " members",
                     limits->members);
}
