/* Writes a model as an indexed file. */
#include "codecs/instr/model.h"

static void write_counted_bytes(struct writer *writer, struct bytes bytes, size_t item_size)
{
    const size_t start = writer->size;
    write_u64(writer, bytes.size);
    for (size_t i = 0; i < bytes.size; i++) {
        write_uint(writer, byte_at(bytes, i), item_size);
    }
    write_padding(writer, start);
}

static void write_record(struct writer *writer, uint32_t version,
                         const struct instr_function *function)
{
    write_u64(writer, function->hash);
    if (version >= INDEXED_COUNTER_COUNT_SINCE) {
        write_u64(writer, function->counters.count);
    }
    write_numbers(writer, function->counters);
    if (version >= INDEXED_PACKED_BITS_SINCE) {
        write_counted_bytes(writer, function->bitmap, 1);
        write_counted_bytes(writer, extras_of(function)->uniformity, 1);
    } else if (version >= INDEXED_BITMAP_SINCE) {
        write_counted_bytes(writer, function->bitmap, 8);
    }
    if (version >= INDEXED_VALUES_SINCE) {
        write_value_block(writer, extras_of(function)->values, NULL);
    }
}

/* The functions of one name are next to each other. */
static void write_records_from(struct writer *writer, const void *source, size_t first)
{
    const struct instr_model *model = source;
    const struct instr_function *functions = model->content.functions.items;
    for (size_t i = first;
         i < model->content.functions.count && functions[i].name == functions[first].name; i++) {
        write_record(writer, model->layout.indexed.version, &functions[i]);
    }
}

static void foresee_records(const void *source, size_t soon, size_t later)
{
    const struct instr_function *functions =
        ((const struct instr_model *)source)->content.functions.items;
    reader_prefetch(
        reader_over((struct bytes){(const uint8_t *)&functions[later], sizeof *functions}, 0));
    __builtin_prefetch(functions[soon].counters.items);
}

static uint64_t write_table(struct context *context, const struct instr_model *model,
                            struct writer *writer)
{
    const struct instr_function *functions = model->content.functions.items;
    struct arena scratch = arena_on(context->budget);
    LIST(struct table_entry) entries = {0};
    LIST_RESERVE(&scratch, &entries, model->content.functions.count);
    uint64_t least_size = 0;
    for (size_t i = 0; i < model->content.functions.count; i++) {
        const struct hashed_name *name = name_of(&model->content, &functions[i]);
        const bool starts_name = i == 0 || functions[i].name != functions[i - 1].name;
        least_size +=
            8 * (uint64_t)functions[i].counters.count + (starts_name ? name->name.size : 0);
        if (starts_name) {
            (void)LIST_PUSH(&scratch, &entries, (struct table_entry){name->hash, name->name, i});
        }
    }
    writer_reserve(writer, least_size);
    const struct table_contents contents = {
        .entries = entries.items,
        .entry_count = entries.count,
        .bucket_count = model->layout.indexed.bucket_count,
        .sorts_buckets = model->layout.indexed.sorts_buckets,
        .write_data = write_records_from,
        .source = model,
        .keys = NAME_KEYS,
        .foresee_data = foresee_records,
    };
    const uint64_t directory = on_disk_table_write(context, writer, &contents);
    arena_clear(&scratch);
    return directory;
}

static void write_summary(struct writer *writer, const struct stored_summary *summary)
{
    write_u64(writer, summary->fields.count);
    write_u64(writer, summary->entries.count / SUMMARY_ENTRY_WORDS);
    write_numbers(writer, summary->fields);
    write_numbers(writer, summary->entries);
}

/* Records in the header that a section starts here, if the file has that section. */
static bool start_section(struct writer *writer, const struct instr_model *model,
                          enum indexed_field field)
{
    const bool present =
        indexed_has_section(model->layout.indexed.version, model->content.flags, field);
    if (present) {
        patch_uint(writer, indexed_field_offset(field), writer->size, 8);
    }
    return present;
}

/* Fills in the size that was left open at `start`, and pads. */
static void finish_sized(struct writer *writer, size_t start)
{
    patch_uint(writer, start, writer->size - start - 8, 8);
    write_padding(writer, start);
}

static void write_tail(struct context *context, const struct instr_model *model,
                       struct guest_section guest, struct writer *writer)
{
    if (start_section(writer, model, INDEXED_MEMPROF_OFFSET)) {
        guest.write(context, guest.source, writer);
    }
    if (start_section(writer, model, INDEXED_BINARY_IDS_OFFSET)) {
        const size_t start = writer->size;
        write_u64(writer, 0);
        for (size_t i = 0; i < model->content.binary_ids.count; i++) {
            write_binary_id(writer, model->content.binary_ids.items[i], IDS_PADDED);
        }
        finish_sized(writer, start);
    }
    if (start_section(writer, model, INDEXED_VTABLE_NAMES_OFFSET)) {
        const size_t start = writer->size;
        write_u64(writer, 0);
        symbols_write(context, writer, &model->content.vtable_names,
                      &model->layout.indexed.vtable_name_chunks);
        finish_sized(writer, start);
    }
    if (start_section(writer, model, INDEXED_TRACES_OFFSET)) {
        write_u64(writer, model->content.traces.count);
        write_u64(writer, model->content.trace_stream_size);
        for (size_t i = 0; i < model->content.traces.count; i++) {
            write_u64(writer, model->content.traces.items[i].weight);
            write_u64(writer, model->content.traces.items[i].name_hashes.count);
            write_numbers(writer, model->content.traces.items[i].name_hashes);
        }
    }
}

void indexed_encode(struct context *context, const struct instr_model *model,
                    struct guest_section guest, struct writer *writer)
{
    const struct indexed_layout *layout = &model->layout.indexed;
    uint64_t header[INDEXED_FIELD_COUNT] = {
        [INDEXED_MAGIC_FIELD] = INDEXED_MAGIC,
        [INDEXED_VERSION] = layout->version | model->content.flags,
        [INDEXED_MAX_FUNCTION_COUNT] = layout->max_entry_count,
    };
    write_numbers(writer, (struct numbers){header, indexed_field_count(layout->version)});
    for (size_t i = 0; i < layout->summary_count; i++) {
        write_summary(writer, &layout->summaries[i]);
    }
    const uint64_t directory = write_table(context, model, writer);
    patch_uint(writer, indexed_field_offset(INDEXED_HASH_OFFSET), directory, 8);
    write_tail(context, model, guest, writer);
}
