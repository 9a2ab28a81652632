#include "codecs/document/dump_reader.h"

#include "codecs/base/key_map.h"
#include "codecs/document/cbor_token.h"
#include "codecs/report/escape.h"

#include <stdio.h>

/* The tag by which some writers say that CBOR follows. */
#define SELF_DESCRIPTION "\xd9\xd9\xf7"

bool looks_like_dump(struct bytes file)
{
    struct reader rest = reader_over(file, 0);
    read_literal(&rest, BYTES(SELF_DESCRIPTION));
    const bool is_map = read_token(&rest).kind == TOKEN_MAP;
    struct reader key = reader_over(read_token(&rest).string, 0);
    bool is_word = is_map && key.left > 2;
    while (is_word && key.left > 0) {
        const uint8_t letter = read_u8(&key);
        is_word = (letter >= 'a' && letter <= 'z') || letter == '_';
    }
    return is_word;
}

static struct dump_value root_of(struct context *context)
{
    struct dump_value root = {context, file_reader(context), "dump"};
    read_literal(&root.bytes, BYTES(SELF_DESCRIPTION));
    struct reader rest = root.bytes;
    const enum token_kind kind = skip_item(&rest);
    if (kind == TOKEN_CUT) {
        report(context, RULE_TRUNCATED, rest.offset, "the file ends in the middle of a CBOR item");
    } else if (kind == TOKEN_MALFORMED) {
        const uint64_t offset = rest.offset;
        report(context, RULE_DUMP_SYNTAX, offset,
               "an item starts with 0x%02x; expected an untagged one of the kind and depth that "
               "dumps have",
               read_u8(&rest));
    } else if (rest.left > 0) {
        report(context, RULE_TRAILING_BYTES, rest.offset,
               "%zu bytes follow the dump; expected the end of the file", rest.left);
    }
    return root;
}

struct dump_parts dump_open(struct context *context)
{
    enum { SCHEMA, CONTENT, LAYOUT };
    static const char *const keys[] = {"?schema", "content", "?layout"};
    struct dump_value root = root_of(context);
    if (dump_has(dump_field(root, "family"))) {
        root.key = keys[CONTENT];
        return (struct dump_parts){root, {.context = context}};
    }
    /* A later schema may have other keys. */
    const struct dump_value schema = dump_field(root, "schema");
    const uint64_t number = dump_number(schema, UINT64_MAX);
    if (dump_has(schema) && number != DUMP_SCHEMA) {
        report(context, number == 0 ? RULE_VERSION_ZERO : RULE_VERSION_NEWER, schema.bytes.offset,
               "the dump's schema is %" PRIu64 "; expected %d", number, DUMP_SCHEMA);
    }
    struct dump_value field[COUNT_OF(keys)];
    DUMP_FIELDS(root, keys, field);
    return (struct dump_parts){field[CONTENT], field[LAYOUT]};
}

static struct quoted describe_token(struct token token)
{
    static const char *const kinds[TOKEN_BREAK + 1] = {[TOKEN_ARRAY] = "a list",
                                                       [TOKEN_MAP] = "a map",
                                                       [TOKEN_BOOL] = "a truth value",
                                                       [TOKEN_NULL] = "null",
                                                       [TOKEN_OTHER] =
                                                           "negative, fractional or undefined"};
    struct quoted text = quote(token.string);
    if (token.kind == TOKEN_NUMBER) {
        snprintf(text.text, sizeof text.text, "%" PRIu64, token.value);
    } else if (kinds[token.kind]) {
        snprintf(text.text, sizeof text.text, "%s", kinds[token.kind]);
    }
    return text;
}

void dump_refuse(struct dump_value value, const char *expected)
{
    if (dump_has(value)) {
        const uint64_t offset = value.bytes.offset;
        report(value.context, RULE_DUMP_VALUE, offset, "a value of \"%s\" is %s; expected %s",
               value.key, describe_token(read_token(&value.bytes)).text, expected);
    }
}

/* Takes the value's head if it is of that kind, and otherwise gives zeros. */
static struct token take(struct dump_value *value, enum token_kind kind, const char *expected)
{
    if (!dump_has(*value)) {
        return (struct token){0};
    }
    const struct dump_value whole = *value;
    const struct token token = read_token(&value->bytes);
    if (token.kind != kind) {
        dump_refuse(whole, expected);
        return (struct token){0};
    }
    return token;
}

static void refuse_number(struct dump_value value, const char *relation, uint64_t bound)
{
    char expected[64];
    snprintf(expected, sizeof expected, "%s %" PRIu64, relation, bound);
    dump_refuse(value, expected);
}

uint64_t dump_number(struct dump_value value, uint64_t max)
{
    struct dump_value rest = value;
    const uint64_t number = take(&rest, TOKEN_NUMBER, "an unsigned integer").value;
    if (number > max) {
        refuse_number(value, "at most", max);
        return 0;
    }
    return number;
}

bool dump_bool(struct dump_value value)
{
    return take(&value, TOKEN_BOOL, "true or false").value != 0;
}

struct bytes dump_string(struct dump_value value)
{
    return take(&value, TOKEN_STRING, "a string").string;
}

size_t dump_index(struct dump_value value, size_t count)
{
    const uint64_t index = dump_number(value, UINT64_MAX);
    if (index >= count) {
        refuse_number(value, "an index below", count);
        return 0;
    }
    return (size_t)index;
}

size_t dump_index_or_null(struct dump_value value, size_t count)
{
    struct reader ahead = value.bytes;
    return dump_has(value) && read_token(&ahead).kind != TOKEN_NULL ? dump_index(value, count)
                                                                    : NO_INDEX;
}

struct dump_items dump_items_of(struct dump_value value)
{
    const uint64_t length = take(&value, TOKEN_ARRAY, "a list").value;
    return (struct dump_items){.rest = value, .left = length};
}

static struct dump_items entries_of(struct dump_value map)
{
    const uint64_t length = take(&map, TOKEN_MAP, "a map").value;
    return (struct dump_items){.rest = map, .left = length};
}

bool dump_next(struct dump_items *list, struct dump_value *item)
{
    *item = list->rest;
    /* The whole was well formed, so the only fault is the break that ends the list. */
    if (list->left == 0 || !dump_has(*item) || token_is_fault(skip_item(&list->rest.bytes))) {
        item->bytes.left = 0;
        return false;
    }
    item->bytes = read_span(&item->bytes, list->rest.bytes.offset - item->bytes.offset);
    list->left--;
    list->taken++;
    return true;
}

bool dump_next_at(struct dump_items *list, size_t level, struct dump_value *item)
{
    struct context *context = list->rest.context;
    now_at_item(context, level, list->rest.key, list->taken);
    const bool has_next = dump_next(list, item);
    context->path.depth -= !has_next;
    return has_next;
}

struct numbers dump_numbers(struct dump_value value, uint64_t max)
{
    LIST(uint64_t) numbers = {0};
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value); dump_next(&list, &item);) {
        const uint64_t number = dump_number(item, max);
        (void)LIST_PUSH(value.context->arena, &numbers, number);
    }
    return (struct numbers){numbers.items, numbers.count};
}

bool dump_tuple(struct dump_value value, size_t count, struct dump_value *items)
{
    struct dump_items list = dump_items_of(value);
    for (size_t i = 0; i < count; i++) {
        dump_next(&list, &items[i]);
    }
    struct dump_value extra;
    if (list.taken != count || dump_next(&list, &extra)) {
        refuse_number(value, "a list whose length is", count);
    }
    return !dump_failed(value.context);
}

static bool next_entry(struct dump_items *entries, struct dump_value *key, struct dump_value *value)
{
    if (dump_next(entries, key) && !dump_next(entries, value)) {
        dump_refuse(*key, "a value after this key");
    }
    return dump_has(*key);
}

static const char *without_mark(const char *key)
{
    return key + (key[0] == '?');
}

static void assign_field(struct dump_value key, struct dump_value value, size_t count,
                         struct dump_value *fields)
{
    const struct bytes spelling = dump_string(key);
    size_t index = 0;
    while (index < count && !bytes_equal(spelling, bytes_of_string(fields[index].key))) {
        index++;
    }
    if (index == count && !dump_failed(key.context)) {
        report(key.context, RULE_DUMP_KEY, key.bytes.offset, "%s is no key of \"%s\"",
               quote(spelling).text, key.key);
    } else if (index == count || dump_has(fields[index])) {
        dump_refuse(key, "each key once");
    } else {
        fields[index].bytes = value.bytes;
    }
}

bool dump_fields(struct dump_value value, const char *const *keys, size_t count,
                 struct dump_value *fields)
{
    struct context *context = value.context;
    for (size_t i = 0; i < count; i++) {
        fields[i] = (struct dump_value){.context = context, .key = without_mark(keys[i])};
    }
    struct dump_value key;
    struct dump_value field;
    for (struct dump_items entries = entries_of(value); next_entry(&entries, &key, &field);) {
        assign_field(key, field, count, fields);
    }
    for (size_t i = 0; i < count && dump_has(value); i++) {
        if (keys[i][0] != '?' && !dump_has(fields[i])) {
            report(context, RULE_DUMP_VALUE, value.bytes.offset, "a map in \"%s\" lacks \"%s\"",
                   value.key, keys[i]);
        }
    }
    return dump_has(value);
}

struct dump_value dump_field(struct dump_value map, const char *key)
{
    struct dump_value found;
    struct dump_value field;
    for (struct dump_items entries = entries_of(map); next_entry(&entries, &found, &field);) {
        if (bytes_equal(dump_string(found), bytes_of_string(key))) {
            field.key = key;
            return field;
        }
    }
    return (struct dump_value){.context = map.context, .key = key};
}
