#include "validators/sample/functions.h"

#include "validators/sample/spelled_frames.h"

bool function_check_init(struct context *context, const struct sample_tables *tables,
                         const struct sample_summary *summary, struct function_check *check)
{
    *check = (struct function_check){
        .context = context,
        .tables = tables,
        .metadata = metadata_index_in(context, &check->identities),
        .last_sections = arena_alloc(context->arena, sample_key_count(tables), sizeof(size_t)),
        .seen = bit_set_new(context->arena, sample_key_count(tables)),
        .last_starts = arena_alloc(context->arena, sample_key_count(tables), sizeof(size_t)),
    };
    return !context->budget->exhausted &&
           sample_identities_init(context, tables, &check->identities) &&
           recount_init(context, summary, &check->recount);
}

static void take_function(struct function_check *check, const struct sample_item *item)
{
    struct context *context = check->context;
    const bool key_is_id = check->tables->key_form == KEY_IS_NAME && check->tables->names_rise;
    const size_t id =
        key_is_id ? item->name.index : sample_function_id(&check->identities, item->name);
    if (id == NO_INDEX) {
        return;
    }
    const bool is_repeat = !bit_set_add(check->seen, id);
    if (is_repeat && check->has_offsets && check->last_sections[id] == check->section) {
        report(context, RULE_SAMPLE_OFFSET_ENTRIES, item->offset,
               "this is the function's second profile, but an offset can lead to only one");
    } else if (is_repeat) {
        report_repeated_function(context, item->offset);
    }
    if (!is_repeat && check->tables->key_form == KEY_MAY_SPELL_CONTEXT) {
        const struct bytes name = check->tables->names.items[item->name.index];
        if (byte_at(name, 0) == '[') {
            check_spelled_frames(context, name, true, item->offset);
        }
    }
    check->last_sections[id] = check->section;
    recount_function(&check->recount, item->head);
    if (check->has_offsets) {
        const struct function_start start = {.offset = item->offset, .key = item->name.index};
        check->last_starts[start.key] = check->starts.count;
        (void)LIST_PUSH(context->arena, &check->starts, start);
    }
}

static void take_body(struct function_check *check, const struct sample_item *item)
{
    const struct metadata_entry *metadata =
        check->metadata.entries.count > 0 ? match_metadata(&check->metadata, item) : NULL;
    if (item->depth <= check->duplicated_depth || check->duplicated_depth == 0) {
        check->duplicated_depth = metadata && metadata->is_duplicated ? item->depth : 0;
    }
    check->scope = check->duplicated_depth ? IN_DUPLICATED_INLINEE : IN_INLINEE;
    if (item->kind == SAMPLE_FUNCTION) {
        check->scope = IN_FUNCTION;
        check_function_name(check->context, check->tables, item);
        take_function(check, item);
    }
}

/* Kept apart, so that a usual line needs no stack frame. */
__attribute__((noinline)) static void take_other(struct function_check *check,
                                                 const struct sample_item *item)
{
    if (item->kind == SAMPLE_LINE) {
        recount_line(&check->recount, check->scope, item->value);
    }
    count_item(check->context, &check->item_totals, item);
    charge_item(check->context, &check->item_totals, check->tables, item);
    if (sample_is_body(item->kind)) {
        take_body(check, item);
    }
}

static void take_item(void *state, const struct sample_item *item)
{
    struct function_check *check = state;
    if (item->kind == SAMPLE_LINE && item->value < SMALL_COUNTS) {
        recount_line(&check->recount, check->scope, item->value);
        count_item(check->context, &check->item_totals, item);
    } else {
        take_other(check, item);
    }
}

bool check_functions(struct function_check *check, struct fields functions, bool has_vtables)
{
    check->section++;
    check->starts.count = 0;
    const bool complete = take_sample_functions(&functions, check->tables, has_vtables,
                                                (struct sample_sink){take_item, check});
    charge_item(check->context, &check->item_totals, check->tables,
                &(struct sample_item){.kind = SAMPLE_LINE});
    return complete;
}

/* NULL if no function starts there. */
static struct function_start *start_at(const struct function_check *check, uint64_t base,
                                       const struct sample_offset *entry)
{
    const uint64_t target = entry->target;
    size_t low = 0;
    size_t high = check->starts.count;
    /* The search begins where a sound entry leads. */
    for (size_t middle = check->last_starts[entry->key] < high ? check->last_starts[entry->key] : 0;
         low < high; middle = low + (high - low) / 2) {
        const uint64_t offset = check->starts.items[middle].offset - base;
        if (offset == target) {
            return &check->starts.items[middle];
        }
        if (offset < target) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

static bool check_offset(struct function_check *check, const struct sample_offset *entry,
                         uint64_t base)
{
    struct function_start *start = start_at(check, base, entry);
    if (!start || start->key != entry->key) {
        report(check->context, RULE_SAMPLE_OFFSET_TARGET, entry->stated_at,
               "the offset is %" PRIu64 ", where %s function starts", entry->target,
               start ? "another" : "no");
        return false;
    }
    if (start->is_listed) {
        report(check->context, RULE_SAMPLE_OFFSET_ENTRIES, entry->stated_at,
               "the offset %" PRIu64 " is listed a second time", entry->target);
        return false;
    }
    start->is_listed = true;
    return true;
}

void check_offsets(struct function_check *check, const struct sample_offsets *offsets,
                   uint64_t base)
{
    struct context *context = check->context;
    bool all_sound = true;
    for (size_t i = 0; i < offsets->entries.count; i++) {
        now_at_item(context, 0, "offsets", i);
        now_in_sample_function(context, check->tables, offsets->entries.items[i].key);
        all_sound &= check_offset(check, &offsets->entries.items[i], base);
    }
    for (size_t i = 0; i < check->starts.count && all_sound; i++) {
        const struct function_start *start = &check->starts.items[i];
        if (!start->is_listed) {
            now_at(context, 0, "offsets");
            now_in_sample_function(context, check->tables, start->key);
            report(context, RULE_SAMPLE_OFFSET_ENTRIES, offsets->offset,
                   "no entry leads to the profile at offset %" PRIu64, start->offset - base);
        }
    }
}
