#include "codecs/llvm/name_chunks.h"
#include "validators/sample/ext_flags.h"
#include "validators/sample/functions.h"
#include "validators/sample/validate.h"

static void check_symbols(struct context *context, const struct ext_section *section)
{
    struct fields fields = ext_fields(context, section);
    uint64_t count = 0;
    for (; fields_remain(&fields) && spend_work(context, WORK_PER_NAME); count++) {
        now_at_item(context, 0, fields.part, count);
        charge_listed_name(context, take_string(&fields, "a symbol").size);
    }
    describe_total(context, "symbols", count);
}

/* Checks a table of offsets with its profiles, if it has any. False if those could not be read. */
static bool check_profiles(struct function_check *check, const struct ext_file *file,
                           const struct ext_section *section)
{
    static const struct ext_section no_profiles = {.type = EXT_PROFILES};

    struct context *context = check->context;
    const struct ext_section *profiles = section->partner ? section->partner : &no_profiles;
    if (!check_functions(check, ext_fields(context, profiles),
                         (file->summary->flags & EXT_SUMMARY_VTABLES) != 0)) {
        return false;
    }
    struct fields fields = ext_fields(context, section);
    struct sample_offsets offsets;
    if (take_sample_offsets(&fields, &file->tables, &offsets)) {
        check_offsets(check, &offsets, profiles->plain.offset);
    }
    return true;
}

/* LLVM 10 and 11 follow the offsets of earlier tables into these profiles too. That does no harm
 * only if each such table has one function, whose offset of 0 leads to a function here as well. */
static void require_fresh_offsets(const struct function_check *check,
                                  const struct ext_section *profiles, uint64_t most_in_earlier)
{
    const uint64_t harmless = check->starts.count > 0 ? 1 : 0;
    if (profiles && profiles->size > 0 && most_in_earlier > harmless) {
        now_at_ext_entry(check->context, profiles);
        require_feature(check->context, &sample_split_offsets, profiles->entry_offset);
    }
}

/* LLVM 12 has no flag for contexts. Once hashed, they show only in a summary that counts fewer,
 * merged functions. */
static bool has_contexts(const struct ext_file *file, const struct item_totals *item_totals)
{
    return (file->flags & SAMPLE_CONTEXTS) ||
           (file->tables.hashed && !file->contexts && !file->is_split &&
            file->stated.fields[SAMPLE_NUM_FUNCTIONS] < item_totals->items[SAMPLE_FUNCTION]);
}

void sample_ext_validate(struct context *context)
{
    struct ext_file file;
    struct function_check check;
    if (!ext_open(context, &file) || !check_ext_flags(context, &file) ||
        !function_check_init(context, &file.tables, &file.stated, &check)) {
        return;
    }
    check.has_offsets = true;
    bool complete =
        !file.metadata ||
        index_metadata(&check.metadata, ext_fields(context, file.metadata), file.metadata_geometry);
    uint64_t most_functions = 0; /* in one section */
    for (size_t i = 0; i < file.section_count; i++) {
        if (file.sections[i].type == EXT_OFFSETS && file.sections[i].size > 0) {
            complete &= check_profiles(&check, &file, &file.sections[i]);
            require_fresh_offsets(&check, file.sections[i].partner, most_functions);
            keep_larger(&most_functions, check.starts.count);
        }
    }
    if (complete) {
        check.item_totals.has_attributes = check.metadata.has_attributes;
        report_unmatched_metadata(&check.metadata);
        check_recount(context, &check.recount, has_contexts(&file, &check.item_totals));
        finish_totals(context, &check.item_totals, file.flags);
    }
    if (file.symbols) {
        check_symbols(context, file.symbols);
    }
}
