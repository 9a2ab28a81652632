/* Each function fits a model's content to one format and the fitting's version, and then gives it
 * a layout that depends on the content alone. Failure shows in the budget. */
#ifndef CODECS_INSTR_TRANSFORM_LAY_OUT_H
#define CODECS_INSTR_TRANSFORM_LAY_OUT_H

#include "codecs/instr/model.h"
#include "codecs/instr/transform/fit.h"

/* The pointer size and byte order come from the model's raw shape. */
void instr_raw_lay_out(struct fitting *fitting, struct instr_model *model);
void indexed_lay_out(struct fitting *fitting, struct instr_model *model);
void instr_text_lay_out(struct fitting *fitting, struct instr_model *model);

/* One chunk with all of a table's names. */
static inline stored_chunks chunk_of_all(const struct instr_model *model,
                                         const struct symbol_table *table)
{
    return chunk_of_names(model->content.arena, table->symbols.count, model->layout.compressed);
}

#endif
