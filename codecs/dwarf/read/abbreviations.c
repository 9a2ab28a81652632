#include "codecs/dwarf/read/abbreviations.h"

#include <stdlib.h>

/* Tables may overlap, so a byte can be decoded many times. */
enum { WORK_PER_BYTE = 16 };

static enum attribute attribute_named(uint64_t name)
{
    switch (name) {
    case 0x02:
        return AT_LOCATION;
    case 0x03:
        return AT_NAME;
    case 0x10:
        return AT_LINE_TABLE;
    case 0x11:
        return AT_LOW_PC;
    case 0x12:
        return AT_HIGH_PC;
    case 0x1c:
        return AT_CONST_VALUE;
    case 0x31:
        return AT_ABSTRACT_ORIGIN;
    case 0x3b:
        return AT_DECL_LINE;
    case 0x47:
        return AT_SPECIFICATION;
    case 0x52:
        return AT_ENTRY_PC;
    case 0x55:
        return AT_RANGES;
    case 0x57:
        return AT_CALL_COLUMN;
    case 0x59:
        return AT_CALL_LINE;
    case 0x6e:
    case 0x2007: /* MIPS's, before DWARF 4 */
        return AT_LINKAGE_NAME;
    case 0x72:
        return AT_STRINGS_BASE;
    case 0x73:
    case 0x2133: /* GNU's, before DWARF 5 */
        return AT_ADDRESSES_BASE;
    case 0x74:
        return AT_RANGES_BASE;
    case 0x76:
    case 0x2130: /* likewise */
        return AT_SPLIT_FILE;
    default:
        return AT_UNWANTED;
    }
}

/* Of two attributes with one name the first counts, as in LLVM. */
static bool add_attribute(struct arena *arena, struct abbreviations *known,
                          struct abbreviation *abbreviation, struct attribute_step step)
{
    if (step.attribute != AT_UNWANTED && (abbreviation->present >> step.attribute & 1) == 0) {
        abbreviation->present |= 1U << step.attribute;
    } else if ((step.form.storage == STORED_FIXED || step.form.storage == STORED_IN_ABBREVIATION) &&
               step.form.width <= UINT32_MAX - abbreviation->skipped) {
        abbreviation->skipped += step.form.width;
        return true;
    } else {
        step.attribute = AT_UNWANTED;
    }
    step.skipped = abbreviation->skipped;
    abbreviation->skipped = 0;
    abbreviation->steps.count++;
    return LIST_PUSH(arena, &known->steps, step);
}

/* What follows the code. False if it is malformed, or memory has run out. */
static bool read_abbreviation(struct arena *arena, struct abbreviations *known,
                              struct reader *table, uint64_t code, struct debug_encoding encoding)
{
    struct abbreviation abbreviation = {.code = code, .steps.first = known->steps.count};
    abbreviation.tag = read_uleb128(table);
    const uint8_t children = read_u8(table);
    abbreviation.has_children = children == 1;
    for (;;) {
        const uint64_t name = read_uleb128(table);
        const uint64_t form = read_uleb128(table);
        if (name == 0 || form == 0) {
            return name == form && !table->failed && abbreviation.tag != 0 && children <= 1 &&
                   LIST_PUSH(arena, &known->all, abbreviation);
        }
        struct attribute_step step = {.operand = form,
                                      .form = describe_form(form, encoding),
                                      .attribute = (uint8_t)attribute_named(name)};
        if (step.form.storage == STORED_IN_ABBREVIATION) {
            step.operand = (uint64_t)read_sleb128(table);
        }
        if (!add_attribute(arena, known, &abbreviation, step)) {
            return false;
        }
    }
}

static int compare_codes(const void *left, const void *right)
{
    return compare_u64(((const struct abbreviation *)left)->code,
                       ((const struct abbreviation *)right)->code);
}

static bool codes_ascend(const struct abbreviations *known, struct item_run table)
{
    for (size_t i = table.first + 1; i < table.first + table.count; i++) {
        if (known->all.items[i - 1].code >= known->all.items[i].code) {
            return false;
        }
    }
    return true;
}

/* A table ends with the code 0, or with the section. */
static bool take_table(struct context *context, struct abbreviations *known, struct reader bytes,
                       struct debug_encoding encoding, struct item_run *table)
{
    const uint64_t start = bytes.offset;
    table->first = known->all.count;
    while (bytes.left > 0) {
        const uint64_t place = bytes.offset;
        const uint64_t code = read_uleb128(&bytes);
        if (code == 0 && !bytes.failed) {
            break;
        }
        if (!read_abbreviation(context->arena, known, &bytes, code, encoding)) {
            report(context, RULE_DWARF_DAMAGED, place, "an abbreviation is malformed");
            return false;
        }
        if (!spend_work(context, WORK_PER_BYTE * (bytes.offset - place))) {
            return false;
        }
    }
    table->count = known->all.count - table->first;
    if (codes_ascend(known, *table)) {
        return true;
    }
    sort_items(&known->all.items[table->first], table->count, sizeof *known->all.items,
               compare_codes);
    if (!codes_ascend(known, *table)) {
        report(context, RULE_DWARF_DAMAGED, start, "two abbreviations of a table have one code");
        return false;
    }
    return true;
}

/* The steps depend on the widths of the forms, so a table is known by those too. */
static uint64_t table_key(uint64_t offset, struct debug_encoding encoding)
{
    return offset << 6 | (uint64_t)encoding.address_size << 2 |
           (encoding.offset_size == 8 ? 2U : 0U) | (encoding.version == 2 ? 1U : 0U);
}

bool take_abbreviations(struct context *context, struct abbreviations *known, struct reader section,
                        uint64_t offset, struct debug_encoding encoding, struct item_run *table)
{
    const size_t index =
        key_map_add(&known->tables_by_key, table_key(offset, encoding), known->tables.count);
    if (index < known->tables.count) {
        *table = known->tables.items[index];
        return true;
    }
    return index != NO_INDEX &&
           take_table(context, known, reader_from(section, offset), encoding, table) &&
           LIST_PUSH(context->arena, &known->tables, *table);
}

const struct abbreviation *find_abbreviation(const struct abbreviations *known,
                                             struct item_run table, uint64_t code)
{
    if (table.count == 0) {
        return NULL;
    }
    const struct abbreviation *first = &known->all.items[table.first];
    /* Compilers number them from 1. */
    if (code - 1 < table.count && first[code - 1].code == code) {
        return &first[code - 1];
    }
    return bsearch(&(struct abbreviation){.code = code}, first, table.count, sizeof *first,
                   compare_codes);
}
