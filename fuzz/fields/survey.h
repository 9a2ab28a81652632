/* Finds the fields of a file, and the values at which each is worth trying. No decoder lists its
 * fields for this, so a new one is covered as soon as it uses the reader. */
#ifndef FUZZ_FIELDS_SURVEY_H
#define FUZZ_FIELDS_SURVEY_H

#include "fuzz/fields/observer.h"
#include "fuzz/mutator/mutator.h"

enum { ROLE_BITS = 20, LONGEST_FIELD = 24, MAX_BOUNDS = 8, MAX_TRIALS = 3 * MAX_BOUNDS + 8 };

/* There is one at a time. It has a copy of the file. */
struct survey {
    struct bytes file;
    uint64_t kind;              /* stands for the format and its versions */
    const struct field *fields; /* by offset, each once */
    size_t field_count;
};

const struct survey *survey_file(struct bytes file);

/* The values for one field: 0 and the largest; its neighbours; those of its nearest siblings; and
 * each bound, with its neighbours. None is the value that it has. */
struct trials {
    const struct field *field;
    uint64_t values[MAX_TRIALS];
    size_t count;
    size_t tried;
    size_t bound_count;
    bool has_bounds; /* whether they have been looked for */
};

/* They are of use until the next survey. */
struct trials trials_for(const struct field *field);

/* Makes `mutant` the surveyed file with the next value in the field, which keeps its size if it
 * can. False if there is none left, or no room. */
bool next_trial(struct trials *trials, struct mutant *mutant);

/* A number of ROLE_BITS that stands for what the field is, in this version of its format. */
size_t role_of_field(const struct field *field);

#endif
