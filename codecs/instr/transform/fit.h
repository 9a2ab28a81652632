/* Makes any model ready for the encoder of any format and version: drops what that cannot hold,
 * and gives it a layout that depends on the content alone. Failure shows in the budget. */
#ifndef CODECS_INSTR_TRANSFORM_FIT_H
#define CODECS_INSTR_TRANSFORM_FIT_H

#include "codecs/instr/model.h"
#include "codecs/report/fitting.h"

/* The pointer size and byte order come from the model's raw shape. */
void raw_lay_out(struct fitting *fitting, struct instr_model *model);
void indexed_lay_out(struct fitting *fitting, struct instr_model *model);
void text_lay_out(struct fitting *fitting, struct instr_model *model);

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
    bool correlated;
};

/* The first step of each: drops the rest, and puts the model in the order of the content, where
 * equal names have one index. False when the budget is exhausted. */
bool instr_fit(struct fitting *fitting, struct instr_model *model, struct instr_room room);

/* Drops the functions that `keep` refuses. It is also given the last one kept, or NULL. */
void keep_functions(struct fitting *fitting, struct instr_model *model, const char *loss,
                    bool (*keep)(const struct instr_model *, const struct instr_function *,
                                 const struct instr_function *));

/* Replaces the vtable names with those that `keep` accepts, sorted and without repeats. */
void keep_vtable_names(struct fitting *fitting, struct instr_model *model, const char *loss,
                       bool (*keep)(const void *state, const struct hashed_name *),
                       const void *state);

/* Adds up the functions that share a name and a hash, in a model that was fitted. */
void merge_repeats(struct fitting *fitting, struct instr_model *model);

static inline stored_chunks chunk_of_all(const struct instr_model *model,
                                         const struct symbol_table *table)
{
    return chunk_of_names(model->arena, table->symbols.count, model->compressed);
}

/* The oldest release that knows all of the content. */
unsigned instr_oldest_release(const struct instr_model *model);

#endif
