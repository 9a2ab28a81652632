/* Which LLVM releases read a file: those that know its version, less those that refuse or
 * misread a feature that it uses. */
#ifndef CODECS_REPORT_RELEASES_H
#define CODECS_REPORT_RELEASES_H

#include "codecs/base/bytes.h"
#include "profcheck.h"

struct context;

/* Bit N stands for LLVM N. */
typedef uint64_t release_set;

#define RELEASES(first, last) ((UINT64_C(2) << (last)) - (UINT64_C(1) << (first)))
#define RELEASES_SINCE(first) RELEASES(first, PROFCHECK_NEWEST_LLVM)
#define RELEASES_UNTIL(last) RELEASES(PROFCHECK_OLDEST_LLVM, last)
#define NO_RELEASES UINT64_C(0)
#define ALL_RELEASES RELEASES_SINCE(PROFCHECK_OLDEST_LLVM)

static inline bool releases_include(release_set releases, unsigned major)
{
    return major <= PROFCHECK_NEWEST_LLVM && (releases >> major & 1) != 0;
}

/* Of a set that is not empty. */
static inline unsigned oldest_release(release_set releases)
{
    return (unsigned)__builtin_ctzll(releases);
}

static inline unsigned newest_release(release_set releases)
{
    return 63 - (unsigned)__builtin_clzll(releases);
}

/* Something that a profile may have, and the releases that get it right. Each family lists its own
 * in its features.h, which checking, fitting and the docs all go by. */
struct feature {
    const char *name; /* completes "LLVM 12 cannot read" */
    release_set readers;
};

struct release_text {
    char text[128];
};

/* Such as "LLVM 14 to 17" or "LLVM 15 or 19". */
struct release_text release_text(release_set releases);

struct format_version {
    uint32_t number;
    release_set readers;
};

/* The released versions of a format, oldest first. */
struct version_list {
    const struct format_version *items;
    size_t count;
};

struct requirement {
    const char *feature; /* NULL for the format's version */
    release_set releases;
    uint64_t offset;
};

struct compatibility {
    unsigned wanted; /* the release that must read the file, or 0 */
    bool has_version;
    uint32_t version;
    uint64_t version_at;      /* the offset of its lowest byte */
    bool has_section_version; /* of a section that has versions of its own */
    uint32_t section_version;
    release_set version_readers;
    release_set readers;
    const char *unreadable_feature;    /* see read_by_no_llvm */
    struct requirement against_wanted; /* what ruled out the wanted release */
    struct requirement against_all;    /* what ruled out the last one */
};

/* Records the file's version. False, with a finding, unless it is a released one. */
MUST_USE bool accept_version(struct context *context, uint32_t version, uint64_t offset);

/* Narrows the file's readers to those of a feature that it has at `offset`. */
void require_feature(struct context *context, const struct feature *feature, uint64_t offset);

/* Notes a sound feature that every release gets wrong, and that leaves the file valid. */
void read_by_no_llvm(struct context *context, const char *feature);

/* Reports a well-formed file that the wanted release, or every release, cannot read. */
void report_incompatibility(struct context *context);

#endif
