#include "cli/archive/packing.h"

#include <profcheck.h>
#include <string.h>

static const char *const rules[] = {[TAR] = "file.tar",
                                    [ZIP] = "file.zip",
                                    [GZIP] = "file.gzip",
                                    [ZSTD] = "file.zstd",
                                    [XZ] = "file.xz"};

/* The magic of a raw or indexed profile, in either byte order. Sparing a small shard the check of
 * its start halves the time of its merge. */
static bool starts_like_shard(const uint8_t *start, size_t size)
{
    return size >= 8 &&
           ((start[0] == 0x81 && start[7] == 0xff) || (start[0] == 0xff && start[7] == 0x81));
}

enum packing packing_of(const void *start, size_t size)
{
    if (starts_like_shard(start, size)) {
        return NOT_PACKED;
    }
    profcheck_result *result =
        profcheck_check(start, size < TELLING_SIZE ? size : TELLING_SIZE, NULL);
    const struct profcheck_finding *finding = result ? profcheck_finding_at(result, 0) : NULL;
    enum packing packing = finding ? XZ : NOT_PACKED;
    while (packing != NOT_PACKED && strcmp(finding->rule->id, rules[packing]) != 0) {
        packing--;
    }
    profcheck_free(result);
    return packing;
}

const char *packing_name(enum packing packing)
{
    return rules[packing] + strlen("file.");
}
