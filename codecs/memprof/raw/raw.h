/* Decodes what the MemProf runtime writes: one or more dumps, each of segments, of MIBs by stack
 * id, and of the stacks as addresses. */
#ifndef CODECS_MEMPROF_RAW_RAW_H
#define CODECS_MEMPROF_RAW_RAW_H

#include "codecs/base/numbers.h"
#include "codecs/document/tree.h"
#include "codecs/memprof/mib.h"
#include "codecs/report/context.h"

#define MEMPROF_RAW_MAGIC "\x81rforpm\xff"

enum { DUMP_HEADER_SIZE = 48, BUILD_ID_ROOM = 32 };

/* What differs between the versions. */
struct dump_shape {
    uint32_t version;
    struct mib_schema schema;
    bool has_build_ids;
    size_t histogram_cell_size; /* 0 without histograms */
};

struct dump_shape dump_shape_of(uint32_t version);

enum dump_list { SEGMENTS, MIBS, STACKS, DUMP_LIST_COUNT };

/* A count and that many entries. */
struct entry_list {
    uint64_t offset;
    uint64_t count;
    uint64_t taken;
    struct reader rest; /* failed after a finding */
};

struct dump_view {
    struct dump_shape shape;
    struct entry_list lists[DUMP_LIST_COUNT];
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

/* Each returns false at the end, and with a finding at a fault. After a fault in a dump's header,
 * `file` has failed. */
bool next_dump(struct context *context, struct reader *file, uint64_t index,
               struct dump_view *dump);
bool next_segment(struct context *context, struct dump_view *dump, struct segment *segment);
bool next_mib(struct context *context, struct dump_view *dump, struct mib_view *mib);
bool next_raw_stack(struct context *context, struct dump_view *dump, struct stack_view *stack);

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

struct raw_dump {
    struct dump_shape shape;
    LIST(struct segment) segments;
    LIST(struct raw_allocation) allocations;
    LIST(struct raw_stack) stacks;
};

typedef LIST(struct raw_dump) raw_dumps;

/* A cell of two bytes is a small floating-point number. */
uint64_t pack_cell(uint64_t count);
uint64_t unpack_cell(uint64_t cell);

/* For a file that was validated. Fails only by exhausting the budget. */
bool memprof_raw_load(struct context *context, raw_dumps *dumps);

void memprof_raw_encode(const raw_dumps *dumps, struct writer *writer);

#endif
