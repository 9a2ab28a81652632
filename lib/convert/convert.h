/* Writes a checked input in another form. Findings go to the context, which is that of an operation
 * of its own. */
#ifndef LIB_CONVERT_CONVERT_H
#define LIB_CONVERT_CONVERT_H

#include "lib/check/checked.h"

/* What the check of a converted file found. */
struct converted {
    const struct format *format; /* NULL for a dump, and unless the conversion succeeded */
    struct compatibility compatibility;
    uint64_t size;
};

/* Each is false, with a finding or an exhausted budget, on failure. An input that is not well
 * formed has its findings already. The writer's arena must be another than the context's. */
MUST_USE bool write_dump(const struct checked *source, struct context *context,
                         enum profcheck_encoding encoding, struct writer *writer);
MUST_USE bool write_converted(const struct checked *source, struct context *context,
                              const struct profcheck_target *target, struct writer *writer,
                              struct converted *converted);

/* As write_dump, with the writer as a buffer for the sink. Also false if that refuses. */
MUST_USE bool send_dump(const struct checked *source, struct context *context,
                        enum profcheck_encoding encoding, struct writer *writer,
                        const struct profcheck_sink *sink);

/* For an input that needs salvage: writes what can be recovered, and warns of the rest. */
MUST_USE bool write_salvaged(const struct checked *source, struct context *context,
                             struct writer *whole);

/* For a salvaged file that is not well formed. */
void report_damaged_rest(struct context *context, const struct checked *rest);

/* Sets the format and versions of `target` to one of those that the profile can be converted to.
 * False past the last. */
bool target_at(const struct origin *origin, size_t index, struct profcheck_target *target);

#endif
