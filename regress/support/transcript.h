/* All that the library says of a file: its reports, alone and with a few partners, its dump, its
 * functions, its sums with itself and with others, and some of its conversions. */
#ifndef REGRESS_SUPPORT_TRANSCRIPT_H
#define REGRESS_SUPPORT_TRANSCRIPT_H

#include "codecs/base/writer.h"

#include <inttypes.h>

/* From the hashes of a file and of its transcript. */
#define WITNESS_NAME "%016" PRIx64 "-%016" PRIx64

/* What is not text is given by its hash. False if the words depend on the build, or on the version
 * of a library. */
bool write_transcript(struct writer *writer, struct bytes file);

#endif
