#include "codecs/instr/sum/traces.h"

/* The defaults of llvm-profdata. */
enum { USUAL_TRACES = 100, USUAL_TRACE_LENGTH = 10000 };

static int compare_traces(const struct sampled_trace *a, const struct sampled_trace *b)
{
    const struct numbers *left = &a->trace.name_hashes;
    const struct numbers *right = &b->trace.name_hashes;
    int order = compare_u64(a->digest, b->digest);
    order = order != 0 ? order : compare_u64(a->trace.weight, b->trace.weight);
    order = order != 0 ? order : compare_u64(left->count, right->count);
    for (size_t i = 0; order == 0 && i < left->count; i++) {
        order = compare_u64(left->items[i], right->items[i]);
    }
    return order;
}

static bool is_preferred(const struct sampled_trace *a, const struct sampled_trace *b)
{
    return a->copies_before != b->copies_before ? a->copies_before < b->copies_before
                                                : compare_traces(a, b) < 0;
}

static struct sampled_trace candidate_of(const struct trace_sample *sample,
                                         struct instr_trace trace, uint64_t longest)
{
    struct numbers *hashes = &trace.name_hashes;
    hashes->count = hashes->count < longest ? hashes->count : (size_t)longest;
    struct sampled_trace candidate = {.trace = trace};
    for (size_t i = 0; i < hashes->count; i++) {
        candidate.digest = scatter_widely(hashes->items[i], candidate.digest);
    }
    for (size_t i = 0; i < sample->kept.count; i++) {
        candidate.copies_before += compare_traces(&sample->kept.items[i], &candidate) == 0;
    }
    return candidate;
}

/* It takes over the room of the trace that it pushes out, so memory stays bounded. */
static void offer(struct arena *arena, struct trace_sample *sample, struct sampled_trace candidate,
                  uint64_t most)
{
    const bool is_full = sample->kept.count == most;
    if (is_full ? most == 0 || !is_preferred(&candidate, &sample->kept.items[most - 1])
                : !LIST_PUSH(arena, &sample->kept, (struct sampled_trace){0})) {
        return;
    }
    struct sampled_trace *kept = sample->kept.items;
    size_t place = sample->kept.count - 1;
    const struct numbers hashes = candidate.trace.name_hashes;
    uint64_t *room = kept[place].trace.name_hashes.items;
    candidate.capacity = kept[place].capacity;
    if (candidate.capacity < hashes.count) {
        room = arena_grow(arena, room, &candidate.capacity, hashes.count, sizeof *room);
    }
    if (candidate.capacity < hashes.count) {
        return;
    }
    candidate.trace.name_hashes.items = memcpy(room, hashes.items, hashes.count * sizeof *room);
    for (; place > 0 && is_preferred(&candidate, &kept[place - 1]); place--) {
        kept[place] = kept[place - 1];
    }
    kept[place] = candidate;
}

void add_traces(struct summing *summing, struct trace_sample *sample,
                const struct instr_content *content)
{
    const struct profcheck_target *target = summing->target;
    const uint64_t most = target->limits_traces ? target->max_traces : USUAL_TRACES;
    const uint64_t longest = target->limits_traces ? target->max_trace_length : USUAL_TRACE_LENGTH;
    if (longest == 0) {
        return;
    }
    add_saturating(&sample->stream_size, content->trace_stream_size);
    for (size_t i = 0; i < content->traces.count; i++) {
        const struct instr_trace trace = content->traces.items[i];
        if (trace.name_hashes.count > 0) {
            offer(summing->arena, sample, candidate_of(sample, trace, longest), most);
        }
    }
}

void load_traces(const struct trace_sample *sample, struct instr_content *content)
{
    content->trace_stream_size = sample->stream_size;
    for (size_t i = 0; i < sample->kept.count; i++) {
        (void)LIST_PUSH(content->arena, &content->traces, sample->kept.items[i].trace);
    }
}
