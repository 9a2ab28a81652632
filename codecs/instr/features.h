/* What not every LLVM release reads in an instrumentation profile. */
#ifndef CODECS_INSTR_FEATURES_H
#define CODECS_INSTR_FEATURES_H

#include "codecs/report/releases.h"

static const struct feature instr_ir = {"IR-level counters", RELEASES_SINCE(4)};
static const struct feature instr_memory_sizes = {"memory-operation sizes", RELEASES_SINCE(5)};
static const struct feature instr_context_sensitive = {"context-sensitive counters",
                                                       RELEASES_SINCE(9)};
static const struct feature instr_entry_first = {"entry-first counter order", RELEASES_SINCE(12)};
static const struct feature instr_debug_info = {"debug-info correlation", RELEASES_SINCE(14)};
static const struct feature instr_byte_coverage = {"one-byte coverage counters",
                                                   RELEASES_SINCE(14)};
static const struct feature instr_entries_only = {"function-entry coverage", RELEASES_SINCE(14)};
static const struct feature instr_memprof_section = {"a MemProf section", RELEASES_SINCE(15)};
static const struct feature instr_traces = {"temporal traces", RELEASES_SINCE(17)};
static const struct feature instr_bitmaps = {"MC/DC bitmaps", RELEASES_SINCE(18)};
static const struct feature instr_vtables = {"vtable values", RELEASES_SINCE(19)};
static const struct feature instr_loop_entries = {"loop-entry counters", RELEASES_SINCE(20)};
static const struct feature instr_uniformity = {"uniformity bits", RELEASES_SINCE(23)};

/* In raw and indexed files. */
static const struct feature instr_indexed_binary_ids = {"binary ids in an indexed file",
                                                        RELEASES_SINCE(16)};
static const struct feature instr_later_empty_profile = {"an empty profile after another",
                                                         RELEASES_SINCE(16)};
static const struct feature instr_partial_correlation = {
    "a profile that is only in part correlated with debug info", RELEASES_SINCE(18)};

/* In text. */
static const struct feature instr_ir_directive = {"the :ir directive", RELEASES_SINCE(5)};
static const struct feature instr_fe_directive = {"the :fe directive", RELEASES_SINCE(5)};
static const struct feature instr_csir_directive = {"the :csir directive", RELEASES_SINCE(9)};
static const struct feature instr_entry_first_directive = {"the :entry_first directive",
                                                           RELEASES_SINCE(12)};
static const struct feature instr_not_entry_first_directive = {"the :not_entry_first directive",
                                                               RELEASES_SINCE(12)};
static const struct feature instr_byte_coverage_directive = {"the :single_byte_coverage directive",
                                                             RELEASES_SINCE(18)};
static const struct feature instr_loop_entries_directive = {
    "the :instrument_loop_entries directive", RELEASES_SINCE(20)};
static const struct feature instr_second_directive = {"a second directive", RELEASES_SINCE(12)};
static const struct feature instr_blank_targets = {"call targets with an empty name",
                                                   RELEASES(5, 6)};
static const struct feature instr_unknown_targets = {"unknown call targets", RELEASES_SINCE(7)};
static const struct feature instr_dollar_names = {"a function name that starts with '$'",
                                                  RELEASES_UNTIL(17)};

/* In a merge with other files. */
static const struct feature instr_long_stream = {"a stream of over 2^24 temporal traces",
                                                 RELEASES_SINCE(22)};
static const struct feature instr_entries_first = {"function-entry coverage in entry-first order",
                                                   NO_RELEASES};
static const struct feature instr_text_after_bitmap = {
    "text in which a function without an MC/DC bitmap follows one with", NO_RELEASES};

#endif
