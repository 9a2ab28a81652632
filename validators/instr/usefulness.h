/* Warns of a profile that is sound, but of little or no use. A validator notes each function as it
 * goes, and asks for the warnings at the end. */
#ifndef VALIDATORS_INSTR_USEFULNESS_H
#define VALIDATORS_INSTR_USEFULNESS_H

#include "codecs/instr/flags.h"
#include "codecs/instr/values.h"
#include "validators/instr/seen_functions.h"

/* Indirect calls, and the (site, target) pairs that they are counted in. */
struct call_totals {
    uint64_t calls;
    uint64_t lost_calls;  /* that reach no function */
    uint64_t moved_calls; /* of those, to where a known target of the site is in another run */
    uint64_t targets;
    uint64_t lost_targets;
};

/* What the records come to apart from their counts, and so in every run of a program. */
struct record_totals {
    uint64_t functions;
    uint64_t bitmap_bytes;
    bool has_plain_function;
    const char *ir_only_content; /* the first that was seen */
};

/* All zeros to begin with. */
struct usefulness {
    struct record_totals records;
    struct call_totals calls;
    struct seen_functions seen;
};

enum repeats { CANNOT_REPEAT, MAY_REPEAT };

/* The context's path must name the function. */
void note_function(struct context *context, struct usefulness *usefulness,
                   const struct function_shape *shape, enum repeats repeats, uint64_t offset);

void note_value_sites(struct usefulness *usefulness, enum value_kind kind, size_t site_count);
void note_calls(struct call_totals *totals, uint64_t count, bool is_lost);

/* Warns of a count that looks like a pointer or a fill pattern. A function's first may be a mark.
 */
void check_plausible_count(struct context *context, uint64_t count, bool is_first, uint64_t offset);

/* No smaller count looks like either. */
#define SMALLEST_SUSPECT (UINT64_C(1) << 31)

/* What the file is on its way to: a raw one is merged first, the others go to the compiler. */
enum stage { BEFORE_MERGE, AFTER_MERGE };

/* For a file that was read to its end. Says nothing of one that has errors. */
void warn_if_useless(struct context *context, const struct usefulness *usefulness,
                     bool has_counters, bool any_count, enum stage stage);

#endif
