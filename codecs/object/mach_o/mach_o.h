/* Mach-O files, as LLVM's MachOObjectFile reads them. Only the object layer includes this. */
#ifndef CODECS_OBJECT_MACH_O_MACH_O_H
#define CODECS_OBJECT_MACH_O_MACH_O_H

#include "codecs/object/container.h"

struct mach_o_segment {
    uint64_t offset; /* from the start of its object */
    uint64_t stored_size;
};

struct mach_o_file {
    struct bytes uuid;
    bool is_dsym;
    uint64_t image_base; /* the address of the header */
    struct file_range symbols;
    struct file_range strings;
    struct file_range fixups; /* empty unless its pointers are chained */
    LIST(struct mach_o_segment) segments;
    LIST(uint32_t) segment_of_section;
};

static inline const struct mach_o_file *mach_o_of(const struct object *object)
{
    return object->native;
}

/* The container's operation; see object.h. */
MUST_USE bool mach_o_take_unchained(struct context *context, const struct object *object,
                                    size_t section, struct arena *arena, struct reader *bytes);

#endif
