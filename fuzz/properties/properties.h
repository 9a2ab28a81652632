/* What must hold for any bytes at all. The fuzz targets and the tests share it. */
#ifndef FUZZ_PROPERTIES_PROPERTIES_H
#define FUZZ_PROPERTIES_PROPERTIES_H

#include <profcheck.h>

#include "codecs/base/writer.h"
#include "fuzz/items.h"
#include "fuzz/tally.h"

/* A source that reads from memory. */
struct profcheck_source source_over(struct bytes *file);

/* profcheck_open_binary for a file that is in memory. */
profcheck_result *binary_from(const uint8_t *data, size_t size,
                              const struct profcheck_options *options);

/* Both take a result that has a format. */
bool is_part_of_binary(const profcheck_result *result);
bool is_never_converted(const profcheck_result *result);

bool cites(const profcheck_result *result, const char *rule);

/* The rule and message of the last error, from faultf. */
const char *error_of(const profcheck_result *result);

/* The header of a profile of raw version 10 that has nothing but so many counters. */
void write_correlated_header(struct writer *file, uint64_t flags, uint64_t counters);

/* Sets those options of a conversion that its format has, as `choice` picks them. */
struct profcheck_target with_options(struct profcheck_target target, uint64_t choice);

/* How many allocations it takes to check, query, dump and convert a file. */
uint64_t allocations_of_use(struct bytes file, const struct profcheck_options *options);

/* How many it takes to merge a few copies of a file. 0 if they give no output. */
uint64_t allocations_of_merge(struct bytes file, const struct profcheck_options *options);

/* A file's dump, whose items are absent if the file is refused. They last as long as the result,
 * which the caller frees. */
struct dumped {
    profcheck_result *result;
    struct item content;
    struct item layout;
};

/* They last until the next output of the result. */
struct dumped dump_of(profcheck_result *result);

struct dumped dump_of_file(struct bytes file);

/* Writes a profile in dispute, which may not be the fuzzer's input, to $PROFCHECK_DISPUTED with
 * that suffix. */
void keep_disputed(const char *suffix, struct bytes file);

/* Each of the rest returns NULL, or what went wrong. */

/* The verdict agrees with the findings, and can be reported. */
const char *findings_fault(profcheck_result *result, size_t file_size);

/* The same straight after a check, when a refusal also means that there are no readers. */
const char *verdict_fault(profcheck_result *result, size_t file_size);

/* The same without writing the reports, which takes longer than most checks. */
const char *unreported_verdict_fault(const profcheck_result *result, size_t file_size);

/* A well-formed file can be dumped, and its re-encoding is valid and has the same dump. */
const char *round_trip_fault(profcheck_result *result, const struct profcheck_options *options);

/* A valid file converts to every format and version of its family. Whatever a file or a dump
 * converts to is valid, and has the same content unless a loss was declared. `choice` picks the
 * options, and a release to convert for. */
const char *conversion_fault(profcheck_result *result, const struct profcheck_options *options,
                             uint64_t choice);

/* For a conversion that was just refused. Only a valid profile needs a reason for that: a dump may
 * hold a faulty one, and what no release reads cannot always be mended. */
const char *refusal_fault(profcheck_result *source, const struct profcheck_target *target,
                          bool is_valid_profile);

/* For a dump that has just failed, which only a limit excuses. */
const char *undumped_fault(const profcheck_result *result);

/* Two files are well formed, and their content is the same under these keys, which end in NULL.
 * Without keys, all of it is compared. */
const char *content_difference(struct bytes ours, struct bytes theirs, const char *const *keys,
                               struct excuse excuse);

/* Two files have the same bytes. If not, it says where their content differs. */
const char *file_difference(struct bytes ours, struct bytes theirs);

/* A valid raw profile that is cut where `choice` picks is salvaged to what lay before the cut. */
const char *salvage_fault(struct bytes file, uint64_t choice);

/* Where the library offers MemProf records, each is found by its GUID, and its stacks are as deep
 * as they say. */
const char *memprof_fault(profcheck_result *result);

/* Where it offers functions, they are in order and add up, and a diff with itself finds no change.
 */
const char *functions_fault(profcheck_result *result);

/* The sections of a well-formed ELF file encode to the bytes that they had. */
const char *probe_encoding_fault(profcheck_result *result);

/* A file that is read in pieces gets a consistent verdict, and so does a profile held against it.
 */
const char *binary_fault(const uint8_t *data, size_t size, const struct profcheck_options *options);

/* If the one of those allocations with that number fails, a finding says so. */
const char *allocation_fault(struct bytes file, const struct profcheck_options *options,
                             uint64_t number);

/* The same for that merge: a shard or the sum says so, and any output is the exact sum of the
 * shards that were added. */
const char *merge_allocation_fault(struct bytes file, const struct profcheck_options *options,
                                   uint64_t number);

#endif
