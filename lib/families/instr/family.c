/* The instrumentation family in the registry. */
#include "lib/families/memprof/family.h"
#include "codecs/instr/dump/dump.h"
#include "codecs/instr/text/text.h"
#include "codecs/memprof/dump/dump.h"
#include "lib/families/conversion.h"
#include "lib/families/instr/container.h"
#include "validators/instr/validate.h"
#include "validators/memprof/validate.h"

/* A release reads one raw version, its own. */
static const struct format_version raw_versions[] = {
    {1, RELEASES(3, 3)},   {2, RELEASES(3, 3)},    {4, RELEASES(4, 9)},
    {5, RELEASES(10, 12)}, {7, RELEASES(13, 13)},  {8, RELEASES(14, 17)},
    {9, RELEASES(18, 18)}, {10, RELEASES(19, 22)}, {11, RELEASES_SINCE(23)},
};

static const struct format_version indexed_versions[] = {
    {1, RELEASES_SINCE(3)},   {2, RELEASES_SINCE(3)},   {3, RELEASES_SINCE(3)},
    {4, RELEASES_SINCE(4)},   {5, RELEASES_SINCE(6)},   {6, RELEASES_SINCE(11)},
    {7, RELEASES_SINCE(12)},  {8, RELEASES_SINCE(15)},  {9, RELEASES_SINCE(16)},
    {10, RELEASES_SINCE(17)}, {11, RELEASES_SINCE(18)}, {12, RELEASES_SINCE(19)},
    {13, RELEASES_SINCE(22)}, {14, RELEASES_SINCE(23)},
};

struct codec {
    bool (*load)(struct context *, struct instr_model *);
    void (*dump_layout)(const struct instr_model *, const struct content_order *, struct node *);
    void (*encode)(struct context *, const struct instr_model *, struct writer *);
};

static const struct codec raw_codec = {raw_load, raw_dump_layout, raw_encode};
static const struct codec indexed_codec = {indexed_load, indexed_dump_layout, indexed_encode};
static const struct codec text_codec = {text_load, text_dump_layout, text_encode};

bool find_memprof_section(struct context *context, struct reader *section)
{
    struct indexed_file file;
    struct indexed_tail tail;
    if (!indexed_read_header(context, &file) || !indexed_find_table(context, &file) ||
        !indexed_read_tail(context, &file, &tail)) {
        return false;
    }
    *section = tail.memprof;
    return true;
}

static bool load_dump(struct context *context, struct container *container)
{
    const struct dump_value memprof = instr_load_dump(dump_open(context), &container->instr);
    container->has_memprof = dump_has(memprof);
    memprof_load_dump(memprof, &container->memprof);
    return !dump_failed(context);
}

bool load_container(struct context *context, const struct format *format,
                    struct container *container)
{
    const struct codec *codec = format->codec;
    instr_model_init(context, &container->instr);
    container->memprof = (struct memprof_model){.arena = &context->scratch};
    if (format == &instr_dump_format) {
        return load_dump(context, container);
    }
    begin_second_pass(context);
    const bool loaded = !codec || codec->load(context, &container->instr);
    end_second_pass(context);
    container->has_memprof = !codec || context->has_memprof_version;
    return loaded &&
           (!container->has_memprof || load_memprof(context, format, &container->memprof));
}

bool encode_container(struct context *context, const struct format *format,
                      struct container *container, struct writer *writer)
{
    const struct codec *codec = format->codec;
    container->instr.indexed.write_memprof = memprof_write_section;
    container->instr.indexed.memprof_source = &container->memprof;
    codec->encode(context, &container->instr, writer);
    return !writer_failed(writer);
}

static bool dump(struct context *context, const struct format *format, struct node *content,
                 struct node *layout)
{
    const struct codec *codec = format->codec;
    struct container container;
    struct content_order order;
    if (!load_container(context, format, &container) ||
        !instr_dump_content(&container.instr, content, &order)) {
        return false;
    }
    if (codec) {
        codec->dump_layout(&container.instr, &order, layout);
    }
    return !container.has_memprof || memprof_dump(&container.memprof, add_map(content, "memprof"),
                                                  add_map(layout, "memprof"));
}

static bool encode(struct context *context, const struct format *format, struct writer *writer)
{
    struct container container;
    return load_container(context, format, &container) &&
           encode_container(context, format, &container, writer);
}

static void validate_dump(struct context *context)
{
    struct container container;
    load_container(context, &instr_dump_format, &container);
}

static void validate_container(struct context *context)
{
    struct reader section;
    if (indexed_validate(context, &section)) {
        memprof_validate_section(context, section);
        sort_sections(context);
    }
}

static const struct family family = {
    .formats = {&instr_raw_format, &instr_indexed_format, &instr_text_format, &memprof_yaml_format},
    .fallbacks = {&instr_indexed_format},
    .convert = convert_instr,
};

const struct format instr_raw_format = {
    .name = "instr-raw",
    .versions = {raw_versions, COUNT_OF(raw_versions)},
    .magics = {"\x81rforpl\xff", "\x81Rforpl\xff", "\xfflprofr\x81", "\xfflprofR\x81"},
    .has_build_ids = true,
    .can_compress = true,
    .detect = raw_detect,
    .validate = raw_validate,
    .codec = &raw_codec,
    .dump = dump,
    .encode = encode,
    .family = &family,
};

const struct format instr_indexed_format = {
    .name = "instr-indexed",
    .versions = {indexed_versions, COUNT_OF(indexed_versions)},
    .magics = {"\xfflprofi\x81"},
    .has_build_ids = true,
    .can_compress = true,
    .detect = indexed_detect,
    .validate = validate_container,
    .codec = &indexed_codec,
    .dump = dump,
    .encode = encode,
    .family = &family,
};

const struct format instr_text_format = {
    .name = "instr-text",
    .is_text = true,
    .detect = text_detect,
    .validate = text_validate,
    .codec = &text_codec,
    .dump = dump,
    .encode = encode,
    .family = &family,
};

const struct format instr_dump_format = {
    .name = DUMP_FORMAT_NAME,
    .validate = validate_dump,
    .dump = dump,
};
