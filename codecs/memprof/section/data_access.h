/* Decodes the data-access profile at the end of a V4 section: which static data was touched.
 * LLVM's reader is DataAccessProfData::deserialize. */
#ifndef CODECS_MEMPROF_SECTION_DATA_ACCESS_H
#define CODECS_MEMPROF_SECTION_DATA_ACCESS_H

#include "codecs/llvm/name_chunks.h"

enum { LOCATION_SIZE = 12 };

struct data_access_view {
    LIST(struct reader) strings; /* symbols and files by index, then the cold symbols */
    size_t indexed_count;
    stored_chunks chunks;
    struct reader cold_hashes;
    uint64_t record_count;
    uint64_t record_count_offset;
    uint64_t records_read;
    struct reader rest;
};

struct data_record_view {
    uint64_t offset;
    uint64_t id; /* a literal's hash, or else an index into the strings */
    uint8_t is_literal;
    uint64_t access_count;
    struct reader locations; /* each an index of 8 bytes and a line of 4 */
};

/* Each returns false at the end, and with a finding or an exhausted budget at a fault. */
MUST_USE bool data_access_open(struct context *context, struct arena *arena, struct reader bytes,
                               struct data_access_view *view);
MUST_USE bool data_access_next_record(struct context *context, struct data_access_view *view,
                                      struct data_record_view *record);

#endif
