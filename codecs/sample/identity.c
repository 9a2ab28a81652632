#include "codecs/sample/identity.h"

#include "codecs/sample/spelling.h"

static_assert(sizeof(struct sample_frame) == 16 && sizeof(struct sample_body_key) == 24,
              "structures that are interned as bytes must have no padding");

bool sample_identities_init(struct context *context, const struct sample_tables *tables,
                            struct sample_identities *identities)
{
    struct arena *arena = context->arena;
    *identities = (struct sample_identities){
        .context = context,
        .tables = tables,
        .names = interner_in(context->arena, context->hash_seed),
        .functions = interner_in(context->arena, context->hash_seed),
        .name_ids = arena_alloc(arena, tables->names.count, sizeof(size_t)),
        .function_ids = arena_alloc(arena, sample_key_count(tables), sizeof(size_t)),
    };
    return identities->name_ids && identities->function_ids;
}

size_t sample_name_id(struct sample_identities *identities, struct sample_name name)
{
    if (name.index == NO_INDEX) {
        return intern(&identities->names, name.text);
    }
    size_t *known = &identities->name_ids[name.index];
    if (*known == 0) {
        *known = intern(&identities->names, identities->tables->names.items[name.index]) + 1;
    }
    return *known - 1;
}

void sample_identify_all_names(struct sample_identities *identities)
{
    const struct sample_tables *tables = identities->tables;
    intern_all(&identities->names, tables->names.items, tables->names.count, identities->name_ids);
    for (size_t i = 0; i < tables->names.count; i++) {
        identities->name_ids[i]++;
    }
}

static bool add_frame(struct sample_identities *identities, struct sample_name name,
                      struct sample_location location)
{
    const struct sample_frame frame = {sample_name_id(identities, name), location};
    return frame.name != NO_INDEX && may_nest(identities->context, identities->frames.count) &&
           LIST_PUSH(identities->context->arena, &identities->frames, frame);
}

static bool gather_frames(struct sample_identities *identities, struct sample_name key)
{
    const struct sample_tables *tables = identities->tables;
    bool added = true;
    if (tables->key_form == KEY_IS_CONTEXT_INDEX) {
        const struct sample_frames frames = tables->contexts.items[key.index];
        for (size_t i = 0; i < frames.count && added; i++) {
            const struct sample_name name = {.index = (size_t)frames.items[i].name};
            added = add_frame(identities, name, frames.items[i].location);
        }
        return added;
    }

    const struct bytes text = key.index == NO_INDEX ? key.text : tables->names.items[key.index];
    struct spelled_context spelled;
    if (tables->key_form == KEY_IS_NAME || !spelled_context_open(text, &spelled)) {
        return add_frame(identities, key, (struct sample_location){0});
    }
    for (struct spelled_frame frame; added && spelled_context_next(&spelled, &frame);) {
        added = add_frame(identities, (struct sample_name){NO_INDEX, frame.name}, frame.location);
    }
    return added;
}

static size_t identify_function(struct sample_identities *identities, struct sample_name key)
{
    identities->frames.count = 0;
    if (!gather_frames(identities, key)) {
        return NO_INDEX;
    }
    return intern_copy(&identities->functions, identities->frames.items,
                       identities->frames.count * sizeof(struct sample_frame));
}

size_t sample_function_id(struct sample_identities *identities, struct sample_name key)
{
    if (key.index == NO_INDEX) {
        return identify_function(identities, key);
    }
    size_t *known = &identities->function_ids[key.index];
    if (*known == 0) {
        *known = identify_function(identities, key) + 1;
    }
    return *known - 1;
}

struct sample_frames sample_function_frames(const struct sample_identities *identities, size_t id)
{
    const struct bytes stored = identities->functions.strings.items[id];
    return (struct sample_frames){(const void *)stored.data,
                                  stored.size / sizeof(struct sample_frame)};
}
