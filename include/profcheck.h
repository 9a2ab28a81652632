/* libprofcheck: tells whether an LLVM profile is sound, and if not, what is wrong and where.
 *
 *     profcheck_result *result = profcheck_check(data, size, NULL);
 *     bool accept = result && profcheck_verdict(result) == PROFCHECK_VALID;
 *     profcheck_free(result);
 *
 * The library does no I/O, has no global state, and never prints or exits. Threads may work on
 * different results at once. A structure returned by pointer belongs to the library, and may
 * gain fields at its end.
 *
 * A structure that the caller fills starts with its size, so that it can grow too. A size of 0
 * stands for the library's own. If the caller's is larger than the library's,
 * and any of the extra bytes is not 0, the call is refused with "library.unknown-option".
 *
 * SPDX-License-Identifier: Apache-2.0 */
#ifndef PROFCHECK_H
#define PROFCHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library is compiled with everything else hidden. */
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PROFCHECK_VERSION "0.2.0"

/* The version of the library that is running, which may differ from that of this header. */
const char *profcheck_version(void);

/* The LLVM majors that profcheck knows. 3 stands for the 3.x releases. */
#define PROFCHECK_OLDEST_LLVM 3
#define PROFCHECK_NEWEST_LLVM 23

/* Where findings disagree, the later verdict in this list wins. */
enum profcheck_verdict {
    PROFCHECK_VALID,
    PROFCHECK_INCOMPATIBLE, /* well formed, but the chosen LLVM, or any, cannot read it */
    PROFCHECK_UNSUPPORTED,  /* a version or feature that profcheck does not know */
    PROFCHECK_OVER_LIMIT,
    PROFCHECK_INVALID,
    PROFCHECK_UNREADABLE
};

const char *profcheck_verdict_name(enum profcheck_verdict verdict);

/* ---- Rules ---- */

struct profcheck_rule {
    const char *id;                 /* stable, such as "file.truncated" */
    enum profcheck_verdict verdict; /* PROFCHECK_VALID makes the rule a warning */
    const char *summary;
    const char *hint; /* what to do about it */
};

/* Both return NULL when there is no such rule. */
const struct profcheck_rule *profcheck_rule_at(size_t index);
const struct profcheck_rule *profcheck_rule_named(const char *id);

/* ---- Checking ---- */

typedef struct profcheck_result profcheck_result;

/* Speeds up a batch. The raw profiles of one program repeat its names and records; the cache keeps
 * those of a sound file, and a check that finds the very same bytes again looks only at the counts.
 * It never changes a result. Any number of checks may use one cache at once, in several threads. */
typedef struct profcheck_cache profcheck_cache;

/* It holds at most `max_bytes`, or the default if that is 0; once full, it takes in no further
 * programs. NULL without memory. Results do not depend on it, so it may be freed before them. */
profcheck_cache *profcheck_cache_new(uint64_t max_bytes);
void profcheck_cache_free(profcheck_cache *cache);
#define PROFCHECK_DEFAULT_CACHE_SIZE (UINT64_C(256) << 20)

/* What a profile is for. One may be of several kinds. */
enum profcheck_expected {
    PROFCHECK_EXPECT_IR = 1 << 0,        /* -fprofile-generate */
    PROFCHECK_EXPECT_CS_IR = 1 << 1,     /* the same with context-sensitive counters */
    PROFCHECK_EXPECT_FRONT_END = 1 << 2, /* -fprofile-instr-generate */
    PROFCHECK_EXPECT_COVERAGE = 1 << 3,  /* the same; any binaries must have a mapping */
    PROFCHECK_EXPECT_MEMPROF = 1 << 4,
    PROFCHECK_EXPECT_SAMPLE = 1 << 5,
    PROFCHECK_EXPECT_CONTEXTUAL = 1 << 6
};

/* Such as "cs-ir"; NULL unless the number is one of those. */
const char *profcheck_expected_name(unsigned kind);

struct profcheck_binary {
    const profcheck_result *opened; /* from profcheck_open_binary */
    const char *path;               /* for reports; may be NULL */
};

#define PROFCHECK_READABLE_NAME_SIZE 16384

/* Writes the readable form of a function's name, such as "f(int)" for "_Z1fi", or returns false.
 * The name comes from the profile, so it may be hostile. The library escapes the answer. */
typedef bool profcheck_demangler(const char *name, char readable[PROFCHECK_READABLE_NAME_SIZE]);

/* Start from PROFCHECK_OPTIONS_INIT. A field left at 0 takes its default. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it grows only at its end */
struct profcheck_options {
    size_t struct_size;
    unsigned llvm; /* refuse what this LLVM major cannot read */
    bool describe; /* gather traits, totals and sections */
    uint64_t max_file_size;
    uint64_t max_memory; /* bytes, not counting the input */
    uint64_t max_inflated;
    uint64_t max_work; /* about one unit for each byte visited through a shared reference */
    uint64_t max_nesting;
    uint64_t max_findings;
    uint64_t hash_seed; /* keys the internal hash tables; never changes a result */

    const profcheck_result *binary; /* from profcheck_open_binary: hold the profile against it */
    bool limit_stale;               /* refuse a profile that loses a larger share than this: */
    double max_stale_percent;

    /* The ids of warnings to leave out, ending in NULL. They must last until profcheck_free. */
    const char *const *ignored_rules;

    bool list_shapes;       /* saves profcheck_merge_add a pass over the file */
    uint64_t max_expansion; /* about one unit for each byte that the file becomes in LLVM */

    /* As `binary`, for several. They must last until profcheck_free. */
    const struct profcheck_binary *binaries;
    size_t binary_count;

    profcheck_cache *cache; /* may be NULL */

    /* Of enum profcheck_expected: refuse a file that is of none of these kinds, or holds nothing.
     * With `llvm`, also one that this compiler cannot use. */
    uint64_t expect;

    /* For profcheck_open_binary: the source may be read until profcheck_free, by any one thread at
     * a time. Debug information is then read only when the first profile needs it. */
    bool source_lasts;

    /* The file's name, for the messages that need one. It is copied, and never changes a verdict.
     */
    const char *path;

    /* Let the functions decide for a profile whose build id is none of the binaries'. For a merged
     * profile, limit_stale does that too. */
    bool allow_other_builds;

    /* The file is one of a run's. A raw shard may then lack counts or functions, and
     * profcheck_run_finish warns if all do. */
    bool one_of_many;

    size_t top_stale; /* how many stale functions to list; by default 5 */

    /* A merge also adds the file to a sum for each binary that it is from, for profcheck_lcov. */
    bool by_binary;

    const struct profcheck_merge_options *merge; /* for profcheck_merge_new; may be NULL */

    /* Hold only a file that needs its binary against the binaries: a correlated profile, or a raw
     * MemProf dump. */
    bool binaries_only_complete;

    /* Gives the readable names of findings, reports and profcheck_find_function. May be NULL. */
    profcheck_demangler *demangle;

    /* If not 0, profcheck_functions_of lists only so many of the hottest, perhaps without their
     * calls. For a large file that takes a fraction of the time and memory. */
    size_t hottest;
};

#define PROFCHECK_OPTIONS_INIT         \
    {sizeof(struct profcheck_options), \
     0,                                \
     false,                            \
     0,                                \
     0,                                \
     0,                                \
     0,                                \
     0,                                \
     0,                                \
     0,                                \
     NULL,                             \
     false,                            \
     0,                                \
     NULL,                             \
     false,                            \
     0,                                \
     NULL,                             \
     0,                                \
     NULL,                             \
     0,                                \
     false,                            \
     NULL,                             \
     false,                            \
     false,                            \
     0,                                \
     false,                            \
     NULL,                             \
     false,                            \
     NULL,                             \
     0}
#define PROFCHECK_DEFAULT_MAX_FILE_SIZE (UINT64_C(16) << 30)

/* Checks a whole file. `data` must stay unchanged until profcheck_free; it is not touched when
 * `size` is above max_file_size. `options` may be NULL. Returns NULL only when there is no memory
 * for the result itself; any later shortage is an over-limit verdict. */
profcheck_result *profcheck_check(const void *data, size_t size,
                                  const struct profcheck_options *options);

/* A file that is read piece by piece. `read` fills the whole buffer or returns false; it is called
 * only for ranges inside `size`, and only until the function that was given the source returns,
 * unless the options say that it lasts. */
struct profcheck_source {
    uint64_t size;
    bool (*read)(void *state, uint64_t offset, void *buffer, size_t size);
    void *state;
};

/* As profcheck_check, for any file. A profile is read whole, into memory that belongs to the
 * result. Of a binary only the parts that are needed are read, so max_file_size does not apply. */
profcheck_result *profcheck_check_source(const struct profcheck_source *source,
                                         const struct profcheck_options *options);

/* The same for what must be a binary, in ELF or any other container. */
profcheck_result *profcheck_check_elf(const struct profcheck_source *source,
                                      const struct profcheck_options *options);

/* Reads a binary's build id, functions and probes, none of which it need have. If the verdict is
 * valid, the result can be in the options of any number of checks, also in several threads. A fault
 * in one part does not count here: it is "binary.unusable" for each profile that needs the part.
 * Without source_lasts, it also reads the debug information of a program that has counters without
 * records, or neither counters nor probes. */
profcheck_result *profcheck_open_binary(const struct profcheck_source *source,
                                        const struct profcheck_options *options);

enum profcheck_binary_role {
    PROFCHECK_NOT_OPENED, /* by profcheck_open_binary, with a valid verdict */
    PROFCHECK_UNLINKED,   /* an object, archive or .covmapping file */
    PROFCHECK_PLAIN_PROGRAM,
    PROFCHECK_INSTRUMENTED_PROGRAM /* or library; with counters, a mapping or probes */
};

enum profcheck_binary_role profcheck_binary_role(const profcheck_result *result);

/* Makes the result for a file that the caller itself refuses or cannot read, so that it is reported
 * like the rest. NULL without memory, and unless the rule is an error, such as "file.unreadable".
 */
profcheck_result *profcheck_refuse(const char *rule_id, const char *message);

/* Whether an over-limit verdict is because the system refused memory that max_memory allows. It
 * then says nothing about the file. */
bool profcheck_system_refused(const profcheck_result *result);

/* Frees a result and everything obtained from it. Accepts NULL. */
void profcheck_free(profcheck_result *result);

/* The worst of the result's findings: those on the file, and those of the last dump, conversion or
 * query. The latter never change what any other function says of the file. */
enum profcheck_verdict profcheck_verdict(const profcheck_result *result);

/* Such as "instr-raw"; NULL when the bytes are no known format. */
const char *profcheck_format(const profcheck_result *result);

/* "elf", "mach-o", "coff", "wasm", "archive" or "covmapping"; NULL unless the file is a binary. */
const char *profcheck_container(const profcheck_result *result);

/* False when the format has no version, or the file ends before it. */
bool profcheck_format_version(const profcheck_result *result, uint32_t *version);

/* False unless the file is an indexed profile with a MemProf section. */
bool profcheck_memprof_version(const profcheck_result *result, uint32_t *version);

/* Whether that LLVM major reads the file and finds what profcheck found. */
bool profcheck_llvm_reads(const profcheck_result *result, unsigned major);

struct profcheck_finding {
    const struct profcheck_rule *rule;
    uint64_t offset;       /* of the field at fault, or of the compressed data that holds it */
    bool compressed;       /* whether inner_offset applies */
    uint64_t inner_offset; /* of the field, in the inflated data */
    uint64_t line;         /* from 1 in text formats, otherwise 0 */
    const char *where;     /* such as "profiles[0]/records[3]"; may be empty */
    const char *message;   /* one line of UTF-8, safe to print */
    const char *hint;      /* the rule's, or one that suits this very file better */
    const char *readable_message; /* the message, with the names that options.demangle gives */
};

/* NULL past the last finding. */
const struct profcheck_finding *profcheck_finding_at(const profcheck_result *result, size_t index);

/* How many more findings there were than are listed. */
uint64_t profcheck_findings_omitted(const profcheck_result *result);

/* ---- The comparison with the binaries of the options ---- */

enum profcheck_compared {
    PROFCHECK_COMPARED_NOTHING,
    PROFCHECK_COMPARED_BUILD_ID,
    PROFCHECK_COMPARED_CHECKSUMS
};

/* Stale means that the function's control flow or counters differ; absent, that the binary lacks
 * it. */
struct profcheck_share {
    uint64_t total;
    uint64_t stale;
    uint64_t absent;
};

struct profcheck_dropped {
    uint64_t total;
    uint64_t dropped;
};

/* What of a raw MemProf dump has no frame in the binary, and so is dropped, as by LLVM. */
struct profcheck_symbolised {
    struct profcheck_dropped addresses; /* distinct ones */
    struct profcheck_dropped contexts;  /* dropped if all of their addresses are */
    struct profcheck_dropped bytes;     /* allocated in those contexts */
};

struct profcheck_comparison {
    enum profcheck_compared compared;
    bool matches;
    struct profcheck_share functions; /* these two when checksums were compared */
    struct profcheck_share samples;
    struct profcheck_symbolised symbolised; /* all zeros unless addresses were looked up */
};

struct profcheck_stale_function {
    const char *name; /* safe to print; the GUID in hex if neither file has the name */
    uint64_t guid;
    uint64_t samples; /* its own that are stale or absent, wherever it was inlined */
    bool absent;
};

/* NULL without a binary, and for a file that is not well formed. */
const struct profcheck_comparison *profcheck_comparison(const profcheck_result *result);

/* Those with most samples, hottest first, up to options.top_stale. NULL past the last. */
const struct profcheck_stale_function *profcheck_stale_function_at(const profcheck_result *result,
                                                                   size_t index);

/* What llvm-cov would do with a merged profile and all of the binaries. */
struct profcheck_llvm_cov {
    uint64_t mismatched; /* as in its warning "N functions have mismatched data" */
    uint64_t harmless;   /* of those: placeholders of functions that another binary has */
    uint64_t dropped;    /* the functions that its report would lack */
};

/* For an indexed or text profile of front-end counters, and for the sum of a merge once it is
 * converted. NULL for any other, and unless a binary has a coverage mapping. */
const struct profcheck_llvm_cov *profcheck_llvm_cov(const profcheck_result *result);

struct profcheck_matched_binary {
    size_t index; /* in options.binaries; binary_count stands for options.binary */
    const char *path;
    const char *build_id; /* in hex; empty if it has none */
    bool has_mapping;
};

/* The binaries that the profile belongs to, and its own build ids in hex, which options.describe
 * also gathers. NULL past the last. */
const struct profcheck_matched_binary *profcheck_matched_binary_at(const profcheck_result *result,
                                                                   size_t index);
const char *profcheck_build_id_at(const profcheck_result *result, size_t index);

/* ---- Findings on a run ---- */

/* Finds what is wrong with a set of profiles, and with no one of them: a binary that none came
 * from, a loss that only their sum has, or, without binaries, shards of two builds of one program.
 * Its memory follows the number of programs, not of files. One thread may use it at a time. */
typedef struct profcheck_run profcheck_run;

/* Give it the options of the files' checks. NULL without memory. */
profcheck_run *profcheck_run_new(const struct profcheck_options *options);

/* Add each file once, when its verdict is final. The result may be freed afterwards. */
void profcheck_run_add(profcheck_run *run, const profcheck_result *result);

/* Turns the run into a result, which takes its place and has only a verdict and findings. */
profcheck_result *profcheck_run_finish(profcheck_run *run);

/* ---- Merging ---- */

/* For options.merge. Start from PROFCHECK_MERGE_OPTIONS_INIT. */
struct profcheck_merge_options {
    size_t struct_size;
    bool by_llvm; /* add nothing up, and only decide which files llvm-profdata merges soundly */
    bool strict;  /* refuse a file that has a warning */
    double max_share_percent; /* refuse a file with more of the total count; 0 for no bound */
    /* What the sum will be converted to, so that files which it cannot hold are refused. It is
     * copied, but its format's name must last as long as the merge. May be NULL. */
    const struct profcheck_target *target;
    /* The target's format says which family is added up, and not the majority. A merge that adds
     * no file then gives an empty profile. */
    bool family_of_target;
    /* With that, in what llvm-profdata merges: a file that gives a function another shape than most
     * do loses that record, and is added. */
    bool votes_by_function;
};

#define PROFCHECK_MERGE_OPTIONS_INIT \
    {sizeof(struct profcheck_merge_options), false, false, 0, NULL, false, false}

/* Makes a checked file ready for profcheck_merge_add. A raw MemProf dump or a correlated profile is
 * completed from the binaries of its check, and with `salvage` a cut raw profile is made whole.
 * That is the slow part, and threads may do it for different files at once. False, with findings,
 * for a file that no merge takes. */
bool profcheck_prepare_merge(profcheck_result *result, bool salvage);

/* The sum of the majority of some profiles. Its memory follows the size of the sum, plus 16 bytes
 * for each file. One thread may use it at a time. */
typedef struct profcheck_merge profcheck_merge;

/* The options limit the sum, and are those of its result. NULL without memory. */
profcheck_merge *profcheck_merge_new(const struct profcheck_options *options);

/* Adds a file's counts `weight` times; 0 stands for 1. The result may be freed afterwards. It is
 * prepared first, unless that was done. False if nothing at all was added: the file is refused, or
 * does not go with the others. Its findings then say why. NULL stands for a file that the caller
 * refuses. A limit that the sum reaches is a finding of profcheck_merge_finish. */
bool profcheck_merge_add(profcheck_merge *merge, profcheck_result *result, uint64_t weight);

/* Counts the votes, after the last file. If the files that were added are not the majority, the
 * sum starts again: this is then true, and the next profcheck_merge_add must be of the file that
 * was number `index`, from 0. Repeat until it is false. A file's last answer is the one that holds.
 * Without this call the first files set the standard. */
bool profcheck_merge_wants(profcheck_merge *merge, size_t *index);

/* The added file that has most of the total count. False if there are no counts. */
bool profcheck_merge_largest_share(const profcheck_merge *merge, size_t *index, double *percent);

/* For a merge that is not to be finished. NULL is allowed. */
void profcheck_merge_free(profcheck_merge *merge);

/* Turns the merge into a result, which takes its place: convert it to get the merged file, or dump
 * or query it. Its findings say what could not be added exactly. The default target is
 * instr-indexed, sample-ext or contextual, in a version that the inputs' makers read. */
profcheck_result *profcheck_merge_finish(profcheck_merge *merge);

/* ---- The functions of an instrumentation, sample or MemProf profile ---- */

typedef struct profcheck_functions profcheck_functions;

/* Decodes the profile, once; it belongs to the result. Records that repeat are added up. NULL if
 * the file is not well formed, is of another family, lacks its binary, or reaches a limit, which
 * the findings then say. The functions below only read, so threads may share what this returns. */
const profcheck_functions *profcheck_functions_of(profcheck_result *result);

struct profcheck_place {
    uint32_t line; /* from the function's first; or a probe; or the index of a call site */
    uint32_t discriminator;
    const char *inlinee; /* the function that the line is in, if that was inlined; else NULL */
};

struct profcheck_call {
    struct profcheck_place place;
    const char
        *target; /* a name, as below; NULL if the profile does not know where the call went */
    uint64_t count;
};

struct profcheck_function {
    /* Safe to print. A sample's context is in brackets. A name of which the file has only the hash
     * is taken from the binaries of the check, or else is the GUID in hex. */
    const char *name;
    uint64_t guid;
    uint64_t hash;    /* of its control flow; 0 in samples without probes */
    uint64_t hotness; /* see profcheck_hotness_of */
    uint64_t total;   /* the sum of `counters` */
    const uint64_t *counters;
    const struct profcheck_place *places; /* in samples, one for each counter; else NULL */
    size_t counter_count;
    const struct profcheck_call *calls;
    size_t call_count;
};

struct profcheck_activity {
    uint64_t functions;
    uint64_t executed;    /* of those, with any count */
    uint64_t total_count; /* in MemProf, the allocated bytes */
};

const struct profcheck_activity *profcheck_activity_of(const profcheck_functions *functions);

/* What `hotness` measures: "largest counter", "total samples" or "allocated bytes". In MemProf a
 * counter is the bytes of one allocation context, and functions that allocate nothing are left out.
 */
const char *profcheck_hotness_of(const profcheck_functions *functions);

/* Hottest first, then by name. NULL past the last. */
const struct profcheck_function *profcheck_function_at(const profcheck_functions *functions,
                                                       size_t index);

/* The next function with that name after `previous`, which is NULL at first. If none has the very
 * name, stored or readable, it goes through those whose name contains it in either form. */
const struct profcheck_function *profcheck_find_function(const profcheck_functions *functions,
                                                         const char *name,
                                                         const struct profcheck_function *previous);

/* ---- Comparing two profiles ---- */

struct profcheck_diff_options {
    size_t struct_size;
    size_t top; /* how many functions to list of each change; 0 stands for 10 */
    double min_overlap_percent;
    bool limit_drop; /* refuse a larger fall of the total count than this: */
    double max_drop_percent;
    double min_similarity_percent;
};

#define PROFCHECK_DIFF_OPTIONS_INIT {sizeof(struct profcheck_diff_options), 0, 0, false, 0, 0}

enum profcheck_change {
    PROFCHECK_CHANGED, /* in both, with another hash or shape */
    PROFCHECK_LOST,    /* it ran in the old profile alone */
    PROFCHECK_GAINED,
    PROFCHECK_MOVED, /* it ran in both, and has another share of the total count */
    PROFCHECK_CHANGE_COUNT
};

struct profcheck_changed_function {
    const char *name;
    uint64_t old_count;
    uint64_t new_count;
    uint64_t old_per_million; /* of the total count */
    uint64_t new_per_million;
};

struct profcheck_changes {
    uint64_t count;
    const struct profcheck_changed_function *largest; /* by share, and at most `top` */
    size_t listed;
};

struct profcheck_diff {
    struct profcheck_activity before;
    struct profcheck_activity after;
    /* As llvm-profdata overlap has them: the edge or the sample overlap, and for samples the
     * similarity, which does not depend on the length of the runs. Otherwise the two are equal. */
    uint64_t overlap_per_million;
    uint64_t similarity_per_million;
    struct profcheck_changes changes[PROFCHECK_CHANGE_COUNT];
    /* Where the profiles have records of both stages of context-sensitive PGO, the above is of the
     * first, and this of the second. Otherwise NULL. */
    const struct profcheck_diff *context_sensitive;
    const char *hotness; /* as profcheck_hotness_of gives it */
};

/* Belongs to `after`, until the next diff of that, and is part of its report. A limit that is
 * passed is a finding of `after`. NULL if the two cannot be compared; the findings of one then say
 * why. `options` may be NULL. */
const struct profcheck_diff *profcheck_diff(profcheck_result *before, profcheck_result *after,
                                            const struct profcheck_diff_options *options);

/* ---- Description: needs options.describe. Each function returns NULL past the last item. ---- */

struct profcheck_total {
    const char *name;
    uint64_t value;
};

struct profcheck_section {
    const char *name;
    uint64_t offset;
    uint64_t size;
    /* For an entry of a section table: its flags by name, ending in NULL. Otherwise NULL, and the
     * two fields after it do not apply. */
    const char *const *flags;
    uint64_t type;
    uint64_t plain_size;
};

const char *profcheck_trait_at(const profcheck_result *result, size_t index);
const struct profcheck_total *profcheck_total_at(const profcheck_result *result, size_t index);
const struct profcheck_section *profcheck_section_at(const profcheck_result *result, size_t index);

/* ---- Output ---- */

enum profcheck_encoding { PROFCHECK_JSON, PROFCHECK_CBOR };

enum profcheck_choice { PROFCHECK_AS_INPUT, PROFCHECK_NO, PROFCHECK_YES };

/* Belongs to the result, and lasts until the next call below on that result. */
struct profcheck_output {
    const uint8_t *data;
    size_t size;
};

/* The report as one line of JSON or one CBOR item, with the description if there is one.
 * Fails only for want of memory. */
bool profcheck_report(profcheck_result *result, const char *path, enum profcheck_encoding encoding,
                      struct profcheck_output *output);

/* What the caller adds to a report. */
struct profcheck_report_options {
    size_t struct_size;
    const char *path;
    enum profcheck_choice accepted; /* by default, whether the verdict is valid */
    const char *old_path;           /* for a diff */
    /* These two take effect after profcheck_functions_of. */
    size_t top;           /* list so many of the hottest functions */
    const char *function; /* show those that profcheck_find_function gives */
};

#define PROFCHECK_REPORT_OPTIONS_INIT \
    {sizeof(struct profcheck_report_options), NULL, PROFCHECK_AS_INPUT, NULL, 0, NULL}

/* As profcheck_report. It also fails for a field that the library does not know. */
bool profcheck_report_with(profcheck_result *result, const struct profcheck_report_options *options,
                           enum profcheck_encoding encoding, struct profcheck_output *output);

/* The decoded content of a valid or incompatible file. On failure the findings say why. */
bool profcheck_dump(profcheck_result *result, enum profcheck_encoding encoding,
                    struct profcheck_output *output);

/* Takes output piece by piece. `write` takes all the bytes, or returns false to get no more. */
struct profcheck_sink {
    bool (*write)(void *state, const void *data, size_t size);
    void *state;
};

/* As profcheck_dump, without holding the dump in memory. After a failure, what the sink got is only
 * the start of a dump. If the sink itself refused, there is no finding. */
bool profcheck_dump_to(profcheck_result *result, enum profcheck_encoding encoding,
                       const struct profcheck_sink *sink);

/* ---- Conversion ---- */

/* Reads a CBOR dump, or its `content` alone, as untrusted input for profcheck_convert and
 * profcheck_dump. The verdict is on the dump's form; a conversion checks the profile in it. The
 * format is "cbor". Otherwise as profcheck_check, which refuses a dump with "file.cbor". */
profcheck_result *profcheck_open_dump(const void *data, size_t size,
                                      const struct profcheck_options *options);

/* What a profile may hold beside its counts. */
enum profcheck_extra {
    PROFCHECK_BINARY_IDS = 1 << 0,
    PROFCHECK_VTABLE_NAMES = 1 << 1,  /* in instrumentation */
    PROFCHECK_VTABLE_COUNTS = 1 << 2, /* in samples */
    PROFCHECK_SYMBOL_LIST = 1 << 3    /* likewise */
};

/* Start from PROFCHECK_TARGET_INIT. What is left at 0 stays as near the input as it can. */
struct profcheck_target {
    size_t struct_size;
    const char *format; /* of the input's family, or "cbor" for a dump */
    uint32_t version;
    unsigned llvm; /* the output must be readable by this LLVM major */
    bool lossy;    /* drop what the target cannot hold; a warning names it */
    bool salvage;  /* keep what is whole of a cut raw profile; a warning names the rest */
    bool has_memprof_version;
    uint32_t memprof_version;
    unsigned pointer_size;            /* instr-raw: 4 or 8 */
    enum profcheck_choice big_endian; /* instr-raw */
    enum profcheck_choice compress;   /* instr-raw, instr-indexed and sample-ext */
    bool md5_names;                   /* sample-ext; needs `lossy` unless they are hashed already */
    bool from_binaries;   /* use the binaries of the check to correlate, or to symbolise MemProf */
    bool sparse;          /* leave out the functions that never ran, in instrumentation */
    bool hot_cold_fields; /* of MemProf, keep only the four fields that LLVM keeps by default */
    unsigned omitted;     /* of enum profcheck_extra: leave these out, which is then no loss */
    enum profcheck_choice partial; /* the mark of a partial profile, in samples */
    /* instr-indexed, without `version` and `llvm`: the oldest version in which the profile is whole
     * and means the same, so that older tools read it too. With `sparse`, the same to llvm-cov. */
    bool oldest_version;
    /* For a merge: these bounds on temporal traces, in place of 100 traces of 10000 functions. */
    bool limits_traces;
    uint64_t max_traces;
    uint64_t max_trace_length;
};

#define PROFCHECK_TARGET_INIT         \
    {sizeof(struct profcheck_target), \
     NULL,                            \
     0,                               \
     0,                               \
     false,                           \
     false,                           \
     false,                           \
     0,                               \
     0,                               \
     PROFCHECK_AS_INPUT,              \
     PROFCHECK_AS_INPUT,              \
     false,                           \
     false,                           \
     false,                           \
     false,                           \
     0,                               \
     PROFCHECK_AS_INPUT,              \
     false,                           \
     false,                           \
     0,                               \
     0}

/* Encodes the decoded content afresh, and checks that the output is valid. `target` may be NULL.
 * The findings then say why it failed, or what it changed; the next conversion withdraws them. */
bool profcheck_convert(profcheck_result *result, const struct profcheck_target *target,
                       struct profcheck_output *output);

/* Sets the format and versions of `target` to one of those in the family of a well-formed file.
 * False past the last. */
bool profcheck_target_at(const profcheck_result *result, size_t index,
                         struct profcheck_target *target);

/* ---- Coverage reports ---- */

struct profcheck_covered {
    uint64_t total;
    uint64_t hit;
};

struct profcheck_coverage_totals {
    uint64_t files;
    struct profcheck_covered lines;
    struct profcheck_covered functions;
    struct profcheck_covered branches; /* each condition has two */
};

/* The files in and below the folder `from` get `to` in its place. */
struct profcheck_remapping {
    const char *from;
    const char *to; /* empty for a path that is relative to that folder */
};

struct profcheck_lcov_options {
    size_t struct_size;
    const struct profcheck_remapping *remapped; /* the first that fits a path applies */
    size_t remapped_count;
    /* Patterns of fnmatch(3), in which * also matches a slash. A file is left out if its path
     * matches one, before or after it is remapped. */
    const char *const *excluded;
    size_t excluded_count;
};

#define PROFCHECK_LCOV_OPTIONS_INIT {sizeof(struct profcheck_lcov_options), NULL, 0, NULL, 0}

/* Writes the sum of a merge as an lcov tracefile, for the binaries of the merge's options. Check
 * every file with those binaries too, in the same order, and with `by_binary`. `options` may be
 * NULL. Otherwise it is like profcheck_convert. */
bool profcheck_lcov(profcheck_result *sum, const struct profcheck_lcov_options *options,
                    struct profcheck_output *output);

/* Of that file. NULL unless it was written. */
const struct profcheck_coverage_totals *profcheck_coverage_totals(const profcheck_result *sum);

/* ---- MemProf: the records of an indexed profile's section, a YAML file or a raw dump ---- */

typedef struct profcheck_memprof profcheck_memprof;

/* Decodes the profile, once; it belongs to the result. NULL if the file is not well formed, has no
 * such records, or reaches a limit, which the findings then say. A raw dump has records only if it
 * was checked with its binary.
 * The functions below only read, so threads may share what this returns. */
const profcheck_memprof *profcheck_memprof_of(profcheck_result *result);

/* What is measured for an allocation context. The values are LLVM's schema tags. */
enum profcheck_mib_field {
    PROFCHECK_MIB_ALLOC_COUNT = 1,
    PROFCHECK_MIB_TOTAL_ACCESS_COUNT,
    PROFCHECK_MIB_MIN_ACCESS_COUNT,
    PROFCHECK_MIB_MAX_ACCESS_COUNT,
    PROFCHECK_MIB_TOTAL_SIZE,
    PROFCHECK_MIB_MIN_SIZE,
    PROFCHECK_MIB_MAX_SIZE,
    PROFCHECK_MIB_ALLOC_TIMESTAMP,
    PROFCHECK_MIB_DEALLOC_TIMESTAMP,
    PROFCHECK_MIB_TOTAL_LIFETIME,
    PROFCHECK_MIB_MIN_LIFETIME,
    PROFCHECK_MIB_MAX_LIFETIME,
    PROFCHECK_MIB_ALLOC_CPU_ID,
    PROFCHECK_MIB_DEALLOC_CPU_ID,
    PROFCHECK_MIB_NUM_MIGRATED_CPU,
    PROFCHECK_MIB_NUM_LIFETIME_OVERLAPS,
    PROFCHECK_MIB_NUM_SAME_ALLOC_CPU,
    PROFCHECK_MIB_NUM_SAME_DEALLOC_CPU,
    PROFCHECK_MIB_DATA_TYPE_ID,
    PROFCHECK_MIB_TOTAL_ACCESS_DENSITY,
    PROFCHECK_MIB_MIN_ACCESS_DENSITY,
    PROFCHECK_MIB_MAX_ACCESS_DENSITY,
    PROFCHECK_MIB_TOTAL_LIFETIME_ACCESS_DENSITY,
    PROFCHECK_MIB_MIN_LIFETIME_ACCESS_DENSITY,
    PROFCHECK_MIB_MAX_LIFETIME_ACCESS_DENSITY,
    PROFCHECK_MIB_ACCESS_HISTOGRAM_SIZE,
    PROFCHECK_MIB_ACCESS_HISTOGRAM
};

bool profcheck_memprof_has_field(const profcheck_memprof *profile, enum profcheck_mib_field field);

struct profcheck_frame {
    uint64_t guid;        /* of the function */
    uint32_t line_offset; /* from the function's first line */
    uint32_t column;
    bool is_inline;
    const struct profcheck_frame *caller; /* NULL at the root */
};

struct profcheck_site {
    const struct profcheck_frame *stack; /* the leaf; NULL for an empty stack */
    size_t depth;
    const uint64_t *fields;  /* of an allocation site, by enum profcheck_mib_field; else NULL */
    const uint64_t *callees; /* of a call site, as GUIDs */
    size_t callee_count;
};

struct profcheck_record {
    uint64_t guid;
    size_t alloc_site_count;
    size_t call_site_count;
};

/* Records come in order of their GUIDs. Each function returns NULL when there is no such item. */
const struct profcheck_record *profcheck_memprof_record_at(const profcheck_memprof *profile,
                                                           size_t index);
const struct profcheck_record *profcheck_memprof_find_guid(const profcheck_memprof *profile,
                                                           uint64_t guid);

/* By linkage name. A .llvm.N or .part.N suffix is ignored, as by the compiler. */
const struct profcheck_record *profcheck_memprof_find_function(const profcheck_memprof *profile,
                                                               const char *name);

const struct profcheck_site *profcheck_alloc_site_at(const struct profcheck_record *record,
                                                     size_t index);
const struct profcheck_site *profcheck_call_site_at(const struct profcheck_record *record,
                                                    size_t index);

struct profcheck_data_access {
    uint64_t access_count;
    size_t location_count;
};

struct profcheck_location {
    const char *file; /* not terminated */
    size_t file_size;
    uint32_t line;
};

/* A symbol's suffix is cut as by the LLVM that wrote the profile. A literal is a string's hash. */
const struct profcheck_data_access *profcheck_memprof_find_symbol(const profcheck_memprof *profile,
                                                                  const char *symbol);
const struct profcheck_data_access *profcheck_memprof_find_literal(const profcheck_memprof *profile,
                                                                   uint64_t hash);
const struct profcheck_location *profcheck_location_at(const struct profcheck_data_access *access,
                                                       size_t index);
bool profcheck_memprof_is_cold_symbol(const profcheck_memprof *profile, const char *symbol);
bool profcheck_memprof_is_cold_literal(const profcheck_memprof *profile, uint64_t hash);

/* ---- Text ---- */

/* The name of a format that profcheck recognises; NULL past the last. */
const char *profcheck_format_at(size_t index);

/* Makes untrusted bytes safe for a terminal: control characters and invalid UTF-8 become \xNN.
 * Writes at most `capacity` bytes, terminator included, and returns how many input bytes they
 * stand for. A capacity of 32 always makes progress. */
size_t profcheck_escape(char *text, size_t capacity, const void *data, size_t size);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
