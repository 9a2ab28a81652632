#ifndef LIB_FAMILIES_INSTR_SALVAGE_H
#define LIB_FAMILIES_INSTR_SALVAGE_H

#include "lib/api/result.h"

/* Whether the file is a raw profile that was cut or lacks value data, and has no other error. */
bool needs_salvage(const profcheck_result *result);

/* Makes what is whole of it the context's file, in the output arena, and reports the rest. False,
 * with a finding or an exhausted budget, if that leaves no sound profile. */
bool salvage_file(profcheck_result *result, struct origin *origin);

#endif
