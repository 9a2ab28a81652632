/* Puts names and merged bodies in the content's order. */
#include "codecs/base/ranking.h"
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
    if (rank_strings(arena->budget, sorted, count, places) != count) {
        return NULL;
    }
    for (size_t place = 0; place < count; place++) {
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

static int compare_contexts(struct sample_frames a, struct sample_frames b)
{
    for (size_t i = 0; i < a.count && i < b.count; i++) {
        int order = compare_u64(a.items[i].name, b.items[i].name);
        order =
            order != 0 ? order : compare_sample_locations(a.items[i].location, b.items[i].location);
        if (order != 0) {
            return order;
        }
    }
    return compare_u64(a.count, b.count);
}

struct sibling {
    struct content_body *body;
};

static int compare_siblings(const void *left, const void *right)
{
    const struct content_body *a = ((const struct sibling *)left)->body;
    const struct content_body *b = ((const struct sibling *)right)->body;
    int order = compare_contexts(a->context, b->context);
    order = order != 0 ? order : compare_sample_locations(a->location, b->location);
    return order != 0 ? order : compare_u64(a->name, b->name);
}

/* Sorts the list that starts at `*first`. `room` is for all bodies. */
static void sort_siblings(struct content_body *bodies, size_t *first, struct sibling *room)
{
    size_t count = 0;
    for (size_t at = *first; at != NO_INDEX; at = bodies[at].next_sibling) {
        room[count++].body = &bodies[at];
    }
    sort_items(room, count, sizeof *room, compare_siblings);
    for (size_t i = 0; i < count; i++) {
        *first = room[i].body->number;
        first = &room[i].body->next_sibling;
    }
    *first = NO_INDEX;
}

/* Gives the first function. */
static size_t link_siblings(struct content_body *bodies, size_t count, struct sibling *room)
{
    size_t first_function = NO_INDEX;
    for (size_t i = 0; i < count; i++) {
        bodies[i].first_inlinee = NO_INDEX;
    }
    /* A body comes before its inlinees, so by its turn it has them all. */
    for (size_t i = count; i-- > 0;) {
        size_t *first =
            bodies[i].depth == 0 ? &first_function : &bodies[bodies[i].parent].first_inlinee;
        sort_siblings(bodies, &bodies[i].first_inlinee, room);
        bodies[i].next_sibling = *first;
        *first = i;
    }
    sort_siblings(bodies, &first_function, room);
    return first_function;
}

static size_t next_in_tree(const struct content_body *bodies, size_t at)
{
    if (bodies[at].first_inlinee != NO_INDEX) {
        return bodies[at].first_inlinee;
    }
    while (bodies[at].next_sibling == NO_INDEX && bodies[at].depth > 0) {
        at = bodies[at].parent;
    }
    return bodies[at].next_sibling;
}

/* Gives each body's position by its number, or NULL when memory ran out. */
static size_t *sort_bodies(struct arena *arena, struct arena *scratch,
                           struct sample_content *content)
{
    struct content_body *bodies = content->bodies.items;
    const size_t count = content->bodies.count;
    struct sibling *room = arena_alloc(scratch, count, sizeof *room);
    size_t *positions = arena_alloc(scratch, count, sizeof *positions);
    struct content_body *sorted = arena_alloc(arena, count, sizeof *sorted);
    if (!room || !positions || !sorted) {
        return NULL;
    }
    size_t at = link_siblings(bodies, count, room);
    for (size_t position = 0; position < count; position++, at = next_in_tree(bodies, at)) {
        positions[at] = bodies[at].position = position;
        sorted[position] = bodies[at];
    }
    content->bodies.items = sorted;
    content->bodies.capacity = count;
    return positions;
}

const size_t *sample_content_sort(const struct sample_model *model,
                                  struct sample_identities *identities, struct arena *scratch,
                                  struct sample_content *content)
{
    const size_t *name_places = sort_names(identities, content);
    if (!name_places) {
        return NULL;
    }
    for (size_t i = 0; i < content->bodies.count; i++) {
        if (!rename_body(identities, name_places, &content->bodies.items[i])) {
            return NULL;
        }
    }
    const size_t *positions = sort_bodies(identities->context->arena, scratch, content);
    for (size_t i = 0; positions && i < model->profiles.nodes.count; i++) {
        if (content->destinations[i] != NO_INDEX) {
            content->destinations[i] = positions[content->destinations[i]];
        }
    }
    return positions ? name_places : NULL;
}
