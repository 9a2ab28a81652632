#include "regress/support/cases.h"

#include "fuzz/properties/properties.h"

static uint64_t number(const char *text)
{
    return strtoull(text, NULL, 10);
}

static bool apply_set_option(const char *key, const char *value, struct majority *majority)
{
    if (strcmp(key, "added_to") == 0) {
        majority->added_to = value;
    } else if (strcmp(key, "weight") == 0) {
        majority->weight = number(value);
    } else if (strcmp(key, "max_share") == 0) {
        majority->merge.max_share_percent = (double)number(value);
    } else if (strcmp(key, "skips_vote") == 0) {
        majority->skips_vote = true;
    } else if (strcmp(key, "older") == 0) {
        majority->older = value;
    } else if (strcmp(key, "min_overlap") == 0) {
        majority->diff.min_overlap_percent = (double)number(value);
    } else if (strcmp(key, "min_similarity") == 0) {
        majority->diff.min_similarity_percent = (double)number(value);
    } else if (strcmp(key, "max_drop") == 0) {
        majority->diff.limit_drop = true;
        majority->diff.max_drop_percent = (double)number(value);
    } else {
        return false;
    }
    return true;
}

static bool apply_target_option(const char *key, const char *value, struct profcheck_target *target)
{
    if (strcmp(key, "convert") == 0) {
        target->format = value;
    } else if (strcmp(key, "convert_llvm") == 0) {
        target->llvm = (unsigned)number(value);
    } else if (strcmp(key, "convert_version") == 0) {
        target->version = (uint32_t)number(value);
    } else if (strcmp(key, "lossy") == 0) {
        target->lossy = true;
    } else if (strcmp(key, "from_binaries") == 0) {
        target->from_binaries = true;
    } else if (strcmp(key, "salvage") == 0) {
        target->salvage = true;
    } else if (strcmp(key, "sparse") == 0) {
        target->sparse = true;
    } else if (strcmp(key, "hot_cold_fields") == 0) {
        target->hot_cold_fields = true;
    } else {
        return false;
    }
    return true;
}

static void apply_options(char *list, struct test_case *test)
{
    struct profcheck_options *options = &test->options;
    while (list) {
        const char *key = strsep(&list, "=");
        const char *value = strsep(&list, ",");
        if (strcmp(key, "llvm") == 0) {
            options->llvm = (unsigned)number(value);
        } else if (strcmp(key, "max_file_size") == 0) {
            options->max_file_size = number(value);
        } else if (strcmp(key, "max_memory") == 0) {
            options->max_memory = number(value);
        } else if (strcmp(key, "max_inflated") == 0) {
            options->max_inflated = number(value);
        } else if (strcmp(key, "max_work") == 0) {
            options->max_work = number(value);
        } else if (strcmp(key, "max_expansion") == 0) {
            options->max_expansion = number(value);
        } else if (strcmp(key, "max_nesting") == 0) {
            options->max_nesting = number(value);
        } else if (strcmp(key, "binary") == 0) {
            test->binary = value;
        } else if (strcmp(key, "binaries") == 0) {
            test->binary_count = (size_t)number(value);
        } else if (strcmp(key, "also") == 0) {
            test->also = value;
        } else if (strcmp(key, "hint") == 0) {
            test->hint = value;
        } else if (strcmp(key, "writes") == 0) {
            test->writes = value;
        } else if (strcmp(key, "lcov") == 0) {
            options->by_binary = true;
        } else if (strcmp(key, "top_stale") == 0) {
            options->top_stale = (size_t)number(value);
        } else if (strcmp(key, "merge_with") == 0) {
            test->majority.merged_with = value;
        } else if (strcmp(key, "max_stale") == 0) {
            options->limit_stale = true;
            options->max_stale_percent = (double)number(value);
        } else if (strcmp(key, "allow_other_builds") == 0) {
            options->allow_other_builds = true;
        } else if (strcmp(key, "one_of_many") == 0) {
            options->one_of_many = true;
        } else if (strcmp(key, "ignore") == 0) {
            test->ignored[0] = value;
            options->ignored_rules = test->ignored;
        } else if (strcmp(key, "expect") == 0) {
            options->expect = number(value);
        } else if (!apply_set_option(key, value, &test->majority) &&
                   !apply_target_option(key, value, &test->target)) {
            errx(2, "%s has the unknown option %s", test->columns[NAME], key);
        }
    }
}

struct test_case *load_cases(size_t *count)
{
    static struct test_case cases[MAX_CASES];
    char *rest = (char *)read_file(CASES_DIR, "expected.tsv").data;
    for (*count = 0; rest && *rest != '\0'; ++*count) {
        if (*count == MAX_CASES) {
            errx(2, "there are too many cases");
        }
        struct test_case *test = &cases[*count];
        *test = (struct test_case){.options = PROFCHECK_OPTIONS_INIT,
                                   .target = PROFCHECK_TARGET_INIT,
                                   .majority.merge = PROFCHECK_MERGE_OPTIONS_INIT};
        char *row = strsep(&rest, "\n");
        for (int column = 0; column < COLUMN_COUNT; column++) {
            char *cell = strsep(&row, "\t");
            test->columns[column] = strcmp(cell, "-") == 0 ? NULL : cell;
        }
        apply_options(test->columns[OPTIONS], test);
    }
    return cases;
}

struct file read_case(const char *name)
{
    return read_file(CASES_DIR "/files", name);
}

void read_binaries(const struct test_case *test, struct case_binaries *binaries)
{
    *binaries = (struct case_binaries){.count = test->binary ? 1 : test->binary_count};
    assert_true(binaries->count <= MAX_BINARIES);
    for (size_t i = 0; i < binaries->count; i++) {
        char name[FILENAME_MAX];
        snprintf(name, sizeof name, "%s.%zu", test->columns[NAME], i);
        binaries->files[i] =
            test->binary ? read_case(test->binary) : read_file(CASES_DIR "/binaries", name);
        binaries->contents[i] = (struct bytes){binaries->files[i].data, binaries->files[i].size};
    }
}

void open_binaries(struct case_binaries *binaries, const struct profcheck_options *opening,
                   struct profcheck_options *options)
{
    static const char *const paths[MAX_BINARIES] = {"first", "second", "third", "fourth"};
    for (size_t i = 0; i < binaries->count; i++) {
        const struct profcheck_source source = source_over(&binaries->contents[i]);
        binaries->opened[i] = profcheck_open_binary(&source, opening);
        binaries->listed[i] = (struct profcheck_binary){binaries->opened[i], paths[i]};
    }
    if (binaries->count == 1) {
        options->binary = binaries->opened[0];
    } else {
        options->binaries = binaries->listed;
        options->binary_count = binaries->count;
    }
}

void close_binaries(struct case_binaries *binaries)
{
    for (size_t i = 0; i < binaries->count; i++) {
        profcheck_free(binaries->opened[i]);
    }
}

void free_binaries(struct case_binaries *binaries)
{
    for (size_t i = 0; i < binaries->count; i++) {
        free(binaries->files[i].data);
    }
}
