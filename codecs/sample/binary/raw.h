/* Finds the parts of the two binary formats that have no section table. Compact is raw with hashes
 * for names and a table of offsets at the end. LLVM's readers are SampleProfileReaderRawBinary and
 * SampleProfileReaderCompactBinary. */
#ifndef CODECS_SAMPLE_BINARY_RAW_H
#define CODECS_SAMPLE_BINARY_RAW_H

#include "codecs/sample/binary/binary.h"

struct sample_raw_file {
    bool compact;
    struct sample_summary summary;
    struct sample_tables tables;
    struct fields functions;
    struct fields offsets; /* compact only; they count from the start of the file */
};

MUST_USE bool sample_raw_open(struct context *context, struct sample_raw_file *file);

#endif
