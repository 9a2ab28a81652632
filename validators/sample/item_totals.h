/* What is counted and checked of every item, in all sample formats. */
#ifndef VALIDATORS_SAMPLE_ITEM_TOTALS_H
#define VALIDATORS_SAMPLE_ITEM_TOTALS_H

#include "codecs/sample/tables.h"

struct item_totals {
    uint64_t items[SAMPLE_KIND_COUNT];
    uint64_t samples;                /* the sum of the lines' counts, or 2^64-1 */
    uint64_t blank_functions_at_end; /* with every field 0 */
    uint64_t lines_charged;          /* to the expansion; see charge_item */
    uint64_t call_sites;             /* of the current function itself */
    uint64_t most_call_sites;
    size_t deepest;
    bool any_count;      /* other than a line's */
    bool has_attributes; /* other than 0 */
};

void report_high_line(struct context *context, const struct sample_item *item);

static inline void count_line(struct context *context, struct item_totals *item_totals,
                              const struct sample_item *item)
{
    item_totals->items[SAMPLE_LINE]++;
    item_totals->blank_functions_at_end = 0;
    add_saturating(&item_totals->samples, item->value);
    if (item->location.line > SAMPLE_MAX_LINE) {
        report_high_line(context, item);
    }
}

static inline void count_item(struct context *context, struct item_totals *item_totals,
                              const struct sample_item *item)
{
    if (item->kind == SAMPLE_LINE) {
        count_line(context, item_totals, item);
        return;
    }
    item_totals->items[item->kind]++;
    if (sample_is_metadata(item->kind)) {
        item_totals->has_attributes |= item->kind == SAMPLE_ATTRIBUTES && item->value != 0;
        return;
    }
    item_totals->any_count |= item->value != 0;
    if (item->kind == SAMPLE_FUNCTION) {
        item_totals->call_sites = 0;
    } else if (item->depth == (item->kind == SAMPLE_INLINEE)) {
        keep_larger(&item_totals->most_call_sites, ++item_totals->call_sites);
    }
    if (sample_is_body(item->kind)) {
        const bool is_blank =
            item->depth == 0 && (item->value | item->head | item->name.index) == 0;
        item_totals->any_count |= item->head != 0;
        item_totals->blank_functions_at_end =
            is_blank ? item_totals->blank_functions_at_end + 1 : 0;
        item_totals->deepest =
            item->depth > item_totals->deepest ? item->depth : item_totals->deepest;
    } else {
        item_totals->blank_functions_at_end = 0;
    }
    if (item->location.line > SAMPLE_MAX_LINE) {
        report_high_line(context, item);
    }
}

/* What one use of the item's name or context expands to in LLVM. */
uint64_t name_expansion(const struct context *context, const struct sample_tables *tables,
                        const struct sample_item *item);

/* Charges what an item that was just counted expands to in LLVM, and the lines before it. Text
 * needs none of this, as it has nothing that it could refer to or compress. */
void charge_item(struct context *context, struct item_totals *item_totals,
                 const struct sample_tables *tables, const struct sample_item *item);

/* Takes any item. Text has no `tables`. */
void check_function_name(struct context *context, const struct sample_tables *tables,
                         const struct sample_item *item);

/* For a file whose items were all seen. */
void finish_totals(struct context *context, const struct item_totals *item_totals, unsigned flags);

void report_repeated_function(struct context *context, uint64_t offset);

#endif
