/* Holds a raw MemProf profile against the program and the libraries that wrote it. */
#ifndef VALIDATORS_MATCH_HEAP_H
#define VALIDATORS_MATCH_HEAP_H

#include "codecs/memprof/transform/symbolise.h"
#include "validators/match/match.h"

/* Sets match->program if the addresses can be symbolised. */
void match_heap(struct match *match, const memprof_raw_profiles *profiles);

/* For a conversion after a match that did not. */
void report_no_symbols(const struct match *match, struct context *context);

#endif
