/* Checks the functions of LLVM's three binary formats, and the offsets that lead to them. */
#ifndef VALIDATORS_SAMPLE_FUNCTIONS_H
#define VALIDATORS_SAMPLE_FUNCTIONS_H

#include "codecs/base/bit_set.h"
#include "validators/sample/item_totals.h"
#include "validators/sample/metadata.h"
#include "validators/sample/summary.h"

struct function_start {
    uint64_t offset;
    size_t key;
    bool is_listed;
};

struct function_check {
    struct context *context;
    const struct sample_tables *tables;
    bool has_offsets;
    struct sample_identities identities;
    struct item_totals item_totals;
    struct recount recount;
    struct metadata_index metadata;

    size_t section;                     /* counts from 1 */
    struct bit_set seen;                /* by function id */
    size_t *last_sections;              /* likewise: where it was last seen */
    LIST(struct function_start) starts; /* in this section */
    size_t *last_starts;     /* by key: its index among those, if it is in this section */
    enum line_scope scope;   /* of the last body, whose lines come right after it */
    size_t duplicated_depth; /* of the outermost open duplicated inlinee, or 0 */
};

/* The structure must not move afterwards. False when memory ran out. */
MUST_USE bool function_check_init(struct context *context, const struct sample_tables *tables,
                                  const struct sample_summary *summary,
                                  struct function_check *check);

/* Checks one section. False if it could not be read to its end. */
MUST_USE bool check_functions(struct function_check *check, struct fields functions,
                              bool has_vtables);

/* Checks the offsets of the section just checked, which count from `base`. */
void check_offsets(struct function_check *check, const struct sample_offsets *offsets,
                   uint64_t base);

#endif
