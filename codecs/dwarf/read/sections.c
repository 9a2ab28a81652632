#include "codecs/dwarf/read/sections.h"

const char *const debug_section_names[DEBUG_SECTION_COUNT] = {
    [DEBUG_INFO] = ".debug_info",
    [DEBUG_ABBREV] = ".debug_abbrev",
    [DEBUG_STR] = ".debug_str",
    [DEBUG_LINE_STR] = ".debug_line_str",
    [DEBUG_STR_OFFSETS] = ".debug_str_offsets",
    [DEBUG_ADDR] = ".debug_addr",
    [DEBUG_RANGES] = ".debug_ranges",
    [DEBUG_RNGLISTS] = ".debug_rnglists",
    [DEBUG_LINE] = ".debug_line",
};

/* Mach-O has two underscores for the dot, and room for 16 bytes. */
static bool is_named(const struct object *object, size_t section, const char *elf_name)
{
    enum { MACH_O_STEM = 14 };
    struct reader name = reader_over(object->sections[section].name, 0);
    if (object->container->kind != CONTAINER_MACH_O) {
        return bytes_equal(reader_bytes(name), bytes_of_string(elf_name));
    }
    return read_literal(&name, BYTES("__")) &&
           bytes_equal(reader_bytes(name),
                       bytes_prefix(bytes_of_string(&elf_name[1]), MACH_O_STEM));
}

static size_t find_section(const struct object *object, const char *name)
{
    for (size_t i = 0; i < object->section_count; i++) {
        if (object->sections[i].is_stored && is_named(object, i, name)) {
            return i;
        }
    }
    return NO_INDEX;
}

bool has_supplement(const struct object *object)
{
    return find_section(object, ".gnu_debugaltlink") != NO_INDEX ||
           find_section(object, ".debug_sup") != NO_INDEX;
}

bool take_debug_sections(struct context *context, const struct object *object,
                         enum debug_section limit, struct debug_sections *sections)
{
    *sections = (struct debug_sections){.object = object};
    for (enum debug_section section = 0; section < limit; section++) {
        const size_t index = find_section(object, debug_section_names[section]);
        const bool has_strings = section == DEBUG_STR || section == DEBUG_LINE_STR;
        struct reader *bytes = &sections->bytes[section];
        if (index != NO_INDEX &&
            !object_take_contents(context, object, index,
                                  has_strings ? context->kept : context->arena, bytes)) {
            return false;
        }
        if (has_strings && peek_at(bytes, bytes->left - 1) != 0) {
            report(context, RULE_DWARF_DAMAGED, reader_end(*bytes) - 1,
                   "%s does not end in a zero byte", debug_section_names[section]);
            return false;
        }
    }
    now_at_whole_file(context);
    return true;
}
