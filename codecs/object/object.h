/* Programs, libraries and object files, whatever their container. A binary may be gigabytes, so
 * opening one reads only its tables of sections, and each other part is read when it is asked for.
 * What is read stays in the kept arena, unless the caller names another.
 *
 * A function that returns false has made a finding or exhausted the budget. */
#ifndef CODECS_OBJECT_OBJECT_H
#define CODECS_OBJECT_OBJECT_H

#include "codecs/base/key_map.h"
#include "codecs/fields/sections.h"

struct object_section {
    struct bytes name; /* cut at LONGEST_SECTION_NAME, and in COFF at '$' */
    uint64_t address;
    uint64_t offset; /* from the start of its object */
    uint64_t size;
    bool is_stored; /* false if it has no bytes in the file */
    bool is_compressed;
    bool is_data_segment; /* in WebAssembly, as opposed to a custom section */
    uint64_t header_offset;
    uint64_t flags_offset;
};

enum { LONGEST_SECTION_NAME = 64 };

/* How the processor lays out a structure. */
enum data_model {
    DATA_USUAL,           /* pointers of `pointer_size`, and fields aligned to their size */
    DATA_ALIGNED_TO_2,    /* as on m68k */
    DATA_16_BIT_POINTERS, /* as on AVR and MSP430, which also align to at most 2 */
};

/* A program, library or object file: a whole file, or one member or slice of it. */
struct object {
    const struct container *container;
    uint64_t start; /* in the file */
    uint64_t size;
    unsigned revision;    /* of a container that has several */
    uint8_t pointer_size; /* of the addresses in its tables */
    enum data_model data_model;
    bool big_endian;
    bool is_relocatable; /* not yet linked */
    struct object_section *sections;
    size_t section_count;
    const char *architecture; /* set only for a slice */
    const void *native;       /* what only the container's own code understands */
};

typedef LIST(struct object) object_list;

/* What a universal file has for one processor. */
struct object_slice {
    const char *architecture; /* as llvm-cov's -arch takes it */
    uint64_t start;
    uint64_t size;
};

struct object_file {
    const struct container *container; /* the outermost */
    object_list objects;
    LIST(struct object_slice) slices;
    bool has_other_members; /* that are no objects, such as bitcode */
};

struct object_symbol {
    uint64_t address; /* in a relocatable file, the offset in its section */
    uint64_t size;    /* 0 if it is not known */
};

struct object_symbols {
    LIST(struct object_symbol) all;
    struct key_map functions; /* from the hash of a defined function's name to its symbol */
};

enum { VARIABLE_SIZE = 8 };

/* A variable of that size, which is looked for by its name in C. */
struct object_variable {
    struct bytes name;
    bool is_defined;
    size_t section;
    uint64_t start; /* in the section */
};

struct object_variables {
    struct object_variable *items;
    size_t count;
};

/* What a linker would add to the addresses that are stored at some file offsets. */
struct object_relocations {
    LIST(uint64_t) addends;
    struct key_map by_offset;
};

/* What a profile knows a program by, and what the tools that use the profile need of it. */
struct object_identity {
    struct bytes build_id; /* empty if it has none */
    /* How many segments are executable, and the last of them. */
    size_t code_segment_count;
    uint64_t code_address;
    uint64_t code_size;
    /* These are set only where the container can tell. */
    bool is_x86;
    bool is_stripped;
    bool lacks_debug_info;
    bool is_dsym; /* the debug information of a Mach-O program, which has the program's id */
};

enum container_kind {
    CONTAINER_ELF,
    CONTAINER_MACH_O,
    CONTAINER_COFF,
    CONTAINER_WASM,
    CONTAINER_ARCHIVE,
    CONTAINER_COVMAPPING
};

/* One kind of container. The functions below are how others call its operations. */
struct container {
    enum container_kind kind;
    const char *title; /* in messages, with its article */
    const char *magic; /* empty if only `detect` can tell */
    bool (*detect)(struct bytes start);

    /* It has either sections, or members of which it sets only the start and size. */
    bool (*open)(struct context *, struct object *);
    bool (*list_members)(struct context *, const struct object *, object_list *);

    /* Optional. */
    bool (*take_symbols)(struct context *, const struct object *, struct object_symbols *);
    bool (*take_relocations)(struct context *, const struct object *, const struct object_symbols *,
                             const bool *wanted, struct object_relocations *);
    bool (*take_identity)(struct context *, const struct object *, struct object_identity *);
    bool (*find_variables)(struct context *, const struct object *, struct object_variables);
    bool (*take_loaded)(struct context *, const struct object *, size_t section, struct arena *,
                        struct reader *bytes);
    bool (*inflate)(struct context *, const struct object *, size_t section, struct arena *,
                    struct reader *bytes);
};

/* NULL past the last. */
const struct container *container_at(size_t index);

/* The container of a file that starts with these bytes, or NULL. */
const struct container *detect_container(struct bytes start);

/* In reports, such as "mach-o". */
const char *container_name(const struct container *container);

bool object_has_section(const struct object *object, struct bytes name);

MUST_USE bool object_file_open(struct context *context, const struct container *container,
                               struct object_file *file);

/* take_range, from the object's start and in its byte order. `stated_at` is a place in the file. */
MUST_USE bool object_take_range(struct context *context, const struct object *object,
                                struct file_range range, struct reader *bytes);

/* A section's bytes as they are stored. */
MUST_USE bool object_take_section(struct context *context, const struct object *object,
                                  size_t index, struct reader *bytes);

/* A section's bytes in `arena`, inflated if they are compressed. */
MUST_USE bool object_take_contents(struct context *context, const struct object *object,
                                   size_t index, struct arena *arena, struct reader *bytes);

/* The same with each pointer as an address, where the file stores pointers in another form. */
MUST_USE bool object_take_loaded(struct context *context, const struct object *object, size_t index,
                                 struct arena *arena, struct reader *bytes);

/* Adds a section to the description, and the traits of its object. */
void object_describe_section(struct context *context, const struct object *object, size_t index,
                             const char *name);

MUST_USE bool object_take_symbols(struct context *context, const struct object *object,
                                  struct object_symbols *symbols);

/* Those of the sections for which `wanted` is true. A linked file has none. */
MUST_USE bool object_take_relocations(struct context *context, const struct object *object,
                                      const struct object_symbols *symbols, const bool *wanted,
                                      struct object_relocations *relocations);

MUST_USE bool object_take_identity(struct context *context, const struct object *object,
                                   struct object_identity *identity);

/* Fills in the variables that the object's symbols define. No tool needs the symbols to use a
 * profile, so a fault in them is not reported, and only hides the variables. */
void object_find_variables(struct context *context, const struct object *object,
                           struct object_variables variables);

/* The bytes of a variable. They are empty if it is not defined, or the file does not store it. */
MUST_USE bool object_take_variable(struct context *context, const struct object *object,
                                   const struct object_variable *variable, struct reader *value);

#endif
