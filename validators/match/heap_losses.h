/* Warns of the allocations that symbolising a raw MemProf profile leaves without their frames. */
#ifndef VALIDATORS_MATCH_HEAP_LOSSES_H
#define VALIDATORS_MATCH_HEAP_LOSSES_H

#include "codecs/memprof/transform/loaded.h"
#include "validators/match/match.h"

/* A dump, and the code that its binaries describe. */
struct process {
    const memprof_raw_profiles *profiles;
    struct loaded_program *program;
    const struct candidate **binaries; /* by segment; NULL for one whose binary was not given */
};

/* After the comparison has got its symbolised shares. Of a dump that was refused, it only names the
 * libraries. */
void warn_of_losses(struct match *match, const struct process *process);

#endif
