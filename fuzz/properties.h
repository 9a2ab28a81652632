/* What must hold for any bytes at all. The fuzz targets and the tests share it. */
#ifndef FUZZ_PROPERTIES_H
#define FUZZ_PROPERTIES_H

#include <profcheck.h>

/* profcheck_open_binary for a file that is in memory. */
profcheck_result *binary_from(const uint8_t *data, size_t size,
                              const struct profcheck_options *options);

/* Each of the rest returns NULL, or what went wrong. */

/* The verdict agrees with the findings and the readers, and can be reported. */
const char *verdict_fault(profcheck_result *result, size_t file_size);

/* A well-formed file can be dumped, and its re-encoding is valid and has the same dump. */
const char *round_trip_fault(profcheck_result *result, const struct profcheck_options *options);

/* Where the library offers MemProf records, each is found by its GUID, and its stacks are as deep
 * as they say. */
const char *memprof_fault(profcheck_result *result);

/* The sections of a well-formed ELF file encode to the bytes that they had. */
const char *probe_encoding_fault(profcheck_result *result);

/* A file that is read in pieces gets a consistent verdict, and so does a profile held against it.
 */
const char *binary_fault(const uint8_t *data, size_t size, const struct profcheck_options *options);

#endif
