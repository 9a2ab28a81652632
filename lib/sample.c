/* The sample family in the registry. */
#include "lib/sample.h"
#include "codecs/sample/dump.h"
#include "codecs/sample/text.h"
#include "validators/sample/validate.h"

static const struct format_version binary_versions[] = {{103, RELEASES_SINCE(SAMPLE_OLDEST_LLVM)}};
static const struct format_version compact_versions[] = {{103, RELEASES(SAMPLE_OLDEST_LLVM, 16)}};

/* Version 103 outlasted many changes of layout; the validator narrows its readers. */
static const struct format_version ext_versions[] = {{103, RELEASES_SINCE(10)},
                                                     {104, RELEASES_SINCE(23)}};

/* The first three are for GCC alone. */
static const struct format_version gcc_versions[] = {
    {1, 0}, {2, 0}, {3, 0}, {GCOV_VERSION_407, RELEASES_SINCE(SAMPLE_OLDEST_LLVM)}};

struct codec {
    bool (*load)(struct context *, struct sample_model *);
    void (*dump_layout)(struct arena *, const struct sample_model *, struct node *);
    void (*encode)(struct context *, const struct sample_model *, struct writer *);
};

static const struct codec raw_codec = {sample_raw_load, sample_raw_dump_layout, sample_raw_encode};
static const struct codec ext_codec = {sample_ext_load, sample_ext_dump_layout, sample_ext_encode};
static const struct codec text_codec = {sample_text_load, sample_text_dump_layout,
                                        sample_text_encode};
static const struct codec gcov_codec = {sample_gcov_load, sample_gcov_dump_layout,
                                        sample_gcov_encode};

/* The decoder's findings and its description were made when the file was checked. */
static bool load(struct context *context, const struct codec *codec, struct sample_model *model)
{
    const bool describing = context->description.wanted;
    context->description.wanted = false;
    begin_second_pass(context);
    const bool loaded = codec->load(context, model);
    end_second_pass(context);
    context->description.wanted = describing;
    return loaded;
}

bool load_samples(struct context *context, const struct format *format, struct sample_model *model)
{
    return load(context, format->codec, model);
}

static bool dump(struct context *context, const void *codec_pointer, struct node *content_node,
                 struct node *layout)
{
    const struct codec *codec = codec_pointer;
    struct sample_model model;
    struct sample_content content;
    if (!load(context, codec, &model) || !sample_content_of(context, &model, &content)) {
        return false;
    }
    sample_dump_content(&context->scratch, &model, &content, content_node);
    codec->dump_layout(&context->scratch, &model, layout);
    sample_dump_order(&context->scratch, &model, &content, layout);
    return !context->budget.exhausted;
}

static bool encode(struct context *context, const void *codec_pointer, struct writer *writer)
{
    const struct codec *codec = codec_pointer;
    struct sample_model model;
    if (load(context, codec, &model)) {
        codec->encode(context, &model, writer);
    }
    return !context->budget.exhausted;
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

const struct format sample_binary_format = {
    .name = "sample-binary",
    .versions = {binary_versions, COUNT_OF(binary_versions)},
    .magics = {SAMPLE_RAW_MAGIC},
    .detect = detect_binary,
    .validate = sample_raw_validate,
    .codec = &raw_codec,
    .dump = dump,
    .encode = encode,
};

const struct format sample_compact_format = {
    .name = "sample-compact",
    .versions = {compact_versions, COUNT_OF(compact_versions)},
    .magics = {SAMPLE_COMPACT_MAGIC},
    .detect = detect_compact,
    .validate = sample_raw_validate,
    .codec = &raw_codec,
    .dump = dump,
    .encode = encode,
};

const struct format sample_ext_format = {
    .name = "sample-ext",
    .versions = {ext_versions, COUNT_OF(ext_versions)},
    .magics = {SAMPLE_EXT_MAGIC},
    .detect = detect_ext,
    .validate = sample_ext_validate,
    .codec = &ext_codec,
    .dump = dump,
    .encode = encode,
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
};

const struct format sample_text_format = {
    .name = "sample-text",
    .is_text = true,
    .detect = sample_text_detect,
    .validate = sample_text_validate,
    .codec = &text_codec,
    .dump = dump,
    .encode = encode,
};
