/* Makes the rows of a content whose bodies are in order. */
#include "codecs/sample/content.h"

struct row_maker {
    const struct sample_model *model;
    struct sample_identities *identities;
    const size_t *name_places;
    struct sample_content *content;
};

static int compare_row_keys(const struct content_row *a, const struct content_row *b)
{
    int order = compare_u64(a->kind, b->kind);
    order = order != 0 ? order : compare_sample_locations(a->location, b->location);
    return order != 0 ? order : compare_u64(a->name, b->name);
}

static int compare_rows(const void *left, const void *right)
{
    const struct content_row *a = left;
    const struct content_row *b = right;
    const int order = compare_row_keys(a, b);
    return order != 0 ? order : compare_u64(a->node, b->node);
}

/* Most bodies have few rows, and nearly in order. */
static void sort_rows(struct content_row *rows, size_t count)
{
    enum { MOST_TO_INSERT = 64 };
    if (count > MOST_TO_INSERT) {
        sort_items(rows, count, sizeof *rows, compare_rows);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        if (compare_row_keys(&rows[i - 1], &rows[i]) <= 0) {
            continue;
        }
        const struct content_row next = rows[i];
        size_t at = i;
        for (; at > 0 && compare_row_keys(&rows[at - 1], &next) > 0; at--) {
            rows[at] = rows[at - 1];
        }
        rows[at] = next;
    }
}

static size_t name_place(const struct row_maker *maker, const struct sample_node *node)
{
    return node->kind == SAMPLE_LINE
               ? 0
               : maker->name_places[sample_listed_name_id(maker->identities, node->name)];
}

/* Repeats add up, except that in a binary file a vtable keeps its first count. */
static void keep_rows_of_body(const struct row_maker *maker, size_t first, size_t end)
{
    struct sample_content *content = maker->content;
    struct content_row *rows = content->rows.items;
    size_t kept = content->rows.count;
    sort_rows(&rows[first], end - first);
    for (size_t i = first; i < end; i++) {
        if (i == first || compare_row_keys(&rows[kept - 1], &rows[i]) != 0) {
            rows[kept++] = rows[i];
        } else if (rows[i].kind != SAMPLE_VTABLE || maker->model->origin == FROM_TEXT) {
            content_add(content, &rows[kept - 1].count, rows[i].count,
                        &maker->model->profiles.nodes.items[rows[i].node]);
        }
        content->destinations[rows[i].node] = kept - 1;
    }
    content->rows.count = kept;
}

/* `next` is by body: where its next row goes. */
static void deal_out_rows(const struct row_maker *maker, size_t *next)
{
    const struct sample_tree *tree = &maker->model->profiles;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const struct sample_node *node = &tree->nodes.items[i];
        __builtin_prefetch(kept_name_id(maker->identities, tree, i + NODES_AHEAD));
        const size_t soon = *kept_name_id(maker->identities, tree, i + NODES_AHEAD / 2);
        __builtin_prefetch(soon != 0 ? &maker->name_places[soon - 1] : NULL);
        const size_t body = maker->content->destinations[i];
        if (body != NO_INDEX && !sample_is_body(node->kind)) {
            maker->content->rows.items[next[body]++] = (struct content_row){
                body, node->kind, i, node->location, name_place(maker, node), node->value};
        }
    }
}

bool sample_content_add_rows(const struct sample_model *model, struct sample_identities *identities,
                             const size_t *name_places, struct sample_content *content)
{
    const struct row_maker maker = {model, identities, name_places, content};
    struct arena *arena = identities->context->arena;
    content->first_rows = arena_alloc(arena, content->bodies.count + 1, sizeof(size_t));
    if (!content->first_rows) {
        return false;
    }
    size_t *ends = &content->first_rows[1];
    for (size_t body = 0; body < content->bodies.count; body++) {
        ends[body] = content->rows.capacity;
        content->rows.capacity += content->bodies.items[body].row_nodes;
    }
    content->rows.items = arena_alloc(arena, content->rows.capacity, sizeof *content->rows.items);
    if (!content->rows.items) {
        return false;
    }
    deal_out_rows(&maker, ends);
    for (size_t body = 0, first = 0; body < content->bodies.count; body++) {
        const size_t end = ends[body];
        keep_rows_of_body(&maker, first, end);
        ends[body] = content->rows.count;
        first = end;
    }
    return true;
}
