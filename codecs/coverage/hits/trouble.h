/* Counts the functions that have one kind of trouble, and keeps the first for a message. */
#ifndef CODECS_COVERAGE_HITS_TROUBLE_H
#define CODECS_COVERAGE_HITS_TROUBLE_H

#include "codecs/coverage/hits/intake.h"

struct function_place {
    struct bytes name;
    size_t source;
    uint32_t line;
};

/* Where the function starts. */
struct function_place place_of_function(const struct intake_function *function);

/* Whether the evaluated function has a negative count. `place` is then the first such region of
 * code, or else the first of any kind. */
bool find_negative_count(const struct intake_function *function, struct function_place *place);

/* Whether the record of a function would tell nothing more if it were the function's own: that of
 * a `main` which has no condition, in a program that is known to have run. */
bool is_plain_main(const struct intake_function *function, struct numbers counters);

bool has_counts(struct numbers counters);

struct place_text {
    char text[NAME_ROOM + 132];
};

struct path_text {
    char text[80];
};

/* Escaped. A long one loses its start. */
struct path_text text_of_source(const struct source_paths *paths, size_t source);

/* As in `"f" at a.c:3`. */
struct place_text text_of_place(const struct source_paths *paths, struct function_place place);

struct trouble {
    uint64_t count;
    struct place_text first;
};

static inline void note_trouble(struct trouble *trouble, const struct source_paths *paths,
                                struct function_place place)
{
    if (trouble->count++ == 0) {
        trouble->first = text_of_place(paths, place);
    }
}

/* The first, and "and 2 more" if there are. */
struct place_text text_of_trouble(const struct trouble *trouble);

#endif
