/* Puts merged bodies and their rows in the content's order. */
#include "codecs/base/sorting.h"
#include "codecs/sample/content.h"

/* Gives each name's place by its id, or NULL when memory ran out. */
static size_t *sort_names(struct sample_identities *identities, struct sample_content *content)
{
    struct arena *arena = identities->context->arena;
    const size_t count = identities->names.strings.count;
    struct placed_bytes *sorted = arena_alloc(arena, count, sizeof *sorted);
    size_t *places = arena_alloc(arena, count, sizeof *places);
    content->names.items = arena_alloc(arena, count, sizeof *content->names.items);
    if (!sorted || !places || !content->names.items) {
        return NULL;
    }
    for (size_t id = 0; id < count; id++) {
        sorted[id] = (struct placed_bytes){identities->names.strings.items[id], id};
    }
    sort_items(sorted, count, sizeof *sorted, compare_placed_bytes);
    for (size_t place = 0; place < count; place++) {
        places[sorted[place].place] = place;
        content->names.items[place] = sorted[place].value;
    }
    content->names.count = content->names.capacity = count;
    return places;
}

static bool rename_body(const struct sample_identities *identities, const size_t *places,
                        struct content_body *body)
{
    if (body->depth > 0) {
        body->name = places[body->name];
        return true;
    }
    const struct sample_frames by_id = sample_function_frames(identities, body->name);
    struct sample_frame *frames =
        arena_copy(identities->context->arena, by_id.items, by_id.count, sizeof *frames);
    for (size_t i = 0; frames && i < by_id.count; i++) {
        body->name = places[frames[i].name];
        frames[i].name = body->name;
    }
    body->context = (struct sample_frames){frames, by_id.count};
    return frames != NULL;
}

static int compare_locations(struct sample_location a, struct sample_location b)
{
    const int order = compare_u64(a.line, b.line);
    return order != 0 ? order : compare_u64(a.discriminator, b.discriminator);
}

static int compare_contexts(struct sample_frames a, struct sample_frames b)
{
    for (size_t i = 0; i < a.count && i < b.count; i++) {
        int order = compare_u64(a.items[i].name, b.items[i].name);
        order = order != 0 ? order : compare_locations(a.items[i].location, b.items[i].location);
        if (order != 0) {
            return order;
        }
    }
    return compare_u64(a.count, b.count);
}

static int compare_siblings(const void *left, const void *right)
{
    const struct content_body *a = left;
    const struct content_body *b = right;
    int order = compare_u64(a->parent, b->parent);
    order = order != 0 ? order : compare_contexts(a->context, b->context);
    order = order != 0 ? order : compare_locations(a->location, b->location);
    return order != 0 ? order : compare_u64(a->name, b->name);
}

/* `by_number` says where each body is. Gives the first function. */
static size_t link_siblings(struct content_body *bodies, size_t count, size_t *by_number)
{
    for (size_t i = 0; i < count; i++) {
        by_number[bodies[i].number] = i;
        bodies[i].first_inlinee = NO_INDEX;
    }
    size_t first_function = NO_INDEX;
    for (size_t i = count; i-- > 0;) {
        size_t *first = bodies[i].depth == 0 ? &first_function
                                             : &bodies[by_number[bodies[i].parent]].first_inlinee;
        bodies[i].next_sibling = *first;
        *first = i;
    }
    return first_function;
}

static size_t next_in_tree(const struct content_body *bodies, const size_t *by_number, size_t at)
{
    if (bodies[at].first_inlinee != NO_INDEX) {
        return bodies[at].first_inlinee;
    }
    while (bodies[at].next_sibling == NO_INDEX && bodies[at].depth > 0) {
        at = by_number[bodies[at].parent];
    }
    return bodies[at].next_sibling;
}

static int compare_positions(const void *left, const void *right)
{
    return compare_u64(((const struct content_body *)left)->position,
                       ((const struct content_body *)right)->position);
}

/* Gives each body's position by its number, or NULL when memory ran out. */
static size_t *sort_bodies(struct arena *arena, struct sample_content *content)
{
    struct content_body *bodies = content->bodies.items;
    const size_t count = content->bodies.count;
    size_t *by_number = arena_alloc(arena, count, sizeof *by_number);
    if (!by_number) {
        return NULL;
    }
    LIST_SORT(&content->bodies, compare_siblings);
    size_t at = link_siblings(bodies, count, by_number);
    for (size_t position = 0; position < count; position++) {
        bodies[at].position = position;
        at = next_in_tree(bodies, by_number, at);
    }
    LIST_SORT(&content->bodies, compare_positions);
    for (size_t i = 0; i < count; i++) {
        by_number[bodies[i].number] = i;
    }
    return by_number;
}

static int compare_row_keys(const struct content_row *a, const struct content_row *b)
{
    int order = compare_u64(a->body, b->body);
    order = order != 0 ? order : compare_u64(a->kind, b->kind);
    order = order != 0 ? order : compare_locations(a->location, b->location);
    return order != 0 ? order : compare_u64(a->name, b->name);
}

static int compare_rows(const void *left, const void *right)
{
    const struct content_row *a = left;
    const struct content_row *b = right;
    const int order = compare_row_keys(a, b);
    return order != 0 ? order : compare_u64(a->node, b->node);
}

/* Repeats add up, except that in a binary file a vtable keeps its first count. */
static void merge_rows(const struct sample_model *model, struct sample_content *content)
{
    struct content_row *rows = content->rows.items;
    size_t kept = 0;
    for (size_t i = 0; i < content->rows.count; i++) {
        const struct content_row row = rows[i];
        if (kept == 0 || compare_row_keys(&rows[kept - 1], &row) != 0) {
            rows[kept++] = row;
        } else if (row.kind != SAMPLE_VTABLE || model->origin == FROM_TEXT) {
            content_add(content, &rows[kept - 1].count, row.count,
                        &model->profiles.nodes.items[row.node]);
        }
        content->destinations[row.node] = kept - 1;
    }
    content->rows.count = kept;
    for (size_t i = 0; i < kept; i++) {
        content->first_rows[rows[i].body + 1]++;
    }
    for (size_t i = 0; i < content->bodies.count; i++) {
        content->first_rows[i + 1] += content->first_rows[i];
    }
}

bool sample_content_sort(const struct sample_model *model, struct sample_identities *identities,
                         struct sample_content *content)
{
    const size_t *name_places = sort_names(identities, content);
    if (!name_places) {
        return false;
    }
    for (size_t i = 0; i < content->bodies.count; i++) {
        if (!rename_body(identities, name_places, &content->bodies.items[i])) {
            return false;
        }
    }
    const size_t *positions = sort_bodies(identities->context->arena, content);
    content->first_rows =
        arena_alloc(identities->context->arena, content->bodies.count + 1, sizeof(size_t));
    if (!positions || !content->first_rows) {
        return false;
    }
    for (size_t i = 0; i < model->profiles.nodes.count; i++) {
        if (sample_is_body(model->profiles.nodes.items[i].kind)) {
            content->destinations[i] = positions[content->destinations[i]];
        }
    }
    for (size_t i = 0; i < content->rows.count; i++) {
        struct content_row *row = &content->rows.items[i];
        row->body = positions[row->body];
        row->name = row->kind == SAMPLE_LINE ? 0 : name_places[row->name];
    }
    LIST_SORT(&content->rows, compare_rows);
    merge_rows(model, content);
    return true;
}
