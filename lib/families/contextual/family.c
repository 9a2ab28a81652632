/* The family of contextual profiles. */
#include "codecs/contextual/bitstream/file.h"
#include "codecs/contextual/dump/dump.h"
#include "codecs/contextual/fit.h"
#include "codecs/contextual/sum.h"
#include "codecs/contextual/yaml/file.h"
#include "lib/families/contextual/functions.h"
#include "lib/families/conversion.h"
#include "validators/contextual/validate.h"

/* The magic tells the two layouts of version 1 apart. Later releases take either for empty. */
static const struct format_version versions[] = {{1, RELEASES(19, 20)}, {4, RELEASES_SINCE(21)}};

static const struct format bitstream_format = {
    .name = "contextual",
    .versions = {versions, COUNT_OF(versions)},
    .family = &contextual_family,
    .magics = {CONTEXTUAL_MAGIC},
    .detect = contextual_bitstream_detect,
    .validate = contextual_validate_bitstream,
};

static const struct format yaml_format = {
    .name = "contextual-yaml",
    .is_text = true,
    .family = &contextual_family,
    .detect = contextual_yaml_detect,
    .validate = contextual_validate_yaml,
    .varies_by_release = true,
};

static release_set readers_of(enum contextual_form form)
{
    return form == FORM_OF_21 ? RELEASES_SINCE(form) : RELEASES(form, form);
}

static bool load(struct context *context, const struct format *format, void *model)
{
    return format->is_text ? contextual_take_yaml(context, model) &&
                                 contextual_sort(context->arena, model, RISING_GUIDS)
                           : contextual_take_bitstream(context, model);
}

static void load_dump(struct context *context, struct dump_parts dump, void *model)
{
    (void)context;
    contextual_load_dump(dump, model);
}

static void take_origin(struct dump_parts dump, struct origin *origin)
{
    origin->readers &= readers_of(contextual_form_of_dump(dump));
}

static bool dump(struct context *context, const struct format *format, const void *model,
                 struct node *content, struct node *layout)
{
    (void)format;
    contextual_dump(context->arena, model, content, layout);
    return !context->budget->exhausted;
}

/* Unless a release is asked for, YAML gets the form nearest to the input's. */
static bool fit(struct conversion *conversion, void *state)
{
    struct contextual_model *model = state;
    const bool to_text = conversion->format->is_text;
    if (to_text) {
        const enum contextual_form nearest = model->form == FORM_OF_21 ? FORM_OF_21 : FORM_OF_20;
        conversion->allowed &=
            conversion->target->llvm == 0 ? readers_of(nearest) : RELEASES_SINCE(FORM_OF_20);
    }
    if (!choose_version(conversion, version_of_form(model->form)) ||
        !contextual_sort(conversion->context->arena, model,
                         to_text ? RISING_GUIDS : FALLING_BELOW_ROOTS)) {
        return false;
    }
    const unsigned release = conversion->fitting.release;
    contextual_fit(&conversion->fitting, model,
                   release < FORM_OF_21 ? (enum contextual_form)release : FORM_OF_21);
    return true;
}

static void encode(struct context *context, const struct format *format, const void *model,
                   struct writer *writer)
{
    if (format->is_text) {
        contextual_write_yaml(model, writer);
    } else {
        contextual_write_bitstream(context->arena, model, writer);
    }
}

static void init_sum(void *sum, struct summing *summing)
{
    contextual_sum_init(sum, summing);
}

static bool add_to_sum(void *sum, struct context *context, const struct origin *origin,
                       uint64_t weight)
{
    struct context loading = context_fork_quietly(context, context->arena);
    struct contextual_model model = {0};
    return load(&loading, origin->format, &model) &&
           contextual_sum_add(sum, context, &model, weight);
}

static struct origin finish_sum(void *erased, struct context *context)
{
    (void)context;
    const enum contextual_form form = ((struct contextual_sum *)erased)->model.form;
    return (struct origin){
        .format = &bitstream_format, .version = version_of_form(form), .readers = readers_of(form)};
}

/* Sorting gives the model a list of its own. */
static bool load_sum(const void *sum, struct context *context, void *erased)
{
    struct contextual_model *model = erased;
    *model = ((const struct contextual_sum *)sum)->model;
    return contextual_sort(context->arena, model, RISING_GUIDS) != NULL;
}

static void report_shape(struct context *context, const void *model,
                         const struct function_shape *own, const struct function_shape *usual)
{
    (void)model;
    report(context, RULE_MERGE_SHAPE, 0,
           "the function with GUID %" PRIu64 " has %u counters here, but %u in the majority",
           own->name_hash, own->counters, usual->counters);
}

const struct family contextual_family = {
    .name = "contextual",
    .title = "contextual",
    .formats = {&bitstream_format, &yaml_format},
    .model_size = sizeof(struct contextual_model),
    .load = load,
    .check = {.expected_as = PROFCHECK_EXPECT_CONTEXTUAL},
    .dump = {.load = load_dump, .take_origin = take_origin, .write = dump},
    .convert = {.targets = {&bitstream_format, &yaml_format},
                .fallbacks = {&bitstream_format},
                .usual = &bitstream_format,
                .fit = fit,
                .encode = encode},
    .merge = {.sum = &(const struct sum_ops){sizeof(struct contextual_sum), init_sum, add_to_sum,
                                             finish_sum, load_sum},
              .report_shape = report_shape},
    .query = {.list_functions = list_contextual_functions},
};
