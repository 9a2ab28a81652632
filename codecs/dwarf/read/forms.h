/* The forms in which DWARF stores a value, for entries and for the files of a line table. */
#ifndef CODECS_DWARF_READ_FORMS_H
#define CODECS_DWARF_READ_FORMS_H

#include "codecs/base/reader.h"

/* What the header of a unit or line table says of the sizes of its fields. */
struct debug_encoding {
    uint16_t version;
    uint8_t offset_size;
    uint8_t address_size;
};

static inline bool is_address_size(uint64_t size)
{
    return size == 2 || size == 4 || size == 8;
}

/* All ones. A linker gives this address to what it has discarded. */
static inline uint64_t highest_address(size_t address_size)
{
    return UINT64_MAX >> (64 - 8 * address_size);
}

/* What a value stands for. */
enum value_class {
    CLASS_UNKNOWN, /* its number is that of the form */
    CLASS_UNUSED,  /* such as a flag, or a reference to another file */
    CLASS_NUMBER,
    CLASS_OFFSET, /* in the section that the attribute implies */
    CLASS_BLOCK,
    CLASS_ADDRESS,
    CLASS_ADDRESS_INDEX,
    CLASS_STRING,
    CLASS_STRING_OFFSET,
    CLASS_LINE_STRING_OFFSET,
    CLASS_STRING_INDEX,
    CLASS_UNIT_REFERENCE,
    CLASS_SECTION_REFERENCE,
    CLASS_RANGES_INDEX
};

enum form_storage {
    STORED_UNKNOWN,
    STORED_FIXED, /* in `width` bytes */
    STORED_ULEB128,
    STORED_SLEB128,
    STORED_STRING,
    STORED_BLOCK,           /* after a length of `width` bytes; of LEB128 if that is 0 */
    STORED_WITH_ADDEND,     /* LEB128, and four bytes to add to the address that it selects */
    STORED_IN_ABBREVIATION, /* and so not in the entry */
    STORED_AFTER_FORM       /* the entry itself names the form */
};

/* A form, as it is in one encoding. */
struct debug_form {
    uint8_t value_class;
    uint8_t storage;
    uint8_t width;
};

struct debug_value {
    enum value_class value_class;
    uint32_t addend; /* of an address by index */
    uint64_t number;
    struct bytes bytes; /* of a block, or of a string without its zero */
};

struct debug_form describe_form(uint64_t code, struct debug_encoding encoding);

/* A value of the form `code`. The reader stays before one of an unknown form. */
struct debug_value read_value_of(struct reader *reader, uint64_t code,
                                 struct debug_encoding encoding);

/* Whether read_value can read it with no more than the form. */
static inline bool is_stored_plainly(struct debug_form form)
{
    return form.storage != STORED_UNKNOWN && form.storage < STORED_IN_ABBREVIATION;
}

void read_value(struct reader *reader, struct debug_form form, struct debug_value *value);

/* The bytes before the next zero. Fails if there is none. */
struct reader read_debug_string(struct reader *reader);

/* What follows the length that starts a unit or line table. The length tells the size of offsets.
 */
struct reader read_contribution(struct reader *section, struct debug_encoding *encoding);

#endif
