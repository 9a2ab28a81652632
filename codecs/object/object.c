/* Reads the parts of an object, through its container. */
#include "codecs/digest/name_hash.h"
#include "codecs/object/container.h"

static bool lies_inside(const struct object *object, uint64_t offset, uint64_t size)
{
    return size == 0 || (offset <= object->size && size <= object->size - offset);
}

bool object_expect_range(struct context *context, const struct object *object,
                         struct file_range range)
{
    if (lies_inside(object, range.offset, range.size)) {
        return true;
    }
    const uint64_t present = range.offset < object->size ? object->size - range.offset : 0;
    if (object->start == 0) {
        report(context, RULE_TRUNCATED, range.stated_at,
               "the file ends in the %s: %" PRIu64 " bytes present, %" PRIu64 " needed", range.name,
               present, range.size);
    } else {
        report(context, RULE_OBJECT_MEMBER, range.stated_at,
               "the member at offset %" PRIu64 " ends in the %s: %" PRIu64
               " bytes present, %" PRIu64 " needed",
               object->start, range.name, present, range.size);
    }
    return false;
}

bool object_take_range(struct context *context, const struct object *object,
                       struct file_range range, struct reader *bytes)
{
    if (!object_expect_range(context, object, range)) {
        return false;
    }
    range.offset = object->start + (range.offset <= object->size ? range.offset : 0);
    if (!take_range(context, range, bytes)) {
        return false;
    }
    bytes->offset = range.offset;
    bytes->big_endian = object->big_endian;
    return true;
}

bool object_take_some(struct context *context, const struct object *object, uint64_t offset,
                      uint64_t size, struct reader *bytes)
{
    const uint64_t left = offset < object->size ? object->size - offset : 0;
    const struct file_range range = {.name = "header",
                                     .offset = offset,
                                     .size = size < left ? size : left,
                                     .arena = context->arena};
    return object_take_range(context, object, range, bytes);
}

bool object_adopt_sections(struct context *context, struct object *object, section_list sections)
{
    object->sections = sections.items;
    object->section_count = sections.count;
    for (size_t i = 0; i < sections.count; i++) {
        const struct object_section *section = &sections.items[i];
        const struct file_range range = {.name = "section",
                                         .offset = section->offset,
                                         .size = section->is_stored ? section->size : 0,
                                         .stated_at = section->header_offset};
        now_at_item(context, 0, "sections", i);
        if (!object_expect_range(context, object, range)) {
            return false;
        }
    }
    return true;
}

static bool take_stored(struct context *context, const struct object *object, size_t index,
                        struct arena *arena, struct reader *bytes)
{
    assert(index < object->section_count);
    const struct object_section *section = &object->sections[index];
    const struct file_range range = {"section", section->offset,
                                     section->is_stored ? section->size : 0, section->header_offset,
                                     arena};
    now_at_item(context, 0, "sections", index);
    if (section->is_stored && section->offset > object->size &&
        object->container == &elf_container) {
        report(context, RULE_ELF_SECTION_RANGE, section->header_offset,
               "a section starts at offset %" PRIu64 ", but the file has %" PRIu64 " bytes",
               section->offset, object->size);
        return false;
    }
    return object_take_range(context, object, range, bytes);
}

bool object_take_section(struct context *context, const struct object *object, size_t index,
                         struct reader *bytes)
{
    return take_stored(context, object, index, context->kept, bytes);
}

bool object_take_contents(struct context *context, const struct object *object, size_t index,
                          struct arena *arena, struct reader *bytes)
{
    const struct object_section *section = &object->sections[index];
    return take_stored(context, object, index, arena, bytes) &&
           (!section->is_compressed || !section->is_stored ||
            object->container->inflate(context, object, index, arena, bytes));
}

bool object_take_loaded(struct context *context, const struct object *object, size_t index,
                        struct arena *arena, struct reader *bytes)
{
    return object->container->take_loaded
               ? object->container->take_loaded(context, object, index, arena, bytes)
               : object_take_contents(context, object, index, arena, bytes);
}

void object_describe_section(struct context *context, const struct object *object, size_t index,
                             const char *name)
{
    const struct object_section *section = &object->sections[index];
    const uint64_t start = object->start + section->offset;
    describe_trait(context, object->pointer_size == 8 ? "64-bit" : "32-bit");
    describe_trait(context, object->big_endian ? "big-endian" : "little-endian");
    describe_trait(context, object->is_relocatable ? "object" : "linked");
    describe_section(context, name, start, start + (section->is_stored ? section->size : 0));
}

bool object_has_section(const struct object *object, struct bytes name)
{
    for (size_t i = 0; i < object->section_count; i++) {
        if (object->sections[i].is_stored && bytes_equal(object->sections[i].name, name)) {
            return true;
        }
    }
    return false;
}

bool object_add_function(struct context *context, struct object_symbols *symbols, struct bytes name,
                         struct object_symbol symbol)
{
    return spend_work(context, WORK_PER_NAME + (uint64_t)name.size) &&
           key_map_add(&symbols->functions, name_hash(name), symbols->all.count) != NO_INDEX &&
           LIST_PUSH(context->kept, &symbols->all, symbol);
}

bool object_add_prefixed_function(struct context *context, struct object_symbols *symbols,
                                  struct reader name, struct object_symbol symbol)
{
    return object_add_function(context, symbols, reader_bytes(name), symbol) &&
           (!read_if(&name, '_') ||
            object_add_function(context, symbols, reader_bytes(name), symbol));
}

bool object_take_symbols(struct context *context, const struct object *object,
                         struct object_symbols *symbols)
{
    *symbols = (struct object_symbols){.functions = key_map_in(context->kept, context->hash_seed)};
    return !object->container->take_symbols ||
           object->container->take_symbols(context, object, symbols);
}

bool object_take_relocations(struct context *context, const struct object *object,
                             const struct object_symbols *symbols, const bool *wanted,
                             struct object_relocations *relocations)
{
    *relocations =
        (struct object_relocations){.by_offset = key_map_in(context->kept, context->hash_seed)};
    return !object->is_relocatable || !object->container->take_relocations ||
           object->container->take_relocations(context, object, symbols, wanted, relocations);
}

bool object_take_identity(struct context *context, const struct object *object,
                          struct object_identity *identity)
{
    *identity = (struct object_identity){0};
    return !object->container->take_identity ||
           object->container->take_identity(context, object, identity);
}

void object_note_variable(struct object_variables variables, struct reader name, size_t section,
                          uint64_t start)
{
    for (size_t i = 0; i < variables.count; i++) {
        struct object_variable *variable = &variables.items[i];
        struct reader rest = name;
        /* Few names have a wanted one's length, which is the quickest to test. */
        if (peek_at(&name, variable->name.size) == 0 && !variable->is_defined &&
            read_literal(&rest, variable->name)) {
            *variable = (struct object_variable){variable->name, true, section, start};
        }
    }
}

void object_find_variables(struct context *context, const struct object *object,
                           struct object_variables variables)
{
    /* The symbols may be most of the file, so they are not kept. */
    struct arena tables = arena_on(context->budget);
    struct context quiet = context_fork_quietly(context, &tables);
    quiet.kept = &tables;
    if (object->container->find_variables) {
        (void)object->container->find_variables(&quiet, object, variables);
    }
    arena_clear(&tables);
}

bool object_take_variable(struct context *context, const struct object *object,
                          const struct object_variable *variable, struct reader *value)
{
    *value = (struct reader){0};
    if (!variable->is_defined) {
        return true;
    }
    const struct object_section *section = &object->sections[variable->section];
    const struct file_range range = {"variable", section->offset + variable->start, VARIABLE_SIZE,
                                     section->header_offset, context->arena};
    return !section->is_stored || section->is_compressed || section->size < VARIABLE_SIZE ||
           variable->start > section->size - VARIABLE_SIZE ||
           object_take_range(context, object, range, value);
}
