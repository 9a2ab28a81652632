/* A valid mapping and a profile that has its data records give the same functions, lines, branches
 * and number of mismatches as in LLVM, where no region lacks a counter. The input is the binary,
 * and also seeds the counts and which records are missing or stale. */
#include "fuzz/oracle_client.h"
#include "fuzz/target.h"
#include "lib/api/result.h"
#include "lib/coverage/report.h"
#include "validators/coverage/forecast.h"
#include "validators/match/counters.h"

enum { JUDGING_LLVM = 22, MOST_EXPANSION = 4 << 20, MOST_OF_A_RECORD = 1 << 16 };

struct question {
    struct context *context;
    uint64_t random;
    struct writer for_oracle;
    struct profile_records records;
};

static uint64_t draw(struct question *question, uint64_t limit)
{
    question->random = scatter_widely(question->random, limit);
    return question->random % limit;
}

static void write_sized(struct writer *writer, struct bytes bytes)
{
    write_u64(writer, bytes.size);
    write_bytes(writer, bytes);
}

/* Small counts make regions equal, which decides where llvm-cov sees a boundary. */
static void add_record(struct question *question, struct bytes name,
                       struct counted_function function)
{
    const struct numbers counters = {
        arena_alloc(question->context->arena, function.counter_count, sizeof(uint64_t)),
        function.counter_count};
    if (!counters.items) {
        return;
    }
    for (size_t i = 0; i < counters.count; i++) {
        counters.items[i] = draw(question, draw(question, 2) ? 3 : 1000);
    }
    add_profile_record(&question->records, function.name_hash, function.hash, counters);
    write_sized(&question->for_oracle, name);
    write_u64(&question->for_oracle, function.hash);
    write_u64(&question->for_oracle, function.bitmap_size);
    write_u64(&question->for_oracle, counters.count);
    write_numbers(&question->for_oracle, counters);
}

/* False if a function has records of several shapes, which no one profile can serve, or one that
 * would make the profile huge. */
static bool add_records(struct question *question, struct programs programs)
{
    struct key_map shapes = key_map_in(question->context->arena, 1);
    for (size_t n = 0; n < programs.count; n++) {
        const struct instrumented *program = &programs.items[n];
        for (size_t i = 0; i < program->functions.count; i++) {
            struct counted_function function = program->functions.items[i];
            const struct bytes name = instrumented_name(program, function.name_hash);
            const size_t shape = scatter(function.counter_count, function.bitmap_size) / 2;
            const size_t known = shapes.count;
            if (function.counter_count > MOST_OF_A_RECORD ||
                function.bitmap_size > MOST_OF_A_RECORD ||
                key_map_add(&shapes, key_of_pair(function.name_hash, function.hash, 1), shape) !=
                    shape) {
                return false;
            }
            const uint64_t choice = draw(question, 8);
            function.hash += choice == 0 ? UINT64_C(0x1234567) << 32 : 0;
            if (shapes.count > known && choice != 1 && name.size > 0 &&
                !is_reserved_key(function.hash)) {
                add_record(question, name, function);
            }
        }
    }
    return true;
}

static void add_source(struct node *map, const struct source_hits *source)
{
    add_blob(map, "path", source->path);
    struct node *functions = add_array(map, "functions");
    for (size_t i = 0; i < source->functions.count; i++) {
        struct node *entry = add_array(functions, NULL);
        add_blob(entry, NULL, source->functions.items[i].name);
        add_number(entry, NULL, source->functions.items[i].line);
        add_number(entry, NULL, source->functions.items[i].count);
    }
    struct node *lines = add_array(map, "lines");
    for (size_t i = 0; i < source->lines.count; i++) {
        struct node *entry = add_array(lines, NULL);
        add_number(entry, NULL, source->lines.items[i].line);
        add_number(entry, NULL, source->lines.items[i].count);
    }
    /* For each line, how often its conditions were true and false in all. */
    struct node *branches = add_array(map, "branches");
    for (size_t i = 0; i < source->branches.count;) {
        struct branch_hits sum = {.line = source->branches.items[i].line};
        for (; i < source->branches.count && source->branches.items[i].line == sum.line; i++) {
            sum.counts[0] += source->branches.items[i].counts[0];
            sum.counts[1] += source->branches.items[i].counts[1];
        }
        struct node *entry = add_array(branches, NULL);
        add_number(entry, NULL, sum.line);
        add_number(entry, NULL, sum.counts[0]);
        add_number(entry, NULL, sum.counts[1]);
    }
}

static bool write_answer(struct question *question, const struct candidate *candidate,
                         struct writer *answer)
{
    struct context *context = question->context;
    const struct forecast_binary operand = {objects_to_read(candidate->binary, &question->records),
                                            true};
    const struct profcheck_llvm_cov counts = forecast_llvm_cov(
        context, &(struct forecast_question){
                     .records = &question->records, .binaries = &operand, .binary_count = 1});
    const struct share share = {question->records, &(const bool){true}};
    struct coverage_hits hits = coverage_hits_in(context->arena, context->hash_seed);
    make_coverage_report(
        context,
        &(struct report_request){candidate, 1, &share, 1, &(struct profcheck_lcov_options){0}},
        &hits);

    struct node *map = document_new(context->arena);
    add_number(map, "mismatched", counts.mismatched);
    add_number(map, "out_of_range", 0);
    struct node *sources = add_array(map, "sources");
    for (size_t i = 0; i < hits.sources.count; i++) {
        add_source(add_map(sources, NULL), &hits.sources.items[i]);
    }
    struct writer lcov = writer_in(context->arena);
    write_lcov(&hits, &lcov);
    return write_document(answer, map, PROFCHECK_CBOR);
}

static bool judge(const struct checked *binary, struct bytes file)
{
    const struct candidate candidate = {.binary = binary->binary};
    struct operation operation;
    begin_operation_on(binary, &operation);
    struct question question = {&operation.context, keyed_hash(1, file),
                                writer_in(&operation.scratch),
                                profile_records_in(&operation.scratch, 1)};
    write_sized(&question.for_oracle, file);
    struct writer ours = writer_in(&operation.scratch);
    const bool is_asked = add_records(&question, programs_of(&candidate)) &&
                          write_answer(&question, &candidate, &ours);
    if (is_asked) {
        const struct answer theirs =
            ask(oracle_of(JUDGING_LLVM), "report-coverage", writer_bytes(&question.for_oracle));
        require(theirs.error);
        require(theirs.item.type == ITEM_SIMPLE
                    ? skip_comparison("LLVM refuses the container")
                    : judged("LLVM's coverage",
                             item_difference(item_of(writer_bytes(&ours)), theirs.item)));
    } else {
        skip_comparison("a function has several shapes, or is over a limit");
    }
    operation_end(&operation);
    operation_release(&operation);
    return is_asked;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct bytes file = {data, size};
    struct profcheck_options options = fuzz_options();
    options.max_expansion = MOST_EXPANSION;
    profcheck_result *opened = binary_from(data, size, &options);
    const bool is_judged = opened && profcheck_verdict(opened) == PROFCHECK_VALID &&
                           has_coverage_mapping(opened->checked.binary) &&
                           profcheck_llvm_reads(opened, JUDGING_LLVM) &&
                           judge(&opened->checked, file);
    profcheck_free(opened);
    return is_judged ? 0 : UNWANTED;
}
