/* Tries one field at each of its telling values. Finding those takes three checks, so they are
 * handed out over the next mutations, whatever input these are meant for. */
#include "fuzz/fields/survey.h"

static struct trials waiting;

/* A file has thousands of counters, and perhaps one index into its rarest table. So the turn goes
 * to the role that has had the fewest. */
static const struct field *neglected_field(struct mutant *mutant, const struct survey *survey)
{
    static uint32_t turns[1 << ROLE_BITS];
    const struct field *best = NULL;
    uint32_t *best_turns = NULL;
    uint64_t best_score = UINT64_MAX;
    for (size_t i = 0; i < survey->field_count; i++) {
        uint32_t *own = &turns[role_of_field(&survey->fields[i])];
        const uint64_t score = (uint64_t)*own << 32 | random_below(mutant, UINT32_MAX);
        if (score < best_score) {
            best = &survey->fields[i];
            best_turns = own;
            best_score = score;
        }
    }
    if (best) {
        ++*best_turns;
    }
    return best;
}

bool continue_with_field(struct mutant *mutant)
{
    return next_trial(&waiting, mutant);
}

bool begin_with_field(struct mutant *mutant)
{
    const struct field *chosen =
        neglected_field(mutant, survey_file((struct bytes){mutant->data, mutant->size}));
    waiting = chosen ? trials_for(chosen) : (struct trials){0};
    return continue_with_field(mutant);
}
