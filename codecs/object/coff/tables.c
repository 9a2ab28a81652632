/* The symbols, strings and debug directory of a COFF file. */
#include "codecs/object/coff/coff.h"

enum { MACHINE_X86 = 0x14c };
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

struct symbols {
    struct reader entries;
    struct reader strings;
};

struct symbol_entry {
    struct reader name; /* and, for a long one, all that follows it */
    size_t section;     /* NO_INDEX if it is in none */
    uint32_t start;     /* in the section */
    bool is_function;
};

static bool take_symbols(struct context *context, const struct object *object,
                         struct symbols *table)
{
    now_at(context, 0, "symbols");
    return object_take_range(context, object, symbol_table(coff_of(object)), &table->entries) &&
           coff_take_strings(context, object, &table->strings);
}

static struct symbol_entry read_symbol(const struct object *object, struct symbols *table)
{
    const struct coff_file *coff = coff_of(object);
    struct reader *entries = &table->entries;
    struct symbol_entry entry = {.name = read_span(entries, COFF_NAME_SIZE)};
    struct reader long_name = entry.name;
    if (read_u32(&long_name) == 0) {
        entry.name = reader_from(table->strings, read_u32(&long_name));
    }
    entry.start = read_u32(entries);
    const uint64_t number = read_uint(entries, coff->is_big ? 4 : 2);
    entry.section = number > 0 && number <= object->section_count ? (size_t)number - 1 : NO_INDEX;
    entry.is_function = read_u16(entries) >> 4 == TYPE_FUNCTION;
    read_u8(entries); /* the storage class */
    read_array(entries, read_u8(entries), symbol_size(coff));
    return entry;
}

bool coff_take_symbols(struct context *context, const struct object *object,
                       struct object_symbols *symbols)
{
    struct symbols table;
    bool sound = take_symbols(context, object, &table);
    while (sound && table.entries.left > 0) {
        const struct symbol_entry entry = read_symbol(object, &table);
        if (entry.is_function && entry.section != NO_INDEX) {
            const uint64_t address = object->sections[entry.section].address + entry.start;
            sound = object_add_prefixed_function(context, symbols, until_zero(entry.name),
                                                 (struct object_symbol){address, 0});
        }
    }
    return sound;
}

bool coff_find_variables(struct context *context, const struct object *object,
                         struct object_variables variables)
{
    const bool has_prefix = coff_of(object)->machine == MACHINE_X86;
    struct symbols table;
    if (!take_symbols(context, object, &table)) {
        return false;
    }
    while (table.entries.left > 0) {
        struct symbol_entry entry = read_symbol(object, &table);
        if (entry.section != NO_INDEX && (!has_prefix || read_if(&entry.name, '_'))) {
            object_note_variable(variables, entry.name, entry.section, entry.start);
        }
    }
    return true;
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
bool coff_take_identity(struct context *context, const struct object *object,
                        struct object_identity *identity)
{
    struct reader directory;
    identity->lacks_debug_info = !object_has_section(object, BYTES(".debug_info"));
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
