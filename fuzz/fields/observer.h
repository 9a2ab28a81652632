/* Listens to the library while it checks a file. The reader says where each field is, and the
 * compiler's hooks for comparisons say what it is held against. Only the builds for an engine have
 * either; in the others nothing is heard. */
#ifndef FUZZ_FIELDS_OBSERVER_H
#define FUZZ_FIELDS_OBSERVER_H

#include "codecs/base/bytes.h"
#include "codecs/base/observe.h"

enum { MAX_FIELDS = 1 << 15, MAX_COMPARISONS = 1 << 18 };

struct field {
    size_t offset;
    size_t size;
    enum field_form form;
    uintptr_t site;       /* the code that read it. Fields of one site are siblings */
    size_t compared_from; /* how many comparisons came before it */
};

struct comparison {
    uintptr_t site;
    uint64_t operands[2];
};

/* What does not fit is left out, and so are the fields of inflated data. */
struct observation {
    struct bytes file;
    size_t field_count;
    size_t comparison_count;
    struct field fields[MAX_FIELDS]; /* one for each time that it was read */
    struct comparison comparisons[MAX_COMPARISONS];
};

/* Where to note what is heard, or NULL. */
extern struct observation *current_observation;

#endif
