/* The sample family in the registry. */
#include "lib/families/sample/family.h"
#include "codecs/sample/dump/dump.h"
#include "codecs/sample/text/text.h"
#include "codecs/sample/transform/fit.h"
#include "lib/families/conversion.h"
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
    void (*dump_layout)(struct arena *, const struct sample_model *, struct node *);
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

bool load_samples(struct context *context, const struct format *format, struct sample_model *model)
{
    const struct codec *codec = format->codec;
    if (format == &sample_dump_format) {
        require_releases(context, sample_load_dump(dump_open(context), model), 0, NULL);
        return !dump_failed(context);
    }
    begin_second_pass(context);
    const bool loaded = codec->load(context, model);
    end_second_pass(context);
    return loaded;
}

static bool dump(struct context *context, const struct format *format, struct node *content_node,
                 struct node *layout)
{
    const struct codec *codec = format->codec;
    struct sample_model model;
    struct sample_content content;
    if (!load_samples(context, format, &model) || !sample_content_of(context, &model, &content)) {
        return false;
    }
    sample_dump_content(&context->scratch, &model, &content, content_node);
    if (codec) {
        codec->dump_layout(&context->scratch, &model, layout);
        sample_dump_order(&context->scratch, &model, &content, layout);
    }
    return !context->budget.exhausted;
}

static bool encode_model(struct context *context, const struct format *format,
                         const struct sample_model *model, struct writer *writer)
{
    const struct codec *codec = format->codec;
    if (!context->budget.exhausted) {
        codec->encode(context, model, writer);
    }
    return !context->budget.exhausted;
}

static bool encode(struct context *context, const struct format *format, struct writer *writer)
{
    struct sample_model model;
    return load_samples(context, format, &model) && encode_model(context, format, &model, writer);
}

bool convert_samples(struct conversion *conversion, struct writer *writer)
{
    const struct profcheck_target *target = conversion->target;
    const struct codec *codec = conversion->format->codec;
    struct sample_model model;
    if (target->md5_names && codec->target == TO_EXT) {
        conversion->allowed &= RELEASES_SINCE(HASHED_NAMES_LLVM);
    }
    if (!choose_version(conversion, codec->target == TO_GCOV ? GCOV_VERSION_407 : USUAL_VERSION) ||
        !load_samples(conversion->context, conversion->input, &model)) {
        return false;
    }
    model.compressed = chosen(target->compress, model.compressed);
    sample_lay_out(&conversion->fitting, codec->target, target->md5_names, &model);
    return encode_model(conversion->context, conversion->format, &model, writer);
}

static void validate_dump(struct context *context)
{
    struct sample_model model;
    load_samples(context, &sample_dump_format, &model);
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

static const struct family family = {
    .formats = {&sample_ext_format, &sample_binary_format, &sample_compact_format,
                &sample_text_format, &sample_gcc_format},
    .fallbacks = {&sample_ext_format, &sample_binary_format, &sample_compact_format},
    .convert = convert_samples,
};

const struct format sample_binary_format = {
    .name = "sample-binary",
    .versions = {binary_versions, COUNT_OF(binary_versions)},
    .magics = {SAMPLE_RAW_MAGIC},
    .detect = detect_binary,
    .validate = sample_raw_validate,
    .codec = &binary_codec,
    .dump = dump,
    .encode = encode,
    .family = &family,
};

const struct format sample_compact_format = {
    .name = "sample-compact",
    .versions = {compact_versions, COUNT_OF(compact_versions)},
    .magics = {SAMPLE_COMPACT_MAGIC},
    .detect = detect_compact,
    .validate = sample_raw_validate,
    .codec = &compact_codec,
    .dump = dump,
    .encode = encode,
    .family = &family,
};

const struct format sample_ext_format = {
    .name = "sample-ext",
    .versions = {ext_versions, COUNT_OF(ext_versions)},
    .can_compress = true,
    .magics = {SAMPLE_EXT_MAGIC},
    .detect = detect_ext,
    .validate = sample_ext_validate,
    .codec = &ext_codec,
    .dump = dump,
    .encode = encode,
    .family = &family,
};

const struct format sample_gcc_format = {
    .name = "sample-gcc",
    .versions = {gcc_versions, COUNT_OF(gcc_versions)},
    .magics = {GCOV_MAGIC "*704"},
    .detect = gcov_detect,
    .validate = sample_gcov_validate,
    .codec = &gcov_codec,
    .dump = dump,
    .encode = encode,
    .family = &family,
};

const struct format sample_text_format = {
    .name = "sample-text",
    .is_text = true,
    .detect = sample_text_detect,
    .validate = sample_text_validate,
    .codec = &text_codec,
    .dump = dump,
    .encode = encode,
    .family = &family,
};

const struct format sample_dump_format = {
    .name = DUMP_FORMAT_NAME,
    .validate = validate_dump,
    .dump = dump,
};
