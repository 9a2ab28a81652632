/* What `info` shows. Validators add to it as they go; nothing is kept unless it is wanted, and
 * nothing is decided by it. All names are string constants. */
#ifndef CODECS_REPORT_DESCRIPTION_H
#define CODECS_REPORT_DESCRIPTION_H

#include "codecs/base/arena.h"
#include "codecs/base/reader.h"
#include "profcheck.h"

struct context;

struct description {
    bool wanted;
    LIST(const char *) traits;
    LIST(struct profcheck_total) totals;
    LIST(struct profcheck_section) sections;
    LIST(const char *) build_ids; /* in hex */
};

/* A trait is listed once, however often it is added. */
void describe_trait(struct context *context, const char *trait);

/* Adds to the total of that name. */
void describe_total(struct context *context, const char *name, uint64_t amount);

/* An empty section is left out. */
void describe_section(struct context *context, const char *name, uint64_t offset, uint64_t end);

/* An entry of a section table, which is listed even when empty. Copies the array of flags. */
void describe_table_entry(struct context *context, struct profcheck_section section);

static inline void describe_span(struct context *context, const char *name, struct reader span)
{
    describe_section(context, name, span.offset, reader_end(span));
}

/* Puts into file order sections that were found in another. */
void sort_sections(struct context *context);

void describe_build_id(struct context *context, struct reader id);

/* At the end of a check. It also drops the repeats. */
void sort_build_ids(struct description *description);

#endif
