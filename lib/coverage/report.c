#include "lib/coverage/report.h"

#include "codecs/coverage/hits/tally.h"
#include "codecs/coverage/hits/trouble.h"
#include "lib/coverage/sources.h"

/* A share, and what its owners have taken of it so far. */
struct spent_share {
    const struct share *share;
    bool is_joint;
    struct key_map records; /* by name and hash */
    struct key_map builds;  /* the same, with the function's file and outline */
};

struct reporter {
    struct context *context;
    const struct report_request *request;
    struct coverage_hits *hits;
    struct spent_share *shares;
    struct trouble dropped;
    struct trouble negative;
    struct trouble shared;
};

/* The work on one binary, in an arena of its own. */
struct binary_work {
    struct arena *arena;
    LIST(struct spent_share *) shares;
    struct intake intake;
    struct coverage_tally tally;
    LIST(uint64_t) counters; /* of the current function */
    struct writer shown;     /* the path of the source that was last asked for */
};

/* False if the same function of another binary has had these counts. */
static bool claim(struct reporter *reporter, struct spent_share *share, const struct intake *intake)
{
    const struct intake_function *function = &intake->function;
    const struct function_place place = place_of_function(function);
    const uint64_t seed = share->records.seed;
    const uint64_t record = key_of_pair(function->record->name_hash, function->record->hash, seed);
    const uint64_t build = key_of_pair(
        record,
        outline_of_function(function) ^ keyed_hash(seed, source_path(&intake->paths, place.source)),
        seed);
    const size_t number = share->builds.count;
    if (key_map_add(&share->builds, build, number) != number) {
        return false;
    }
    if (key_map_add(&share->records, record, number) != number) {
        note_trouble(&reporter->shared, &intake->paths, place);
    }
    return true;
}

static void add_counters(struct binary_work *work, struct numbers counters)
{
    for (size_t i = 0; i < counters.count; i++) {
        if (i < work->counters.count) {
            add_saturating(&work->counters.items[i], counters.items[i]);
        } else {
            (void)LIST_PUSH(work->arena, &work->counters, counters.items[i]);
        }
    }
}

/* Adds up the function's records in the binary's shares. In a joint share, a namesake is taken for
 * another binary's function. */
static struct found_record gather_counters(struct reporter *reporter, struct binary_work *work)
{
    const struct intake_function *function = &work->intake.function;
    enum presence presence = RECORD_ABSENT;
    work->counters.count = 0;
    for (size_t i = 0; i < work->shares.count; i++) {
        struct spent_share *share = work->shares.items[i];
        const struct found_record found = find_profile_record(
            &share->share->records, function->record->name_hash, function->record->hash);
        if (!spend_work(reporter->context, 1 + (uint64_t)found.counters.count)) {
            break;
        }
        if (!share->is_joint || (has_counts(found.counters) && !is_unused(function) &&
                                 claim(reporter, share, &work->intake))) {
            presence = found.presence > presence ? found.presence : presence;
            add_counters(work, found.counters);
        }
    }
    return (struct found_record){presence, {work->counters.items, work->counters.count}};
}

static bool is_shown(const struct reporter *reporter, struct binary_work *work, size_t source)
{
    return show_source(reporter->request->options, source_path(&work->intake.paths, source),
                       &work->shown);
}

static void add_function(struct reporter *reporter, struct binary_work *work)
{
    const struct intake_function *function = &work->intake.function;
    const enum fate fate = intake_decide(&work->intake, gather_counters(reporter, work));
    struct function_place place = place_of_function(function);
    if (fate == FATE_REPORTED) {
        tally_reported(&work->tally, function);
        if (find_negative_count(function, &place) && is_shown(reporter, work, place.source)) {
            note_trouble(&reporter->negative, &work->intake.paths, place);
        }
    } else if (fate != FATE_REPEATED && is_shown(reporter, work, place.source)) {
        note_trouble(&reporter->dropped, &work->intake.paths, place);
    }
}

static void add_sources(struct reporter *reporter, struct binary_work *work)
{
    finish_tally(&work->tally);
    for (size_t source = 0; source < work->intake.paths.numbered.strings.count; source++) {
        struct source_hits *part =
            is_shown(reporter, work, source) ? hits_of_source(&work->tally, source) : NULL;
        if (part) {
            part->path = writer_bytes(&work->shown);
            add_source_hits(reporter->hits, part);
        }
    }
    reporter->hits->binary_count++;
}

static void add_binary(struct reporter *reporter, size_t candidate)
{
    static const struct profile_records no_records;
    const struct report_request *request = reporter->request;
    struct arena arena = arena_on(reporter->context->budget);
    struct context quiet = context_fork_quietly(reporter->context, &arena);
    struct binary_work work = {.arena = &arena,
                               .intake = intake_in(&quiet),
                               .tally = coverage_tally_in(&quiet),
                               .shown = writer_in(&arena)};
    for (size_t i = 0; i < request->share_count; i++) {
        (void)(request->shares[i].is_owner[candidate] &&
               LIST_PUSH(&arena, &work.shares, &reporter->shares[i]));
    }
    intake_open(&work.intake,
                objects_to_read(request->candidates[candidate].binary,
                                work.shares.count > 0 ? &work.shares.items[0]->share->records
                                                      : &no_records));
    while (intake_next(&work.intake)) {
        add_function(reporter, &work);
    }
    if (!arena.budget->exhausted) {
        add_sources(reporter, &work);
    }
    arena_clear(&arena);
}

static struct spent_share unspent(const struct reporter *reporter, const struct share *share)
{
    const struct context *context = reporter->context;
    size_t owners = 0;
    for (size_t i = 0; i < reporter->request->candidate_count; i++) {
        owners += share->is_owner[i];
    }
    return (struct spent_share){share, owners > 1, key_map_in(context->arena, context->hash_seed),
                                key_map_in(context->arena, context->hash_seed)};
}

static void report_troubles(const struct reporter *reporter)
{
    struct context *context = reporter->context;
    if (reporter->dropped.count > 0) {
        report(context, RULE_COVERAGE_DROPPED, 0,
               "the report lacks %s: the profile has that name only from another program or build",
               text_of_trouble(&reporter->dropped).text);
        replace_hint(
            context, RULE_COVERAGE_DROPPED,
            "Give the raw shards of this build, and each of their programs as a --binary.");
    }
    if (reporter->shared.count > 0) {
        report(context, RULE_COVERAGE_SHARED_RECORD, 0,
               "the counts of %s may be those of another binary's function with that name and "
               "hash, since a profile does not tell them apart",
               text_of_trouble(&reporter->shared).text);
    }
    if (reporter->negative.count > 0) {
        report(context, RULE_COVERAGE_NEGATIVE, 0, "a count is negative in %s, and is written as 0",
               text_of_trouble(&reporter->negative).text);
    }
}

/* The binaries take their turns by their contents, so that the order of the caller does not decide
 * which of them a joint share counts for. */
void make_coverage_report(struct context *context, const struct report_request *request,
                          struct coverage_hits *hits)
{
    struct reporter reporter = {
        .context = context,
        .request = request,
        .hits = hits,
        .shares = arena_alloc(context->arena, request->share_count, sizeof *reporter.shares)};
    for (size_t i = 0; reporter.shares && i < request->share_count; i++) {
        reporter.shares[i] = unspent(&reporter, &request->shares[i]);
    }
    LIST(struct placed_number) turns = {0};
    for (size_t i = 0; i < request->candidate_count; i++) {
        const struct binary *binary = request->candidates[i].binary;
        (void)(has_coverage_mapping(binary) &&
               LIST_PUSH(context->arena, &turns, (struct placed_number){digest_of(binary), i}));
    }
    LIST_SORT(&turns, compare_placed_numbers);
    for (size_t i = 0; i < turns.count && !context->budget->exhausted; i++) {
        add_binary(&reporter, (size_t)turns.items[i].place);
    }
    finish_hits(hits);
    report_troubles(&reporter);
}
