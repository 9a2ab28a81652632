/* Decodes what the MemProf runtime writes, as LLVM's RawMemProfReader does: one or more raw
 * profiles, each of segments, of MIBs by stack id, and of the stacks as addresses. Messages call
 * one a dump, as the runtime does; in the code, a dump is always our own CBOR or JSON. */
#ifndef CODECS_MEMPROF_RAW_RAW_H
#define CODECS_MEMPROF_RAW_RAW_H

#include "codecs/base/numbers.h"
#include "codecs/document/tree.h"
#include "codecs/memprof/mib.h"
#include "codecs/report/context.h"

#define MEMPROF_RAW_MAGIC "\x81rforpm\xff"

enum { MEMPROF_RAW_HEADER_SIZE = 48, BUILD_ID_ROOM = 32 };

/* What differs between the versions. */
struct memprof_raw_geometry {
    uint32_t version;
    struct mib_schema schema;
    bool has_build_ids;
    size_t histogram_cell_size; /* 0 without histograms */
};

struct memprof_raw_geometry memprof_raw_geometry_of(uint32_t version);

enum memprof_raw_list { SEGMENTS, MIBS, STACKS, MEMPROF_RAW_LIST_COUNT };

/* A count and that many entries. */
struct entry_list {
    uint64_t offset;
    uint64_t count;
    uint64_t taken;
    struct reader rest; /* failed after a finding */
};

struct memprof_raw_view {
    struct memprof_raw_geometry geometry;
    struct entry_list lists[MEMPROF_RAW_LIST_COUNT];
};

struct segment {
    uint64_t place;
    uint64_t start;
    uint64_t end;
    uint64_t offset; /* in the mapped file up to version 2, later the load bias */
    uint64_t build_id_size;
    struct reader build_id; /* all of its room */
};

struct mib_view {
    uint64_t place;
    uint64_t stack_id;
    struct reader fields;
    struct reader histogram;
};

struct stack_view {
    uint64_t place;
    uint64_t id;
    struct reader addresses; /* leaf first */
};

enum likeness memprof_raw_detect(struct bytes file);

/* Each returns false at the end, and with a finding at a fault. After a fault in a profile's
 * header, `file` has failed. */
MUST_USE bool memprof_raw_next_profile(struct context *context, struct reader *file, uint64_t index,
                                       struct memprof_raw_view *profile);
MUST_USE bool next_segment(struct context *context, struct memprof_raw_view *profile,
                           struct segment *segment);
MUST_USE bool next_mib(struct context *context, struct memprof_raw_view *profile,
                       struct mib_view *mib);
MUST_USE bool next_raw_stack(struct context *context, struct memprof_raw_view *profile,
                             struct stack_view *stack);

/* ---- The model ---- */

struct raw_allocation {
    uint64_t stack_id;
    struct mib mib;
    struct numbers histogram; /* accesses to each 8 bytes of the object */
};

struct raw_stack {
    uint64_t id;
    struct numbers addresses;
};

struct memprof_raw_profile {
    struct memprof_raw_geometry geometry;
    LIST(struct segment) segments;
    LIST(struct raw_allocation) allocations;
    LIST(struct raw_stack) stacks;
};

typedef LIST(struct memprof_raw_profile) memprof_raw_profiles;

/* A cell of two bytes is a small floating-point number. */
uint64_t pack_cell(uint64_t count);
uint64_t unpack_cell(uint64_t cell);

/* For a file that was validated. Fails only by exhausting the budget. */
MUST_USE bool memprof_raw_load(struct context *context, memprof_raw_profiles *profiles);

void memprof_raw_encode(const memprof_raw_profiles *profiles, struct writer *writer);

#endif
