/* Fits content to a target: drops what that cannot hold, and notes each loss. Failure shows in the
 * budget. */
#ifndef CODECS_INSTR_TRANSFORM_FIT_H
#define CODECS_INSTR_TRANSFORM_FIT_H

#include "codecs/instr/content.h"
#include "codecs/report/fitting.h"

/* What a target has a place for. The release may rule out more. */
struct instr_room {
    uint64_t flags;
    unsigned value_kinds; /* so many of them, from the first */
    size_t sites;         /* of one kind in a function */
    size_t bitmap_size;
    bool binary_ids;
    bool vtable_names;
    bool uniformity;
    bool uniform_counters;
    bool names_once;   /* a name is stored once, however many functions have it */
    bool any_order;    /* the target puts the names in an order of its own */
    bool records_once; /* the records of one name and hash must be added up */
    bool correlated;
    bool is_as_merged; /* so what llvm-profdata merge itself leaves out of it is no loss */
};

/* Drops all that has no room, and sorts or groups the functions as in order.h. False when the
 * budget is exhausted. */
bool instr_fit(struct fitting *fitting, struct instr_content *content, struct instr_room room);

/* Drops the functions that `keep` refuses. It is also given the last one kept, or NULL. */
void keep_functions(struct fitting *fitting, struct instr_content *content, const char *loss,
                    bool (*keep)(const struct instr_content *, const struct instr_function *,
                                 const struct instr_function *));

/* Replaces the vtable names with those that `keep` accepts, sorted and without repeats. */
void keep_vtable_names(struct fitting *fitting, struct instr_content *content, const char *loss,
                       bool (*keep)(const void *state, const struct hashed_name *),
                       const void *state);

/* Makes a bit for each counter, which is set where at least nine tenths of the count were uniform.
 * Spare bits are set too. NULL when memory ran out. */
uint8_t *uniformity_bits(struct arena *arena, struct numbers counters, struct numbers uniform);

/* What in the content the fewest releases know. Binary ids do not count: no compiler needs them. */
const struct feature *instr_newest_feature(const struct instr_content *content);

#endif
