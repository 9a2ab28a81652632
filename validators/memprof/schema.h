/* A sum has only the fields that all its inputs have. So those that clang uses count as the shape
 * of a function, which the files of a merge vote on. */
#ifndef VALIDATORS_MEMPROF_SCHEMA_H
#define VALIDATORS_MEMPROF_SCHEMA_H

#include "codecs/memprof/mib.h"
#include "codecs/report/context.h"

#define SCHEMA_NAME_HASH 0
#define SCHEMA_HASH UINT64_MAX

/* For a profile that has allocation sites. */
static inline void note_schema(struct context *context, const struct mib_schema *schema)
{
    const struct function_shape shape = {.name_hash = SCHEMA_NAME_HASH,
                                         .hash = SCHEMA_HASH,
                                         .counters = schema->present & HOT_COLD_FIELDS};
    (void)(context->facts.wants_shapes && LIST_PUSH(context->kept, &context->facts.shapes, shape));
}

static inline bool is_schema_shape(const struct function_shape *shape)
{
    return shape->name_hash == SCHEMA_NAME_HASH && shape->hash == SCHEMA_HASH;
}

#endif
