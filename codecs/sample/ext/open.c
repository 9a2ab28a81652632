/* Decodes the sections of an ExtBinary file on which the others depend. */
#include "codecs/llvm/zlib.h"
#include "codecs/sample/ext/ext.h"
#include "codecs/sample/spelling.h"

struct fields ext_fields(struct context *context, const struct ext_section *section)
{
    struct fields fields = {
        .context = context, .rules = &sample_field_rules, .rest = section->plain};
    fields_enter(&fields, ext_type_name(section->type));
    return fields;
}

static bool inflate_section(struct context *context, struct ext_section *section)
{
    struct fields fields = ext_fields(context, section);
    const uint64_t plain_size = take_uleb64(&fields, "the inflated size");
    const uint64_t packed_size_at = fields.rest.offset;
    const uint64_t packed_size = take_uleb64(&fields, "the packed size");
    if (!fields_ok(&fields)) {
        return false;
    }
    if (plain_size == 0) {
        report(context, RULE_ZLIB_SIZE, section->offset,
               "the inflated size is 0, but an empty section is written as no bytes");
        return false;
    }
    if (packed_size != fields.rest.left) {
        report(context, RULE_ZLIB_SIZE, packed_size_at,
               "the packed size is given as %" PRIu64 ", but the section has %zu more bytes",
               packed_size, fields.rest.left);
        return false;
    }
    return zlib_inflate(context, context->arena, fields.rest, plain_size, section->offset,
                        &section->plain);
}

static bool inflate_sections(struct context *context, struct ext_file *file)
{
    for (size_t i = 0; i < file->section_count; i++) {
        struct ext_section *section = file->in_file_order[i];
        if (section->size > 0 && (section->flags & EXT_COMPRESSED) &&
            !inflate_section(context, section)) {
            return false;
        }
    }
    return true;
}

static unsigned flag_if(const struct ext_section *section, uint64_t stored, enum sample_flag flag)
{
    return section && (section->flags & stored) ? (unsigned)flag : 0;
}

static unsigned profile_flags(const struct ext_file *file)
{
    return flag_if(file->names, EXT_NAMES_MD5, SAMPLE_HASHED_NAMES) |
           flag_if(file->summary, EXT_SUMMARY_CONTEXTS, SAMPLE_CONTEXTS) |
           flag_if(file->metadata, EXT_METADATA_PROBES, SAMPLE_PROBES) |
           flag_if(file->summary, EXT_SUMMARY_PRE_INLINED, SAMPLE_PRE_INLINED) |
           flag_if(file->summary, EXT_SUMMARY_FS, SAMPLE_FS_DISCRIMINATORS) |
           flag_if(file->summary, EXT_SUMMARY_PARTIAL, SAMPLE_PARTIAL);
}

static bool has_ordered_offsets(const struct ext_file *file)
{
    for (size_t i = 0; i < file->section_count; i++) {
        const struct ext_section *section = &file->sections[i];
        if (section->type == EXT_OFFSETS && (section->flags & EXT_OFFSETS_ORDERED)) {
            return true;
        }
    }
    return false;
}

/* LLVM 13 has the flag for contexts but no section, and spells them out as names. */
static bool choose_key_form(struct context *context, struct ext_file *file)
{
    if (!(file->flags & SAMPLE_CONTEXTS)) {
        file->tables.key_form = KEY_IS_NAME;
    } else if (file->contexts) {
        file->tables.key_form = KEY_IS_CONTEXT_INDEX;
    } else if (has_ordered_offsets(file)) {
        now_at_ext_entry(context, file->summary);
        report(context, RULE_SAMPLE_SECTION_MISSING, file->summary->entry_offset + EXT_FLAGS_AT,
               "the profile has contexts, but no section holds them%s",
               file->is_split ? "; llvm-profdata --split-layout loses them" : "");
        return false;
    } else {
        file->tables.key_form =
            file->flags & SAMPLE_HASHED_NAMES ? KEY_IS_NAME : KEY_MAY_SPELL_CONTEXT;
    }
    return true;
}

static bool take_tables(struct context *context, struct ext_file *file)
{
    struct fields fields = ext_fields(context, file->summary);
    if (!take_sample_summary(&fields, &file->stated) || !expect_end(&fields)) {
        return false;
    }
    if ((file->names->flags & EXT_NAMES_FIXED_LENGTH) && !(file->names->flags & EXT_NAMES_MD5)) {
        now_at_ext_entry(context, file->names);
        report(context, RULE_SAMPLE_FLAGS, file->names->entry_offset + EXT_FLAGS_AT,
               "the names are said to have a fixed length, but not to be hashes");
        return false;
    }
    fields = ext_fields(context, file->names);
    if (!take_sample_names(&fields, ext_name_form(file->names->flags), &file->tables) ||
        !expect_end(&fields)) {
        return false;
    }
    if (!file->contexts) {
        return true;
    }
    fields = ext_fields(context, file->contexts);
    return take_sample_contexts(&fields, &file->tables) && expect_end(&fields);
}

static bool lists_only_contexts(struct context *context, const struct ext_file *file,
                                const struct ext_section *section)
{
    struct context trial = context_fork_quietly(context, context->arena);
    struct fields fields = ext_fields(&trial, section);
    struct sample_offsets offsets;
    bool all = take_sample_offsets(&fields, &file->tables, &offsets) && offsets.entries.count > 0;

    for (size_t i = 0; all && i < offsets.entries.count; i++) {
        struct spelled_context spelled;
        all =
            spelled_context_open(file->tables.names.items[offsets.entries.items[i].key], &spelled);
    }
    return all;
}

/* LLVM 12 spells contexts as 13 does, but has no flag for them. */
static void recognise_unflagged_contexts(struct context *context, struct ext_file *file)
{
    if (file->contexts || file->is_split ||
        (file->flags & (SAMPLE_CONTEXTS | SAMPLE_HASHED_NAMES))) {
        return;
    }
    for (size_t i = 0; i < file->section_count; i++) {
        const struct ext_section *section = &file->sections[i];
        if (section->type == EXT_OFFSETS && lists_only_contexts(context, file, section)) {
            file->flags |= SAMPLE_CONTEXTS;
            file->tables.key_form = KEY_MAY_SPELL_CONTEXT;
        }
    }
}

static void discard(void *state, const struct sample_item *item)
{
    (void)state;
    (void)item;
}

static bool metadata_fits(struct context *context, const struct ext_file *file, bool has_inlinees)
{
    struct sample_metadata_geometry geometry = file->metadata_geometry;
    geometry.has_inlinees = has_inlinees;
    struct context trial = context_fork_quietly(context, context->arena);
    struct fields fields = ext_fields(&trial, file->metadata);
    return take_sample_metadata(&fields, &file->tables, geometry,
                                (struct sample_sink){discard, NULL});
}

/* LLVM 14 added inlinees to the metadata, with no flag or version to say so. The section of
 * contexts came with them, but split files lack it, so without one the bytes must decide. */
static void choose_metadata_geometry(struct context *context, struct ext_file *file)
{
    struct sample_metadata_geometry *geometry = &file->metadata_geometry;
    geometry->has_checksums = (file->metadata->flags & EXT_METADATA_PROBES) != 0;
    geometry->has_attributes = (file->metadata->flags & EXT_METADATA_ATTRIBUTES) != 0;
    if (file->flags & SAMPLE_CONTEXTS) {
        return;
    }
    const bool likely = file->contexts || file->is_split;
    const bool other_fits_better = !file->contexts && !metadata_fits(context, file, likely) &&
                                   metadata_fits(context, file, !likely);
    geometry->has_inlinees = other_fits_better ? !likely : likely;
}

bool ext_open(struct context *context, struct ext_file *file)
{
    *file = (struct ext_file){0};
    if (!ext_take_table(context, file) || !ext_assign_roles(context, file) ||
        !inflate_sections(context, file)) {
        return false;
    }
    file->flags = profile_flags(file);
    if (!choose_key_form(context, file) || !take_tables(context, file)) {
        return false;
    }
    recognise_unflagged_contexts(context, file);
    if (file->metadata) {
        choose_metadata_geometry(context, file);
    }
    return !context->budget->exhausted;
}
