/* The symbols and relocations that turn a probe's stored place into an address. */
#include "codecs/digest/name_hash.h"
#include "codecs/llvm/name_chunks.h"
#include "codecs/object/elf/elf.h"

enum { SECTION_SYMBOLS = 2, SECTION_RELA = 4, SECTION_REL = 9, SECTION_DYNAMIC_SYMBOLS = 11 };
enum { SYMBOL_FUNCTION = 2, SYMBOL_INDIRECT_FUNCTION = 10, UNDEFINED = 0, ABSOLUTE = 0xfff1 };
enum { MACHINE_MIPS = 8, MACHINE_ARM = 40 };

struct symbol_entry {
    uint64_t offset;
    uint32_t name;
    bool is_defined_function;
    struct elf_symbol symbol;
};

static struct symbol_entry read_symbol(const struct elf_file *elf, struct reader *table)
{
    struct symbol_entry entry = {.offset = table->offset};
    entry.name = read_u32(table);
    struct reader extent = read_span(table, elf->pointer_size == 4 ? 8 : 0);
    const unsigned type = read_u8(table) & 0xfU;
    read_u8(table); /* the visibility */
    const uint16_t section = read_u16(table);
    entry.is_defined_function =
        section != UNDEFINED && (type == SYMBOL_FUNCTION || type == SYMBOL_INDIRECT_FUNCTION);
    if (elf->pointer_size == 8) {
        extent = read_span(table, 16);
    }
    entry.symbol.address = read_uint(&extent, elf->pointer_size);
    entry.symbol.size = read_uint(&extent, elf->pointer_size);
    if (type == SYMBOL_FUNCTION && section != ABSOLUTE &&
        (elf->machine == MACHINE_ARM || elf->machine == MACHINE_MIPS)) {
        entry.symbol.address &= ~UINT64_C(1); /* that bit marks Thumb or microMIPS code */
    }
    return entry;
}

static bool fetch_table(struct context *context, const struct elf_file *elf, size_t index,
                        size_t entry_size, struct reader *table)
{
    if (!elf_fetch_section(context, elf, index, table)) {
        return false;
    }
    const struct elf_section *section = &elf->sections[index];
    if (section->entry_size != entry_size || table->left % entry_size != 0) {
        report(context, RULE_ELF_TABLE, section->header_offset,
               "the table takes %zu bytes in entries of %ju; expected whole entries of %zu",
               table->left, section->entry_size, entry_size);
        return false;
    }
    return true;
}

static bool name_function(struct context *context, struct elf_file *elf,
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
    return spend_work(context, WORK_PER_NAME + (uint64_t)name.size) &&
           key_map_add(&elf->functions, name_hash(name), elf->symbols.count) != NO_INDEX;
}

static bool read_symbol_table(struct context *context, struct elf_file *elf, size_t index)
{
    const struct elf_section *section = &elf->sections[index];
    if (section->link >= elf->section_count) {
        now_at_item(context, 0, "sections", index);
        report(context, RULE_ELF_TABLE, section->header_offset,
               "the symbols' names are in section %u of %zu", section->link, elf->section_count);
        return false;
    }
    struct reader names;
    struct reader table;
    if (!elf_fetch_strings(context, elf, section->link, &names) ||
        !fetch_table(context, elf, index, 8 + 2 * (size_t)elf->pointer_size, &table)) {
        return false;
    }
    while (table.left > 0) {
        const struct symbol_entry entry = read_symbol(elf, &table);
        if ((entry.is_defined_function && !name_function(context, elf, &entry, names)) ||
            !LIST_PUSH(&context->kept, &elf->symbols, entry.symbol)) {
            return false;
        }
    }
    return true;
}

static bool read_relocations(struct context *context, struct elf_file *elf, size_t index)
{
    const struct elf_section *section = &elf->sections[index];
    const size_t pointer = elf->pointer_size;
    const bool has_addends = section->type == SECTION_RELA;
    struct reader table;
    if (!fetch_table(context, elf, index, (has_addends ? 3 : 2) * pointer, &table)) {
        return false;
    }
    while (table.left > 0) {
        const uint64_t place = elf->sections[section->info].offset + read_uint(&table, pointer);
        const uint64_t info_at = table.offset;
        const uint64_t symbol = read_uint(&table, pointer) >> (pointer == 8 ? 32 : 8);
        const uint64_t addend = has_addends ? read_uint(&table, pointer) : 0;
        if (symbol >= elf->symbols.count) {
            report(context, RULE_ELF_TABLE, info_at, "a relocation names symbol %ju of %zu", symbol,
                   elf->symbols.count);
            return false;
        }
        if (key_map_add(&elf->relocations, place, elf->addends.count) == NO_INDEX ||
            !LIST_PUSH(&context->kept, &elf->addends,
                       elf->symbols.items[symbol].address + addend)) {
            return false;
        }
    }
    return true;
}

static bool read_probe_relocations(struct context *context, struct elf_file *elf)
{
    bool *has_probes = arena_alloc(&context->scratch, elf->section_count, sizeof *has_probes);
    if (!has_probes) {
        return false;
    }
    for (size_t i = 0; i < elf->probe_sections.count; i++) {
        has_probes[elf->probe_sections.items[i].index] =
            !elf->probe_sections.items[i].is_descriptors;
    }
    for (size_t i = 0; i < elf->section_count; i++) {
        const struct elf_section *section = &elf->sections[i];
        if ((section->type == SECTION_RELA || section->type == SECTION_REL) &&
            section->info < elf->section_count && has_probes[section->info] &&
            !read_relocations(context, elf, i)) {
            return false;
        }
    }
    return true;
}

static size_t find_section(const struct elf_file *elf, uint32_t type)
{
    for (size_t i = 0; i < elf->section_count; i++) {
        if (elf->sections[i].type == type) {
            return i;
        }
    }
    return NO_INDEX;
}

bool elf_read_symbols(struct context *context, struct elf_file *elf)
{
    size_t index = find_section(elf, SECTION_SYMBOLS);
    if (index == NO_INDEX) {
        index = find_section(elf, SECTION_DYNAMIC_SYMBOLS);
    }
    return (index == NO_INDEX || read_symbol_table(context, elf, index)) &&
           (!elf->is_object || read_probe_relocations(context, elf));
}
