#include "fuzz/properties/agreement.h"

#include "fuzz/properties/disagreements.h"
#include "fuzz/properties/properties.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* This oracle must have a reader for every family. Older ones may lack some. */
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

static const char *describe(const struct dispute *dispute)
{
    static char fault[1024];
    keep_disputed("", dispute->file);
    snprintf(fault, sizeof fault, "LLVM %u %s (%s): %s", dispute->major,
             dispute->we_refuse ? "writes what we refuse" : "does not read as we do",
             profcheck_format(dispute->result), dispute->detail);
    return fault;
}

static bool differs(struct oracle *oracle, const char *task, struct dispute *dispute)
{
    const struct answer answer = ask(oracle, task, dispute->file);
    if (answer.error && strstr(answer.error, "no such task") && dispute->major < COMPLETE_ORACLE) {
        return false;
    }
    dispute->detail = answer.error ? answer.error : item_difference(dispute->content, answer.item);
    return dispute->detail && !is_known_disagreement(dispute);
}

/* Only what a fresh process confirms is this file's doing. */
static bool disputes(struct oracle *oracle, const char *task, struct dispute *dispute)
{
    if (!differs(oracle, task, dispute)) {
        return false;
    }
    retire(oracle);
    return differs(oracle, task, dispute);
}

static const char *dump_fault(struct bytes file, const profcheck_result *result,
                              struct profcheck_output output)
{
    const struct item dump = item_of((struct bytes){output.data, output.size});
    struct dispute dispute = {.file = file,
                              .result = result,
                              .content = item_entry(dump, BYTES("content")),
                              .layout = item_entry(dump, BYTES("layout"))};
    const struct task task =
        reader_of(reader_bytes(item_entry(dispute.content, BYTES("family")).inside));
    const char *fault = NULL;
    for (size_t i = 0; i < oracle_count() && !fault; i++) {
        dispute.major = oracle_major(oracle_at(i));
        if (profcheck_llvm_reads(result, dispute.major)) {
            fault = disputes(oracle_at(i), task.name, &dispute) ? describe(&dispute) : NULL;
        }
    }
    return fault;
}

const char *reading_fault(struct bytes file, profcheck_result *result)
{
    struct profcheck_output output;
    if (profcheck_verdict(result) > PROFCHECK_INCOMPATIBLE || neighbour_for(result) != 0) {
        return NULL;
    }
    if (profcheck_dump(result, PROFCHECK_CBOR, &output)) {
        return dump_fault(file, result, output);
    }
    /* The fuzzers' low limits must not keep an accepted file from being compared. */
    profcheck_result *unlimited = profcheck_check(file.data, file.size, NULL);
    const char *fault = profcheck_dump(unlimited, PROFCHECK_CBOR, &output)
                            ? dump_fault(file, unlimited, output)
                            : "a well-formed file could not be dumped";
    profcheck_free(unlimited);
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

static const char *refusal_fault(unsigned major, struct bytes file,
                                 struct profcheck_options options)
{
    options.llvm = major;
    profcheck_result *result = profcheck_check(file.data, file.size, &options);
    const struct profcheck_finding *finding = NULL;
    const char *fault = NULL;
    for (size_t i = 0; !fault && (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (finding->rule->verdict != PROFCHECK_VALID) {
            char detail[512];
            snprintf(detail, sizeof detail, "%s: %s", finding->rule->id, finding->message);
            const struct dispute dispute = {.file = file,
                                            .result = result,
                                            .major = major,
                                            .we_refuse = true,
                                            .detail = detail};
            fault = is_known_disagreement(&dispute) ? NULL : describe(&dispute);
        }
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
        return NULL;
    }
    const struct bytes file = {memcpy(copy, written.item.inside.next, size), size};
    const char *fault = checked_reading_fault(file, options);
    const struct task read_back = reader_of(bytes_of_string(task + strlen("write-")));
    if (!fault && !ask(oracle, read_back.name, file).error) {
        fault = refusal_fault(oracle_major(oracle), file, *options);
    }
    free(copy);
    return fault;
}
