/* Decides which files keep their shapes, where files differ on some. */
#ifndef LIB_MERGE_ELECTION_H
#define LIB_MERGE_ELECTION_H

#include "lib/merge/shapes.h"

/* The files that have cast one ballot. */
struct party {
    uint64_t files;
    size_t first_file;
    bool is_elected;
};

/* Elects parties that agree with each other, and makes their shapes the standard. There is one for
 * each ballot of the table. A party loses only to one that is elected, and the votes of those that
 * lose most clearly do not count towards the rest. Failure shows in the budget. */
void elect(struct shape_table *table, struct party *parties, struct arena *scratch);

/* Makes the shape that most of the added files give a function its standard. In a tie the standard
 * stays. False if any has changed. */
bool elect_by_function(struct shape_table *table);

#endif
