#include "codecs/coverage/hits/hits.h"

static int compare_functions(const void *left, const void *right)
{
    const struct function_hits *a = left;
    const struct function_hits *b = right;
    const int order = bytes_compare(a->name, b->name);
    return order != 0 ? order : compare_u64(a->line, b->line);
}

static int compare_lines(const void *left, const void *right)
{
    const struct line_hits *a = left;
    const struct line_hits *b = right;
    return compare_u64(a->line, b->line);
}

static int compare_branches(const void *left, const void *right)
{
    const struct branch_hits *a = left;
    const struct branch_hits *b = right;
    const int order = compare_u64(a->line, b->line);
    return order != 0 ? order : compare_u64(a->number, b->number);
}

static void count_one(struct profcheck_covered *covered, uint64_t count)
{
    covered->total++;
    covered->hit += count > 0;
}

/* Each of these three leaves one record for each thing, and counts those. */

static struct profcheck_covered fold_functions(struct source_hits *source)
{
    LIST_SORT(&source->functions, compare_functions);
    struct function_hits *all = source->functions.items;
    struct profcheck_covered covered = {0};
    for (size_t i = 0; i < source->functions.count;) {
        struct function_hits sum = all[i++];
        for (; i < source->functions.count && bytes_equal(all[i].name, sum.name); i++) {
            add_saturating(&sum.count, all[i].count);
        }
        all[covered.total] = sum;
        count_one(&covered, sum.count);
    }
    source->functions.count = (size_t)covered.total;
    return covered;
}

static struct profcheck_covered fold_lines(struct source_hits *source)
{
    LIST_SORT(&source->lines, compare_lines);
    struct line_hits *all = source->lines.items;
    struct profcheck_covered covered = {0};
    for (size_t i = 0; i < source->lines.count;) {
        struct line_hits sum = all[i++];
        for (; i < source->lines.count && all[i].line == sum.line; i++) {
            add_saturating(&sum.count, all[i].count);
        }
        all[covered.total] = sum;
        count_one(&covered, sum.count);
    }
    source->lines.count = (size_t)covered.total;
    return covered;
}

static struct profcheck_covered fold_branches(struct source_hits *source)
{
    LIST_SORT(&source->branches, compare_branches);
    struct branch_hits *all = source->branches.items;
    struct profcheck_covered covered = {0};
    for (size_t i = 0; i < source->branches.count;) {
        struct branch_hits sum = all[i++];
        for (; i < source->branches.count && compare_branches(&all[i], &sum) == 0; i++) {
            add_saturating(&sum.counts[0], all[i].counts[0]);
            add_saturating(&sum.counts[1], all[i].counts[1]);
        }
        all[covered.total / 2] = sum;
        count_one(&covered, sum.counts[0]);
        count_one(&covered, sum.counts[1]);
    }
    source->branches.count = (size_t)covered.total / 2;
    return covered;
}

static size_t count_records(const struct source_hits *source)
{
    return source->functions.count + source->lines.count + source->branches.count;
}

static void fold(struct source_hits *source)
{
    source->totals.functions = fold_functions(source);
    source->totals.lines = fold_lines(source);
    source->totals.branches = fold_branches(source);
    source->folded_count = count_records(source);
}

void add_source_hits(struct coverage_hits *hits, const struct source_hits *part)
{
    struct arena *arena = hits->arena;
    const size_t index = intern_copy(&hits->paths, part->path.data, part->path.size);
    if (index == NO_INDEX ||
        (index == hits->sources.count &&
         !LIST_PUSH(arena, &hits->sources,
                    (struct source_hits){.path = hits->paths.strings.items[index],
                                         .totals = part->totals}))) {
        return;
    }
    struct source_hits *source = &hits->sources.items[index];
    for (size_t i = 0; i < part->functions.count; i++) {
        (void)LIST_PUSH(arena, &source->functions, part->functions.items[i]);
    }
    for (size_t i = 0; i < part->lines.count; i++) {
        (void)LIST_PUSH(arena, &source->lines, part->lines.items[i]);
    }
    for (size_t i = 0; i < part->branches.count; i++) {
        (void)LIST_PUSH(arena, &source->branches, part->branches.items[i]);
    }
    /* Folding costs a sort, so it waits until the records have doubled. */
    if (++source->parts > 1 && count_records(source) > 2 * source->folded_count) {
        fold(source);
    }
}

static int compare_paths(const void *left, const void *right)
{
    const struct source_hits *a = left;
    const struct source_hits *b = right;
    return bytes_compare(a->path, b->path);
}

/* llvm-cov's totals do not follow from the records, so those of a sum are counted anew. */
void finish_hits(struct coverage_hits *hits)
{
    LIST_SORT(&hits->sources, compare_paths);
    for (size_t i = 0; i < hits->sources.count; i++) {
        struct source_hits *source = &hits->sources.items[i];
        if (hits->binary_count > 1 || source->parts > 1) {
            fold(source);
        }
        add_covered(&hits->totals.functions, source->totals.functions);
        add_covered(&hits->totals.lines, source->totals.lines);
        add_covered(&hits->totals.branches, source->totals.branches);
    }
    hits->totals.files = hits->sources.count;
}
