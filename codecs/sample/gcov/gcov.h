/* Decodes the AutoFDO files that create_gcov writes for GCC, as LLVM's SampleProfileReaderGCC does:
 *
 *     if (gcov_open(context, &file) && gcov_take_functions(&file, sink))
 *         gcov_take_trailer(&file);
 *
 * They store no totals, so those of the items are 0. */
#ifndef CODECS_SAMPLE_GCOV_GCOV_H
#define CODECS_SAMPLE_GCOV_GCOV_H

#include "codecs/fields/fields.h"
#include "codecs/sample/tables.h"

#define GCOV_MAGIC "adcg"

/* "407*", for GCC 4.7: the default of create_gcov, and the only version that LLVM reads. */
#define GCOV_VERSION_407 UINT32_C(0x3430372a)

#define GCOV_TAG_SUMMARY UINT32_C(0xa8000000)
#define GCOV_TAG_NAMES UINT32_C(0xaa000000)
#define GCOV_TAG_FUNCTIONS UINT32_C(0xac000000)
#define GCOV_TAG_MODULES UINT32_C(0xae000000)
#define GCOV_TAG_WORKING_SET UINT32_C(0xaf000000)

enum { GCOV_WORD = 4, GCOV_COUNTER = 8, GCOV_CALL_TARGET_KIND = 7, GCOV_WORKING_SET_WORDS = 384 };

struct gcov_geometry {
    uint32_t version;
    bool counts_words; /* in the lengths of strings and sections, rather than bytes */
    bool has_sources;  /* and a summary, and timestamps */
};

/* NULL for a version that is not known. */
const struct gcov_geometry *gcov_geometry_of(uint32_t version);

/* What a file holds besides names and functions. LLVM uses none of it. */
struct gcov_extras {
    struct gcov_geometry geometry;
    struct bytes summary;
    uint32_t names_length;
    uint32_t functions_length;
    bool counts_lengths; /* so that the encoder writes the true ones instead */
    LIST(struct bytes) sources;
    LIST(uint64_t) name_sources;
    struct bytes trailer; /* the module groups and the working set */
};

struct gcov_file {
    struct fields fields;
    struct sample_tables tables;
    struct gcov_extras extras;
};

enum likeness gcov_detect(struct bytes file);

/* Decodes all that precedes the functions. */
MUST_USE bool gcov_open(struct context *context, struct gcov_file *file);
MUST_USE bool gcov_take_functions(struct gcov_file *file, struct sample_sink sink);
MUST_USE bool gcov_take_trailer(struct gcov_file *file);

/* A section's tag and length. It runs until gcov_end_section. */
struct gcov_section {
    uint64_t offset;
    uint32_t length;
};

struct gcov_section gcov_begin_section(struct gcov_file *file, const char *name, uint32_t tag);
MUST_USE bool gcov_end_section(struct gcov_file *file, struct gcov_section section);

static inline uint32_t take_word(struct fields *fields, const char *what)
{
    return (uint32_t)take_fixed(fields, what, GCOV_WORD);
}

#endif
