/* The shape that each function has in a merge. A function is contested once two files have given it
 * different ones, and a file's ballot is the shapes that it gives the contested functions. Memory
 * follows the number of functions and of different ballots, not of files. */
#ifndef LIB_MERGE_SHAPES_H
#define LIB_MERGE_SHAPES_H

#include "codecs/base/interner.h"
#include "codecs/report/facts.h"

struct shape_list {
    const struct function_shape *items;
    size_t count;
};

/* One shape that some file gives a function. */
struct variant {
    struct function_shape shape;
    size_t function;
    uint64_t files; /* that were added with it in this round; see count_repeats */
};

struct known_function {
    size_t first;    /* variant that was seen */
    size_t standard; /* the variant of the files that are added; NO_INDEX while none has it */
    bool is_contested;
};

/* A list of an added file that is kept, since the other shards of its program repeat it. */
struct repeated_list {
    struct function_shape *items; /* NULL after its first sight */
    size_t count;
    size_t ballot;
    uint64_t files; /* that repeated it, and are not yet counted for its variants */
};

/* Failure shows in the budget of its arena. */
struct shape_table {
    struct arena *arena;
    uint64_t seed;
    LIST(struct known_function) functions;
    struct key_map by_function;
    LIST(struct variant) variants;
    struct key_map by_shape; /* to the variants that are not their function's first */
    struct interner ballots; /* each is an array of variants' numbers */
    size_t contested;        /* functions */

    LIST(size_t) examined;  /* the variants of the last list */
    size_t examined_repeat; /* its place among the repeated ones instead, or NO_INDEX */
    LIST(size_t) ballot;
    LIST(struct repeated_list) repeated;
    struct key_map by_outline;
    size_t repeated_shapes;
};

struct shape_table shape_table_in(struct arena *arena, uint64_t seed);

/* How a file's shapes stand to those of the files that were added. */
struct shape_verdict {
    size_t ballot;
    const struct function_shape *own; /* the first that differs from the standard, or NULL */
    struct function_shape usual;
};

struct shape_verdict examine_shapes(struct shape_table *table, struct shape_list list);

/* Puts the function_key of each shape just examined that differs from the standard into `keys`. */
void find_outvoted(const struct shape_table *table, struct key_map *keys);

/* For a file that is added: counts the shapes that were just examined, and makes them the standard
 * where there is none. */
void adopt_shapes(struct shape_table *table, struct shape_list list, struct shape_verdict verdict);

/* Completes the variants' numbers of files. */
void count_repeats(struct shape_table *table);

/* Begins a round, in which the standards stay. */
void forget_files(struct shape_table *table);

/* The same, and leaves no function with a standard. */
void forget_standards(struct shape_table *table);

static inline const size_t *variants_on(const struct shape_table *table, size_t ballot,
                                        size_t *count)
{
    const struct bytes stored = table->ballots.strings.items[ballot];
    *count = stored.size / sizeof(size_t);
    return (const void *)stored.data;
}

#endif
