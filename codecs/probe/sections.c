#include "codecs/probe/sections.h"

static bool holds_descriptors(const struct object_section *section)
{
    return section->is_stored && bytes_equal(section->name, BYTES(".pseudo_probe_desc"));
}

static bool holds_probes(const struct object_section *section)
{
    return section->is_stored && bytes_equal(section->name, BYTES(".pseudo_probe"));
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
        if (section->is_compressed) {
            now_at_item(context, 0, "sections", i);
            report(context, RULE_PROBE_COMPRESSED, section->flags_offset,
                   "a probe section has the flag SHF_COMPRESSED");
            return false;
        }
        if (!object_take_section(context, object, i, &found.bytes) ||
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
    return object_read_symbols(context, object, &sections->symbols) &&
           object_read_relocations(context, object, &sections->symbols, has_probes,
                                   &sections->relocations);
}
