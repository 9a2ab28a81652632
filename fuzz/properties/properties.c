#include "fuzz/properties/properties.h"

#include "codecs/instr/raw/geometry.h"
#include "lib/api/result.h"

#include <stdlib.h>
#include <string.h>

static bool is_one_safe_line(const char *text)
{
    char escaped[1024];
    profcheck_escape(escaped, sizeof escaped, text, strlen(text));
    return text[0] != '\0' && strcmp(escaped, text) == 0;
}

static bool has_readers(const profcheck_result *result)
{
    bool any = false;
    for (unsigned major = PROFCHECK_OLDEST_LLVM; major <= PROFCHECK_NEWEST_LLVM; major++) {
        any |= profcheck_llvm_reads(result, major);
    }
    return any;
}

static bool is_for_gcc_alone(const profcheck_result *result)
{
    uint32_t version = 0;
    return strcmp(profcheck_format(result), "sample-gcc") == 0 &&
           profcheck_format_version(result, &version) && version <= 3;
}

bool is_part_of_binary(const profcheck_result *result)
{
    return result->checked.format && result->checked.format->part;
}

bool is_never_converted(const profcheck_result *result)
{
    return result->checked.family->convert.targets[0] == NULL;
}

static const char *list_fault(const profcheck_result *result, size_t file_size)
{
    enum profcheck_verdict worst = PROFCHECK_VALID;
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        worst = finding->rule->verdict > worst ? finding->rule->verdict : worst;
        if (finding->offset > file_size) {
            return "a finding points past the end of the file";
        }
        if (!is_one_safe_line(finding->message)) {
            return "a message is empty or not safe to print";
        }
    }
    if (worst != profcheck_verdict(result)) {
        return "the verdict is not that of the worst finding";
    }
    if (worst == PROFCHECK_VALID && !has_readers(result) && !is_for_gcc_alone(result) &&
        !is_part_of_binary(result) && strcmp(profcheck_format(result), "cbor") != 0) {
        return "a valid file has no readers";
    }
    return NULL;
}

static const char *report_fault(profcheck_result *result)
{
    struct profcheck_output output;
    return profcheck_report(result, "file", PROFCHECK_JSON, &output) &&
                   profcheck_report(result, "file", PROFCHECK_CBOR, &output)
               ? NULL
               : "the report failed";
}

const char *findings_fault(profcheck_result *result, size_t file_size)
{
    const char *fault = list_fault(result, file_size);
    return fault ? fault : report_fault(result);
}

const char *unreported_verdict_fault(const profcheck_result *result, size_t file_size)
{
    if (profcheck_verdict(result) > PROFCHECK_INCOMPATIBLE && has_readers(result)) {
        return "a file that is not well formed has readers";
    }
    return list_fault(result, file_size);
}

const char *verdict_fault(profcheck_result *result, size_t file_size)
{
    const char *fault = unreported_verdict_fault(result, file_size);
    return fault ? fault : report_fault(result);
}

bool cites(const profcheck_result *result, const char *rule)
{
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (strcmp(finding->rule->id, rule) == 0) {
            return true;
        }
    }
    return false;
}

const char *error_of(const profcheck_result *result)
{
    const char *error = "no error";
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (finding->rule->verdict != PROFCHECK_VALID) {
            error = faultf("%s: %s", finding->rule->id, finding->message);
        }
    }
    return error;
}

const char *undumped_fault(const profcheck_result *result)
{
    return profcheck_verdict(result) == PROFCHECK_OVER_LIMIT
               ? skip_comparison("over a limit")
               : faultf("a well-formed file has no dump: %s", error_of(result));
}

void write_correlated_header(struct writer *file, uint64_t flags, uint64_t counters)
{
    enum { WORDS = 16, NUM_COUNTERS = 5, LAST_VALUE_KIND = 15 };
    const uint64_t header[WORDS] = {RAW_MAGIC_64, 10 | flags, [NUM_COUNTERS] = counters,
                                    [LAST_VALUE_KIND] = 2};
    for (size_t i = 0; i < WORDS; i++) {
        write_u64(file, header[i]);
    }
}

/* The layout of a file that LLVM cannot read may change: that is how encoding mends it. In JSON
 * the content comes first. */
static size_t size_of_content(struct profcheck_output json)
{
    static const char marker[] = "}, \"layout\": {\"format\": ";
    size_t size = 0;
    while (memcmp(json.data + size, marker, sizeof marker - 1) != 0) {
        size++;
    }
    return size;
}

static const char *compare_dumps(profcheck_result *original, profcheck_result *copy)
{
    const bool whole = profcheck_verdict(original) == PROFCHECK_VALID;
    const enum profcheck_encoding encoding = whole ? PROFCHECK_CBOR : PROFCHECK_JSON;
    struct profcheck_output before;
    struct profcheck_output after;
    if (!profcheck_dump(original, encoding, &before)) {
        return undumped_fault(original);
    }
    if (!profcheck_dump(copy, encoding, &after)) {
        return undumped_fault(copy);
    }
    if (!whole) {
        before.size = size_of_content(before);
        after.size = size_of_content(after);
    }
    const bool same = before.size == after.size && memcmp(before.data, after.data, after.size) == 0;
    const char *difference =
        same || !whole ? NULL
                       : item_difference(item_of((struct bytes){after.data, after.size}),
                                         item_of((struct bytes){before.data, before.size}));
    return judged("the dump of the re-encoding", same || difference ? difference : "it is another");
}

const char *round_trip_fault(profcheck_result *result, const struct profcheck_options *options)
{
    const enum profcheck_verdict verdict = profcheck_verdict(result);
    struct profcheck_output output;
    if (verdict > PROFCHECK_INCOMPATIBLE) {
        const bool refused = !profcheck_dump(result, PROFCHECK_CBOR, &output) &&
                             !profcheck_convert(result, NULL, &output);
        return refused ? NULL : "a file that is not well formed was decoded";
    }
    if (is_never_converted(result)) {
        if (profcheck_dump(result, PROFCHECK_JSON, &output)) {
            const bool has_probes = strcmp(profcheck_format(result), "pseudo-probe") == 0;
            return has_probes ? probe_encoding_fault(result) : NULL;
        }
        return undumped_fault(result);
    }
    if (!profcheck_dump(result, PROFCHECK_JSON, &output)) {
        return undumped_fault(result);
    }
    if (!profcheck_convert(result, NULL, &output)) {
        return refusal_fault(result, &(struct profcheck_target){0}, verdict == PROFCHECK_VALID);
    }

    uint8_t *encoded = malloc(output.size);
    if (!encoded) {
        return "out of memory";
    }
    memcpy(encoded, output.data, output.size);
    profcheck_result *copy = profcheck_check(encoded, output.size, options);
    const char *fault = copy && profcheck_verdict(copy) == PROFCHECK_VALID
                            ? compare_dumps(result, copy)
                            : "the re-encoding is not valid";
    profcheck_free(copy);
    free(encoded);
    return fault;
}

/* Stacks share their frames, so only so many steps are taken in all. */
static bool has_its_depth(const struct profcheck_site *site, size_t *steps_left)
{
    if (site->depth > *steps_left) {
        return true;
    }
    *steps_left -= site->depth;
    size_t depth = 0;
    for (const struct profcheck_frame *frame = site->stack; frame; frame = frame->caller) {
        depth++;
    }
    return depth == site->depth;
}

const char *memprof_fault(profcheck_result *result)
{
    const profcheck_memprof *profile = profcheck_memprof_of(result);
    const struct profcheck_record *record = NULL;
    size_t steps_left = 100000;
    for (size_t i = 0; profile && (record = profcheck_memprof_record_at(profile, i)) != NULL; i++) {
        if (profcheck_memprof_find_guid(profile, record->guid) != record) {
            return "a record is not found by its GUID";
        }
        for (size_t n = 0; n < record->alloc_site_count + record->call_site_count; n++) {
            const struct profcheck_site *site =
                n < record->alloc_site_count
                    ? profcheck_alloc_site_at(record, n)
                    : profcheck_call_site_at(record, n - record->alloc_site_count);
            if (!has_its_depth(site, &steps_left)) {
                return "a call stack is not as deep as its site says";
            }
        }
    }
    return NULL;
}
