/* The sample family: ExtBinary, binary, compact, text and gcov. */
#include "codecs/sample/dump/dump.h"
#include "codecs/sample/sum.h"
#include "codecs/sample/text/text.h"
#include "codecs/sample/transform/fit.h"
#include "lib/families/conversion.h"
#include "lib/families/sample/functions.h"
#include "lib/families/sample/shapes.h"
#include "validators/match/samples.h"
#include "validators/sample/validate.h"

enum { USUAL_VERSION = 103 };

static const struct format_version binary_versions[] = {{103, RELEASES_SINCE(SAMPLE_OLDEST_LLVM)}};
static const struct format_version compact_versions[] = {{103, RELEASES(SAMPLE_OLDEST_LLVM, 16)}};

/* Version 103 outlasted many changes of layout; the validator narrows its readers. */
static const struct format_version ext_versions[] = {{103, RELEASES_SINCE(10)},
                                                     {104, RELEASES_SINCE(23)}};

/* The first three are for GCC alone. */
static const struct format_version gcc_versions[] = {
    {1, 0}, {2, 0}, {3, 0}, {GCOV_VERSION_407, RELEASES_SINCE(SAMPLE_OLDEST_LLVM)}};

struct codec {
    enum sample_target target;
    bool (*load)(struct context *, struct sample_model *);
    void (*dump_layout)(const struct sample_model *, struct node *);
    void (*encode)(struct context *, const struct sample_model *, struct writer *);
};

static const struct codec binary_codec = {TO_BINARY, sample_raw_load, sample_raw_dump_layout,
                                          sample_raw_encode};
static const struct codec compact_codec = {TO_COMPACT, sample_raw_load, sample_raw_dump_layout,
                                           sample_raw_encode};
static const struct codec ext_codec = {TO_EXT, sample_ext_load, sample_ext_dump_layout,
                                       sample_ext_encode};
static const struct codec text_codec = {TO_TEXT, sample_text_load, sample_text_dump_layout,
                                        sample_text_encode};
static const struct codec gcov_codec = {TO_GCOV, sample_gcov_load, sample_gcov_dump_layout,
                                        sample_gcov_encode};

static bool load(struct context *context, const struct format *format, void *model)
{
    const struct codec *codec = format->codec;
    return codec->load(context, model);
}

static void load_dump(struct context *context, struct dump_parts dump, void *model)
{
    context->compatibility.readers &= sample_load_dump(dump, model);
}

static bool dump(struct context *context, const struct format *format, const void *model,
                 struct node *content_node, struct node *layout)
{
    struct sample_content *content = arena_alloc(context->arena, 1, sizeof *content);
    if (!content || !sample_content_of(context, model, content)) {
        return false;
    }
    sample_dump_content(context->arena, model, content, content_node);
    if (format) {
        const struct codec *codec = format->codec;
        codec->dump_layout(model, layout);
        sample_dump_order(context->arena, model, content, layout);
    }
    return !context->budget->exhausted;
}

static void encode(struct context *context, const struct format *format, const void *model,
                   struct writer *writer)
{
    const struct codec *codec = format->codec;
    codec->encode(context, model, writer);
}

static void drop_vtable_counts(struct sample_tree *tree)
{
    size_t kept = 0;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const enum sample_kind kind = tree->nodes.items[i].kind;
        if (kind != SAMPLE_VTABLE_SITE && kind != SAMPLE_VTABLE) {
            tree->nodes.items[kept++] = tree->nodes.items[i];
        }
    }
    tree->nodes.count = kept;
}

static void apply_choices(const struct profcheck_target *target, struct sample_model *model)
{
    const bool is_partial = chosen(target->partial, (model->flags & SAMPLE_PARTIAL) != 0);
    model->flags = (model->flags & ~(unsigned)SAMPLE_PARTIAL) | (is_partial ? SAMPLE_PARTIAL : 0);
    model->compressed = chosen(target->compress, model->compressed);
    if (target->omitted & PROFCHECK_SYMBOL_LIST) {
        model->ext.symbols.count = 0;
    }
    if (target->omitted & PROFCHECK_VTABLE_COUNTS) {
        drop_vtable_counts(&model->profiles);
    }
}

static bool fit(struct conversion *conversion, void *erased)
{
    const struct profcheck_target *target = conversion->target;
    const struct codec *codec = conversion->format->codec;
    struct sample_model *model = erased;
    if (target->md5_names && codec->target == TO_EXT) {
        conversion->allowed &= sample_hashed_names.readers;
    }
    if (!choose_version(conversion, codec->target == TO_GCOV ? GCOV_VERSION_407 : USUAL_VERSION)) {
        return false;
    }
    apply_choices(target, model);
    sample_lay_out(&conversion->fitting, codec->target, target->md5_names, model);
    return true;
}

static const struct merge_trait traits[] = {
    {SAMPLE_CONTEXTS, "calling contexts", "no calling contexts", false},
    {SAMPLE_PROBES, "samples of pseudo probes", "samples of lines", false},
    {SAMPLE_FS_DISCRIMINATORS, "flow-sensitive discriminators", "plain discriminators", false},
    {SAMPLE_HASHED_NAMES, "MD5 names", "plain names", false},
    {SAMPLE_PARTIAL, "the mark of a partial profile", "a whole profile", true},
    {SAMPLE_PRE_INLINED, "the mark of a pre-inlined profile", "no such mark", true},
};

static struct merge_class class_of(const struct format *format, const struct facts *facts)
{
    (void)format;
    (void)facts;
    return (struct merge_class){.family = &sample_family};
}

static void init_sum(void *sum, struct summing *summing)
{
    sample_sum_init(sum, summing);
}

static bool add_to_sum(void *sum, struct context *context, const struct origin *origin,
                       uint64_t weight)
{
    struct context loading = context_fork_quietly(context, context->arena);
    struct sample_model model;
    if (!load(&loading, origin->format, &model)) {
        return false;
    }
    const bool *outvoted = outvoted_bodies(context, &model, ((struct sample_sum *)sum)->summing);
    return sample_sum_add(sum, context, &model, outvoted, weight);
}

/* For the newest release that writes the version which all read, so that it can hold all features.
 */
static struct origin finish_sum(void *sum, struct context *context)
{
    (void)sum;
    (void)context;
    return (struct origin){.format = sample_family.convert.usual,
                           .version = USUAL_VERSION,
                           .readers = writers_of(sample_family.convert.usual, USUAL_VERSION)};
}

static bool load_sum(const void *sum, struct context *context, void *model)
{
    return sample_sum_load(sum, context, model);
}

static bool match(struct match *match, const struct format *format)
{
    struct context *context = match->context;
    if (!(context->facts.flags & SAMPLE_PROBES)) {
        return false;
    }
    struct context loading = context_fork_quietly(context, context->arena);
    struct sample_model model;
    if (load(&loading, format, &model)) {
        match_samples(match, &model);
    }
    return true;
}

static enum likeness detect_binary(struct bytes file)
{
    return bytes_start_with(file, BYTES(SAMPLE_RAW_MAGIC)) ? LIKE : UNLIKE;
}

static enum likeness detect_compact(struct bytes file)
{
    return bytes_start_with(file, BYTES(SAMPLE_COMPACT_MAGIC)) ? LIKE : UNLIKE;
}

static enum likeness detect_ext(struct bytes file)
{
    return bytes_start_with(file, BYTES(SAMPLE_EXT_MAGIC)) ? LIKE : UNLIKE;
}

static const struct format binary_format = {
    .name = "sample-binary",
    .versions = {binary_versions, COUNT_OF(binary_versions)},
    .magics = {SAMPLE_RAW_MAGIC},
    .detect = detect_binary,
    .validate = sample_raw_validate,
    .codec = &binary_codec,
    .family = &sample_family,
};

static const struct format compact_format = {
    .name = "sample-compact",
    .versions = {compact_versions, COUNT_OF(compact_versions)},
    .magics = {SAMPLE_COMPACT_MAGIC},
    .detect = detect_compact,
    .validate = sample_raw_validate,
    .codec = &compact_codec,
    .options = TAKES_HASHED_NAMES,
    .family = &sample_family,
};

static const struct format ext_format = {
    .name = "sample-ext",
    .versions = {ext_versions, COUNT_OF(ext_versions)},
    .options = TAKES_COMPRESSION | TAKES_HASHED_NAMES,
    .magics = {SAMPLE_EXT_MAGIC},
    .detect = detect_ext,
    .validate = sample_ext_validate,
    .codec = &ext_codec,
    .family = &sample_family,
};

static const struct format gcc_format = {
    .name = "sample-gcc",
    .versions = {gcc_versions, COUNT_OF(gcc_versions)},
    .magics = {GCOV_MAGIC "*704"},
    .detect = gcov_detect,
    .validate = sample_gcov_validate,
    .codec = &gcov_codec,
    .family = &sample_family,
};

static const struct format text_format = {
    .name = "sample-text",
    .is_text = true,
    .detect = sample_text_detect,
    .validate = sample_text_validate,
    .codec = &text_codec,
    .family = &sample_family,
};

const struct family sample_family = {
    .name = "sample",
    .title = "sample",
    .formats = {&binary_format, &compact_format, &ext_format, &gcc_format, &text_format},
    .model_size = sizeof(struct sample_model),
    .load = load,
    .check = {.expected_as = PROFCHECK_EXPECT_SAMPLE},
    .dump = {.load = load_dump, .write = dump},
    .convert = {.targets = {&ext_format, &binary_format, &compact_format, &text_format,
                            &gcc_format},
                .fallbacks = {&ext_format, &binary_format, &compact_format},
                .usual = &ext_format,
                .fit = fit,
                .encode = encode},
    .merge = {.class_of = class_of,
              .traits = traits,
              .trait_count = COUNT_OF(traits),
              .sum = &(const struct sum_ops){sizeof(struct sample_sum), init_sum, add_to_sum,
                                             finish_sum, load_sum},
              .report_shape = report_sample_shape,
              .list_shapes = list_sample_shapes},
    .match = {.compare = match},
    .query = {.list_functions = list_sample_functions},
};
