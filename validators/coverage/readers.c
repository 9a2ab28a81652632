/* llvm-cov takes a sound mapping only in some forms. */
#include "codecs/coverage/features.h"
#include "validators/coverage/validate.h"

#include <stdio.h>

/* Versions with the same number here have the same layout and meaning of filenames. llvm-cov reads
 * all units by the version of the first. */
static unsigned generation_of(uint32_t version)
{
    return version / 2;
}

static const char *obstacle_in_units(const struct coverage_sections *sections)
{
    for (size_t i = 0; i < sections->units.count; i++) {
        const struct coverage_unit *unit = &sections->units.items[i];
        if (generation_of(unit->version) != generation_of(sections->units.items[0].version)) {
            return "units of versions that are as far apart as these";
        }
        if (unit->filename_count > unit->stored_size) {
            return "a unit with more filenames than compressed bytes";
        }
    }
    return NULL;
}

static bool is_empty_names(const struct object *object, size_t index)
{
    return object->sections[index].size == (object->container->kind == CONTAINER_COFF ? 2 : 0) ||
           object->sections[index].size == 0;
}

static const char *obstacle_in_sections(struct context *context, const struct object *object)
{
    size_t counts[ROLE_MAPPINGS + 1] = {0};
    for (size_t i = 0; i < object->section_count; i++) {
        const enum section_role role = role_of(object, i);
        const struct object_section *section = &object->sections[i];
        const bool is_mapping = role == ROLE_UNITS || role == ROLE_MAPPINGS;
        if (!is_mapping && role != ROLE_NAMES && role != ROLE_CORRELATED_NAMES) {
            continue;
        }
        if (section->is_compressed || !section->is_stored) {
            return "a mapping or names in a section that is compressed, or has no bytes";
        }
        if (is_mapping && section->is_data_segment) {
            return "a WebAssembly mapping in data segments";
        }
        counts[role] += role != ROLE_NAMES || !is_empty_names(object, i);
    }
    if (counts[ROLE_CORRELATED_NAMES] > 0) {
        require_feature(context, &coverage_correlated_names, 0);
    }
    const bool has_names = counts[ROLE_NAMES] + counts[ROLE_CORRELATED_NAMES] == 1 ||
                           object->container->kind == CONTAINER_COVMAPPING;
    return has_names && counts[ROLE_UNITS] == 1 ? NULL
                                                : "names or units that are not in one section each";
}

/* Older releases pad a unit up to a multiple of 8 in the file, not in the section. */
static void check_alignment(struct context *context, const struct coverage_sections *sections)
{
    const struct object *object = sections->program->object;
    for (size_t i = 0; i < sections->units.count; i++) {
        const struct coverage_unit *unit = &sections->units.items[i];
        const struct object_section *section = &object->sections[unit->section];
        const uint64_t start = object->start + section->offset;
        const bool ends_section = unit->end + padding_to_8(unit->end) >= start + section->size;
        if (start % 8 != 0 && !(ends_section && i + 1 == sections->units.count)) {
            require_feature(context, &coverage_unaligned_units, unit->offset);
        }
    }
}

static void check_covmapping(struct context *context, const struct coverage_sections *sections)
{
    const struct object *object = sections->program->object;
    if (object->revision > 1) {
        require_feature(context, &coverage_sized_units, 0);
    } else if (sections->units.items[0].version >= COVERAGE_RECORDS_APART_SINCE) {
        const bool has_records = find_role(object, ROLE_MAPPINGS) != NO_INDEX;
        require_feature(context, has_records ? &coverage_records_apart : &coverage_no_records, 0);
    }
}

/* What keeps every release from reading the object, or NULL. */
static const char *obstacle_in(struct context *context, const struct coverage_sections *sections)
{
    const struct object *object = sections->program->object;
    if (sections->units.count == 0) {
        return "an archive with a member that has no mapping";
    }
    if (sections->program->lacks_end_marks) {
        return "a PE image that was linked without the profile runtime";
    }
    if (object->container->kind == CONTAINER_WASM) {
        require_feature(context, &coverage_wasm, 0);
    } else if (object->container->kind == CONTAINER_COVMAPPING) {
        check_covmapping(context, sections);
    }
    check_alignment(context, sections);
    const char *obstacle = obstacle_in_sections(context, object);
    return obstacle ? obstacle : obstacle_in_units(sections);
}

static void settle_version(struct context *context, const struct object_file *file,
                           const struct coverage_sections *objects)
{
    for (size_t n = 0; n < file->objects.count; n++) {
        for (size_t i = 0; i < objects[n].units.count; i++) {
            const uint32_t version = objects[n].units.items[i].version;
            if (version > context->compatibility.version) {
                context->compatibility.version = version;
            }
        }
    }
}

static bool has_mapping_within(const struct object_file *file,
                               const struct coverage_sections *objects,
                               const struct object_slice *slice)
{
    for (size_t i = 0; i < file->objects.count; i++) {
        if (file->objects.items[i].start - slice->start < slice->size &&
            objects[i].units.count > 0) {
            return true;
        }
    }
    return false;
}

/* llvm-cov reads one slice of a universal file, and must be told which even if there is only one.
 */
static void report_slices(struct context *context, const struct object_file *file,
                          const struct coverage_sections *objects)
{
    char list[MESSAGE_SIZE / 2] = "";
    for (size_t i = 0; i < file->slices.count; i++) {
        const struct object_slice *slice = &file->slices.items[i];
        const size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s%s%s", i > 0 ? ", " : "",
                 slice->architecture,
                 has_mapping_within(file, objects, slice) ? "" : " (without a mapping)");
    }
    report(context, RULE_COVERAGE_NEEDS_ARCH, 0,
           "llvm-cov needs -arch to choose among the slices of this universal file: %s", list);
}

void coverage_check_readers(struct context *context, const struct object_file *file,
                            const struct coverage_sections *objects)
{
    const char *obstacle =
        file->has_other_members ? "an archive with a member that is no object file" : NULL;
    settle_version(context, file, objects);
    now_at_whole_file(context);
    for (size_t i = 0; i < file->objects.count; i++) {
        const struct object *object = &file->objects.items[i];
        /* That is no fault: it is still to be linked. */
        if (object->container->kind == CONTAINER_WASM && object->is_relocatable) {
            read_by_no_llvm(context, "a WebAssembly object before it is linked");
            return;
        }
        /* A slice without a mapping does not keep llvm-cov from reading another. */
        if (!obstacle && !(object->architecture && objects[i].units.count == 0)) {
            obstacle = obstacle_in(context, &objects[i]);
        }
    }
    if (!obstacle && context->compatibility.readers == 0) {
        obstacle = "MC/DC decisions of forms that belong to different releases";
    }
    if (obstacle && context->findings.verdict == PROFCHECK_VALID) {
        report(context, RULE_COVERAGE_NO_READER, 0, "llvm-cov cannot read %s", obstacle);
        read_by_no_llvm(context, obstacle);
    } else if (file->slices.count > 0 && context->findings.verdict == PROFCHECK_VALID) {
        report_slices(context, file, objects);
    }
}
