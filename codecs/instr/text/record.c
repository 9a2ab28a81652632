/* Decodes the function records of a text profile. */
#include "codecs/fields/text.h"
#include "codecs/instr/text/text.h"
#include "codecs/report/escape.h"

static bool is_bitmap_size(struct reader line, uint64_t *size)
{
    return read_literal(&line, BYTES("$")) && parse_number(trim_spaces(line), PREFIXED, size);
}

bool text_is_kind_count(struct reader line, uint64_t *count)
{
    return parse_number(line, DECIMAL, count) && *count <= UINT32_MAX;
}

/* Takes the lines that are just a number, as long as the list has room. */
static void read_plain_counters(struct text_file *file, uint64_t count)
{
    struct reader rest = little_endian_copy(&file->rest);
    uint64_t *counters = file->record.counters.items;
    const size_t end =
        count < file->record.counters.capacity ? (size_t)count : file->record.counters.capacity;
    size_t taken = 0;
    uint64_t largest = 0;
    LIST_OPEN(&file->record.counters, end);
    /* Most functions never ran. */
    for (; end - taken >= 4 && read_literal(&rest, BYTES("0\n0\n0\n0\n")); taken += 4) {
        memset(&counters[taken], 0, 4 * sizeof *counters);
    }
    for (struct reader ahead = rest;
         taken < end && read_decimal(&ahead, &counters[taken]) && read_if(&ahead, '\n'); taken++) {
        keep_larger(&largest, counters[taken]);
        rest = ahead;
    }
    file->record.largest_counter = largest;
    file->record.counters.count = taken;
    reader_assign(&file->rest, rest);
}

static bool read_counters(struct context *context, struct text_file *file)
{
    static const struct text_number hash = {"the function's hash", true, UINT64_MAX};
    static const struct text_number counter_count = {"the number of counters", false, UINT64_MAX};
    static const struct text_number counter = {"a counter", false, UINT64_MAX};

    struct text_record *record = &file->record;
    uint64_t count = 0;
    uint64_t offset = 0;
    /* Comments can be anywhere, but these are passed over faster. */
    read_literal(&file->rest, BYTES(HASH_COMMENT));
    if (!text_expect_number(context, file, &hash, &record->hash, &record->hash_offset)) {
        return false;
    }
    read_literal(&file->rest, BYTES(COUNT_COMMENT));
    if (!text_expect_number(context, file, &counter_count, &count, &record->count_offset)) {
        return false;
    }
    read_literal(&file->rest, BYTES(COUNTERS_COMMENT));
    read_plain_counters(file, count);
    while (record->counters.count < count) {
        uint64_t value = 0;
        if (!text_expect_number(context, file, &counter, &value, &offset) ||
            !LIST_PUSH(context->arena, &record->counters, value)) {
            return false;
        }
        keep_larger(&record->largest_counter, value);
    }
    return true;
}

static bool take_bitmap(struct context *context, struct text_file *file)
{
    static const struct text_number bitmap_byte = {"a bitmap byte", true, UINT64_MAX};

    struct text_record *record = &file->record;
    if (!find_line(&file->rest) || peek_u8(&file->rest) != '$') {
        return true;
    }
    struct reader ahead = file->rest;
    const struct reader line = read_rest_of_line(&ahead);
    uint64_t size = 0;
    if (!is_bitmap_size(line, &size)) {
        /* Swift's mangled names start with '$', which came to announce a bitmap. */
        require_feature(context, &instr_dollar_names, line.offset);
        return true;
    }
    require_feature(context, &instr_bitmaps, line.offset);
    file->rest = ahead;
    record->bitmap_offset = line.offset;

    while (record->bitmap.count < size) {
        uint64_t value = 0;
        uint64_t offset = 0;
        if (!text_expect_number(context, file, &bitmap_byte, &value, &offset)) {
            return false;
        }
        if (value > UINT8_MAX) {
            report(context, RULE_INSTR_BITMAP_BYTE, offset,
                   "a bitmap byte is %" PRIu64 "; expected at most 255", value);
        }
        if (!LIST_PUSH(context->arena, &record->bitmap, (uint8_t)value)) {
            return false;
        }
    }
    return true;
}

static bool parse_target(struct context *context, struct text_file *file, enum value_kind kind,
                         struct reader name, struct text_value *value)
{
    if (bytes_equal(reader_bytes(name), BYTES(UNKNOWN_TARGET))) {
        require_feature(context, &instr_unknown_targets, name.offset);
    } else if (name.left > 0) {
        value->name = reader_bytes(name);
    } else if (kind == VALUE_CALL_TARGET) {
        require_feature(context, &instr_blank_targets, name.offset);
        file->blank_unknown_targets = true;
    } else {
        return false;
    }
    return true;
}

static bool take_value(struct context *context, struct text_file *file, enum value_kind kind)
{
    struct reader line;
    if (!text_expect_line(context, file, "a value and its count", &line)) {
        return false;
    }
    struct text_value value = {.offset = line.offset};
    struct reader before;
    struct reader after;
    const bool parsed =
        split_at_last(line, ':', &before, &after) && parse_number(after, DECIMAL, &value.count) &&
        (kind == VALUE_MEMORY_SIZE ? parse_number(before, DECIMAL, &value.size)
                                   : parse_target(context, file, kind, before, &value));
    if (!parsed) {
        report(context, RULE_INSTR_VALUE_LINE, line.offset, "found %s; expected %s:count",
               quote(reader_bytes(line)).text, kind == VALUE_MEMORY_SIZE ? "size" : "name");
        return false;
    }
    return LIST_PUSH(context->arena, &file->record.kinds[kind].values, value);
}

static bool take_site(struct context *context, struct text_file *file, enum value_kind kind)
{
    static const struct text_number value_count = {"a site's number of values", false, UINT32_MAX};

    uint64_t count = 0;
    uint64_t offset = 0;
    if (!text_expect_number(context, file, &value_count, &count, &offset)) {
        return false;
    }
    if (count > MAX_VALUES_PER_SITE) {
        report(context, RULE_INSTR_SITE_SIZE, offset,
               "a site has %" PRIu64 " values; expected at most %d", count, MAX_VALUES_PER_SITE);
        return false;
    }
    for (uint64_t i = 0; i < count; i++) {
        if (!take_value(context, file, kind)) {
            return false;
        }
    }
    return LIST_PUSH(context->arena, &file->record.kinds[kind].site_sizes, (uint8_t)count);
}

static bool take_kind(struct context *context, struct text_file *file)
{
    static const struct text_number kind_number = {"a value kind", false, UINT32_MAX};
    static const struct text_number site_count = {"the number of value sites", false, UINT32_MAX};

    uint64_t number = 0;
    uint64_t offset = 0;
    if (!text_expect_number(context, file, &kind_number, &number, &offset)) {
        return false;
    }
    if (number >= VALUE_KIND_COUNT || file->record.kinds[number].present) {
        report_bad_value_kind(context, offset, number);
        return false;
    }
    const enum value_kind kind = (enum value_kind)number;
    file->record.kinds[kind].present = true;
    require_feature(context, feature_of_kind(kind), offset);

    uint64_t count = 0;
    if (!text_expect_number(context, file, &site_count, &count, &offset)) {
        return false;
    }
    for (uint64_t i = 0; i < count; i++) {
        if (!take_site(context, file, kind)) {
            return false;
        }
    }
    return true;
}

static bool take_values(struct context *context, struct text_file *file)
{
    if (!find_line(&file->rest) || !is_digit(peek_u8(&file->rest))) {
        return true;
    }
    struct reader ahead = file->rest;
    const struct reader line = read_rest_of_line(&ahead);
    uint64_t count = 0;
    if (!text_is_kind_count(line, &count)) {
        return true;
    }
    if (count == 0 || count > VALUE_KIND_COUNT) {
        report(
            context, RULE_INSTR_VALUE_KIND, line.offset,
            "found %" PRIu64
            " after the stated %zu counters; expected the next function's name, or a number of value kinds from 1 to %d",
            count, file->record.counters.count, VALUE_KIND_COUNT);
        return false;
    }
    file->rest = ahead;
    for (uint64_t i = 0; i < count; i++) {
        if (!take_kind(context, file)) {
            return false;
        }
    }
    return true;
}

bool text_next_record(struct context *context, struct text_file *file)
{
    struct reader name;
    if (!read_line(&file->rest, &name)) {
        file->complete = true;
        return false;
    }
    if (is_space(peek_u8(&name)) && trim_spaces(name).left == 0) {
        now_at_item(context, 0, "records", file->records_read);
        report(context, RULE_INSTR_LINE_OF_SPACES, name.offset,
               "found only white space; expected a function's name or an empty line");
        return false;
    }
    struct text_record *record = &file->record;
    record->name = reader_bytes(name);
    record->counters.count = 0;
    record->bitmap.count = 0;
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        record->kinds[kind].present = false;
        record->kinds[kind].site_sizes.count = 0;
        record->kinds[kind].values.count = 0;
    }
    now_at_item(context, 0, "records", file->records_read++);
    now_in_function(context, record->name);
    /* Without counters, what the next lines mean is anyone's guess. */
    return read_counters(context, file) &&
           (record->counters.count == 0 ||
            (take_bitmap(context, file) && take_values(context, file)));
}
