#include "codecs/memprof/mib.h"

const struct mib_field mib_fields[MIB_TAG_LIMIT] = {
    [PROFCHECK_MIB_ALLOC_COUNT] = {"AllocCount", 4},
    [PROFCHECK_MIB_TOTAL_ACCESS_COUNT] = {"TotalAccessCount", 8},
    [PROFCHECK_MIB_MIN_ACCESS_COUNT] = {"MinAccessCount", 8},
    [PROFCHECK_MIB_MAX_ACCESS_COUNT] = {"MaxAccessCount", 8},
    [PROFCHECK_MIB_TOTAL_SIZE] = {"TotalSize", 8},
    [PROFCHECK_MIB_MIN_SIZE] = {"MinSize", 4},
    [PROFCHECK_MIB_MAX_SIZE] = {"MaxSize", 4},
    [PROFCHECK_MIB_ALLOC_TIMESTAMP] = {"AllocTimestamp", 4},
    [PROFCHECK_MIB_DEALLOC_TIMESTAMP] = {"DeallocTimestamp", 4},
    [PROFCHECK_MIB_TOTAL_LIFETIME] = {"TotalLifetime", 8},
    [PROFCHECK_MIB_MIN_LIFETIME] = {"MinLifetime", 4},
    [PROFCHECK_MIB_MAX_LIFETIME] = {"MaxLifetime", 4},
    [PROFCHECK_MIB_ALLOC_CPU_ID] = {"AllocCpuId", 4},
    [PROFCHECK_MIB_DEALLOC_CPU_ID] = {"DeallocCpuId", 4},
    [PROFCHECK_MIB_NUM_MIGRATED_CPU] = {"NumMigratedCpu", 4},
    [PROFCHECK_MIB_NUM_LIFETIME_OVERLAPS] = {"NumLifetimeOverlaps", 4},
    [PROFCHECK_MIB_NUM_SAME_ALLOC_CPU] = {"NumSameAllocCpu", 4},
    [PROFCHECK_MIB_NUM_SAME_DEALLOC_CPU] = {"NumSameDeallocCpu", 4},
    [PROFCHECK_MIB_DATA_TYPE_ID] = {"DataTypeId", 8},
    [PROFCHECK_MIB_TOTAL_ACCESS_DENSITY] = {"TotalAccessDensity", 8},
    [PROFCHECK_MIB_MIN_ACCESS_DENSITY] = {"MinAccessDensity", 4},
    [PROFCHECK_MIB_MAX_ACCESS_DENSITY] = {"MaxAccessDensity", 4},
    [PROFCHECK_MIB_TOTAL_LIFETIME_ACCESS_DENSITY] = {"TotalLifetimeAccessDensity", 8},
    [PROFCHECK_MIB_MIN_LIFETIME_ACCESS_DENSITY] = {"MinLifetimeAccessDensity", 4},
    [PROFCHECK_MIB_MAX_LIFETIME_ACCESS_DENSITY] = {"MaxLifetimeAccessDensity", 4},
    [PROFCHECK_MIB_ACCESS_HISTOGRAM_SIZE] = {"AccessHistogramSize", 4},
    [PROFCHECK_MIB_ACCESS_HISTOGRAM] = {"AccessHistogram", 8},
};

void schema_add(struct mib_schema *schema, unsigned tag)
{
    if (tag < MIB_TAG_LIMIT && !schema_has(schema, tag)) {
        schema->tags[schema->count++] = (uint8_t)tag;
        schema->present |= UINT32_C(1) << tag;
        schema->size += mib_fields[tag].width;
    }
}

struct mib_schema schema_until(unsigned last_tag)
{
    struct mib_schema schema = {0};
    for (unsigned tag = 1; tag <= last_tag; tag++) {
        schema_add(&schema, tag);
    }
    return schema;
}

struct mib_schema fixed_schema_of(unsigned release)
{

    return schema_until(!releases_include(memprof_densities.readers, release)
                            ? PROFCHECK_MIB_DATA_TYPE_ID
                            : PROFCHECK_MIB_MAX_LIFETIME_ACCESS_DENSITY);
}

void read_mib(struct reader from, const struct mib_schema *schema, struct mib *mib)
{
    *mib = (struct mib){0};
    for (size_t i = 0; i < schema->count; i++) {
        mib->value[schema->tags[i]] = read_uint(&from, mib_fields[schema->tags[i]].width);
    }
}

void write_mib(struct writer *writer, const struct mib_schema *schema, const struct mib *mib)
{
    for (size_t i = 0; i < schema->count; i++) {
        write_uint(writer, mib->value[schema->tags[i]], mib_fields[schema->tags[i]].width);
    }
}
