/* A result as JSON or CBOR. */
#include "codecs/report/escape.h"
#include "lib/api/report/functions.h"
#include "lib/api/result.h"
#include "lib/api/sized.h"

/* A path that is not UTF-8 cannot be a text string. It is given readably, and exactly as well. */
static void add_path(struct arena *arena, struct node *report, const char *path)
{
    const struct bytes bytes = bytes_of_string(path);
    if (is_utf8(bytes)) {
        add_text(report, "path", path);
        return;
    }
    const size_t capacity = bytes.size * sizeof "\\x00" + 1;
    char *escaped = arena_alloc(arena, capacity, 1);
    if (escaped) {
        escape_text(escaped, capacity, bytes);
        add_text(report, "path", escaped);
        add_blob(report, "path_bytes", bytes);
    }
}

static void add_identity(struct node *report, const profcheck_result *result)
{
    if (profcheck_format(result)) {
        add_text(report, "format", profcheck_format(result));
    } else {
        add_null(report, "format");
    }
    uint32_t version = 0;
    if (profcheck_format_version(result, &version)) {
        add_number(report, "version", version);
    } else {
        add_null(report, "version");
    }
    if (profcheck_memprof_version(result, &version)) {
        add_number(report, "memprof_version", version);
    }
    if (profcheck_container(result)) {
        add_text(report, "container", profcheck_container(result));
    }
    struct node *llvm = add_array(report, "llvm");
    for (unsigned major = PROFCHECK_OLDEST_LLVM; major <= PROFCHECK_NEWEST_LLVM; major++) {
        if (profcheck_llvm_reads(result, major)) {
            add_number(llvm, NULL, major);
        }
    }
}

static void add_output(struct node *map, const struct converted *converted)
{
    const struct compatibility *stated = &converted->compatibility;
    add_text(map, "format", converted->format->name);
    if (stated->has_version) {
        add_number(map, "version", stated->version);
    } else {
        add_null(map, "version");
    }
    if (stated->has_section_version) {
        add_number(map, "memprof_version", stated->section_version);
    }
    struct node *llvm = add_array(map, "llvm");
    for (unsigned major = PROFCHECK_OLDEST_LLVM; major <= PROFCHECK_NEWEST_LLVM; major++) {
        if (releases_include(stated->readers, major)) {
            add_number(llvm, NULL, major);
        }
    }
    add_number(map, "size", converted->size);
}

static void add_finding(struct node *map, const struct profcheck_finding *finding)
{
    add_text(map, "rule", finding->rule->id);
    add_text(map, "severity", finding->rule->verdict == PROFCHECK_VALID ? "warning" : "error");
    add_number(map, "offset", finding->offset);
    if (finding->compressed) {
        add_number(map, "inner_offset", finding->inner_offset);
    }
    if (finding->line != 0) {
        add_number(map, "line", finding->line);
    }
    add_text(map, "where", finding->where);
    add_text(map, "message", finding->message);
    if (strcmp(finding->readable_message, finding->message) != 0) {
        add_text(map, "readable_message", finding->readable_message);
    }
    add_text(map, "hint", finding->hint);
}

static void add_description(struct node *report, const struct description *description)
{
    struct node *traits = add_array(report, "traits");
    for (size_t i = 0; i < description->traits.count; i++) {
        add_text(traits, NULL, description->traits.items[i]);
    }
    struct node *totals = add_map(report, "totals");
    for (size_t i = 0; i < description->totals.count; i++) {
        add_number(totals, description->totals.items[i].name, description->totals.items[i].value);
    }
    struct node *sections = add_array(report, "sections");
    for (size_t i = 0; i < description->sections.count; i++) {
        const struct profcheck_section *section = &description->sections.items[i];
        struct node *map = add_map(sections, NULL);
        add_text(map, "name", section->name);
        add_number(map, "offset", section->offset);
        add_number(map, "size", section->size);
        if (section->flags) {
            add_number(map, "type", section->type);
            struct node *flags = add_array(map, "flags");
            for (const char *const *flag = section->flags; *flag; flag++) {
                add_text(flags, NULL, *flag);
            }
            add_number(map, "plain_size", section->plain_size);
        }
    }
}

static void add_share(struct node *map, const struct profcheck_share *share)
{
    add_number(map, "total", share->total);
    add_number(map, "stale", share->stale);
    add_number(map, "absent", share->absent);
    add_number(map, "per_million", (uint64_t)(percent_unusable(share) * 1e4 + 0.5));
}

static void add_dropped(struct node *map, struct profcheck_dropped share)
{
    add_number(map, "total", share.total);
    add_number(map, "dropped", share.dropped);
    add_number(map, "per_million",
               (uint64_t)(percent_of((double)share.dropped, share.total) * 1e4 + 0.5));
}

static void add_build_ids(struct node *map, const profcheck_result *result)
{
    struct node *ids = add_array(map, "build_ids");
    for (size_t i = 0; profcheck_build_id_at(result, i); i++) {
        add_text(ids, NULL, profcheck_build_id_at(result, i));
    }
}

static void add_binaries(struct arena *arena, struct node *map, const profcheck_result *result)
{
    add_build_ids(map, result);
    struct node *binaries = add_array(map, "binaries");
    const struct profcheck_matched_binary *binary = NULL;
    for (size_t i = 0; (binary = profcheck_matched_binary_at(result, i)) != NULL; i++) {
        struct node *entry = add_map(binaries, NULL);
        add_path(arena, entry, binary->path ? binary->path : "");
        if (binary->build_id[0] != '\0') {
            add_text(entry, "build_id", binary->build_id);
        } else {
            add_null(entry, "build_id");
        }
        add_bool(entry, "mapping", binary->has_mapping);
    }
}

static void add_comparison(struct namer namer, struct node *map, const profcheck_result *result)
{
    static const char *const kinds[] = {"nothing", "build-id", "checksums"};
    const struct profcheck_comparison *comparison = profcheck_comparison(result);
    add_text(map, "compared", kinds[comparison->compared]);
    add_bool(map, "matches", comparison->matches);
    if (comparison->symbolised.contexts.total > 0) {
        struct node *symbolised = add_map(map, "symbolised");
        add_dropped(add_map(symbolised, "addresses"), comparison->symbolised.addresses);
        add_dropped(add_map(symbolised, "contexts"), comparison->symbolised.contexts);
        add_dropped(add_map(symbolised, "bytes"), comparison->symbolised.bytes);
    }
    if (comparison->compared != PROFCHECK_COMPARED_CHECKSUMS) {
        return;
    }
    add_share(add_map(map, "functions"), &comparison->functions);
    add_share(add_map(map, "samples"), &comparison->samples);
    struct node *hottest = add_array(map, "hottest");
    const struct profcheck_stale_function *function = NULL;
    for (size_t i = 0; (function = profcheck_stale_function_at(result, i)) != NULL; i++) {
        struct node *entry = add_map(hottest, NULL);
        ADD_NAME(namer, entry, "name", function->name);
        add_number(entry, "guid", function->guid);
        add_number(entry, "samples", function->samples);
        add_text(entry, "state", function->absent ? "absent" : "stale");
    }
}

static void add_llvm_cov(struct node *parent, const struct profcheck_llvm_cov *counts)
{
    if (counts) {
        struct node *map = add_map(parent, "llvm_cov");
        add_number(map, "mismatched", counts->mismatched);
        add_number(map, "harmless", counts->harmless);
        add_number(map, "dropped", counts->dropped);
    }
}

static void add_covered(struct node *map, struct profcheck_covered covered)
{
    add_number(map, "total", covered.total);
    add_number(map, "hit", covered.hit);
}

static void add_coverage(struct node *map, const struct profcheck_coverage_totals *totals)
{
    add_number(map, "files", totals->files);
    add_covered(add_map(map, "lines"), totals->lines);
    add_covered(add_map(map, "functions"), totals->functions);
    add_covered(add_map(map, "branches"), totals->branches);
}

static void add_queries(struct namer namer, struct node *report, const profcheck_result *result,
                        const struct profcheck_report_options *options)
{
    if (result->functions && options->top > 0) {
        add_hottest(namer, report, result->functions, options->top);
    }
    if (result->functions && options->function) {
        add_named_functions(namer, report, result->functions, options->function);
    }
    if (options->old_path) {
        add_path(namer.arena, add_map(report, "compared_with"), options->old_path);
    }
    if (result->diff) {
        add_diff(namer, report, result->diff);
    }
}

static void fill_report(struct node *report, profcheck_result *result,
                        const struct profcheck_report_options *options)
{
    const enum profcheck_verdict verdict = profcheck_verdict(result);
    const bool accepted = options->accepted == PROFCHECK_AS_INPUT
                              ? verdict == PROFCHECK_VALID
                              : options->accepted == PROFCHECK_YES;
    const struct namer namer = {&result->output, result->checked.settings.options.demangle};
    add_path(&result->output, report, options->path ? options->path : "");
    add_text(report, "verdict", profcheck_verdict_name(verdict));
    add_bool(report, "accepted", accepted);
    add_identity(report, result);
    struct node *findings = add_array(report, "findings");
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        add_finding(add_map(findings, NULL), finding);
    }
    if (profcheck_findings_omitted(result) > 0) {
        add_number(report, "findings_omitted", profcheck_findings_omitted(result));
    }
    if (profcheck_comparison(result)) {
        struct node *map = add_map(report, "binary");
        add_comparison(namer, map, result);
        add_binaries(&result->output, map, result);
        add_llvm_cov(map, profcheck_llvm_cov(result));
    } else if (profcheck_llvm_cov(result)) {
        add_llvm_cov(add_map(report, "binary"), profcheck_llvm_cov(result));
    }
    if (profcheck_coverage_totals(result)) {
        add_coverage(add_map(report, "coverage"), profcheck_coverage_totals(result));
    }
    if (result->checked.settings.options.describe) {
        add_description(report, &check_of(&result->checked)->description);
        add_build_ids(report, result);
    }
    if (result->converted.format && accepted) {
        add_output(add_map(report, "output"), &result->converted);
    }
    add_queries(namer, report, result, options);
}

bool profcheck_report_with(profcheck_result *result, const struct profcheck_report_options *options,
                           enum profcheck_encoding encoding, struct profcheck_output *output)
{
    struct profcheck_report_options known;
    *output = (struct profcheck_output){0};
    if (!import_sized(&known, sizeof known, options)) {
        return false;
    }
    /* An allocation that failed before may succeed now. */
    result->unlimited.exhausted = false;
    struct writer writer = begin_output(result, &result->unlimited);
    struct node *report = document_new(&result->output);
    fill_report(report, result, &known);
    const bool written = write_document(&writer, report, encoding);
    *output = (struct profcheck_output){writer.data, written ? writer.size : 0};
    return written;
}

bool profcheck_report(profcheck_result *result, const char *path, enum profcheck_encoding encoding,
                      struct profcheck_output *output)
{
    const struct profcheck_report_options options = {.struct_size = sizeof options, .path = path};
    return profcheck_report_with(result, &options, encoding, output);
}
