/* What not every LLVM release reads in pseudo probes. */
#ifndef CODECS_PROBE_FEATURES_H
#define CODECS_PROBE_FEATURES_H

#include "codecs/report/releases.h"

static const struct feature probe_support = {"pseudo probes", RELEASES_SINCE(13)};
static const struct feature probe_relative_addresses = {"function-relative probes",
                                                        RELEASES_SINCE(16)};
static const struct feature probe_sentinels = {"sentinel probes", RELEASES_SINCE(16)};
static const struct feature probe_discriminators = {"probes with discriminators",
                                                    RELEASES_SINCE(17)};

/* Later releases take it for a sentinel, and then misplace the functions after it. */
static const struct feature probe_dangling_start = {
    "a section that starts with a dangling probe of clang 12", RELEASES_UNTIL(15)};

/* From LLVM 20 on, the decoder forgets one section when it is given the next. */
static const struct feature probe_several_sections = {"probes in several sections",
                                                      RELEASES_UNTIL(19)};

/* In COFF. */
static const struct feature probe_coff = {"pseudo probes in COFF", RELEASES_SINCE(22)};

#endif
