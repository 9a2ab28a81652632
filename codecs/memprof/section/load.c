/* Builds the model of a MemProf section. */
#include "codecs/memprof/model.h"
#include "codecs/memprof/names.h"
#include "codecs/memprof/section/data_access.h"
#include "codecs/memprof/section/radix.h"

struct loader {
    struct context *context;
    struct memprof_model *model;
    struct memprof_section section;
    struct key_map frames; /* by id */
    struct key_map stacks; /* by id, or by position in the radix array */
};

static bool load_frame_table(struct loader *loader)
{
    struct memprof_model *model = loader->model;
    for (struct table_item item;
         on_disk_table_next(loader->context, &loader->section.frames, &item);) {
        const struct frame frame = read_frame(&item.data);
        if (key_map_add(&loader->frames, item.hash, model->content.frames.count) == NO_INDEX ||
            !LIST_PUSH(model->content.arena, &model->layout.frame_ids, item.hash) ||
            !LIST_PUSH(model->content.arena, &model->content.frames, frame)) {
            return false;
        }
    }
    return loader->section.frames.complete;
}

static size_t load_stack_of_ids(struct loader *loader, struct reader frame_ids, uint64_t id)
{
    struct stack stack = empty_stack();

    while (frame_ids.left > 0) {
        if (!extend_stack(&loader->model->content, &stack,
                          key_map_find(&loader->frames, read_u64(&frame_ids)))) {
            return NO_INDEX;
        }
    }
    return add_stored_stack(loader->model, stack, (struct stored_stack){stack.length, id});
}

static bool load_stack_table(struct loader *loader)
{
    for (struct table_item item;
         on_disk_table_next(loader->context, &loader->section.stacks, &item);) {
        const size_t index = load_stack_of_ids(loader, item.data, item.hash);
        if (index == NO_INDEX || key_map_add(&loader->stacks, item.hash, index) == NO_INDEX) {
            return false;
        }
    }
    return loader->section.stacks.complete;
}

static bool load_radix_entry(struct loader *loader, struct radix_entry entry, size_t *node_at)
{
    struct memprof_model *model = loader->model;
    struct stack stack = empty_stack();
    while (entry.own_frames.left > 0) {
        node_at[entry.position + 1 + stack.length] = model->content.nodes.count;
        if (!extend_stack(&model->content, &stack, read_u32(&entry.own_frames))) {
            return false;
        }
    }
    const struct stored_stack stored = {.own = stack.length};
    stack.length = entry.length;
    const size_t index = add_stored_stack(model, stack, stored);
    return index != NO_INDEX && key_map_add(&loader->stacks, entry.position, index) != NO_INDEX;
}

static bool load_arrays(struct loader *loader)
{
    struct memprof_model *model = loader->model;
    for (struct reader frames = loader->section.frame_array; frames.left > 0;) {
        if (!LIST_PUSH(model->content.arena, &model->content.frames, read_frame(&frames))) {
            return false;
        }
    }
    const struct reader array = loader->section.radix_array;
    size_t *node_at =
        arena_alloc(loader->context->arena, array.left / RADIX_WORD_SIZE, sizeof *node_at);
    if (!node_at) {
        return false;
    }
    struct radix_entry entry;
    for (struct reader rest = array; radix_next_entry(loader->context, array, &rest, &entry);) {
        if (!load_radix_entry(loader, entry, node_at)) {
            return false;
        }
    }

    /* Jumps go forward, so they are followed once all nodes exist. */
    struct stack *stack = model->content.stacks.items;
    for (struct reader rest = array; radix_next_entry(loader->context, array, &rest, &entry);
         stack++) {
        const size_t own = entry.length - entry.shared;
        if (entry.shared > 0 && own > 0) {
            model->content.nodes.items[stack->leaf + own - 1].caller = node_at[entry.target];
        } else if (entry.shared > 0) {
            stack->leaf = node_at[entry.target];
        }
    }
    return true;
}

static bool load_site(struct loader *loader, const struct site_view *view)
{
    struct memprof_model *model = loader->model;
    struct site site = {
        .stack = stack_form_of(model->layout.version) == INLINE_FRAME_IDS
                     ? load_stack_of_ids(loader, view->frame_ids, 0)
                     : key_map_find(&loader->stacks, view->stack),
        .mib = view->is_alloc ? arena_alloc(model->content.arena, 1, sizeof *site.mib) : NULL,
    };
    if (site.mib) {
        read_mib(view->mib, &model->content.schema, site.mib);
    }
    return !loader->context->budget->exhausted &&
           load_numbers(model->content.arena, view->callees, 8, &site.callees) &&
           LIST_PUSH(model->content.arena, &model->content.sites, site);
}

static bool load_records(struct loader *loader)
{
    struct memprof_model *model = loader->model;
    for (struct table_item item;
         on_disk_table_next(loader->context, &loader->section.records, &item);) {
        struct memprof_record record = {.guid = item.hash,
                                        .first_site = model->content.sites.count};
        struct site_cursor cursor = sites_of(&item);
        for (struct site_view view;
             memprof_next_site(loader->context, &loader->section, &cursor, &view);) {
            if (!load_site(loader, &view)) {
                return false;
            }
            record.alloc_count += view.is_alloc;
            record.call_count += !view.is_alloc;
        }
        if (!LIST_PUSH(model->content.arena, &model->content.records, record)) {
            return false;
        }
    }
    return loader->section.records.complete;
}

static bool load_data_record(struct loader *loader, struct data_record_view view)
{
    struct arena *arena = loader->model->content.arena;
    struct data_access *data = &loader->model->content.data;
    struct data_record record = {
        .is_literal = view.is_literal, .id = view.id, .access_count = view.access_count};
    if (!record.is_literal) {
        record.symbol =
            canonical_symbol(data->strings.items[view.id], symbol_rule_of(loader->context));
    }
    while (view.locations.left > 0) {
        struct location location = {.file = (size_t)read_u64(&view.locations)};
        location.line = read_u32(&view.locations);
        if (!LIST_PUSH(arena, &record.locations, location)) {
            return false;
        }
    }
    return LIST_PUSH(arena, &data->records, record);
}

static bool load_data_access(struct loader *loader)
{
    struct arena *arena = loader->model->content.arena;
    struct data_access *data = &loader->model->content.data;
    struct data_access_view view;
    if (!data_access_open(loader->context, arena, loader->section.data_access, &view)) {
        return false;
    }
    loader->model->layout.has_data_access = true;
    loader->model->layout.data_chunks = view.chunks;
    for (size_t i = 0; i < view.strings.count; i++) {
        const struct bytes string = reader_bytes(view.strings.items[i]);
        if (!(i < view.indexed_count ? LIST_PUSH(arena, &data->strings, string)
                                     : LIST_PUSH(arena, &data->cold_symbols, string))) {
            return false;
        }
    }
    while (view.cold_hashes.left > 0) {
        if (!LIST_PUSH(arena, &data->cold_hashes, read_u64(&view.cold_hashes))) {
            return false;
        }
    }
    for (struct data_record_view record;
         data_access_next_record(loader->context, &view, &record);) {
        if (!load_data_record(loader, record)) {
            return false;
        }
    }
    return true;
}

static bool load_frames_and_stacks(struct loader *loader)
{
    switch (stack_form_of(loader->model->layout.version)) {
    case INLINE_FRAME_IDS:
        return load_frame_table(loader);
    case STACK_ID:
        return load_frame_table(loader) && load_stack_table(loader);
    default:
        return load_arrays(loader);
    }
}

bool memprof_load_section(struct context *context, struct reader bytes, struct memprof_model *model)
{
    struct loader loader = {
        .context = context,
        .model = model,
        .frames = key_map_in(context->arena, context->hash_seed),
        .stacks = key_map_in(context->arena, context->hash_seed),
    };
    const struct memprof_section *section = &loader.section;
    if (!memprof_open_section(context, bytes, &loader.section)) {
        return false;
    }
    model->layout.version = section->version;
    model->content.schema = section->schema;
    model->layout.record_buckets = section->records.bucket_count;
    model->layout.frame_buckets = section->frames.bucket_count;
    model->layout.stack_buckets = section->stacks.bucket_count;
    return load_numbers(model->content.arena, section->summary, 8, &model->layout.summary) &&
           load_frames_and_stacks(&loader) && load_records(&loader) &&
           (!section->has_data_access || load_data_access(&loader));
}
