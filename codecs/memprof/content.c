#include "codecs/memprof/content.h"

bool extend_stack(struct memprof_content *content, struct stack *stack, size_t frame)
{
    const size_t index = content->nodes.count;
    if (!LIST_PUSH(content->arena, &content->nodes, (struct stack_node){frame, NO_INDEX})) {
        return false;
    }
    if (stack->length == 0) {
        stack->leaf = index;
    } else {
        content->nodes.items[index - 1].caller = index;
    }
    stack->length++;
    return true;
}

size_t add_stack(struct memprof_content *content, struct stack stack)
{
    return LIST_PUSH(content->arena, &content->stacks, stack) ? content->stacks.count - 1
                                                              : NO_INDEX;
}
