#include "validators/coverage/forecast.h"

#include "codecs/coverage/hits/trouble.h"

/* From this version of the indexed profile on, llvm-cov takes a decision's index for that of a bit.
 */
enum { BIT_INDEXES_SINCE = 12 };

/* What a reader of the report takes for one function: a name in a file, in whichever binary. */
struct subject {
    struct function_place place;
    uint64_t mismatched_placeholders;
    bool is_reported;
    bool lost_code; /* a build of it that has code was left out */
};

/* The first function that got a record's counts. */
struct holder {
    size_t source;
    bool needs_own_record;
};

struct forecaster {
    const struct forecast_question *question;
    struct arena *arena;
    struct intake intake;
    struct key_map subjects_by_key;
    LIST(struct subject) subjects;
    struct key_map holders_by_key;
    LIST(struct holder) holders;
    LIST(uint64_t) outlines; /* of the reported functions; 0 for one that is unused */

    struct profcheck_llvm_cov counts;
    struct trouble negative;
    struct trouble shared;
    size_t first_sharer; /* the source that the first of those shares with */
    struct trouble misread;
};

/* NULL when memory ran out. */
static struct subject *subject_of(struct forecaster *forecaster)
{
    const struct intake_function *function = &forecaster->intake.function;
    const struct subject subject = {.place = place_of_function(function)};
    const size_t count = forecaster->subjects.count;
    const size_t index = key_map_add(&forecaster->subjects_by_key,
                                     key_of_pair(function->record->name_hash, subject.place.source,
                                                 forecaster->subjects_by_key.seed),
                                     count);
    (void)(index == count && LIST_PUSH(forecaster->arena, &forecaster->subjects, subject));
    return index < forecaster->subjects.count ? &forecaster->subjects.items[index] : NULL;
}

static void check_sharing(struct forecaster *forecaster, const struct forecast_binary *binary,
                          struct numbers counters)
{
    const struct intake_function *function = &forecaster->intake.function;
    const struct function_place place = place_of_function(function);
    const struct holder own = {place.source,
                               !binary->has_run || !is_plain_main(function, counters)};
    const size_t count = forecaster->holders.count;
    const size_t index =
        key_map_add(&forecaster->holders_by_key,
                    key_of_pair(function->record->name_hash, function->record->hash,
                                forecaster->holders_by_key.seed),
                    count);
    if (index >= count) {
        (void)LIST_PUSH(forecaster->arena, &forecaster->holders, own);
        return;
    }
    const struct holder *first = &forecaster->holders.items[index];
    if (first->source != own.source && (first->needs_own_record || own.needs_own_record)) {
        if (forecaster->shared.count == 0) {
            forecaster->first_sharer = first->source;
        }
        note_trouble(&forecaster->shared, &forecaster->intake.paths, place);
    }
}

static bool has_decision(const struct function_mapping *mapping)
{
    for (size_t i = 0; i < mapping->regions.count; i++) {
        if (mapping->regions.items[i].kind == REGION_DECISION) {
            return true;
        }
    }
    return false;
}

static void check_version(struct forecaster *forecaster)
{
    const struct intake_function *function = &forecaster->intake.function;
    const uint32_t version = forecaster->question->indexed_version;
    if (version != 0 && has_decision(&function->mapping) &&
        has_byte_indexes(&function->mapping) == (version >= BIT_INDEXES_SINCE)) {
        note_trouble(&forecaster->misread, &forecaster->intake.paths, place_of_function(function));
    }
}

static void follow_reported(struct forecaster *forecaster, const struct forecast_binary *binary,
                            struct numbers counters)
{
    const struct intake_function *function = &forecaster->intake.function;
    (void)LIST_PUSH(forecaster->arena, &forecaster->outlines,
                    is_unused(function) ? 0 : outline_of_function(function));
    struct function_place place;
    if (find_negative_count(function, &place)) {
        note_trouble(&forecaster->negative, &forecaster->intake.paths, place);
    }
    if (spend_work(forecaster->intake.context, counters.count) && has_counts(counters)) {
        check_sharing(forecaster, binary, counters);
    }
}

static bool repeats_other_build(const struct forecaster *forecaster)
{
    const struct intake_function *function = &forecaster->intake.function;
    const uint64_t reported = forecaster->outlines.items[function->place];
    return reported != 0 && !is_unused(function) && reported != outline_of_function(function);
}

static void follow_function(struct forecaster *forecaster, const struct forecast_binary *binary)
{
    const struct intake_function *function = &forecaster->intake.function;
    const struct found_record found = find_profile_record(
        forecaster->question->records, function->record->name_hash, function->record->hash);
    const enum fate fate = intake_decide(&forecaster->intake, found);
    struct subject *subject = subject_of(forecaster);
    if (!subject || forecaster->arena->budget->exhausted) {
        return;
    }
    if (fate == FATE_REPORTED || fate == FATE_REPEATED) {
        subject->is_reported = true;
        check_version(forecaster);
    }
    if (fate == FATE_REPORTED) {
        follow_reported(forecaster, binary, found.counters);
    } else if (fate == FATE_REPEATED) {
        subject->lost_code |= repeats_other_build(forecaster);
    } else {
        subject->lost_code |= !is_unused(function);
        subject->mismatched_placeholders += fate == FATE_MISMATCHED && is_unused(function);
        forecaster->counts.mismatched += fate == FATE_MISMATCHED;
    }
}

static void report_losses(struct forecaster *forecaster, struct context *context)
{
    struct trouble unused = {0};
    struct trouble changed = {0};
    struct trouble variants = {0};
    for (size_t i = 0; i < forecaster->subjects.count; i++) {
        const struct subject *subject = &forecaster->subjects.items[i];
        if (!subject->is_reported) {
            note_trouble(subject->lost_code ? &changed : &unused, &forecaster->intake.paths,
                         subject->place);
            continue;
        }
        forecaster->counts.harmless += subject->mismatched_placeholders;
        if (subject->lost_code) {
            note_trouble(&variants, &forecaster->intake.paths, subject->place);
        }
    }
    forecaster->counts.dropped = unused.count + changed.count;
    if (unused.count > 0) {
        report(context, RULE_COVERAGE_DROPPED, 0,
               "llvm-cov would drop %s: no binary that is given uses such a function, but the "
               "profile has it from another program",
               text_of_trouble(&unused).text);
    }
    if (changed.count > 0 && !forecaster->question->knows_of_stale) {
        report(context, RULE_COVERAGE_DROPPED, 0,
               "llvm-cov would drop %s: the profile has that name only from another program or "
               "build",
               text_of_trouble(&changed).text);
        replace_hint(context, RULE_COVERAGE_DROPPED,
                     "Run that function's program too, or leave it out. Or write the report from "
                     "the raw shards with profcheck coverage, which shows it as not run.");
    }
    if (variants.count > 0) {
        report(context, RULE_COVERAGE_VARIANTS, 0,
               "%s %s built in several ways, and llvm-cov would show the lines of only one",
               text_of_trouble(&variants).text, variants.count == 1 ? "is" : "are");
    }
}

static void report_miscounts(const struct forecaster *forecaster, struct context *context)
{
    if (forecaster->shared.count > 0) {
        report(context, RULE_COVERAGE_SHARED_RECORD, 0,
               "llvm-cov would give %s the counts of another function with that name and hash, "
               "such as the one in %s",
               text_of_trouble(&forecaster->shared).text,
               text_of_source(&forecaster->intake.paths, forecaster->first_sharer).text);
    }
    if (forecaster->negative.count > 0) {
        report(context, RULE_COVERAGE_NEGATIVE, 0,
               "a count is negative in %s, and llvm-cov would show it as 18.4E hits",
               text_of_trouble(&forecaster->negative).text);
    }
}

static void report_misread(const struct forecaster *forecaster, struct context *context)
{
    const uint32_t version = forecaster->question->indexed_version;
    if (forecaster->misread.count > 0) {
        report(context, RULE_COVERAGE_PROFILE_VERSION, 0,
               "with a profile of version %u, llvm-cov misreads the MC/DC of %s, which needs "
               "version %s",
               version, text_of_trouble(&forecaster->misread).text,
               version < BIT_INDEXES_SINCE ? "12 or later" : "11");
    }
}

struct profcheck_llvm_cov forecast_llvm_cov(struct context *context,
                                            const struct forecast_question *question)
{
    struct arena *arena = context->arena;
    struct context quiet = context_fork_quietly(context, arena);
    struct forecaster forecaster = {.question = question,
                                    .arena = arena,
                                    .intake = intake_in(&quiet),
                                    .subjects_by_key = key_map_in(arena, context->hash_seed),
                                    .holders_by_key = key_map_in(arena, context->hash_seed)};
    for (size_t i = 0; i < question->binary_count; i++) {
        intake_open(&forecaster.intake, question->binaries[i].objects);
        while (intake_next(&forecaster.intake)) {
            follow_function(&forecaster, &question->binaries[i]);
        }
    }
    if (!context->budget->exhausted) {
        report_misread(&forecaster, context);
        report_losses(&forecaster, context);
        report_miscounts(&forecaster, context);
    }
    return forecaster.counts;
}
