/* Every family, format and version that profcheck knows. Detection, `llvm` in reports, the tests
 * and the support tables in the docs all follow from families.def. */
#ifndef LIB_FAMILIES_REGISTRY_H
#define LIB_FAMILIES_REGISTRY_H

#include "lib/families/family.h"

#define FAMILY(name) extern const struct family name##_family;
#include "lib/families/families.def"
#undef FAMILY

/* Both return NULL past the last. Binary formats come before text, as their magics leave no doubt.
 */
const struct family *family_at(size_t index);
const struct format *format_at(size_t index);

/* The format of that name among the family's targets, or NULL. */
const struct format *find_target(const struct family *family, struct bytes name);

#endif
