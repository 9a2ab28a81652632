#include "cli/archive/packing.h"

#include <profcheck.h>
#include <string.h>

static const char *const rules[] = {[TAR] = "file.tar",
                                    [ZIP] = "file.zip",
                                    [GZIP] = "file.gzip",
                                    [ZSTD] = "file.zstd",
                                    [XZ] = "file.xz"};

enum packing packing_of(const void *start, size_t size)
{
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
