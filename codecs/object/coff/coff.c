/* The headers and section table of a COFF object or PE image. */
#include "codecs/object/coff/coff.h"

#include "codecs/fields/text.h"

#define BIG_OBJECT_START BYTES("\0\0\xff\xff\2\0")
#define BIG_OBJECT_CLASS BYTES("\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8")

enum { HEADER_SIZE = 20, OPTIONAL_SIZE_AT = 16, SECTION_SIZE = 40 };
enum { DOS_HEADER_SIZE = 64, PE_OFFSET_AT = 60, PE32_PLUS = 0x20b, DEBUG_DIRECTORY = 6 };
enum { BIG_HEADER_SIZE = 56, BIG_CLASS_AT = 12, BIG_COUNTS_AT = 44 };

/* 0 for a machine that LLVM does not write COFF for. */
static uint8_t pointer_size_of(uint16_t machine)
{
    switch (machine) {
    case 0x14c: /* x86 */
    case 0x166: /* MIPS */
    case 0x1c4: /* ARM */
        return 4;
    case 0x8664: /* x86-64 */
    case 0xaa64: /* ARM64 */
    case 0xa641: /* ARM64EC */
    case 0xa64e: /* ARM64X */
        return 8;
    default:
        return 0;
    }
}

/* Text can start with the same two letters, but has no zero bytes. */
static bool is_image(struct bytes start)
{
    return bytes_start_with(start, BYTES("MZ")) &&
           bytes_contain(bytes_prefix(start, DOS_HEADER_SIZE), 0);
}

static bool is_big_object(struct bytes start)
{
    struct reader class = reader_from(reader_over(start, 0), BIG_CLASS_AT);
    return bytes_start_with(start, BIG_OBJECT_START) && read_literal(&class, BIG_OBJECT_CLASS);
}

/* An object has no magic but its machine, and no optional header. */
static bool detect_coff(struct bytes start)
{
    struct reader header = reader_over(start, 0);
    struct reader optional_size = reader_from(header, OPTIONAL_SIZE_AT);
    return is_image(start) || is_big_object(start) ||
           (pointer_size_of(read_u16(&header)) != 0 && read_u16(&optional_size) == 0 &&
            !optional_size.failed);
}

static bool take_part(struct context *context, const struct object *object, const char *name,
                      uint64_t offset, uint64_t size, struct reader *part)
{
    const uint64_t place = object->start + (offset < object->size ? offset : 0);
    return object_take_range(context, object, (struct file_range){name, offset, size, place, NULL},
                             part);
}

static void read_symbol_fields(struct reader *header, struct coff_file *coff)
{
    coff->symbols_at = header->offset;
    coff->symbols_offset = read_u32(header);
    coff->symbol_count = read_u32(header);
}

static void read_optional_header(struct reader header, struct object *object,
                                 struct coff_file *coff)
{
    const bool is_wide = read_u16(&header) == PE32_PLUS;
    object->pointer_size = is_wide ? 8 : 4;
    read_span(&header, is_wide ? 22 : 26); /* sizes and the entry point */
    coff->image_base = read_uint(&header, object->pointer_size);
    read_span(&header, is_wide ? 76 : 60); /* versions, and sizes of the stack and heap */
    if (read_u32(&header) > DEBUG_DIRECTORY) {
        coff->debug_directory = reader_slice(header, (uint64_t)8 * DEBUG_DIRECTORY, 1, 8);
    }
}

/* Each of these three says where the section table is. */
static bool take_header(struct context *context, struct object *object, struct coff_file *coff,
                        uint64_t offset, struct file_range *table)
{
    struct reader header;
    struct reader optional;
    if (!take_part(context, object, "COFF header", offset, HEADER_SIZE, &header)) {
        return false;
    }
    coff->machine = read_u16(&header);
    object->pointer_size = pointer_size_of(coff->machine);
    table->stated_at = header.offset;
    table->size = read_u16(&header) * (uint64_t)SECTION_SIZE;
    read_u32(&header); /* the time */
    read_symbol_fields(&header, coff);
    const uint16_t optional_size = read_u16(&header);
    table->offset = offset + HEADER_SIZE + optional_size;
    if (!take_part(context, object, "optional header", offset + HEADER_SIZE, optional_size,
                   &optional)) {
        return false;
    }
    if (!object->is_relocatable) {
        read_optional_header(optional, object, coff);
    }
    return true;
}

static bool take_image_header(struct context *context, struct object *object,
                              struct coff_file *coff, struct file_range *table)
{
    struct reader bytes;
    if (!take_part(context, object, "DOS header", 0, DOS_HEADER_SIZE, &bytes)) {
        return false;
    }
    read_span(&bytes, PE_OFFSET_AT);
    const uint64_t offset = read_u32(&bytes);
    if (!take_part(context, object, "PE signature", offset, 4, &bytes)) {
        return false;
    }
    if (!read_literal(&bytes, BYTES("PE\0\0"))) {
        report(context, RULE_OBJECT_TABLE, object->start + PE_OFFSET_AT,
               "the DOS header points at offset %" PRIu64 ", where there is no PE signature",
               offset);
        return false;
    }
    return take_header(context, object, coff, offset + 4, table);
}

static bool take_big_header(struct context *context, struct object *object, struct coff_file *coff,
                            struct file_range *table)
{
    struct reader header;
    if (!take_part(context, object, "COFF header", 0, BIG_HEADER_SIZE, &header)) {
        return false;
    }
    struct reader machine = reader_from(header, BIG_OBJECT_START.size);
    coff->machine = read_u16(&machine);
    coff->is_big = true;
    object->pointer_size = pointer_size_of(coff->machine) == 4 ? 4 : 8;
    read_span(&header, BIG_COUNTS_AT);
    table->offset = BIG_HEADER_SIZE;
    table->stated_at = header.offset;
    table->size = read_u32(&header) * (uint64_t)SECTION_SIZE;
    read_symbol_fields(&header, coff);
    return true;
}

/* An offset too large for seven decimal digits. */
static bool parse_base_64(struct reader digits, uint64_t *value)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (*value = 0; digits.left > 0;) {
        const char *digit = strchr(alphabet, read_u8(&digits));
        if (!digit) {
            return false;
        }
        *value = *value * 64 + (uint64_t)(digit - alphabet);
    }
    return true;
}

/* The strings are read when the first long name needs them. */
static bool take_name(struct context *context, const struct object *object, struct reader name,
                      struct reader *strings, struct object_section *section)
{
    if (read_if(&name, '/')) {
        uint64_t start = 0;
        if (strings->left == 0 && !coff_take_strings(context, object, strings)) {
            return false;
        }
        const bool is_number =
            read_if(&name, '/') ? parse_base_64(name, &start) : parse_number(name, DECIMAL, &start);
        if (!is_number || start >= strings->left) {
            report(context, RULE_OBJECT_TABLE, section->header_offset,
                   "a section's long name is not among the %zu bytes of the string table",
                   strings->left);
            return false;
        }
        name = section_name_at(*strings, start);
    }
    bool has_suffix = false;
    section->name = reader_bytes(read_until(&name, '$', &has_suffix));
    return true;
}

static void read_extent(const struct object *object, struct reader entry,
                        struct object_section *section)
{
    const uint32_t loaded_size = read_u32(&entry);
    section->address = coff_of(object)->image_base + read_u32(&entry);
    section->size = read_u32(&entry);
    section->offset = read_u32(&entry);
    section->is_stored = section->offset != 0;
    /* An image rounds the stored size up. */
    if (!object->is_relocatable && (loaded_size < section->size || !section->is_stored)) {
        section->size = loaded_size;
    }
}

static bool take_sections(struct context *context, struct object *object, struct file_range range)
{
    struct reader table;
    struct reader strings = {0};
    section_list sections = {0};
    bool sound = object_take_range(context, object, range, &table);
    while (sound && table.left > 0) {
        struct reader entry = read_span(&table, SECTION_SIZE);
        struct object_section section = {.header_offset = entry.offset};
        const struct reader name = padded_name(read_span(&entry, COFF_NAME_SIZE));
        read_extent(object, entry, &section);
        now_at_item(context, 0, "sections", sections.count);
        sound = take_name(context, object, name, &strings, &section) &&
                LIST_PUSH(context->kept, &sections, section);
    }
    return sound && object_adopt_sections(context, object, sections);
}

static bool open_coff(struct context *context, struct object *object)
{
    struct coff_file *coff = arena_alloc(context->kept, 1, sizeof *coff);
    struct file_range table = {.name = "section table"};
    struct reader start;
    object->native = coff;
    if (!coff || !object_take_some(context, object, 0, DOS_HEADER_SIZE, &start)) {
        return false;
    }
    object->is_relocatable = !is_image(reader_bytes(start));
    bool sound = false;
    if (!object->is_relocatable) {
        sound = take_image_header(context, object, coff, &table);
    } else if (is_big_object(reader_bytes(start))) {
        sound = take_big_header(context, object, coff, &table);
    } else {
        sound = take_header(context, object, coff, 0, &table);
    }
    /* The file may have changed since it was detected. */
    object->pointer_size = object->pointer_size == 4 ? 4 : 8;
    return sound && take_sections(context, object, table);
}

const struct container coff_container = {
    .kind = CONTAINER_COFF,
    .title = "a COFF binary",
    .magic = "",
    .detect = detect_coff,
    .open = open_coff,
    .take_symbols = coff_take_symbols,
    .take_identity = coff_take_identity,
    .find_variables = coff_find_variables,
};
