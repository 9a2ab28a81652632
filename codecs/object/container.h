/* What the containers share. Only the object layer includes this. */
#ifndef CODECS_OBJECT_CONTAINER_H
#define CODECS_OBJECT_CONTAINER_H

#include "codecs/object/object.h"

extern const struct container elf_container;
extern const struct container mach_o_container;
extern const struct container universal_container;
extern const struct container coff_container;
extern const struct container wasm_container;
extern const struct container archive_container;
extern const struct container covmapping_container;

typedef LIST(struct object_section) section_list;

/* Up to `size` bytes from `offset`, fewer at the object's end. For fields of unknown length. */
MUST_USE bool object_take_some(struct context *context, const struct object *object,
                               uint64_t offset, uint64_t size, struct reader *bytes);

/* Whether a range lies inside the object. Nothing is read. */
MUST_USE bool object_expect_range(struct context *context, const struct object *object,
                                  struct file_range range);

/* Gives the object its sections, each of which must lie inside it. */
MUST_USE bool object_adopt_sections(struct context *context, struct object *object,
                                    section_list sections);

/* Adds a symbol, which is that of a defined function with this name. */
MUST_USE bool object_add_function(struct context *context, struct object_symbols *symbols,
                                  struct bytes name, struct object_symbol symbol);

/* The same where C names get an underscore. Probes know the function by either name. */
MUST_USE bool object_add_prefixed_function(struct context *context, struct object_symbols *symbols,
                                           struct reader name, struct object_symbol symbol);

/* Defines the variable of that name, if it is one of those wanted. The name ends at a zero byte or
 * with the reader, and the section must exist. */
void object_note_variable(struct object_variables variables, struct reader name, size_t section,
                          uint64_t start);

/* The bytes before the first zero, or all of them. */
static inline struct reader until_zero(struct reader field)
{
    bool found = false;
    return read_until(&field, 0, &found);
}

/* A section's name in a field of fixed size. To LLVM it fills the field unless the last byte is 0.
 */
static inline struct reader padded_name(struct reader field)
{
    return peek_at(&field, field.left - 1) == 0 ? until_zero(field) : field;
}

/* The name at `start` in a table, as far as a section's name is kept. */
static inline struct reader section_name_at(struct reader table, uint64_t start)
{
    read_span(&table, start);
    return until_zero(
        read_span(&table, table.left < LONGEST_SECTION_NAME ? table.left : LONGEST_SECTION_NAME));
}

#endif
