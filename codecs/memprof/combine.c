#include "codecs/memprof/combine.h"

#include "codecs/report/summing.h"

/* What a field says of the allocations of its context. */
enum measure {
    OF_THE_FIRST,
    OF_THE_LAST,
    SMALLEST,
    LARGEST,
    TOTAL,
    TOTAL_FOR_AVERAGE, /* it is of use only when divided by the number of allocations */
    EVENTS             /* which the runtime notices as it adds one allocation to those before */
};

static const enum measure measures[MIB_TAG_LIMIT] = {
    [PROFCHECK_MIB_ALLOC_COUNT] = TOTAL,
    [PROFCHECK_MIB_TOTAL_ACCESS_COUNT] = TOTAL,
    [PROFCHECK_MIB_MIN_ACCESS_COUNT] = SMALLEST,
    [PROFCHECK_MIB_MAX_ACCESS_COUNT] = LARGEST,
    [PROFCHECK_MIB_TOTAL_SIZE] = TOTAL,
    [PROFCHECK_MIB_MIN_SIZE] = SMALLEST,
    [PROFCHECK_MIB_MAX_SIZE] = LARGEST,
    [PROFCHECK_MIB_ALLOC_TIMESTAMP] = OF_THE_LAST,
    [PROFCHECK_MIB_DEALLOC_TIMESTAMP] = OF_THE_LAST,
    [PROFCHECK_MIB_TOTAL_LIFETIME] = TOTAL_FOR_AVERAGE,
    [PROFCHECK_MIB_MIN_LIFETIME] = SMALLEST,
    [PROFCHECK_MIB_MAX_LIFETIME] = LARGEST,
    [PROFCHECK_MIB_ALLOC_CPU_ID] = OF_THE_LAST,
    [PROFCHECK_MIB_DEALLOC_CPU_ID] = OF_THE_LAST,
    [PROFCHECK_MIB_NUM_MIGRATED_CPU] = EVENTS,
    [PROFCHECK_MIB_NUM_LIFETIME_OVERLAPS] = EVENTS,
    [PROFCHECK_MIB_NUM_SAME_ALLOC_CPU] = EVENTS,
    [PROFCHECK_MIB_NUM_SAME_DEALLOC_CPU] = EVENTS,
    [PROFCHECK_MIB_DATA_TYPE_ID] = OF_THE_FIRST,
    [PROFCHECK_MIB_TOTAL_ACCESS_DENSITY] = TOTAL_FOR_AVERAGE,
    [PROFCHECK_MIB_MIN_ACCESS_DENSITY] = SMALLEST,
    [PROFCHECK_MIB_MAX_ACCESS_DENSITY] = LARGEST,
    [PROFCHECK_MIB_TOTAL_LIFETIME_ACCESS_DENSITY] = TOTAL_FOR_AVERAGE,
    [PROFCHECK_MIB_MIN_LIFETIME_ACCESS_DENSITY] = SMALLEST,
    [PROFCHECK_MIB_MAX_LIFETIME_ACCESS_DENSITY] = LARGEST,
    [PROFCHECK_MIB_ACCESS_HISTOGRAM_SIZE] = LARGEST,
    [PROFCHECK_MIB_ACCESS_HISTOGRAM] = OF_THE_FIRST,
};

static uint64_t largest_of_field(unsigned tag)
{
    return UINT64_MAX >> (64 - 8 * mib_fields[tag].width);
}

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* LLVM takes the later MIB for a single allocation, whose own events do not count. */
static bool is_event(const uint64_t *earlier, const uint64_t *later, unsigned tag)
{
    switch (tag) {
    case PROFCHECK_MIB_NUM_LIFETIME_OVERLAPS:
        return later[PROFCHECK_MIB_ALLOC_TIMESTAMP] < earlier[PROFCHECK_MIB_DEALLOC_TIMESTAMP];
    case PROFCHECK_MIB_NUM_SAME_ALLOC_CPU:
        return later[PROFCHECK_MIB_ALLOC_CPU_ID] == earlier[PROFCHECK_MIB_ALLOC_CPU_ID];
    case PROFCHECK_MIB_NUM_SAME_DEALLOC_CPU:
        return later[PROFCHECK_MIB_DEALLOC_CPU_ID] == earlier[PROFCHECK_MIB_DEALLOC_CPU_ID];
    default:
        return false;
    }
}

static uint64_t field_after_dump(const uint64_t *earlier, const uint64_t *later, unsigned tag)
{
    switch (measures[tag]) {
    case OF_THE_FIRST:
        return earlier[tag];
    case OF_THE_LAST:
        return later[tag];
    case SMALLEST:
        return smaller(earlier[tag], later[tag]);
    case LARGEST:
        return larger(earlier[tag], later[tag]);
    case EVENTS:
        return earlier[tag] + is_event(earlier, later, tag);
    default:
        return earlier[tag] + later[tag];
    }
}

void add_later_dump(struct mib *mib, const struct mib *later)
{
    const struct mib earlier = *mib;
    for (unsigned tag = 1; tag <= LAST_MIB_TAG; tag++) {
        mib->value[tag] =
            field_after_dump(earlier.value, later->value, tag) & largest_of_field(tag);
    }
}

bool add_other_run(struct mib *mib, const struct mib *other, uint64_t weight)
{
    bool fits = true;
    for (unsigned tag = 1; tag <= LAST_MIB_TAG; tag++) {
        uint64_t *value = &mib->value[tag];
        switch (measures[tag]) {
        case SMALLEST:
            *value = smaller(*value, other->value[tag]);
            break;
        case LARGEST:
        case OF_THE_FIRST: /* among runs none is the first or the last */
        case OF_THE_LAST:
            *value = larger(*value, other->value[tag]);
            break;
        default:
            fits &= add_weighted(value, other->value[tag], weight, UINT64_MAX);
            fits &= *value <= largest_of_field(tag);
        }
    }
    return fits;
}

void narrow_mib(struct mib *mib)
{
    const uint64_t count = mib->value[PROFCHECK_MIB_ALLOC_COUNT];
    const uint64_t most = largest_of_field(PROFCHECK_MIB_ALLOC_COUNT);
    for (unsigned tag = 1; tag <= LAST_MIB_TAG; tag++) {
        uint64_t *value = &mib->value[tag];
        *value = count > most && measures[tag] == TOTAL_FOR_AVERAGE
                     ? *value / count * most
                     : smaller(*value, largest_of_field(tag));
    }
}
