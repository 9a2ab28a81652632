/* Instrumented binaries: those with a coverage mapping, and those with data records alone. A
 * mapping refers to the names and records, so this is the one place that knows both families. */
#include "codecs/coverage/dump/dump.h"
#include "codecs/coverage/features.h"
#include "codecs/coverage/transform/fit.h"
#include "codecs/instr/binary/records.h"
#include "codecs/instr/flags.h"
#include "lib/families/conversion.h"
#include "validators/coverage/validate.h"
#include "validators/match/counters.h"

/* llvm-cov reads its own version and all older ones. Version 2 came with 3.9. */
static const struct format_version versions[] = {
    {1, RELEASES_SINCE(3)},  {2, RELEASES_SINCE(4)},  {3, RELEASES_SINCE(6)},
    {4, RELEASES_SINCE(11)}, {5, RELEASES_SINCE(12)}, {6, RELEASES_SINCE(13)},
    {7, RELEASES_SINCE(18)},
};

/* Each has one item for each object. */
struct checked_objects {
    size_t count;
    struct instrumented *programs;
    struct coverage_sections *sections;
};

static void describe_program(struct context *context, const struct instrumented *program)
{
    static const char *const names[] = {
        [ROLE_NAMES] = "names",     [ROLE_CORRELATED_NAMES] = "correlated_names",
        [ROLE_RECORDS] = "records", [ROLE_CORRELATED_RECORDS] = "correlated_records",
        [ROLE_UNITS] = "units",     [ROLE_MAPPINGS] = "mappings"};
    const struct object *object = program->object;
    for (size_t i = 0; context->description.wanted && i < object->section_count; i++) {
        if (names[role_of(object, i)]) {
            object_describe_section(context, object, i, names[role_of(object, i)]);
        }
    }
    uint64_t counters = 0;
    for (size_t i = 0; i < program->functions.count; i++) {
        counters += program->functions.items[i].counter_count;
    }
    describe_total(context, "names", program->names_by_hash.count);
    describe_total(context, "records", program->functions.count);
    describe_total(context, "counters", counters);
}

static bool check_object(struct context *context, const struct object *object, struct arena *arena,
                         struct instrumented *program, struct coverage_sections *sections)
{
    uint32_t version = 0;
    bool has_bare_names = false;
    if (!peek_coverage_version(context, object, &version) ||
        (version == 0 && !detect_bare_names(context, object, &has_bare_names)) ||
        !take_instrumented(context, object, has_bare_names || version == 1, program)) {
        return false;
    }
    describe_program(context, program);
    if (!take_coverage_sections(context, program, arena, sections)) {
        return false;
    }
    coverage_check_functions(context, sections, program);
    return true;
}

/* The mappings are read into `arena`. NULL after a fault that hides some of them. */
static struct checked_objects *check_objects(struct context *context,
                                             const struct object_file *file, struct arena *arena)
{
    const size_t count = file->objects.count;
    struct checked_objects *objects = arena_alloc(context->kept, 1, sizeof *objects);
    struct instrumented *programs = arena_alloc(context->kept, count, sizeof *programs);
    struct coverage_sections *sections = arena_alloc(arena, count, sizeof *sections);
    bool sound = objects && programs && sections;
    for (size_t i = 0; sound && i < count; i++) {
        sound = check_object(context, &file->objects.items[i], arena, &programs[i], &sections[i]);
    }
    if (sound) {
        *objects = (struct checked_objects){count, programs, sections};
    }
    return sound ? objects : NULL;
}

static bool has_mapping(const struct object_file *file)
{
    return file_stores_role(file, ROLE_UNITS) || file_stores_role(file, ROLE_MAPPINGS);
}

static struct checked_objects *check_mapping(struct context *context,
                                             const struct object_file *file)
{
    struct checked_objects *objects = check_objects(context, file, context->kept);
    if (objects) {
        coverage_check_readers(context, file, objects->sections);
    }
    return objects;
}

static const void *validate_mapping(struct context *context, const struct object_file *file)
{
    return check_mapping(context, file);
}

/* The mappings stay as they are stored, and are decoded again when they are evaluated. */
static const void *index_mapping(struct context *context, const struct object_file *file)
{
    const struct checked_objects *objects = check_mapping(context, file);
    for (size_t i = 0; objects && i < objects->count; i++) {
        objects->programs[i].mapping = &objects->sections[i];
    }
    return objects ? objects->programs : NULL;
}

static bool load_mapping(struct context *context, const void *part, void *model)
{
    const struct checked_objects *objects = part;
    return coverage_load(context, objects->sections, objects->count, model);
}

static void load_dump(struct context *context, struct dump_parts dump, void *erased)
{
    (void)context;
    struct coverage_model *model = erased;
    coverage_load_dump(dump.content, &model->content);
}

static bool dump_mapping(struct context *context, const struct format *format, const void *erased,
                         struct node *content, struct node *layout)
{
    (void)format;
    (void)layout;
    const struct coverage_model *model = erased;
    coverage_dump_content(&model->content, content);
    return !context->budget->exhausted;
}

static bool fit(struct conversion *conversion, void *model)
{
    if (!choose_version(conversion, COVERAGE_MCDC_SINCE)) {
        return false;
    }
    /* Some releases read a version in a binary, but not in this container. */
    struct fitting *fitting = &conversion->fitting;
    const bool is_empty = ((struct coverage_model *)model)->content.functions.count == 0;
    if (conversion->target->llvm != 0 && conversion->target->version == 0 &&
        fitting->version >= COVERAGE_RECORDS_APART_SINCE &&
        !release_reads(fitting, is_empty ? &coverage_no_records : &coverage_records_apart)) {
        fitting->version = COVERAGE_RECORDS_APART_SINCE - 1;
    }
    /* Releases before 23 all group conditions alike. */
    const release_set before = coverage_interleaved_decisions.readers;
    const release_set known = conversion->origin->readers;
    const release_set readers = known | (known & before ? before : 0);
    coverage_fit(fitting, model, conversion->target->llvm == 0, readers);
    return true;
}

static void encode(struct context *context, const struct format *format, const void *model,
                   struct writer *writer)
{
    (void)format;
    coverage_encode(context, model, writer);
}

static const struct format mapping_format = {
    .name = COVERAGE_FORMAT_NAME,
    .versions = {versions, COUNT_OF(versions)},
    .family = &coverage_family,
    .part = &(const struct binary_part_ops){has_mapping, validate_mapping, index_mapping,
                                            load_mapping, false},
};

const struct family coverage_family = {
    .name = "coverage",
    .title = "coverage mapping",
    .formats = {&mapping_format},
    .model_size = sizeof(struct coverage_model),
    .dump = {.load = load_dump, .write = dump_mapping},
    .convert = {.targets = {&mapping_format},
                .usual = &mapping_format,
                .fit = fit,
                .encode = encode},
};

/* ---- Without a mapping ---- */

static bool has_merged_records(const struct object_file *file)
{
    return file->objects.count > 0 && find_merged_records(file->objects.items) != NO_INDEX;
}

/* With debug-info correlation, only the counters are left. */
static bool has_records_alone(const struct object_file *file)
{
    return !has_mapping(file) &&
           (file_stores_role(file, ROLE_RECORDS) ||
            file_stores_role(file, ROLE_CORRELATED_RECORDS) ||
            file_stores_role(file, ROLE_COUNTERS) || has_merged_records(file));
}

static const void *validate_records(struct context *context, const struct object_file *file)
{
    const struct checked_objects *objects = check_objects(context, file, context->arena);
    struct compatibility *compatibility = &context->compatibility;
    for (size_t i = 0; objects && i < objects->count && !compatibility->has_version; i++) {
        const struct instrumented *program = &objects->programs[i];
        if (program->version_word != 0) {
            describe_trait(context, program->version_word & FLAG_IR ? "ir" : "front-end");
        }
        compatibility->version = program->raw_version;
        compatibility->has_version = compatibility->version != 0;
    }
    read_by_no_llvm(context, "coverage from a binary that has no mapping");
    return objects;
}

static const void *index_records(struct context *context, const struct object_file *file)
{
    const struct checked_objects *objects = validate_records(context, file);
    return objects ? objects->programs : NULL;
}

static bool load_records(struct context *context, const void *part, void *model)
{
    (void)context;
    *(struct checked_objects *)model = *(const struct checked_objects *)part;
    return true;
}

static bool dump_records(struct context *context, const struct format *format, const void *model,
                         struct node *content, struct node *layout)
{
    (void)format;
    (void)layout;
    const struct checked_objects *objects = model;
    dump_instrumented(objects->programs, objects->count, content);
    return !context->budget->exhausted;
}

static bool refuse_target(struct context *context, const char *name)
{
    (void)name;
    report(context, RULE_CONVERT_TARGET, 0,
           "the binary has no coverage mapping to convert; for a profile, give it with --binary");
    return true;
}

static const struct format records_format = {
    .name = RECORDS_FORMAT_NAME,
    .family = &records_family,
    .part = &(const struct binary_part_ops){has_records_alone, validate_records, index_records,
                                            load_records, false},
};

const struct family records_family = {
    .name = "records",
    .title = "instrumented binary",
    .formats = {&records_format},
    .model_size = sizeof(struct checked_objects),
    .dump = {.why_not_loaded =
                 "data records are part of a binary, which cannot be made from their dump",
             .write = dump_records},
    .convert = {.refuse_target = refuse_target},
};
