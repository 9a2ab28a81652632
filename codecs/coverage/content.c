#include "codecs/coverage/content.h"

const struct region_kind_spec region_kinds[REGION_KIND_COUNT] = {
    [REGION_CODE] = {"code", 1, 1, 0},
    [REGION_EXPANSION] = {"expansion", 1, 0, 1},
    [REGION_SKIPPED] = {"skipped", 1, 0, 0},
    [REGION_GAP] = {"gap", COVERAGE_GAPS_SINCE, 1, 0},
    [REGION_BRANCH] = {"branch", COVERAGE_BRANCHES_SINCE, 2, 0},
    [REGION_DECISION] = {"decision", COVERAGE_MCDC_SINCE, 0, 2},
    [REGION_CONDITION] = {"condition", COVERAGE_MCDC_SINCE, 2, 3},
};

bool is_placeholder(uint64_t hash, const struct function_mapping *mapping)
{
    if (hash != 0 || mapping->files.count != 1 || mapping->expressions.count != 0 ||
        mapping->regions.count != 1) {
        return false;
    }
    /* LLVM looks at the region's first field, which holds a counter only for code and gaps. */
    const struct region *region = mapping->regions.items;
    return region_kinds[region->kind].counter_count != 1 || region->counters[0] == 0;
}

bool has_byte_indexes(const struct function_mapping *mapping)
{
    for (size_t i = 0; i < mapping->regions.count; i++) {
        const struct region *region = &mapping->regions.items[i];
        if (region->kind == REGION_DECISION && region->parameters[BITMAP_INDEX] == 0) {
            return true;
        }
    }
    return false;
}
