/* Finds what a profile knows an ELF file by: the build id among its notes, and its code. */
#include "codecs/object/elf/elf.h"

enum { SECTION_NOTES = 7, NOTE_BUILD_ID = 3, NOTE_HEADER_SIZE = 12 };
enum { SEGMENT_LOADED = 1, SEGMENT_NOTES = 4, FLAG_EXECUTABLE = 1 };
enum { MACHINE_386 = 3, MACHINE_X86_64 = 62 };

/* The last note's padding may be left out. */
static void skip_padding(struct reader *notes, uint64_t start, uint64_t alignment)
{
    const uint64_t padding = (alignment - (notes->offset - start) % alignment) % alignment;
    read_span(notes, padding < notes->left ? padding : notes->left);
}

static bool search_notes(struct context *context, struct object_identity *identity,
                         struct reader notes, uint64_t stated_alignment)
{
    const uint64_t alignment = stated_alignment == 8 ? 8 : 4;
    while (notes.left >= NOTE_HEADER_SIZE && identity->build_id.size == 0) {
        const uint64_t start = notes.offset;
        const uint32_t owner_size = read_u32(&notes);
        const uint32_t data_size = read_u32(&notes);
        const uint32_t type = read_u32(&notes);
        const struct reader owner = read_span(&notes, owner_size);
        skip_padding(&notes, start, alignment);
        const struct reader data = read_span(&notes, data_size);
        skip_padding(&notes, start, alignment);
        if (notes.failed) {
            report(context, RULE_ELF_TABLE, start,
                   "a note of %u and %u bytes does not fit its section", owner_size, data_size);
            return false;
        }
        if (type == NOTE_BUILD_ID && bytes_equal(reader_bytes(owner), BYTES("GNU\0"))) {
            identity->build_id = reader_bytes(data);
        }
    }
    return true;
}

static bool take_segment(struct context *context, const struct object *object,
                         struct object_identity *identity, struct reader header)
{
    const size_t pointer = object->pointer_size;
    struct file_range range = {.name = "notes", .stated_at = header.offset};
    const uint32_t type = read_u32(&header);
    const uint32_t early_flags = pointer == 8 ? read_u32(&header) : 0;
    range.offset = read_uint(&header, pointer);
    const uint64_t address = read_uint(&header, pointer);
    read_span(&header, pointer); /* the physical address */
    range.size = read_uint(&header, pointer);
    const uint64_t loaded_size = read_uint(&header, pointer);
    const uint32_t flags = pointer == 8 ? early_flags : read_u32(&header);

    if (type == SEGMENT_LOADED && (flags & FLAG_EXECUTABLE)) {
        identity->code_segment_count++;
        identity->code_address = address;
        identity->code_size = loaded_size;
    }
    /* The notes are for a binary that was stripped of its section table. */
    struct reader notes;
    return type != SEGMENT_NOTES || object->section_count > 0 ||
           (object_take_range(context, object, range, &notes) &&
            search_notes(context, identity, notes, read_uint(&header, pointer)));
}

static bool take_segments(struct context *context, const struct object *object,
                          struct object_identity *identity)
{
    const size_t entry_size = 8 + 6 * (size_t)object->pointer_size;
    const struct file_range range = {"segment table", elf_of(object)->segments_offset,
                                     elf_of(object)->segment_count * (uint64_t)entry_size,
                                     object->start, NULL};
    struct reader table;
    now_at(context, 0, "segments");
    bool sound = object_take_range(context, object, range, &table);
    while (sound && table.left > 0) {
        sound = take_segment(context, object, identity, read_span(&table, entry_size));
    }
    return sound;
}

bool elf_take_identity(struct context *context, const struct object *object,
                       struct object_identity *identity)
{
    for (size_t i = 0; i < object->section_count && identity->build_id.size == 0; i++) {
        struct reader notes;
        if (elf_of(object)->sections[i].type == SECTION_NOTES &&
            (!object_take_section(context, object, i, &notes) ||
             !search_notes(context, identity, notes, elf_of(object)->sections[i].alignment))) {
            return false;
        }
    }
    identity->is_x86 =
        elf_of(object)->machine == MACHINE_386 || elf_of(object)->machine == MACHINE_X86_64;
    if (object->section_count > 0) {
        identity->is_stripped = !object_has_section(object, BYTES(".symtab"));
        identity->lacks_debug_info = !object_has_section(object, BYTES(".debug_info")) &&
                                     !object_has_section(object, BYTES(".zdebug_info"));
    }
    return take_segments(context, object, identity);
}
