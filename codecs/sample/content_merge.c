/* Gathers a model's nodes into bodies. */
#include "codecs/sample/content.h"

struct merger {
    struct arena *arena;
    const struct sample_model *model;
    struct sample_content *content;
    struct sample_identities identities;
    struct interner body_keys;
    size_t function_count;
    size_t *last_inlinees;    /* by body: the one at the last location so far, or 0 */
    LIST(size_t) open_bodies; /* by depth */
    bool is_alias;            /* gcov repeats a function for each alias; its counts count once */
};

/* Files list each function once, and the inlinees of a body by their location, so that most bodies
 * are seen to be new without a search. */
static bool is_surely_new(struct merger *merger, const struct sample_body_key *key)
{
    if (key->parent == NO_INDEX) {
        const bool is_new = key->id == merger->function_count;
        merger->function_count += is_new;
        return is_new;
    }
    struct content_body *bodies = merger->content->bodies.items;
    size_t *last = &merger->last_inlinees[key->parent];
    const bool is_new =
        *last == 0 || compare_sample_locations(bodies[*last].location, key->location) < 0;
    *last = is_new ? merger->content->bodies.count : *last;
    return is_new;
}

/* NULL when memory ran out. */
static struct content_body *enter_body(struct merger *merger, const struct sample_node *node)
{
    struct sample_body_key key = {.parent = NO_INDEX};
    if (node->kind == SAMPLE_FUNCTION) {
        key.id = sample_function_id(&merger->identities, (struct sample_name){.index = node->name});
    } else {
        key = (struct sample_body_key){merger->open_bodies.items[node->depth - 1],
                                       sample_listed_name_id(&merger->identities, node->name),
                                       node->location};
    }
    const size_t number = is_surely_new(merger, &key)
                              ? intern_new(&merger->body_keys, &key, sizeof key)
                              : intern_copy(&merger->body_keys, &key, sizeof key);
    if (number == merger->content->bodies.count) {
        const struct content_body body = {.depth = node->depth,
                                          .parent = (size_t)key.parent,
                                          .number = number,
                                          .name = (size_t)key.id,
                                          .location = key.location};
        (void)LIST_PUSH(merger->arena, &merger->content->bodies, body);
    }
    merger->open_bodies.count = node->depth;
    (void)LIST_PUSH(merger->arena, &merger->open_bodies, number);
    return merger->arena->budget->exhausted ? NULL : &merger->content->bodies.items[number];
}

static size_t merge_body(struct merger *merger, const struct sample_node *node)
{
    struct content_body *body = enter_body(merger, node);
    if (!body) {
        return NO_INDEX;
    }
    content_add(merger->content, &body->total, node->value, node);
    if (node->kind == SAMPLE_FUNCTION) {
        content_add(merger->content, &body->head, node->head, node);
        merger->is_alias = merger->model->origin == FROM_GCOV && body->total > 0;
    }
    return body->number;
}

/* gcov stores no totals. A body's is the sum of its lines, with those of its inlinees. */
static void add_up_totals(struct merger *merger)
{
    struct content_body *bodies = merger->content->bodies.items;
    for (size_t number = merger->content->bodies.count; number-- > 0;) {
        const struct content_body *body = &bodies[number];
        /* A function's total already has all its lines. */
        if (body->depth > 1) {
            content_add(merger->content, &bodies[body->parent].total, body->total, NULL);
        }
    }
}

/* Gives the number of its body. */
static size_t count_row(struct merger *merger, const struct sample_node *node)
{
    struct sample_content *content = merger->content;
    const size_t number = merger->open_bodies.items[node->depth];
    content->bodies.items[number].row_nodes++;
    if (node->kind != SAMPLE_LINE) {
        sample_listed_name_id(&merger->identities, node->name);
    } else if (merger->model->origin == FROM_GCOV) {
        content_add(content, &content->bodies.items[number].total, node->value, node);
        if (node->depth > 0) {
            content_add(content, &content->bodies.items[merger->open_bodies.items[0]].total,
                        node->value, node);
        }
    }
    return number;
}

/* In text each line of metadata replaces the attributes, and a checksum of 0 replaces nothing. */
static void set_metadata(struct merger *merger, const struct sample_node *node)
{
    struct content_body *body =
        &merger->content->bodies.items[merger->open_bodies.items[node->depth]];
    body->attributes = node->kind == SAMPLE_ATTRIBUTES ? node->value : 0;
    if (node->kind == SAMPLE_CHECKSUM && (node->value != 0 || merger->model->origin != FROM_TEXT)) {
        body->checksum = node->value;
    }
}

static size_t count_bodies(const struct sample_tree *tree)
{
    size_t count = 0;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        count += sample_is_body(tree->nodes.items[i].kind);
    }
    return count;
}

/* `destinations` may be NULL. */
static void merge_tree(struct merger *merger, const struct sample_tree *tree, size_t *destinations)
{
    for (size_t i = 0; i < tree->nodes.count && !merger->arena->budget->exhausted; i++) {
        const struct sample_node *node = &tree->nodes.items[i];
        __builtin_prefetch(kept_name_id(&merger->identities, tree, i + NODES_AHEAD));
        size_t destination = NO_INDEX;
        switch (node->kind) {
        case SAMPLE_FUNCTION:
        case SAMPLE_INLINEE:
            destination = merge_body(merger, node);
            break;
        case SAMPLE_LINE:
        case SAMPLE_CALL:
        case SAMPLE_VTABLE:
            destination = merger->is_alias ? NO_INDEX : count_row(merger, node);
            break;
        case SAMPLE_VTABLE_SITE:
            break;
        default:
            set_metadata(merger, node);
        }
        if (destinations) {
            destinations[i] = destination;
        }
    }
}

bool sample_content_of(struct context *context, const struct sample_model *model,
                       struct sample_content *content)
{
    struct arena scratch = arena_on(context->budget);
    struct merger merger = {.arena = &scratch,
                            .model = model,
                            .content = content,
                            .body_keys = interner_in(&scratch, context->hash_seed)};
    *content = (struct sample_content){
        .destinations = arena_alloc(context->arena, model->profiles.nodes.count, sizeof(size_t))};
    if (!content->destinations ||
        !sample_identities_init(context, &model->tables, &merger.identities)) {
        return false;
    }
    const size_t most_bodies = count_bodies(&model->profiles) + count_bodies(&model->ext.metadata);
    LIST_RESERVE(&scratch, &content->bodies, most_bodies);
    LIST_RESERVE(&scratch, &merger.body_keys.strings, most_bodies);
    merger.last_inlinees = arena_alloc(&scratch, most_bodies, sizeof *merger.last_inlinees);
    if (!merger.last_inlinees) {
        arena_clear(&scratch);
        *content = (struct sample_content){0};
        return false;
    }
    /* A context is known by the names of its frames, not by its own. */
    if (model->tables.has_mentions && !(model->flags & SAMPLE_CONTEXTS)) {
        sample_identify_all_names(&merger.identities);
    }
    merge_tree(&merger, &model->profiles, content->destinations);
    merge_tree(&merger, &model->ext.metadata, NULL);
    if (model->origin == FROM_GCOV && !context->budget->exhausted) {
        add_up_totals(&merger);
    }
    const size_t *name_places =
        context->budget->exhausted
            ? NULL
            : sample_content_sort(model, &merger.identities, &scratch, content);
    arena_clear(&scratch);
    const bool is_sorted =
        name_places && sample_content_add_rows(model, &merger.identities, name_places, content);
    if (!is_sorted) {
        *content = (struct sample_content){0};
    }
    return is_sorted;
}
