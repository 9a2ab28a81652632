/* Decodes the function records of a raw profile, and finds the data that each points at. */
#include "codecs/fields/sections.h"
#include "codecs/instr/raw/raw.h"

/* Records may share their data, so each visit is charged to the budget. */
static inline __attribute__((always_inline)) struct reader
follow_pointer(struct context *context, const struct raw_profile *profile,
               const struct raw_record *record, enum raw_section section,
               enum raw_record_field count_field, enum rule rule)
{
    const struct raw_geometry *geometry = &profile->file->geometry;
    const struct reader whole = profile->sections[section];
    const uint64_t start =
        raw_locate(geometry, profile->header, record->field, record->index, section);
    const uint64_t count = (uint32_t)record->field[count_field]; /* so the size cannot wrap */
    const size_t item_size = raw_item_size(geometry, profile->header, section);
    const struct reader data = reader_slice(whole, start, count * item_size, 1);
    if (data.failed) {
        const enum raw_record_field at_fault =
            start < whole.left ? count_field : raw_reference_to(section).pointer;
        report(context, rule, raw_record_offset(profile, record, at_fault),
               "the record claims %" PRIu64 " bytes from byte %" PRId64
               " of the %s, which have %zu",
               count * item_size, (int64_t)start, raw_sections[section].name, whole.left);
    } else if (spend_work(context, count * (section == RAW_COUNTERS ? 8 : item_size))) {
        return data;
    }
    return (struct reader){0};
}

static void find_counters(struct context *context, const struct raw_profile *profile,
                          struct raw_record *record)
{
    const struct raw_geometry *geometry = &profile->file->geometry;
    const uint64_t count = record->field[geometry->counter_count_field];
    const bool temporal = (profile->flags & FLAG_TEMPORAL) != 0;

    struct reader counters = {0};
    if (count > raw_timestamp_slots(profile->flags)) {
        counters = follow_pointer(context, profile, record, RAW_COUNTERS,
                                  geometry->counter_count_field, RULE_INSTR_COUNTER_RANGE);
    }
    record->data[RAW_COUNTERS] = counters;
    record->timestamp = temporal ? read_u64(&counters) : 0;
    record->counters = counters;
}

static void find_data(struct context *context, const struct raw_profile *profile,
                      struct raw_record *record)
{
    const struct raw_geometry *geometry = &profile->file->geometry;
    find_counters(context, profile, record);
    if (record->field[RECORD_NUM_BITMAP_BYTES] > 0) {
        record->data[RAW_BITMAP] = follow_pointer(context, profile, record, RAW_BITMAP,
                                                  RECORD_NUM_BITMAP_BYTES, RULE_INSTR_BITMAP_RANGE);
    }
    if (profile->header[HEADER_NUM_UNIFORM_COUNTERS] > 0) {
        record->data[RAW_UNIFORM] =
            follow_pointer(context, profile, record, RAW_UNIFORM, geometry->counter_count_field,
                           RULE_INSTR_UNIFORM_RANGE);
    }
    if (geometry->has_name_pointers) {
        record->data[RAW_NAMES] = follow_pointer(context, profile, record, RAW_NAMES,
                                                 RECORD_NAME_SIZE, RULE_INSTR_NAME_RANGE);
    }
}

/* True, with a finding, if the profile simply ends where its first value block should start. */
static bool report_missing_values(struct context *context, const struct raw_profile *profile,
                                  uint64_t sites)
{
    struct reader rest = profile->file->rest;
    if (rest.offset != profile->values_offset) {
        return false;
    }
    /* Zeros here are expected only in the page-padded layout; elsewhere they are lost data. */
    const bool page_padded = profile->header[HEADER_PADDING_BEFORE_COUNTERS] >= 8 ||
                             profile->header[HEADER_PADDING_AFTER_COUNTERS] >= 8;
    const size_t zeros = page_padded ? read_zeros(&rest) : 0;
    if (rest.left > 0 && !read_literal(&rest, bytes_prefix(context->input->bytes, MAGIC_SIZE))) {
        return false;
    }
    /* LLVM takes such zeros for an empty value block, as often as it needs one. */
    const bool readable = zeros >= VALUE_BLOCK_HEADER_SIZE;
    report(context, readable ? RULE_INSTR_VALUES_SKIPPED : RULE_INSTR_VALUES_MISSING,
           profile->values_offset,
           "the record has %" PRIu64 " value site%s, but the profile ends without value data",
           sites, sites == 1 ? "" : "s");
    return true;
}

static bool take_value_block(struct context *context, struct reader *rest,
                             struct value_block *block)
{
    struct reader ahead = *rest;
    struct reader bytes;
    if (!take_fixed_section(context, &ahead, "value data", VALUE_BLOCK_HEADER_SIZE, &bytes)) {
        return false;
    }
    const uint32_t size = peek_value_block_size(context, bytes);
    return size > 0 && take_fixed_section(context, rest, "value data", size, &bytes) &&
           take_value_kinds(context, bytes, block);
}

static void find_values(struct context *context, struct raw_profile *profile,
                        struct raw_record *record)
{
    struct reader *rest = &profile->file->rest;
    const uint64_t sites = raw_value_site_count(record);
    if (sites == 0 || rest->failed || profile->values_missing) {
        return;
    }
    now_at(context, 2, "values");
    profile->values_missing = report_missing_values(context, profile, sites);
    if (profile->values_missing) {
        return;
    }
    record->has_values = take_value_block(context, rest, &record->values);
    if (!record->has_values) {
        reader_fail(rest);
    }
}

void raw_take_values(struct context *context, struct raw_profile *profile, uint64_t index,
                     struct raw_record *record)
{
    const struct raw_geometry *geometry = &profile->file->geometry;
    const struct reader bytes =
        reader_from(profile->sections[RAW_RECORDS], index * geometry->record_size);
    record->offset = bytes.offset;
    record->has_values = false;
    raw_read_fields(bytes, &geometry->record[RECORD_CALL_SITES], VALUE_KIND_COUNT,
                    &record->field[RECORD_CALL_SITES]);
    now_at_item(context, 1, "records", index);
    find_values(context, profile, record);
}

bool raw_next_record(struct context *context, struct raw_profile *profile,
                     struct raw_record *record)
{
    const struct raw_geometry *geometry = &profile->file->geometry;
    if (context->budget->exhausted) {
        return false;
    }
    if (profile->records_read == profile->header[HEADER_NUM_DATA]) {
        raw_finish_profile(context, profile);
        return false;
    }
    const uint64_t index = profile->records_read++;
    const struct reader bytes =
        reader_from(profile->sections[RAW_RECORDS], index * geometry->record_size);
    /* Clearing all of it would take longer than decoding it. */
    record->offset = bytes.offset;
    record->index = index;
    record->data[RAW_BITMAP] = record->data[RAW_UNIFORM] = record->data[RAW_NAMES] =
        (struct reader){0};
    record->has_values = false;
    raw_read_fields(bytes, geometry->record, RECORD_FIELD_COUNT, record->field);

    now_at_item(context, 1, "records", index);
    find_data(context, profile, record);
    find_values(context, profile, record);
    now_at_item(context, 1, "records", index);
    return !context->budget->exhausted;
}
