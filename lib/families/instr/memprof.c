/* The family of symbolised MemProf profiles. Its own format is YAML; it is also the guest section
 * of an indexed file. */
#include "codecs/memprof/dump/dump.h"
#include "codecs/memprof/yaml/yaml.h"
#include "lib/families/instr/combined.h"
#include "validators/memprof/validate.h"

static bool load_yaml(struct context *context, struct combined_model *model)
{
    model->has_memprof = true;
    struct data_keys keys = {0};
    return memprof_take_yaml(context, &model->memprof, &keys);
}

static void encode_yaml(struct context *context, const struct combined_model *model,
                        struct writer *writer)
{
    (void)context;
    memprof_write_yaml(&model->memprof, writer);
}

static void load_dump(struct context *context, struct dump_parts dump, void *erased)
{
    static const char *const keys[] = {"family", "memprof"};
    struct combined_model *model = erased;
    struct dump_value field[COUNT_OF(keys)];
    combined_init(context, model);
    model->has_memprof = true;
    DUMP_FIELDS(dump.content, keys, field);
    memprof_load_dump(field[1], &model->memprof.content);
}

static bool dump(struct context *context, const struct format *format, const void *erased,
                 struct node *content, struct node *layout)
{
    (void)context;
    (void)format;
    const struct combined_model *model = erased;
    add_text(content, "family", "memprof");
    add_bool(layout, "bare_call_sites", has_bare_call_sites(&model->memprof));
    return memprof_dump(&model->memprof, add_map(content, "memprof"), NULL);
}

static struct merge_class class_of(const struct format *format, const struct facts *facts)
{
    (void)format;
    (void)facts;
    return (struct merge_class){.family = &memprof_family};
}

const struct format memprof_yaml_format = {
    .name = "memprof-yaml",
    .is_text = true,
    .family = &memprof_family,
    .codec = &(const struct combined_codec){.load = load_yaml,
                                            .lay_out = lay_out_as_yaml,
                                            .encode = encode_yaml},
    .detect = memprof_yaml_detect,
    .validate = memprof_validate_yaml,
    .is_guest_alone = true,
};

const struct family memprof_family = {
    .name = "memprof",
    .title = "MemProf",
    .formats = {&memprof_yaml_format},
    .model_size = sizeof(struct combined_model),
    .load = combined_load,
    .check = {.expected_as = PROFCHECK_EXPECT_MEMPROF},
    .dump = {.load = load_dump, .take_origin = combined_take_origin, .write = dump},
    .convert = {.targets = {&instr_indexed_format, &memprof_yaml_format},
                .fallbacks = {&instr_indexed_format},
                .usual = &memprof_yaml_format,
                .fit = combined_fit,
                .encode = combined_encode},
    .merge = {.class_of = class_of,
              .host = &instr_family, /* clang refuses front-end counters beside MemProf */
              .sum = &combined_sum_ops,
              .report_shape = combined_report_shape},
    .query = {.list_functions = list_combined_functions},
};
