/* What instrumentation puts into a binary. Two families read it: the names and data records are
 * those of instrumentation profiles, and a coverage mapping refers to both. */
#ifndef CODECS_OBJECT_INSTRUMENTED_H
#define CODECS_OBJECT_INSTRUMENTED_H

#include "codecs/digest/name_hash.h"
#include "codecs/object/object.h"

/* LLVM's InstrProfSectKind. Binary correlation moves names and records to sections that are not
 * loaded. */
enum section_role {
    ROLE_NONE,
    ROLE_NAMES,
    ROLE_CORRELATED_NAMES,
    ROLE_RECORDS,
    ROLE_CORRELATED_RECORDS,
    ROLE_COUNTERS,
    ROLE_BITMAP,
    ROLE_UNITS,
    ROLE_MAPPINGS
};

enum section_role role_of(const struct object *object, size_t section);

/* The first section with that role, or NO_INDEX. */
size_t find_role(const struct object *object, enum section_role role);

/* Whether any object of the file stores bytes in a section with that role. */
bool file_stores_role(const struct object_file *file, enum section_role role);

/* The runtime marks both ends of the names, records and counters in a PE image with zeros. */
static inline bool has_end_marks(const struct object *object)
{
    return object->container->kind == CONTAINER_COFF && !object->is_relocatable;
}

/* What a profile must agree with. */
struct counted_function {
    uint64_t name_hash;
    uint64_t hash;
    uint32_t counter_count;
    uint32_t bitmap_size;
    bool is_least; /* only the mapping has it, which tells what it needs at least */
    bool is_correlated;
    uint64_t counters_address; /* these two only if it is correlated */
    uint64_t bitmap_address;
};

/* Of one object, in the kept arena. */
struct instrumented {
    const struct object *object;
    const struct hashed_name *names;
    struct key_map names_by_hash;
    bool lacks_end_marks;
    LIST(struct counted_function) functions;
    uint32_t raw_version; /* the newest that has such records; 0 if there are none */
    bool has_mapping;
};

/* Empty if the object has no such name. */
static inline struct bytes instrumented_name(const struct instrumented *program, uint64_t hash)
{
    const size_t index = key_map_find(&program->names_by_hash, hash);
    return index != NO_INDEX ? program->names[index].name : (struct bytes){0};
}

#endif
