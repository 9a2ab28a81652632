/* Makes a whole raw file of one that was cut, or that lacks value data. */
#ifndef CODECS_INSTR_TRANSFORM_SALVAGE_H
#define CODECS_INSTR_TRANSFORM_SALVAGE_H

#include "codecs/base/writer.h"
#include "codecs/report/context.h"

struct salvage {
    uint64_t profiles; /* that were kept */
    uint64_t functions;
    uint64_t functions_without_values;
    uint64_t sites_without_values;
    uint64_t vtables_lost;
    uint64_t end; /* of what was kept */
    bool profile_lost;
};

/* Copies each profile that is whole up to the end of its names. Where value data is missing, the
 * sites that the records state are left empty. Checks nothing, so give it a quiet context. */
struct salvage instr_raw_salvage(struct context *context, struct writer *writer);

#endif
