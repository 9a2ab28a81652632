/* The path under which a report lists a source file. */
#ifndef CODECS_COVERAGE_PATHS_H
#define CODECS_COVERAGE_PATHS_H

#include "codecs/base/interner.h"
#include "codecs/coverage/section/section.h"

/* Numbers the source files of any number of objects, and equal paths alike. */
struct source_paths {
    struct interner numbered;
    struct writer path;
    const struct coverage_sections *object;
    LIST(size_t) by_filename; /* of that object; NO_INDEX until it is asked for */
};

static inline struct source_paths source_paths_in(const struct context *context)
{
    return (struct source_paths){.numbered = interner_in(context->arena, context->hash_seed),
                                 .path = writer_in(context->arena)};
}

/* The number of a file of the record's mapping. NO_INDEX when memory ran out. */
size_t number_source(struct source_paths *paths, const struct coverage_sections *object,
                     const struct coverage_record *record, const struct mapped_file *file);

static inline struct bytes source_path(const struct source_paths *paths, size_t source)
{
    return paths->numbered.strings.items[source];
}

#endif
