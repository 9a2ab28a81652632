#include "codecs/memprof/transform/loaded.h"

static int by_start(const void *left, const void *right)
{
    const struct loaded_code *a = left;
    const struct loaded_code *b = right;
    return a->start != b->start ? compare_u64(a->start, b->start)
                                : compare_u64(a->segment, b->segment);
}

struct loaded_program *load_segments(struct arena *arena, const struct memprof_raw_profile *profile,
                                     size_t principal)
{
    const size_t count = profile->segments.count;
    struct loaded_program *program = arena_alloc(arena, 1, sizeof *program);
    struct loaded_code *codes = arena_alloc(arena, count, sizeof *codes);
    if (!program || !codes) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        const struct segment *segment = &profile->segments.items[i];
        codes[i] = (struct loaded_code){.segment = i,
                                        .start = segment->start,
                                        .end = segment->end,
                                        .linked_at = segment->start - segment->offset};
    }
    sort_items(codes, count, sizeof *codes, by_start);
    *program = (struct loaded_program){codes, count, codes};
    while (program->principal->segment != principal) {
        program->principal++;
    }
    return program;
}

/* A call's address is that of its last byte. */
static bool has_call(const struct loaded_code *code, uint64_t address)
{
    return code->start < address && address <= code->end;
}

size_t code_at(const struct loaded_program *program, uint64_t address)
{
    if (has_call(program->principal, address)) {
        return (size_t)(program->principal - program->codes);
    }
    size_t low = 0;
    for (size_t high = program->count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (program->codes[middle].start < address) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return has_call(&program->codes[low], address) ? low : NO_INDEX;
}

struct debug_place place_of_call(const struct loaded_program *program, uint64_t address,
                                 const struct loaded_code **code)
{
    const size_t index = code_at(program, address);
    if (index == NO_INDEX || !program->codes[index].frames) {
        *code = program->principal; /* LLVM looks up any other address there, as it is */
        return find_place((*code)->frames, address);
    }
    *code = &program->codes[index];
    return find_place((*code)->frames, address - (*code)->start + (*code)->linked_at);
}
