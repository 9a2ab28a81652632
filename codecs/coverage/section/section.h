/* Decodes __llvm_covmap and __llvm_covfun into views, as LLVM's BinaryCoverageReader does. A unit
 * stands for one source file that was compiled, and has its filenames. A record has the mapping of
 * one function. */
#ifndef CODECS_COVERAGE_SECTION_SECTION_H
#define CODECS_COVERAGE_SECTION_SECTION_H

#include "codecs/base/writer.h"
#include "codecs/coverage/content.h"
#include "codecs/fields/fields.h"
#include "codecs/object/instrumented.h"

#define GAP_BIT (UINT32_C(1) << 31)

enum { UNIT_HEADER_SIZE = 16, EXPANSION_BIT = 4, KIND_SHIFT = 3 };

/* LLVM refuses more. */
#define LARGEST_FIELD (UINT32_MAX - 1)
enum { LARGEST_CONDITION = INT16_MAX - 1 };

/* Far more than any source file has. It takes llvm-cov a second to step through so many. */
enum { LAST_LINE = 1 << 26 };

extern const struct field_rules coverage_field_rules;

struct coverage_unit {
    uint64_t offset;
    uint64_t end; /* before the padding */
    uint32_t version;
    size_t section;
    size_t first_filename;
    size_t filename_count;
    size_t stored_size; /* of the filenames, after their count */
};

struct coverage_record {
    uint64_t offset;
    size_t section;
    uint64_t name_hash;
    struct bytes name; /* empty if the object has no such name */
    uint64_t hash;
    size_t unit;
    struct reader mapping;
};

/* Of one object. */
struct coverage_sections {
    const struct instrumented *program;
    LIST(struct coverage_unit) units;
    LIST(struct bytes) filenames;
    LIST(struct coverage_record) records;
};

/* Those of one binary. */
struct coverage_objects {
    const struct coverage_sections *items;
    size_t count;
};

/* The version of the object's first unit, or 0. False, with a finding, if that cannot be read. */
MUST_USE bool peek_coverage_version(struct context *context, const struct object *object,
                                    uint32_t *version);

/* Finds the units and records, in `arena`. False, with a finding or an exhausted budget, at a fault
 * that hides some of them. */
MUST_USE bool take_coverage_sections(struct context *context, const struct instrumented *program,
                                     struct arena *arena, struct coverage_sections *sections);

/* Decodes a record's mapping in place of the one before, in the context's arena. `rest` is what
 * follows the last region. False, with a finding or an exhausted budget, at a fault. */
MUST_USE bool take_mapping(struct context *context, const struct coverage_sections *sections,
                           const struct coverage_record *record, struct function_mapping *mapping,
                           struct reader *rest);

/* Builds the model of objects that were validated. Fails only by exhausting the budget. */
MUST_USE bool coverage_load(struct context *context, const struct coverage_sections *objects,
                            size_t count, struct coverage_model *model);

/* Writes a .covmapping file of the model's version, which must be able to hold the content. */
void coverage_encode(struct context *context, const struct coverage_model *model,
                     struct writer *writer);

#endif
