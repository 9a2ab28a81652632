/* Some accidents break a file in many places at once. */
#ifndef LIB_DETECT_CAUSES_H
#define LIB_DETECT_CAUSES_H

#include "lib/api/result.h"

/* If one such accident explains the file, replaces the findings with it. */
void report_root_cause(profcheck_result *result);

#endif
