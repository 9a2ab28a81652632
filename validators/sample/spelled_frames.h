/* A context that is spelled out as a name: in text, and in the ExtBinary of LLVM 12 and 13. */
#ifndef VALIDATORS_SAMPLE_SPELLED_FRAMES_H
#define VALIDATORS_SAMPLE_SPELLED_FRAMES_H

#include "codecs/sample/spelling.h"

/* For a name that starts with "[". False if it has no frames at all. */
bool check_spelled_frames(struct context *context, struct bytes name, uint64_t offset);

#endif
