/* A merge of files from a few builds of one program, and of a few kinds, takes the majority that
 * docs/merge.md promises, and gives the sum of just those. */
#include "fuzz/scenario/scenario.h"

enum { MOST_FILES = 9, BUILDS = 3, DAMAGED = 3 };

static const char *const kinds[] = {":ir\n", ":fe\n", ":ir\n:entry_first\n", [DAMAGED] = ":odd\n"};

struct upload {
    unsigned kind;
    uint8_t edited;  /* a bit for each function of another shape in its build */
    uint8_t lacking; /* and for each that it does not have */
    uint64_t weight;
    struct program run; /* with all functions */
    uint64_t total;     /* weighted */
    struct bytes file;
    bool was_added;
};

struct uploads {
    struct upload all[MOST_FILES];
    size_t count;
    bool are_whole;
    bool are_alike;
    bool are_samples;
};

static void write_upload(struct scenario *scenario, struct upload *upload, bool of_samples)
{
    struct program written = {0};
    for (size_t i = 0; i < upload->run.count; i++) {
        const bool is_edited = upload->edited >> i & 1;
        upload->run.functions[i].counter_count += is_edited && !of_samples;
        upload->run.functions[i].hash += is_edited && of_samples;
    }
    run_again(scenario, &upload->run);
    for (size_t i = 0; i < upload->run.count; i++) {
        if (!(upload->lacking >> i & 1)) {
            written.functions[written.count++] = upload->run.functions[i];
        }
    }
    upload->total = upload->weight * total_of_all(&written);
    upload->file = upload->kind == DAMAGED ? bytes_of_string(kinds[DAMAGED])
                   : of_samples ? sample_profile(scenario, &written, NULL)
                                : counter_profile(scenario, &written, kinds[upload->kind]);
}

static void choose_uploads(struct scenario *scenario, struct uploads *uploads)
{
    uploads->count = 2 + choose(scenario, MOST_FILES - 1);
    uploads->are_whole = !one_in(scenario, 3);
    uploads->are_alike = one_in(scenario, 4);
    uploads->are_samples = one_in(scenario, 4);
    const bool are_of_one_kind = uploads->are_alike || uploads->are_samples || one_in(scenario, 2);
    const struct program program = choose_functions(scenario, false);
    const size_t subsets = (size_t)1 << program.count;
    uint8_t builds[BUILDS] = {0};
    for (size_t i = 1; i < BUILDS && !uploads->are_alike; i++) {
        builds[i] = (uint8_t)choose(scenario, subsets);
    }
    for (size_t i = 0; i < uploads->count; i++) {
        struct upload *upload = &uploads->all[i];
        upload->kind = are_of_one_kind ? 0 : choose(scenario, COUNT_OF(kinds));
        upload->edited = builds[choose(scenario, BUILDS)];
        upload->lacking = uploads->are_whole ? 0 : (uint8_t)choose(scenario, subsets - 1);
        upload->weight = 1 + choose(scenario, 3);
        upload->run = program;
    }
    for (size_t i = 0; i < uploads->count; i++) {
        write_upload(scenario, &uploads->all[i], uploads->are_samples);
    }
}

static void offer(profcheck_merge *merge, struct upload *upload)
{
    const struct profcheck_options options = fuzz_options();
    profcheck_result *result = profcheck_check(upload->file.data, upload->file.size, &options);
    upload->was_added = profcheck_merge_add(merge, result, upload->weight);
    require(upload->was_added == (profcheck_verdict(result) == PROFCHECK_VALID)
                ? NULL
                : "a file's verdict does not tell whether it was added");
    profcheck_free(result);
}

static void expect_added(const struct scenario *scenario, const struct uploads *uploads,
                         size_t index, bool is_due)
{
    expect_number(scenario, "the acceptance", faultf("file %zu", index + 1),
                  uploads->all[index].was_added, is_due);
}

/* The first file of the largest group, among files of one kind or among all that are sound. */
static const struct upload *leader_of(const struct uploads *uploads, const struct upload *of_kind,
                                      size_t *followers)
{
    const struct upload *leader = NULL;
    const struct upload *end = uploads->all + uploads->count;
    *followers = 0;
    for (const struct upload *one = uploads->all; one < end; one++) {
        size_t alike = 0;
        for (const struct upload *other = uploads->all; other < end; other++) {
            alike += other->kind == one->kind && (!of_kind || other->edited == one->edited);
        }
        if (alike > *followers && (of_kind ? one->kind == of_kind->kind : one->kind != DAMAGED)) {
            leader = one;
            *followers = alike;
        }
    }
    return leader;
}

static bool clashes_with_added(const struct uploads *uploads, const struct upload *upload)
{
    bool clashes = false;
    for (const struct upload *other = uploads->all; other < uploads->all + uploads->count;
         other++) {
        clashes |= other->was_added &&
                   ((upload->edited ^ other->edited) & ~upload->lacking & ~other->lacking) != 0;
    }
    return clashes;
}

/* No file that goes with those added is left out. Where all have every function, a build with more
 * than half of the files wins, and so does the earlier of two with half each. */
static void expect_majority(const struct scenario *scenario, const struct uploads *uploads)
{
    size_t of_kind = 0;
    size_t of_build = 0;
    size_t of_others = 0;
    const struct upload *kind = leader_of(uploads, NULL, &of_kind);
    const struct upload *build = kind ? leader_of(uploads, kind, &of_build) : NULL;
    const struct upload *rival = NULL;
    for (size_t i = 0; i < uploads->count; i++) {
        const struct upload *upload = &uploads->all[i];
        const bool votes = kind && upload->kind == kind->kind;
        expect_added(scenario, uploads, i, votes && !clashes_with_added(uploads, upload));
        if (votes && build && upload->edited != build->edited) {
            rival = rival ? rival : upload;
            of_others += upload->edited == rival->edited;
        }
    }
    if (build && uploads->are_whole &&
        (2 * of_build > of_kind || of_build + of_others == of_kind)) {
        expect_added(scenario, uploads, (size_t)(build - uploads->all), true);
    }
}

/* Marks the files that have more than `percent` of the counts of the unmarked. Gives their total.
 */
static uint64_t refuse_large(const struct uploads *uploads, uint64_t percent, uint64_t total,
                             bool *is_refused)
{
    uint64_t refused = 0;
    for (size_t i = 0; i < uploads->count; i++) {
        if (!is_refused[i] && 100 * uploads->all[i].total > percent * total) {
            is_refused[i] = true;
            refused += uploads->all[i].total;
        }
    }
    return refused;
}

/* The bound is applied again to the rest, unless that would leave no counts. */
static void expect_shares(const struct scenario *scenario, const struct uploads *uploads,
                          uint64_t percent)
{
    bool at_first[MOST_FILES] = {0};
    bool at_last[MOST_FILES] = {0};
    uint64_t total = 0;
    for (size_t i = 0; i < uploads->count; i++) {
        total += uploads->all[i].total;
    }
    refuse_large(uploads, percent, total, at_first);
    for (size_t i = 0; i < uploads->count; i++) {
        total -= refuse_large(uploads, percent, total, at_last);
    }
    for (size_t i = 0; i < uploads->count; i++) {
        expect_added(scenario, uploads, i, !(total > 0 ? at_last : at_first)[i]);
    }
}

static struct program sum_of_added(const struct uploads *uploads)
{
    struct program sum = {0};
    for (size_t i = 0; i < uploads->all[0].run.count; i++) {
        struct function summed = {0};
        for (const struct upload *upload = uploads->all; upload < uploads->all + uploads->count;
             upload++) {
            struct function own = upload->run.functions[i];
            for (size_t n = 0; n < MOST_COUNTERS; n++) {
                own.counters[n] = summed.counters[n] + upload->weight * own.counters[n];
            }
            summed = upload->was_added && !(upload->lacking >> i & 1) ? own : summed;
        }
        if (summed.name) {
            sum.functions[sum.count++] = summed;
        }
    }
    return sum;
}

static void expect_largest(const struct scenario *scenario, const profcheck_merge *merge,
                           const struct uploads *uploads)
{
    uint64_t largest = 0;
    for (size_t i = 0; i < uploads->count; i++) {
        keep_larger(&largest, uploads->all[i].was_added ? uploads->all[i].total : 0);
    }
    size_t index = 0;
    double percent = 0;
    expect_number(scenario, "the total", "the file with the largest share",
                  profcheck_merge_largest_share(merge, &index, &percent) ? uploads->all[index].total
                                                                         : 0,
                  largest);
}

void votes_story(struct scenario *scenario)
{
    struct uploads uploads = {0};
    choose_uploads(scenario, &uploads);
    const unsigned percent = uploads.are_alike ? 25 * (1 + choose(scenario, 3)) : 0;
    struct profcheck_merge_options merging = PROFCHECK_MERGE_OPTIONS_INIT;
    struct profcheck_options options = fuzz_options();
    merging.max_share_percent = percent;
    options.merge = &merging;

    profcheck_merge *merge = profcheck_merge_new(&options);
    for (size_t i = 0; i < uploads.count; i++) {
        offer(merge, &uploads.all[i]);
    }
    for (size_t index = 0; profcheck_merge_wants(merge, &index);) {
        offer(merge, &uploads.all[index]);
    }
    if (percent > 0) {
        expect_shares(scenario, &uploads, percent);
    } else {
        expect_majority(scenario, &uploads);
    }
    expect_largest(scenario, merge, &uploads);
    profcheck_result *result = kept(scenario, profcheck_merge_finish(merge));
    const struct program sum = sum_of_added(&uploads);
    if (sum.count > 0) {
        expect_functions(scenario, result, &sum, true);
    }
}
