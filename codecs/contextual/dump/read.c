#include "codecs/contextual/dump/dump.h"

/* The keys of a flat profile are the first two of those of a context. */
enum { GUID, COUNTERS, TOTAL, UNHANDLED, CALLER, CALL_SITE, FIELD_COUNT };
static const char *const keys[FIELD_COUNT] = {"guid",       "counters", "?total_entry_count",
                                              "?unhandled", "?caller",  "?call_site"};

/* NULL after a fault. The next node may move it. */
static struct contextual_node *load_node(struct contextual_model *model, enum contextual_role role,
                                         size_t parent, const struct dump_value fields[static 2])
{
    struct context *context = fields[GUID].context;
    const size_t index = dump_failed(context) ? NO_INDEX
                                              : contextual_add_node(context, model, role, parent,
                                                                    fields[GUID].bytes.offset);
    if (index == NO_INDEX) {
        return NULL;
    }
    struct contextual_node *node = &model->nodes.items[index];
    node->guid = dump_number(fields[GUID], UINT64_MAX);
    node->counters = dump_numbers(fields[COUNTERS], UINT64_MAX);
    return node;
}

static void load_flats(struct dump_value value, struct contextual_model *model, size_t root)
{
    const bool is_unhandled = root != NO_INDEX;
    struct dump_value item;
    struct dump_value fields[TOTAL];
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, is_unhandled ? 1 : 0, &item) &&
         dump_fields(item, keys, COUNT_OF(fields), fields);) {
        load_node(model, is_unhandled ? ROLE_UNHANDLED : ROLE_FLAT, root, fields);
    }
}

static void load_root(const struct dump_value fields[static FIELD_COUNT],
                      struct contextual_model *model)
{
    struct contextual_node *node = load_node(model, ROLE_ROOT, NO_INDEX, fields);
    if (node) {
        node->total_entry_count =
            dump_has(fields[TOTAL]) ? dump_number(fields[TOTAL], UINT64_MAX) : entry_count_of(node);
        load_flats(fields[UNHANDLED], model, model->nodes.count - 1);
    }
}

static void load_contexts(struct dump_value value, struct contextual_model *model)
{
    struct context *context = value.context;
    LIST(size_t) nodes = {0}; /* of the contexts so far */
    struct dump_value item;
    struct dump_value fields[FIELD_COUNT];
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, 0, &item) && DUMP_FIELDS(item, keys, fields);) {
        const size_t index = model->nodes.count;
        if (!dump_has(fields[CALLER]) && !dump_has(fields[CALL_SITE])) {
            load_root(fields, model);
        } else if (!dump_has(fields[CALLER]) || !dump_has(fields[CALL_SITE]) ||
                   dump_has(fields[TOTAL]) || dump_has(fields[UNHANDLED])) {
            dump_refuse(item, "a root, or a context with just a \"caller\" and a \"call_site\"");
        } else {
            const size_t caller = dump_index(fields[CALLER], nodes.count);
            struct contextual_node *node =
                caller < nodes.count ? load_node(model, ROLE_CALLEE, nodes.items[caller], fields)
                                     : NULL;
            if (node && !contextual_set_call_site(
                            context, node, (uint32_t)dump_number(fields[CALL_SITE], UINT32_MAX))) {
                return;
            }
        }
        (void)LIST_PUSH(context->arena, &nodes, index);
    }
}

enum contextual_form contextual_form_of_dump(struct dump_parts dump)
{
    const struct dump_value value = dump_field(dump.layout, "first_writer");
    const uint64_t form = dump_has(value) ? dump_number(value, FORM_OF_21) : FORM_OF_21;
    if (form < FORM_OF_19) {
        dump_refuse(value, "19, 20 or 21");
        return FORM_OF_21;
    }
    return (enum contextual_form)form;
}

void contextual_load_dump(struct dump_parts dump, struct contextual_model *model)
{
    static const char *const content_keys[] = {"family", "contexts", "flat"};
    struct dump_value fields[COUNT_OF(content_keys)];
    if (DUMP_FIELDS(dump.content, content_keys, fields)) {
        load_contexts(fields[1], model);
        load_flats(fields[2], model, NO_INDEX);
    }
    now_at(dump.content.context, 0, "layout");
    model->form = contextual_form_of_dump(dump);
}
