/* Decodes the data-access part of a YAML profile. */
#include "codecs/fields/yaml.h"
#include "codecs/memprof/features.h"
#include "codecs/memprof/names.h"
#include "codecs/memprof/yaml/yaml.h"
#include "codecs/report/escape.h"

static struct bytes take_name(struct yaml_reader *yaml, struct arena *arena, bool is_symbol)
{
    const uint64_t offset = yaml->offset;
    const struct bytes whole = yaml_take_string(yaml, arena);
    const struct bytes name =
        is_symbol ? read_canonical_symbol(yaml->context, whole, offset) : whole;
    if (!yaml->failed && ((is_symbol && name.size == 0) || bytes_contain(name, NAME_SEPARATOR))) {
        report(yaml->context, RULE_MEMPROF_SYMBOL, offset,
               "found %s; expected a name without the byte 0x01", quote(name).text);
    }
    return name;
}

/* The index of a new string. It is only of use while the budget lasts. */
static size_t add_string(struct memprof_content *content, struct bytes string)
{
    (void)LIST_PUSH(content->arena, &content->data.strings, string);
    return content->data.strings.count - 1;
}

static struct location take_location(struct yaml_reader *yaml, struct memprof_content *content)
{
    enum { FILE_NAME, LINE };
    static const char *const keys[] = {"FileName", "Line", NULL};

    struct yaml_mapping mapping = {.keys = keys};
    struct bytes file = {0};
    uint32_t line = 0;
    for (int key = 0; yaml_next_key(yaml, &mapping, &key);) {
        if (key == FILE_NAME) {
            file = take_name(yaml, content->arena, false);
        } else {
            line = (uint32_t)yaml_take_number(yaml, 4);
        }
    }
    /* LLVM 21 leaves the line uninitialised. */
    if (!yaml->failed && (mapping.seen & 1U << LINE) == 0) {
        require_feature(yaml->context, &memprof_optional_line, mapping.offset);
    }
    return (struct location){add_string(content, file), line};
}

static void take_record(struct yaml_reader *yaml, struct memprof_content *content,
                        struct data_keys *data_keys)
{
    enum { SYMBOL, HASH, ACCESS_COUNT, LOCATIONS };
    static const char *const keys[] = {"Symbol", "Hash", "AccessCount", "Locations", NULL};

    struct yaml_mapping mapping = {.keys = keys, .required = 1U << ACCESS_COUNT};
    struct data_record record = {0};
    for (int key = 0; yaml_next_key(yaml, &mapping, &key);) {
        if (key == SYMBOL) {
            record.symbol = take_name(yaml, content->arena, true);
            record.id = add_string(content, record.symbol);
        } else if (key == HASH) {
            record.is_literal = true;
            record.id = yaml_take_number(yaml, 8);
        } else if (key == ACCESS_COUNT) {
            record.access_count = yaml_take_number(yaml, 8);
        } else {
            for (bool more = yaml_first_item(yaml); more; more = yaml_next_item(yaml)) {
                const struct location location = take_location(yaml, content);
                (void)LIST_PUSH(content->arena, &record.locations, location);
            }
        }
    }
    if (yaml->failed) {
        return;
    }
    struct arena *scratch = yaml->context->arena;
    if (record.is_literal == ((mapping.seen & 1U << SYMBOL) != 0)) {
        report(yaml->context, RULE_MEMPROF_YAML_KEY, mapping.offset,
               "the record has %s of Symbol and Hash; expected one",
               record.is_literal ? "both" : "neither");
    } else if (record.is_literal) {
        (void)LIST_PUSH(scratch, &data_keys->literals,
                        (struct placed_number){record.id, mapping.offset});
    } else {
        (void)LIST_PUSH(scratch, &data_keys->symbols,
                        (struct placed_bytes){record.symbol, mapping.offset});
    }
    (void)LIST_PUSH(content->arena, &content->data.records, record);
}

static void take_cold_hash(struct yaml_reader *yaml, struct memprof_content *content)
{
    const uint64_t offset = yaml->offset;
    const uint64_t hash = yaml_take_number(yaml, 8);
    check_memprof_key(yaml->context, "a cold hash", hash, offset);
    (void)LIST_PUSH(content->arena, &content->data.cold_hashes, hash);
}

void memprof_take_yaml_data(struct yaml_reader *yaml, struct memprof_content *content,
                            struct data_keys *keys)
{
    enum { RECORDS, COLD_SYMBOLS, COLD_HASHES };
    static const char *const names[] = {"SampledRecords", "KnownColdSymbols", "KnownColdStrHashes",
                                        NULL};
    static const char *const labels[] = {"data_records", "cold_symbols", "cold_hashes"};

    if (yaml_take_nothing(yaml)) {
        return;
    }
    struct yaml_mapping mapping = {.keys = names};
    for (int key = 0; yaml_next_key(yaml, &mapping, &key);) {
        uint64_t index = 0;
        for (bool more = yaml_first_item(yaml); more; more = yaml_next_item(yaml)) {
            now_at_item(yaml->context, 0, labels[key], index++);
            if (key == RECORDS) {
                take_record(yaml, content, keys);
            } else if (key == COLD_SYMBOLS) {
                const struct bytes symbol = take_name(yaml, content->arena, true);
                (void)LIST_PUSH(content->arena, &content->data.cold_symbols, symbol);
            } else {
                take_cold_hash(yaml, content);
            }
        }
        now_at_whole_file(yaml->context);
    }
}
