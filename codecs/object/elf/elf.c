/* The ELF header and section table. */
#include "codecs/object/elf/elf.h"

enum { IDENT_SIZE = 16, CLASS_AT = 4, TYPE_OBJECT = 1, INDEX_IS_ELSEWHERE = 0xffff };
enum { SECTION_NULL = 0, SECTION_STRINGS = 3, SECTION_NO_BITS = 8, FLAG_COMPRESSED = 0x800 };

bool elf_fetch(struct context *context, const struct elf_file *elf, struct elf_range range,
               struct reader *bytes)
{
    const struct profcheck_source *source = &context->source;
    const uint64_t present = range.offset < source->size ? source->size - range.offset : 0;
    if (range.size > present) {
        report(context, RULE_TRUNCATED, range.stated_at,
               "the file ends in the %s: %ju bytes present, %ju needed", range.name, present,
               range.size);
        return false;
    }
    /* Sections can overlap, so each fetch is charged. */
    if (!spend_work(context, range.size)) {
        return false;
    }
    if (!source->read) {
        *bytes =
            reader_slice(file_reader(context), range.size > 0 ? range.offset : 0, range.size, 1);
    } else {
        uint8_t *copy = arena_alloc(&context->kept, range.size, 1);
        if (!copy) {
            return false;
        }
        if (range.size > 0 &&
            !source->read(source->state, range.offset, copy, (size_t)range.size)) {
            report(context, RULE_UNREADABLE, range.offset, "the %s could not be read", range.name);
            return false;
        }
        *bytes = reader_over((struct bytes){copy, (size_t)range.size}, range.offset);
    }
    bytes->big_endian = elf->big_endian;
    return true;
}

bool elf_fetch_section(struct context *context, const struct elf_file *elf, size_t index,
                       struct reader *bytes)
{
    const struct elf_section *section = &elf->sections[index];
    const bool stored = section->type != SECTION_NO_BITS;
    const struct elf_range range = {"section", section->offset, stored ? section->size : 0,
                                    section->header_offset};
    now_at_item(context, 0, "sections", index);
    if (stored && section->offset > context->source.size) {
        report(context, RULE_ELF_SECTION_RANGE, section->header_offset,
               "a section starts at offset %ju, but the file has %ju bytes", section->offset,
               context->source.size);
        return false;
    }
    return elf_fetch(context, elf, range, bytes);
}

bool elf_fetch_strings(struct context *context, const struct elf_file *elf, size_t index,
                       struct reader *strings)
{
    if (!elf_fetch_section(context, elf, index, strings)) {
        return false;
    }
    const struct elf_section *section = &elf->sections[index];
    if (section->type != SECTION_STRINGS) {
        report(context, RULE_ELF_TABLE, section->header_offset + 4,
               "a table of names has the type %u; expected %d", section->type, SECTION_STRINGS);
        return false;
    }
    struct reader last = reader_from(*strings, strings->left - 1);
    if (!read_literal(&last, BYTES("\0"))) {
        report(context, RULE_ELF_TABLE, section->header_offset,
               "a table of names does not end in a zero byte");
        return false;
    }
    return true;
}

/* What the header says of the section table. */
struct table {
    uint64_t offset;
    uint64_t offset_at;
    uint64_t count;
    uint64_t names_index;
    uint64_t names_index_at;
};

static size_t section_header_size(const struct elf_file *elf)
{
    return 16 + 6 * (size_t)elf->pointer_size;
}

static bool read_identity(struct context *context, struct elf_file *elf)
{
    struct reader ident;
    if (!elf_fetch(context, elf, (struct elf_range){"ELF header", 0, IDENT_SIZE, 0}, &ident)) {
        return false;
    }
    read_span(&ident, CLASS_AT);
    const uint8_t width = read_u8(&ident);
    const uint8_t order = read_u8(&ident);
    const bool known_width = width == 1 || width == 2;
    if (!known_width || (order != 1 && order != 2)) {
        report(context, RULE_ELF_HEADER, CLASS_AT + (known_width ? 1 : 0),
               "the class is %u and the byte order %u; expected 1 or 2 for each", width, order);
        return false;
    }
    elf->pointer_size = width == 1 ? 4 : 8;
    elf->big_endian = order == 2;
    return true;
}

static bool read_header(struct context *context, struct elf_file *elf, struct table *table)
{
    const size_t pointer = elf->pointer_size;
    struct reader header;
    if (!elf_fetch(context, elf, (struct elf_range){"ELF header", 0, 40 + 3 * pointer, 0},
                   &header)) {
        return false;
    }
    read_span(&header, IDENT_SIZE);
    elf->is_object = read_u16(&header) == TYPE_OBJECT;
    elf->machine = read_u16(&header);
    read_span(&header, 4 + pointer); /* the version and the entry point */
    elf->segments_offset = read_uint(&header, pointer);
    table->offset_at = header.offset;
    table->offset = read_uint(&header, pointer);
    read_span(&header, 8); /* flags, and the sizes of this header and of a segment's */
    elf->segment_count = read_u16(&header);
    const uint16_t entry_size = read_u16(&header);
    if (table->offset != 0 && entry_size != section_header_size(elf)) {
        report(context, RULE_ELF_HEADER, header.offset - 2,
               "a section header takes %u bytes; expected %zu", entry_size,
               section_header_size(elf));
        return false;
    }
    table->count = read_u16(&header);
    table->names_index_at = header.offset;
    table->names_index = read_u16(&header);
    return true;
}

static struct elf_section read_section_header(const struct elf_file *elf, struct reader *table)
{
    const size_t pointer = elf->pointer_size;
    struct elf_section section = {.header_offset = table->offset};
    section.name = read_u32(table);
    section.type = read_u32(table);
    section.flags = read_uint(table, pointer);
    read_span(table, pointer); /* the address */
    section.offset = read_uint(table, pointer);
    section.size = read_uint(table, pointer);
    section.link = read_u32(table);
    section.info = read_u32(table);
    section.alignment = read_uint(table, pointer);
    section.entry_size = read_uint(table, pointer);
    return section;
}

static bool read_table(struct context *context, struct elf_file *elf, struct table *table)
{
    const size_t entry_size = section_header_size(elf);
    struct elf_range range = {"section table", table->offset, entry_size, table->offset_at};
    struct reader bytes;
    if (!elf_fetch(context, elf, range, &bytes)) {
        return false;
    }
    /* Numbers too large for the header are kept in the first entry. */
    const struct elf_section first = read_section_header(elf, &bytes);
    table->count = table->count != 0 ? table->count : first.size;
    if (table->names_index == INDEX_IS_ELSEWHERE) {
        table->names_index = first.link;
    }
    if (table->count > UINT32_MAX || table->names_index >= table->count) {
        report(context, RULE_ELF_HEADER, table->names_index_at,
               "the section names are in section %ju of %ju", table->names_index, table->count);
        return false;
    }
    range.size = table->count * entry_size;
    if (!elf_fetch(context, elf, range, &bytes)) {
        return false;
    }
    elf->sections = arena_alloc(&context->kept, table->count, sizeof *elf->sections);
    while (elf->sections && bytes.left > 0) {
        elf->sections[elf->section_count++] = read_section_header(elf, &bytes);
    }
    return elf->sections != NULL;
}

static bool check_range(struct context *context, const struct elf_file *elf,
                        const struct elf_section *section)
{
    const uint64_t size = context->source.size;
    if (section->type == SECTION_NULL || section->type == SECTION_NO_BITS || section->size == 0 ||
        (section->offset <= size && section->size <= size - section->offset)) {
        return true;
    }
    /* Nothing before the table was cut off, or the table would be gone too. */
    const bool may_be_cut = section->offset > section->header_offset && section->offset <= size;
    const uint64_t offset_at = section->header_offset + 8 + 2 * (uint64_t)elf->pointer_size;
    report(context, may_be_cut ? RULE_TRUNCATED : RULE_ELF_SECTION_RANGE,
           section->offset > size ? offset_at : offset_at + elf->pointer_size,
           "a section takes %ju bytes from offset %ju, but the file has %ju", section->size,
           section->offset, size);
    return false;
}

static bool take_if_probes(struct context *context, struct elf_file *elf, size_t index,
                           struct reader names)
{
    const struct elf_section *section = &elf->sections[index];
    struct reader name = reader_from(names, section->name);
    if (name.left == 0) {
        report(context, RULE_ELF_HEADER, section->header_offset,
               "a section's name is at byte %u of a table of %zu", section->name, names.left);
        return false;
    }
    struct probe_section found = {index, read_literal(&name, BYTES(".pseudo_probe_desc\0")), {0}};
    if ((!found.is_descriptors && !read_literal(&name, BYTES(".pseudo_probe\0"))) ||
        section->type == SECTION_NO_BITS) {
        return true;
    }
    if (section->flags & FLAG_COMPRESSED) {
        report(context, RULE_PROBE_COMPRESSED, section->header_offset + 8,
               "a probe section has the flag SHF_COMPRESSED");
        return false;
    }
    return elf_fetch_section(context, elf, index, &found.bytes) &&
           LIST_PUSH(&context->kept, &elf->probe_sections, found);
}

bool elf_open(struct context *context, struct elf_file *elf)
{
    *elf = (struct elf_file){.functions = key_map_in(&context->kept, context->hash_seed),
                             .relocations = key_map_in(&context->kept, context->hash_seed)};
    struct table table;
    now_at(context, 0, "header");
    if (!read_identity(context, elf) || !read_header(context, elf, &table)) {
        return false;
    }
    if (table.offset == 0) {
        return true;
    }
    if (!read_table(context, elf, &table)) {
        return false;
    }
    for (size_t i = 0; i < elf->section_count; i++) {
        now_at_item(context, 0, "sections", i);
        if (!check_range(context, elf, &elf->sections[i])) {
            return false;
        }
    }
    if (table.names_index == 0) {
        return true; /* no section has a name */
    }
    struct reader names;
    if (!elf_fetch_strings(context, elf, (size_t)table.names_index, &names)) {
        return false;
    }
    for (size_t i = 0; i < elf->section_count; i++) {
        now_at_item(context, 0, "sections", i);
        if (!take_if_probes(context, elf, i, names)) {
            return false;
        }
    }
    return true;
}
