/* What the numbers of an instrumentation profile mean depends on the compiler that made them. Its
 * version says which that was, and a compiler that reads an indexed file goes by it. */
#ifndef LIB_FAMILIES_INSTR_RELEASE_CHANGES_H
#define LIB_FAMILIES_INSTR_RELEASE_CHANGES_H

#include "codecs/instr/model.h"
#include "lib/families/conversion.h"

/* The releases that may have made the profile. None if nothing tells. */
release_set makers_of(const struct origin *origin, const struct instr_content *content);

/* Who will read an output. llvm-cov takes hashes and counters as the binary's mapping has them, so
 * few changes matter to it. */
enum audience { FOR_ALL, FOR_LLVM_COV };

/* clang's manual keeps sparse profiles for coverage. */
static inline enum audience audience_of(const struct profcheck_target *target)
{
    return target->oldest_version && target->sparse ? FOR_LLVM_COV : FOR_ALL;
}

/* The last release, up to that one, which changed what anything in the content means; or 0. */
unsigned last_change_to(const struct instr_content *content, unsigned release,
                        enum audience audience);

/* Where a profile's numbers are from, and which of the changes can affect them. */
struct numbers_source {
    const struct format *format;
    uint32_t version;
    release_set makers;
    unsigned traits;
    unsigned oldest_maker; /* of those that know all that it has */
};

/* Those of a whole are the union of those of its pieces. */
unsigned traits_of_content(const struct instr_content *content);

struct numbers_source source_of(const struct origin *origin, unsigned traits);

/* The last release, up to its maker, which changed what the source's numbers mean; or 0. */
unsigned last_change_to_source(const struct numbers_source *source, enum audience audience);
unsigned last_change_to_bitmaps(const struct numbers_source *source);

/* The releases that may have made all of these, if they hold front-end counters. Only with those
 * does it matter which one did. */
release_set front_end_makers(const struct numbers_source *sources, size_t count);

/* The source's oldest maker, unless its hashes leave open what those of the same version tell. */
unsigned oldest_maker_among(const struct numbers_source *source,
                            const struct numbers_source *sources, size_t count);

/* For a merge that is labelled with that version: warns of each change that lies between it and a
 * source, or between two sources. */
void warn_of_mixed_releases(struct context *context, const struct numbers_source *sources,
                            size_t count, const struct format *format, uint32_t version,
                            enum audience audience);

/* From this release on, an IR-level profile names a local function "file;name". */
enum { SEMICOLON_LLVM = 18 };
bool has_file_prefixes(const struct instr_content *content);

/* What tells a compiler how to take a file's numbers: its own version, or else the version that
 * the release which merges it writes. */
enum labelling { LABELLED_BY_VERSION, LABELLED_BY_MERGE };

/* Warns of each change that lies between them and the target. */
void warn_of_changed_meaning(const struct conversion *conversion, const struct instr_model *model,
                             enum labelling labelling);

#endif
