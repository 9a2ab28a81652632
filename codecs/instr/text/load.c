/* Builds the model of a text file. */
#include "codecs/instr/model.h"
#include "codecs/instr/text/text.h"

/* Keeps the name, so that the encoder can write it again. 0 when the budget is exhausted. */
static uint64_t remember(struct context *context, struct symbol_table *table, struct bytes name)
{
    const size_t index = symbols_add(context, table, name);
    return index != NO_INDEX ? table->symbols.items[index].hash : 0;
}

static bool load_trace(struct context *context, struct instr_model *model, struct text_trace view)
{
    LIST(uint64_t) hashes = {0};
    for (struct bytes name; text_next_trace_name(&view.names, &name);) {
        const uint64_t hash = remember(context, &model->content.names, name);
        if (!LIST_PUSH(model->content.arena, &hashes, hash)) {
            return false;
        }
    }
    const struct instr_trace trace = {view.weight, {hashes.items, hashes.count}};
    return LIST_PUSH(model->content.arena, &model->content.traces, trace);
}

static bool load_sites(struct context *context, struct instr_model *model,
                       const struct text_sites *view, enum value_kind kind,
                       struct value_sites *sites)
{
    if (view->site_sizes.count == 0) {
        return true;
    }
    *sites = (struct value_sites){
        .site_sizes =
            arena_copy(model->content.arena, view->site_sizes.items, view->site_sizes.count, 1),
        .site_count = view->site_sizes.count,
        .values = arena_alloc(model->content.arena, view->values.count, sizeof *sites->values),
        .value_count = view->values.count,
    };
    if (!sites->site_sizes || !sites->values) {
        return false;
    }
    struct symbol_table *table =
        kind == VALUE_VTABLE ? &model->content.vtable_names : &model->content.names;
    for (size_t i = 0; i < view->values.count; i++) {
        const struct text_value *from = &view->values.items[i];
        const uint64_t value =
            from->name.size > 0 ? remember(context, table, from->name) : from->size;
        sites->values[i] = (struct value){value, from->count};
    }
    return true;
}

static bool load_function(struct context *context, struct instr_model *model,
                          const struct text_record *record)
{
    struct instr_function function = {
        .name = symbols_add(context, &model->content.names, record->name),
        .hash = record->hash,
        .counters = {arena_copy(model->content.arena, record->counters.items,
                                record->counters.count, 8),
                     record->counters.count},
        .bitmap = {arena_copy(model->content.arena, record->bitmap.items, record->bitmap.count, 1),
                   record->bitmap.count},
    };
    struct function_extras extras = {0};
    for (enum value_kind kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        if (!load_sites(context, model, &record->kinds[kind], kind, &extras.values[kind])) {
            return false;
        }
    }
    return append_function(&model->content, function, &extras);
}

bool instr_text_load(struct context *context, struct instr_model *model)
{
    struct text_file file;
    if (!text_open(context, &file)) {
        return false;
    }
    model->content.flags = file.flags;
    model->content.trace_stream_size = file.trace_stream_size;
    for (size_t i = 0; i < file.traces.count; i++) {
        if (!load_trace(context, model, file.traces.items[i])) {
            return false;
        }
    }
    while (text_next_record(context, &file)) {
        if (!load_function(context, model, &file.record)) {
            return false;
        }
    }
    model->layout.text.blank_unknown_targets = file.blank_unknown_targets;
    return !context->budget->exhausted;
}
