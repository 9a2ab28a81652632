/* The ELF header and section table. */
#include "codecs/object/elf/elf.h"

enum { IDENT_SIZE = 16, CLASS_AT = 4, TYPE_OBJECT = 1, INDEX_IS_ELSEWHERE = 0xffff };
enum { SECTION_NULL = 0, SECTION_STRINGS = 3, SECTION_NO_BITS = 8, FLAG_COMPRESSED = 0x800 };

bool elf_take_strings(struct context *context, const struct object *object, size_t index,
                      struct reader *strings)
{
    if (!object_take_section(context, object, index, strings)) {
        return false;
    }
    const struct object_section *section = &object->sections[index];
    const uint32_t type = elf_of(object)->sections[index].type;
    if (type != SECTION_STRINGS) {
        report(context, RULE_ELF_TABLE, section->header_offset + 4,
               "a table of names has the type %u; expected %d", type, SECTION_STRINGS);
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

static size_t section_header_size(const struct object *object)
{
    return 16 + 6 * (size_t)object->pointer_size;
}

static struct file_range header_range(const struct object *object, uint64_t size)
{
    return (struct file_range){.name = "ELF header", .size = size, .stated_at = object->start};
}

static bool take_ident(struct context *context, struct object *object)
{
    struct reader ident;
    if (!object_take_range(context, object, header_range(object, IDENT_SIZE), &ident)) {
        return false;
    }
    read_span(&ident, CLASS_AT);
    const uint8_t width = read_u8(&ident);
    const uint8_t order = read_u8(&ident);
    const bool known_width = width == 1 || width == 2;
    if (!known_width || (order != 1 && order != 2)) {
        report(context, RULE_ELF_HEADER, object->start + CLASS_AT + (known_width ? 1 : 0),
               "the class is %u and the byte order %u; expected 1 or 2 for each", width, order);
        return false;
    }
    object->pointer_size = width == 1 ? 4 : 8;
    object->big_endian = order == 2;
    return true;
}

static enum data_model data_model_of(uint16_t machine)
{
    enum { MACHINE_68K = 4, MACHINE_AVR = 83, MACHINE_MSP430 = 105 };
    if (machine == MACHINE_AVR || machine == MACHINE_MSP430) {
        return DATA_16_BIT_POINTERS;
    }
    return machine == MACHINE_68K ? DATA_ALIGNED_TO_2 : DATA_USUAL;
}

static bool take_header(struct context *context, struct object *object, struct elf_file *elf,
                        struct table *table)
{
    const size_t pointer = object->pointer_size;
    struct reader header;
    if (!object_take_range(context, object, header_range(object, 40 + 3 * pointer), &header)) {
        return false;
    }
    read_span(&header, IDENT_SIZE);
    object->is_relocatable = read_u16(&header) == TYPE_OBJECT;
    elf->machine = read_u16(&header);
    object->data_model = data_model_of(elf->machine);
    read_span(&header, 4 + pointer); /* the version and the entry point */
    elf->segments_offset = read_uint(&header, pointer);
    table->offset_at = header.offset;
    table->offset = read_uint(&header, pointer);
    read_span(&header, 8); /* flags, and the sizes of this header and of a segment's */
    elf->segment_count = read_u16(&header);
    const uint16_t entry_size = read_u16(&header);
    if (table->offset != 0 && entry_size != section_header_size(object)) {
        report(context, RULE_ELF_HEADER, header.offset - 2,
               "a section header takes %u bytes; expected %zu", entry_size,
               section_header_size(object));
        return false;
    }
    table->count = read_u16(&header);
    table->names_index_at = header.offset;
    table->names_index = read_u16(&header);
    return true;
}

static struct object_section read_section_header(const struct object *object, struct reader *table,
                                                 struct elf_section *native)
{
    const size_t pointer = object->pointer_size;
    struct object_section section = {.header_offset = table->offset};
    native->name = read_u32(table);
    native->type = read_u32(table);
    section.is_stored = native->type != SECTION_NO_BITS;
    section.flags_offset = table->offset;
    section.is_compressed = (read_uint(table, pointer) & FLAG_COMPRESSED) != 0;
    section.address = read_uint(table, pointer);
    section.offset = read_uint(table, pointer);
    section.size = read_uint(table, pointer);
    native->link = read_u32(table);
    native->info = read_u32(table);
    native->alignment = read_uint(table, pointer);
    native->entry_size = read_uint(table, pointer);
    return section;
}

static bool take_table(struct context *context, struct object *object, struct elf_file *elf,
                       struct table *table)
{
    const size_t entry_size = section_header_size(object);
    struct file_range range = {"section table", table->offset, entry_size, table->offset_at, NULL};
    struct reader bytes;
    if (!object_take_range(context, object, range, &bytes)) {
        return false;
    }
    /* Numbers too large for the header are kept in the first entry. */
    struct elf_section first;
    const uint64_t first_size = read_section_header(object, &bytes, &first).size;
    table->count = table->count != 0 ? table->count : first_size;
    if (table->names_index == INDEX_IS_ELSEWHERE) {
        table->names_index = first.link;
    }
    if (table->count > UINT32_MAX || table->names_index >= table->count) {
        report(context, RULE_ELF_HEADER, table->names_index_at,
               "the section names are in section %" PRIu64 " of %" PRIu64, table->names_index,
               table->count);
        return false;
    }
    range.size = table->count * entry_size;
    if (!object_take_range(context, object, range, &bytes)) {
        return false;
    }
    elf->sections = arena_alloc(context->kept, table->count, sizeof *elf->sections);
    object->sections = arena_alloc(context->kept, table->count, sizeof *object->sections);
    if (!elf->sections || !object->sections) {
        return false;
    }
    for (size_t i = 0; bytes.left > 0; i = ++object->section_count) {
        object->sections[i] = read_section_header(object, &bytes, &elf->sections[i]);
    }
    return true;
}

static bool check_range(struct context *context, const struct object *object, size_t index)
{
    const struct object_section *section = &object->sections[index];
    const uint64_t size = object->size;
    if (elf_of(object)->sections[index].type == SECTION_NULL || !section->is_stored ||
        section->size == 0 ||
        (section->offset <= size && section->size <= size - section->offset)) {
        return true;
    }
    /* Nothing before the table was cut off, or the table would be gone too. */
    const bool may_be_cut =
        object->start == 0 && section->offset > section->header_offset && section->offset <= size;
    const uint64_t offset_at = section->header_offset + 8 + 2 * (uint64_t)object->pointer_size;
    report(context, may_be_cut ? RULE_TRUNCATED : RULE_ELF_SECTION_RANGE,
           section->offset > size ? offset_at : offset_at + object->pointer_size,
           "a section takes %" PRIu64 " bytes from offset %" PRIu64 ", but the file has %" PRIu64,
           section->size, section->offset, size);
    return false;
}

static bool name_sections(struct context *context, const struct object *object, size_t names_index)
{
    struct reader names;
    if (!elf_take_strings(context, object, names_index, &names)) {
        return false;
    }
    for (size_t i = 0; i < object->section_count; i++) {
        const uint32_t start = elf_of(object)->sections[i].name;
        if (start >= names.left) {
            now_at_item(context, 0, "sections", i);
            report(context, RULE_ELF_HEADER, object->sections[i].header_offset,
                   "a section's name is at byte %u of a table of %zu", start, names.left);
            return false;
        }
        object->sections[i].name = reader_bytes(section_name_at(names, start));
    }
    return true;
}

static bool open_elf(struct context *context, struct object *object)
{
    struct elf_file *elf = arena_alloc(context->kept, 1, sizeof *elf);
    struct table table;
    object->native = elf;
    if (!elf || !take_ident(context, object) || !take_header(context, object, elf, &table)) {
        return false;
    }
    if (table.offset == 0) {
        return true;
    }
    if (!take_table(context, object, elf, &table)) {
        return false;
    }
    for (size_t i = 0; i < object->section_count; i++) {
        now_at_item(context, 0, "sections", i);
        if (!check_range(context, object, i)) {
            return false;
        }
    }
    return table.names_index == 0 || name_sections(context, object, (size_t)table.names_index);
}

const struct container elf_container = {
    .kind = CONTAINER_ELF,
    .title = "an ELF binary",
    .magic = "\177ELF",
    .open = open_elf,
    .take_symbols = elf_take_symbols,
    .take_relocations = elf_take_relocations,
    .take_identity = elf_take_identity,
    .find_variables = elf_find_variables,
    .inflate = elf_inflate,
};
