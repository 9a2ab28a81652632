/* What not every LLVM release reads in a sample profile. */
#ifndef CODECS_SAMPLE_FEATURES_H
#define CODECS_SAMPLE_FEATURES_H

#include "codecs/report/releases.h"

/* Older releases read some of these formats too, but nothing is promised for them. */
enum { SAMPLE_OLDEST_LLVM = 8 };

static const struct feature sample_contexts = {"calling contexts", RELEASES_SINCE(12)};
static const struct feature sample_probes = {"probe checksums", RELEASES_SINCE(12)};
static const struct feature sample_attributes = {"attributes", RELEASES_SINCE(13)};
static const struct feature sample_plain_attributes = {"attributes in a profile without contexts",
                                                       RELEASES_SINCE(14)};
static const struct feature sample_context_inlinees = {"inlinees in a profile with contexts",
                                                       ALL_RELEASES & ~RELEASES(12, 13)};
static const struct feature sample_bracketed_names = {"a plain name that starts with '['",
                                                      ALL_RELEASES & ~RELEASES(12, 13)};
static const struct feature sample_inlinee_metadata = {"the metadata of an inlinee",
                                                       RELEASES_SINCE(14)};
static const struct feature sample_repeated_function = {"a repeated function", RELEASES_SINCE(18)};
static const struct feature sample_vtables = {"vtable counts", RELEASES_SINCE(22)};

/* To 14 to 17, the empty name is the key of a free slot in the table of offsets. */
static const struct feature sample_unnamed_function = {"a function without a name",
                                                       ALL_RELEASES & ~RELEASES(14, 17)};

/* In ExtBinary. */
static const struct feature sample_partial = {"the mark of a partial profile", RELEASES_SINCE(11)};
static const struct feature sample_hashed_names = {"hashed names", RELEASES_SINCE(11)};
static const struct feature sample_fixed_length_hashes = {"hashed names of a fixed length",
                                                          RELEASES_SINCE(12)};
static const struct feature sample_split_offsets = {
    "a split layout with several functions in its first part", RELEASES_SINCE(12)};
static const struct feature sample_unflagged_contexts = {"contexts that are stored as names",
                                                         RELEASES(12, 12)};
static const struct feature sample_flagged_contexts = {"contexts that are stored as names",
                                                       RELEASES(13, 13)};
static const struct feature sample_context_flag = {"calling contexts", RELEASES_SINCE(13)};
static const struct feature sample_context_table = {
    "the section of contexts, even if it lists none", RELEASES_SINCE(14)};
static const struct feature sample_flat_metadata = {"metadata that does not count inlinees",
                                                    RELEASES(12, 13)};
static const struct feature sample_nested_metadata = {"metadata that counts inlinees",
                                                      RELEASES_SINCE(14)};
static const struct feature sample_fs_discriminators = {"flow-sensitive discriminators",
                                                        RELEASES_SINCE(14)};
static const struct feature sample_pre_inlined = {"a pre-inlined profile", RELEASES_SINCE(14)};
static const struct feature sample_unknown_sections = {"a section of an unknown type",
                                                       RELEASES_SINCE(14)};

/* In text. */
static const struct feature sample_text = {"this format", RELEASES_SINCE(SAMPLE_OLDEST_LLVM)};
static const struct feature sample_deep_metadata = {"deeply indented metadata", RELEASES_SINCE(14)};
static const struct feature sample_line_of_spaces = {"a line of only spaces", RELEASES_SINCE(17)};
static const struct feature sample_late_zero = {"a checksum of 0 after another",
                                                RELEASES_SINCE(13)};
static const struct feature sample_only_zeros = {"checksums that are all 0", RELEASES_SINCE(13)};
static const struct feature sample_lost_attributes = {"metadata after attributes",
                                                      RELEASES_SINCE(14)};
static const struct feature sample_flat_mark = {"!Flat", RELEASES_SINCE(20)};

#endif
