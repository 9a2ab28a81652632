/* Decodes a YAML document and its heap records. The three dialects differ in the form of a call
 * site and in which keys may be left out; each such choice narrows the readers. */
#include "codecs/fields/text.h"
#include "codecs/fields/yaml.h"
#include "codecs/memprof/names.h"
#include "codecs/memprof/yaml/yaml.h"

#define BIT(key) (UINT32_C(1) << (key))

struct decoder {
    struct yaml_reader yaml;
    struct memprof_model *model;
    struct key_map records; /* by GUID */

    /* Of the current record, whose two lists may come in either order. */
    LIST(struct site) calls;
    uint32_t fields_seen;
    uint64_t empty_stack_offset; /* of an allocation site, or 0 */
};

enum likeness memprof_yaml_detect(struct bytes file)
{
    if (bytes_start_with(file, BYTES("---"))) {
        return LIKE;
    }
    struct reader text = reader_over(file, 0);
    struct reader line;
    const bool starts_late =
        read_line(&text, &line) &&
        (read_literal(&line, BYTES("---")) || read_literal(&line, BYTES("HeapProfileRecords:")) ||
         read_literal(&line, BYTES("DataAccessProfiles:")));
    return starts_late ? SOMEWHAT_LIKE : UNLIKE;
}

static bool is_decimal(struct bytes text)
{
    struct reader rest = reader_over(text, 0);
    while (rest.left > 0) {
        const uint8_t byte = read_u8(&rest);
        if (byte < '0' || byte > '9') {
            return false;
        }
    }
    return true;
}

static uint64_t take_guid(struct yaml_reader *yaml)
{
    const char *what = "a function's name, or its GUID in hex with 0x";
    struct bytes scalar;
    if (!yaml_peek_scalar(yaml, what, &scalar)) {
        return 0;
    }
    struct reader digits = reader_over(scalar, 0);
    const bool is_hex = read_ignoring_case(&digits, "0x");
    uint64_t guid = is_hex ? 0 : function_guid(scalar);
    if (is_hex ? !parse_number(reader_over(scalar, 0), PREFIXED, &guid) : is_decimal(scalar)) {
        yaml_refuse_value(yaml, what);
    }
    yaml_advance(yaml);
    return guid;
}

static struct frame take_frame(struct yaml_reader *yaml)
{
    enum { FUNCTION, LINE_OFFSET, COLUMN, IS_INLINE, KEY_COUNT };
    static const char *const keys[] = {"Function", "LineOffset", "Column", "IsInlineFrame", NULL};

    struct yaml_mapping mapping = {.keys = keys, .required = BIT(KEY_COUNT) - 1};
    struct frame frame = {0};
    for (int key = 0; yaml_next_key(yaml, &mapping, &key);) {
        if (key == FUNCTION) {
            const uint64_t offset = yaml->offset;
            frame.guid = take_guid(yaml);
            check_memprof_key(yaml->context, "a frame's function", frame.guid, offset);
        } else if (key == LINE_OFFSET) {
            frame.line_offset = (uint32_t)yaml_take_number(yaml, 4);
        } else if (key == COLUMN) {
            frame.column = (uint32_t)yaml_take_number(yaml, 4);
        } else {
            frame.is_inline = yaml_take_boolean(yaml);
        }
    }
    return frame;
}

static size_t take_stack(struct decoder *decoder)
{
    struct yaml_reader *yaml = &decoder->yaml;
    struct memprof_model *model = decoder->model;
    const uint64_t offset = yaml->offset;
    struct stack stack = empty_stack();
    for (bool more = yaml_first_item(yaml); more; more = yaml_next_item(yaml)) {
        const struct frame frame = take_frame(yaml);
        if (LIST_PUSH(model->content.arena, &model->content.frames, frame)) {
            extend_stack(&model->content, &stack, model->content.frames.count - 1);
        }
    }
    check_stack_depth(yaml->context, stack.length, offset);
    return add_stack(&model->content, stack);
}

static const char *field_name(int key)
{
    return key < LAST_MIB_TAG ? mib_fields[key + 1].name : NULL;
}

static struct mib *take_mib(struct decoder *decoder)
{
    struct yaml_mapping mapping = {.key_name = field_name};
    struct mib mib = {0};
    for (int key = 0; yaml_next_key(&decoder->yaml, &mapping, &key);) {
        mib.value[key + 1] = yaml_take_number(&decoder->yaml, mib_fields[key + 1].width);
    }
    decoder->fields_seen |= mapping.seen << 1;
    return arena_copy(decoder->model->content.arena, &mib, 1, sizeof mib);
}

static void take_alloc_site(struct decoder *decoder)
{
    enum { CALL_STACK, MEM_INFO_BLOCK };
    static const char *const keys[] = {"Callstack", "MemInfoBlock", NULL};

    struct yaml_mapping mapping = {.keys = keys, .required = BIT(CALL_STACK) | BIT(MEM_INFO_BLOCK)};
    struct site site = {0};
    for (int key = 0; yaml_next_key(&decoder->yaml, &mapping, &key);) {
        if (key == CALL_STACK) {
            const uint64_t offset = decoder->yaml.offset;
            const size_t frame_count = decoder->model->content.frames.count;
            site.stack = take_stack(decoder);
            if (decoder->model->content.frames.count == frame_count) {
                decoder->empty_stack_offset = offset;
            }
        } else {
            site.mib = take_mib(decoder);
        }
    }
    (void)LIST_PUSH(decoder->model->content.arena, &decoder->model->content.sites, site);
}

static struct numbers take_guids(struct decoder *decoder)
{
    struct yaml_reader *yaml = &decoder->yaml;
    LIST(uint64_t) guids = {0};
    for (bool more = yaml_first_item(yaml); more; more = yaml_next_item(yaml)) {
        const uint64_t guid = take_guid(yaml);
        (void)LIST_PUSH(decoder->model->content.arena, &guids, guid);
    }
    return (struct numbers){guids.items, guids.count};
}

static void take_call_site(struct decoder *decoder)
{
    enum { FRAMES, CALLEES };
    static const char *const keys[] = {"Frames", "CalleeGuids", NULL};

    struct yaml_reader *yaml = &decoder->yaml;
    struct site site = {0};
    if (yaml_is_at(yaml, YAML_MAPPING_START_EVENT)) {
        require_feature(yaml->context, &memprof_call_site_frames, yaml->offset);
        struct yaml_mapping mapping = {.keys = keys, .required = BIT(FRAMES)};
        for (int key = 0; yaml_next_key(yaml, &mapping, &key);) {
            if (key == FRAMES) {
                site.stack = take_stack(decoder);
            } else {
                site.callees = take_guids(decoder);
            }
        }
    } else {
        require_feature(yaml->context, &memprof_bare_call_sites, yaml->offset);
        decoder->model->layout.bare_call_sites = true;
        site.stack = take_stack(decoder);
    }
    (void)LIST_PUSH(yaml->context->arena, &decoder->calls, site);
}

static void take_sites(struct decoder *decoder, const char *label, void (*take)(struct decoder *))
{
    struct yaml_reader *yaml = &decoder->yaml;
    uint64_t index = 0;
    for (bool more = yaml_first_item(yaml); more; more = yaml_next_item(yaml)) {
        now_at_item(yaml->context, 1, label, index++);
        take(decoder);
    }
}

static void keep_record(struct decoder *decoder, struct memprof_record record, uint64_t offset)
{
    struct memprof_model *model = decoder->model;
    const size_t first = key_map_add(&decoder->records, record.guid, model->content.records.count);
    if (first != model->content.records.count) {
        report(decoder->yaml.context, RULE_MEMPROF_DUPLICATE_RECORD, offset,
               "function 0x%" PRIx64 " has a record already; expected one for each function",
               record.guid);
        model->content.sites.count = record.first_site;
        return;
    }
    if (decoder->empty_stack_offset != 0) {
        report_empty_stack(decoder->yaml.context, record.guid, decoder->empty_stack_offset);
    }
    record.alloc_count = model->content.sites.count - record.first_site;
    record.call_count = decoder->calls.count;
    for (size_t i = 0; i < record.call_count; i++) {
        (void)LIST_PUSH(model->content.arena, &model->content.sites, decoder->calls.items[i]);
    }
    for (unsigned tag = 1; tag <= LAST_MIB_TAG; tag++) {
        if (decoder->fields_seen & BIT(tag)) {
            schema_add(&model->content.schema, tag);
        }
    }
    (void)LIST_PUSH(model->content.arena, &model->content.records, record);
}

static void take_record(struct decoder *decoder, uint64_t index)
{
    enum { GUID, ALLOC_SITES, CALL_SITES, KEY_COUNT };
    static const char *const keys[] = {"GUID", "AllocSites", "CallSites", NULL};

    struct yaml_reader *yaml = &decoder->yaml;
    struct yaml_mapping mapping = {.keys = keys, .required = BIT(GUID)};
    struct memprof_record record = {.first_site = decoder->model->content.sites.count};
    decoder->calls.count = 0;
    decoder->fields_seen = 0;
    decoder->empty_stack_offset = 0;
    now_at_item(yaml->context, 0, "records", index);
    for (int key = 0; yaml_next_key(yaml, &mapping, &key);) {
        if (key == GUID) {
            const uint64_t guid_offset = yaml->offset;
            record.guid = take_guid(yaml);
            check_memprof_key(yaml->context, "a record's function", record.guid, guid_offset);
        } else if (key == ALLOC_SITES) {
            take_sites(decoder, "allocs", take_alloc_site);
        } else {
            take_sites(decoder, "calls", take_call_site);
        }
        now_at_item(yaml->context, 0, "records", index);
    }
    if (yaml->failed) {
        return;
    }
    if (mapping.seen != BIT(KEY_COUNT) - 1) {
        require_feature(yaml->context, &memprof_optional_sites, mapping.offset);
    }
    keep_record(decoder, record, mapping.offset);
}

static void take_document(struct decoder *decoder, struct data_keys *data_keys)
{
    enum { HEAP_RECORDS, DATA_ACCESS };
    static const char *const keys[] = {"HeapProfileRecords", "DataAccessProfiles", NULL};

    struct yaml_reader *yaml = &decoder->yaml;
    struct yaml_mapping mapping = {.keys = keys};
    for (int key = 0; yaml_next_key(yaml, &mapping, &key);) {
        if (key == HEAP_RECORDS) {
            uint64_t index = 0;
            for (bool more = yaml_first_item(yaml); more; more = yaml_next_item(yaml)) {
                take_record(decoder, index++);
            }
        } else {
            require_feature(yaml->context, &memprof_yaml_data_access, yaml->offset);
            memprof_take_yaml_data(yaml, &decoder->model->content, data_keys);
        }
        now_at_whole_file(yaml->context);
    }
}

bool memprof_take_yaml(struct context *context, struct memprof_model *model, struct data_keys *keys)
{
    static const struct yaml_rules rules = {
        RULE_MEMPROF_YAML_SYNTAX,  RULE_MEMPROF_YAML_KEY,       RULE_MEMPROF_YAML_VALUE,
        RULE_MEMPROF_YAML_FEATURE, RULE_MEMPROF_YAML_DOCUMENTS, RULE_MEMPROF_YAML_FINAL_NEWLINE};
    struct decoder decoder = {.model = model,
                              .records = key_map_in(context->arena, context->hash_seed)};
    require_feature(context, &memprof_yaml, 0);
    if (yaml_open(context, &rules, &decoder.yaml) &&
        !yaml_is_at(&decoder.yaml, YAML_STREAM_END_EVENT)) {
        take_document(&decoder, keys);
    }
    const bool whole = yaml_finish(&decoder.yaml) && !context->budget->exhausted;
    yaml_close(&decoder.yaml);
    if (model->content.records.count == 0) {
        require_feature(context, &memprof_no_heap_records, 0);
    }
    return whole;
}
