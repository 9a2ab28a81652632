/* ELF files, as LLVM's ELFObjectFile reads them. Only the object layer includes this. */
#ifndef CODECS_OBJECT_ELF_ELF_H
#define CODECS_OBJECT_ELF_ELF_H

#include "codecs/object/container.h"

/* The fields of a section header that an object_section lacks. */
struct elf_section {
    uint32_t name;
    uint32_t type;
    uint32_t link;
    uint32_t info;
    uint64_t alignment;
    uint64_t entry_size;
};

struct elf_file {
    uint16_t machine;
    uint64_t segments_offset;
    uint16_t segment_count;
    struct elf_section *sections; /* one for each of the object's */
};

static inline const struct elf_file *elf_of(const struct object *object)
{
    return object->native;
}

/* Takes a section that must be a string table. */
MUST_USE bool elf_take_strings(struct context *context, const struct object *object, size_t index,
                               struct reader *strings);

/* The container's operations; see object.h. */
MUST_USE bool elf_take_symbols(struct context *context, const struct object *object,
                               struct object_symbols *symbols);
MUST_USE bool elf_take_relocations(struct context *context, const struct object *object,
                                   const struct object_symbols *symbols, const bool *wanted,
                                   struct object_relocations *relocations);
MUST_USE bool elf_take_identity(struct context *context, const struct object *object,
                                struct object_identity *identity);
MUST_USE bool elf_find_variables(struct context *context, const struct object *object,
                                 struct object_variables variables);
MUST_USE bool elf_inflate(struct context *context, const struct object *object, size_t section,
                          struct arena *arena, struct reader *bytes);

#endif
