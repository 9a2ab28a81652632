/* The load commands and symbols of a Mach-O file. */
#include "codecs/object/mach_o/mach_o.h"

#define MAGIC_32 UINT32_C(0xfeedface)
#define MAGIC_64 UINT32_C(0xfeedfacf)

#define LC_DYLD_CHAINED_FIXUPS UINT32_C(0x80000034)

enum { TYPE_OBJECT = 1, TYPE_DSYM = 10, COMMAND_HEADER_SIZE = 8, NAME_SIZE = 16, UUID_SIZE = 16 };
enum { LC_SEGMENT = 1, LC_SYMTAB = 2, LC_SEGMENT_64 = 0x19, LC_UUID = 0x1b };
enum { S_ZEROFILL = 1, S_GB_ZEROFILL = 0xc, S_THREAD_LOCAL_ZEROFILL = 0x12 };
enum { N_STAB = 0xe0, N_TYPE = 0x0e, N_SECT = 0x0e };

static bool is_magic(uint32_t word)
{
    return word == MAGIC_32 || word == MAGIC_64;
}

static bool detect_mach_o(struct bytes start)
{
    struct reader header = reader_over(start, 0);
    const uint32_t word = read_u32(&header);
    return is_magic(word) || is_magic(__builtin_bswap32(word));
}

static struct object_section read_section(const struct object *object, struct reader entry)
{
    struct object_section section = {.header_offset = entry.offset};
    section.name = reader_bytes(padded_name(read_span(&entry, NAME_SIZE)));
    read_span(&entry, NAME_SIZE); /* the segment's name */
    section.address = read_uint(&entry, object->pointer_size);
    section.size = read_uint(&entry, object->pointer_size);
    section.offset = read_u32(&entry);
    read_span(&entry, 12); /* the alignment and the relocations */
    section.flags_offset = entry.offset;
    const uint32_t type = read_u32(&entry) & 0xff;
    /* A .dSYM file lists the program's sections at offset 0. */
    section.is_stored = section.offset != 0 && type != S_ZEROFILL && type != S_GB_ZEROFILL &&
                        type != S_THREAD_LOCAL_ZEROFILL;
    return section;
}

/* A range that is stated as an offset and a count of entries. */
static struct file_range read_table_range(struct reader *command, const char *name,
                                          uint64_t entry_size)
{
    struct file_range range = {.name = name, .stated_at = command->offset};
    range.offset = read_u32(command);
    range.size = read_u32(command) * entry_size;
    return range;
}

/* What the load commands point at besides sections. LLVM refuses a file that lacks any of it. */
typedef LIST(struct file_range) range_list;

static struct file_range read_relocations(const struct object *object, struct reader section)
{
    enum { RELOCATION_SIZE = 8 };
    read_span(&section, 2 * (NAME_SIZE + (uint64_t)object->pointer_size) + 8);
    return read_table_range(&section, "relocations", RELOCATION_SIZE);
}

/* Fails the command if its sections do not fit. */
static bool read_segment(struct context *context, const struct object *object,
                         struct reader *command, struct mach_o_file *file, section_list *sections,
                         range_list *ranges)
{
    const size_t entry_size = object->pointer_size == 8 ? 80 : 68;
    struct mach_o_segment segment;
    read_span(command, NAME_SIZE);
    const uint64_t address = read_uint(command, object->pointer_size);
    read_span(command, object->pointer_size); /* the size in memory */
    const uint64_t stated_at = command->offset;
    segment.offset = read_uint(command, object->pointer_size);
    segment.stored_size = read_uint(command, object->pointer_size);
    if (segment.offset == 0 && segment.stored_size > 0) {
        file->image_base = address;
    }
    read_span(command, 8); /* the protection */
    const uint32_t count = read_u32(command);
    read_u32(command); /* the flags */
    for (struct reader table = read_array(command, count, entry_size); table.left > 0;) {
        const struct reader entry = read_span(&table, entry_size);
        if (!LIST_PUSH(context->kept, sections, read_section(object, entry)) ||
            !LIST_PUSH(context->arena, ranges, read_relocations(object, entry)) ||
            !LIST_PUSH(context->kept, &file->segment_of_section, (uint32_t)file->segments.count)) {
            return false;
        }
    }
    const struct file_range range = {"segment", segment.offset, segment.stored_size, stated_at,
                                     NULL};
    return LIST_PUSH(context->kept, &file->segments, segment) &&
           LIST_PUSH(context->arena, ranges, range);
}

static bool take_command(struct context *context, const struct object *object,
                         struct reader *commands, struct mach_o_file *file, section_list *sections,
                         range_list *ranges)
{
    const struct reader start = *commands;
    const uint32_t kind = read_u32(commands);
    const uint32_t size = read_u32(commands);
    struct reader command = read_span(commands, (uint64_t)size - COMMAND_HEADER_SIZE);
    if (kind == (object->pointer_size == 8 ? LC_SEGMENT_64 : LC_SEGMENT)) {
        if (!read_segment(context, object, &command, file, sections, ranges)) {
            return false;
        }
    } else if (kind == LC_SYMTAB) {
        file->symbols = read_table_range(&command, "symbol table", 8U + object->pointer_size);
        file->strings = read_table_range(&command, "string table", 1);
        (void)(LIST_PUSH(context->arena, ranges, file->symbols) &&
               LIST_PUSH(context->arena, ranges, file->strings));
    } else if (kind == LC_DYLD_CHAINED_FIXUPS) {
        file->fixups = read_table_range(&command, "chained fixups", 1);
    } else if (kind == LC_UUID) {
        file->uuid = reader_bytes(read_span(&command, UUID_SIZE));
    }
    if (command.failed) {
        report(context, RULE_OBJECT_TABLE, start.offset,
               "a load command of kind 0x%x states %u bytes: too few for its fields, or more than "
               "the %zu left",
               kind, size, start.left);
    }
    return !command.failed;
}

static bool open_mach_o(struct context *context, struct object *object)
{
    enum { HEADER_SIZE_32 = 28, HEADER_SIZE_64 = 32 };
    struct mach_o_file *file = arena_alloc(context->kept, 1, sizeof *file);
    struct file_range range = {
        .name = "Mach-O header", .size = HEADER_SIZE_32, .stated_at = object->start};
    struct reader header;
    object->native = file;
    if (!file || !object_take_range(context, object, range, &header)) {
        return false;
    }
    object->big_endian = header.big_endian = peek_u8(&header) == MAGIC_32 >> 24;
    object->pointer_size = read_u32(&header) == MAGIC_64 ? 8 : 4;
    read_span(&header, 8); /* the processor */
    const uint32_t type = read_u32(&header);
    object->is_relocatable = type == TYPE_OBJECT;
    file->is_dsym = type == TYPE_DSYM;
    const uint32_t count = read_u32(&header);
    range =
        (struct file_range){.name = "load commands",
                            .offset = object->pointer_size == 8 ? HEADER_SIZE_64 : HEADER_SIZE_32,
                            .stated_at = header.offset};
    range.size = read_u32(&header);

    struct reader commands;
    section_list sections = {0};
    range_list ranges = {0};
    bool sound = object_take_range(context, object, range, &commands);
    for (uint32_t i = 0; sound && i < count; i++) {
        now_at_item(context, 0, "commands", i);
        sound = take_command(context, object, &commands, file, &sections, &ranges);
    }
    sound = sound && object_adopt_sections(context, object, sections);
    for (size_t i = 0; sound && i < ranges.count; i++) {
        now_at(context, 0, "commands");
        sound = object_expect_range(context, object, ranges.items[i]);
    }
    return sound;
}

struct symbol_table {
    struct reader entries;
    struct reader strings;
};

struct symbol_entry {
    struct reader name; /* and all that follows it */
    bool is_in_section;
    uint8_t section; /* counted from 1 */
    uint64_t address;
};

static bool take_symbols(struct context *context, const struct object *object,
                         struct symbol_table *table)
{
    now_at(context, 0, "symbols");
    return object_take_range(context, object, mach_o_of(object)->symbols, &table->entries) &&
           object_take_range(context, object, mach_o_of(object)->strings, &table->strings);
}

static struct symbol_entry read_symbol(const struct object *object, struct symbol_table *table)
{
    struct symbol_entry entry = {.name = reader_from(table->strings, read_u32(&table->entries))};
    const uint8_t type = read_u8(&table->entries);
    entry.is_in_section = !(type & N_STAB) && (type & N_TYPE) == N_SECT;
    entry.section = read_u8(&table->entries);
    read_u16(&table->entries); /* the description */
    entry.address = read_uint(&table->entries, object->pointer_size);
    return entry;
}

/* Nothing marks a function, so every symbol in a section counts. */
static bool decode_symbols(struct context *context, const struct object *object,
                           struct object_symbols *symbols)
{
    struct symbol_table table;
    bool sound = take_symbols(context, object, &table);
    while (sound && table.entries.left > 0) {
        const struct symbol_entry entry = read_symbol(object, &table);
        sound = !entry.is_in_section ||
                object_add_prefixed_function(context, symbols, until_zero(entry.name),
                                             (struct object_symbol){entry.address, 0});
    }
    return sound;
}

static bool find_variables(struct context *context, const struct object *object,
                           struct object_variables variables)
{
    struct symbol_table table;
    if (!take_symbols(context, object, &table)) {
        return false;
    }
    while (table.entries.left > 0) {
        struct symbol_entry entry = read_symbol(object, &table);
        const size_t section = (size_t)entry.section - 1;
        if (entry.is_in_section && section < object->section_count && read_if(&entry.name, '_')) {
            object_note_variable(variables, entry.name, section,
                                 entry.address - object->sections[section].address);
        }
    }
    return true;
}

static bool take_identity(struct context *context, const struct object *object,
                          struct object_identity *identity)
{
    (void)context;
    identity->build_id = mach_o_of(object)->uuid;
    identity->is_dsym = mach_o_of(object)->is_dsym;
    identity->lacks_debug_info = !object_has_section(object, BYTES("__debug_info"));
    return true;
}

const struct container mach_o_container = {
    .kind = CONTAINER_MACH_O,
    .title = "a Mach-O binary",
    .magic = "\xcf\xfa\xed\xfe",
    .detect = detect_mach_o,
    .open = open_mach_o,
    .take_symbols = decode_symbols,
    .take_identity = take_identity,
    .find_variables = find_variables,
    .take_loaded = mach_o_take_unchained,
};
