/* What not every LLVM release reads in a contextual profile. Each reads one layout alone. */
#ifndef CODECS_CONTEXTUAL_FEATURES_H
#define CODECS_CONTEXTUAL_FEATURES_H

#include "codecs/report/releases.h"

/* In the bitstream. */
static const struct feature contextual_without_magic = {"a file without the magic",
                                                        RELEASES(19, 19)};
static const struct feature contextual_magic = {"a file with the magic", RELEASES_SINCE(20)};

/* In YAML. */
static const struct feature contextual_bare_list = {"a bare list of contexts", RELEASES(20, 20)};
static const struct feature contextual_sections = {"the keys Contexts and FlatProfiles",
                                                   RELEASES_SINCE(21)};

#endif
