/* The symbols and relocations that turn a stored place into an address. */
#include "codecs/object/elf/elf.h"

enum { SECTION_SYMBOLS = 2, SECTION_RELA = 4, SECTION_REL = 9, SECTION_DYNAMIC_SYMBOLS = 11 };
enum { SECTION_LONG_INDEXES = 18 };
enum { SYMBOL_FUNCTION = 2, SYMBOL_INDIRECT_FUNCTION = 10 };
enum {
    UNDEFINED = 0,
    FIRST_RESERVED = 0xff00,
    ABSOLUTE = 0xfff1,
    COMMON = 0xfff2,
    ELSEWHERE = 0xffff
};
enum { MACHINE_MIPS = 8, MACHINE_ARM = 40 };

struct symbol_entry {
    uint64_t offset;
    uint32_t name;
    uint16_t section;
    bool is_defined_function;
    struct object_symbol symbol;
};

static struct symbol_entry read_symbol(const struct object *object, struct reader *table)
{
    struct symbol_entry entry = {.offset = table->offset};
    entry.name = read_u32(table);
    struct reader extent = read_span(table, object->pointer_size == 4 ? 8 : 0);
    const unsigned type = read_u8(table) & 0xfU;
    read_u8(table); /* the visibility */
    const uint16_t section = entry.section = read_u16(table);
    entry.is_defined_function =
        section != UNDEFINED && (type == SYMBOL_FUNCTION || type == SYMBOL_INDIRECT_FUNCTION);
    if (object->pointer_size == 8) {
        extent = read_span(table, 16);
    }
    entry.symbol.address = read_uint(&extent, object->pointer_size);
    entry.symbol.size = read_uint(&extent, object->pointer_size);
    if (type == SYMBOL_FUNCTION && section != ABSOLUTE &&
        (elf_of(object)->machine == MACHINE_ARM || elf_of(object)->machine == MACHINE_MIPS)) {
        entry.symbol.address &= ~UINT64_C(1); /* that bit marks Thumb or microMIPS code */
    }
    return entry;
}

static bool fetch_table(struct context *context, const struct object *object, size_t index,
                        size_t entry_size, struct reader *table)
{
    if (!object_take_section(context, object, index, table)) {
        return false;
    }
    const struct elf_section *section = &elf_of(object)->sections[index];
    if (section->entry_size != entry_size || table->left % entry_size != 0) {
        report(context, RULE_ELF_TABLE, object->sections[index].header_offset,
               "the table takes %zu bytes in entries of %" PRIu64 "; expected whole entries of %zu",
               table->left, section->entry_size, entry_size);
        return false;
    }
    return true;
}

static bool add_function(struct context *context, struct object_symbols *symbols,
                         const struct symbol_entry *entry, struct reader names)
{
    struct reader rest = reader_from(names, entry->name);
    bool terminated = false;
    const struct bytes name = reader_bytes(read_until(&rest, 0, &terminated));
    if (!terminated) {
        report(context, RULE_ELF_TABLE, entry->offset,
               "a symbol's name at byte %u does not end within the %zu of its table", entry->name,
               names.left);
        return false;
    }
    if (entry->section == COMMON) {
        report(context, RULE_ELF_TABLE, entry->offset,
               "a function's symbol is marked as common data, so it has no address");
        return false;
    }
    return object_add_function(context, symbols, name, entry->symbol);
}

static bool take_symbol_table(struct context *context, const struct object *object, size_t index,
                              struct reader *table, struct reader *names)
{
    const struct elf_section *section = &elf_of(object)->sections[index];
    if (section->link >= object->section_count) {
        now_at_item(context, 0, "sections", index);
        report(context, RULE_ELF_TABLE, object->sections[index].header_offset,
               "the symbols' names are in section %u of %zu", section->link, object->section_count);
        return false;
    }
    return elf_take_strings(context, object, section->link, names) &&
           fetch_table(context, object, index, 8 + 2 * (size_t)object->pointer_size, table);
}

static bool take_relocation_table(struct context *context, const struct object *object,
                                  size_t index, const struct object_symbols *symbols,
                                  struct object_relocations *relocations)
{
    const struct elf_section *section = &elf_of(object)->sections[index];
    const size_t pointer = object->pointer_size;
    const bool has_addends = section->type == SECTION_RELA;
    struct reader table;
    if (!fetch_table(context, object, index, (has_addends ? 3 : 2) * pointer, &table)) {
        return false;
    }
    while (table.left > 0) {
        const uint64_t place =
            object->start + object->sections[section->info].offset + read_uint(&table, pointer);
        const uint64_t info_at = table.offset;
        const uint64_t symbol = read_uint(&table, pointer) >> (pointer == 8 ? 32 : 8);
        const uint64_t addend = has_addends ? read_uint(&table, pointer) : 0;
        if (symbol >= symbols->all.count) {
            report(context, RULE_ELF_TABLE, info_at, "a relocation names symbol %" PRIu64 " of %zu",
                   symbol, symbols->all.count);
            return false;
        }
        if (key_map_add(&relocations->by_offset, place, relocations->addends.count) == NO_INDEX ||
            !LIST_PUSH(context->kept, &relocations->addends,
                       symbols->all.items[symbol].address + addend)) {
            return false;
        }
    }
    return true;
}

bool elf_take_relocations(struct context *context, const struct object *object,
                          const struct object_symbols *symbols, const bool *wanted,
                          struct object_relocations *relocations)
{
    for (size_t i = 0; i < object->section_count; i++) {
        const struct elf_section *section = &elf_of(object)->sections[i];
        if ((section->type == SECTION_RELA || section->type == SECTION_REL) &&
            section->info < object->section_count && wanted[section->info] &&
            !take_relocation_table(context, object, i, symbols, relocations)) {
            return false;
        }
    }
    return true;
}

static size_t find_section(const struct object *object, uint32_t type)
{
    for (size_t i = 0; i < object->section_count; i++) {
        if (elf_of(object)->sections[i].type == type) {
            return i;
        }
    }
    return NO_INDEX;
}

/* Both stay empty if the file has no symbols. */
static bool take_symbols(struct context *context, const struct object *object, struct reader *table,
                         struct reader *names)
{
    const size_t all = find_section(object, SECTION_SYMBOLS);
    const size_t dynamic = find_section(object, SECTION_DYNAMIC_SYMBOLS);
    *table = *names = (struct reader){0};
    /* LLVM looks at the dynamic ones even where it uses the others. A file of debug information
     * alone does not store them, but then gives their section another type. */
    return (dynamic == NO_INDEX || take_symbol_table(context, object, dynamic, table, names)) &&
           (all == NO_INDEX || take_symbol_table(context, object, all, table, names));
}

bool elf_take_symbols(struct context *context, const struct object *object,
                      struct object_symbols *symbols)
{
    struct reader table;
    struct reader names;
    bool sound = take_symbols(context, object, &table, &names);
    while (sound && table.left > 0) {
        const struct symbol_entry entry = read_symbol(object, &table);
        sound = entry.is_defined_function ? add_function(context, symbols, &entry, names)
                                          : LIST_PUSH(context->kept, &symbols->all, entry.symbol);
    }
    return sound;
}

/* The section numbers that are too large for the symbols' own field, one for each symbol. Only the
 * full symbol table has them. Empty if there are none. */
static bool take_long_indexes(struct context *context, const struct object *object,
                              struct reader *indexes)
{
    const size_t section = find_section(object, SECTION_LONG_INDEXES);
    *indexes = (struct reader){0};
    return section == NO_INDEX || object_take_section(context, object, section, indexes);
}

/* Passes over the symbols that have another size than the variables that are looked for, which
 * spares reading the rest of them. False at the end of the table. */
static bool skip_to_variable(const struct object *object, struct reader *table, size_t entry_size)
{
    const size_t low_byte = object->big_endian ? object->pointer_size - 1U : 0;
    const size_t size_at = 2 * (size_t)object->pointer_size + low_byte;
    size_t at = size_at;
    while (at < table->left && peek_at(table, at) != VARIABLE_SIZE) {
        at += entry_size;
    }
    read_span(table, at - size_at);
    return table->left > 0;
}

bool elf_find_variables(struct context *context, const struct object *object,
                        struct object_variables variables)
{
    struct reader table;
    struct reader names;
    struct reader long_indexes;
    if (!take_symbols(context, object, &table, &names) ||
        !take_long_indexes(context, object, &long_indexes)) {
        return false;
    }
    const size_t entry_size = 8 + 2 * (size_t)object->pointer_size;
    for (const size_t size = table.left; skip_to_variable(object, &table, entry_size);) {
        const uint64_t index = (size - table.left) / entry_size;
        const struct symbol_entry entry = read_symbol(object, &table);
        struct reader elsewhere = reader_from(long_indexes, 4 * index);
        const size_t section = entry.section == ELSEWHERE       ? read_u32(&elsewhere)
                               : entry.section < FIRST_RESERVED ? entry.section
                                                                : UNDEFINED;
        if (!entry.is_defined_function && section != UNDEFINED && section < object->section_count) {
            object_note_variable(variables, reader_from(names, entry.name), section,
                                 entry.symbol.address - object->sections[section].address);
        }
    }
    return true;
}
