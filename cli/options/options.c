#include "cli/options/options.h"

#include "cli/io/merge_list.h"
#include "cli/options/values.h"
#include "cli/report/names.h"
#include "cli/report/terminal.h"

#include <stdlib.h>
#include <string.h>

void add_string(struct strings *strings, const char *string)
{
    strings->items =
        need_memory(realloc(strings->items, (strings->count + 1) * sizeof *strings->items));
    strings->items[strings->count++] = string;
}

void add_operand(struct arguments *arguments, struct operand operand)
{
    if (arguments->operand_count == arguments->operand_capacity) {
        arguments->operand_capacity = 2 * arguments->operand_capacity + 1;
        arguments->operands =
            need_memory(realloc(arguments->operands, arguments->operand_capacity * sizeof operand));
    }
    arguments->operands[arguments->operand_count++] = operand;
}

static bool apply_target_option(enum option_id option, const char *value,
                                struct profcheck_target *target)
{
    static const char *const digits[] = {"0", "1", "2", "3", "4", "5", "6", "7", "8"};
    static const char *const byte_orders[] = {"little", "big"};
    int index = 0;
    switch (option) {
    case OPTION_TO:
        return parse_target(value, target);
    case OPTION_MEMPROF_VERSION:
        index = find_word(value, digits, 5);
        target->has_memprof_version = true;
        target->memprof_version = (uint32_t)index;
        return index >= 0 || usage_error("--memprof-version takes 0 to 4, not", value);
    case OPTION_POINTER_SIZE:
        index = find_word(value, digits, 9);
        target->pointer_size = (unsigned)index;
        return index == 4 || index == 8 || usage_error("--pointer-size takes 4 or 8, not", value);
    case OPTION_BYTE_ORDER:
        index = find_word(value, byte_orders, 2);
        target->big_endian = index == 1 ? PROFCHECK_YES : PROFCHECK_NO;
        return index >= 0 || usage_error("--byte-order takes little or big, not", value);
    case OPTION_COMPRESS:
    case OPTION_NO_COMPRESS:
        target->compress = option == OPTION_COMPRESS ? PROFCHECK_YES : PROFCHECK_NO;
        return true;
    case OPTION_MD5_NAMES:
        target->md5_names = true;
        return true;
    case OPTION_HOT_COLD_FIELDS:
        target->hot_cold_fields = true;
        return true;
    case OPTION_SPARSE:
        target->sparse = true;
        return true;
    case OPTION_LOSSY:
        target->lossy = true;
        return true;
    default:
        target->salvage = true;
        return true;
    }
}

static bool apply_query_option(enum option_id option, const char *value,
                               struct arguments *arguments)
{
    uint64_t top = 0;
    switch (option) {
    case OPTION_TOP:
        if (!parse_count("--top takes a number of functions, not", value, 1, &top)) {
            return false;
        }
        arguments->top = arguments->diff.top = top < SIZE_MAX ? (size_t)top : SIZE_MAX;
        arguments->options.top_stale = arguments->top;
        return true;
    case OPTION_FUNCTION:
        arguments->function = value;
        return true;
    case OPTION_MIN_OVERLAP:
        return parse_percentage("--min-overlap", value, &arguments->diff.min_overlap_percent);
    case OPTION_MIN_SIMILARITY:
        return parse_percentage("--min-similarity", value, &arguments->diff.min_similarity_percent);
    default:
        arguments->diff.limit_drop = true;
        return parse_percentage("--max-drop", value, &arguments->diff.max_drop_percent);
    }
}

static bool apply_source_option(enum option_id option, char *value, struct arguments *arguments)
{
    if (option == OPTION_EXCLUDE_SOURCE) {
        add_string(&arguments->excluded_sources, value);
        return true;
    }
    char *sign = strchr(value, '=');
    if (!sign || sign == value) {
        return usage_error("--remap-source takes OLD=NEW, not", value);
    }
    *sign = '\0';
    const size_t count = ++arguments->lcov.remapped_count;
    arguments->remappings =
        need_memory(realloc(arguments->remappings, count * sizeof *arguments->remappings));
    arguments->remappings[count - 1] = (struct profcheck_remapping){value, sign + 1};
    return true;
}

static bool apply_batch_option(enum option_id option, const char *value,
                               struct arguments *arguments)
{
    struct operand weighted;
    switch (option) {
    case OPTION_QUIET:
        arguments->quiet = true;
        return true;
    case OPTION_VERBOSE:
        arguments->verbose = true;
        return true;
    case OPTION_ALLOW_EMPTY:
        arguments->allows_empty = true;
        return true;
    case OPTION_MAX_SHARE:
        return parse_percentage("--max-share", value, &arguments->merge.max_share_percent) &&
               (arguments->merge.max_share_percent > 0 ||
                usage_error("--max-share must be above 0, not", value));
    case OPTION_FILES_FROM:
    case OPTION_INPUT_FILES:
        if (arguments->files_from) {
            return usage_error("there can be only one --files-from or --input-files", NULL);
        }
        arguments->files_from = value;
        arguments->has_weighted_list = option == OPTION_INPUT_FILES;
        return true;
    case OPTION_NULL_SEPARATED:
        arguments->null_separated = true;
        return true;
    case OPTION_INCLUDE:
        add_string(&arguments->included, value);
        return true;
    case OPTION_FOLLOW_LINKS:
        arguments->follows_links = true;
        return true;
    case OPTION_UNPACK:
        arguments->unpacks = true;
        return true;
    case OPTION_MAX_UNPACKED:
        return parse_limit(value, &arguments->max_unpacked);
    case OPTION_MAX_MEMBERS:
        return parse_limit(value, &arguments->max_members);
    case OPTION_MERGEABLE:
        arguments->mergeable = true;
        return true;
    case OPTION_ALLOW_REFUSED:
        return parse_allowance(value, &arguments->allowance);
    case OPTION_MIN_FILES:
        return parse_count("--min-files takes a number of files, not", value, 0,
                           &arguments->min_files);
    case OPTION_WRITE_LIST:
        arguments->output_paths[LIST_FILE] = value;
        return true;
    case OPTION_SUMMARY:
        arguments->output_paths[SUMMARY_FILE] = value;
        return true;
    default:
        weighted.path = split_weight(value, &weighted.weight);
        if (!weighted.path) {
            return usage_error("--weighted-input takes a positive weight, a comma and a path, not",
                               value);
        }
        add_operand(arguments, weighted);
        return true;
    }
}

static uint64_t *limit_of(enum option_id option, struct profcheck_options *options)
{
    uint64_t *const limits[OPTION_COUNT] = {
        [OPTION_MAX_FILE_SIZE] = &options->max_file_size,
        [OPTION_MAX_MEMORY] = &options->max_memory,
        [OPTION_MAX_INFLATED] = &options->max_inflated,
        [OPTION_MAX_WORK] = &options->max_work,
        [OPTION_MAX_NESTING] = &options->max_nesting,
        [OPTION_MAX_EXPANSION] = &options->max_expansion,
        [OPTION_MAX_FINDINGS] = &options->max_findings,
    };
    return limits[option];
}

static bool apply_general_option(enum option_id option, char *value, struct arguments *arguments)
{
    struct profcheck_options *options = &arguments->options;
    switch (option) {
    case OPTION_HELP:
    case OPTION_VERSION:
        arguments->command = option == OPTION_HELP ? HELP : VERSION;
        return true;
    case OPTION_FORMAT:
        return parse_format(value, &arguments->format);
    case OPTION_LLVM:
        return parse_llvm(value, &options->llvm);
    case OPTION_NO_DEMANGLE:
        show_stored_names();
        return true;
    case OPTION_STRICT:
        arguments->strict = true;
        return true;
    case OPTION_IGNORE:
        options->ignored_rules = arguments->ignored;
        return parse_ignored(value, arguments->ignored);
    case OPTION_SANDBOX:
        return parse_sandbox(value, &arguments->sandbox);
    case OPTION_JOBS:
        return parse_jobs(value, &arguments->jobs);
    case OPTION_BINARY:
        add_string(&arguments->binary_paths, value);
        return true;
    case OPTION_MAX_STALE:
        options->limit_stale = true;
        return parse_percentage("--max-stale", value, &options->max_stale_percent);
    case OPTION_ALLOW_OTHER_BUILDS:
        options->allow_other_builds = true;
        return true;
    case OPTION_EXPECT:
        return parse_expected(value, &options->expect);
    default:
        return parse_limit(value, limit_of(option, options));
    }
}

/* By the groups of options.def. */
bool apply_option(enum option_id option, char *value, struct arguments *arguments)
{
    if (option < OPTION_QUIET) {
        return apply_general_option(option, value, arguments);
    }
    if (option < OPTION_TOP) {
        return apply_batch_option(option, value, arguments);
    }
    if (option < OPTION_EXCLUDE_SOURCE) {
        return apply_query_option(option, value, arguments);
    }
    if (option < OPTION_OUTPUT) {
        return apply_source_option(option, value, arguments);
    }
    if (option == OPTION_OUTPUT) {
        arguments->output_paths[CONVERTED_FILE] = value;
        return true;
    }
    return apply_target_option(option, value, &arguments->target);
}
