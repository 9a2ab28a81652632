#include "codecs/instr/sum/traces.h"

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
                                         struct instr_trace trace)
{
    struct numbers *hashes = &trace.name_hashes;
    hashes->count = hashes->count < MAX_TRACE_LENGTH ? hashes->count : MAX_TRACE_LENGTH;
    struct sampled_trace candidate = {.trace = trace};
    for (size_t i = 0; i < hashes->count; i++) {
        candidate.digest = scatter_widely(hashes->items[i], candidate.digest);
    }
    for (size_t i = 0; i < sample->count; i++) {
        candidate.copies_before += compare_traces(&sample->kept[i], &candidate) == 0;
    }
    return candidate;
}

/* It takes over the room of the trace that it pushes out, so memory stays bounded. */
static void offer(struct arena *arena, struct trace_sample *sample, struct sampled_trace candidate)
{
    const bool is_full = sample->count == MAX_SAMPLED_TRACES;
    size_t place = is_full ? sample->count - 1 : sample->count;
    if (is_full && !is_preferred(&candidate, &sample->kept[place])) {
        return;
    }
    const struct numbers hashes = candidate.trace.name_hashes;
    uint64_t *room = sample->kept[place].trace.name_hashes.items;
    candidate.capacity = sample->kept[place].capacity;
    if (candidate.capacity < hashes.count) {
        room = arena_grow(arena, room, &candidate.capacity, hashes.count, sizeof *room);
    }
    if (candidate.capacity < hashes.count) {
        return;
    }
    candidate.trace.name_hashes.items = memcpy(room, hashes.items, hashes.count * sizeof *room);
    for (; place > 0 && is_preferred(&candidate, &sample->kept[place - 1]); place--) {
        sample->kept[place] = sample->kept[place - 1];
    }
    sample->kept[place] = candidate;
    sample->count += !is_full;
}

void add_traces(struct summing *summing, struct trace_sample *sample,
                const struct instr_content *content)
{
    add_saturating(&sample->stream_size, content->trace_stream_size);
    for (size_t i = 0; i < content->traces.count; i++) {
        if (content->traces.items[i].name_hashes.count > 0) {
            offer(summing->arena, sample, candidate_of(sample, content->traces.items[i]));
        }
    }
}

void load_traces(const struct trace_sample *sample, struct instr_content *content)
{
    content->trace_stream_size = sample->stream_size;
    for (size_t i = 0; i < sample->count; i++) {
        (void)LIST_PUSH(content->arena, &content->traces, sample->kept[i].trace);
    }
}
