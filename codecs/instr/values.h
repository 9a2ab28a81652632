/* Value profiles: for each kind, a function's sites, and at each site the values seen there. Raw
 * and indexed profiles store them in the same block, LLVM's ValueProfData. */
#ifndef CODECS_INSTR_VALUES_H
#define CODECS_INSTR_VALUES_H

#include "codecs/base/writer.h"
#include "codecs/instr/features.h"
#include "codecs/report/context.h"

enum value_kind { VALUE_CALL_TARGET, VALUE_MEMORY_SIZE, VALUE_VTABLE, VALUE_KIND_COUNT };

enum { MAX_VALUES_PER_SITE = 255, VALUE_BLOCK_HEADER_SIZE = 8, VALUE_PAIR_SIZE = 16 };

struct value_kind_view {
    bool present;
    uint64_t offset;
    struct reader site_sizes; /* one byte for each site */
    struct reader pairs;      /* value and count, site after site */
};

struct value_block {
    uint64_t offset;
    struct value_kind_view kinds[VALUE_KIND_COUNT];
};

/* The stated size of the block that comes next. 0, with a finding, if no block can have it. */
uint32_t peek_value_block_size(struct context *context, struct reader from);

/* Decodes a block that fills `bytes`. False, with a finding, when it is malformed. */
MUST_USE bool take_value_kinds(struct context *context, struct reader bytes,
                               struct value_block *block);

const struct feature *feature_of_kind(unsigned kind);

/* Reports a kind that is unknown, or else repeated. */
void report_bad_value_kind(struct context *context, uint64_t offset, uint64_t kind);

struct value {
    uint64_t value; /* a size, or a name hash; 0 for an unknown target */
    uint64_t count;
};

struct value_sites {
    const uint8_t *site_sizes;
    size_t site_count;
    struct value *values;
    size_t value_count;
};

/* False when memory ran out. */
MUST_USE bool load_value_block(struct arena *arena, const struct value_block *block,
                               struct value_sites kinds[static VALUE_KIND_COUNT]);

/* How many kinds have sites. */
uint32_t count_value_kinds(const struct value_sites kinds[static VALUE_KIND_COUNT]);

/* A raw profile gives `addresses`: for each kind NULL, or what to write in place of the values. */
void write_value_block(struct writer *writer,
                       const struct value_sites kinds[static VALUE_KIND_COUNT],
                       const uint64_t *const *addresses);

#endif
