#include "codecs/object/object.h"

#include "codecs/object/elf/elf.h"

const struct container *container_at(size_t index)
{
    static const struct container *const containers[] = {&elf_container};
    return index < COUNT_OF(containers) ? containers[index] : NULL;
}

const struct container *detect_container(struct bytes start)
{
    const struct container *container = NULL;
    for (size_t i = 0; (container = container_at(i)) != NULL; i++) {
        if (bytes_start_with(start, bytes_of_string(container->magic))) {
            break;
        }
    }
    return container;
}

bool object_open(struct context *context, const struct container *container, struct object *object)
{
    *object = (struct object){.container = container};
    now_at(context, 0, "header");
    return container->open(context, object);
}

bool object_take_range(struct context *context, const struct object *object,
                       struct file_range range, struct reader *bytes)
{
    if (!take_range(context, range, bytes)) {
        return false;
    }
    bytes->big_endian = object->big_endian;
    return true;
}

bool object_take_section(struct context *context, const struct object *object, size_t index,
                         struct reader *bytes)
{
    assert(index < object->section_count);
    const struct object_section *section = &object->sections[index];
    const struct file_range range = {
        "section", section->offset, section->is_stored ? section->size : 0, section->header_offset};
    now_at_item(context, 0, "sections", index);
    if (section->is_stored && section->offset > context->input->size) {
        report(context, RULE_ELF_SECTION_RANGE, section->header_offset,
               "a section starts at offset %ju, but the file has %ju bytes", section->offset,
               context->input->size);
        return false;
    }
    return object_take_range(context, object, range, bytes);
}

bool object_read_symbols(struct context *context, const struct object *object,
                         struct object_symbols *symbols)
{
    *symbols = (struct object_symbols){.functions = key_map_in(context->kept, context->hash_seed)};
    return object->container->read_symbols(context, object, symbols);
}

bool object_read_relocations(struct context *context, const struct object *object,
                             const struct object_symbols *symbols, const bool *wanted,
                             struct object_relocations *relocations)
{
    *relocations =
        (struct object_relocations){.by_offset = key_map_in(context->kept, context->hash_seed)};
    return !object->is_relocatable ||
           object->container->read_relocations(context, object, symbols, wanted, relocations);
}

bool object_read_identity(struct context *context, const struct object *object,
                          struct object_identity *identity)
{
    *identity = (struct object_identity){0};
    return object->container->read_identity(context, object, identity);
}
