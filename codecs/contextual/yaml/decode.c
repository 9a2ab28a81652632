#include "codecs/contextual/features.h"
#include "codecs/contextual/yaml/file.h"
#include "codecs/fields/yaml.h"

/* Each kind of node has the keys up to one of these. */
enum { KEY_GUID, KEY_COUNTERS, KEY_CALL_SITES, KEY_TOTAL, KEY_UNHANDLED };

static const char *const flat_keys[] = {"Guid", "Counters", NULL};
static const char *const callee_keys[] = {"Guid", "Counters", "Callsites", NULL};
static const char *const root_keys[] = {"Guid",      "Counters", "Callsites", "TotalRootEntryCount",
                                        "Unhandled", NULL};

/* A node whose mapping is being read. */
struct open_node {
    size_t index;
    struct yaml_mapping mapping;
    uint32_t call_site; /* how far its call sites have been read */
};

struct decoder {
    struct yaml_reader yaml;
    struct context *context;
    struct contextual_model *model;
    LIST(struct open_node) open;
    LIST(uint64_t) counters;
};

static struct open_node *innermost(struct decoder *decoder)
{
    return &decoder->open.items[decoder->open.count - 1];
}

static void open_node(struct decoder *decoder, enum contextual_role role)
{
    const struct open_node parent =
        decoder->open.count > 0 ? *innermost(decoder) : (struct open_node){.index = NO_INDEX};
    struct open_node node = {
        .index = contextual_add_node(decoder->context, decoder->model, role, parent.index,
                                     decoder->yaml.offset),
        .mapping = {.keys = role == ROLE_FLAT || role == ROLE_UNHANDLED ? flat_keys : callee_keys,
                    .required = 1 << KEY_GUID | 1 << KEY_COUNTERS}};
    if (role == ROLE_ROOT && decoder->model->form == FORM_OF_21) {
        node.mapping.keys = root_keys;
        node.mapping.required |= 1 << KEY_TOTAL;
    }
    if (node.index == NO_INDEX || !LIST_PUSH(decoder->context->arena, &decoder->open, node) ||
        (role == ROLE_CALLEE &&
         !contextual_set_call_site(decoder->context, &decoder->model->nodes.items[node.index],
                                   parent.call_site))) {
        decoder->yaml.failed = true;
    }
}

/* Opens the first target of the next call site that has one. `more` is whether a site comes. */
static void find_callee(struct decoder *decoder, bool more)
{
    for (; more; more = yaml_next_item(&decoder->yaml)) {
        if (yaml_first_item(&decoder->yaml)) {
            open_node(decoder, ROLE_CALLEE);
            return;
        }
        innermost(decoder)->call_site += innermost(decoder)->call_site < UINT32_MAX;
    }
}

/* Goes on in the list that the node was in, unless that is a section. */
static void close_node(struct decoder *decoder, struct contextual_node *node)
{
    decoder->open.count--;
    if (node->role == ROLE_ROOT && decoder->model->form != FORM_OF_21) {
        node->total_entry_count = entry_count_of(node);
    }
    if (decoder->open.count == 0) {
        return;
    }
    if (yaml_next_item(&decoder->yaml)) {
        open_node(decoder, node->role);
    } else if (node->role == ROLE_CALLEE) {
        innermost(decoder)->call_site += innermost(decoder)->call_site < UINT32_MAX;
        find_callee(decoder, yaml_next_item(&decoder->yaml));
    }
}

static struct numbers take_counters(struct decoder *decoder)
{
    struct yaml_reader *yaml = &decoder->yaml;
    struct arena *arena = decoder->context->arena;
    decoder->counters.count = 0;
    for (bool more = yaml_first_item(yaml); more; more = yaml_next_item(yaml)) {
        const uint64_t value = yaml_take_number(yaml, 8);
        yaml->failed |= !LIST_PUSH(arena, &decoder->counters, value);
    }
    uint64_t *items =
        arena_copy(arena, decoder->counters.items, decoder->counters.count, sizeof *items);
    return (struct numbers){items, items ? decoder->counters.count : 0};
}

/* Takes one key of the innermost open node, or its end. */
static void take_step(struct decoder *decoder)
{
    struct yaml_reader *yaml = &decoder->yaml;
    struct open_node *open = innermost(decoder);
    struct contextual_node *node = &decoder->model->nodes.items[open->index];
    int key = 0;
    now_at_contextual_node(decoder->context, decoder->model, open->index);
    if (!yaml_next_key(yaml, &open->mapping, &key)) {
        close_node(decoder, node);
    } else if (key == KEY_GUID) {
        node->guid = yaml_take_number(yaml, 8);
    } else if (key == KEY_TOTAL) {
        node->total_entry_count = yaml_take_number(yaml, 8);
    } else if (key == KEY_COUNTERS) {
        node->counters = take_counters(decoder);
    } else if (key == KEY_CALL_SITES) {
        find_callee(decoder, yaml_first_item(yaml));
    } else if (yaml_first_item(yaml)) {
        open_node(decoder, ROLE_UNHANDLED);
    }
}

static void take_section(struct decoder *decoder, enum contextual_role role)
{
    struct yaml_reader *yaml = &decoder->yaml;
    for (bool more = yaml_first_item(yaml); more; more = yaml_next_item(yaml)) {
        open_node(decoder, role);
        while (decoder->open.count > 0 && !yaml->failed) {
            take_step(decoder);
        }
    }
    now_at_whole_file(decoder->context);
}

static void take_document(struct decoder *decoder)
{
    if (yaml_is_at(&decoder->yaml, YAML_SEQUENCE_START_EVENT)) {
        decoder->model->form = FORM_OF_20;
        require_feature(decoder->context, &contextual_bare_list, decoder->yaml.offset);
        take_section(decoder, ROLE_ROOT);
        return;
    }
    static const char *const keys[] = {
        [ROLE_ROOT] = "Contexts", [ROLE_FLAT] = "FlatProfiles", NULL};
    struct yaml_mapping mapping = {.keys = keys};
    decoder->model->form = FORM_OF_21;
    require_feature(decoder->context, &contextual_sections, decoder->yaml.offset);
    for (int key = 0; yaml_next_key(&decoder->yaml, &mapping, &key);) {
        take_section(decoder, (enum contextual_role)key);
    }
}

bool contextual_take_yaml(struct context *context, struct contextual_model *model)
{
    static const struct yaml_rules rules = {
        RULE_CONTEXTUAL_YAML_SYNTAX,  RULE_CONTEXTUAL_YAML_KEY,    RULE_CONTEXTUAL_YAML_VALUE,
        RULE_CONTEXTUAL_YAML_FEATURE, RULE_CONTEXTUAL_YAML_SYNTAX, RULE_CONTEXTUAL_YAML_SYNTAX};
    struct decoder decoder = {.context = context, .model = model};
    if (yaml_open(context, &rules, &decoder.yaml)) {
        take_document(&decoder);
    }
    const bool whole = yaml_finish(&decoder.yaml) && !context->budget->exhausted;
    yaml_close(&decoder.yaml);
    describe_section(context, "document", 0, context->input->size);
    return whole;
}
