/* Keeps what is whole of a raw profile that was cut, or that lacks value data. */
#ifndef LIB_FAMILIES_INSTR_SALVAGE_H
#define LIB_FAMILIES_INSTR_SALVAGE_H

#include "lib/families/family.h"

extern const struct salvage_ops instr_salvage_ops;

#endif
