/* The MemProf family in the registry. Its section is reached through the container, in instr.c. */
#include "lib/families/memprof/family.h"

#include "codecs/memprof/dump/dump.h"
#include "codecs/memprof/transform/fit.h"
#include "codecs/memprof/yaml/yaml.h"
#include "lib/families/conversion.h"
#include "validators/memprof/validate.h"

/* LLVM 14 only counts what its dumps hold; it cannot merge them. */
static const struct format_version raw_versions[] = {
    {1, RELEASES(14, 15)},   {2, RELEASES(16, 16)},   {3, RELEASES_SINCE(17)},
    {4, RELEASES_SINCE(19)}, {5, RELEASES_SINCE(22)},
};

static bool load_dump(struct context *context, struct memprof_model *model)
{
    static const char *const keys[] = {"family", "memprof"};
    struct dump_value field[COUNT_OF(keys)];
    DUMP_FIELDS(dump_open(context).content, keys, field);
    memprof_load_dump(field[1], model);
    return !dump_failed(context);
}

bool load_memprof(struct context *context, const struct format *format, struct memprof_model *model)
{
    if (format == &memprof_dump_format) {
        return load_dump(context, model);
    }
    struct data_keys keys = {0};
    struct reader section;
    begin_second_pass(context);
    const bool loaded = format == &memprof_yaml_format
                            ? memprof_read_yaml(context, model, &keys)
                            : context->has_memprof_version &&
                                  find_memprof_section(context, &section) &&
                                  memprof_load_section(context, section, model);
    end_second_pass(context);
    return loaded;
}

static bool load_raw(struct context *context, const struct format *format, raw_dumps *dumps)
{
    if (format == &memprof_raw_dump_format) {
        memprof_raw_load_dump(dump_open(context).content, dumps);
        return !dump_failed(context);
    }
    begin_second_pass(context);
    const bool loaded = memprof_raw_load(context, dumps);
    end_second_pass(context);
    return loaded;
}

static bool dump_raw(struct context *context, const struct format *format, struct node *content,
                     struct node *layout)
{
    (void)layout;
    raw_dumps dumps = {0};
    if (!load_raw(context, format, &dumps)) {
        return false;
    }
    add_text(content, "family", "memprof");
    memprof_raw_dump(&dumps, content);
    return true;
}

static bool encode_raw(struct context *context, const struct format *format, struct writer *writer)
{
    raw_dumps dumps = {0};
    if (!load_raw(context, format, &dumps)) {
        return false;
    }
    memprof_raw_encode(&dumps, writer);
    return !writer_failed(writer);
}

static bool has_build_ids(const raw_dumps *dumps)
{
    for (size_t i = 0; i < dumps->items[0].segments.count; i++) {
        if (dumps->items[0].segments.items[i].build_id.left > 0) {
            return true;
        }
    }
    return false;
}

/* The first version that has all of a dump's fields. */
static uint32_t natural_raw_version(const raw_dumps *dumps)
{
    uint32_t version = 1;
    for (; version < COUNT_OF(raw_versions); version++) {
        const struct dump_shape shape = dump_shape_of(version);
        if (!(dumps->items[0].shape.schema.present & ~shape.schema.present) &&
            (shape.has_build_ids || !has_build_ids(dumps))) {
            break;
        }
    }
    return version;
}

bool convert_memprof_raw(struct conversion *conversion, struct writer *writer)
{
    struct fitting *fitting = &conversion->fitting;
    raw_dumps dumps = {0};
    if (!load_raw(conversion->context, conversion->input, &dumps) ||
        !choose_version(conversion, natural_raw_version(&dumps))) {
        return false;
    }
    if (dump_shape_of(fitting->version).has_build_ids && !has_build_ids(&dumps) &&
        fitting->version != conversion->origin->version) {
        report(conversion->context, RULE_CONVERT_TARGET, 0,
               "the dump has no build ids, and LLVM finds the program in memprof-raw version %u by "
               "those; merge it with the release that wrote it, and convert the result",
               fitting->version);
        return false;
    }
    memprof_lay_out_raw(fitting, &dumps);
    memprof_raw_encode(&dumps, writer);
    return !writer_failed(writer);
}

static bool dump_yaml(struct context *context, const struct format *format, struct node *content,
                      struct node *layout)
{
    struct memprof_model model = {.arena = &context->scratch};
    if (!load_memprof(context, format, &model)) {
        return false;
    }
    add_text(content, "family", "memprof");
    add_bool(layout, "bare_call_sites", has_bare_call_sites(&model));
    return memprof_dump(&model, add_map(content, "memprof"), NULL);
}

static bool encode_yaml(struct context *context, const struct format *format, struct writer *writer)
{
    struct memprof_model model = {.arena = &context->scratch};
    if (!load_memprof(context, format, &model)) {
        return false;
    }
    memprof_write_yaml(&model, writer);
    return !writer_failed(writer);
}

static void validate_dump(struct context *context)
{
    struct memprof_model model = {.arena = &context->scratch};
    load_dump(context, &model);
}

static void validate_raw_dump(struct context *context)
{
    raw_dumps dumps = {0};
    load_raw(context, &memprof_raw_dump_format, &dumps);
}

static const struct family raw_family = {.formats = {&memprof_raw_format},
                                         .convert = convert_memprof_raw};

static const struct family family = {
    .formats = {&instr_indexed_format, &memprof_yaml_format},
    .fallbacks = {&instr_indexed_format},
    .convert = convert_instr,
};

const struct format memprof_raw_format = {
    .name = "memprof-raw",
    .versions = {raw_versions, COUNT_OF(raw_versions)},
    .magics = {MEMPROF_RAW_MAGIC},
    .has_build_ids = true,
    .detect = memprof_raw_detect,
    .validate = memprof_validate_raw,
    .dump = dump_raw,
    .encode = encode_raw,
    .family = &raw_family,
};

const struct format memprof_yaml_format = {
    .name = "memprof-yaml",
    .is_text = true,
    .detect = memprof_yaml_detect,
    .validate = memprof_validate_yaml,
    .dump = dump_yaml,
    .encode = encode_yaml,
    .family = &family,
};

const struct format memprof_dump_format = {
    .name = DUMP_FORMAT_NAME,
    .validate = validate_dump,
    .dump = dump_yaml,
};

const struct format memprof_raw_dump_format = {
    .name = DUMP_FORMAT_NAME,
    .validate = validate_raw_dump,
    .dump = dump_raw,
};
