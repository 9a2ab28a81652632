/* What is counted and checked of every item, in all sample formats. */
#ifndef VALIDATORS_SAMPLE_ITEM_TOTALS_H
#define VALIDATORS_SAMPLE_ITEM_TOTALS_H

#include "codecs/sample/tables.h"

struct census {
    uint64_t items[SAMPLE_KIND_COUNT];
    uint64_t samples;                /* the sum of the lines' counts, or 2^64-1 */
    uint64_t blank_functions_at_end; /* with every field 0 */
    size_t deepest;
    bool any_count; /* other than a line's */
};

void report_high_line(struct context *context, const struct sample_item *item);

static inline void census_take_line(struct context *context, struct census *census,
                                    const struct sample_item *item)
{
    census->items[SAMPLE_LINE]++;
    census->blank_functions_at_end = 0;
    add_saturating(&census->samples, item->value);
    if (item->location.line > SAMPLE_MAX_LINE) {
        report_high_line(context, item);
    }
}

static inline void census_take(struct context *context, struct census *census,
                               const struct sample_item *item)
{
    if (item->kind == SAMPLE_LINE) {
        census_take_line(context, census, item);
        return;
    }
    census->items[item->kind]++;
    if (sample_is_metadata(item->kind)) {
        return;
    }
    census->any_count |= item->value != 0;
    if (sample_is_body(item->kind)) {
        const bool is_blank =
            item->depth == 0 && (item->value | item->head | item->name.index) == 0;
        census->any_count |= item->head != 0;
        census->blank_functions_at_end = is_blank ? census->blank_functions_at_end + 1 : 0;
        census->deepest = item->depth > census->deepest ? item->depth : census->deepest;
    } else {
        census->blank_functions_at_end = 0;
    }
    if (item->location.line > SAMPLE_MAX_LINE) {
        report_high_line(context, item);
    }
}

/* Takes any item. Text has no `tables`. */
void check_function_is_named(struct context *context, const struct sample_tables *tables,
                             const struct sample_item *item);

/* For a file whose items were all seen. */
void census_finish(struct context *context, const struct census *census, unsigned flags);

void report_repeated_function(struct context *context, uint64_t offset);

#endif
