/* What a coverage report is made from: the mappings of binaries, and the counts of a profile. */
#ifndef LIB_COVERAGE_OPERANDS_H
#define LIB_COVERAGE_OPERANDS_H

#include "codecs/coverage/hits/records.h"
#include "codecs/coverage/section/section.h"
#include "codecs/instr/content.h"
#include "lib/check/checked.h"

bool has_coverage_mapping(const struct binary *binary);

/* The objects that llvm-cov reads of a binary with a mapping. Of a universal file, those are the
 * slice that has most functions in the records. */
struct coverage_objects objects_to_read(const struct binary *binary,
                                        const struct profile_records *records);

/* Of its mapping, and the same on every run. */
uint64_t digest_of(const struct binary *binary);

/* Whether a well-formed profile has front-end counters, to which mappings refer. */
bool counts_regions(const struct checked *profile);

/* The records borrow from the content. Failure shows in the budget. */
struct profile_records records_of(const struct context *context,
                                  const struct instr_content *content);

#endif
