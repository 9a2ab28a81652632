/* COFF objects and PE images, as LLVM's COFFObjectFile reads them. */
#ifndef CODECS_OBJECT_COFF_COFF_H
#define CODECS_OBJECT_COFF_COFF_H

#include "codecs/object/container.h"

enum { COFF_NAME_SIZE = 8 };

struct coff_file {
    uint16_t machine;
    uint64_t symbols_at; /* the field that locates them */
    uint32_t symbols_offset;
    uint32_t symbol_count;
    bool is_big; /* section numbers take 32 bits */
    uint64_t image_base;
    struct reader debug_directory; /* its entry in the optional header, if there is one */
};

static inline const struct coff_file *coff_of(const struct object *object)
{
    return object->native;
}

/* The table of long names, which follows the symbols. Empty if there is none. */
MUST_USE bool coff_take_strings(struct context *context, const struct object *object,
                                struct reader *strings);

/* The container's operations; see object.h. */
MUST_USE bool coff_take_symbols(struct context *context, const struct object *object,
                                struct object_symbols *symbols);
MUST_USE bool coff_take_identity(struct context *context, const struct object *object,
                                 struct object_identity *identity);
MUST_USE bool coff_find_variables(struct context *context, const struct object *object,
                                  struct object_variables variables);

#endif
