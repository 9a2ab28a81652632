/* The fields of a memory info block, or MIB: what was measured for one allocation context. */
#ifndef CODECS_MEMPROF_MIB_H
#define CODECS_MEMPROF_MIB_H

#include "codecs/base/reader.h"
#include "codecs/base/writer.h"
#include "codecs/memprof/features.h"
#include "profcheck.h"

/* A field's tag is its enum profcheck_mib_field. There is no tag 0. */
enum { LAST_MIB_TAG = PROFCHECK_MIB_ACCESS_HISTOGRAM, MIB_TAG_LIMIT };

struct mib_field {
    const char *name;
    uint8_t width;
};

extern const struct mib_field mib_fields[MIB_TAG_LIMIT];

/* By tag; 0 for a field that is not stored. */
struct mib {
    uint64_t value[MIB_TAG_LIMIT];
};

/* The stored fields, in the order of storing. */
struct mib_schema {
    uint8_t tags[LAST_MIB_TAG];
    size_t count;
    uint32_t present; /* a bit for each tag */
    size_t size;      /* of one MIB */
};

static inline bool schema_has(const struct mib_schema *schema, unsigned tag)
{
    return tag < MIB_TAG_LIMIT && (schema->present >> tag & 1) != 0;
}

/* Appends a valid tag, unless the schema has it. */
void schema_add(struct mib_schema *schema, unsigned tag);

/* A release that does not follow a file's schema has its own; see memprof_any_schema. */
struct mib_schema fixed_schema_of(unsigned release);

/* All tags from 1. */
struct mib_schema schema_until(unsigned last_tag);

void read_mib(struct reader from, const struct mib_schema *schema, struct mib *mib);
void write_mib(struct writer *writer, const struct mib_schema *schema, const struct mib *mib);

/* The fields by which clang tells hot from cold, as bits by tag. */
enum {
    HOT_COLD_FIELDS = 1 << PROFCHECK_MIB_ALLOC_COUNT | 1 << PROFCHECK_MIB_TOTAL_SIZE |
                      1 << PROFCHECK_MIB_TOTAL_LIFETIME |
                      1 << PROFCHECK_MIB_TOTAL_LIFETIME_ACCESS_DENSITY
};

#endif
