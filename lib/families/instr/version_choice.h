/* Which version an output gets if nobody says: one that the tools which made the input read. */
#ifndef LIB_FAMILIES_INSTR_VERSION_CHOICE_H
#define LIB_FAMILIES_INSTR_VERSION_CHOICE_H

#include "codecs/report/escape.h"
#include "lib/families/instr/combined.h"
#include "lib/families/instr/release_changes.h"

/* The oldest release that may have made the profile and can write all of it. `llvm` is the release
 * that is asked for, or 0. With one, binary ids count too, and it is taken for the maker if it can
 * be. */
unsigned natural_release(const struct origin *origin, const struct combined_model *model,
                         unsigned llvm);

/* Gives an indexed file the oldest version in which it is whole and means the same. One with a
 * MemProf section keeps its own. */
void lower_version(struct conversion *conversion, const struct combined_model *model);

/* What the inputs of a merge so far ask of its indexed file. It starts as all zeros. */
struct version_choice {
    LIST(struct numbers_source) sources; /* one for all inputs that are alike */
    uint32_t newest_version;             /* that an input has, or would be converted to */
    bool has_memprof;
    uint32_t memprof_version; /* likewise */
    uint32_t needed_version;  /* for the counts and all that goes with them */

    /* What takes the newest release, and the first input that has it. */
    unsigned needed_release;
    const char *need;
    char needy_input[MESSAGE_SIZE / 2];
};

/* What the pieces of one input so far ask of it. It starts as all zeros. */
struct input_survey {
    const struct feature *newest;
    unsigned traits;
    bool has_functions;
};

void survey_piece(struct input_survey *survey, const struct instr_content *piece);

/* `survey` is of the pieces that are no longer in the model. */
void note_input(struct version_choice *choice, const struct summing *summing,
                const struct origin *origin, const struct combined_model *model,
                struct input_survey survey);

/* Gives the form of the sum. Failure shows in the budget. */
struct origin choose_form(struct version_choice *choice, struct context *context,
                          const struct profcheck_target *target);

#endif
