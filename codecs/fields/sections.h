/* Takes the sections of a binary file, and tells a file that was cut from a size that is wrong.
 * A section of fixed fields is then read without further checks; for others, see fields.h. */
#ifndef CODECS_FIELDS_SECTIONS_H
#define CODECS_FIELDS_SECTIONS_H

#include "codecs/report/context.h"

struct section_claim {
    const char *name;
    uint64_t count;
    size_t item_size;
    uint64_t stated_at; /* the field that gives the count, or else the section itself */
    uint64_t landmark;  /* where a later part is said to start inside the file, if anywhere */
};

/* Takes a section from `file`, which is the rest of the file or of a larger section. False, with a
 * finding, when it does not fit. A file that still has a later part was not cut, so then the count
 * is wrong. */
MUST_USE bool take_section(struct context *context, struct reader *file, struct section_claim claim,
                           struct reader *section);

/* Takes a part whose size the format fixes. */
MUST_USE static inline bool take_fixed_section(struct context *context, struct reader *file,
                                               const char *name, uint64_t size, struct reader *part)
{
    const struct section_claim claim = {name, size, 1, file->offset, 0};
    return take_section(context, file, claim, part);
}

struct file_range {
    const char *name;
    uint64_t offset;
    uint64_t size;
    uint64_t stated_at;
    struct arena *arena; /* for a copy; NULL stands for the kept arena */
};

/* Takes a range from anywhere in the input. Of one that is read in pieces, the bytes are copied,
 * so that what was checked is what is used. False, with a finding or an
 * exhausted budget, on failure. */
MUST_USE bool take_range(struct context *context, struct file_range range, struct reader *bytes);

/* Warns unless the padding is zeros. */
void check_padding(struct context *context, struct reader padding);

#endif
