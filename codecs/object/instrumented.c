#include "codecs/object/instrumented.h"

static const struct {
    const char *usual; /* after "__llvm_" */
    const char *coff;  /* after ".l" */
} role_names[] = {
    [ROLE_NAMES] = {"prf_names", "prfn"},   [ROLE_CORRELATED_NAMES] = {"covnames", "covn"},
    [ROLE_RECORDS] = {"prf_data", "prfd"},  [ROLE_CORRELATED_RECORDS] = {"covdata", "covd"},
    [ROLE_COUNTERS] = {"prf_cnts", "prfc"}, [ROLE_BITMAP] = {"prf_bits", "prfb"},
    [ROLE_UNITS] = {"covmap", "covmap"},    [ROLE_MAPPINGS] = {"covfun", "covfun"},
};

enum section_role role_of(const struct object *object, size_t section)
{
    const bool is_coff = object->container->kind == CONTAINER_COFF;
    struct reader name = reader_over(object->sections[section].name, 0);
    if (!read_literal(&name, is_coff ? BYTES(".l") : BYTES("__llvm_"))) {
        return ROLE_NONE;
    }
    for (enum section_role role = ROLE_NAMES; role < COUNT_OF(role_names); role++) {
        const char *wanted = is_coff ? role_names[role].coff : role_names[role].usual;
        if (bytes_equal(reader_bytes(name), bytes_of_string(wanted))) {
            return role;
        }
    }
    return ROLE_NONE;
}

size_t find_role(const struct object *object, enum section_role role)
{
    for (size_t i = 0; i < object->section_count; i++) {
        if (role_of(object, i) == role) {
            return i;
        }
    }
    return NO_INDEX;
}

/* The names always keep their section. Up to LLVM 17 the counters are merged too. */
size_t find_merged_records(const struct object *object)
{
    if (!has_end_marks(object) || find_role(object, ROLE_NAMES) == NO_INDEX ||
        find_role(object, ROLE_RECORDS) != NO_INDEX) {
        return NO_INDEX;
    }
    for (size_t i = 0; i < object->section_count; i++) {
        if (bytes_equal(object->sections[i].name, BYTES(".data"))) {
            return i;
        }
    }
    return NO_INDEX;
}

bool file_stores_role(const struct object_file *file, enum section_role role)
{
    for (size_t n = 0; n < file->objects.count; n++) {
        const struct object *object = &file->objects.items[n];
        for (size_t i = 0; i < object->section_count; i++) {
            const struct object_section *section = &object->sections[i];
            if (section->is_stored && section->size > 0 && role_of(object, i) == role) {
                return true;
            }
        }
    }
    return false;
}
