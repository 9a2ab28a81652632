/* A sample profile as a document; see docs/schema/sample.cddl. Failure shows in the budget. */
#ifndef CODECS_SAMPLE_DUMP_DUMP_H
#define CODECS_SAMPLE_DUMP_DUMP_H

#include "codecs/document/dump_reader.h"
#include "codecs/document/tree.h"
#include "codecs/sample/content.h"

/* The model and the content must last until the document is written. */
void sample_dump_content(struct arena *arena, const struct sample_model *model,
                         const struct sample_content *content, struct node *parent);

/* The order in which the file has the content's items. Every format has this. */
void sample_dump_order(struct arena *arena, const struct sample_model *model,
                       const struct sample_content *content, struct node *layout);

void sample_raw_dump_layout(const struct sample_model *model, struct node *layout);
void sample_ext_dump_layout(const struct sample_model *model, struct node *layout);
void sample_text_dump_layout(const struct sample_model *model, struct node *layout);
void sample_gcov_dump_layout(const struct sample_model *model, struct node *layout);

/* Loads a dump; dump_failed tells of a fault. Gives the releases whose form of ExtBinary the layout
 * has. */
release_set sample_load_dump(struct dump_parts dump, struct sample_model *model);

/* Shared by both halves of a dump. */
void add_sample_names(struct node *parent, const char *key, const struct bytes *names, size_t count,
                      bool hashed);
void add_sample_frames(struct node *parent, const char *key, struct sample_frames frames);

#endif
