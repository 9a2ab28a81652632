#include "lib/merge/election.h"

/* How a party stands. The smaller each number, the better. */
struct standing {
    size_t party;
    unsigned dropped;  /* 0 if it still votes; the larger, the sooner it was dropped */
    uint64_t margin;   /* the most votes by which it loses one function */
    uint64_t opposers; /* the votes against it, over all functions */
    size_t first_file;
};

struct count {
    struct shape_table *table;
    struct party *parties;
    struct standing *standings;
    uint64_t *for_variant;
    uint64_t *for_function;
    uint64_t *for_leader; /* by function */
};

static size_t function_of(const struct count *count, size_t variant)
{
    return count->table->variants.items[variant].function;
}

static void count_votes(const struct count *count)
{
    const struct shape_table *table = count->table;
    memset(count->for_variant, 0, table->variants.count * sizeof(uint64_t));
    memset(count->for_function, 0, table->functions.count * sizeof(uint64_t));
    memset(count->for_leader, 0, table->functions.count * sizeof(uint64_t));
    for (size_t party = 0; party < table->ballots.strings.count; party++) {
        const uint64_t votes = count->standings[party].dropped ? 0 : count->parties[party].files;
        size_t size = 0;
        const size_t *variants = variants_on(table, party, &size);
        for (const size_t *variant = variants; variant < variants + size; variant++) {
            count->for_variant[*variant] += votes;
            count->for_function[function_of(count, *variant)] += votes;
            keep_larger(&count->for_leader[function_of(count, *variant)],
                        count->for_variant[*variant]);
        }
    }
}

/* Renews the standing of each party that still votes, and gives the largest margin. */
static uint64_t rank_parties(const struct count *count)
{
    uint64_t largest = 0;
    count_votes(count);
    for (size_t party = 0; party < count->table->ballots.strings.count; party++) {
        struct standing *standing = &count->standings[party];
        if (standing->dropped || count->parties[party].files == 0) {
            continue;
        }
        *standing =
            (struct standing){.party = party, .first_file = count->parties[party].first_file};
        size_t size = 0;
        const size_t *variants = variants_on(count->table, party, &size);
        for (const size_t *variant = variants; variant < variants + size; variant++) {
            const size_t function = function_of(count, *variant);
            keep_larger(&standing->margin,
                        count->for_leader[function] - count->for_variant[*variant]);
            standing->opposers += count->for_function[function] - count->for_variant[*variant];
        }
        keep_larger(&largest, standing->margin);
    }
    return largest;
}

static int best_first(const void *left, const void *right)
{
    const struct standing *a = left;
    const struct standing *b = right;
    int order = compare_u64(a->dropped, b->dropped);
    order = order != 0 ? order : compare_u64(a->margin, b->margin);
    order = order != 0 ? order : compare_u64(a->opposers, b->opposers);
    return order != 0 ? order : compare_u64(a->first_file, b->first_file);
}

/* Elects the party unless it differs from one that is elected. */
static bool try_to_elect(const struct count *count, size_t party)
{
    struct known_function *functions = count->table->functions.items;
    size_t size = 0;
    const size_t *variants = variants_on(count->table, party, &size);
    for (size_t i = 0; i < size; i++) {
        const size_t standard = functions[function_of(count, variants[i])].standard;
        if (standard != NO_INDEX && standard != variants[i]) {
            return false;
        }
    }
    for (size_t i = 0; i < size; i++) {
        functions[function_of(count, variants[i])].standard = variants[i];
    }
    return true;
}

void elect(struct shape_table *table, struct party *parties, struct arena *scratch)
{
    enum { MOST_RECOUNTS = 32 }; /* so that the time stays linear */
    const size_t party_count = table->ballots.strings.count;
    const struct count count = {
        .table = table,
        .parties = parties,
        .standings = arena_alloc(scratch, party_count, sizeof *count.standings),
        .for_variant = arena_alloc(scratch, table->variants.count, sizeof(uint64_t)),
        .for_function = arena_alloc(scratch, table->functions.count, sizeof(uint64_t)),
        .for_leader = arena_alloc(scratch, table->functions.count, sizeof(uint64_t)),
    };
    if (scratch->budget->exhausted) {
        return;
    }
    uint64_t margin = rank_parties(&count);
    for (unsigned recounts = MOST_RECOUNTS; margin > 0 && recounts > 0; recounts--) {
        for (struct standing *standing = count.standings; standing < count.standings + party_count;
             standing++) {
            standing->dropped += !standing->dropped && standing->margin == margin ? recounts : 0;
        }
        margin = rank_parties(&count);
    }
    for (size_t party = 0; party < party_count; party++) {
        count.standings[party].party = party;
    }
    sort_items(count.standings, party_count, sizeof *count.standings, best_first);
    forget_standards(table);
    for (size_t i = 0; i < party_count; i++) {
        const size_t party = count.standings[i].party;
        parties[party].is_elected = parties[party].files > 0 && try_to_elect(&count, party);
    }
}

bool elect_by_function(struct shape_table *table)
{
    const struct variant *variants = table->variants.items;
    bool were_right = true;
    count_repeats(table);
    for (size_t i = 0; i < table->variants.count; i++) {
        size_t *standard = &table->functions.items[variants[i].function].standard;
        if (*standard != NO_INDEX && variants[i].files > variants[*standard].files) {
            *standard = i;
            were_right = false;
        }
    }
    return were_right;
}
