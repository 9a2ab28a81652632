#include "codecs/coverage/hits/records.h"

/* Two hashes do not mismatch if they differ in this bit, which marks a context-sensitive record. */
#define STAGE_BIT (UINT64_C(1) << 60)

static uint64_t name_key(const struct profile_records *records, uint64_t name_hash, uint64_t hash)
{
    return key_of_pair(name_hash, hash & STAGE_BIT, records->names.seed);
}

void add_profile_record(struct profile_records *records, uint64_t name_hash, uint64_t hash,
                        struct numbers counters)
{
    const size_t index = records->counters.count;
    if (LIST_PUSH(records->names.arena, &records->counters, counters)) {
        key_map_add(&records->by_function, key_of_pair(name_hash, hash, records->names.seed),
                    index);
        key_map_add(&records->names, name_key(records, name_hash, hash), index);
    }
}

struct found_record find_profile_record(const struct profile_records *records, uint64_t name_hash,
                                        uint64_t hash)
{
    const size_t index =
        key_map_find(&records->by_function, key_of_pair(name_hash, hash, records->names.seed));
    if (index != NO_INDEX) {
        return (struct found_record){RECORD_FOUND, records->counters.items[index]};
    }
    const bool has_name =
        key_map_find(&records->names, name_key(records, name_hash, hash)) != NO_INDEX;
    return (struct found_record){.presence = has_name ? RECORD_MISMATCHED : RECORD_ABSENT};
}
