#include "codecs/probe/content.h"

static int compare_functions(const void *left, const void *right)
{
    const struct probed_name *a = left;
    const struct probed_name *b = right;
    if (a->guid != b->guid) {
        return compare_u64(a->guid, b->guid);
    }
    return a->checksum != b->checksum ? compare_u64(a->checksum, b->checksum)
                                      : bytes_compare(a->name, b->name);
}

static void list_functions(struct arena *arena, const struct probe_model *model,
                           struct probe_content *content)
{
    for (size_t i = 0; i < model->descriptors.count; i++) {
        const struct descriptor *stored = &model->descriptors.items[i];
        (void)LIST_PUSH(arena, &content->functions,
                        (struct probed_name){stored->guid, stored->checksum, stored->name});
    }
    LIST_SORT(&content->functions, compare_functions);
    struct probed_name *functions = content->functions.items;
    size_t kept = 0;
    for (size_t i = 0; i < content->functions.count; i++) {
        if (kept == 0 || compare_functions(&functions[kept - 1], &functions[i]) != 0) {
            functions[kept++] = functions[i];
        }
    }
    content->functions.count = kept;
}

bool probe_content_of(struct arena *arena, const struct probe_model *model,
                      struct probe_content *content)
{
    *content = (struct probe_content){0};
    list_functions(arena, model, content);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const struct model_node *stored = &model->nodes.items[i];
        (void)LIST_PUSH(arena, &content->contexts,
                        (struct inline_context){stored->node.guid, stored->parent,
                                                (uint32_t)stored->node.call_site.value});
        for (size_t n = 0; n < stored->node.probe_count.value; n++) {
            const struct probe *probe = &model->probes.items[stored->first_probe + n];
            const struct placed_probe placed = {i, (uint32_t)probe->index.value,
                                                (uint32_t)probe->discriminator.value,
                                                probe->kind & PROBE_TYPE_MASK, probe->address};
            /* From 16 on, LLVM passes over a dangling probe as it does over a sentinel. */
            if (!(probe->kind & PROBE_SENTINEL)) {
                (void)LIST_PUSH(arena, &content->probes, placed);
            }
        }
    }
    return !arena->budget->exhausted;
}
