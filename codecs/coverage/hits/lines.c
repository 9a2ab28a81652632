/* One sweep over the starts and ends of the spans. Each place where the innermost span changes is a
 * boundary, and the boundaries of a line decide its count. */
#include "codecs/coverage/hits/lines.h"

#include "codecs/coverage/hits/evaluation.h"

/* What holds from a boundary on. */
struct stretch {
    bool has_code;
    bool is_entry; /* a region starts here, which is no gap */
    bool is_gap;
    uint64_t count;
};

struct line {
    uint32_t number;
    bool has_boundary;
    bool has_code;
    uint64_t count;
};

struct sweep {
    struct arena *arena;
    struct line_counter *counter;
    const struct counted_span *spans;
    size_t next_end;
    struct stretch stretch;
    struct line line;
};

static void add_run(struct sweep *sweep, uint32_t first, uint32_t length, uint64_t count)
{
    if (length > 0) {
        (void)LIST_PUSH(sweep->arena, &sweep->counter->runs,
                        (struct line_run){first, length, at_least_zero(count)});
    }
}

/* Ends the current line, and those without a boundary up to the one with that number. */
static void advance_to(struct sweep *sweep, uint32_t number)
{
    const struct line *line = &sweep->line;
    const uint64_t carried = sweep->stretch.count;
    if (line->has_code) {
        add_run(sweep, line->number, 1, line->count);
    }
    if (sweep->stretch.has_code) {
        add_run(sweep, line->number + 1, number - line->number - 1, carried);
    }
    sweep->line = (struct line){number, false, sweep->stretch.has_code, carried};
}

static void add_boundary(struct sweep *sweep, uint64_t position, struct stretch stretch)
{
    struct line *line = &sweep->line;
    if (line_of(position) != line->number) {
        advance_to(sweep, line_of(position));
    }
    if (stretch.is_entry && (stretch.has_code || !line->has_boundary)) {
        line->has_code = stretch.has_code;
    }
    if (stretch.is_entry && !stretch.is_gap) {
        keep_larger(&line->count, stretch.count);
    }
    line->has_boundary = true;
    sweep->stretch = stretch;
}

/* There is no boundary where nothing would change. */
static void go_on_with(struct sweep *sweep, uint64_t position, const struct counted_span *span,
                       bool is_entry)
{
    const struct stretch *last = &sweep->stretch;
    const struct stretch next = {span->kind != REGION_SKIPPED, is_entry, span->kind == REGION_GAP,
                                 span->count};
    if (is_entry || last->is_entry || last->has_code != next.has_code ||
        last->count != next.count) {
        add_boundary(sweep, position, next);
    }
}

/* The latest span to start of those that reach past the position, or NULL. */
static const struct counted_span *innermost_past(struct sweep *sweep, uint64_t position)
{
    struct line_counter *counter = sweep->counter;
    for (; counter->open.count > 0; counter->open.count--) {
        const struct counted_span *span =
            &sweep->spans[counter->open.items[counter->open.count - 1]];
        if (span->end > position) {
            return span;
        }
    }
    return NULL;
}

/* Passes the ends up to `limit`, where the next span starts. What leads up to an end is the latest
 * span that ends there. */
static void close_spans(struct sweep *sweep, uint64_t limit)
{
    const struct placed_number *ends = sweep->counter->ends.items;
    const size_t count = sweep->counter->ends.count;
    uint64_t passed = limit;
    for (; sweep->next_end < count && ends[sweep->next_end].value <= limit; sweep->next_end++) {
        const struct placed_number *end = &ends[sweep->next_end];
        if (sweep->next_end + 1 < count && end[1].value == end->value) {
            continue;
        }
        if (passed != limit) {
            go_on_with(sweep, passed, &sweep->spans[end->place], false);
        }
        passed = end->value;
    }
    if (passed == limit) {
        return;
    }
    const struct counted_span *outer = innermost_past(sweep, limit);
    if (outer) {
        go_on_with(sweep, passed, outer, false);
    } else {
        add_boundary(sweep, passed, (struct stretch){0});
    }
}

/* An empty span has the count of what is around it. The file's last counts as skipped. */
static void pass_empty_span(struct sweep *sweep, const struct counted_span *span, bool is_last)
{
    const struct counted_span *outer = innermost_past(sweep, span->start);
    const bool is_entry = span->kind != REGION_GAP;
    if (!is_last && span->kind != REGION_SKIPPED) {
        go_on_with(sweep, span->start, outer ? outer : span, is_entry);
        return;
    }
    add_boundary(sweep, span->start, (struct stretch){.is_entry = is_entry});
    if (outer) {
        go_on_with(sweep, span->start, outer, false);
    }
}

/* A span comes before those within it. */
static int compare_spans(const void *left, const void *right)
{
    const struct counted_span *a = left;
    const struct counted_span *b = right;
    int order = compare_u64(a->start, b->start);
    order = order != 0 ? order : compare_u64(b->end, a->end);
    return order != 0 ? order : compare_u64(a->kind, b->kind);
}

/* The uses of a template or macro have the same spans, whose counts add up. Where kinds differ, one
 * macro is all of another, and only the first kind counts. Returns how many are left. */
static size_t fold_spans(struct counted_span *spans, size_t count)
{
    sort_items(spans, count, sizeof *spans, compare_spans);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct counted_span *last = kept > 0 ? &spans[kept - 1] : NULL;
        if (!last || last->start != spans[i].start || last->end != spans[i].end) {
            spans[kept++] = spans[i];
        } else if (last->kind == spans[i].kind) {
            last->count += spans[i].count;
        }
    }
    return kept;
}

bool count_lines(struct arena *arena, struct counted_span *spans, size_t count,
                 struct line_counter *counter)
{
    count = fold_spans(spans, count);
    counter->runs.count = counter->ends.count = counter->open.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (spans[i].start < spans[i].end) {
            (void)LIST_PUSH(arena, &counter->ends, (struct placed_number){spans[i].end, i});
        }
    }
    LIST_SORT(&counter->ends, compare_placed_numbers);

    struct sweep sweep = {.arena = arena, .counter = counter, .spans = spans};
    for (size_t i = 0; i < count; i++) {
        const struct counted_span *span = &spans[i];
        const bool is_last = i + 1 == count;
        close_spans(&sweep, span->start);
        if (span->start == span->end) {
            pass_empty_span(&sweep, span, is_last);
            continue;
        }
        if (is_last || span[1].start != span->start) {
            go_on_with(&sweep, span->start, span, span->kind != REGION_GAP);
        }
        (void)LIST_PUSH(arena, &counter->open, i);
    }
    close_spans(&sweep, UINT64_MAX);
    advance_to(&sweep, sweep.line.number + 1);
    return !arena->budget->exhausted;
}
