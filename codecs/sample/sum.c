#include "codecs/sample/sum.h"

#include <stdlib.h>

struct row_key {
    uint64_t kind;
    struct sample_location location;
    uint64_t name;
};

struct summed_row {
    struct row_key key;
    uint64_t count;
};

struct late_key {
    uint64_t body;
    struct row_key row;
};

struct adder {
    struct sample_sum *sum;
    const struct sample_content *content;
    uint64_t weight;
    const bool *outvoted;
    size_t *names;               /* in the sum, by the content's */
    size_t *open_bodies;         /* in the sum, by depth; NO_INDEX for one that is left out */
    struct sample_frame *frames; /* room for the longest context */
    struct bytes function;       /* for notes */
    size_t first_new_body;       /* in the sum; a content has no body twice */
    size_t likely_body;          /* profiles of one program have theirs in one order */
};

void sample_sum_init(struct sample_sum *sum, struct summing *summing)
{
    const struct interner empty = interner_in(summing->arena, summing->hash_seed);
    *sum = (struct sample_sum){.summing = summing,
                               .names = empty,
                               .contexts = empty,
                               .symbols = empty,
                               .body_keys = empty,
                               .late_keys = empty};
}

static void add_count(const struct adder *adder, uint64_t *sum, uint64_t count)
{
    if (!add_weighted(sum, count, adder->weight, UINT64_MAX)) {
        note_saturation(adder->sum->summing, adder->function);
    }
}

static struct sample_body_key key_of(const struct adder *adder, const struct content_body *body)
{
    if (body->depth > 0) {
        return (struct sample_body_key){adder->open_bodies[body->depth - 1],
                                        adder->names[body->name], body->location};
    }
    for (size_t i = 0; i < body->context.count; i++) {
        adder->frames[i] = body->context.items[i];
        adder->frames[i].name = adder->names[body->context.items[i].name];
    }
    return (struct sample_body_key){.parent = NO_INDEX,
                                    .id = intern_copy(&adder->sum->contexts, adder->frames,
                                                      body->context.count * sizeof *adder->frames)};
}

/* NO_INDEX when memory ran out. As in LLVM, a body keeps the attributes that it first had. */
static size_t enter_body(struct adder *adder, const struct content_body *body)
{
    struct sample_sum *sum = adder->sum;
    const struct sample_body_key key = key_of(adder, body);
    const bool is_new =
        adder->first_new_body == 0 || (body->depth > 0 && key.parent >= adder->first_new_body);
    const size_t number =
        is_new ? intern_new(&sum->body_keys, &key, sizeof key)
               : intern_likely(&sum->body_keys, adder->likely_body, &key, sizeof key);
    if (number != sum->bodies.count) {
        adder->likely_body = number + 1;
        return number;
    }
    const struct summed_body fresh = {.depth = body->depth,
                                      .attributes = body->attributes,
                                      .first_inlinee = NO_INDEX,
                                      .next_sibling = NO_INDEX,
                                      .first_late_row = NO_INDEX};
    if (!LIST_PUSH(sum->summing->arena, &sum->bodies, fresh)) {
        return NO_INDEX;
    }
    if (body->depth > 0) {
        struct summed_body *parent = &sum->bodies.items[key.parent];
        *(parent->first_inlinee == NO_INDEX
              ? &parent->first_inlinee
              : &sum->bodies.items[parent->last_inlinee].next_sibling) = number;
        parent->last_inlinee = number;
    }
    return number;
}

/* Its number in the sum, or NO_INDEX if it is left out. */
static size_t add_body(struct adder *adder, const struct content_body *body)
{
    const bool is_orphan = body->depth > 0 && adder->open_bodies[body->depth - 1] == NO_INDEX;
    if (!is_orphan && adder->outvoted && adder->outvoted[body->position]) {
        note_left_out(adder->sum->summing,
                      "functions and inlinees that have another probe checksum in other inputs",
                      adder->function);
        return NO_INDEX;
    }
    const size_t number = is_orphan ? NO_INDEX : enter_body(adder, body);
    if (number == NO_INDEX) {
        return NO_INDEX;
    }
    struct summed_body *summed = &adder->sum->bodies.items[number];
    if (summed->checksum != 0 && summed->checksum != body->checksum) {
        note_left_out(adder->sum->summing,
                      "functions and inlinees with another probe checksum than they first had",
                      adder->function);
        return NO_INDEX;
    }
    summed->checksum = body->checksum;
    add_count(adder, &summed->total, body->total);
    add_count(adder, &summed->head, body->head);
    return number;
}

static struct row_key key_of_row(const struct adder *adder, const struct content_row *row)
{
    return (struct row_key){row->kind, row->location,
                            row->kind == SAMPLE_LINE ? 0 : adder->names[row->name]};
}

/* Also for rows, which start with their key. */
static int compare_row_keys(const void *left, const void *right)
{
    const struct row_key *a = left;
    const struct row_key *b = right;
    int order = compare_u64(a->kind, b->kind);
    order = order != 0 ? order : compare_sample_locations(a->location, b->location);
    return order != 0 ? order : compare_u64(a->name, b->name);
}

/* Gives a body that has no rows these, without their counts. */
static void begin_rows(const struct adder *adder, struct summed_body *body,
                       const struct content_row *rows, size_t count)
{
    body->rows = arena_alloc(adder->sum->summing->arena, count, sizeof *body->rows);
    body->row_count = body->rows ? count : 0;
    adder->sum->row_count += body->row_count;
    bool is_sorted = true;
    for (size_t i = 0; i < body->row_count; i++) {
        body->rows[i].key = key_of_row(adder, &rows[i]);
        is_sorted &= i == 0 || compare_row_keys(&body->rows[i - 1], &body->rows[i]) < 0;
    }
    if (!is_sorted) {
        sort_items(body->rows, body->row_count, sizeof *body->rows, compare_row_keys);
    }
}

/* NULL when memory ran out. */
static uint64_t *late_count_of(struct sample_sum *sum, struct late_key key)
{
    const size_t number = intern_copy(&sum->late_keys, &key, sizeof key);
    size_t *first = &sum->bodies.items[key.body].first_late_row;
    if (number == sum->late_rows.count &&
        LIST_PUSH(sum->summing->arena, &sum->late_rows, (struct late_row){.next = *first})) {
        *first = number;
        sum->row_count++;
    }
    return number < sum->late_rows.count ? &sum->late_rows.items[number].count : NULL;
}

static void add_rows(const struct adder *adder, size_t number, const struct content_row *rows,
                     size_t count)
{
    struct sample_sum *sum = adder->sum;
    struct summed_body *body = &sum->bodies.items[number];
    if (!body->rows) {
        begin_rows(adder, body, rows, count);
    }
    for (size_t i = 0, likely = 0; body->rows && i < count; i++) {
        const struct row_key key = key_of_row(adder, &rows[i]);
        struct summed_row *row =
            likely < body->row_count && memcmp(&body->rows[likely].key, &key, sizeof key) == 0
                ? &body->rows[likely]
                : bsearch(&key, body->rows, body->row_count, sizeof *row, compare_row_keys);
        likely = row ? (size_t)(row - body->rows) + 1 : likely;
        uint64_t *total = row ? &row->count : late_count_of(sum, (struct late_key){number, key});
        add_saturating(&sum->summing->input_total, rows[i].count);
        if (total) {
            add_count(adder, total, rows[i].count);
        }
    }
}

/* Names come in no order, so they are fetched some bodies before their turn. */
static inline __attribute__((always_inline)) void foresee_names(const struct adder *adder,
                                                                size_t position)
{
    const struct sample_content *content = adder->content;
    if (position < content->bodies.count) {
        __builtin_prefetch(&adder->names[content->bodies.items[position].name]);
        for (size_t i = content->first_rows[position]; i < content->first_rows[position + 1]; i++) {
            __builtin_prefetch(&adder->names[content->rows.items[i].name]);
        }
    }
}

static void add_content(struct adder *adder, bool has_plain_names)
{
    struct sample_sum *sum = adder->sum;
    const struct sample_content *content = adder->content;
    const struct budget *budget = sum->summing->arena->budget;
    for (size_t i = 0, likely = 0; i < content->names.count; likely = adder->names[i++] + 1) {
        adder->names[i] = intern_likely(&sum->names, likely, content->names.items[i].data,
                                        content->names.items[i].size);
    }
    for (size_t i = 0; i < content->bodies.count && !budget->exhausted; i++) {
        const struct content_body *body = &content->bodies.items[i];
        if (body->depth == 0 && has_plain_names) {
            adder->function = content->names.items[body->name];
        }
        foresee_names(adder, i + PREFETCH_DISTANCE / 2);
        const size_t number = add_body(adder, body);
        adder->open_bodies[body->depth] = number;
        const size_t first = content->first_rows[i];
        if (number != NO_INDEX && first < content->first_rows[i + 1]) {
            add_rows(adder, number, &content->rows.items[first],
                     content->first_rows[i + 1] - first);
        }
    }
}

bool sample_sum_add(struct sample_sum *sum, struct context *context,
                    const struct sample_model *model, const bool *outvoted, uint64_t weight)
{
    struct sample_content content;
    if (!sample_content_of(context, model, &content)) {
        return false;
    }
    uint64_t deepest = 0;
    uint64_t largest = 0;
    for (size_t i = 0; i < content.rows.count; i++) {
        keep_larger(&largest, content.rows.items[i].count);
    }
    for (size_t i = 0; i < content.bodies.count; i++) {
        keep_larger(&largest, content.bodies.items[i].total);
        keep_larger(&largest, content.bodies.items[i].head);
        keep_larger(&deepest, content.bodies.items[i].depth + 1);
        keep_larger(&deepest, content.bodies.items[i].context.count);
    }
    struct adder adder = {
        .sum = sum,
        .content = &content,
        .weight = weight,
        .outvoted = outvoted,
        .names = arena_alloc(context->arena, content.names.count, sizeof *adder.names),
        .open_bodies = arena_alloc(context->arena, deepest, sizeof *adder.open_bodies),
        .frames = arena_alloc(context->arena, deepest, sizeof *adder.frames),
        .first_new_body = sum->bodies.count,
    };
    if (!adder.names || !adder.open_bodies || !adder.frames ||
        !expect_real_count(context, largest)) {
        return false;
    }
    add_content(&adder, !model->tables.hashed);
    sum->flags |= model->flags;
    sum->has_unique_suffix |= model->has_unique_suffix;
    for (size_t i = 0; i < model->ext.symbols.count; i++) {
        intern_copy(&sum->symbols, model->ext.symbols.items[i].data,
                    model->ext.symbols.items[i].size);
    }
    for (size_t i = 0; i < model->ext.sections.count; i++) {
        if (model->ext.sections.items[i].unknown.size > 0) {
            note_left_out(sum->summing, "sections of an unknown type", (struct bytes){0});
        }
    }
    return true;
}

static struct sample_frames context_at(const struct sample_sum *sum, size_t id)
{
    const struct bytes stored = sum->contexts.strings.items[id];
    return (struct sample_frames){(const void *)stored.data,
                                  stored.size / sizeof(struct sample_frame)};
}

static const struct sample_body_key *key_at(const struct sample_sum *sum, size_t number)
{
    return (const void *)sum->body_keys.strings.items[number].data;
}

static void load_row(struct summed_row row, size_t depth, struct arena *arena,
                     struct sample_tree *tree)
{
    (void)LIST_PUSH(arena, &tree->nodes,
                    (struct sample_node){.kind = (enum sample_kind)row.key.kind,
                                         .depth = depth,
                                         .location = row.key.location,
                                         .name = (size_t)row.key.name,
                                         .value = row.count});
}

static void load_body(const struct sample_sum *sum, size_t number, struct arena *arena,
                      struct sample_tree *tree)
{
    const struct summed_body *body = &sum->bodies.items[number];
    const struct sample_body_key *key = key_at(sum, number);
    const size_t depth = body->depth;
    const bool goes_by_frame = depth == 0 && !(sum->flags & SAMPLE_CONTEXTS);
    struct sample_node nodes[] = {
        {.kind = depth == 0 ? SAMPLE_FUNCTION : SAMPLE_INLINEE,
         .depth = depth,
         .location = key->location,
         .name = (size_t)(goes_by_frame ? context_at(sum, (size_t)key->id).items[0].name : key->id),
         .value = body->total},
        {.kind = SAMPLE_CHECKSUM, .depth = depth, .value = body->checksum},
        {.kind = SAMPLE_ATTRIBUTES, .depth = depth, .value = body->attributes},
    };
    if (depth == 0) {
        nodes[0].head = body->head;
    }
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        (void)((i > 0 && nodes[i].value == 0) || LIST_PUSH(arena, &tree->nodes, nodes[i]));
    }
    for (size_t i = 0; i < body->row_count; i++) {
        load_row(body->rows[i], depth, arena, tree);
    }
    for (size_t i = body->first_late_row; i != NO_INDEX; i = sum->late_rows.items[i].next) {
        const struct late_key *late = (const void *)sum->late_keys.strings.items[i].data;
        load_row((struct summed_row){late->row, sum->late_rows.items[i].count}, depth, arena, tree);
    }
}

/* Each body before its inlinees. NO_INDEX after the function's last. */
static size_t next_body(const struct sample_sum *sum, size_t number)
{
    const struct summed_body *bodies = sum->bodies.items;
    if (bodies[number].first_inlinee != NO_INDEX) {
        return bodies[number].first_inlinee;
    }
    while (bodies[number].next_sibling == NO_INDEX && bodies[number].depth > 0) {
        number = (size_t)key_at(sum, number)->parent;
    }
    return bodies[number].next_sibling;
}

bool sample_sum_load(const struct sample_sum *sum, struct context *context,
                     struct sample_model *model)
{
    struct arena *arena = context->arena;
    const bool has_contexts = (sum->flags & SAMPLE_CONTEXTS) != 0;
    model->flags = sum->flags;
    model->has_unique_suffix = sum->has_unique_suffix;
    model->tables.hashed = (sum->flags & SAMPLE_HASHED_NAMES) != 0;
    model->tables.key_form = has_contexts ? KEY_IS_CONTEXT_INDEX : KEY_IS_NAME;
    for (size_t i = 0; i < sum->names.strings.count; i++) {
        (void)LIST_PUSH(arena, &model->tables.names, sum->names.strings.items[i]);
    }
    for (size_t i = 0; has_contexts && i < sum->contexts.strings.count; i++) {
        (void)LIST_PUSH(arena, &model->tables.contexts, context_at(sum, i));
    }
    for (size_t i = 0; i < sum->symbols.strings.count; i++) {
        (void)LIST_PUSH(arena, &model->ext.symbols, sum->symbols.strings.items[i]);
    }
    LIST_RESERVE(arena, &model->profiles.nodes, sum->bodies.count + sum->row_count);
    for (size_t first = 0; first < sum->bodies.count; first++) {
        for (size_t number = first; sum->bodies.items[first].depth == 0 && number != NO_INDEX;
             number = next_body(sum, number)) {
            load_body(sum, number, arena, &model->profiles);
        }
    }
    return !context->budget->exhausted;
}
