#include "fuzz/scenario/image.h"

#define MACH_O_BASE UINT64_C(0x100000000)

enum { PAGE = 4096 };

void begin_section(struct image *image, const char *in_mach_o, const char *in_coff)
{
    if (image->sections.count > 0) {
        struct image_section *last = &image->sections.items[image->sections.count - 1];
        last->size = image->data.size - last->start;
    }
    write_padding(&image->data, 0);
    const struct image_section section = {image->is_mach_o ? in_mach_o : in_coff, image->data.size,
                                          0};
    (void)(section.name && LIST_PUSH(image->data.arena, &image->sections, section));
}

void add_symbol(struct image *image, const char *name, bool is_function)
{
    (void)LIST_PUSH(
        image->data.arena, &image->symbols,
        (struct image_symbol){name, image->sections.count - 1, image->data.size, is_function});
}

struct image image_of(struct scenario *scenario, const struct program *program, bool is_mach_o)
{
    struct image image = {.scenario = scenario,
                          .is_mach_o = is_mach_o,
                          .pointer_size = !is_mach_o && one_in(scenario, 2) ? 4 : 8,
                          .data = writer_in(scenario->arena)};
    begin_section(&image, "__text", ".text");
    for (size_t i = 0; i < program->count; i++) {
        add_symbol(&image, program->functions[i].name, true);
        write_zeros(&image.data, CODE_SIZE);
    }
    /* This moves the later sections over the edge of a page. */
    write_zeros(&image.data, 16 * (uint64_t)choose(scenario, 256));
    return image;
}

/* In Mach-O the headers have the first page. */
uint64_t address_in(const struct image *image, size_t place)
{
    return image->is_mach_o ? MACH_O_BASE + PAGE + place : place;
}

void write_pointer(struct image *image, size_t place)
{
    (void)LIST_PUSH(image->data.arena, &image->pointers, image->data.size);
    write_uint(&image->data, address_in(image, place), image->pointer_size);
}

static void write_padded(struct writer *file, const char *text, size_t size)
{
    write_string(file, text);
    write_zeros(file, size - strlen(text));
}

#define WRITE_EACH(file, width, ...) \
    write_each(file, width, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

static void write_each(struct writer *file, size_t width, const uint64_t *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        write_uint(file, fields[i], width);
    }
}

/* Gives the string's offset. */
static size_t add_string(struct writer *strings, const char *prefix, const char *text)
{
    const size_t offset = strings->size;
    write_string(strings, prefix);
    write_string(strings, text);
    write_u8(strings, 0);
    return offset;
}

/* ---- COFF ---- */

enum { SHORT_NAME = 8, CLASS_EXTERNAL = 2, CLASS_STATIC = 3, TYPE_FUNCTION = 0x20 };

struct coff_symbols {
    struct writer entries;
    struct writer strings;
    size_t section_width;
};

static void write_coff_name(struct coff_symbols *table, const char *prefix, const char *name)
{
    if (strlen(prefix) + strlen(name) <= SHORT_NAME) {
        write_string(&table->entries, prefix);
        write_padded(&table->entries, name, SHORT_NAME - strlen(prefix));
    } else {
        WRITE_EACH(&table->entries, 4, 0, add_string(&table->strings, prefix, name));
    }
}

/* What follows the name. A `section` of 0 leaves the symbol undefined. */
static void write_coff_symbol(struct coff_symbols *table, size_t value, size_t section,
                              bool is_function, uint8_t auxiliaries)
{
    write_u32(&table->entries, (uint32_t)value);
    write_uint(&table->entries, section, table->section_width);
    write_uint(&table->entries, is_function ? TYPE_FUNCTION : 0, 2);
    WRITE_EACH(&table->entries, 1, auxiliaries > 0 ? CLASS_STATIC : CLASS_EXTERNAL, auxiliaries);
}

/* A symbol may come after two that must not be taken for it: one that is undefined, and an
 * auxiliary entry with the bytes of one that is elsewhere. */
static void write_coff_symbols(const struct image *image, struct coff_symbols *table)
{
    const char *prefix = image->pointer_size == 4 ? "_" : "";
    for (size_t i = 0; i < image->symbols.count; i++) {
        const struct image_symbol *symbol = &image->symbols.items[i];
        const size_t value = symbol->start - image->sections.items[symbol->section].start;
        const unsigned decoy = choose(image->scenario, 4);
        if (decoy == 1) {
            write_coff_name(table, "", ".text");
            write_coff_symbol(table, 0, 1, false, 1);
        }
        if (decoy == 1 || decoy == 2) {
            write_coff_name(table, prefix, symbol->name);
            write_coff_symbol(table, 1, decoy == 1, symbol->is_function, 0);
        }
        write_coff_name(table, prefix, symbol->name);
        write_coff_symbol(table, value, symbol->section + 1, symbol->is_function, 0);
    }
}

static void write_coff_section(struct writer *file, struct writer *strings,
                               const struct image_section *section, size_t data_at)
{
    enum { READABLE_DATA = 0x40000040 };
    char name[24];
    if (strlen(section->name) > SHORT_NAME) {
        snprintf(name, sizeof name, "/%zu", add_string(strings, "", section->name));
    }
    write_padded(file, strlen(section->name) > SHORT_NAME ? name : section->name, SHORT_NAME);
    WRITE_EACH(file, 4, 0, 0, section->size, data_at + section->start, 0, 0, 0, READABLE_DATA);
}

static void write_coff(const struct image *image, struct writer *file)
{
    enum { HEADER = 20, BIG_HEADER = 56, SECTION = 40, X86 = 0x14c, X86_64 = 0x8664 };
    const bool is_big = one_in(image->scenario, 2);
    struct coff_symbols table = {writer_in(file->arena), writer_in(file->arena), is_big ? 4 : 2};
    write_u32(&table.strings, 0);
    write_coff_symbols(image, &table);
    const uint64_t machine = image->pointer_size == 4 ? X86 : X86_64;
    const size_t data_at = (is_big ? BIG_HEADER : HEADER) + image->sections.count * SECTION;
    const size_t symbols_at = data_at + image->data.size;
    const size_t symbol_count = table.entries.size / (16 + table.section_width);
    if (is_big) {
        WRITE_EACH(file, 2, 0, UINT16_MAX, 2, machine, 0, 0);
        WRITE_EACH(file, 8, 0x4ba9baeed1baa1c7, 0xb8dca46af6fa20af, 0, 0);
        WRITE_EACH(file, 4, image->sections.count, symbols_at, symbol_count);
    } else {
        WRITE_EACH(file, 2, machine, image->sections.count);
        WRITE_EACH(file, 4, 0, symbols_at, symbol_count, 0);
    }
    for (size_t i = 0; i < image->sections.count; i++) {
        write_coff_section(file, &table.strings, &image->sections.items[i], data_at);
    }
    patch_uint(&table.strings, 0, table.strings.size, 4);
    write_bytes(file, writer_bytes(&image->data));
    write_bytes(file, writer_bytes(&table.entries));
    write_bytes(file, writer_bytes(&table.strings));
}

/* ---- Mach-O ---- */

/* One of Apple's DYLD_CHAINED_PTR_ formats. */
struct chain_format {
    uint16_t number;
    uint8_t stride;
    bool is_from_base;
};

/* Turns the pointers of each page into a chain, and writes where those start. */
static void write_fixups(struct image *image, struct writer *table)
{
    enum { STARTS_AT = 32, SEGMENTS = 3, ENTRY_AT = 16, ENTRY_HEAD = 22, NEXT_SHIFT = 51 };
    static const struct chain_format formats[] = {
        {2, 4, false}, {6, 4, true}, {1, 8, false}, {9, 8, true}, {12, 8, true}};
    const struct chain_format format = formats[choose(image->scenario, COUNT_OF(formats))];
    const size_t pages = (image->data.size + PAGE - 1) / PAGE;
    const size_t end = STARTS_AT + ENTRY_AT + ENTRY_HEAD + 2 * pages;
    WRITE_EACH(table, 4, 0, STARTS_AT, end, end, 0, 1, 0, 0);
    WRITE_EACH(table, 4, SEGMENTS, 0, ENTRY_AT, 0, ENTRY_HEAD + 2 * pages);
    WRITE_EACH(table, 2, PAGE, format.number);
    WRITE_EACH(table, 4, PAGE, 0, 0);
    write_uint(table, pages, 2);
    const size_t *pointers = image->pointers.items;
    for (size_t page = 0, i = 0; page < pages; page++) {
        const bool has_chain = i < image->pointers.count && pointers[i] / PAGE == page;
        write_uint(table, has_chain ? pointers[i] % PAGE : UINT16_MAX, 2);
        for (; i < image->pointers.count && pointers[i] / PAGE == page; i++) {
            struct reader field =
                reader_from(reader_over(writer_bytes(&image->data), 0), pointers[i]);
            const uint64_t target = read_u64(&field) - (format.is_from_base ? MACH_O_BASE : 0);
            const bool is_last = i + 1 == image->pointers.count || pointers[i + 1] / PAGE != page;
            const uint64_t next = is_last ? 0 : (pointers[i + 1] - pointers[i]) / format.stride;
            patch_uint(&image->data, pointers[i], target | next << NEXT_SHIFT, 8);
        }
    }
    write_padding(table, 0);
}

enum { SEGMENT_COMMAND = 72, SECTION_ENTRY = 80, NAME_SIZE = 16 };

static void write_segment(struct writer *file, const char *name, size_t offset, size_t size,
                          size_t sections)
{
    enum { LC_SEGMENT_64 = 0x19, READ_WRITE = 3 };
    WRITE_EACH(file, 4, LC_SEGMENT_64, SEGMENT_COMMAND + sections * SECTION_ENTRY);
    write_padded(file, name, NAME_SIZE);
    WRITE_EACH(file, 8, MACH_O_BASE + offset, size, offset, size);
    WRITE_EACH(file, 4, READ_WRITE, READ_WRITE, sections, 0);
}

static void write_mach_o(struct image *image, struct writer *file)
{
    enum { ARM64 = 0x100000c, EXECUTABLE = 2, LC_SYMTAB = 2, DEFINED_EXTERNAL = 0xf };
    struct writer fixups = writer_in(file->arena);
    struct writer symbols = writer_in(file->arena);
    struct writer strings = writer_in(file->arena);
    write_fixups(image, &fixups);
    write_u8(&strings, 0);
    for (size_t i = 0; i < image->symbols.count; i++) {
        const struct image_symbol *symbol = &image->symbols.items[i];
        write_u32(&symbols, (uint32_t)add_string(&strings, "_", symbol->name));
        WRITE_EACH(&symbols, 1, DEFINED_EXTERNAL, symbol->section + 1, 0, 0);
        write_u64(&symbols, address_in(image, symbol->start));
    }
    const size_t count = image->sections.count;
    const size_t fixups_at = PAGE + image->data.size;
    const size_t symbols_at = fixups_at + fixups.size;
    WRITE_EACH(file, 4, 0xfeedfacf, ARM64, 0, EXECUTABLE, 5,
               3 * (size_t)SEGMENT_COMMAND + count * SECTION_ENTRY + 24 + 16, 0, 0);
    write_segment(file, "__TEXT", 0, PAGE, 0);
    write_segment(file, "__DATA", PAGE, image->data.size, count);
    for (size_t i = 0; i < count; i++) {
        const struct image_section *section = &image->sections.items[i];
        write_padded(file, section->name, NAME_SIZE);
        write_padded(file, "__DATA", NAME_SIZE);
        WRITE_EACH(file, 8, address_in(image, section->start), section->size);
        WRITE_EACH(file, 4, PAGE + section->start, 3, 0, 0, 0, 0, 0, 0);
    }
    write_segment(file, "__LINKEDIT", fixups_at, fixups.size + symbols.size + strings.size, 0);
    WRITE_EACH(file, 4, LC_SYMTAB, 24, symbols_at, image->symbols.count, symbols_at + symbols.size,
               strings.size);
    WRITE_EACH(file, 4, 0x80000034 /* LC_DYLD_CHAINED_FIXUPS */, 16, fixups_at, fixups.size);
    write_zeros(file, PAGE - file->size);
    write_bytes(file, writer_bytes(&image->data));
    write_bytes(file, writer_bytes(&fixups));
    write_bytes(file, writer_bytes(&symbols));
    write_bytes(file, writer_bytes(&strings));
}

struct bytes finish_image(struct image *image)
{
    struct writer file = writer_in(image->data.arena);
    begin_section(image, NULL, NULL);
    if (image->is_mach_o) {
        write_mach_o(image, &file);
    } else {
        write_coff(image, &file);
    }
    return writer_bytes(&file);
}

const profcheck_result *opened_binary(struct scenario *scenario, struct bytes file)
{
    const profcheck_result *binary = kept(scenario, binary_from(file.data, file.size, NULL));
    expect_valid(scenario, binary);
    return binary;
}
