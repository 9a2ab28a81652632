#include "codecs/dwarf/read/forms.h"

/* Widths that depend on the encoding. */
enum { OF_ADDRESS = 0xfd, OF_OFFSET, OF_SECTION_REFERENCE };

static const struct debug_form standard_forms[] = {
    [0x01] = {CLASS_ADDRESS, STORED_FIXED, OF_ADDRESS},                     /* addr */
    [0x03] = {CLASS_BLOCK, STORED_BLOCK, 2},                                /* block2 */
    [0x04] = {CLASS_BLOCK, STORED_BLOCK, 4},                                /* block4 */
    [0x05] = {CLASS_NUMBER, STORED_FIXED, 2},                               /* data2 */
    [0x06] = {CLASS_NUMBER, STORED_FIXED, 4},                               /* data4 */
    [0x07] = {CLASS_NUMBER, STORED_FIXED, 8},                               /* data8 */
    [0x08] = {CLASS_STRING, STORED_STRING, 0},                              /* string */
    [0x09] = {CLASS_BLOCK, STORED_BLOCK, 0},                                /* block */
    [0x0a] = {CLASS_BLOCK, STORED_BLOCK, 1},                                /* block1 */
    [0x0b] = {CLASS_NUMBER, STORED_FIXED, 1},                               /* data1 */
    [0x0c] = {CLASS_UNUSED, STORED_FIXED, 1},                               /* flag */
    [0x0d] = {CLASS_NUMBER, STORED_SLEB128, 0},                             /* sdata */
    [0x0e] = {CLASS_STRING_OFFSET, STORED_FIXED, OF_OFFSET},                /* strp */
    [0x0f] = {CLASS_NUMBER, STORED_ULEB128, 0},                             /* udata */
    [0x10] = {CLASS_SECTION_REFERENCE, STORED_FIXED, OF_SECTION_REFERENCE}, /* ref_addr */
    [0x11] = {CLASS_UNIT_REFERENCE, STORED_FIXED, 1},                       /* ref1 */
    [0x12] = {CLASS_UNIT_REFERENCE, STORED_FIXED, 2},                       /* ref2 */
    [0x13] = {CLASS_UNIT_REFERENCE, STORED_FIXED, 4},                       /* ref4 */
    [0x14] = {CLASS_UNIT_REFERENCE, STORED_FIXED, 8},                       /* ref8 */
    [0x15] = {CLASS_UNIT_REFERENCE, STORED_ULEB128, 0},                     /* ref_udata */
    [0x16] = {CLASS_UNUSED, STORED_AFTER_FORM, 0},                          /* indirect */
    [0x17] = {CLASS_OFFSET, STORED_FIXED, OF_OFFSET},                       /* sec_offset */
    [0x18] = {CLASS_BLOCK, STORED_BLOCK, 0},                                /* exprloc */
    [0x19] = {CLASS_UNUSED, STORED_FIXED, 0},                               /* flag_present */
    [0x1a] = {CLASS_STRING_INDEX, STORED_ULEB128, 0},                       /* strx */
    [0x1b] = {CLASS_ADDRESS_INDEX, STORED_ULEB128, 0},                      /* addrx */
    [0x1c] = {CLASS_UNUSED, STORED_FIXED, 4},                               /* ref_sup4 */
    [0x1d] = {CLASS_UNUSED, STORED_FIXED, OF_OFFSET},                       /* strp_sup */
    [0x1e] = {CLASS_UNUSED, STORED_FIXED, 16},                              /* data16 */
    [0x1f] = {CLASS_LINE_STRING_OFFSET, STORED_FIXED, OF_OFFSET},           /* line_strp */
    [0x20] = {CLASS_UNUSED, STORED_FIXED, 8},                               /* ref_sig8 */
    [0x21] = {CLASS_NUMBER, STORED_IN_ABBREVIATION, 0},                     /* implicit_const */
    [0x22] = {CLASS_UNUSED, STORED_ULEB128, 0},                             /* loclistx */
    [0x23] = {CLASS_RANGES_INDEX, STORED_ULEB128, 0},                       /* rnglistx */
    [0x24] = {CLASS_UNUSED, STORED_FIXED, 8},                               /* ref_sup8 */
    [0x25] = {CLASS_STRING_INDEX, STORED_FIXED, 1},                         /* strx1 */
    [0x26] = {CLASS_STRING_INDEX, STORED_FIXED, 2},                         /* strx2 */
    [0x27] = {CLASS_STRING_INDEX, STORED_FIXED, 3},                         /* strx3 */
    [0x28] = {CLASS_STRING_INDEX, STORED_FIXED, 4},                         /* strx4 */
    [0x29] = {CLASS_ADDRESS_INDEX, STORED_FIXED, 1},                        /* addrx1 */
    [0x2a] = {CLASS_ADDRESS_INDEX, STORED_FIXED, 2},                        /* addrx2 */
    [0x2b] = {CLASS_ADDRESS_INDEX, STORED_FIXED, 3},                        /* addrx3 */
    [0x2c] = {CLASS_ADDRESS_INDEX, STORED_FIXED, 4},                        /* addrx4 */
};

static struct debug_form vendor_form(uint64_t code)
{
    switch (code) {
    case 0x1f01: /* GNU_addr_index */
        return (struct debug_form){CLASS_ADDRESS_INDEX, STORED_ULEB128, 0};
    case 0x1f02: /* GNU_str_index */
        return (struct debug_form){CLASS_STRING_INDEX, STORED_ULEB128, 0};
    case 0x1f20: /* GNU_ref_alt */
    case 0x1f21: /* GNU_strp_alt */
        return (struct debug_form){CLASS_UNUSED, STORED_FIXED, OF_OFFSET};
    case 0x2001: /* LLVM_addrx_offset */
        return (struct debug_form){CLASS_ADDRESS_INDEX, STORED_WITH_ADDEND, 0};
    default:
        return (struct debug_form){CLASS_UNKNOWN, STORED_UNKNOWN, 0};
    }
}

struct debug_form describe_form(uint64_t code, struct debug_encoding encoding)
{
    struct debug_form form =
        code < COUNT_OF(standard_forms) ? standard_forms[code] : vendor_form(code);
    if (form.width == OF_SECTION_REFERENCE) {
        form.width = encoding.version == 2 ? OF_ADDRESS : OF_OFFSET;
    }
    if (form.width == OF_ADDRESS) {
        form.width = encoding.address_size;
    } else if (form.width == OF_OFFSET) {
        form.width = encoding.offset_size;
    }
    return form;
}

/* 0 for a width that no number has. */
static uint64_t read_fixed(struct reader *reader, size_t width)
{
    if (width == 3) {
        const uint64_t first = read_u8(reader);
        const uint64_t rest = read_u16(reader);
        return reader->big_endian ? first << 16 | rest : rest << 8 | first;
    }
    if (width == 0 || width > sizeof(uint64_t)) {
        read_span(reader, width);
        return 0;
    }
    return read_uint(reader, width);
}

struct reader read_debug_string(struct reader *reader)
{
    bool found = false;
    const struct reader text = read_until(reader, 0, &found);
    if (!found) {
        reader_fail(reader);
    }
    return text;
}

void read_value(struct reader *reader, struct debug_form form, struct debug_value *value)
{
    *value = (struct debug_value){.value_class = form.value_class};
    switch (form.storage) {
    case STORED_FIXED:
        value->number = read_fixed(reader, form.width);
        break;
    case STORED_ULEB128:
        value->number = read_uleb128(reader);
        break;
    case STORED_SLEB128:
        value->number = (uint64_t)read_sleb128(reader);
        break;
    case STORED_STRING:
        value->bytes = reader_bytes(read_debug_string(reader));
        break;
    case STORED_BLOCK:
        value->number = form.width > 0 ? read_uint(reader, form.width) : read_uleb128(reader);
        value->bytes = reader_bytes(read_span(reader, value->number));
        break;
    case STORED_WITH_ADDEND:
        value->number = read_uleb128(reader);
        value->addend = read_u32(reader);
        break;
    default:
        reader_fail(reader);
    }
}

struct debug_value read_value_of(struct reader *reader, uint64_t code,
                                 struct debug_encoding encoding)
{
    struct debug_form form = describe_form(code, encoding);
    while (form.storage == STORED_AFTER_FORM) {
        code = read_uleb128(reader);
        form = describe_form(code, encoding);
    }
    struct debug_value value = {.value_class = CLASS_UNKNOWN, .number = code};
    if (form.storage != STORED_UNKNOWN) {
        read_value(reader, form, &value);
    }
    return value;
}

struct reader read_contribution(struct reader *section, struct debug_encoding *encoding)
{
    const uint32_t length = read_u32(section);
    const bool is_64_bit = length == UINT32_MAX;
    encoding->offset_size = is_64_bit ? 8 : 4;
    return read_span(section, is_64_bit ? read_u64(section) : length);
}
