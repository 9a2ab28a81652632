/* Builds the model of an indexed file. */
#include "codecs/instr/model.h"

static bool load_bitmap(struct arena *arena, const struct indexed_record *record,
                        struct bytes *bitmap)
{
    struct reader stored = record->bitmap;
    struct writer bytes = writer_in(arena);
    while (stored.left > 0) {
        write_u8(&bytes, (uint8_t)read_uint(&stored, record->bitmap_item_size));
    }
    *bitmap = writer_bytes(&bytes);
    return !writer_failed(&bytes);
}

/* What the function points to goes into `arena`. */
static bool load_function(struct instr_model *model, struct arena *arena,
                          const struct indexed_record *record)
{
    struct instr_function function = {.name = model->content.names.symbols.count - 1,
                                      .hash = record->hash};
    if (record->has_values || record->uniformity.left > 0) {
        struct function_extras extras = {.uniformity = reader_bytes(record->uniformity)};
        if (record->has_values && !load_value_block(arena, &record->values, extras.values)) {
            return false;
        }
        function.extras = keep_extras(arena, &extras);
    }
    return load_numbers(arena, record->counters, 8, &function.counters) &&
           load_bitmap(arena, record, &function.bitmap) &&
           LIST_PUSH(model->content.arena, &model->content.functions, function);
}

/* Loads names with their functions until it has passed so many bytes. False if there was none left,
 * or the budget is exhausted. */
static bool load_piece(struct context *context, struct indexed_file *file,
                       struct instr_model *model, struct arena *arena, uint64_t size)
{
    uint64_t passed = 0;
    for (struct table_item item; passed < size && indexed_next_name(context, file, &item);) {
        passed += 1 + (uint64_t)item.key.left + item.data.left;
        bool is_loaded = symbols_append(context, &model->content.names,
                                        (struct hashed_name){reader_bytes(item.key), item.hash});
        for (struct indexed_record record;
             is_loaded && indexed_next_record(context, file, &item, &record);) {
            is_loaded = load_function(model, arena, &record);
        }
        if (!is_loaded) {
            return false;
        }
    }
    return passed > 0 && !context->budget->exhausted;
}

static bool spill_functions(struct context *context, struct indexed_file *file,
                            struct instr_model *model)
{
    enum { PIECE_SIZE = 128 << 10 }; /* so that a piece stays in the processor's cache */
    struct arena arena = arena_on(context->budget);
    while (load_piece(context, file, model, &arena, PIECE_SIZE)) {
        model->spill->take(model->spill->state, &model->content);
        model->content.functions.count = model->content.names.symbols.count = 0;
        arena_clear(&arena);
    }
    arena_clear(&arena);
    return !context->budget->exhausted;
}

static bool load_functions(struct context *context, struct indexed_file *file,
                           struct instr_model *model)
{
    struct instr_content *content = &model->content;
    LIST_RESERVE(content->arena, &content->names.symbols, file->table.entry_count);
    LIST_RESERVE(content->arena, &content->functions, file->table.entry_count);
    (void)load_piece(context, file, model, content->arena, UINT64_MAX);
    return !context->budget->exhausted && symbols_index(&content->names);
}

static bool load_layout(const struct indexed_file *file, struct instr_model *model)
{
    struct indexed_layout *layout = &model->layout.indexed;
    layout->version = file->version;
    layout->max_entry_count = file->header[INDEXED_MAX_FUNCTION_COUNT];
    layout->bucket_count = file->table.bucket_count;
    layout->summary_count = file->summary_count;
    for (size_t i = 0; i < file->summary_count; i++) {
        const struct summary_view *view = &file->summaries[i];
        if (!load_numbers(model->content.arena, view->fields, 8, &layout->summaries[i].fields) ||
            !load_numbers(model->content.arena, view->entries, 8, &layout->summaries[i].entries)) {
            return false;
        }
    }
    return true;
}

static bool load_tail(struct context *context, const struct indexed_tail *tail,
                      struct instr_model *model)
{
    model->content.trace_stream_size = tail->trace_stream_size;
    for (size_t i = 0; i < tail->traces.count; i++) {
        struct instr_trace trace = {.weight = tail->traces.items[i].weight};
        if (!load_numbers(model->content.arena, tail->traces.items[i].name_hashes, 8,
                          &trace.name_hashes) ||
            !LIST_PUSH(model->content.arena, &model->content.traces, trace)) {
            return false;
        }
    }
    return take_binary_ids(context, model->content.arena, tail->binary_ids, IDS_PADDED,
                           &model->content.binary_ids) &&
           symbols_take(context, &model->content.vtable_names, tail->vtable_names,
                        &model->layout.indexed.vtable_name_chunks);
}

bool indexed_load(struct context *context, struct instr_model *model)
{
    struct indexed_file file;
    struct indexed_tail tail;
    if (!indexed_take_header(context, &file) || !indexed_find_table(context, &file)) {
        return false;
    }
    model->content.flags = file.flags;
    file.table.is_checked = true;
    return load_layout(&file, model) && indexed_take_tail(context, &file, &tail) &&
           load_tail(context, &tail, model) &&
           (model->spill ? spill_functions : load_functions)(context, &file, model);
}
