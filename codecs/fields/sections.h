/* Taking the sections of a binary file one after another, with the findings that all share. */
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
bool read_section(struct context *context, struct reader *file, struct section_claim claim,
                  struct reader *section);

/* Takes a part whose size the format fixes. */
static inline bool read_fixed(struct context *context, struct reader *file, const char *name,
                              uint64_t size, struct reader *part)
{
    const struct section_claim claim = {name, size, 1, file->offset, 0};
    return read_section(context, file, claim, part);
}

/* Warns unless the padding is zeros. */
void check_padding(struct context *context, struct reader padding);

#endif
