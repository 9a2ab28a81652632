/* The family of raw MemProf profiles, which hold addresses rather than functions. */
#include "codecs/memprof/dump/dump.h"
#include "codecs/memprof/transform/fit.h"
#include "lib/families/conversion.h"
#include "lib/families/memprof_raw/symbolised.h"
#include "validators/match/heap.h"
#include "validators/memprof/validate.h"

/* LLVM 14 only counts what its dumps hold; it cannot merge them. */
static const struct format_version raw_versions[] = {
    {1, RELEASES(14, 15)},   {2, RELEASES(16, 16)},   {3, RELEASES_SINCE(17)},
    {4, RELEASES_SINCE(19)}, {5, RELEASES_SINCE(22)},
};

static bool load(struct context *context, const struct format *format, void *model)
{
    (void)format;
    return memprof_raw_load(context, model);
}

static void load_dump(struct context *context, struct dump_parts dump, void *model)
{
    (void)context;
    memprof_raw_load_dump(dump.content, model);
}

static bool dump(struct context *context, const struct format *format, const void *model,
                 struct node *content, struct node *layout)
{
    (void)format;
    (void)layout;
    add_text(content, "family", "memprof");
    memprof_raw_dump(model, content);
    return !context->budget->exhausted;
}

static bool has_build_ids(const memprof_raw_profiles *profiles)
{
    for (size_t i = 0; i < profiles->items[0].segments.count; i++) {
        if (profiles->items[0].segments.items[i].build_id.left > 0) {
            return true;
        }
    }
    return false;
}

/* The first version that has all of a dump's fields. */
static uint32_t natural_raw_version(const memprof_raw_profiles *profiles)
{
    uint32_t version = 1;
    for (; version < COUNT_OF(raw_versions); version++) {
        const struct memprof_raw_geometry geometry = memprof_raw_geometry_of(version);
        if (!(profiles->items[0].geometry.schema.present & ~geometry.schema.present) &&
            (geometry.has_build_ids || !has_build_ids(profiles))) {
            break;
        }
    }
    return version;
}

static bool fit(struct conversion *conversion, void *model)
{
    struct fitting *fitting = &conversion->fitting;
    if (!choose_version(conversion, natural_raw_version(model))) {
        return false;
    }
    if (memprof_raw_geometry_of(fitting->version).has_build_ids && !has_build_ids(model) &&
        fitting->version != conversion->origin->version) {
        report(conversion->context, RULE_CONVERT_TARGET, 0,
               "the dump has no build ids, and LLVM finds the program in memprof-raw version %u by "
               "those; symbolise it with --binary instead",
               fitting->version);
        return false;
    }
    memprof_lay_out_raw(fitting, model);
    return true;
}

static void encode(struct context *context, const struct format *format, const void *model,
                   struct writer *writer)
{
    (void)context;
    (void)format;
    memprof_raw_encode(model, writer);
}

static bool refuse_target(struct context *context, const char *name)
{
    const bool is_symbolised = name && find_target(&memprof_family, bytes_of_string(name));
    if (is_symbolised) {
        report(context, RULE_CONVERT_SYMBOLS, 0,
               "to become %s, a raw MemProf dump needs symbolisation with the profiled binary",
               name);
    }
    return is_symbolised;
}

static struct merge_class class_of(const struct format *format, const struct facts *facts)
{
    (void)format;
    (void)facts;
    return (struct merge_class){.family = &memprof_family, .records = RECORDS_IN_BINARY};
}

static bool match(struct match *match, const struct format *format)
{
    (void)format;
    struct context loading = context_fork_quietly(match->context, match->context->arena);
    memprof_raw_profiles profiles = {0};
    if (memprof_raw_load(&loading, &profiles)) {
        match_heap(match, &profiles);
    }
    return true;
}

static const struct format raw_format = {
    .name = "memprof-raw",
    .versions = {raw_versions, COUNT_OF(raw_versions)},
    .family = &memprof_raw_family,
    .magics = {MEMPROF_RAW_MAGIC},
    .detect = memprof_raw_detect,
    .validate = memprof_validate_raw,
};

const struct family memprof_raw_family = {
    .name = "memprof",
    .title = "MemProf",
    .formats = {&raw_format},
    .model_size = sizeof(memprof_raw_profiles),
    .load = load,
    .check = {.expected_as = PROFCHECK_EXPECT_MEMPROF},
    .dump = {.load = load_dump, .key = "dumps", .write = dump},
    .convert = {.targets = {&raw_format},
                .usual = &raw_format,
                .fit = fit,
                .encode = encode,
                .refuse_target = refuse_target,
                .symbolising = &memprof_symbolising_ops},
    .merge = {.class_of = class_of},
    .match = {.compare = match},
    .query = {.list_functions = list_symbolised_functions},
};
