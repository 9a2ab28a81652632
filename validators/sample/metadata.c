#include "validators/sample/metadata.h"

#include "validators/sample/item_totals.h"

static struct sample_body_key key_of(struct metadata_index *index, const struct sample_item *body)
{
    if (body->kind == SAMPLE_FUNCTION) {
        return (struct sample_body_key){.parent = NO_INDEX,
                                        .id = sample_function_id(index->identities, body->name)};
    }
    return (struct sample_body_key){index->open.items[body->depth - 1],
                                    sample_name_id(index->identities, body->name), body->location};
}

static void open_entry(struct metadata_index *index, size_t depth, size_t number)
{
    index->open.count = depth;
    (void)LIST_PUSH(index->context->arena, &index->open, number);
}

static void add_entry(struct metadata_index *index, const struct sample_item *body)
{
    const struct sample_body_key key = key_of(index, body);
    const size_t number = intern_copy(&index->keys, &key, sizeof key);
    const bool is_function = body->kind == SAMPLE_FUNCTION;
    index->function_count += is_function;
    if (number == index->entries.count) {
        const struct metadata_entry entry = {
            .offset = body->offset,
            .function_index = index->function_count - 1,
            .function_key =
                is_function ? body->name.index : index->entries.items[key.parent].function_key,
            .parent = (size_t)key.parent,
        };
        (void)LIST_PUSH(index->context->arena, &index->entries, entry);
    } else if (is_function) {
        report(index->context, RULE_SAMPLE_METADATA, body->offset,
               "this is the function's second entry");
    }
    open_entry(index, body->depth, number);
}

static void take_item(void *state, const struct sample_item *item)
{
    struct metadata_index *index = state;
    if (sample_is_body(item->kind)) {
        charge_expansion(index->context,
                         EXPANSION_OF_FRAME +
                             name_expansion(index->context, index->identities->tables, item));
        add_entry(index, item);
    } else if (item->kind == SAMPLE_ATTRIBUTES) {
        index->has_attributes |= item->value != 0;
        index->entries.items[index->open.items[item->depth]].is_duplicated =
            (item->value & SAMPLE_DUPLICATED_INTO_BASE) != 0;
    }
}

bool index_metadata(struct metadata_index *index, struct fields fields,
                    struct sample_metadata_geometry geometry)
{
    return take_sample_metadata(&fields, index->identities->tables, geometry,
                                (struct sample_sink){take_item, index});
}

const struct metadata_entry *match_metadata(struct metadata_index *index,
                                            const struct sample_item *body)
{
    size_t number = NO_INDEX;
    if (body->depth == 0 || index->open.items[body->depth - 1] != NO_INDEX) {
        const struct sample_body_key key = key_of(index, body);
        number = interner_find(&index->keys, &key, sizeof key);
    }
    open_entry(index, body->depth, number);
    if (number == NO_INDEX) {
        return NULL;
    }
    index->entries.items[number].has_profile = true;
    return &index->entries.items[number];
}

void report_unmatched_metadata(const struct metadata_index *index)
{
    struct context *context = index->context;
    const struct metadata_entry *entries = index->entries.items;
    for (size_t i = 0; i < index->entries.count; i++) {
        const bool is_function = entries[i].parent == NO_INDEX;
        if (!entries[i].has_profile && (is_function || entries[entries[i].parent].has_profile)) {
            now_at_item(context, 0, "metadata", entries[i].function_index);
            now_in_sample_function(context, index->identities->tables, entries[i].function_key);
            report(context, RULE_SAMPLE_METADATA, entries[i].offset,
                   "there is metadata, but no profile, for %s",
                   is_function ? "the function" : "an inlinee");
        }
    }
}
