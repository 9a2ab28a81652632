/* Text that other tools write, and that gets mistaken for a profile. */
#ifndef LIB_DETECT_FOREIGN_TEXT_H
#define LIB_DETECT_FOREIGN_TEXT_H

#include "codecs/report/context.h"

struct foreign_kind {
    enum rule rule;
    const char *what; /* completes "the file is"; NULL for no known kind */
};

/* The kinds that a text format may be sure are its own. */
struct foreign_kind recognise_lookalike(struct bytes file);

/* All the other kinds. */
struct foreign_kind recognise_text(struct bytes file);

#endif
