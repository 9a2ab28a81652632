/* A bounded sample of temporal traces. LLVM draws its sample at random as it goes. Here the traces
 * themselves decide: each different one once, by its digest, then each a second time, and so on. So
 * neither the order nor the grouping of the inputs changes it. */
#ifndef CODECS_INSTR_SUM_TRACES_H
#define CODECS_INSTR_SUM_TRACES_H

#include "codecs/instr/content.h"
#include "codecs/report/summing.h"

struct sampled_trace {
    struct instr_trace trace;
    size_t capacity;
    size_t copies_before;
    uint64_t digest;
};

/* All zeros is an empty one. */
struct trace_sample {
    LIST(struct sampled_trace) kept; /* in order of preference */
    uint64_t stream_size;
};

void add_traces(struct summing *summing, struct trace_sample *sample,
                const struct instr_content *content);
void load_traces(const struct trace_sample *sample, struct instr_content *content);

#endif
