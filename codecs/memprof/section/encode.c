/* Writes a model as a MemProf section, in the middle of an indexed file. */
#include "codecs/memprof/model.h"

struct encoder {
    struct context *context;
    const struct memprof_model *model;
    struct writer *writer;
    size_t *stack_position; /* in the radix array */
    size_t next_offset_field;
};

/* The header's offsets are left open, and filled in order as they become known. */
static void reserve_offsets(struct encoder *encoder, size_t count)
{
    encoder->next_offset_field = encoder->writer->size;
    write_zeros(encoder->writer, 8 * (uint64_t)count);
}

static void fill_offset(struct encoder *encoder, uint64_t value)
{
    patch_uint(encoder->writer, encoder->next_offset_field, value, 8);
    encoder->next_offset_field += 8;
}

static void write_schema(struct writer *writer, const struct mib_schema *schema)
{
    write_u64(writer, schema->count);
    for (size_t i = 0; i < schema->count; i++) {
        write_u64(writer, schema->tags[i]);
    }
}

void write_frame(struct writer *writer, const struct frame *frame)
{
    write_u64(writer, frame->guid);
    write_u32(writer, frame->line_offset);
    write_u32(writer, frame->column);
    write_u8(writer, frame->is_inline);
}

static void write_frame_at(struct writer *writer, const void *source, size_t index)
{
    write_frame(writer, &((const struct encoder *)source)->model->content.frames.items[index]);
}

void write_frame_ids(struct writer *writer, const struct memprof_model *model, size_t stack)
{
    for (size_t node = model->content.stacks.items[stack].leaf; node != NO_INDEX;
         node = model->content.nodes.items[node].caller) {
        write_u64(writer, model->layout.frame_ids.items[model->content.nodes.items[node].frame]);
    }
}

static void write_stack_at(struct writer *writer, const void *source, size_t index)
{
    write_frame_ids(writer, ((const struct encoder *)source)->model, index);
}

static void write_site(struct writer *writer, const struct encoder *encoder,
                       const struct site *site)
{
    const struct memprof_model *model = encoder->model;
    const struct stack *stack = &model->content.stacks.items[site->stack];
    switch (stack_form_of(model->layout.version)) {
    case INLINE_FRAME_IDS:
        write_u64(writer, stack->length);
        write_frame_ids(writer, model, site->stack);
        break;
    case STACK_ID:
        write_u64(writer, model->layout.stacks.items[site->stack].id);
        break;
    case RADIX_INDEX:
        write_uint(writer, encoder->stack_position[site->stack], RADIX_WORD_SIZE);
        break;
    }
    if (site->mib) {
        write_mib(writer, &model->content.schema, site->mib);
    } else if (has_callees(model->layout.version)) {
        write_u64(writer, site->callees.count);
        write_numbers(writer, site->callees);
    }
}

static void write_record(struct writer *writer, const void *source, size_t index)
{
    const struct encoder *encoder = source;
    const struct memprof_record *record = &encoder->model->content.records.items[index];
    write_u64(writer, record->alloc_count);
    for (size_t i = 0; i < record->alloc_count; i++) {
        write_site(writer, encoder, site_of(&encoder->model->content, record, i));
    }
    write_u64(writer, record->call_count);
    for (size_t i = 0; i < record->call_count; i++) {
        write_site(writer, encoder,
                   site_of(&encoder->model->content, record, record->alloc_count + i));
    }
}

static uint64_t record_key(const struct memprof_model *model, size_t index)
{
    return model->content.records.items[index].guid;
}

static uint64_t frame_key(const struct memprof_model *model, size_t index)
{
    return model->layout.frame_ids.items[index];
}

static uint64_t stack_key(const struct memprof_model *model, size_t index)
{
    return model->layout.stacks.items[index].id;
}

/* Writes a table, and fills in the offset of its directory. */
static void write_table(struct encoder *encoder, struct table_contents contents,
                        uint64_t (*key_at)(const struct memprof_model *, size_t))
{
    struct table_entry *entries =
        arena_alloc(encoder->context->arena, contents.entry_count, sizeof *entries);
    if (!entries) {
        return;
    }
    for (size_t i = 0; i < contents.entry_count; i++) {
        entries[i] = (struct table_entry){.hash = key_at(encoder->model, i), .id = i};
    }
    contents.entries = entries;
    contents.source = encoder;
    fill_offset(encoder, on_disk_table_write(encoder->context, encoder->writer, &contents));
}

static void write_record_table(struct encoder *encoder)
{
    const struct table_contents contents = {.entry_count = encoder->model->content.records.count,
                                            .bucket_count = encoder->model->layout.record_buckets,
                                            .write_data = write_record,
                                            .keys = NUMBER_KEYS};
    write_table(encoder, contents, record_key);
}

static void write_records_and_frames(struct encoder *encoder)
{
    write_schema(encoder->writer, &encoder->model->content.schema);
    write_record_table(encoder);
    fill_offset(encoder, encoder->writer->size);
    const struct table_contents contents = {.entry_count = encoder->model->content.frames.count,
                                            .bucket_count = encoder->model->layout.frame_buckets,
                                            .write_data = write_frame_at,
                                            .keys = NUMBER_KEYS};
    write_table(encoder, contents, frame_key);
}

static void write_v0_or_v1(struct encoder *encoder)
{
    reserve_offsets(encoder, 3);
    write_records_and_frames(encoder);
}

static void write_v2(struct encoder *encoder)
{
    reserve_offsets(encoder, 5);
    write_records_and_frames(encoder);
    fill_offset(encoder, encoder->writer->size);
    const struct table_contents contents = {.entry_count = encoder->model->content.stacks.count,
                                            .bucket_count = encoder->model->layout.stack_buckets,
                                            .write_data = write_stack_at,
                                            .keys = BARE_NUMBER_KEYS};
    write_table(encoder, contents, stack_key);
}

static bool write_radix_array(struct encoder *encoder)
{
    const struct memprof_model *model = encoder->model;
    struct arena *arena = encoder->context->arena;
    size_t *node_position = arena_alloc(arena, model->content.nodes.count, sizeof *node_position);
    encoder->stack_position = arena_alloc(arena, model->content.stacks.count, sizeof(size_t));
    if (!node_position || !encoder->stack_position) {
        return false;
    }
    for (size_t i = 0, position = 0; i < model->content.stacks.count; i++) {
        const struct stack *stack = &model->content.stacks.items[i];
        const size_t own = model->layout.stacks.items[i].own;
        encoder->stack_position[i] = position++;
        for (size_t n = 0; n < own; n++) {
            node_position[stack->leaf + n] = position++;
        }
        position += own < stack->length;
    }
    for (size_t i = 0; i < model->content.stacks.count; i++) {
        const struct stack *stack = &model->content.stacks.items[i];
        const size_t own = model->layout.stacks.items[i].own;
        write_uint(encoder->writer, stack->length, RADIX_WORD_SIZE);
        size_t node = stack->leaf;
        for (size_t n = 0; n < own; n++, node = model->content.nodes.items[node].caller) {
            write_uint(encoder->writer, model->content.nodes.items[node].frame, RADIX_WORD_SIZE);
        }
        if (own < stack->length) {
            const size_t here = encoder->stack_position[i] + 1 + own;
            write_uint(encoder->writer, here - node_position[node], RADIX_WORD_SIZE);
        }
    }
    return true;
}

static void write_arrays_and_records(struct encoder *encoder)
{
    write_schema(encoder->writer, &encoder->model->content.schema);
    for (size_t i = 0; i < encoder->model->content.frames.count; i++) {
        write_frame_at(encoder->writer, encoder, i);
    }
    fill_offset(encoder, encoder->writer->size);
    if (write_radix_array(encoder)) {
        fill_offset(encoder, encoder->writer->size);
        write_record_table(encoder);
    }
}

static void write_v3(struct encoder *encoder)
{
    reserve_offsets(encoder, 3);
    write_arrays_and_records(encoder);
}

static struct bytes string_at(const void *source, size_t index)
{
    const struct data_access *data = source;
    return index < data->strings.count ? data->strings.items[index]
                                       : data->cold_symbols.items[index - data->strings.count];
}

static void write_data_access(struct context *context, struct writer *writer,
                              const struct memprof_model *model)
{
    const struct data_access *data = &model->content.data;
    write_u64(writer, data->strings.count);
    write_u64(writer, data->cold_symbols.count);
    const size_t blob = writer->size;
    write_u64(writer, 0);
    write_name_chunks(context, writer, &model->layout.data_chunks, string_at, data);
    patch_uint(writer, blob, writer->size - blob - 8, 8);
    write_padding(writer, blob);

    write_u64(writer, data->cold_hashes.count);
    write_numbers(writer, (struct numbers){data->cold_hashes.items, data->cold_hashes.count});
    write_u64(writer, data->records.count);
    for (size_t i = 0; i < data->records.count; i++) {
        const struct data_record *record = &data->records.items[i];
        write_u64(writer, record->id);
        write_u8(writer, record->is_literal);
        write_u64(writer, record->access_count);
        write_u64(writer, record->locations.count);
        for (size_t n = 0; n < record->locations.count; n++) {
            write_u64(writer, record->locations.items[n].file);
            write_u32(writer, record->locations.items[n].line);
        }
    }
}

static void write_v4(struct encoder *encoder)
{
    const struct memprof_model *model = encoder->model;
    reserve_offsets(encoder, 4);
    write_uint(encoder->writer, model->layout.summary.count, 4);
    write_numbers(encoder->writer, model->layout.summary);
    write_arrays_and_records(encoder);
    if (model->layout.has_data_access) {
        fill_offset(encoder, encoder->writer->size);
        write_data_access(encoder->context, encoder->writer, model);
    }
}

void memprof_write_section(struct context *context, const void *source, struct writer *writer)
{
    static void (*const by_version[])(struct encoder *) = {write_v0_or_v1, write_v0_or_v1, write_v2,
                                                           write_v3, write_v4};
    struct encoder encoder = {.context = context, .model = source, .writer = writer};
    if (encoder.model->layout.version > 0) {
        write_u64(writer, encoder.model->layout.version);
    }
    by_version[encoder.model->layout.version](&encoder);
}
