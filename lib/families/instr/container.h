/* An instrumentation profile, a symbolised MemProf profile, or both as in an indexed file. */
#ifndef LIB_FAMILIES_INSTR_CONTAINER_H
#define LIB_FAMILIES_INSTR_CONTAINER_H

#include "codecs/instr/model.h"
#include "codecs/memprof/model.h"
#include "lib/families/registry.h"

struct container {
    struct instr_model instr;
    bool has_memprof;
    struct memprof_model memprof;
};

/* From a well-formed instrumentation file, MemProf YAML, or a dump of either. */
bool load_container(struct context *context, const struct format *format,
                    struct container *container);

/* The container must have the layout of that instrumentation format. */
bool encode_container(struct context *context, const struct format *format,
                      struct container *container, struct writer *writer);

#endif
