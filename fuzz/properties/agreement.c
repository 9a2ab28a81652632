#include "fuzz/properties/agreement.h"

#include "fuzz/properties/disagreements.h"
#include "fuzz/properties/properties.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* This oracle must have a reader for every family. Others may lack some. */
enum { COMPLETE_ORACLE = 22 };

struct task {
    char name[64];
};

static struct task reader_of(struct bytes family)
{
    struct task task;
    snprintf(task.name, sizeof task.name, "read-%.*s", (int)family.size, family.data);
    return task;
}

static const char *difference_from(struct oracle *oracle, struct bytes file,
                                   const struct reading *reading)
{
    const struct task task = reader_of(item_bytes(item_under(reading->ours.content, "family")));
    const struct answer answer = ask(oracle, task.name, file);
    if (answer.error && strstr(answer.error, "no such task") && reading->major != COMPLETE_ORACLE) {
        return skip_comparison("that oracle has no reader for the family");
    }
    if (answer.error) {
        return is_known_error(reading, answer.error) ? NULL : answer.error;
    }
    if (answer.item.type == ITEM_SIMPLE) {
        return skip_comparison("LLVM refuses the container");
    }
    count_comparison("the content that LLVM reads");
    return item_difference_but(reading->ours.content, answer.item,
                               (struct excuse){is_known_difference, reading});
}

static const char *dump_fault(struct bytes file, struct dumped ours)
{
    for (size_t i = 0; i < oracle_count(); i++) {
        const struct reading reading = {ours, oracle_major(oracle_at(i))};
        if (!profcheck_llvm_reads(ours.result, reading.major) ||
            !difference_from(oracle_at(i), file, &reading)) {
            continue;
        }
        /* Only what a fresh process confirms is this file's doing. */
        retire(oracle_at(i));
        const char *difference = difference_from(oracle_at(i), file, &reading);
        if (difference) {
            keep_disputed("", file);
            return faultf("LLVM %u does not read as we do (%s): %s", reading.major,
                          profcheck_format(ours.result), difference);
        }
    }
    return NULL;
}

const char *reading_fault(struct bytes file, profcheck_result *result)
{
    if (profcheck_verdict(result) > PROFCHECK_INCOMPATIBLE || neighbour_for(result) != 0) {
        return NULL;
    }
    const struct dumped limited = dump_of(result);
    if (is_present(limited.content)) {
        return dump_fault(file, limited);
    }
    /* The fuzzers' low limits must not keep an accepted file from being compared. */
    const struct dumped unlimited = dump_of_file(file);
    const char *fault = is_present(unlimited.content) ? dump_fault(file, unlimited)
                                                      : "a well-formed file could not be dumped";
    profcheck_free(unlimited.result);
    return fault;
}

const char *checked_reading_fault(struct bytes file, const struct profcheck_options *options)
{
    profcheck_result *result = profcheck_check(file.data, file.size, options);
    const char *fault = reading_fault(file, result);
    profcheck_free(result);
    return fault;
}

unsigned neighbour_for(const profcheck_result *result)
{
    unsigned nearest = oracle_major(oracle_at(oracle_count() - 1));
    unsigned least = UINT_MAX;
    for (size_t i = 0; i < oracle_count(); i++) {
        const unsigned major = oracle_major(oracle_at(i));
        for (unsigned reader = PROFCHECK_OLDEST_LLVM; reader <= PROFCHECK_NEWEST_LLVM; reader++) {
            const unsigned distance = reader > major ? reader - major : major - reader;
            if (profcheck_llvm_reads(result, reader) && distance < least) {
                nearest = major;
                least = distance;
            }
        }
    }
    return least == 0 ? 0 : nearest;
}

const char *written_file_fault(struct oracle *oracle, const char *task, struct bytes file,
                               struct profcheck_options options)
{
    const struct task read_back = reader_of(bytes_of_string(task + strlen("write-")));
    const struct answer answer = ask(oracle, read_back.name, file);
    if (answer.error) {
        return skip_comparison("LLVM does not read what it wrote");
    }
    options.llvm = oracle_major(oracle);
    profcheck_result *result = profcheck_check(file.data, file.size, &options);
    const struct profcheck_finding *finding = NULL;
    const char *fault = NULL;
    for (size_t i = 0; !fault && (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (finding->rule->verdict != PROFCHECK_VALID &&
            !is_known_refusal(file, answer.item, finding)) {
            keep_disputed("", file);
            fault = faultf("LLVM %u writes what we refuse (%s): %s: %s", options.llvm,
                           profcheck_format(result), finding->rule->id, finding->message);
        }
    }
    if (profcheck_verdict(result) == PROFCHECK_VALID) {
        count_comparison("the verdict on what LLVM writes");
    }
    profcheck_free(result);
    return fault;
}

const char *writing_fault(struct oracle *oracle, const char *task, struct bytes choices,
                          const struct profcheck_options *options)
{
    const struct answer written = ask(oracle, task, choices);
    const size_t size = written.item.inside.left;
    uint8_t *copy = size > 0 ? malloc(size) : NULL;
    if (!copy) {
        return skip_comparison("LLVM writes no file");
    }
    const struct bytes file = {memcpy(copy, written.item.inside.next, size), size};
    const char *fault = checked_reading_fault(file, options);
    fault = fault ? fault : written_file_fault(oracle, task, file, *options);
    free(copy);
    return fault;
}
