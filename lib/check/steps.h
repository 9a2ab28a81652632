/* The steps of a check that the files of this folder share. */
#ifndef LIB_CHECK_STEPS_H
#define LIB_CHECK_STEPS_H

#include "lib/check/checked.h"

void adopt_format(struct checked *checked, const struct format *format);

/* False, with a finding, if the input is larger than --max-file-size. */
MUST_USE bool check_size(struct checked *checked);

/* Checks every part of a binary. */
void check_parts(struct checked *checked, const struct container *container);

/* The first bytes of an input in pieces: enough to tell what it is. */
MUST_USE bool take_start(struct context *context, struct bytes *start);

/* Settles the list of readers, and notes the origin. */
void finish_check(struct checked *checked);

/* Almost any header that is followed by zeros is merely sound. */
enum soundness { MERELY_SOUND, SOUND_WITH_FUNCTIONS };

/* Whether these bytes, which were made from the input, are well formed. It stops at the first
 * fault, and a limit that it reaches does not count against the input. */
bool would_be_sound(struct checked *checked, struct bytes file, enum soundness wanted);

/* Some accidents break a file in many places at once. If one explains the file, this replaces the
 * findings with it. */
void report_root_cause(struct checked *checked);

#endif
