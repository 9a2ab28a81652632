#include "codecs/probe/sections.h"

static bool is_stored_as(const struct object_section *section, struct bytes usual,
                         struct bytes in_mach_o)
{
    return section->is_stored &&
           (bytes_equal(section->name, usual) || bytes_equal(section->name, in_mach_o));
}

static bool holds_descriptors(const struct object_section *section)
{
    return is_stored_as(section, BYTES(".pseudo_probe_desc"), BYTES("__probe_descs"));
}

static bool holds_probes(const struct object_section *section)
{
    return is_stored_as(section, BYTES(".pseudo_probe"), BYTES("__probes"));
}

bool has_probe_sections(const struct object *object)
{
    for (size_t i = 0; i < object->section_count; i++) {
        if (holds_descriptors(&object->sections[i]) || holds_probes(&object->sections[i])) {
            return true;
        }
    }
    return false;
}

static bool take_bytes_of(struct context *context, const struct object *object, size_t index,
                          struct reader *bytes)
{
    enum { ZLIB_METHOD = 1 };
    const struct object_section *section = &object->sections[index];
    if (!object_take_section(context, object, index, bytes)) {
        return false;
    }
    if (!section->is_compressed) {
        return true;
    }
    struct reader header = *bytes;
    if (read_u32(&header) != ZLIB_METHOD) {
        report(context, RULE_PROBE_COMPRESSED, section->flags_offset,
               "a probe section is compressed, and not with zlib");
        return false;
    }
    read_by_no_llvm(context, "probes in a compressed section");
    return object->container->inflate(context, object, index, context->kept, bytes);
}

bool take_probe_sections(struct context *context, const struct object *object,
                         struct probe_sections *sections)
{
    *sections = (struct probe_sections){.object = object};
    for (size_t i = 0; i < object->section_count; i++) {
        const struct object_section *section = &object->sections[i];
        struct probe_section found = {.index = i, .is_descriptors = holds_descriptors(section)};
        if (!found.is_descriptors && !holds_probes(section)) {
            continue;
        }
        if (!take_bytes_of(context, object, i, &found.bytes) ||
            !LIST_PUSH(context->kept, &sections->list, found)) {
            return false;
        }
    }
    return true;
}

bool take_probe_symbols(struct context *context, struct probe_sections *sections)
{
    const struct object *object = sections->object;
    bool *has_probes = arena_alloc(context->arena, object->section_count, sizeof *has_probes);
    if (!has_probes) {
        return false;
    }
    for (size_t i = 0; i < object->section_count; i++) {
        has_probes[i] = holds_probes(&object->sections[i]);
    }
    return object_take_symbols(context, object, &sections->symbols) &&
           object_take_relocations(context, object, &sections->symbols, has_probes,
                                   &sections->relocations);
}
