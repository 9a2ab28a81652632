/* Where the code of each binary lay in the process that was profiled. */
#ifndef CODECS_MEMPROF_TRANSFORM_LOADED_H
#define CODECS_MEMPROF_TRANSFORM_LOADED_H

#include "codecs/dwarf/index.h"
#include "codecs/memprof/raw/raw.h"

/* One segment of a raw profile. */
struct loaded_code {
    size_t segment; /* its index there; the program's is 0 */
    uint64_t start;
    uint64_t end;
    uint64_t linked_at;               /* the address in the binary that `start` stands for */
    const struct frame_index *frames; /* NULL unless a binary describes it */
};

struct loaded_program {
    struct loaded_code *codes; /* by start */
    size_t count;
    struct loaded_code *principal; /* that of the one binary which LLVM would be given */
};

/* All the segments, still without frames, in `arena`. NULL when memory ran out. */
struct loaded_program *load_segments(struct arena *arena, const struct memprof_raw_profile *profile,
                                     size_t principal);

/* The index of the code that made the call at this address, or NO_INDEX. */
size_t code_at(const struct loaded_program *program, uint64_t address);

/* What the debug information says of a call. `*code` is set to the code whose frames were asked. */
struct debug_place place_of_call(const struct loaded_program *program, uint64_t address,
                                 const struct loaded_code **code);

#endif
