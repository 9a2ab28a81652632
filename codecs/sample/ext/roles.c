/* What the sections of an ExtBinary file are for. */
#include "codecs/sample/ext/ext.h"

static const struct type {
    const char *name;
    unsigned stage; /* none may follow one of a later stage in the table; 0 goes anywhere */
    uint64_t future_flag;
    const char *future_feature;
} types[EXT_PROFILES + 1] = {
    [EXT_SUMMARY] = {"summary", 1, 0, NULL},
    [EXT_NAMES] = {"names", 2, EXT_NAMES_EYTZINGER, "names in Eytzinger order"},
    [EXT_CONTEXTS] = {"contexts", 3, 0, NULL},
    [EXT_OFFSETS] = {"offsets", 4, EXT_OFFSETS_EYTZINGER, "offsets in Eytzinger order"},
    [EXT_PROFILES] = {"profiles", 4, 0, NULL},
    [EXT_METADATA] = {"metadata", 5, 0, NULL},
    [EXT_SYMBOLS] = {"symbols", 0, EXT_SYMBOLS_MD5, "a list of hashed symbols"},
};

bool ext_type_is_known(uint64_t type)
{
    return type < COUNT_OF(types) && types[type].name != NULL;
}

const char *ext_type_name(uint64_t type)
{
    return ext_type_is_known(type) ? types[type].name : "unknown";
}

static bool is_supported(struct context *context, const struct ext_section *section)
{
    if (section->type == EXT_COMPOSITE_PROFILES) {
        report(context, RULE_SAMPLE_FEATURE, section->entry_offset,
               "the section holds composite profiles, which are newer than LLVM %d",
               PROFCHECK_NEWEST_LLVM);
        return false;
    }
    if (ext_type_is_known(section->type) && (section->flags & types[section->type].future_flag)) {
        report(context, RULE_SAMPLE_FEATURE, section->entry_offset + EXT_FLAGS_AT,
               "the section holds %s, a form newer than LLVM %d",
               types[section->type].future_feature, PROFCHECK_NEWEST_LLVM);
        return false;
    }
    return true;
}

/* NULL for a type of which a file may have several. */
static const struct ext_section **role_of(struct ext_file *file, uint64_t type)
{
    switch (type) {
    case EXT_SUMMARY:
        return &file->summary;
    case EXT_NAMES:
        return &file->names;
    case EXT_CONTEXTS:
        return &file->contexts;
    case EXT_SYMBOLS:
        return &file->symbols;
    case EXT_METADATA:
        return &file->metadata;
    default:
        return NULL;
    }
}

static bool take_role(struct context *context, struct ext_file *file,
                      const struct ext_section *section, uint64_t *latest_type)
{
    const struct ext_section **role = role_of(file, section->type);
    if (role && *role) {
        report(context, RULE_SAMPLE_SECTION_ORDER, section->entry_offset,
               "the table has a second %s section; the first is entry %zu",
               ext_type_name(section->type), (*role)->index);
        return false;
    }
    if (role) {
        *role = section;
    }
    if (!ext_type_is_known(section->type) || types[section->type].stage == 0) {
        return true;
    }
    if (types[section->type].stage < types[*latest_type].stage) {
        report(context, RULE_SAMPLE_SECTION_ORDER, section->entry_offset,
               "the table lists the %s after the %s; expected before", ext_type_name(section->type),
               ext_type_name(*latest_type));
        return false;
    }
    *latest_type = section->type;
    return true;
}

/* Offsets belong to the next profiles in the table. */
static bool pair_profiles(struct context *context, struct ext_file *file)
{
    struct ext_section *offsets = NULL;
    for (size_t i = 0; i < file->section_count; i++) {
        struct ext_section *section = &file->sections[i];
        if (section->type == EXT_OFFSETS && section->size > 0) {
            offsets = section;
        } else if (section->type == EXT_PROFILES && offsets) {
            offsets->partner = section;
            section->partner = offsets;
            offsets = NULL;
        } else if (section->type == EXT_PROFILES && section->size > 0) {
            now_at_ext_entry(context, section);
            report(context, RULE_SAMPLE_SECTION_MISSING, section->entry_offset,
                   "no offsets precede these profiles in the table, so the compiler finds none");
            return false;
        }
    }
    return true;
}

bool ext_assign_roles(struct context *context, struct ext_file *file)
{
    /* A newer feature may change what the rest of the table should look like. */
    for (size_t i = 0; i < file->section_count; i++) {
        now_at_ext_entry(context, &file->sections[i]);
        if (file->sections[i].size > 0 && !is_supported(context, &file->sections[i])) {
            return false;
        }
    }
    uint64_t latest_type = EXT_SUMMARY;
    for (size_t i = 0; i < file->section_count; i++) {
        const struct ext_section *section = &file->sections[i];
        now_at_ext_entry(context, section);
        file->is_split |= (section->flags & EXT_FLAT) != 0;
        if (section->size > 0 && !take_role(context, file, section, &latest_type)) {
            return false;
        }
    }
    if (!file->summary || !file->names) {
        now_at(context, 0, "sections");
        report(context, RULE_SAMPLE_SECTION_MISSING, sizeof SAMPLE_EXT_MAGIC,
               "none of the %zu sections holds the %s", file->section_count,
               file->summary ? "names" : "summary");
        return false;
    }
    return pair_profiles(context, file);
}
