/* As much of an ELF file as probes and build ids need. A binary may be gigabytes, so only those
 * parts are fetched. They stay in the kept arena: what was checked is what is used. */
#ifndef CODECS_OBJECT_ELF_ELF_H
#define CODECS_OBJECT_ELF_ELF_H

#include "codecs/base/key_map.h"
#include "codecs/report/context.h"

#define ELF_MAGIC "\177ELF"

struct elf_section {
    uint64_t header_offset;
    uint32_t name;
    uint32_t type;
    uint64_t flags;
    uint64_t offset;
    uint64_t size;
    uint32_t link;
    uint32_t info;
    uint64_t alignment;
    uint64_t entry_size;
};

struct elf_symbol {
    uint64_t address; /* in an object, the offset in its section */
    uint64_t size;
};

struct probe_section {
    size_t index;
    bool is_descriptors;
    struct reader bytes;
};

struct elf_file {
    uint8_t pointer_size;
    bool big_endian;
    bool is_object;
    uint16_t machine;
    uint64_t segments_offset;
    uint16_t segment_count;
    struct elf_section *sections;
    size_t section_count;

    LIST(struct probe_section) probe_sections; /* in the order of the table */
    LIST(struct elf_symbol) symbols;
    struct key_map functions; /* from a name's hash to a symbol */

    /* In an object: what to add to the address that is stored at a file offset. */
    LIST(uint64_t) addends;
    struct key_map relocations;

    struct bytes build_id;

    /* How many segments are executable, and the last of them. */
    size_t code_segment_count;
    uint64_t code_address;
    uint64_t code_size;
};

/* Each returns false, with a finding or an exhausted budget, at a fault. The first reads the
 * section table and the probe sections. */
bool elf_open(struct context *context, struct elf_file *elf);
bool elf_read_symbols(struct context *context, struct elf_file *elf);
bool elf_read_build_id(struct context *context, struct elf_file *elf);

/* ---- For the files above ---- */

struct elf_range {
    const char *name;
    uint64_t offset;
    uint64_t size;
    uint64_t stated_at;
};

bool elf_fetch(struct context *context, const struct elf_file *elf, struct elf_range range,
               struct reader *bytes);
bool elf_fetch_section(struct context *context, const struct elf_file *elf, size_t index,
                       struct reader *bytes);

/* The same for a section that must be a string table. */
bool elf_fetch_strings(struct context *context, const struct elf_file *elf, size_t index,
                       struct reader *strings);

#endif
