#include "codecs/memprof/transform/fit.h"

#define FIELDS_MISSING "allocation sites without all of its fields, which become 0"

bool memprof_needs_version_4(const struct memprof_content *content)
{
    bool needs = !data_access_is_empty(&content->data);
    for (size_t i = 0; i < content->sites.count; i++) {
        needs |= content->sites.items[i].callees.count > 0;
    }
    return needs;
}

bool memprof_has_fields_of(const struct memprof_content *content, unsigned release)
{
    return content->schema.present == 0 || releases_include(memprof_any_schema.readers, release) ||
           content->schema.present == fixed_schema_of(release).present;
}

void memprof_keep_hot_cold_fields(struct memprof_content *content)
{
    struct mib_schema kept = {0};
    for (unsigned tag = 1; tag <= LAST_MIB_TAG; tag++) {
        if ((content->schema.present & HOT_COLD_FIELDS) >> tag & 1) {
            schema_add(&kept, tag);
        }
    }
    content->schema = kept;
    for (size_t i = 0; i < content->sites.count; i++) {
        struct mib *mib = content->sites.items[i].mib;
        for (unsigned tag = 1; mib && tag <= LAST_MIB_TAG; tag++) {
            mib->value[tag] = schema_has(&kept, tag) ? mib->value[tag] : 0;
        }
    }
}

static void drop_version_4(struct fitting *fitting, struct memprof_content *content)
{
    for (size_t i = 0; i < content->sites.count; i++) {
        note_losses(fitting, "callees of call sites", content->sites.items[i].callees.count);
        content->sites.items[i].callees.count = 0;
    }
    note_losses(fitting, "data-access records", content->data.records.count);
    note_losses(fitting, "cold symbols and strings",
                content->data.cold_symbols.count + content->data.cold_hashes.count);
    content->data = (struct data_access){0};
}

static int compare_records(const void *left, const void *right)
{
    return compare_u64(((const struct memprof_record *)left)->guid,
                       ((const struct memprof_record *)right)->guid);
}

static void fit_schema(struct fitting *fitting, struct memprof_content *content)
{
    const bool is_fixed = !release_reads(fitting, &memprof_any_schema);
    const struct mib_schema fixed = fixed_schema_of(fitting->release);
    const struct mib_schema old = content->schema;
    content->schema = (struct mib_schema){0};
    size_t allocations = 0;
    for (size_t i = 0; i < content->records.count; i++) {
        allocations += content->records.items[i].alloc_count;
    }
    for (unsigned tag = 1; tag <= LAST_MIB_TAG; tag++) {
        if (is_fixed ? schema_has(&fixed, tag) : allocations > 0 && schema_has(&old, tag)) {
            schema_add(&content->schema, tag);
        } else if (allocations > 0 && schema_has(&old, tag)) {
            note_named_loss(fitting, "fields of allocation sites",
                            bytes_of_string(mib_fields[tag].name));
        }
    }
    if (content->schema.present & ~old.present) {
        note_losses(fitting, FIELDS_MISSING, allocations);
    }
}

/* By LLVM's default thresholds, in its single precision. */
static bool is_cold(const struct mib *mib)
{
    const float count = (float)mib->value[PROFCHECK_MIB_ALLOC_COUNT];
    return count > 0 &&
           (float)mib->value[PROFCHECK_MIB_TOTAL_LIFETIME_ACCESS_DENSITY] / count / 100 < 0.05F &&
           (float)mib->value[PROFCHECK_MIB_TOTAL_LIFETIME] / count >= 200000;
}

/* A summary that the input had is kept, since its classes depend on its writer's options. */
static void summarise(struct memprof_model *model)
{
    enum { CONTEXTS = 0, COLD_CONTEXTS = 1, LARGEST_COLD = 3, LARGEST_WARM = 4 };
    uint64_t *fields = arena_alloc(model->content.arena, SUMMARY_FIELDS, sizeof *fields);
    bool *is_counted =
        arena_alloc(model->content.arena, model->content.stacks.count, sizeof *is_counted);
    if (!fields || !is_counted) {
        return;
    }
    for (size_t i = 0; i < model->content.records.count; i++) {
        for (size_t n = 0; n < model->content.records.items[i].alloc_count; n++) {
            const struct site *site = site_of(&model->content, &model->content.records.items[i], n);
            if (is_counted[site->stack]) {
                continue;
            }
            is_counted[site->stack] = true;
            keep_larger(&fields[is_cold(site->mib) ? LARGEST_COLD : LARGEST_WARM],
                        site->mib->value[PROFCHECK_MIB_TOTAL_SIZE]);
            fields[CONTEXTS]++;
            fields[COLD_CONTEXTS] += is_cold(site->mib);
        }
    }
    if (model->layout.summary.count == 0 ||
        model->layout.summary.items[CONTEXTS] != fields[CONTEXTS]) {
        model->layout.summary = (struct numbers){fields, SUMMARY_FIELDS};
    }
}

/* For the forms that spell out each site's stack, which can be far longer than the input. */
static void charge_for_stacks(struct context *context, const struct memprof_content *content)
{
    for (size_t i = 0; i < content->sites.count; i++) {
        spend_work(context,
                   8 * (uint64_t)content->stacks.items[content->sites.items[i].stack].length);
    }
}

void memprof_lay_out_section(struct fitting *fitting, struct memprof_model *model,
                             enum symbol_rule rule)
{
    if (!has_callees(model->layout.version)) {
        drop_version_4(fitting, &model->content);
    }
    fit_data_access(fitting, &model->content, rule, false);
    const struct data_access *data = &model->content.data;
    model->layout.has_data_access = !data_access_is_empty(data);
    model->layout.data_chunks =
        chunk_of_names(model->content.arena, data->strings.count + data->cold_symbols.count,
                       model->layout.compressed);
    fit_schema(fitting, &model->content);
    LIST_SORT(&model->content.records, compare_records);
    if (!share_stacks(fitting->context, model)) {
        return;
    }
    if (stack_form_of(model->layout.version) == INLINE_FRAME_IDS) {
        charge_for_stacks(fitting->context, &model->content);
    }
    summarise(model);
    model->layout.record_buckets = on_disk_table_bucket_count(model->content.records.count);
    model->layout.frame_buckets = on_disk_table_bucket_count(model->content.frames.count);
    model->layout.stack_buckets = on_disk_table_bucket_count(model->content.stacks.count);
}

void memprof_lay_out_yaml(struct fitting *fitting, struct memprof_model *model)
{
    model->layout.bare_call_sites = !release_reads(fitting, &memprof_call_site_frames);
    if (model->layout.bare_call_sites) {
        drop_version_4(fitting, &model->content);
    }
    fit_data_access(fitting, &model->content, CUT_AT_FIRST_DOT, true);
    LIST_SORT(&model->content.records, compare_records);
    charge_for_stacks(fitting->context, &model->content);
}

static void fit_allocation(struct fitting *fitting, const struct memprof_raw_geometry *geometry,
                           struct raw_allocation *allocation)
{
    for (unsigned tag = 1; tag <= LAST_MIB_TAG; tag++) {
        if (!schema_has(&geometry->schema, tag) && allocation->mib.value[tag] != 0) {
            note_named_loss(fitting, "values of fields", bytes_of_string(mib_fields[tag].name));
        }
    }
    if (geometry->histogram_cell_size == 0) {
        note_losses(fitting, "histograms", allocation->histogram.count > 0);
        allocation->histogram.count = 0;
    }
    allocation->mib.value[PROFCHECK_MIB_ACCESS_HISTOGRAM_SIZE] = allocation->histogram.count;
    for (size_t i = 0; geometry->histogram_cell_size == 2 && i < allocation->histogram.count; i++) {
        const uint64_t count = allocation->histogram.items[i];
        note_losses(fitting, "histogram counts to more than 12 bits",
                    unpack_cell(pack_cell(count)) != count);
    }
}

void memprof_lay_out_raw(struct fitting *fitting, memprof_raw_profiles *profiles)
{
    /* A histogram that is absent is rightly one of no cells. */
    const uint32_t measured = (UINT32_C(1) << PROFCHECK_MIB_ACCESS_HISTOGRAM_SIZE) - 1;
    const struct memprof_raw_geometry geometry = memprof_raw_geometry_of(fitting->version);
    for (size_t i = 0; i < profiles->count; i++) {
        struct memprof_raw_profile *profile = &profiles->items[i];
        for (size_t n = 0; n < profile->segments.count && !geometry.has_build_ids; n++) {
            note_losses(fitting, "build ids", profile->segments.items[n].build_id.left > 0);
            profile->segments.items[n].build_id.left = 0;
        }
        for (size_t n = 0; n < profile->allocations.count; n++) {
            fit_allocation(fitting, &geometry, &profile->allocations.items[n]);
        }
        if (geometry.schema.present & ~profile->geometry.schema.present & measured) {
            note_losses(fitting, FIELDS_MISSING, profile->allocations.count);
        }
        profile->geometry = geometry;
    }
}
