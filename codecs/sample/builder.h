/* Makes items into the nodes of one of a model's trees. */
#ifndef CODECS_SAMPLE_BUILDER_H
#define CODECS_SAMPLE_BUILDER_H

#include "codecs/sample/model.h"

struct builder {
    struct arena *arena;
    struct sample_model *model;
    struct sample_tree *tree;
    LIST(size_t) open_bodies; /* by depth */
    size_t last_site;         /* the line or vtable site that targets belong to */
};

/* The sink does nothing once the budget is exhausted. */
struct sample_sink sink_into(struct context *context, struct sample_model *model,
                             struct sample_tree *tree, struct builder *builder);

#endif
