#include "codecs/dwarf/read/attributes.h"

static void refuse_form(struct debug_walk *walk, const char *expected)
{
    refuse_entry(walk, "an attribute that must be %s has the form of something else", expected);
}

/* A number of the table at `base` in a section. */
static uint64_t take_indexed(struct debug_walk *walk, enum debug_section section, uint64_t base,
                             uint64_t index, size_t width)
{
    struct reader table = reader_from(walk->sections.bytes[section], base);
    read_array(&table, index, width);
    const uint64_t number = read_uint(&table, width);
    if (base == NO_BASE) {
        refuse_entry(walk, "an entry has an index into %s, but its unit has no table there",
                     debug_section_names[section]);
    } else if (table.failed) {
        refuse_entry(walk, "an entry has the index %" PRIu64 ", which lies outside %s", index,
                     debug_section_names[section]);
    }
    return number;
}

uint64_t take_indexed_address(struct debug_walk *walk, uint64_t index)
{
    const struct unit *unit = walk->unit;
    return take_indexed(walk, DEBUG_ADDR, unit->addresses_base, index, unit->encoding.address_size);
}

uint64_t take_entry_number(struct debug_walk *walk, enum attribute attribute)
{
    if (!has_attribute(walk, attribute)) {
        return 0;
    }
    if (walk->values[attribute].value_class != CLASS_NUMBER) {
        refuse_form(walk, "a number");
        return 0;
    }
    return walk->values[attribute].number;
}

uint64_t take_entry_offset(struct debug_walk *walk, enum attribute attribute)
{
    return has_attribute(walk, attribute) && walk->values[attribute].value_class == CLASS_OFFSET
               ? walk->values[attribute].number
               : take_entry_number(walk, attribute);
}

uint64_t take_entry_address(struct debug_walk *walk, enum attribute attribute)
{
    if (!has_attribute(walk, attribute)) {
        return 0;
    }
    const struct debug_value *value = &walk->values[attribute];
    switch (value->value_class) {
    case CLASS_ADDRESS:
        return value->number;
    case CLASS_ADDRESS_INDEX:
        return take_indexed_address(walk, value->number) + value->addend;
    default:
        refuse_form(walk, "an address");
        return 0;
    }
}

/* The section ends in a zero, so every string in it does. */
static const char *take_pooled_text(struct debug_walk *walk, enum debug_section section,
                                    uint64_t offset)
{
    const struct bytes text = reader_bytes(reader_from(walk->sections.bytes[section], offset));
    if (text.size == 0) {
        refuse_entry(walk, "a name lies outside %s", debug_section_names[section]);
    }
    return walk->failed ? NULL : (const char *)text.data;
}

const char *take_entry_text(struct debug_walk *walk, enum attribute attribute)
{
    if (!has_attribute(walk, attribute)) {
        return NULL;
    }
    const struct debug_value *value = &walk->values[attribute];
    const struct unit *unit = walk->unit;
    switch (value->value_class) {
    case CLASS_STRING:
        return arena_copy(walk->context->kept, value->bytes.data, value->bytes.size + 1, 1);
    case CLASS_STRING_OFFSET:
        return take_pooled_text(walk, DEBUG_STR, value->number);
    case CLASS_LINE_STRING_OFFSET:
        return take_pooled_text(walk, DEBUG_LINE_STR, value->number);
    case CLASS_STRING_INDEX:
        return take_pooled_text(walk, DEBUG_STR,
                                take_indexed(walk, DEBUG_STR_OFFSETS, unit->strings_base,
                                             value->number, unit->encoding.offset_size));
    default:
        refuse_form(walk, "a name");
        return NULL;
    }
}

uint64_t take_entry_origin(struct debug_walk *walk)
{
    const enum attribute attribute =
        has_attribute(walk, AT_ABSTRACT_ORIGIN) ? AT_ABSTRACT_ORIGIN : AT_SPECIFICATION;
    if (!has_attribute(walk, attribute)) {
        return 0;
    }
    const struct debug_value *value = &walk->values[attribute];
    const bool is_local = value->value_class == CLASS_UNIT_REFERENCE;
    const uint64_t start = is_local ? walk->unit->start : 0;
    const uint64_t end = is_local ? walk->unit->end : walk->sections.bytes[DEBUG_INFO].left;
    if (!is_local && value->value_class != CLASS_SECTION_REFERENCE) {
        refuse_form(walk, "a reference within .debug_info");
    } else if (value->number >= end - start) {
        refuse_entry(walk, "a reference leads out of %s", is_local ? "its unit" : ".debug_info");
    }
    return walk->failed ? 0 : start + value->number;
}

uint64_t take_static_address(struct debug_walk *walk)
{
    const struct debug_value *value = &walk->values[AT_LOCATION];
    if (!has_attribute(walk, AT_LOCATION) || value->value_class != CLASS_BLOCK) {
        return UINT64_MAX;
    }
    struct reader expression = reader_over(value->bytes, 0);
    expression.big_endian = walk->sections.object->big_endian;
    const uint8_t operation = read_u8(&expression);
    const bool is_indexed = operation == OP_ADDRX || operation == OP_GNU_ADDR_INDEX;
    const uint64_t operand = is_indexed ? read_uleb128(&expression)
                                        : read_uint(&expression, walk->unit->encoding.address_size);
    if (expression.failed || (!is_indexed && operation != OP_ADDR)) {
        return UINT64_MAX;
    }
    return is_indexed ? take_indexed_address(walk, operand) : operand;
}

uint64_t take_ranges_offset(struct debug_walk *walk)
{
    const struct debug_value *value = &walk->values[AT_RANGES];
    const struct unit *unit = walk->unit;
    if (!has_attribute(walk, AT_RANGES) || value->value_class != CLASS_RANGES_INDEX ||
        unit->encoding.version < 5) {
        return take_entry_offset(walk, AT_RANGES);
    }
    uint64_t offset = take_indexed(walk, DEBUG_RNGLISTS, unit->ranges_base, value->number,
                                   unit->encoding.offset_size);
    add_saturating(&offset, unit->ranges_base);
    return offset;
}
