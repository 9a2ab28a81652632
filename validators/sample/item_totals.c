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

uint64_t name_expansion(const struct context *context, const struct sample_tables *tables,
                        const struct sample_item *item)
{
    if (item->kind != SAMPLE_FUNCTION || tables->key_form != KEY_IS_CONTEXT_INDEX) {
        const uint64_t size = usual_name_size(tables, item->name.index);
        return EXPANSION_OF_NAME_BYTE *
               (size > 0 ? size : tables->names.items[item->name.index].size);
    }
    const struct sample_frames frames = tables->contexts.items[item->name.index];
    uint64_t units = 0;
    for (size_t i = 0; i < frames.count && !context->budget->exhausted; i++) {
        add_saturating(&units, sample_frame_expansion(tables, &frames.items[i]));
    }
    return units;
}

void charge_item(struct context *context, struct item_totals *item_totals,
                 const struct sample_tables *tables, const struct sample_item *item)
{
    uint64_t units =
        EXPANSION_OF_LINE * (item_totals->items[SAMPLE_LINE] - item_totals->lines_charged);
    item_totals->lines_charged = item_totals->items[SAMPLE_LINE];
    if (sample_is_body(item->kind)) {
        units += EXPANSION_OF_BODY + name_expansion(context, tables, item);
    } else if (item->kind == SAMPLE_CALL || item->kind == SAMPLE_VTABLE) {
        units += EXPANSION_OF_TARGET + name_expansion(context, tables, item);
    } else if (item->kind == SAMPLE_VTABLE_SITE) {
        units += EXPANSION_OF_LINE;
    }
    charge_expansion(context, units);
}

/* When a function has changed, the compiler aligns its call sites with the profile's, in memory
 * that grows with the square of their number. */
static void check_call_sites(struct context *context, const struct item_totals *item_totals)
{
    enum { MOST_USUAL_CALL_SITES = 10000 };
    if (item_totals->most_call_sites > MOST_USUAL_CALL_SITES) {
        report(context, RULE_SAMPLE_MANY_CALL_SITES, 0,
               "one function has %" PRIu64 " calls; expected at most %d",
               item_totals->most_call_sites, MOST_USUAL_CALL_SITES);
    }
}

void finish_totals(struct context *context, const struct item_totals *item_totals, unsigned flags)
{
    const uint64_t functions = item_totals->items[SAMPLE_FUNCTION];
    now_at_whole_file(context);
    context->facts.is_empty = functions == 0;
    if (functions == 0) {
        report(context, RULE_SAMPLE_NO_SAMPLES, 0, "the profile has no functions");
    } else if (!item_totals->any_count && item_totals->samples == 0) {
        context->facts.of_no_use = "has no count above 0";
        report(context, RULE_SAMPLE_NO_SAMPLES, 0, "every count in the profile is 0");
    }

    if ((flags & SAMPLE_CONTEXTS) && item_totals->items[SAMPLE_INLINEE] > 0) {
        require_feature(context, &sample_context_inlinees, 0);
    }
    if (!(flags & SAMPLE_CONTEXTS) && item_totals->has_attributes) {
        require_feature(context, &sample_plain_attributes, 0);
    }
    if (flags & SAMPLE_PROBES) {
        check_call_sites(context, item_totals);
    }
    context->facts.flags = flags;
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

void check_function_name(struct context *context, const struct sample_tables *tables,
                         const struct sample_item *item)
{
    if (item->kind != SAMPLE_FUNCTION ||
        (tables && (tables->key_form == KEY_IS_CONTEXT_INDEX || tables->hashed ||
                    usual_name_size(tables, item->name.index) > 0))) {
        return;
    }
    const struct bytes name = tables ? tables->names.items[item->name.index] : item->name.text;
    if (name.size == 0) {
        require_feature(context, &sample_unnamed_function, item->offset);
    } else if (tables && tables->key_form == KEY_IS_NAME && byte_at(name, 0) == '[') {
        require_feature(context, &sample_bracketed_names, item->offset);
    }
}

void report_repeated_function(struct context *context, uint64_t offset)
{
    report(context, RULE_SAMPLE_REPEATED_FUNCTION, offset, "this is the function's second profile");
    require_feature(context, &sample_repeated_function, offset);
}
