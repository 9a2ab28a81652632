/* A second adder, which shares nothing with the library's. It takes the content of a dump apart
 * into single numbers, each under a key that no format or order changes, and combines those of one
 * key as docs/merge.md and docs/memprof.md say. The oracles judge the contents that it starts from.
 */
#ifndef FUZZ_PROPERTIES_FIGURES_H
#define FUZZ_PROPERTIES_FIGURES_H

#include "codecs/base/arena.h"
#include "fuzz/items.h"

enum combination {
    ADDED,
    LEAST,
    GREATEST,
    UNITED, /* bit by bit */
    SHARED  /* a part of a shape, on which all must agree */
};

struct figure {
    uint64_t owner; /* a digest of the function, inlinee or context */
    struct bytes what;
    uint64_t place[3];

    uint64_t value;
    enum combination combination;
    uint64_t most;     /* that a file can hold */
    bool is_count;     /* a counter or the samples of a line */
    bool is_value;     /* its place is a site and a value */
    struct item label; /* the function's name or GUID */
};

/* Sorted by key, without repeats. They last as long as the arena and the contents. */
struct figures {
    struct arena *arena;
    LIST(struct figure) list;
    LIST(uint64_t) unsettled; /* the owners that have two shapes, or too many values at a site */
    struct figure clash[2];   /* the first two shapes of an owner that had one in each operand */
};

/* How a content is taken apart. */
struct figure_view {
    uint64_t weight;
    struct item fields;    /* those of MemProf to take */
    bool ignores_contexts; /* of samples, so that a function's are added up */
    bool has_spelt_hashes; /* a name is the digits of its hash */
};

/* Empty for a family that has no sums. */
struct figures figures_of(struct arena *arena, struct item content, struct figure_view view);

/* Adds the figures of a content, as they come. */
void list_figures(struct figures *figures, struct item content, struct figure_view view);

struct figures figures_of_both(const struct figures *a, const struct figures *b);

/* NULL, or the two shapes that clash. */
const char *clash_in(const struct figures *figures);

/* Is asked about two figures of one key that differ. Either may be NULL. */
typedef bool figure_excuse(const struct figure *ours, const struct figure *theirs,
                           const void *state);

/* NULL, or the first difference, in a function that is settled for both. `excuse` may be NULL. */
const char *figures_difference(const struct figures *ours, const struct figures *theirs,
                               figure_excuse *excuse, const void *state);

#endif
