/* One attempt to write a profile in another form, as the families see it. */
#ifndef LIB_FAMILIES_CONVERSION_H
#define LIB_FAMILIES_CONVERSION_H

#include "codecs/report/fitting.h"
#include "lib/families/registry.h"

struct conversion {
    struct context *context;

    const struct origin *origin;
    const struct profcheck_target *target;
    const struct format *format; /* of the output */
    release_set allowed;         /* one of these must read it */
    struct fitting fitting;
};

/* Sets the fitting's version and release: the target's version, or else the one nearest to the
 * origin's, or else to `natural`. False, with a finding, if no allowed release reads any. */
bool choose_version(struct conversion *conversion, uint32_t natural);

/* NULL if the format has no such version. */
const struct format_version *find_version(const struct format *format, uint32_t number);

/* The newest version that a release reads, which is the one that it writes. */
uint32_t version_written_by(const struct format *format, unsigned release);

/* The releases for which that is so. */
release_set writers_of(const struct format *format, uint32_t number);

static inline bool chosen(enum profcheck_choice choice, bool as_input)
{
    return choice == PROFCHECK_AS_INPUT ? as_input : choice == PROFCHECK_YES;
}

#endif
