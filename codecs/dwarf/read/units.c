#include "codecs/dwarf/read/units.h"

#include "codecs/dwarf/read/constants.h"

enum { WORK_PER_UNIT = 256 };

bool expect_known_version(struct context *context, uint64_t place, const char *what,
                          unsigned version)
{
    const bool is_known = version >= OLDEST_DWARF && version <= NEWEST_DWARF;
    if (!is_known) {
        report(context, RULE_DWARF_UNSUPPORTED, place, "%s is of DWARF %u; expected %d to %d", what,
               version, OLDEST_DWARF, NEWEST_DWARF);
    }
    return is_known;
}

struct unit_header {
    uint8_t type;
    uint64_t abbreviations;
};

/* What follows the version. */
static struct unit_header read_header(struct reader *bytes, struct debug_encoding *encoding)
{
    enum { ID_SIZE = 8 };
    struct unit_header header = {.type = UNIT_COMPILE};
    if (encoding->version < 5) {
        header.abbreviations = read_uint(bytes, encoding->offset_size);
        encoding->address_size = read_u8(bytes);
        return header;
    }
    header.type = read_u8(bytes);
    encoding->address_size = read_u8(bytes);
    header.abbreviations = read_uint(bytes, encoding->offset_size);
    if (header.type == UNIT_SKELETON || header.type == UNIT_SPLIT_COMPILE) {
        read_span(bytes, ID_SIZE);
    } else if (header.type == UNIT_TYPE || header.type == UNIT_SPLIT_TYPE) {
        read_span(bytes, ID_SIZE + (uint64_t)encoding->offset_size); /* and the type's entry */
    }
    return header;
}

bool take_unit(struct context *context, const struct debug_sections *sections,
               struct abbreviations *known, struct reader *rest, struct unit *unit,
               struct reader *entries)
{
    const uint64_t section_start = sections->bytes[DEBUG_INFO].offset;
    const struct reader tables = sections->bytes[DEBUG_ABBREV];
    const uint64_t place = rest->offset;
    struct debug_encoding encoding = {0};
    *entries = read_contribution(rest, &encoding);
    encoding.version = read_u16(entries);
    if (!entries->failed && !expect_known_version(context, place, "a unit", encoding.version)) {
        return false;
    }
    const struct unit_header header = read_header(entries, &encoding);
    if (rest->failed) {
        report(context, RULE_DWARF_DAMAGED, place, "a unit does not fit .debug_info");
    } else if (entries->failed) {
        report(context, RULE_DWARF_DAMAGED, place, "a unit is too short for its header");
    } else if (header.type < UNIT_COMPILE || header.type > UNIT_SPLIT_TYPE) {
        report(context, RULE_DWARF_UNSUPPORTED, place, "a unit is of the unknown type %#x",
               header.type);
    } else if (!is_address_size(encoding.address_size)) {
        report(context, RULE_DWARF_DAMAGED, place,
               "the addresses of a unit have %u bytes; expected 2, 4 or 8", encoding.address_size);
    } else if (header.abbreviations > tables.left) {
        report(context, RULE_DWARF_DAMAGED, place,
               "the abbreviations of a unit lie outside .debug_abbrev");
    } else {
        *unit = (struct unit){.start = place - section_start,
                              .end = rest->offset - section_start,
                              .encoding = encoding};
        return spend_work(context, WORK_PER_UNIT) &&
               take_abbreviations(context, known, tables, header.abbreviations, encoding,
                                  &unit->abbreviations);
    }
    return false;
}
