#include "validators/sample/ext_flags.h"

enum { ANY_TYPE = 0 };

static const struct flag {
    uint64_t type;
    uint64_t bit;
    const char *name;
    const struct feature *feature; /* NULL if a release that ignores the flag loses nothing */
} flags[] = {
    {ANY_TYPE, EXT_COMPRESSED, "compressed", NULL},
    {ANY_TYPE, EXT_FLAT, "flat", NULL},
    {EXT_SUMMARY, EXT_SUMMARY_PARTIAL, "partial", &sample_partial},
    {EXT_SUMMARY, EXT_SUMMARY_CONTEXTS, "contexts", &sample_context_flag},
    {EXT_SUMMARY, EXT_SUMMARY_FS, "fs-discriminators", &sample_fs_discriminators},
    {EXT_SUMMARY, EXT_SUMMARY_PRE_INLINED, "pre-inlined", &sample_pre_inlined},
    {EXT_SUMMARY, EXT_SUMMARY_VTABLES, "vtables", &sample_vtables},
    {EXT_NAMES, EXT_NAMES_MD5, "md5", &sample_hashed_names},
    {EXT_NAMES, EXT_NAMES_FIXED_LENGTH, "fixed-length", &sample_fixed_length_hashes},
    {EXT_NAMES, EXT_NAMES_UNIQUE_SUFFIX, "unique-suffix", NULL},
    {EXT_OFFSETS, EXT_OFFSETS_ORDERED, "ordered", NULL},
    {EXT_METADATA, EXT_METADATA_PROBES, "probes", &sample_probes},
    {EXT_METADATA, EXT_METADATA_ATTRIBUTES, "attributes", &sample_attributes},
};

static bool is_set(const struct flag *flag, const struct ext_section *section)
{
    return (flag->type == ANY_TYPE || flag->type == section->type) && (section->flags & flag->bit);
}

static void describe_entry(struct context *context, const struct ext_section *section)
{
    const char *names[COUNT_OF(flags) + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (is_set(&flags[i], section)) {
            names[count++] = flags[i].name;
        }
    }
    describe_table_entry(context, (struct profcheck_section){.name = ext_type_name(section->type),
                                                             .offset = section->offset,
                                                             .size = section->size,
                                                             .flags = names,
                                                             .type = section->type,
                                                             .plain_size = section->plain.left});
}

static void check_known(struct context *context, const struct ext_section *section)
{
    const uint64_t offset = section->entry_offset + EXT_FLAGS_AT;
    if (!ext_type_is_known(section->type)) {
        report(context, RULE_SAMPLE_UNKNOWN_SECTION, section->entry_offset,
               "a section of %" PRIu64 " bytes has the unknown type %" PRIu64, section->size,
               section->type);
        if (section->size > 0) {
            require_feature(context, &sample_unknown_sections, section->entry_offset);
        }
        return;
    }
    uint64_t unknown = section->flags;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (is_set(&flags[i], section)) {
            unknown &= ~flags[i].bit;
            if (section->size > 0 && flags[i].feature) {
                require_feature(context, flags[i].feature, offset);
            }
        }
    }
    if (unknown != 0) {
        report(context, RULE_SAMPLE_UNKNOWN_FLAG, offset,
               "the %s section has the unknown flags 0x%" PRIx64, ext_type_name(section->type),
               unknown);
    }
}

/* NULL if the flags fit. */
static const char *contradiction(const struct ext_file *file, const struct ext_section *section)
{
    const bool is_flat = (section->flags & EXT_FLAT) != 0;
    const bool has_contexts = (file->flags & SAMPLE_CONTEXTS) != 0;
    switch (section->type) {
    case EXT_PROFILES:
        return is_flat == ((section->partner->flags & EXT_FLAT) != 0)
                   ? NULL
                   : "and its offsets differ in being flat";
    case EXT_OFFSETS:
        return has_contexts && file->contexts && !(section->flags & EXT_OFFSETS_ORDERED)
                   ? "is not marked as ordered, which contexts need"
                   : NULL;
    case EXT_METADATA:
        if (!(section->flags & (EXT_METADATA_PROBES | EXT_METADATA_ATTRIBUTES))) {
            return "is marked as holding neither checksums nor attributes";
        }
        break;
    case EXT_SUMMARY:
        if (!has_contexts && file->tables.contexts.count > 0) {
            return "lacks the flag for the contexts that the file has";
        }
        break;
    default:
        break;
    }
    return is_flat && ext_type_is_known(section->type)
               ? "is marked as flat, so a ThinLTO link would skip it"
               : NULL;
}

/* The changes of LLVM 14, which came with no new version. */
static void require_generation(struct context *context, const struct ext_file *file)
{
    if (file->contexts) {
        require_feature(context, &sample_context_table, file->contexts->entry_offset);
    } else if (file->flags & SAMPLE_CONTEXTS) {
        const bool is_flagged = (file->summary->flags & EXT_SUMMARY_CONTEXTS) != 0;
        require_feature(context, is_flagged ? &sample_flagged_contexts : &sample_unflagged_contexts,
                        file->names->offset);
    }
    if (!file->metadata || (file->flags & SAMPLE_CONTEXTS)) {
        return;
    }
    if (file->metadata_geometry.has_inlinees) {
        require_feature(context, &sample_nested_metadata, file->metadata->offset);
    } else {
        require_feature(context, &sample_flat_metadata, file->metadata->offset);
    }
}

bool check_ext_flags(struct context *context, const struct ext_file *file)
{
    bool consistent = true;
    require_generation(context, file);
    for (size_t i = 0; i < file->section_count; i++) {
        const struct ext_section *section = &file->sections[i];
        now_at_ext_entry(context, section);
        describe_entry(context, file->in_file_order[i]);
        check_known(context, section);
        const char *fault = section->size > 0 ? contradiction(file, section) : NULL;
        if (fault) {
            report(context, RULE_SAMPLE_FLAGS, section->entry_offset + EXT_FLAGS_AT,
                   "the %s section %s", ext_type_name(section->type), fault);
            consistent = false;
        }
    }
    return consistent;
}
