/* A context that is spelled out as a name: in text, and in the ExtBinary of LLVM 12 and 13. */
#ifndef VALIDATORS_SAMPLE_SPELLED_FRAMES_H
#define VALIDATORS_SAMPLE_SPELLED_FRAMES_H

#include "codecs/sample/spelling.h"

/* For a name that starts with "[". False if it has no frames at all.
 *
 * `is_looked_up` says that LLVM loads the function by its last frame, as that is spelled. */
bool check_spelled_frames(struct context *context, struct bytes name, bool is_looked_up,
                          uint64_t offset);

#endif
