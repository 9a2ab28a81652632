/* The files of a merge, and which of them are added.
 *
 * They come in rounds. In each, a file is added if it goes with those before it, in the hope that
 * they are the majority. After the round the votes are counted. If the files that were added are
 * not the ones that should have been, the sum is dropped, and there is another round in which the
 * majority sets the standard from the start. A healthy run takes one round. */
#ifndef LIB_MERGE_BATCH_H
#define LIB_MERGE_BATCH_H

#include "lib/merge/shapes.h"
#include "lib/merge/sum.h"
#include "lib/merge/voter.h"

enum entry_state {
    ENTRY_UNFIT,      /* refused whatever the others are, and so without a vote */
    ENTRY_TOO_COSTLY, /* these two are unfit too, but have yet to be told so */
    ENTRY_TOO_LARGE,
    ENTRY_OF_OTHER_KIND,
    ENTRY_OF_OTHER_SHAPE,
    ENTRY_ADDED
};

/* What is kept of each file. */
struct entry {
    double total; /* of its weighted counts; for ENTRY_TOO_LARGE, its share in percent */
    uint32_t ballot;
    uint16_t votes; /* an index */
    uint8_t state;  /* an enum entry_state */
    uint8_t strain; /* see strain_of */
};

/* It points into itself, so it must not move. If its own memory runs out, the sum fails. */
struct batch {
    enum merger merger;
    bool votes_by_function;
    const struct format *format; /* whose family is the only one to be added; may be NULL */
    double max_share_percent;    /* 0 for no bound */
    bool has_spared_shares; /* the files over it are refused, and the rest are not held to it again
                             */
    struct sum sum;
    struct budget budget;
    struct arena arena;

    LIST(struct entry) entries;
    LIST(struct votes) votes;
    struct shape_table shapes;

    /* The round. */
    size_t next;   /* the file that is to come */
    bool is_alone; /* only one file has a vote */
    size_t contested_before;
    struct voter standard;
};

/* `total` is to hold the sum; see sum_begin. */
void batch_begin(struct batch *batch, struct checked *total,
                 const struct profcheck_merge_options *options,
                 const struct profcheck_target *target);
void batch_release(struct batch *batch);

/* A valid file as a batch takes it. */
struct offer {
    const struct checked *file;
    struct shape_list shapes;
    uint64_t weight;
    const char *path; /* may be NULL */
};

/* Takes the next file. False, with a finding in `context` or its budget exhausted, unless it is
 * added. */
bool batch_take(struct batch *batch, const struct offer *offer, struct context *context);

/* Passes over the next file, which is refused already. */
void batch_pass_over(struct batch *batch);

/* After a file: whether another must come again, and which. False once the result is final. */
bool batch_wants(struct batch *batch, size_t *index);

/* The added file with the largest share of the total count. False if there are no counts. */
bool batch_largest_share(const struct batch *batch, size_t *index, double *percent);

/* Ends the sum with the files that were added last. */
void batch_end(struct batch *batch);

#endif
