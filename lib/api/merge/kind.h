/* What the files of this folder share. */
#ifndef PROFCHECK_LIB_API_MERGE_KIND_H
#define PROFCHECK_LIB_API_MERGE_KIND_H

#include "lib/api/result.h"

/* What a merge would take of the result: its input or, once it is prepared, a stand-in. NULL if the
 * file is refused. */
const struct checked *subject_of(const profcheck_result *result);

/* Begins the operation in which a merge reads the subject, or refuses it. */
struct context *begin_requirement(profcheck_result *result, const struct checked *subject);

/* The family whose merge a kind joins. */
const struct family *family_of(profcheck_kind kind);

/* Whether a file of that kind goes into the profile of another family, which has the other kind. */
bool joins_as_guest(profcheck_kind kind, profcheck_kind other);

/* A kind without the releases that read it. */
profcheck_kind traits_of_kind(profcheck_kind kind);

#endif
