/* Pseudo probes in the registry, and ELF files that are read piece by piece. */
#include "codecs/probe/model.h"
#include "lib/detect/foreign.h"
#include "validators/match/build_ids.h"
#include "validators/probe/validate.h"

#include <stdlib.h>

static enum likeness detect_elf(struct bytes file)
{
    return bytes_start_with(file, BYTES(ELF_MAGIC)) ? LIKE : UNLIKE;
}

static bool load(struct context *context, struct probe_model *model)
{
    begin_second_pass(context);
    const bool loaded = probe_load(context, &context->binary->elf, model);
    end_second_pass(context);
    return loaded;
}

static bool dump(struct context *context, const struct format *format, struct node *content,
                 struct node *layout)
{
    (void)format;
    struct probe_model model;
    if (!load(context, &model)) {
        return false;
    }
    probe_dump(&model, content, layout);
    return true;
}

static bool encode(struct context *context, const struct format *format, struct writer *writer)
{
    (void)format;
    struct probe_model model;
    if (!load(context, &model)) {
        return false;
    }
    probe_encode(&model, writer);
    return !writer_failed(writer);
}

const struct format pseudo_probe_format = {
    .name = "pseudo-probe",
    .is_embedded = true,
    .magics = {ELF_MAGIC},
    .detect = detect_elf,
    .validate = probe_validate,
    .dump = dump,
    .encode = encode,
};

/* Reads enough of the file's start to tell what it is. False, with a finding, unless that is ELF.
 */
static bool starts_as_elf(struct context *context)
{
    enum { ENOUGH = 512 };

    const uint64_t size = context->source.size < ENOUGH ? context->source.size : ENOUGH;
    struct reader start;
    if (!elf_fetch(context, &(struct elf_file){0}, (struct elf_range){"file", 0, size, 0},
                   &start)) {
        return false;
    }
    context->file = reader_bytes(start);
    if (detect_elf(context->file) == LIKE) {
        return true;
    }
    if (!report_foreign_file(context)) {
        report(context, RULE_ELF_HEADER, 0, "the file is not ELF: it lacks the magic");
    }
    return false;
}

static profcheck_result *read_elf(const struct profcheck_source *source,
                                  const struct profcheck_options *options, bool as_profile)
{
    profcheck_result *result = calloc(1, sizeof *result);
    if (!result) {
        return NULL;
    }
    struct context *context = &result->context;
    result_init(result, (struct bytes){0}, options);
    result_set_size(result, source->size);
    context->source = *source;
    if (starts_as_elf(context)) {
        adopt_format(result, &pseudo_probe_format);
        (as_profile ? probe_validate : binary_validate)(context);
    }
    if (as_profile) {
        finish_check(result);
        compare_with_binary(result);
    }
    result->is_binary = !as_profile;
    end_operation(result);
    return result;
}

profcheck_result *profcheck_check_elf(const struct profcheck_source *source,
                                      const struct profcheck_options *options)
{
    return read_elf(source, options, true);
}

profcheck_result *profcheck_open_binary(const struct profcheck_source *source,
                                        const struct profcheck_options *options)
{
    return read_elf(source, options, false);
}
