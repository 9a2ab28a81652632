#include "codecs/report/context.h"

struct context context_fork(const struct context *parent)
{
    return (struct context){
        .input = parent->input,
        .format = parent->format,
        .budget = parent->budget,
        .arena = parent->arena,
        .kept = parent->kept,
        .zlib = parent->zlib,
        .hash_seed = parent->hash_seed,
        .skips_layout = parent->skips_layout,
        .findings = {.policy = parent->findings.policy},
        .compatibility = {.readers = ALL_RELEASES},
    };
}

struct context context_fork_quietly(const struct context *parent, struct arena *arena)
{
    struct context context = context_fork(parent);
    context.arena = arena;
    context.findings.policy.max_listed = 0;
    return context;
}
