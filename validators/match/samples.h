/* Holds a probe-based sample profile against the probes of a binary. */
#ifndef VALIDATORS_MATCH_SAMPLES_H
#define VALIDATORS_MATCH_SAMPLES_H

#include "codecs/sample/model.h"
#include "validators/match/match.h"

void match_samples(struct match *match, const struct sample_model *model);

#endif
