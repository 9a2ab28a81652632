/* Mach-O files, as LLVM's MachOObjectFile reads them. */
#include "codecs/object/container.h"

#define MAGIC_32 UINT32_C(0xfeedface)
#define MAGIC_64 UINT32_C(0xfeedfacf)

enum { TYPE_OBJECT = 1, COMMAND_HEADER_SIZE = 8, NAME_SIZE = 16, UUID_SIZE = 16 };
enum { LC_SEGMENT = 1, LC_SYMTAB = 2, LC_SEGMENT_64 = 0x19, LC_UUID = 0x1b };
enum { S_ZEROFILL = 1, S_GB_ZEROFILL = 0xc, S_THREAD_LOCAL_ZEROFILL = 0x12 };
enum { N_STAB = 0xe0, N_TYPE = 0x0e, N_SECT = 0x0e };

struct mach_o_file {
    struct bytes uuid;
    struct file_range symbols;
    struct file_range strings;
};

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

/* Fails the command if its sections do not fit. */
static bool read_segment(struct context *context, const struct object *object,
                         struct reader *command, section_list *sections)
{
    const size_t entry_size = object->pointer_size == 8 ? 80 : 68;
    read_span(command, NAME_SIZE + 4 * (size_t)object->pointer_size + 8);
    const uint32_t count = read_u32(command);
    read_u32(command); /* the flags */
    for (struct reader table = read_array(command, count, entry_size); table.left > 0;) {
        if (!LIST_PUSH(context->kept, sections,
                       read_section(object, read_span(&table, entry_size)))) {
            return false;
        }
    }
    return true;
}

static void read_symtab(const struct object *object, struct reader *command,
                        struct mach_o_file *file)
{
    file->symbols = (struct file_range){.name = "symbol table", .stated_at = command->offset};
    file->symbols.offset = read_u32(command);
    file->symbols.size = read_u32(command) * (8 + (uint64_t)object->pointer_size);
    file->strings = (struct file_range){.name = "string table", .stated_at = command->offset};
    file->strings.offset = read_u32(command);
    file->strings.size = read_u32(command);
}

static bool read_command(struct context *context, const struct object *object,
                         struct reader *commands, struct mach_o_file *file, section_list *sections)
{
    const struct reader start = *commands;
    const uint32_t kind = read_u32(commands);
    const uint32_t size = read_u32(commands);
    struct reader command = read_span(commands, (uint64_t)size - COMMAND_HEADER_SIZE);
    if (kind == (object->pointer_size == 8 ? LC_SEGMENT_64 : LC_SEGMENT)) {
        if (!read_segment(context, object, &command, sections)) {
            return false;
        }
    } else if (kind == LC_SYMTAB) {
        read_symtab(object, &command, file);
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
    object->is_relocatable = read_u32(&header) == TYPE_OBJECT;
    const uint32_t count = read_u32(&header);
    range =
        (struct file_range){.name = "load commands",
                            .offset = object->pointer_size == 8 ? HEADER_SIZE_64 : HEADER_SIZE_32,
                            .stated_at = header.offset};
    range.size = read_u32(&header);

    struct reader commands;
    section_list sections = {0};
    bool sound = object_take_range(context, object, range, &commands);
    for (uint32_t i = 0; sound && i < count; i++) {
        now_at_item(context, 0, "commands", i);
        sound = read_command(context, object, &commands, file, &sections);
    }
    return sound && object_adopt_sections(context, object, sections);
}

/* Nothing marks a function, so every symbol in a section counts. */
static bool read_symbols(struct context *context, const struct object *object,
                         struct object_symbols *symbols)
{
    const struct mach_o_file *file = object->native;
    struct reader table;
    struct reader strings;
    now_at(context, 0, "symbols");
    bool sound = object_take_range(context, object, file->symbols, &table) &&
                 object_take_range(context, object, file->strings, &strings);
    while (sound && table.left > 0) {
        const uint32_t name_start = read_u32(&table);
        const uint8_t type = read_u8(&table);
        read_span(&table, 3); /* the section and the description */
        const struct object_symbol symbol = {read_uint(&table, object->pointer_size), 0};
        if (!(type & N_STAB) && (type & N_TYPE) == N_SECT) {
            sound = object_add_prefixed_function(
                context, symbols, until_zero(reader_from(strings, name_start)), symbol);
        }
    }
    return sound;
}

static bool read_identity(struct context *context, const struct object *object,
                          struct object_identity *identity)
{
    (void)context;
    const struct mach_o_file *file = object->native;
    identity->build_id = file->uuid;
    return true;
}

const struct container mach_o_container = {
    .kind = CONTAINER_MACH_O,
    .title = "a Mach-O binary",
    .magic = "\xcf\xfa\xed\xfe",
    .detect = detect_mach_o,
    .open = open_mach_o,
    .read_symbols = read_symbols,
    .read_identity = read_identity,
};
