/* Tells the container of a file, and finds the objects in it. */
#include "codecs/object/container.h"

const struct container *container_at(size_t index)
{
    static const struct container *const containers[] = {
        &elf_container,  &mach_o_container,  &universal_container, &coff_container,
        &wasm_container, &archive_container, &covmapping_container};
    return index < COUNT_OF(containers) ? containers[index] : NULL;
}

const struct container *detect_container(struct bytes start)
{
    const struct container *container = NULL;
    for (size_t i = 0; (container = container_at(i)) != NULL; i++) {
        if (container->detect ? container->detect(start)
                              : bytes_start_with(start, bytes_of_string(container->magic))) {
            break;
        }
    }
    return container;
}

const char *container_name(const struct container *container)
{
    static const char *const names[] = {
        [CONTAINER_ELF] = "elf",         [CONTAINER_MACH_O] = "mach-o",
        [CONTAINER_COFF] = "coff",       [CONTAINER_WASM] = "wasm",
        [CONTAINER_ARCHIVE] = "archive", [CONTAINER_COVMAPPING] = "covmapping"};
    return names[container->kind];
}

/* Leaves a member without a container unless it is one that `outer` can hold. Only a universal file
 * holds archives, so the nesting ends there. */
static bool detect_member(struct context *context, const struct container *outer,
                          struct object *member)
{
    enum { ENOUGH = 64 };
    struct reader start;
    if (!object_take_some(context, member, 0, ENOUGH, &start)) {
        return false;
    }
    const struct container *inner = detect_container(reader_bytes(start));
    const bool is_held =
        inner && inner != &covmapping_container &&
        (inner->open || (outer == &universal_container && inner == &archive_container));
    member->container = is_held ? inner : NULL;
    return true;
}

static bool queue_members(struct context *context, struct object outer, object_list *queue)
{
    size_t next = queue->count;
    bool sound = outer.container->list_members(context, &outer, queue);
    for (; sound && next < queue->count; next++) {
        sound = detect_member(context, outer.container, &queue->items[next]);
    }
    return sound;
}

bool object_file_open(struct context *context, const struct container *container,
                      struct object_file *file)
{
    *file = (struct object_file){.container = container};
    object_list queue = {0};
    bool sound = LIST_PUSH(context->arena, &queue,
                           (struct object){.container = container, .size = context->input->size});
    for (size_t i = 0; sound && i < queue.count; i++) {
        struct object object = queue.items[i];
        const struct object_slice slice = {object.architecture, object.start, object.size};
        if (slice.architecture && !LIST_PUSH(context->kept, &file->slices, slice)) {
            return false;
        }
        now_at(context, 0, "header");
        if (!object.container) {
            file->has_other_members = true;
        } else if (object.container->list_members) {
            sound = queue_members(context, object, &queue);
        } else {
            sound = object.container->open(context, &object) &&
                    LIST_PUSH(context->kept, &file->objects, object);
        }
    }
    return sound;
}
