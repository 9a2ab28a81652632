/* Programs, libraries and object files, whatever their container. A binary may be gigabytes, so
 * opening one reads only its table of sections, and each other part is read when it is asked for.
 * What is read stays in the kept arena.
 *
 * A function that returns false has made a finding or exhausted the budget. */
#ifndef CODECS_OBJECT_OBJECT_H
#define CODECS_OBJECT_OBJECT_H

#include "codecs/base/key_map.h"
#include "codecs/fields/sections.h"

struct object_section {
    struct bytes name; /* cut at LONGEST_SECTION_NAME */
    uint64_t address;
    uint64_t offset;
    uint64_t size;
    bool is_stored; /* false if it has no bytes in the file */
    bool is_compressed;
    uint64_t header_offset;
    uint64_t flags_offset;
};

enum { LONGEST_SECTION_NAME = 64 };

struct object {
    const struct container *container;
    uint8_t pointer_size;
    bool big_endian;
    bool is_relocatable; /* not yet linked */
    struct object_section *sections;
    size_t section_count;
    const void *native; /* what only the container's own code understands */
};

struct object_symbol {
    uint64_t address; /* in a relocatable file, the offset in its section */
    uint64_t size;
};

struct object_symbols {
    LIST(struct object_symbol) all;
    struct key_map functions; /* from the hash of a defined function's name to its symbol */
};

/* What a linker would add to the addresses that are stored at some file offsets. */
struct object_relocations {
    LIST(uint64_t) addends;
    struct key_map by_offset;
};

/* What a profile knows a program by. */
struct object_identity {
    struct bytes build_id; /* empty if it has none */
    /* How many segments are executable, and the last of them. */
    size_t code_segment_count;
    uint64_t code_address;
    uint64_t code_size;
};

/* One kind of container. The functions below are how others call these. */
struct container {
    const char *name; /* in messages */
    const char *magic;
    bool (*open)(struct context *, struct object *);
    bool (*read_symbols)(struct context *, const struct object *, struct object_symbols *);
    bool (*read_relocations)(struct context *, const struct object *, const struct object_symbols *,
                             const bool *wanted, struct object_relocations *);
    bool (*read_identity)(struct context *, const struct object *, struct object_identity *);
};

/* NULL past the last. */
const struct container *container_at(size_t index);

/* The container of a file that starts with these bytes, or NULL. */
const struct container *detect_container(struct bytes start);

MUST_USE bool object_open(struct context *context, const struct container *container,
                          struct object *object);

/* take_range, in the object's byte order. */
MUST_USE bool object_take_range(struct context *context, const struct object *object,
                                struct file_range range, struct reader *bytes);

/* A section's bytes as they are stored. */
MUST_USE bool object_take_section(struct context *context, const struct object *object,
                                  size_t index, struct reader *bytes);

MUST_USE bool object_read_symbols(struct context *context, const struct object *object,
                                  struct object_symbols *symbols);

/* Those of the sections for which `wanted` is true. A linked file has none. */
MUST_USE bool object_read_relocations(struct context *context, const struct object *object,
                                      const struct object_symbols *symbols, const bool *wanted,
                                      struct object_relocations *relocations);

MUST_USE bool object_read_identity(struct context *context, const struct object *object,
                                   struct object_identity *identity);

#endif
