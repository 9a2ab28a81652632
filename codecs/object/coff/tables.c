/* The symbols, strings and debug directory of a COFF file. */
#include "codecs/object/coff/coff.h"

enum { TYPE_FUNCTION = 2, DEBUG_ENTRY_SIZE = 28, DEBUG_CODEVIEW = 2, GUID_SIZE = 16 };

static size_t symbol_size(const struct coff_file *coff)
{
    return coff->is_big ? 20 : 18;
}

static struct file_range symbol_table(const struct coff_file *coff)
{
    const uint64_t count = coff->symbols_offset != 0 ? coff->symbol_count : 0;
    return (struct file_range){"symbol table", coff->symbols_offset, count * symbol_size(coff),
                               coff->symbols_at, NULL};
}

bool coff_take_strings(struct context *context, const struct object *object, struct reader *strings)
{
    const struct file_range symbols = symbol_table(coff_of(object));
    struct file_range range = {"string table", symbols.offset + symbols.size,
                               symbols.offset != 0 ? 4 : 0, symbols.stated_at, NULL};
    if (!object_take_range(context, object, range, strings)) {
        return false;
    }
    range.size = read_u32(strings); /* which counts itself */
    return object_take_range(context, object, range, strings);
}

static struct reader read_symbol_name(struct reader field, struct reader strings)
{
    struct reader offset = field;
    return until_zero(read_u32(&offset) == 0 ? reader_from(strings, read_u32(&offset)) : field);
}

bool coff_read_symbols(struct context *context, const struct object *object,
                       struct object_symbols *symbols)
{
    const struct coff_file *coff = coff_of(object);
    struct reader table;
    struct reader strings;
    now_at(context, 0, "symbols");
    bool sound = object_take_range(context, object, symbol_table(coff), &table) &&
                 coff_take_strings(context, object, &strings);
    while (sound && table.left > 0) {
        const struct reader name = read_span(&table, COFF_NAME_SIZE);
        const uint32_t value = read_u32(&table);
        const uint64_t section = read_uint(&table, coff->is_big ? 4 : 2);
        const uint16_t type = read_u16(&table);
        read_u8(&table); /* the storage class */
        read_array(&table, read_u8(&table), symbol_size(coff));
        if (type >> 4 == TYPE_FUNCTION && section > 0 && section <= object->section_count) {
            const struct object_symbol symbol = {object->sections[section - 1].address + value, 0};
            sound = object_add_prefixed_function(context, symbols, read_symbol_name(name, strings),
                                                 symbol);
        }
    }
    return sound;
}

/* An empty range if no section holds the directory. */
static struct file_range locate_debug_directory(const struct object *object)
{
    struct reader entry = coff_of(object)->debug_directory;
    struct file_range range = {.name = "debug directory", .stated_at = entry.offset};
    const uint64_t address = coff_of(object)->image_base + read_u32(&entry);
    const uint32_t size = read_u32(&entry);
    for (size_t i = 0; i < object->section_count; i++) {
        const struct object_section *section = &object->sections[i];
        if (section->is_stored && address - section->address < section->size) {
            range.offset = section->offset + (address - section->address);
            range.size = size;
        }
    }
    return range;
}

/* The runtime takes for a build id the GUID by which a debugger finds the PDB file. */
bool coff_read_identity(struct context *context, const struct object *object,
                        struct object_identity *identity)
{
    struct reader directory;
    now_at(context, 0, "debug_directory");
    bool sound = object_take_range(context, object, locate_debug_directory(object), &directory);
    while (sound && directory.left >= DEBUG_ENTRY_SIZE && identity->build_id.size == 0) {
        read_span(&directory, 12); /* flags, time and version */
        const uint32_t type = read_u32(&directory);
        read_span(&directory, 8); /* the size and the address */
        struct file_range range = {
            .name = "CodeView record", .size = 4 + GUID_SIZE, .stated_at = directory.offset};
        range.offset = read_u32(&directory);
        struct reader record = {0};
        sound = type != DEBUG_CODEVIEW || object_take_range(context, object, range, &record);
        if (read_literal(&record, BYTES("RSDS"))) {
            identity->build_id = reader_bytes(record);
        }
    }
    return sound;
}
