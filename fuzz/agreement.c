#include "fuzz/agreement.h"

#include "fuzz/disagreements.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_PROBE_ORACLE = 22 };

/* NULL where the oracle cannot judge: LLVM takes a raw MemProf dump only with its binary, and
 * probes only from a linked file. */
static const char *task_for(const struct dispute *dispute)
{
    const char *format = profcheck_format(dispute->result);
    if (strcmp(format, "memprof-raw") == 0) {
        return NULL;
    }
    if (strcmp(format, "pseudo-probe") == 0) {
        const struct item is_object = item_entry(dispute->layout, BYTES("object"));
        return dispute->major >= FIRST_PROBE_ORACLE && is_object.value == ITEM_FALSE ? "read-probe"
                                                                                     : NULL;
    }
    return strncmp(format, "sample-", strlen("sample-")) == 0 ? "read-sample" : "read-instr";
}

/* $PROFCHECK_DISPUTED names a file to keep the profile in, which may not be the fuzzer's input. */
static const char *describe(const struct dispute *dispute)
{
    static char fault[1024];
    const char *path = getenv("PROFCHECK_DISPUTED");
    FILE *kept = path ? fopen(path, "wb") : NULL;
    if (kept) {
        fwrite(dispute->file.data, 1, dispute->file.size, kept);
        fclose(kept);
    }
    snprintf(fault, sizeof fault, "LLVM %u %s (%s): %s", dispute->major,
             dispute->we_refuse ? "writes what we refuse" : "does not read as we do",
             profcheck_format(dispute->result), dispute->detail);
    return fault;
}

static bool differs(struct oracle *oracle, const char *task, struct dispute *dispute)
{
    const struct answer answer = ask(oracle, task, dispute->file);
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

const char *reading_fault(struct bytes file, const struct profcheck_options *options)
{
    profcheck_result *result = profcheck_check(file.data, file.size, options);
    const bool is_well_formed = profcheck_verdict(result) <= PROFCHECK_INCOMPATIBLE;
    struct profcheck_output output;
    if (is_well_formed && !profcheck_dump(result, PROFCHECK_CBOR, &output)) {
        /* The fuzzers' low limits must not keep an accepted file from being compared. */
        profcheck_free(result);
        result = profcheck_check(file.data, file.size, NULL);
        if (!profcheck_dump(result, PROFCHECK_CBOR, &output)) {
            profcheck_free(result);
            return "a well-formed file could not be dumped";
        }
    }
    if (!is_well_formed) {
        profcheck_free(result);
        return NULL;
    }
    const struct item dump = item_of((struct bytes){output.data, output.size});
    struct dispute dispute = {.file = file,
                              .result = result,
                              .content = item_entry(dump, BYTES("content")),
                              .layout = item_entry(dump, BYTES("layout"))};
    const char *fault = NULL;
    for (size_t i = 0; i < oracle_count() && !fault; i++) {
        dispute.major = oracle_major(oracle_at(i));
        const char *task = task_for(&dispute);
        if (task && profcheck_llvm_reads(result, dispute.major)) {
            fault = disputes(oracle_at(i), task, &dispute) ? describe(&dispute) : NULL;
        }
    }
    profcheck_free(result);
    return fault;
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
    const char *fault = reading_fault(file, options);
    const char *read_back = strcmp(task, "write-sample") == 0 ? "read-sample" : "read-instr";
    if (!fault && !ask(oracle, read_back, file).error) {
        fault = refusal_fault(oracle_major(oracle), file, *options);
    }
    free(copy);
    return fault;
}
