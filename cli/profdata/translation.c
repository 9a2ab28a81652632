#include "cli/profdata/translation.h"

#include "cli/io/merge_list.h"
#include "cli/options/options.h"
#include "cli/options/values.h"
#include "cli/report/terminal.h"

#include <stdlib.h>
#include <string.h>

/* What --write-prev-version asks for, in every release that has it. */
enum { PREVIOUS_INDEXED_VERSION = 11 };

/* In the order of its choices. */
enum failure_mode { FAIL_IF_ANY, FAIL_IF_ALL, ONLY_WARN };

static bool refuse(const char *problem, const char *culprit)
{
    complain(problem, culprit);
    return false;
}

bool take_own_options(const char *text, unsigned release, struct translation *translation)
{
    *translation = (struct translation){0};
    struct words *words = &translation->own_options;
    words_add_text(words, "profcheck merge");
    words_add_text(words, text);
    struct arguments *arguments = &translation->arguments;
    if (!take_words((int)words->count, words->items, arguments)) {
        return refuse("the fault is in PROFCHECK_OPTIONS, which has profcheck's own syntax", NULL);
    }
    if (!arguments->given[OPTION_LLVM]) {
        arguments->options.llvm = release;
    }
    return (arguments->command == MERGE && arguments->operand_count == 0 &&
            !arguments->files_from && !arguments->output_paths[CONVERTED_FILE]) ||
           refuse("PROFCHECK_OPTIONS can hold options of merge, but no input or output, unlike",
                  text);
}

/* ---- What cannot be done ---- */

static bool has_effect(const struct llvm_line *line, enum llvm_use use)
{
    switch (use) {
    case FOR_INSTR:
        return line->kind == LLVM_INSTR;
    case FOR_INDEXED:
        return line->kind == LLVM_INSTR && line->format != LLVM_TEXT;
    case FOR_SAMPLE:
        return line->kind == LLVM_SAMPLE;
    case FOR_EXTBINARY:
        return line->kind == LLVM_SAMPLE && line->format == LLVM_EXTBINARY;
    default:
        return use == ALWAYS;
    }
}

static bool applies(const struct llvm_line *line, enum llvm_option_id id)
{
    return is_set(line, id) && has_effect(line, llvm_options[id].use);
}

static const char *remark_on(enum llvm_use use)
{
    switch (use) {
    case FOR_INSTR:
        return "has no effect with --sample";
    case FOR_INDEXED:
        return "has no effect with --sample or --text";
    case FOR_SAMPLE:
        return "has no effect without --sample";
    case FOR_EXTBINARY:
        return "has an effect only with --sample and --extbinary";
    default:
        return "is not supported in place of llvm-profdata; leave it out, or use LLVM's own tool";
    }
}

/* Refuses each option that profcheck lacks, and warns of each that does nothing in LLVM either. */
static bool check_uses(const struct llvm_line *line)
{
    bool is_possible = true;
    for (enum llvm_option_id id = 0; id < LLVM_OPTION_COUNT; id++) {
        const struct llvm_option *option = &llvm_options[id];
        if (is_set(line, id) && !applies(line, id)) {
            char problem[160];
            snprintf(problem, sizeof problem, "%s--%s %s",
                     option->use == NEVER ? "" : "warning: ", option->name, remark_on(option->use));
            complain(problem, NULL);
            is_possible &= option->use != NEVER;
        }
    }
    return is_possible;
}

static bool check_line(const struct llvm_line *line)
{
    if (line->inputs.count + line->weighted_inputs.count == 0 && !is_set(line, LLVM_INPUT_FILES)) {
        return refuse("no input file is given", NULL);
    }
    if (line->of[LLVM_OUTPUT].text && !is_set(line, LLVM_OUTPUT)) {
        return refuse("the name after -o is empty", NULL);
    }
    if (line->kind == LLVM_INSTR && (line->format == LLVM_GCC || line->format == LLVM_COMPBINARY)) {
        return refuse("--gcc and --compbinary need --sample", NULL);
    }
    const bool has_folders = applies(line, LLVM_DEBUG_FOLDER);
    if (applies(line, LLVM_DEBUG_INFO) + applies(line, LLVM_BINARY_FILE) + has_folders > 1) {
        return refuse("give only one of --debug-info, --binary-file and --debug-file-directory",
                      NULL);
    }
    return applies(line, LLVM_CORRELATE) == has_folders ||
           refuse("--correlate and --debug-file-directory need each other", NULL);
}

/* ---- The inputs ---- */

/* Takes over the path, and gives one that lasts as long as the translation. */
static const char *keep_path(struct translation *translation, char *path)
{
    words_add(&translation->paths, path);
    free(path);
    return translation->paths.items[translation->paths.count - 1];
}

static bool add_inputs(const struct llvm_line *line, struct translation *translation)
{
    struct arguments *arguments = &translation->arguments;
    for (size_t i = 0; i < line->inputs.count; i++) {
        add_operand(arguments, (struct operand){line->inputs.items[i], 1});
    }
    for (size_t i = 0; i < line->weighted_inputs.count; i++) {
        if (!apply_option(OPTION_WEIGHTED_INPUT, line->weighted_inputs.items[i], arguments)) {
            return false;
        }
        struct operand *added = &arguments->operands[arguments->operand_count - 1];
        added->path = keep_path(translation, with_home_expanded(added->path));
    }
    arguments->has_weighted_list = is_set(line, LLVM_INPUT_FILES);
    arguments->files_from = arguments->has_weighted_list ? line->of[LLVM_INPUT_FILES].text : NULL;
    arguments->follows_links = true;
    arguments->allows_empty |= line->kind == LLVM_INSTR;
    return true;
}

/* Unlike our own --binary, these are no gate for the files that do not need them. */
static bool add_binaries(const struct llvm_line *line, struct translation *translation)
{
    static const enum llvm_option_id named[] = {LLVM_PROFILED_BINARY, LLVM_BINARY_FILE,
                                                LLVM_DEBUG_INFO};
    struct arguments *arguments = &translation->arguments;
    const bool has_gate = arguments->binary_paths.count > 0;
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        if (applies(line, named[i])) {
            add_string(&arguments->binary_paths, line->of[named[i]].text);
        }
    }
    for (size_t i = 0; applies(line, LLVM_DEBUG_FOLDER) && i < line->debug_folders.count; i++) {
        struct text_in_memory path;
        fprintf(begin_text(&path), "%s/.build-id", line->debug_folders.items[i]);
        end_text(&path);
        add_string(&arguments->binary_paths, keep_path(translation, path.data));
    }
    arguments->options.binaries_only_complete = !has_gate;
    return has_gate || ignore_rule("binary.no-profile", arguments->ignored);
}

static void apply_failure_mode(const struct llvm_line *line, struct allowance *allowance)
{
    const struct llvm_value *mode = &line->of[LLVM_FAILURE_MODE];
    if (mode->text && mode->number == FAIL_IF_ANY) {
        *allowance = (struct allowance){0};
    } else if (mode->text) {
        /* With samples, LLVM goes on even if all are refused. */
        *allowance = (struct allowance){.given = true,
                                        .is_share = true,
                                        .amount = WHOLE_SHARE,
                                        .excepts_one = mode->number == FAIL_IF_ALL &&
                                                       line->kind == LLVM_INSTR};
    }
}

/* ---- The output ---- */

static const char *format_of(const struct llvm_line *line)
{
    static const char *const of_samples[] = {[LLVM_EXTBINARY] = "sample-ext",
                                             [LLVM_BINARY] = "sample-binary",
                                             [LLVM_TEXT] = "sample-text",
                                             [LLVM_GCC] = "sample-gcc",
                                             [LLVM_COMPBINARY] = "sample-compact"};
    if (line->kind == LLVM_SAMPLE) {
        return of_samples[line->format];
    }
    return line->format == LLVM_TEXT ? "instr-text" : "instr-indexed";
}

static void describe_instr_target(const struct llvm_line *line, struct profcheck_target *target)
{
    target->sparse |= is_set(line, LLVM_SPARSE);
    target->omitted = is_set(line, LLVM_KEEP_VTABLES) ? 0 : PROFCHECK_VTABLE_NAMES;
    target->limits_traces = true;
    target->max_traces = line->of[LLVM_TRACE_COUNT].number;
    target->max_trace_length = line->of[LLVM_TRACE_LENGTH].number;
    if (line->format == LLVM_TEXT) {
        target->omitted |= PROFCHECK_BINARY_IDS;
        return;
    }
    target->oldest_version = true;
    target->hot_cold_fields |= !is_set(line, LLVM_FULL_SCHEMA);
    if (line->of[LLVM_COMPRESS_NAMES].text) {
        target->compress = is_set(line, LLVM_COMPRESS_NAMES) ? PROFCHECK_YES : PROFCHECK_NO;
    }
    if (is_set(line, LLVM_PREVIOUS_VERSION)) {
        target->version = PREVIOUS_INDEXED_VERSION;
    }
    if (line->of[LLVM_MEMPROF_VERSION].text) {
        target->has_memprof_version = true;
        target->memprof_version = (uint32_t)line->of[LLVM_MEMPROF_VERSION].number;
    }
}

static void describe_sample_target(const struct llvm_line *line, struct profcheck_target *target)
{
    const bool has_vtables = line->format == LLVM_TEXT || applies(line, LLVM_VTABLE_COUNTS);
    target->omitted = (is_set(line, LLVM_DROP_SYMBOLS) ? PROFCHECK_SYMBOL_LIST : 0U) |
                      (has_vtables ? 0U : PROFCHECK_VTABLE_COUNTS);
    target->partial = applies(line, LLVM_PARTIAL) ? PROFCHECK_YES : PROFCHECK_NO;
    target->compress = applies(line, LLVM_COMPRESS) ? PROFCHECK_YES : target->compress;
    target->md5_names |= applies(line, LLVM_MD5);
}

static bool describe_output(const struct llvm_line *line, struct arguments *arguments)
{
    struct profcheck_target *target = &arguments->target;
    if (target->format && strcmp(target->format, format_of(line)) != 0) {
        return refuse("LLVM's options choose the format, so --to can only give a version of",
                      format_of(line));
    }
    target->format = format_of(line);
    (line->kind == LLVM_SAMPLE ? describe_sample_target : describe_instr_target)(line, target);
    arguments->output_paths[CONVERTED_FILE] =
        is_set(line, LLVM_OUTPUT) ? line->of[LLVM_OUTPUT].text : "-";

    /* LLVM writes what the format can hold. A loss is still worth a warning, unless it is that of
     * the names, which was asked for. */
    const bool hashes_names = applies(line, LLVM_MD5) || line->format == LLVM_COMPBINARY;
    target->lossy |= !arguments->given[OPTION_LLVM] || hashes_names;
    return !hashes_names || ignore_rule("convert.dropped", arguments->ignored);
}

/* Keeps a merge silent that has lost and changed nothing, unless the user wants to know more. A
 * pipeline's steps are often odd by themselves: one idle shard, or one stage of two. */
static bool withhold_advice(struct arguments *arguments)
{
    static const char *const advice[] = {
        "binary.two-builds",    "instr.all-zero",        "instr.context-sensitive-only",
        "instr.entry-coverage", "instr.front-end-label", "instr.lost-targets",
        "instr.no-functions",   "memprof.no-records",    "sample.many-call-sites",
        "sample.no-samples"};
    const bool is_wanted = arguments->verbose || arguments->strict;
    for (size_t i = 0; !is_wanted && i < sizeof advice / sizeof *advice; i++) {
        if (!ignore_rule(advice[i], arguments->ignored)) {
            return false;
        }
    }
    return true;
}

bool translate(const struct llvm_line *line, struct translation *translation)
{
    struct arguments *arguments = &translation->arguments;
    const uint64_t threads = line->of[LLVM_THREADS].number;
    if (threads != 0) {
        arguments->jobs = threads < MAX_JOBS ? (unsigned)threads : MAX_JOBS;
    }
    arguments->as_llvm_profdata = true;
    arguments->quiet |= !arguments->verbose;
    arguments->merge.votes_by_function = arguments->merge.family_of_target = true;
    arguments->options.ignored_rules = arguments->ignored;
    if (!arguments->given[OPTION_SANDBOX]) {
        arguments->sandbox = SANDBOX_SILENT;
    }
    apply_failure_mode(line, &arguments->allowance);
    return check_uses(line) && check_line(line) && add_inputs(line, translation) &&
           add_binaries(line, translation) && describe_output(line, arguments) &&
           withhold_advice(arguments) && complete_arguments(arguments);
}

void translation_free(struct translation *translation)
{
    arguments_free(&translation->arguments);
    words_free(&translation->own_options);
    words_free(&translation->paths);
}
