/* What not every release of llvm-cov reads in a coverage mapping. */
#ifndef CODECS_COVERAGE_FEATURES_H
#define CODECS_COVERAGE_FEATURES_H

#include "codecs/report/releases.h"

static const struct feature coverage_bitmap_bytes = {"MC/DC decisions with byte indexes",
                                                     RELEASES(18, 18)};
static const struct feature coverage_bitmap_bits = {"MC/DC decisions with bit indexes",
                                                    RELEASES_SINCE(19)};
static const struct feature coverage_interleaved_decisions = {
    "MC/DC decisions whose conditions are interleaved", RELEASES_UNTIL(22)};
static const struct feature coverage_nested_decisions = {"nested MC/DC decisions",
                                                         RELEASES_SINCE(23)};
static const struct feature coverage_deep_expressions = {"expressions over 20,000 deep",
                                                         RELEASES_SINCE(18)};

/* In a binary. */
static const struct feature coverage_correlated_names = {"names in __llvm_covnames",
                                                         RELEASES_SINCE(18)};
static const struct feature coverage_unaligned_units = {"units that are not aligned in the file",
                                                        RELEASES_SINCE(20)};
static const struct feature coverage_wasm = {"WebAssembly", RELEASES_SINCE(20)};

/* In a .covmapping file. */
static const struct feature coverage_records_apart = {"function records after the units",
                                                      RELEASES_SINCE(13)};
static const struct feature coverage_no_records = {"no function records after the units",
                                                   RELEASES_SINCE(18)};
static const struct feature coverage_sized_units = {
    "the container that states the size of the units", RELEASES_SINCE(18)};

#endif
