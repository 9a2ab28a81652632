#include "fuzz/properties/figures.h"
#include "fuzz/properties/properties.h"

#include <stdlib.h>

/* A result together with the bytes that it needs. */
struct copy {
    uint8_t *data;
    profcheck_result *result;
};

static uint8_t *duplicate(struct profcheck_output output)
{
    uint8_t *data = malloc(output.size);
    if (!data) {
        abort();
    }
    return memcpy(data, output.data, output.size);
}

/* Without a result if the conversion is refused. */
static struct copy converted(profcheck_result *source, const struct profcheck_target *target,
                             const struct profcheck_options *options)
{
    struct profcheck_output output;
    if (!profcheck_convert(source, target, &output)) {
        return (struct copy){0};
    }
    uint8_t *data = duplicate(output);
    return (struct copy){data, profcheck_check(data, output.size, options)};
}

static void copy_free(struct copy copy)
{
    profcheck_free(copy.result);
    free(copy.data);
}

static bool has_format(const profcheck_result *result, const char *format)
{
    return strcmp(profcheck_format(result), format) == 0;
}

/* An indexed file may lack what llvm-profdata drops too: binary ids before version 9, and uniform
 * counters, of which it may keep a bit each. */
static bool is_not_indexed(const struct difference *difference, const void *copy)
{
    enum { BINARY_IDS_SINCE = 9 };
    uint32_t version = 0;
    profcheck_format_version(copy, &version);
    return has_format(copy, "instr-indexed") &&
           ((is_at(difference, "binary_ids", 0) && version < BINARY_IDS_SINCE) ||
            is_at(difference, "uniform_counters", 0) || is_at(difference, "wave_size", 0) ||
            (is_at(difference, "uniformity", 0) && !is_present(difference->theirs)));
}

/* An indexed file and YAML differ in what is around their MemProf data. */
static const char *content_fault(struct item before, profcheck_result *copy)
{
    const struct item after = dump_of(copy).content;
    if (!is_present(after)) {
        return undumped_fault(copy);
    }
    return judged(
        "the content of a conversion",
        bytes_equal(item_under(before, "family").whole, item_under(after, "family").whole)
            ? item_difference_but(after, before, (struct excuse){is_not_indexed, copy})
            : item_difference(item_under(after, "memprof"), item_under(before, "memprof")));
}

struct loss {
    const profcheck_result *copy;
    bool is_coverage;
};

/* A chunk of names cannot hold this byte, and the first indexed version has one record for a name.
 * The other formats lack room for many a name or line. */
static bool must_keep(const struct figure *count, const profcheck_result *copy)
{
    uint32_t version = 0;
    profcheck_format_version(copy, &version);
    return (has_format(copy, "instr-raw") || (has_format(copy, "instr-indexed") && version > 1)) &&
           !bytes_contain(item_bytes(count->label), '\1');
}

/* Whether docs/convert.md lets a declared loss make this of a figure. */
static bool is_listed_loss(const struct figure *after, const struct figure *before,
                           const void *state)
{
    const struct loss *loss = state;
    if (!after) {
        return !before->is_count || !must_keep(before, loss->copy);
    }
    /* A raw file clamps counts, and so makes one of a mark for warm or hot. */
    if (after->is_count) {
        return has_format(loss->copy, "instr-raw") &&
               (!before || (after->value < before->value &&
                            (loss->is_coverage || after->value >= UINT64_C(1) << 56)));
    }
    const bool is_unknown_target = after->is_value && after->place[1] == 0;
    return after->value == 0 || is_unknown_target ||
           bytes_equal(after->what, BYTES("call site")) /* without its callees */ ||
           bytes_start_with(after->what, BYTES("total")) /* which follows from what is left */;
}

static bool has_lost_flag(struct item before, struct item after, const char *flag)
{
    return item_lists(item_under(before, "flags"), flag) &&
           !item_lists(item_under(after, "flags"), flag);
}

static const char *loss_fault(struct item before, profcheck_result *copy)
{
    const struct item after = dump_of(copy).content;
    if (!is_present(after)) {
        return undumped_fault(copy);
    }
    if (has_format(copy, "memprof-raw") || has_format(copy, "coverage-map")) {
        return skip_comparison("a loss in a family that has no figures");
    }
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    struct figure_view view = {1, item_under(item_under(after, "memprof"), "fields"),
                               .ignores_contexts = has_lost_flag(before, after, "contexts")};
    const struct figures theirs = figures_of(&arena, before, view);
    view.has_spelt_hashes = has_lost_flag(before, after, "hashed-names");
    const struct figures ours = figures_of(&arena, after, view);
    const char *fault =
        judged("what a lossy conversion keeps",
               figures_difference(
                   &ours, &theirs, is_listed_loss,
                   &(struct loss){copy, item_lists(item_under(before, "flags"), "byte-coverage")}));
    arena_clear(&arena);
    return fault;
}

struct source {
    profcheck_result *result;
    const struct profcheck_options *options;
    bool is_valid_profile;
    struct item content; /* absent if the file is not well formed */
};

static const char *copy_fault(const struct source *source, const struct profcheck_target *target,
                              profcheck_result *copy)
{
    if (profcheck_verdict(copy) != PROFCHECK_VALID) {
        return "the output is not valid";
    }
    if (target->llvm != 0 && !profcheck_llvm_reads(copy, target->llvm)) {
        return "the release does not read the output";
    }
    if (!is_present(source->content) || cites(source->result, "convert.salvaged")) {
        return NULL;
    }
    if (cites(source->result, "convert.dropped") || cites(source->result, "convert.merged")) {
        return loss_fault(source->content, copy);
    }
    if (!has_format(copy, "memprof-raw")) {
        return content_fault(source->content, copy);
    }
    /* A later raw version adds fields, which go again on the way back. */
    struct profcheck_target own = PROFCHECK_TARGET_INIT;
    own.lossy = true;
    if (!profcheck_format_version(source->result, &own.version) || !source->is_valid_profile) {
        return NULL;
    }
    const struct copy back = converted(copy, &own, source->options);
    const char *fault =
        back.result ? content_fault(source->content, back.result) : refusal_fault(copy, &own, true);
    copy_free(back);
    return fault;
}

static const char *target_fault(const struct source *source, struct profcheck_target target)
{
    target.lossy = true;
    target.salvage = true;
    const struct copy copy = converted(source->result, &target, source->options);

    const char *fault = copy.result
                            ? copy_fault(source, &target, copy.result)
                            : refusal_fault(source->result, &target, source->is_valid_profile);
    if (fault) {
        fault = faultf("%s, in the conversion to %s:%u (MemProf %u, LLVM %u)", fault,
                       target.format ? target.format : "its format", target.version,
                       target.memprof_version, target.llvm);
    }
    copy_free(copy);
    return fault;
}

struct profcheck_target with_options(struct profcheck_target target, uint64_t choice)
{
    const char *format = target.format ? target.format : "";
    const bool is_raw = strcmp(format, "instr-raw") == 0;
    const bool is_ext = strcmp(format, "sample-ext") == 0;
    if (is_raw) {
        target.pointer_size = 4 * (unsigned)(choice % 3);
        target.big_endian = (enum profcheck_choice)(choice / 3 % 3);
    }
    if (is_raw || is_ext || strcmp(format, "instr-indexed") == 0) {
        target.compress = (enum profcheck_choice)(choice / 9 % 3);
    }
    target.md5_names = is_ext && choice / 27 % 4 == 0;
    return target;
}

const char *conversion_fault(profcheck_result *result, const struct profcheck_options *options,
                             uint64_t choice)
{
    enum { FIRST_TESTED = 8 };
    if (!profcheck_format(result) || is_never_converted(result)) {
        return NULL;
    }
    struct source source = {.result = result,
                            .options = options,
                            .is_valid_profile = profcheck_verdict(result) == PROFCHECK_VALID &&
                                                !has_format(result, "cbor")};
    struct profcheck_output dump;
    uint8_t *kept = profcheck_dump(result, PROFCHECK_CBOR, &dump) ? duplicate(dump) : NULL;
    if (kept) {
        source.content = item_entry(item_of((struct bytes){kept, dump.size}), BYTES("content"));
    }

    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    const char *fault = target_fault(&source, target);
    target.llvm = FIRST_TESTED + (unsigned)(choice % (PROFCHECK_NEWEST_LLVM - FIRST_TESTED + 1));
    fault = fault ? fault : target_fault(&source, target);
    target.llvm = 0;
    for (size_t i = 0; !fault && profcheck_target_at(result, i, &target); i++) {
        fault = target_fault(&source, with_options(target, choice + i));
    }
    free(kept);
    return fault;
}
