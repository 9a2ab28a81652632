#include "codecs/memprof/transform/fit.h"

enum { YAML_CALLEES_LLVM = 21 };

#define FIELDS_MISSING "allocation sites without all of its fields, which become 0"

bool memprof_needs_version_4(const struct memprof_model *model)
{
    bool needs = !data_access_is_empty(&model->data);
    for (size_t i = 0; i < model->sites.count; i++) {
        needs |= model->sites.items[i].callees.count > 0;
    }
    return needs;
}

static void drop_version_4(struct fitting *fitting, struct memprof_model *model)
{
    for (size_t i = 0; i < model->sites.count; i++) {
        lose_some(fitting, "callees of call sites", model->sites.items[i].callees.count);
        model->sites.items[i].callees.count = 0;
    }
    lose_some(fitting, "data-access records", model->data.records.count);
    lose_some(fitting, "cold symbols and strings",
              model->data.cold_symbols.count + model->data.cold_hashes.count);
    model->data = (struct data_access){0};
}

static int compare_records(const void *left, const void *right)
{
    return compare_u64(((const struct memprof_record *)left)->guid,
                       ((const struct memprof_record *)right)->guid);
}

static void fit_schema(struct fitting *fitting, struct memprof_model *model)
{
    const bool is_fixed = fitting->release < ANY_SCHEMA_LLVM;
    const struct mib_schema fixed = fixed_schema_of(fitting->release);
    const struct mib_schema old = model->schema;
    model->schema = (struct mib_schema){0};
    size_t allocations = 0;
    for (size_t i = 0; i < model->records.count; i++) {
        allocations += model->records.items[i].alloc_count;
    }
    for (unsigned tag = 1; tag <= LAST_MIB_TAG; tag++) {
        if (is_fixed ? schema_has(&fixed, tag) : allocations > 0 && schema_has(&old, tag)) {
            schema_add(&model->schema, tag);
        } else if (allocations > 0 && schema_has(&old, tag)) {
            lose_named(fitting, "fields of allocation sites",
                       bytes_of_string(mib_fields[tag].name));
        }
    }
    if (model->schema.present & ~old.present) {
        lose_some(fitting, FIELDS_MISSING, allocations);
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
    uint64_t *fields = arena_alloc(model->arena, SUMMARY_FIELDS, sizeof *fields);
    bool *is_counted = arena_alloc(model->arena, model->stacks.count, sizeof *is_counted);
    if (!fields || !is_counted) {
        return;
    }
    for (size_t i = 0; i < model->records.count; i++) {
        for (size_t n = 0; n < model->records.items[i].alloc_count; n++) {
            const struct site *site = site_of(model, &model->records.items[i], n);
            if (is_counted[site->stack]) {
                continue;
            }
            is_counted[site->stack] = true;
            raise_to(&fields[is_cold(site->mib) ? LARGEST_COLD : LARGEST_WARM],
                     site->mib->value[PROFCHECK_MIB_TOTAL_SIZE]);
            fields[CONTEXTS]++;
            fields[COLD_CONTEXTS] += is_cold(site->mib);
        }
    }
    if (model->summary.count == 0 || model->summary.items[CONTEXTS] != fields[CONTEXTS]) {
        model->summary = (struct numbers){fields, SUMMARY_FIELDS};
    }
}

/* For the forms that spell out each site's stack, which can be far longer than the input. */
static void charge_for_stacks(struct context *context, const struct memprof_model *model)
{
    for (size_t i = 0; i < model->sites.count; i++) {
        spend_work(context, 8 * (uint64_t)model->stacks.items[model->sites.items[i].stack].length);
    }
}

void memprof_lay_out_section(struct fitting *fitting, struct memprof_model *model,
                             enum symbol_rule rule)
{
    if (!has_callees(model->version)) {
        drop_version_4(fitting, model);
    }
    fit_data_access(fitting, model, rule, false);
    fit_schema(fitting, model);
    LIST_SORT(&model->records, compare_records);
    if (!share_stacks(fitting->context, model)) {
        return;
    }
    if (stack_form_of(model->version) == INLINE_FRAME_IDS) {
        charge_for_stacks(fitting->context, model);
    }
    summarise(model);
    model->record_buckets = hash_table_bucket_count(model->records.count);
    model->frame_buckets = hash_table_bucket_count(model->frames.count);
    model->stack_buckets = hash_table_bucket_count(model->stacks.count);
}

void memprof_lay_out_yaml(struct fitting *fitting, struct memprof_model *model)
{
    model->bare_call_sites = fitting->release < YAML_CALLEES_LLVM;
    if (model->bare_call_sites) {
        drop_version_4(fitting, model);
    }
    fit_data_access(fitting, model, CUT_AT_FIRST_DOT, true);
    LIST_SORT(&model->records, compare_records);
    charge_for_stacks(fitting->context, model);
}

static void fit_allocation(struct fitting *fitting, const struct dump_shape *shape,
                           struct raw_allocation *allocation)
{
    for (unsigned tag = 1; tag <= LAST_MIB_TAG; tag++) {
        if (!schema_has(&shape->schema, tag) && allocation->mib.value[tag] != 0) {
            lose_named(fitting, "values of fields", bytes_of_string(mib_fields[tag].name));
        }
    }
    if (shape->histogram_cell_size == 0) {
        lose_some(fitting, "histograms", allocation->histogram.count > 0);
        allocation->histogram.count = 0;
    }
    allocation->mib.value[PROFCHECK_MIB_ACCESS_HISTOGRAM_SIZE] = allocation->histogram.count;
    for (size_t i = 0; shape->histogram_cell_size == 2 && i < allocation->histogram.count; i++) {
        const uint64_t count = allocation->histogram.items[i];
        lose_some(fitting, "histogram counts to more than 12 bits",
                  unpack_cell(pack_cell(count)) != count);
    }
}

void memprof_lay_out_raw(struct fitting *fitting, raw_dumps *dumps)
{
    /* A histogram that is absent is rightly one of no cells. */
    const uint32_t measured = (UINT32_C(1) << PROFCHECK_MIB_ACCESS_HISTOGRAM_SIZE) - 1;
    const struct dump_shape shape = dump_shape_of(fitting->version);
    for (size_t i = 0; i < dumps->count; i++) {
        struct raw_dump *dump = &dumps->items[i];
        for (size_t n = 0; n < dump->segments.count && !shape.has_build_ids; n++) {
            lose_some(fitting, "build ids", dump->segments.items[n].build_id.left > 0);
            dump->segments.items[n].build_id.left = 0;
        }
        for (size_t n = 0; n < dump->allocations.count; n++) {
            fit_allocation(fitting, &shape, &dump->allocations.items[n]);
        }
        if (shape.schema.present & ~dump->shape.schema.present & measured) {
            lose_some(fitting, FIELDS_MISSING, dump->allocations.count);
        }
        dump->shape = shape;
    }
}
