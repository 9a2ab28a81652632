/* What keeps a valid file out of a merge, whatever the other files are. */
#ifndef LIB_MERGE_FITNESS_H
#define LIB_MERGE_FITNESS_H

#include "lib/merge/voter.h"

/* False, with a finding, if the file would spoil or end any merge. */
bool is_fit_to_merge(const struct checked *file, struct context *context, const struct voter *voter,
                     enum merger merger);

/* The number of bits in what the file expands to beyond any real profile of its size. 0 for most.
 */
uint8_t strain_of(const struct checked *file);

void report_too_costly(const struct checked *file, struct context *context);

/* For a file that is: false, with a finding, unless a sum of that format can hold it. */
bool is_fit_for_format(struct context *context, const struct voter *voter,
                       const struct format *format);

#endif
