/* Decodes the records that an indexed profile keeps under each function name. */
#include "codecs/fields/sections.h"
#include "codecs/instr/indexed/indexed.h"

/* A size of 8, and no kinds. */
#define EMPTY_VALUE_BLOCK "\x08\0\0\0\0\0\0\0"

bool indexed_next_name(struct context *context, struct indexed_file *file, struct table_item *item)
{
    now_at_item(context, 0, "functions", file->names_read++);
    if (context->budget->exhausted || !on_disk_table_next(context, &file->table, item)) {
        return false;
    }
    file->records_read = 0;
    now_in_function(context, reader_bytes(item->key));
    if (item->data.left == 0 || item->data.left % 8 != 0) {
        report(context, RULE_INSTR_RECORD_SIZE, item->data_size_at,
               "the records take %zu bytes; expected a multiple of 8, and not 0", item->data.left);
        reader_fail(&item->data);
    }
    return true;
}

static void report_counted(struct context *context, struct reader data, const char *name)
{
    const uint64_t offset = data.offset;
    const uint64_t count = read_u64(&data);
    if (data.failed) {
        report(context, RULE_INSTR_RECORD_SIZE, offset, "the records end before the number of %s",
               name);
    } else {
        report(context, RULE_INSTR_RECORD_SIZE, offset,
               "%" PRIu64 " %s do not fit the %zu bytes left of the records", count, name,
               data.left);
    }
}

/* A 64-bit count, that many items, and padding. */
static inline bool take_counted(struct context *context, struct reader *data, const char *name,
                                size_t item_size, struct reader *items)
{
    struct reader rest = little_endian_copy(data);
    const uint64_t count = read_u64(&rest);
    reader_assign(items, read_array(&rest, count, item_size));
    if (rest.failed) {
        report_counted(context, *data, name);
        return false;
    }
    if (items->left % 8 != 0) {
        check_padding(context, read_span(&rest, padding_to_8(items->left)));
    }
    reader_assign(data, rest);
    return true;
}

static bool take_values(struct context *context, struct reader *data, struct value_block *block)
{
    const struct reader start = *data;
    if (start.left == 0) {
        report(context, RULE_INSTR_RECORD_SIZE, start.offset,
               "the records end before the value data");
        return false;
    }
    const uint32_t size = peek_value_block_size(context, start);
    const struct reader bytes = read_span(data, size);
    if (bytes.failed) {
        report(context, RULE_INSTR_VALUE_BLOCK, start.offset,
               "the value data takes %u bytes, but the records have %zu left", size, start.left);
        return false;
    }
    return size > 0 && take_value_kinds(context, bytes, block);
}

static bool take_record(struct context *context, uint32_t version, struct reader *data,
                        struct indexed_record *record)
{
    record->hash = read_u64(data);
    if (version < INDEXED_COUNTER_COUNT_SINCE) {
        record->counters = read_span(data, data->left);
        return true;
    }
    if (!take_counted(context, data, "counters", 8, &record->counters)) {
        return false;
    }
    if (version >= INDEXED_PACKED_BITS_SINCE) {
        if (!take_counted(context, data, "bitmap bytes", 1, &record->bitmap) ||
            !take_counted(context, data, "uniformity bytes", 1, &record->uniformity)) {
            return false;
        }
    } else if (version >= INDEXED_BITMAP_SINCE &&
               !take_counted(context, data, "bitmap bytes", 8, &record->bitmap)) {
        return false;
    }
    record->has_values =
        version >= INDEXED_VALUES_SINCE && !read_literal(data, BYTES(EMPTY_VALUE_BLOCK));
    return !record->has_values || take_values(context, data, &record->values);
}

bool indexed_next_record(struct context *context, struct indexed_file *file,
                         struct table_item *item, struct indexed_record *record)
{
    if (item->data.left == 0) {
        return false;
    }
    now_at_item(context, 1, "records", file->records_read++);
    now_in_function(context, reader_bytes(item->key));
    /* Clearing all of it would take longer than decoding it. */
    record->offset = item->data.offset;
    record->bitmap = record->uniformity = (struct reader){0};
    record->bitmap_item_size = file->version >= INDEXED_PACKED_BITS_SINCE ? 1 : 8;
    record->has_values = false;
    if (!take_record(context, file->version, &item->data, record)) {
        reader_fail(&item->data);
    }
    return !item->data.failed;
}
