#include "validators/match/counters.h"

#include "codecs/instr/indexed/tally.h"
#include "codecs/report/escape.h"
#include "validators/match/blank.h"

enum state { MATCHED, STALE, ABSENT };

/* The records of the profile that have one name, hash and shape. */
struct profiled {
    const struct hashed_name *name;
    const struct instr_function *function;
    uint64_t counts;
    size_t next; /* with the same name, or NO_INDEX */
    bool is_matched;
    /* These two are kept in the first with its name. */
    bool is_named;
    bool name_is_matched;
};

/* How a binary's functions stand to the profile's. */
struct overlap {
    struct candidate *candidate;
    const struct instrumented *programs;
    uint64_t total;
    uint64_t named;
    uint64_t newly_named; /* by no binary that was chosen before */
    uint64_t matched;
};

struct comparer {
    struct match *match;
    struct context *context;
    const struct instr_model *model;
    LIST(struct profiled) functions;
    struct key_map by_name;
    LIST(struct overlap) overlaps;
    bool has_stage[2]; /* plain and context-sensitive, in the binaries that were chosen */
};

enum { WORK_PER_NAMESAKE = 8 };

static bool is_raw(const struct comparer *comparer)
{
    return comparer->model->layout.raw.profiles.count > 0;
}

static bool is_same_record(const struct instr_function *a, const struct instr_function *b)
{
    return a->hash == b->hash && a->counters.count == b->counters.count &&
           a->bitmap.size == b->bitmap.size;
}

/* Adds it after the first with its name. NULL when the budget is exhausted. */
static struct profiled *entry_for(struct comparer *comparer, const struct instr_function *function)
{
    const struct hashed_name *name = name_of(&comparer->model->content, function);
    const size_t count = comparer->functions.count;
    const size_t first = key_map_add(&comparer->by_name, name->hash, count);
    for (size_t i = first; i < count && spend_work(comparer->context, WORK_PER_NAMESAKE);
         i = comparer->functions.items[i].next) {
        if (is_same_record(comparer->functions.items[i].function, function)) {
            return &comparer->functions.items[i];
        }
    }
    const struct profiled entry = {.name = name, .function = function, .next = NO_INDEX};
    if (comparer->context->budget->exhausted ||
        !LIST_PUSH(comparer->context->arena, &comparer->functions, entry)) {
        return NULL;
    }
    struct profiled *all = comparer->functions.items;
    if (first < count) {
        all[count].next = all[first].next;
        all[first].next = count;
    }
    return &all[count];
}

static bool index_profile(struct comparer *comparer)
{
    const struct instr_content *content = &comparer->model->content;
    for (size_t i = 0; i < content->functions.count; i++) {
        const struct instr_function *function = &content->functions.items[i];
        struct profiled *entry = entry_for(comparer, function);
        if (!entry) {
            return false;
        }
        for (size_t n = 0; n < function->counters.count; n++) {
            const uint64_t count = function->counters.items[n];
            add_saturating(&entry->counts, count < SMALLEST_PSEUDO_COUNT ? count : 0);
        }
    }
    return true;
}

/* A binary counts the slots of a timestamp among the counters, and a profile does not. */
static bool fits(const struct comparer *comparer, const struct instr_function *function,
                 const struct counted_function *built)
{
    const uint64_t count = function->counters.count;
    if (function->hash != built->hash) {
        return false;
    }
    if (built->is_least) {
        return count >= built->counter_count && function->bitmap.size >= built->bitmap_size;
    }
    return function->bitmap.size == built->bitmap_size &&
           (count == built->counter_count ||
            count + raw_timestamp_slots(comparer->model->content.flags) == built->counter_count);
}

static void compare_function(struct comparer *comparer, struct overlap *overlap,
                             const struct counted_function *built)
{
    const bool is_chosen = overlap->candidate->belongs;
    const size_t first = key_map_find(&comparer->by_name, built->name_hash);
    struct profiled *all = comparer->functions.items;
    /* The linker may have dropped a function that only the mapping has. */
    overlap->total += !built->is_least || first != NO_INDEX;
    comparer->has_stage[(built->hash & CONTEXT_SENSITIVE_HASH_BIT) != 0] |= is_chosen;
    if (first == NO_INDEX) {
        return;
    }
    bool is_matched = false;
    for (size_t i = first;
         i != NO_INDEX && (i == first || spend_work(comparer->context, WORK_PER_NAMESAKE));
         i = all[i].next) {
        if (fits(comparer, all[i].function, built)) {
            is_matched = true;
            all[i].is_matched |= is_chosen;
        }
    }
    overlap->named++;
    overlap->newly_named += !all[first].is_named;
    overlap->matched += is_matched;
    all[first].is_named |= is_chosen;
    all[first].name_is_matched |= is_chosen && is_matched;
}

/* For a binary that is chosen, this also marks the functions of the profile. */
static void measure(struct comparer *comparer, struct overlap *overlap)
{
    *overlap = (struct overlap){.candidate = overlap->candidate, .programs = overlap->programs};
    for (size_t n = 0; n < overlap->candidate->binary->file->objects.count; n++) {
        const struct instrumented *program = &overlap->programs[n];
        overlap->candidate->has_mapping |= program->has_mapping;
        for (size_t i = 0; i < program->functions.count; i++) {
            compare_function(comparer, overlap, &program->functions.items[i]);
        }
    }
}

static void choose(struct comparer *comparer, struct overlap *overlap)
{
    overlap->candidate->belongs = true;
    measure(comparer, overlap);
}

/* One with another id can be only a new build of a binary whose id is not accounted for. */
static bool may_be_source(const struct match *match, const struct candidate *candidate)
{
    return candidate->relation != ID_OTHER || match->has_id_elsewhere;
}

static bool has_functions(const struct candidate *candidate, const struct instrumented *programs)
{
    for (size_t i = 0; programs && i < candidate->binary->file->objects.count; i++) {
        if (programs[i].functions.count > 0) {
            return true;
        }
    }
    return false;
}

static void list_overlaps(struct comparer *comparer)
{
    struct match *match = comparer->match;
    for (size_t i = 0; i < match->candidates.count; i++) {
        struct candidate *candidate = &match->candidates.items[i];
        const struct binary_part *part = instrumented_part(candidate);
        if (part && may_be_source(match, candidate) && has_functions(candidate, part->index)) {
            (void)LIST_PUSH(comparer->context->arena, &comparer->overlaps,
                            (struct overlap){.candidate = candidate, .programs = part->index});
        }
    }
}

/* Programs that are not related share `main` and some inline functions. A raw profile has all the
 * functions of its binary, but a merged one may have only those that ran. */
static bool is_related(const struct comparer *comparer, const struct overlap *overlap)
{
    enum { TELLING_MATCHES = 8 };
    return overlap->named > 0 &&
           (2 * overlap->named >= overlap->total || 2 * overlap->named >= comparer->by_name.count ||
            (!is_raw(comparer) && overlap->matched >= TELLING_MATCHES));
}

static int compare_overlaps(const void *left, const void *right)
{
    const struct overlap *a = left;
    const struct overlap *b = right;
    int order = compare_u64(b->matched, a->matched);
    order = order != 0 ? order : compare_u64(a->total, b->total);
    return order != 0 ? order : compare_u64(a->candidate->index, b->candidate->index);
}

/* The profile belongs to the binaries that have its ids, to those whose every function it has, and
 * then to those, the nearest first, that name functions which are still without a binary. */
static void choose_binaries(struct comparer *comparer)
{
    for (size_t i = 0; i < comparer->overlaps.count; i++) {
        struct overlap *overlap = &comparer->overlaps.items[i];
        const enum id_relation relation = overlap->candidate->relation;
        if (relation != ID_SAME) {
            measure(comparer, overlap);
        }
        if (relation == ID_SAME || (overlap->matched > 0 && overlap->matched == overlap->total &&
                                    (relation == ID_MISSING || comparer->match->limit_stale))) {
            choose(comparer, overlap);
        }
    }
    LIST_SORT(&comparer->overlaps, compare_overlaps);
    for (size_t i = 0; i < comparer->overlaps.count; i++) {
        struct overlap *overlap = &comparer->overlaps.items[i];
        if (!overlap->candidate->belongs && overlap->newly_named > 0 &&
            is_related(comparer, overlap)) {
            measure(comparer, overlap);
            if (overlap->newly_named > 0) {
                choose(comparer, overlap);
            }
        }
    }
}

/* Another record of a name that matches is from a program that was not given. */
static enum state state_of(const struct comparer *comparer, const struct profiled *entry)
{
    const struct profiled *first =
        &comparer->functions.items[key_map_find(&comparer->by_name, entry->name->hash)];
    if (entry->is_matched) {
        return MATCHED;
    }
    return first->is_named && !first->name_is_matched ? STALE : ABSENT;
}

struct unmatched {
    const struct profiled *entry;
    enum state state;
};

typedef LIST(struct unmatched) unmatched_list;

static int compare_weights(const void *left, const void *right)
{
    const struct unmatched *a = left;
    const struct unmatched *b = right;
    int order = compare_u64(a->state, b->state);
    order = order != 0 ? order : compare_u64(b->entry->counts, a->entry->counts);
    return order != 0 ? order : bytes_compare(a->entry->name->name, b->entry->name->name);
}

/* A profile of two stages is held only to the stage that the binaries are built for. */
static bool is_of_other_stage(const struct comparer *comparer, const struct profiled *entry)
{
    const bool is_sensitive = (entry->function->hash & CONTEXT_SENSITIVE_HASH_BIT) != 0;
    return (comparer->model->content.flags & FLAG_CONTEXT_SENSITIVE) && !is_raw(comparer) &&
           !comparer->has_stage[is_sensitive] && comparer->has_stage[!is_sensitive];
}

/* Returns those that do not match: the stale ones first, and each kind by weight. */
static unmatched_list count_functions(struct comparer *comparer)
{
    struct profcheck_comparison *comparison = &comparer->match->comparison;
    unmatched_list unmatched = {0};
    for (size_t i = 0; i < comparer->functions.count; i++) {
        const struct profiled *entry = &comparer->functions.items[i];
        if (is_of_other_stage(comparer, entry)) {
            continue;
        }
        const enum state state = state_of(comparer, entry);
        comparison->functions.total++;
        add_saturating(&comparison->samples.total, entry->counts);
        if (state != MATCHED) {
            ++*(state == STALE ? &comparison->functions.stale : &comparison->functions.absent);
            add_saturating(state == STALE ? &comparison->samples.stale
                                          : &comparison->samples.absent,
                           entry->counts);
            (void)LIST_PUSH(comparer->context->arena, &unmatched, (struct unmatched){entry, state});
        }
    }
    LIST_SORT(&unmatched, compare_weights);
    return unmatched;
}

/* A static function's name starts with its file's path, and then ';' or, in older releases and in
 * coverage, ':'. Empty for any other name. */
static struct bytes local_name(struct bytes name)
{
    const bool is_objective_c = byte_at(name, name.size - 1) == ']';
    const uint8_t separator = bytes_contain(name, ';') ? ';' : is_objective_c ? '[' : ':';
    struct reader rest = reader_over(name, 0);
    struct reader last = rest;
    for (bool found = true; found;) {
        last = read_until(&rest, separator, &found);
    }
    return last.left < name.size ? reader_bytes(last) : (struct bytes){0};
}

static uint64_t local_key(struct bytes local, uint64_t hash)
{
    return name_hash(local) ^ hash;
}

struct moved {
    struct key_map absent; /* by local name and hash; to an index among the unmatched */
    const unmatched_list *unmatched;
    uint64_t count;
    struct bytes first_in_profile;
    struct bytes first_in_binary;
};

static void find_moved(const struct comparer *comparer, const struct instrumented *program,
                       struct moved *moved)
{
    for (size_t i = 0; i < program->functions.count; i++) {
        const struct counted_function *built = &program->functions.items[i];
        if (key_map_find(&comparer->by_name, built->name_hash) != NO_INDEX) {
            continue;
        }
        const struct bytes name = instrumented_name(program, built->name_hash);
        const struct bytes local = local_name(name);
        const size_t index =
            local.size > 0 ? key_map_find(&moved->absent, local_key(local, built->hash)) : NO_INDEX;
        if (index != NO_INDEX && moved->count++ == 0) {
            moved->first_in_profile = moved->unmatched->items[index].entry->name->name;
            moved->first_in_binary = name;
        }
    }
}

/* How many absent functions are in a binary under another path. */
static uint64_t report_moved(const struct comparer *comparer, const unmatched_list *unmatched)
{
    struct context *context = comparer->context;
    struct moved moved = {.absent = key_map_in(context->arena, context->hash_seed),
                          .unmatched = unmatched};
    for (size_t i = 0; i < unmatched->count; i++) {
        const struct profiled *entry = unmatched->items[i].entry;
        const struct bytes local = local_name(entry->name->name);
        if (unmatched->items[i].state == ABSENT && local.size > 0) {
            key_map_add(&moved.absent, local_key(local, entry->function->hash), i);
        }
    }
    for (size_t i = 0; moved.absent.count > 0 && i < comparer->overlaps.count; i++) {
        const struct overlap *overlap = &comparer->overlaps.items[i];
        const struct candidate *candidate = overlap->candidate;
        for (size_t n = 0; (candidate->belongs || comparer->overlaps.count == 1) &&
                           n < candidate->binary->file->objects.count;
             n++) {
            find_moved(comparer, &overlap->programs[n], &moved);
        }
    }
    if (moved.count > 0) {
        report(
            context, RULE_BINARY_SOURCE_PATH, 0,
            "%" PRIu64
            " static function%s absent only because the source path differs: the profile has %s, and the binary %s",
            moved.count, moved.count == 1 ? " is" : "s are", quote(moved.first_in_profile).text,
            quote(moved.first_in_binary).text);
    }
    return moved.count;
}

/* A binary with a fault counts if it has the profile's id and no sound one has, or if it may be the
 * only one that fits. True if it is reported. */
static bool report_faulty_binary(const struct match *match)
{
    bool any_belongs = false;
    bool same_belongs = false;
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        any_belongs |= candidate->belongs;
        same_belongs |= candidate->belongs && candidate->relation == ID_SAME;
    }
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        const struct binary_part *part = instrumented_part(candidate);
        const bool is_needed =
            match->has_same_id
                ? candidate->relation == ID_SAME && !same_belongs
                : !any_belongs && (candidate->relation == ID_MISSING || match->limit_stale);
        if (part && part->fault && is_needed) {
            report_unusable(match, candidate, part);
            return true;
        }
    }
    return false;
}

static size_t count_with_relation(const struct match *match, enum id_relation relation)
{
    size_t count = 0;
    for (size_t i = 0; i < match->candidates.count; i++) {
        count += match->candidates.items[i].relation == relation;
    }
    return count;
}

/* Only llvm-strip can be told from a build that never had a mapping, which is fine for PGO. */
static void expect_mapping(const struct match *match, const struct instr_content *content)
{
    for (size_t i = 0; !(content->flags & FLAG_IR) && i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        if (candidate->belongs && !candidate->has_mapping &&
            candidate->binary->identities[0].is_stripped) {
            report(match->context, RULE_BINARY_NO_MAPPING, 0,
                   "%s is stripped, and has no coverage mapping for llvm-cov",
                   title_of(match, candidate).text);
        }
    }
}

/* False if the profile is from none of the binaries as they are. */
static bool report_origin(const struct comparer *comparer, uint64_t moved)
{
    const struct match *match = comparer->match;
    const struct candidate *rebuilt = NULL;
    bool any_belongs = match->has_same_id || moved > 0;
    for (size_t i = comparer->overlaps.count; i-- > 0;) {
        const struct candidate *candidate = comparer->overlaps.items[i].candidate;
        any_belongs |= candidate->belongs;
        rebuilt = candidate->belongs && candidate->relation == ID_OTHER ? candidate : rebuilt;
    }
    const bool ids_decide = !match->limit_stale && !match->has_same_id &&
                            count_with_relation(match, ID_OTHER) == match->candidates.count;
    if (ids_decide || (rebuilt && !match->limit_stale)) {
        report_other_build_id(match,
                              match->candidates.count == 1 ? match->candidates.items : rebuilt);
        return false;
    }
    if (!any_belongs) {
        const struct overlap *nearest = comparer->overlaps.items;
        report(comparer->context, RULE_BINARY_UNRELATED, 0,
               "the profile has %zu functions, and %s%s has %" PRIu64 ", but only %" PRIu64
               " names are in both",
               comparer->by_name.count, match->candidates.count > 1 ? "the nearest, " : "",
               title_of(match, nearest->candidate).text, nearest->total, nearest->named);
    }
    return any_belongs;
}

static void report_outcome(struct comparer *comparer)
{
    struct match *match = comparer->match;
    struct profcheck_comparison *comparison = &match->comparison;
    const unmatched_list unmatched = count_functions(comparer);
    const uint64_t moved = report_moved(comparer, &unmatched);
    const bool belongs = report_origin(comparer, moved);
    /* Absent functions are no fault where the profile is known to be from other binaries too. */
    const bool excuses_absent = (match->has_same_id && match->has_id_elsewhere) ||
                                comparer->model->layout.raw.profiles.count > 1;
    const double percent =
        excuses_absent ? percent_of((double)comparison->samples.stale, comparison->samples.total)
                       : percent_unusable(&comparison->samples);
    const bool misses_absent =
        belongs && !excuses_absent && comparison->functions.absent > moved && is_raw(comparer);
    const bool is_stale = comparison->functions.stale > 0 || misses_absent ||
                          (belongs && is_too_stale(match, percent));
    comparison->compared = PROFCHECK_COMPARED_CHECKSUMS;
    comparison->matches = belongs && !is_stale && moved == 0;
    if (is_stale) {
        report_staleness(match, percent, "counts");
    }
    for (size_t i = 0; !comparison->matches && i < unmatched.count && i < MAX_STALE_LISTED; i++) {
        const struct unmatched *item = &unmatched.items[i];
        if (item->state == STALE || !excuses_absent) {
            list_stale_function(match, item->entry->name->name,
                                (struct profcheck_stale_function){NULL, item->entry->name->hash,
                                                                  item->entry->counts,
                                                                  item->state == ABSENT});
        }
    }
    expect_mapping(match, &comparer->model->content);
}

/* Whether any binary may have counters: stripping can hide the sections of some containers. */
static bool any_may_count(const struct match *match)
{
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        const struct object_file *file = candidate->binary->file;
        if (instrumented_part(candidate) || file->container->kind == CONTAINER_WASM ||
            (file->objects.count == 1 && file->objects.items[0].section_count == 0)) {
            return true;
        }
    }
    return false;
}

/* The first binary that has functions and may have written the profile, or NULL. */
static const struct candidate *find_possible_writer(const struct match *match)
{
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        const struct binary_part *part = instrumented_part(candidate);
        if (candidate->relation == (match->has_same_id ? ID_SAME : ID_MISSING) && part &&
            has_functions(candidate, part->index)) {
            return candidate;
        }
    }
    return NULL;
}

/* The first .dSYM of a program that has data records, or NULL. It lists their section, but does not
 * hold it. */
static const struct candidate *find_dsym_of_instrumented(const struct match *match)
{
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        if (candidate->binary->identities[0].is_dsym &&
            find_role(&candidate->binary->file->objects.items[0], ROLE_RECORDS) != NO_INDEX) {
            return candidate;
        }
    }
    return NULL;
}

static void report_not_instrumented(const struct match *match)
{
    const struct candidate *dsym = find_dsym_of_instrumented(match);
    if (dsym) {
        report(match->context, RULE_BINARY_UNRELATED, 0,
               "%s is only a .dSYM, which lacks the data records of its program",
               title_of(match, dsym).text);
        replace_hint(match->context, RULE_BINARY_UNRELATED, "Give --binary the program itself.");
    } else {
        report(match->context, RULE_BINARY_UNRELATED, 0, "%s not instrumented",
               match->candidates.count > 1 ? "the binaries are" : "the binary is");
    }
}

static void match_without_functions(struct match *match, const struct instr_content *content)
{
    if ((content->flags & FLAG_MEMPROF) && content->binary_ids.count == 0) {
        report(match->context, RULE_BINARY_NOT_COMPARED, 0,
               "an indexed MemProf profile holds no build id; hold its raw files against the "
               "binary instead");
    } else if (content->functions.count > 0 && !match->has_same_id && !any_may_count(match) &&
               count_with_relation(match, ID_MISSING) > 0) {
        report_not_instrumented(match);
    } else {
        match_build_ids(match);
    }
}

void match_counters(struct match *match, struct instr_model *model)
{
    struct context *context = match->context;
    struct comparer comparer = {.match = match,
                                .context = context,
                                .model = model,
                                .by_name = key_map_in(context->arena, context->hash_seed)};
    if (model->content.detached.count > 0) {
        match_detached(match, model);
        return;
    }
    if (model->content.functions.count == 0) {
        warn_of_bare_counters(match, model);
        const struct candidate *writer = find_possible_writer(match);
        /* Once the cause is known, the lack of a build id is not worth a word. */
        if (!writer || !explain_no_functions(match, writer) || match->has_same_id) {
            match_without_functions(match, &model->content);
        }
        return;
    }
    list_overlaps(&comparer);
    if (!index_profile(&comparer)) {
        return;
    }
    choose_binaries(&comparer);
    if (context->budget->exhausted || report_faulty_binary(match)) {
        return;
    }
    bool any_belongs = false;
    for (size_t i = 0; i < comparer.overlaps.count; i++) {
        any_belongs |= comparer.overlaps.items[i].candidate->belongs;
    }
    if (comparer.overlaps.count == 0 || (match->has_same_id && !any_belongs)) {
        match_without_functions(match, &model->content);
    } else {
        report_outcome(&comparer);
    }
}
