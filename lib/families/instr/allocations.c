/* Lists the functions of a MemProf profile that allocate. Each has a counter for each of its
 * allocation contexts: the bytes allocated there. */
#include "lib/families/function_list.h"
#include "lib/families/instr/combined.h"

/* The sites that one record has for a context. */
struct copies {
    const struct memprof_record *record;
    uint64_t listed_bytes; /* with the repeats of times_listed */
    uint64_t bytes;
};

struct context_lister {
    struct context *context;
    const struct memprof_content *content;
    struct function_list *list;
    const uint64_t *keys; /* by node */
    struct key_map by_key;
    LIST(struct copies) latest; /* for each context of the list */
};

/* For each node, a hash of the places from there to the root. Inlining does not change it. */
static const uint64_t *keys_of_nodes(struct arena *arena, const struct memprof_content *content)
{
    uint64_t *keys = arena_alloc(arena, content->nodes.count, sizeof *keys);
    for (size_t i = content->nodes.count; keys && i-- > 0;) {
        const struct stack_node *node = &content->nodes.items[i];
        const struct frame *frame = &content->frames.items[node->frame];
        const uint64_t callers = node->caller != NO_INDEX ? keys[node->caller] : 0;
        keys[i] = scatter_widely(scatter_widely(callers, 1) ^ frame->guid, 2) ^
                  ((uint64_t)frame->line_offset << 32 | frame->column);
    }
    return keys;
}

/* A function that is inlined into itself has the allocation once for each of its frames. */
static uint64_t times_listed(const struct context_lister *lister,
                             const struct memprof_record *record, const struct site *site)
{
    const struct memprof_content *content = lister->content;
    uint64_t times = 0;
    size_t node = content->stacks.items[site->stack].leaf;
    while (node != NO_INDEX && spend_work(lister->context, 1)) {
        const struct frame *frame = &content->frames.items[content->nodes.items[node].frame];
        times += frame->guid == record->guid;
        node = frame->is_inline ? content->nodes.items[node].caller : NO_INDEX;
    }
    return times > 0 ? times : 1;
}

/* Every function that is inlined at an allocation has a site for it, but it counts once. Returns
 * the bytes that the site adds to its function. */
static uint64_t list_context(struct context_lister *lister, const struct memprof_record *record,
                             const struct site *site)
{
    struct function_list *list = lister->list;
    const size_t leaf = lister->content->stacks.items[site->stack].leaf;
    const struct listed_context fresh = {.key = leaf != NO_INDEX ? lister->keys[leaf] : 0};
    const size_t index = key_map_add(&lister->by_key, fresh.key, list->contexts.count);
    if (index == NO_INDEX ||
        (index == list->contexts.count &&
         !(LIST_PUSH(lister->context->arena, &lister->latest, (struct copies){0}) &&
           LIST_PUSH(lister->context->kept, &list->contexts, fresh)))) {
        return 0;
    }
    struct copies *copies = &lister->latest.items[index];
    if (copies->record != record) {
        *copies = (struct copies){.record = record};
    }
    const uint64_t before = copies->bytes;
    add_saturating(&copies->listed_bytes, site->mib->value[PROFCHECK_MIB_TOTAL_SIZE]);
    keep_larger(&copies->bytes, copies->listed_bytes / times_listed(lister, record, site));
    keep_larger(&list->contexts.items[index].count, copies->bytes);
    return copies->bytes - before;
}

static void list_function(struct context_lister *lister, const struct memprof_record *record,
                          struct binary_names *names)
{
    struct context *context = lister->context;
    uint64_t *bytes = arena_alloc(context->kept, record->alloc_count, sizeof *bytes);
    struct profcheck_function shown = {.name = printable_guid(names, record->guid),
                                       .guid = record->guid,
                                       .counters = bytes,
                                       .counter_count = record->alloc_count};
    for (size_t i = 0; i < record->alloc_count && !context->budget->exhausted; i++) {
        bytes[i] = list_context(lister, record, site_of(lister->content, record, i));
        add_saturating(&shown.total, bytes[i]);
    }
    shown.hotness = shown.total;
    (void)LIST_PUSH(context->kept, &lister->list->functions,
                    (struct listed_function){.shown = shown, .id = record->guid, .ran = true});
}

void list_allocating_functions(struct context *context, const struct memprof_content *content,
                               struct binary_names *names, struct function_list *list)
{
    struct context_lister lister = {.context = context,
                                    .content = content,
                                    .list = list,
                                    .keys = keys_of_nodes(context->arena, content),
                                    .by_key = key_map_in(context->arena, context->hash_seed)};
    list->unit = "allocated bytes";
    list->are_allocations = true;
    list->is_by_context = true;
    for (size_t i = 0; i < content->records.count && !context->budget->exhausted; i++) {
        if (content->records.items[i].alloc_count > 0) {
            list_function(&lister, &content->records.items[i], names);
        }
    }
}
