/* Decodes .proftext files, as LLVM's TextInstrProfReader does:
 *
 *     if (text_open(context, &file))
 *         while (text_next_record(context, &file))
 *             use(&file.record);
 *
 * The grammar has no landmarks to recover at, so decoding ends at the first syntax error. */
#ifndef CODECS_INSTR_TEXT_TEXT_H
#define CODECS_INSTR_TEXT_TEXT_H

#include "codecs/fields/text.h"
#include "codecs/instr/flags.h"
#include "codecs/instr/values.h"

/* How a target that has no name is written. */
#define UNKNOWN_TARGET "** External Symbol **"

#define HASH_COMMENT "# Func Hash:\n"
#define COUNT_COMMENT "# Num Counters:\n"
#define COUNTERS_COMMENT "# Counter Values:\n"

/* LLVM looks at this many bytes to tell text from other formats. */
enum { TEXT_DETECTION_SIZE = 8 };

struct text_directive {
    const char *spelling;
    const struct feature *feature;
    uint64_t sets;
    uint64_t clears;
};

enum { TEXT_DIRECTIVE_COUNT = 8 };

/* In the order of writing. */
extern const struct text_directive text_directives[TEXT_DIRECTIVE_COUNT];

struct text_trace {
    uint64_t weight;
    struct reader names; /* separated by commas */
};

struct text_value {
    uint64_t offset;
    struct bytes name; /* of a target; empty if unknown */
    uint64_t size;     /* of a memory operation */
    uint64_t count;
};

struct text_sites {
    bool present;
    LIST(uint8_t) site_sizes;
    LIST(struct text_value) values;
};

/* The lists are reused for the next record. */
struct text_record {
    struct bytes name;
    uint64_t hash;
    uint64_t hash_offset;
    uint64_t count_offset;
    LIST(uint64_t) counters;
    uint64_t largest_counter;
    uint64_t bitmap_offset;
    LIST(uint8_t) bitmap;
    struct text_sites kinds[VALUE_KIND_COUNT];
};

struct text_file {
    struct reader rest;
    uint64_t flags;
    uint64_t traces_offset;
    uint64_t trace_stream_size;
    LIST(struct text_trace) traces;
    bool blank_unknown_targets; /* as LLVM 5 and 6 wrote them */
    uint64_t records_read;
    struct text_record record;
    bool complete; /* the end was reached without a fault */
};

enum likeness instr_text_detect(struct bytes file);

MUST_USE bool text_open(struct context *context, struct text_file *file);
MUST_USE bool text_next_record(struct context *context, struct text_file *file);

/* The next function name of a trace. False after the last. */
MUST_USE bool text_next_trace_name(struct reader *names, struct bytes *name);

/* The offset of the first byte that keeps LLVM from taking the file for text, or
 * TEXT_DETECTION_SIZE if there is none. */
size_t text_undetectable_at(struct bytes file);

/* What a line means when it comes after a function's counters. */
MUST_USE bool text_is_kind_count(struct reader line, uint64_t *count);

/* Both report the end of the file, or a line that is no number up to `max`, as a fault. */
MUST_USE bool text_expect_line(struct context *context, struct text_file *file, const char *what,
                               struct reader *line);

struct text_number {
    const char *what;
    bool prefixed;
    uint64_t max;
};

void text_report_number(struct context *context, struct text_file *file,
                        const struct text_number *number);

static inline __attribute__((always_inline)) bool
text_expect_number(struct context *context, struct text_file *file,
                   const struct text_number *number, uint64_t *value, uint64_t *offset)
{
    struct reader rest = file->rest;
    find_line(&rest);
    *offset = rest.offset;
    if (read_number(&rest, number->prefixed ? PREFIXED : DECIMAL, value) && read_line_end(&rest) &&
        *value <= number->max) {
        reader_assign(&file->rest, rest);
        return true;
    }
    text_report_number(context, file, number);
    return false;
}

#endif
