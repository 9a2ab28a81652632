/* The instrumentation family: raw, indexed and text. */
#include "codecs/instr/text/text.h"
#include "codecs/memprof/dump/dump.h"
#include "lib/families/instr/combined.h"
#include "lib/families/instr/release_changes.h"
#include "lib/families/instr/salvage.h"
#include "validators/instr/raw_accidents.h"
#include "validators/instr/validate.h"
#include "validators/match/known_shards.h"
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

static bool load_raw(struct context *context, struct combined_model *model)
{
    return instr_raw_load(context, &model->instr);
}

static bool load_text(struct context *context, struct combined_model *model)
{
    return instr_text_load(context, &model->instr);
}

static bool load_indexed(struct context *context, struct combined_model *model)
{
    const bool loaded = indexed_load(context, &model->instr);
    model->has_memprof = (model->instr.content.flags & FLAG_MEMPROF) != 0;
    if (!loaded || !model->has_memprof) {
        return loaded;
    }
    struct indexed_file file;
    struct indexed_tail tail;
    return indexed_take_header(context, &file) && indexed_find_table(context, &file) &&
           indexed_take_tail(context, &file, &tail) &&
           memprof_load_section(context, tail.memprof, &model->memprof);
}

static void encode_raw(struct context *context, const struct combined_model *model,
                       struct writer *writer)
{
    instr_raw_encode(context, &model->instr, writer);
}

static void encode_text(struct context *context, const struct combined_model *model,
                        struct writer *writer)
{
    instr_text_encode(context, &model->instr, writer);
}

static void encode_indexed(struct context *context, const struct combined_model *model,
                           struct writer *writer)
{
    const struct guest_section memprof = {memprof_write_section, &model->memprof};
    indexed_encode(context, &model->instr, memprof, writer);
}

static void validate_indexed(struct context *context)
{
    struct reader section;
    if (indexed_validate(context, &section)) {
        memprof_validate_section(context, section);
        sort_sections(context);
    }
}

static void load_dump(struct context *context, struct dump_parts dump, void *erased)
{
    struct combined_model *model = erased;
    combined_init(context, model);
    const struct dump_value memprof = instr_load_dump(dump, &model->instr);
    model->has_memprof = dump_has(memprof);
    memprof_load_dump(memprof, &model->memprof.content);
}

static bool dump(struct context *context, const struct format *format, const void *erased,
                 struct node *content, struct node *layout)
{
    (void)context;
    const struct combined_model *model = erased;
    const struct content_order *order = instr_dump_content(&model->instr, content);
    if (!order) {
        return false;
    }
    if (format) {
        const struct combined_codec *codec = format->codec;
        codec->dump_layout(&model->instr, order, layout);
    }
    return !model->has_memprof ||
           memprof_dump(&model->memprof, add_map(content, "memprof"), add_map(layout, "memprof"));
}

/* Context-sensitive counters and temporal traces are not here: they merge soundly with plain
 * counts. */
static const struct merge_trait traits[] = {
    {FLAG_IR, "IR-level counters", "front-end counters", false},
    {FLAG_BYTE_COVERAGE, "one-byte coverage", "counts", false},
    {FLAG_ENTRIES_ONLY, "coverage of function entries", "coverage of blocks", false},
    {FLAG_ENTRY_FIRST, "the entry count first", "no separate entry count", false},
    {FLAG_LOOP_ENTRIES, "loop-entry counters", "no loop-entry counters", false},
};

static struct merge_class class_of(const struct format *format, const struct facts *facts)
{
    const struct combined_codec *codec = format->codec;
    const uint64_t flags = facts->flags;
    if ((flags & FLAG_MEMPROF) && !(flags & FLAG_IR) && facts->is_empty) {
        return (struct merge_class){.family = &memprof_family};
    }
    struct merge_class kind = {&instr_family, codec->is_raw ? RECORDS_IN_RAW_FILE : RECORDS_IN_FILE,
                               format->is_text ? 0 : VERSION_WORD_OFFSET};
    /* Where only a part is correlated with debug info, the other records are read by themselves. */
    if (facts->needs_binary) {
        kind.records = flags & FLAG_DEBUG_INFO ? RECORDS_IN_DEBUG_INFO : RECORDS_IN_BINARY;
    }
    return kind;
}

static unsigned kinds(const struct facts *facts)
{
    const uint64_t flags = facts->flags;
    const unsigned guest =
        (flags & FLAG_MEMPROF) && !facts->has_empty_guest ? PROFCHECK_EXPECT_MEMPROF : 0;
    if (facts->is_empty || (flags & (FLAG_MEMPROF | FLAG_IR)) == FLAG_MEMPROF) {
        return guest;
    }
    if (!(flags & FLAG_IR)) {
        return PROFCHECK_EXPECT_FRONT_END | PROFCHECK_EXPECT_COVERAGE;
    }
    return guest | (flags & FLAG_CONTEXT_SENSITIVE ? PROFCHECK_EXPECT_CS_IR : PROFCHECK_EXPECT_IR);
}

/* MemProf is left out. */
static bool load_counts(struct context *context, const struct format *format,
                        struct combined_model *model)
{
    const struct combined_codec *codec = format->codec;
    struct context loading = context_fork_quietly(context, context->arena);
    loading.skips_layout = true;
    *model = (struct combined_model){0};
    combined_init(&loading, model);
    return format == &instr_indexed_format ? indexed_load(&loading, &model->instr)
                                           : codec->load(&loading, model);
}

static const char *why_unusable(struct context *context, const struct format *format, unsigned llvm)
{
    struct combined_model model;
    if (llvm >= SEMICOLON_LLVM) {
        return NULL;
    }
    budget_renew(context->budget);
    return load_counts(context, format, &model) && has_file_prefixes(&model.instr.content)
               ? "names local functions \"file;name\", as only LLVM 18 and later do"
               : NULL;
}

static bool match(struct match *match, const struct format *format)
{
    struct combined_model model;
    if (!match_known_shard(match) && load_counts(match->context, format, &model)) {
        match_counters(match, &model.instr);
        remember_matched_file(match, &model.instr);
    }
    return true;
}

static bool complete(const struct match *match, struct context *context, void *erased)
{
    struct combined_model *model = erased;
    return attach_records(match, context, &model->instr);
}

static const struct format raw_format = {
    .name = "instr-raw",
    .versions = {raw_versions, COUNT_OF(raw_versions)},
    .family = &instr_family,
    .codec = &(const struct combined_codec){load_raw, instr_raw_dump_layout, lay_out_as_raw,
                                            encode_raw, .is_raw = true},
    .magics = {"\x81rforpl\xff", "\x81Rforpl\xff", "\xfflprofr\x81", "\xfflprofR\x81"},
    .detect = instr_raw_detect,
    .validate = instr_raw_validate,
    .undo_accident = undo_padded_names,
    .options = TAKES_MACHINE | TAKES_COMPRESSION | TAKES_SPARSE,
    .is_whole_words = true,
};

const struct format instr_indexed_format = {
    .name = "instr-indexed",
    .versions = {indexed_versions, COUNT_OF(indexed_versions)},
    .family = &instr_family,
    .codec = &(const struct combined_codec){load_indexed, indexed_dump_layout, lay_out_as_indexed,
                                            .encode = encode_indexed},
    .magics = {"\xfflprofi\x81"},
    .detect = indexed_detect,
    .validate = validate_indexed,
    .options = TAKES_COMPRESSION | TAKES_SPARSE,
    .varies_by_release = true,
    .guest = &(const struct guest_support){INDEXED_MEMPROF_SINCE, memprof_version_readers},
};

static const struct format text_format = {
    .name = "instr-text",
    .is_text = true,
    .family = &instr_family,
    .codec = &(const struct combined_codec){load_text, instr_text_dump_layout, lay_out_as_text,
                                            .encode = encode_text},
    .detect = instr_text_detect,
    .validate = instr_text_validate,
    .options = TAKES_SPARSE,
};

const struct family instr_family = {
    .name = "instr",
    .title = "instrumentation",
    .formats = {&raw_format, &instr_indexed_format, &text_format},
    .model_size = sizeof(struct combined_model),
    .load = combined_load,
    .check = {.release_advice = "For Rust, rustup component add llvm-tools installs it.",
              .kinds = kinds,
              .why_unusable = why_unusable},
    .dump = {.load = load_dump, .take_origin = combined_take_origin, .write = dump},
    .convert = {.targets = {&raw_format, &instr_indexed_format, &text_format, &memprof_yaml_format},
                .fallbacks = {&instr_indexed_format},
                .usual = &instr_indexed_format,
                .fit = combined_fit,
                .encode = combined_encode,
                .salvage = &instr_salvage_ops},
    .merge = {.class_of = class_of,
              .traits = traits,
              .trait_count = COUNT_OF(traits),
              .sum = &combined_sum_ops,
              .report_shape = combined_report_shape},
    .match = {.compare = match, .complete = complete},
    .query = {.list_functions = list_combined_functions, .list_from_file = list_indexed_functions},
};
