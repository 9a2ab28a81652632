#include "fuzz/properties/figures.h"

#include "fuzz/tally.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_VALUES_AT_A_SITE = 255 };

static int compare_keys(const void *left, const void *right)
{
    const struct figure *a = left;
    const struct figure *b = right;
    int order = compare_u64(a->owner, b->owner);
    order = order != 0 ? order : bytes_compare(a->what, b->what);
    for (size_t i = 0; order == 0 && i < COUNT_OF(a->place); i++) {
        order = compare_u64(a->place[i], b->place[i]);
    }
    return order;
}

static bool is_unsettled(const struct figures *figures, uint64_t owner)
{
    for (size_t i = 0; i < figures->unsettled.count; i++) {
        if (figures->unsettled.items[i] == owner) {
            return true;
        }
    }
    return false;
}

static void unsettle(struct figures *figures, uint64_t owner)
{
    (void)(is_unsettled(figures, owner) || LIST_PUSH(figures->arena, &figures->unsettled, owner));
}

static void combine(struct figures *figures, struct figure *sum, const struct figure *more)
{
    switch (sum->combination) {
    case ADDED:
        add_saturating(&sum->value, more->value);
        break;
    case LEAST:
        sum->value = more->value < sum->value ? more->value : sum->value;
        break;
    case GREATEST:
        keep_larger(&sum->value, more->value);
        break;
    case UNITED:
        sum->value |= more->value;
        break;
    case SHARED:
        if (sum->value != more->value && !is_unsettled(figures, sum->owner)) {
            figures->clash[0] = *sum;
            figures->clash[1] = *more;
            unsettle(figures, sum->owner);
        }
    }
}

static void fold(struct figures *figures)
{
    LIST_SORT(&figures->list, compare_keys);
    struct figure *all = figures->list.items;
    size_t count = 0;
    for (size_t i = 0; i < figures->list.count; i++) {
        if (count > 0 && compare_keys(&all[count - 1], &all[i]) == 0) {
            combine(figures, &all[count - 1], &all[i]);
        } else {
            all[count++] = all[i];
        }
    }
    figures->list.count = count;
    /* A site of fewer values may still overflow, since it can repeat them. */
    for (size_t i = MOST_VALUES_AT_A_SITE / 2; i < count; i++) {
        const struct figure *first = &all[i - MOST_VALUES_AT_A_SITE / 2];
        if (first->owner == all[i].owner && first->place[0] == all[i].place[0] && first->is_value &&
            all[i].is_value) {
            unsettle(figures, first->owner);
        }
    }
}

struct figures figures_of(struct arena *arena, struct item content, struct figure_view view)
{
    struct figures figures = {.arena = arena};
    list_figures(&figures, content, view);
    fold(&figures);
    return figures;
}

struct figures figures_of_both(const struct figures *a, const struct figures *b)
{
    struct figures both = {.arena = a->arena};
    const struct figures *const operands[] = {a, b};
    for (size_t n = 0; n < COUNT_OF(operands); n++) {
        for (size_t i = 0; i < operands[n]->list.count; i++) {
            (void)LIST_PUSH(both.arena, &both.list, operands[n]->list.items[i]);
        }
        for (size_t i = 0; i < operands[n]->unsettled.count; i++) {
            unsettle(&both, operands[n]->unsettled.items[i]);
        }
    }
    fold(&both);
    return both;
}

static const char *name_key(const struct figure *figure)
{
    return faultf("%.*s[%" PRIu64 ", %" PRIu64 ", %" PRIu64 "] of %s", (int)figure->what.size,
                  figure->what.data, figure->place[0], figure->place[1], figure->place[2],
                  item_text(figure->label).text);
}

const char *clash_in(const struct figures *figures)
{
    const struct figure *clash = figures->clash;
    return clash[0].what.size == 0 ? NULL
                                   : faultf("%s is both %" PRIu64 " and %" PRIu64, name_key(clash),
                                            clash[0].value, clash[1].value);
}

/* Steps through the figures as a file would hold them. */
struct cursor {
    const struct figures *figures;
    size_t next;
    struct figure figure;
    struct figure allocations; /* the latest AllocCount, which sorts before the totals */
};

/* NULL after the last. */
static const struct figure *advance(struct cursor *cursor)
{
    if (cursor->next == cursor->figures->list.count) {
        return NULL;
    }
    struct figure *figure = &cursor->figure;
    *figure = cursor->figures->list.items[cursor->next++];
    if (bytes_equal(figure->what, BYTES("AllocCount"))) {
        cursor->allocations = *figure;
    }
    const struct figure *allocations = &cursor->allocations;
    if (allocations->owner == figure->owner && allocations->value > allocations->most &&
        (bytes_start_with(figure->what, BYTES("TotalLifetime")) ||
         bytes_equal(figure->what, BYTES("TotalAccessDensity")))) {
        figure->value = figure->value / allocations->value * allocations->most;
    }
    figure->value = figure->value < figure->most ? figure->value : figure->most;
    return figure;
}

static struct item_text value_of(const struct figure *figure)
{
    struct item_text shown = {"nothing"};
    if (figure) {
        snprintf(shown.text, sizeof shown.text, "%" PRIu64, figure->value);
    }
    return shown;
}

const char *figures_difference(const struct figures *ours, const struct figures *theirs,
                               figure_excuse *excuse, const void *state)
{
    if (ours->unsettled.count + theirs->unsettled.count > 0) {
        skip_comparison("a function with two shapes in one file, or with a full value site");
    }
    struct cursor left = {.figures = ours};
    struct cursor right = {.figures = theirs};
    for (const struct figure *a = advance(&left), *b = advance(&right); a || b;) {
        const int order = !a ? 1 : !b ? -1 : compare_keys(a, b);
        const struct figure *our = order <= 0 ? a : NULL;
        const struct figure *their = order >= 0 ? b : NULL;
        const struct figure *either = order <= 0 ? a : b;
        if ((order != 0 || a->value != b->value) && !is_unsettled(ours, either->owner) &&
            !is_unsettled(theirs, either->owner) && !(excuse && excuse(our, their, state))) {
            return faultf("%s: we have %s, and the judge %s", name_key(either), value_of(our).text,
                          value_of(their).text);
        }
        a = our ? advance(&left) : a;
        b = their ? advance(&right) : b;
    }
    return NULL;
}
