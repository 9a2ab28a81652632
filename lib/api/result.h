/* What stands behind a profcheck_result. */
#ifndef LIB_API_RESULT_H
#define LIB_API_RESULT_H

#include "lib/families/registry.h"

enum { MAX_STALE_LISTED = 5 };

/* The form that a profile has, or had before it was dumped. */
struct origin {
    const struct format *format; /* NULL unless the input is well formed */
    uint32_t version;            /* 0 if there is none */
    release_set readers;
    bool has_memprof;
    bool has_memprof_version;
    uint32_t memprof_version;
};

struct profcheck_result {
    struct context context;
    struct profcheck_options options; /* as given: defaults depend on the file's size */
    const struct format *format;
    struct origin origin;
    const profcheck_memprof *memprof; /* decoded on demand */

    bool is_binary; /* from profcheck_open_binary */
    bool was_compared;
    struct profcheck_comparison comparison;
    LIST(struct profcheck_stale_function) stale_functions;

    bool was_converted;
    struct findings_mark before_conversion;

    struct arena output;
    struct budget report_budget; /* a report must be possible when the file's budget is gone */
};

/* Prepares a result that the caller has zeroed. */
void result_init(profcheck_result *result, struct bytes file,
                 const struct profcheck_options *options);

/* For a file of another size than the bytes at hand. */
void result_set_size(profcheck_result *result, uint64_t size);

/* Frees all that a result holds, but not the result. */
void result_release(profcheck_result *result);

/* Each check, dump or conversion gets the whole budget. */
void renew_budget(profcheck_result *result);

/* The same for an operation with output, which replaces the last one's. It also withdraws the
 * findings of a conversion. */
void begin_operation(profcheck_result *result);

/* Frees the scratch memory, and turns an exhausted budget into a finding. False if it was. */
bool end_operation(profcheck_result *result);

/* Both are false when the budget is exhausted. The second is for a well-formed file. */
bool write_document(struct writer *writer, const struct node *root,
                    enum profcheck_encoding encoding);
bool write_dump(profcheck_result *result, enum profcheck_encoding encoding, struct writer *writer);

/* Writes a document into the output arena. False when that arena's budget is exhausted. */
bool output_document(profcheck_result *result, const struct node *root,
                     enum profcheck_encoding encoding, struct profcheck_output *output);

/* Copies a structure from a caller whose header may be older or newer than the library. */
void copy_sized(void *to, size_t our_size, const void *from, size_t their_size);

/* A new result, with what `examine` finds in a file of an allowed size. NULL without memory. */
profcheck_result *result_of(struct bytes file, const struct profcheck_options *options,
                            void (*examine)(profcheck_result *));

/* Checks bytes that were made from a result's file, under the same limits, and passes on the
 * failure of one. The caller releases `trial`. */
void check_trial(profcheck_result *result, struct bytes file, unsigned llvm,
                 profcheck_result *trial);

/* The first finding that has the result's verdict. NULL if that is valid. */
const struct profcheck_finding *first_error(const profcheck_result *result);

/* Identifies the format and validates the file, without looking for a deeper cause. */
void check_file(profcheck_result *result);

/* The two ends of that, for a caller that identifies and validates by itself. */
void adopt_format(profcheck_result *result, const struct format *format);
void finish_check(profcheck_result *result);

static inline bool is_well_formed(const profcheck_result *result)
{
    return result->context.findings.verdict <= PROFCHECK_INCOMPATIBLE;
}

#endif
