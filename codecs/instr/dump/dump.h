/* The model as a dump's `content` and `layout`; docs/schema describes both. */
#ifndef CODECS_INSTR_DUMP_DUMP_H
#define CODECS_INSTR_DUMP_DUMP_H

#include "codecs/document/dump_reader.h"
#include "codecs/instr/model.h"

/* Where the content put what the model has in file order, so that the layout can refer to it. */
struct content_order {
    const struct instr_model *model;
    const struct placed_number *sorted; /* the place of each function in the model */
    size_t *function;                   /* by index in the model */
    size_t *name;                       /* NO_INDEX for a name that no function has */
    size_t *vtable_name;
    size_t *binary_id;
};

extern const char *const value_kind_keys[VALUE_KIND_COUNT];

/* NULL when the budget is exhausted. */
const struct content_order *instr_dump_content(const struct instr_model *model, struct node *node);

void instr_raw_dump_layout(const struct instr_model *model, const struct content_order *order,
                           struct node *layout);
void indexed_dump_layout(const struct instr_model *model, const struct content_order *order,
                         struct node *layout);
void instr_text_dump_layout(const struct instr_model *model, const struct content_order *order,
                            struct node *layout);

/* Loads a dump; dump_failed tells of a fault. Gives the part that is the MemProf family's. */
struct dump_value instr_load_dump(struct dump_parts dump, struct instr_model *model);

/* The order of values within a site in the content: by falling count, then by value. */
int compare_values(const void *left, const void *right);

#endif
