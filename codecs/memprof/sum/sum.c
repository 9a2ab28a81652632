#include "codecs/memprof/sum/sum.h"

#include "codecs/memprof/combine.h"
#include "codecs/memprof/stack_tree.h"

/* Keys have no padding. */
struct frame_key {
    uint64_t guid;
    uint32_t line_offset;
    uint32_t column;
    uint64_t is_inline;
};

struct context_key {
    size_t record;
    size_t leaf;
};

struct call_key {
    size_t record;
    size_t leaf;
    size_t callees;
};

void memprof_sum_init(struct memprof_sum *sum, struct summing *summing)
{
    const struct interner empty = interner_in(summing->arena, summing->hash_seed);
    *sum = (struct memprof_sum){.summing = summing,
                                .frames = empty,
                                .nodes = empty,
                                .by_guid = key_map_in(summing->arena, summing->hash_seed),
                                .context_keys = empty,
                                .callee_lists = empty,
                                .call_keys = empty};
    data_sum_init(&sum->data, summing);
}

bool memprof_sum_can_take(struct context *context, const struct memprof_content *content)
{
    enum { FULLEST_BY_CHANCE = 32 };
    size_t buckets = 1;
    while (buckets < content->records.count) {
        buckets *= 2;
    }
    uint8_t *loads = arena_alloc(context->arena, buckets, 1);
    for (size_t i = 0; loads && i < content->records.count; i++) {
        if (++loads[content->records.items[i].guid & (buckets - 1)] > FULLEST_BY_CHANCE) {
            report(
                context, RULE_MERGE_TOO_COSTLY, 0,
                "more than %d GUIDs share a bucket of the output's table, which real ones never do",
                FULLEST_BY_CHANCE);
            return false;
        }
    }
    return loads != NULL;
}

static void narrow_schema(struct memprof_sum *sum, const struct mib_schema *schema)
{
    const uint32_t shared =
        schema->present & (sum->fields_seen != 0 ? sum->schema.present : UINT32_MAX);
    const uint32_t lost_before = sum->fields_seen & ~sum->schema.present;
    sum->fields_seen |= schema->present | 1; /* there is no tag 0 */
    sum->schema = (struct mib_schema){0};
    for (unsigned tag = 1; tag <= LAST_MIB_TAG; tag++) {
        if (shared >> tag & 1) {
            schema_add(&sum->schema, tag);
        } else if ((sum->fields_seen & ~lost_before) >> tag & 1) {
            note_left_out(sum->summing, "fields of allocation sites that only some inputs have",
                          (struct bytes){0});
        }
    }
}

/* Where each of the content's nodes went. NULL when memory ran out. */
static size_t *add_nodes(struct memprof_sum *sum, const struct memprof_content *content,
                         struct arena *scratch)
{
    size_t *places = arena_alloc(scratch, content->nodes.count, sizeof *places);
    for (size_t i = content->nodes.count; places && i-- > 0;) {
        const struct stack_node *node = &content->nodes.items[i];
        const struct frame *frame = &content->frames.items[node->frame];
        const struct frame_key frame_key = {frame->guid, frame->line_offset, frame->column,
                                            frame->is_inline};
        const struct stack_node key = {intern_copy(&sum->frames, &frame_key, sizeof frame_key),
                                       node->caller != NO_INDEX ? places[node->caller] : NO_INDEX};
        places[i] = intern_copy(&sum->nodes, &key, sizeof key);
    }
    return scratch->budget->exhausted ? NULL : places;
}

/* Whether the sum lacks this call site. If so, the site gets callees that last. */
static bool is_new_call(struct memprof_sum *sum, struct summed_heap_site *site)
{
    const struct call_key key = {site->record, site->leaf,
                                 intern_copy(&sum->callee_lists, site->callees.items,
                                             site->callees.count * sizeof(uint64_t))};
    const size_t number = intern_copy(&sum->call_keys, &key, sizeof key);
    if (key.callees == NO_INDEX || number == NO_INDEX ||
        (number == sum->call_copies.count &&
         !LIST_PUSH(sum->summing->arena, &sum->call_copies, (struct call_copies){0}))) {
        return false;
    }
    struct call_copies *copies = &sum->call_copies.items[number];
    copies->in_input = copies->input == sum->summing->input_number ? copies->in_input + 1 : 1;
    copies->input = sum->summing->input_number;
    if (copies->in_input <= copies->in_sum) {
        return false;
    }
    copies->in_sum++;
    site->callees.items = site->callees.count > 0
                              ? arena_copy(sum->summing->arena, site->callees.items,
                                           site->callees.count, sizeof(uint64_t))
                              : NULL;
    return true;
}

static void add_measurements(struct memprof_sum *sum, struct mib *total, const struct mib *mib,
                             uint64_t weight)
{
    if (!add_other_run(total, mib, weight)) {
        note_saturation(sum->summing, (struct bytes){0});
    }
}

/* Makes the last copy of a context the only one, and gives its MIB. */
static struct mib *absorb_copies(struct memprof_sum *sum, const struct summed_context *context)
{
    struct summed_heap_site *last = &sum->sites.items[context->last_copy];
    while (last->earlier_copy != NO_INDEX) {
        struct summed_heap_site *copy = &sum->sites.items[last->earlier_copy];
        add_measurements(sum, last->mib, copy->mib, 1);
        copy->is_absorbed = true;
        last->earlier_copy = copy->earlier_copy;
    }
    return last->mib;
}

/* `site` still has the input's MIB. A weight stands for that many inputs. */
static void add_allocation(struct memprof_sum *sum, struct summed_heap_site site, uint64_t weight)
{
    struct arena *arena = sum->summing->arena;
    const struct mib *mib = site.mib;
    const struct context_key key = {site.record, site.leaf};
    const struct summed_context fresh = {NO_INDEX, sum->summing->input_number};
    const size_t number = intern_copy(&sum->context_keys, &key, sizeof key);
    if (number == NO_INDEX ||
        (number == sum->contexts.count && !LIST_PUSH(arena, &sum->contexts, fresh))) {
        return;
    }
    struct summed_context *context = &sum->contexts.items[number];
    if (context->first_input == fresh.first_input) {
        site.mib = arena_copy(arena, mib, 1, sizeof *mib);
        site.earlier_copy = context->last_copy;
        if (!site.mib || !LIST_PUSH(arena, &sum->sites, site)) {
            return;
        }
        context->last_copy = sum->sites.count - 1;
        weight--;
    }
    if (weight > 0) {
        add_measurements(sum, absorb_copies(sum, context), mib, weight);
    }
}

static void add_record(struct memprof_sum *sum, const struct memprof_content *content,
                       const struct memprof_record *record, const size_t *nodes, uint64_t weight)
{
    struct arena *arena = sum->summing->arena;
    const struct summed_record fresh = {record->guid, sum->summing->input_number, false};
    const size_t place = key_map_add(&sum->by_guid, record->guid, sum->records.count);
    if (place == NO_INDEX ||
        (place == sum->records.count && !LIST_PUSH(arena, &sum->records, fresh))) {
        return;
    }
    struct summed_record *summed = &sum->records.items[place];
    summed->has_several_inputs |= summed->first_input != fresh.first_input || weight > 1;
    const size_t site_count = record->alloc_count + record->call_count;
    for (size_t i = 0; i < site_count && !arena->budget->exhausted; i++) {
        const struct site *site = site_of(content, record, i);
        const struct stack *stack = &content->stacks.items[site->stack];
        struct summed_heap_site added = {
            .record = place,
            .leaf = stack->leaf != NO_INDEX ? nodes[stack->leaf] : NO_INDEX,
            .length = stack->length,
            .mib = site->mib,
            .callees = site->callees,
        };
        if (site->mib) {
            add_allocation(sum, added, weight);
        } else if (is_new_call(sum, &added)) {
            (void)LIST_PUSH(arena, &sum->sites, added);
        }
    }
}

void memprof_sum_add(struct memprof_sum *sum, const struct memprof_content *content,
                     uint64_t weight)
{
    /* Not the input's own arena, whose failure must not leave half of it added. */
    struct arena scratch = arena_on(sum->summing->arena->budget);
    const size_t *nodes = add_nodes(sum, content, &scratch);
    bool has_allocations = false;
    for (size_t i = 0; nodes && i < content->records.count && !scratch.budget->exhausted; i++) {
        add_record(sum, content, &content->records.items[i], nodes, weight);
        has_allocations |= content->records.items[i].alloc_count > 0;
    }
    for (size_t i = 0; i < content->sites.count; i++) {
        const struct mib *mib = content->sites.items[i].mib;
        add_saturating(&sum->summing->input_total, mib ? mib->value[PROFCHECK_MIB_ALLOC_COUNT] : 0);
    }
    arena_clear(&scratch);
    if (has_allocations) {
        narrow_schema(sum, &content->schema);
    }
    data_sum_add(&sum->data, &content->data, weight);
}

/* In a content, a caller comes after its callee. */
static size_t reversed(const struct memprof_sum *sum, size_t node)
{
    return node != NO_INDEX ? sum->nodes.strings.count - 1 - node : NO_INDEX;
}

static void load_stacks(const struct memprof_sum *sum, struct memprof_content *content)
{
    for (size_t i = 0; i < sum->frames.strings.count; i++) {
        const struct frame_key *key = (const void *)sum->frames.strings.items[i].data;
        (void)LIST_PUSH(
            content->arena, &content->frames,
            (struct frame){key->guid, key->line_offset, key->column, (uint8_t)key->is_inline});
    }
    for (size_t i = sum->nodes.strings.count; i-- > 0;) {
        const struct stack_node *key = (const void *)sum->nodes.strings.items[i].data;
        (void)LIST_PUSH(content->arena, &content->nodes,
                        (struct stack_node){key->frame, reversed(sum, key->caller)});
    }
}

/* Each site gets a stack of its own, with its index. */
static void load_site(const struct memprof_sum *sum, const struct summed_heap_site *summed,
                      struct memprof_content *content)
{
    struct site site = {
        .stack = add_stack(content, (struct stack){reversed(sum, summed->leaf), summed->length}),
        .mib = summed->mib ? arena_alloc(content->arena, 1, sizeof *site.mib) : NULL,
        .callees = summed->callees,
    };
    for (size_t i = 0; site.mib && i < sum->schema.count; i++) {
        site.mib->value[sum->schema.tags[i]] = summed->mib->value[sum->schema.tags[i]];
    }
    if (site.mib) {
        narrow_mib(site.mib);
    }
    (void)LIST_PUSH(content->arena, &content->sites, site);
}

struct sorted_site {
    size_t record;
    size_t rank;
    struct site site;
};

static int compare_sites(const void *left, const void *right)
{
    const struct sorted_site *a = left;
    const struct sorted_site *b = right;
    int order = compare_u64(a->record, b->record);
    order = order != 0 ? order : compare_u64(!a->site.mib, !b->site.mib);
    order = order != 0 ? order : compare_u64(a->rank, b->rank);
    for (size_t tag = 0; order == 0 && a->site.mib && b->site.mib && tag < MIB_TAG_LIMIT; tag++) {
        order = compare_u64(a->site.mib->value[tag], b->site.mib->value[tag]);
    }
    order = order != 0 ? order : compare_u64(a->site.callees.count, b->site.callees.count);
    for (size_t i = 0; order == 0 && i < a->site.callees.count; i++) {
        order = compare_u64(a->site.callees.items[i], b->site.callees.items[i]);
    }
    return order;
}

/* A record from one input keeps the order of its sites. In the others the sites themselves decide,
 * so that the order of the inputs does not. */
static bool group_sites(const struct memprof_sum *sum, struct memprof_content *content)
{
    const size_t count = content->sites.count;
    struct sorted_site *sorted = arena_alloc(content->arena, count, sizeof *sorted);
    struct stack_tree tree;
    if (!sorted || !stack_tree_of(content, &tree)) {
        return false;
    }
    const struct summed_heap_site *summed = sum->sites.items;
    for (size_t i = 0; i < count; i++, summed++) {
        while (summed->is_absorbed) {
            summed++;
        }
        const size_t record = summed->record;
        const struct site *site = &content->sites.items[i];
        const bool is_mixed = sum->records.items[record].has_several_inputs;
        sorted[i] =
            (struct sorted_site){record, is_mixed ? leaf_in_tree(content, &tree, site) : i, *site};
    }
    sort_items(sorted, count, sizeof *sorted, compare_sites);
    for (size_t i = count; i-- > 0;) {
        struct memprof_record *record = &content->records.items[sorted[i].record];
        content->sites.items[i] = sorted[i].site;
        record->first_site = i;
        ++*(sorted[i].site.mib ? &record->alloc_count : &record->call_count);
    }
    return true;
}

bool memprof_sum_load(const struct memprof_sum *sum, struct memprof_content *content)
{
    content->schema = sum->schema;
    load_stacks(sum, content);
    for (size_t i = 0; i < sum->records.count; i++) {
        (void)LIST_PUSH(content->arena, &content->records,
                        (struct memprof_record){.guid = sum->records.items[i].guid});
    }
    for (size_t i = 0; i < sum->sites.count; i++) {
        if (!sum->sites.items[i].is_absorbed) {
            load_site(sum, &sum->sites.items[i], content);
        }
    }
    data_sum_load(&sum->data, content->arena, &content->data);
    return !content->arena->budget->exhausted && group_sites(sum, content);
}
