/* What profiles need of a binary's DWARF. An index never changes once it is built, so threads
 * share it. */
#ifndef CODECS_DWARF_INDEX_H
#define CODECS_DWARF_INDEX_H

#include "codecs/object/instrumented.h"

/* Items refer to each other by 32-bit indexes. */
#define NO_ITEM UINT32_MAX

/* Starts each index. */
struct debug_survey {
    uint64_t units;
    uint64_t split_units; /* whose functions are described in another file */
    bool is_supplemented; /* as by dwz, so that nothing was read */
};

struct debug_function {
    const char *name; /* the linkage name if it has one; NULL if it has none at all */
    uint32_t first_line;
    bool has_linkage_name;
    bool has_first_line;
};

/* A subprogram, or a copy of one that is inlined. */
struct debug_scope {
    uint32_t function;
    uint32_t caller; /* the scope that it is inlined into, which has a lower index; or NO_ITEM */
    uint32_t call_line;
    uint32_t call_column;
};

/* The addresses from `start` up to `end`, and the unit or scope that they belong to. */
struct owned_range {
    uint64_t start;
    uint64_t end;
    uint32_t owner;
};

typedef LIST(struct owned_range) owned_ranges;

struct line_row {
    uint64_t address;
    uint32_t line;
    uint16_t column;
    bool is_in_runtime; /* in a source file of MemProf's own allocation functions */
};

struct line_sequence {
    uint64_t end;
    size_t first_row;
    size_t row_count; /* at least 1 */
};

/* A run of items in one of the index's lists. */
struct item_run {
    size_t first;
    size_t count;
};

struct debug_unit {
    struct item_run scope_ranges; /* by start */
    struct item_run sequences;    /* by end */
    bool is_split;
};

/* From addresses to functions and lines, as LLVM's symbolizer finds them. */
struct frame_index {
    struct debug_survey survey;
    owned_ranges unit_ranges; /* by start */
    LIST(struct debug_unit) units;
    owned_ranges scope_ranges;
    LIST(struct debug_scope) scopes;
    LIST(struct debug_function) functions;
    LIST(struct line_sequence) sequences;
    LIST(struct line_row) rows;
};

/* The functions of a build with -profile-correlate=debug-info. From LLVM 23 those with MC/DC also
 * have their bitmap_size and bitmap_address. */
struct counter_index {
    struct debug_survey survey;
    struct instrumented program;
};

struct debug_place {
    uint32_t scope;      /* the innermost, or NO_ITEM */
    struct line_row row; /* all zeros if there is none */
    bool is_split;
};

struct debug_place find_place(const struct frame_index *index, uint64_t address);

/* Each builds its index of a linked object in the kept arena. NULL with a finding or an exhausted
 * budget. An object without DWARF has no units. */
const struct debug_survey *index_frames(struct context *context, const struct object *object);
const struct debug_survey *index_counters(struct context *context, const struct object *object);

#endif
