/* Writes the pieces that LLVM's three binary sample formats share. */
#ifndef CODECS_SAMPLE_BINARY_WRITE_H
#define CODECS_SAMPLE_BINARY_WRITE_H

#include "codecs/sample/model.h"

void write_sample_summary(struct writer *writer, const struct sample_summary *summary);
void write_sample_names(struct writer *writer, const struct sample_tables *tables,
                        enum sample_name_form form);
void write_sample_location(struct writer *writer, struct sample_location location);

/* Writes the functions among the model's nodes from `first` to before `end`, and notes under each
 * one's key in `starts` where in the writer it starts. */
void write_sample_functions(struct context *context, struct writer *writer,
                            const struct sample_model *model, size_t first, size_t end,
                            uint64_t *starts);

void write_sample_offsets(struct writer *writer, const struct sample_offsets *offsets,
                          const uint64_t *starts);

#endif
