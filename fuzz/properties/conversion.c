#include "fuzz/items.h"
#include "fuzz/properties/properties.h"

#include <stdio.h>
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

static const struct profcheck_finding *last_finding(const profcheck_result *result)
{
    size_t count = 0;
    while (profcheck_finding_at(result, count)) {
        count++;
    }
    return profcheck_finding_at(result, count - 1);
}

bool would_be_mistaken(const profcheck_result *result)
{
    enum { LAST_TO_GROUP_BY_RANGE = 22 };
    const char *message = last_finding(result)->message;
    const bool starts_as_binary = strstr(message, "-text the profile would be invalid (object.");
    /* Only the data records of a binary show that its conditions need not lie in their decision. */
    const bool seems_older = strstr(message, "(coverage.decision): no decision around") &&
                             !profcheck_llvm_reads(result, LAST_TO_GROUP_BY_RANGE);
    return starts_as_binary || seems_older;
}

static const char *entries_difference(struct item ours, struct item theirs, const char *const *keys,
                                      size_t count)
{
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < count; i++) {
        const struct bytes key = bytes_of_string(keys[i]);
        fault = item_difference(item_entry(ours, key), item_entry(theirs, key));
    }
    return fault;
}

/* Only a valid profile must convert: a dump may hold a faulty one, and what no release reads
 * cannot always be mended. Some formats cannot say that there is nothing. */
static const char *refusal_fault(const profcheck_result *source, bool is_valid_profile)
{
    if (profcheck_verdict(source) == PROFCHECK_VALID) {
        return "it is refused without a finding";
    }
    const struct profcheck_finding *last = last_finding(source);
    const bool is_empty =
        strstr(last->message, "(memprof.yaml-empty)") ||
        (strstr(last->message, "would be taken for instr-text") &&
         (cites(source, "sample.no-samples") || cites(source, "convert.dropped")));
    /* LLVM 14 took a program at any address, and LLVM 15 and 16 do not. Releases before 18 crash on
     * a very deep expression, in any version of a mapping. */
    const bool has_no_reader = strstr(last->message, "position-independent") ||
                               strstr(last->message, "cannot read expressions over");
    const bool is_excused = !is_valid_profile || would_be_mistaken(source) || is_empty ||
                            has_no_reader || profcheck_findings_omitted(source) > 0 ||
                            profcheck_verdict(source) == PROFCHECK_OVER_LIMIT ||
                            cites(source, "convert.unsupported-target");
    return is_excused ? NULL : last->message;
}

/* An indexed file may lack what llvm-profdata drops too: binary ids before version 9, and uniform
 * counters. */
static const char *indexed_difference(struct item before, struct item after,
                                      const profcheck_result *copy)
{
    enum { BINARY_IDS_SINCE = 9 };
    static const char *const keys[] = {
        "flags", "names", "vtable_names", "traces", "trace_stream_size", "memprof", "correlated"};
    static const char *const function_keys[] = {
        "name", "hash", "counters", "bitmap", "call_targets", "memory_sizes", "vtables"};
    uint32_t version = 0;
    profcheck_format_version(copy, &version);
    struct item ours = item_entry(before, BYTES("functions"));
    struct item theirs = item_entry(after, BYTES("functions"));
    const char *fault = entries_difference(before, after, keys, COUNT_OF(keys));
    if (!fault && version >= BINARY_IDS_SINCE) {
        fault = entries_difference(before, after, (const char *[]){"binary_ids"}, 1);
    }
    for (uint64_t i = 0; !fault && i < ours.value && ours.value == theirs.value; i++) {
        const struct item one = read_item(&ours.inside);
        const struct item other = read_item(&theirs.inside);
        const bool is_of_gpu = item_entry(one, BYTES("uniform_counters")).whole.size > 0 ||
                               item_entry(one, BYTES("wave_size")).whole.size > 0;
        fault = is_of_gpu ? entries_difference(one, other, function_keys, COUNT_OF(function_keys))
                          : item_difference(one, other);
    }
    return fault || ours.value == theirs.value ? fault : "the number of functions differs";
}

/* An indexed file and YAML differ in what is around their MemProf data. */
static const char *content_fault(struct item before, profcheck_result *copy)
{
    struct profcheck_output dump;
    if (!profcheck_dump(copy, PROFCHECK_CBOR, &dump)) {
        return profcheck_verdict(copy) == PROFCHECK_OVER_LIMIT ? NULL : "a dump failed";
    }
    const struct item after =
        item_entry(item_of((struct bytes){dump.data, dump.size}), BYTES("content"));
    if (item_difference(item_entry(before, BYTES("family")), item_entry(after, BYTES("family")))) {
        return item_difference(item_entry(before, BYTES("memprof")),
                               item_entry(after, BYTES("memprof")));
    }
    return has_format(copy, "instr-indexed") ? indexed_difference(before, after, copy)
                                             : item_difference(before, after);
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
    if (source->content.whole.size == 0 || cites(source->result, "convert.dropped") ||
        cites(source->result, "convert.merged") || cites(source->result, "convert.salvaged")) {
        return NULL;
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
        back.result ? content_fault(source->content, back.result) : refusal_fault(copy, true);
    copy_free(back);
    return fault;
}

/* Counters without their records may be off by a few bytes, and then cannot be swapped. And before
 * version 9 no release reads them unless a flag says so, which lets them hold anything. */
static bool may_spoil_counters(const struct source *source, const struct profcheck_target *target)
{
    return item_entry(source->content, BYTES("correlated")).whole.size > 0 &&
           (target->big_endian != PROFCHECK_AS_INPUT ||
            (cites(source->result, "instr.no-records") &&
             strstr(last_finding(source->result)->message, "(instr.counter-too-large)")));
}

static const char *target_fault(const struct source *source, struct profcheck_target target)
{
    static char described[1024];
    target.lossy = true;
    target.salvage = true;
    const struct copy copy = converted(source->result, &target, source->options);

    const char *fault =
        copy.result ? copy_fault(source, &target, copy.result)
                    : refusal_fault(source->result, source->is_valid_profile &&
                                                        !may_spoil_counters(source, &target));
    if (fault) {
        snprintf(described, sizeof described, "to %s:%u (MemProf %u, LLVM %u): %s",
                 target.format ? target.format : "its format", target.version,
                 target.memprof_version, target.llvm, fault);
    }
    copy_free(copy);
    return fault ? described : NULL;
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
