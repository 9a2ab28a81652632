#include "validators/sample/item_totals.h"

void report_high_line(struct context *context, const struct sample_item *item)
{
    if (item->kind == SAMPLE_INLINEE) {
        report(context, RULE_SAMPLE_CALL_LINE, item->offset,
               "an inlinee is at line %u; expected at most %d", item->location.line,
               SAMPLE_MAX_LINE);
    } else if (item->kind == SAMPLE_LINE || item->kind == SAMPLE_VTABLE_SITE) {
        report(context, RULE_SAMPLE_LINE, item->offset,
               "a count is at line %u; expected at most %d", item->location.line, SAMPLE_MAX_LINE);
    }
}

void finish_totals(struct context *context, const struct item_totals *item_totals, unsigned flags)
{
    const uint64_t functions = item_totals->items[SAMPLE_FUNCTION];
    now_at_whole_file(context);
    if (functions == 0) {
        report(context, RULE_SAMPLE_NO_SAMPLES, 0, "the profile has no functions");
    } else if (!item_totals->any_count && item_totals->samples == 0) {
        report(context, RULE_SAMPLE_NO_SAMPLES, 0, "every count in the profile is 0");
    }

    context->description.flags = flags;
    for (unsigned bit = 0; bit < SAMPLE_FLAG_COUNT; bit++) {
        if (flags >> bit & 1) {
            describe_trait(context, sample_flag_names[bit]);
        }
    }
    describe_total(context, "functions", functions);
    describe_total(context, "inlinees", item_totals->items[SAMPLE_INLINEE]);
    describe_total(context, "inline_depth", item_totals->deepest);
    describe_total(context, "lines", item_totals->items[SAMPLE_LINE]);
    describe_total(context, "samples", item_totals->samples);
    describe_total(context, "call_targets", item_totals->items[SAMPLE_CALL]);
    if (item_totals->items[SAMPLE_VTABLE] > 0) {
        describe_total(context, "vtables", item_totals->items[SAMPLE_VTABLE]);
    }
}

void check_function_is_named(struct context *context, const struct sample_tables *tables,
                             const struct sample_item *item)
{
    if (item->kind != SAMPLE_FUNCTION || (tables && tables->key_form == KEY_IS_CONTEXT_INDEX)) {
        return;
    }
    if (tables && tables->names_rise && item->name.index > 0) {
        return; /* an empty name would be the first, so the table need not be fetched */
    }
    if ((tables ? tables->names.items[item->name.index] : item->name.text).size == 0) {
        require_feature(context, &sample_unnamed_function, item->offset);
    }
}

void report_repeated_function(struct context *context, uint64_t offset)
{
    report(context, RULE_SAMPLE_REPEATED_FUNCTION, offset, "this is the function's second profile");
    require_feature(context, &sample_repeated_function, offset);
}
