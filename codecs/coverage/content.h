/* What a coverage mapping means, whatever its version and container. */
#ifndef CODECS_COVERAGE_CONTENT_H
#define CODECS_COVERAGE_CONTENT_H

#include "codecs/base/arena.h"

/* The first version with each part. Versions count from 1, and a file stores one less. */
enum {
    COVERAGE_NAME_HASHES_SINCE = 2,
    COVERAGE_GAPS_SINCE = 3,
    COVERAGE_RECORDS_APART_SINCE = 4,
    COVERAGE_BRANCHES_SINCE = 5,
    COVERAGE_DIRECTORY_SINCE = 6,
    COVERAGE_MCDC_SINCE = 7
};

/* A counter is an id and one of these tags. The tag of a reference to an expression gives its
 * operation. */
enum counter_tag { TAG_ZERO, TAG_COUNTER, TAG_DIFFERENCE, TAG_SUM, TAG_COUNT };

static inline enum counter_tag tag_of(uint32_t counter)
{
    return counter % TAG_COUNT;
}

static inline uint32_t id_of(uint32_t counter)
{
    return counter / TAG_COUNT;
}

static inline bool is_expression(uint32_t counter)
{
    return tag_of(counter) >= TAG_DIFFERENCE;
}

struct expression {
    uint64_t offset;
    uint32_t operands[2];
};

/* The values are those of CounterMappingRegion::RegionKind. */
enum region_kind {
    REGION_CODE,
    REGION_EXPANSION,
    REGION_SKIPPED,
    REGION_GAP,
    REGION_BRANCH,
    REGION_DECISION,
    REGION_CONDITION,
    REGION_KIND_COUNT
};

struct region_kind_spec {
    const char *name;
    uint32_t since;
    uint8_t counter_count;
    uint8_t parameter_count;
};

extern const struct region_kind_spec region_kinds[REGION_KIND_COUNT];

/* Indexes into a region's parameters, by its kind. */
enum { EXPANDED_FILE = 0 };
enum { BITMAP_INDEX = 0, CONDITION_COUNT = 1 };
enum { CONDITION_ID = 0, NEXT_IF_TRUE = 1, NEXT_IF_FALSE = 2 };

struct region {
    uint64_t offset;
    enum region_kind kind;
    uint32_t counters[2]; /* the second is that of a false branch */
    uint32_t parameters[3];
    uint32_t line;
    uint32_t column; /* both columns are 0 for whole lines */
    uint32_t end_line;
    uint32_t end_column;
};

/* A position is a line and a column in one number, which sorts as they do. */
static inline uint64_t position_at(uint32_t line, uint32_t column)
{
    return (uint64_t)line << 32 | column;
}

static inline uint32_t line_of(uint64_t position)
{
    return (uint32_t)(position >> 32);
}

static inline bool is_whole_lines(const struct region *region)
{
    return region->column == 0 && region->end_column == 0;
}

static inline uint64_t start_of(const struct region *region)
{
    return position_at(region->line, is_whole_lines(region) ? 1 : region->column);
}

static inline uint64_t end_of(const struct region *region)
{
    return position_at(region->end_line, is_whole_lines(region) ? UINT32_MAX : region->end_column);
}

/* Whether it says what a stretch of the source is, rather than how a condition came out. */
static inline bool has_code(const struct region *region)
{
    return region->kind <= REGION_GAP;
}

static inline bool is_branch(const struct region *region)
{
    return region->kind == REGION_BRANCH || region->kind == REGION_CONDITION;
}

/* One of a function's file ids: its own file, or one use of a macro or #include. */
struct mapped_file {
    uint64_t offset;
    uint32_t index; /* among the filenames of its unit */
    struct bytes name;
    size_t first_region;
    size_t region_count;
};

struct function_mapping {
    LIST(struct mapped_file) files;
    LIST(struct expression) expressions;
    LIST(struct region) regions;
};

struct mapped_function {
    struct bytes name;
    uint64_t hash;
    struct bytes directory; /* that relative filenames start from; may be empty */
    struct function_mapping mapping;
};

/* As llvm-cov does, it has one function for each name: the first that is no placeholder. */
struct coverage_content {
    LIST(struct mapped_function) functions;
};

struct coverage_model {
    struct coverage_content content;
    uint32_t version;
};

/* Clang describes so a function that a unit saw, but did not emit. */
bool is_placeholder(uint64_t hash, const struct function_mapping *mapping);

/* Whether its MC/DC decisions are as clang 18 wrote them. Only there can a bitmap index be 0. */
bool has_byte_indexes(const struct function_mapping *mapping);

#endif
