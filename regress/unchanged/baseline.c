#include "regress/unchanged/baseline.h"

#include "regress/support/transcript.h"

struct transcribed transcribe(const uint8_t *data, size_t size)
{
    static struct budget budget;
    static struct arena arena;
    arena_clear(&arena);
    budget = budget_unlimited();
    arena = arena_on(&budget);
    struct writer writer = writer_in(&arena);
    const bool is_steady = write_transcript(&writer, (struct bytes){data, size});
    return (struct transcribed){writer.data, writer.size, is_steady};
}
