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

/* The section of a PE image into which MSVC's build of the runtime has had the data records and
 * bitmaps merged, among the program's own variables. NO_INDEX for any other object. */
size_t find_merged_records(const struct object *object);

/* Whether a program can keep its counters in the profile itself, as %c in the file's name asks. */
enum continuous_mode {
    CONTINUOUS_UNKNOWN, /* it has no symbols that would tell */
    CONTINUOUS_BUILT_IN,
    CONTINUOUS_LEFT_OUT
};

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

/* A function of a coverage mapping. One that several units have may repeat. */
struct reported_function {
    uint64_t name_hash;
    uint64_t hash;
    uint64_t key; /* a digest of its name and file, which make it one function of a report */
    bool has_record;
};

/* Of one object, in the kept arena. */
struct instrumented {
    const struct object *object;
    const struct hashed_name *names;
    struct key_map names_by_hash;
    bool lacks_end_marks;
    LIST(struct counted_function) functions;
    LIST(struct reported_function) reported;
    /* Of the profiles that it writes: as a symbol states it, or else the newest that has such
     * records. 0 if it has neither. */
    uint32_t raw_version;
    uint64_t version_word; /* that symbol's value, with the flags; 0 if there is none */
    enum continuous_mode continuous;
    bool has_mapping;
    const struct coverage_sections *mapping; /* those of a file's objects are one array */
};

/* Empty if the object has no such name. */
static inline struct bytes instrumented_name(const struct instrumented *program, uint64_t hash)
{
    const size_t index = key_map_find(&program->names_by_hash, hash);
    return index != NO_INDEX ? program->names[index].name : (struct bytes){0};
}

#endif
