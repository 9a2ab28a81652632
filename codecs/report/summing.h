/* What every family's sum of profiles has: memory that outlasts the inputs, and notes on what
 * could not be added exactly. */
#ifndef CODECS_REPORT_SUMMING_H
#define CODECS_REPORT_SUMMING_H

#include "codecs/report/context.h"
#include "codecs/report/escape.h"

struct sum_note {
    enum rule rule;
    const char *what;
    uint64_t count;
    struct marked_name first; /* empty if it had no name */
    char input[256];          /* the path of the first, escaped; empty if that is not known */
};

struct summing {
    struct arena *arena;
    uint64_t hash_seed;
    uint64_t input_number;                 /* from 1, of the one being added */
    const char *input_path;                /* of that one; may be NULL */
    uint64_t input_total;                  /* of its counts, before they are weighted */
    unsigned reader;                       /* the release that must read the sum, or 0 */
    const struct profcheck_target *target; /* of a merge; NULL for any other sum */
    /* By function_key, the functions of the input that are not to be added. NULL for none. */
    const struct key_map *outvoted;
    LIST(struct sum_note) notes;
};

static inline bool is_outvoted(const struct summing *summing, uint64_t name_hash, uint64_t hash)
{
    const struct function_shape function = {.name_hash = name_hash, .hash = hash};
    return summing->outvoted &&
           key_map_find(summing->outvoted, function_key(&function, summing->hash_seed)) != NO_INDEX;
}

/* Adds `count` x `weight`. False if that would pass `largest`, which the sum then is. */
static inline bool add_weighted(uint64_t *sum, uint64_t count, uint64_t weight, uint64_t largest)
{
    const bool fits = !__builtin_mul_overflow(count, weight, &count) &&
                      !__builtin_add_overflow(*sum, count, sum) && *sum <= largest;
    *sum = fits ? *sum : largest;
    return fits;
}

/* False, with a finding, for a count that no run can reach. */
MUST_USE bool expect_real_count(struct context *context, uint64_t count);

/* `name` says where it happened, and may be empty. `what` is a constant in the plural. */
void note_saturation(struct summing *summing, struct bytes name);
void note_left_out(struct summing *summing, const char *what, struct bytes name);

/* A warning for each kind of note. */
void report_sum_notes(struct context *context, const struct summing *summing);

#endif
