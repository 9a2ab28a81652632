#include "codecs/fields/yaml.h"

#include "codecs/fields/text.h"
#include "codecs/report/escape.h"

static bool fail(struct yaml_reader *yaml)
{
    yaml->failed = true;
    return false;
}

static uint64_t offset_of(struct yaml_reader *yaml, yaml_mark_t mark)
{
    if (yaml->is_ascii && yaml->characters < mark.index) {
        const size_t ahead = mark.index - yaml->characters;
        yaml->characters +=
            read_span(&yaml->text, ahead < yaml->text.left ? ahead : yaml->text.left).left;
    }
    for (; yaml->characters < mark.index && yaml->text.left > 0; yaml->characters++) {
        read_utf8(&yaml->text);
    }
    return yaml->text.offset;
}

static bool report_syntax(struct yaml_reader *yaml)
{
    struct context *context = yaml->context;
    const yaml_parser_t *parser = &yaml->parser;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) {
        budget_allocation_failed(context->budget);
        return fail(yaml);
    }
    const uint64_t offset = parser->error == YAML_READER_ERROR
                                ? parser->problem_offset
                                : offset_of(yaml, parser->problem_mark);
    const bool at_end = offset >= context->input->size;
    report(context, at_end ? RULE_TRUNCATED : yaml->rules->syntax,
           at_end ? context->input->size - 1 : offset, "%s%s%s%s",
           at_end ? "the file ends early: " : "", parser->problem, parser->context ? " " : "",
           parser->context ? parser->context : "");
    return fail(yaml);
}

static const char *unusual_feature(const yaml_event_t *event)
{
    const char *marked = "a tag or an anchor";
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        if (event->start_mark.line != event->end_mark.line ||
            event->data.scalar.style >= YAML_LITERAL_SCALAR_STYLE) {
            return "a value on several lines";
        }
        return event->data.scalar.tag || event->data.scalar.anchor ? marked : NULL;
    case YAML_SEQUENCE_START_EVENT:
        return event->data.sequence_start.tag || event->data.sequence_start.anchor ? marked : NULL;
    case YAML_MAPPING_START_EVENT:
        return event->data.mapping_start.tag || event->data.mapping_start.anchor ? marked : NULL;
    case YAML_DOCUMENT_START_EVENT:
        return event->data.document_start.version_directive ||
                       event->data.document_start.tag_directives.start
                   ? "a directive"
                   : NULL;
    default:
        return NULL;
    }
}

/* Events do not show a "? " before a key, which LLVM refuses inside braces. Between two scalars
 * there are only indicators, white space and comments. */
static bool follows_question_mark(struct yaml_reader *yaml)
{
    if (yaml->event.type != YAML_SCALAR_EVENT) {
        return false;
    }
    struct reader gap = reader_slice(file_reader(yaml->context), yaml->scalar_end,
                                     yaml->offset - yaml->scalar_end, 1);
    yaml->scalar_end = offset_of(yaml, yaml->event.end_mark);
    while (gap.left > 0) {
        const uint8_t byte = read_u8(&gap);
        bool found = false;
        if (byte == '#') {
            read_until(&gap, '\n', &found);
        } else if (byte == '?') {
            return true;
        }
    }
    return false;
}

bool yaml_advance(struct yaml_reader *yaml)
{
    if (yaml->failed || yaml->context->budget->exhausted) {
        return fail(yaml);
    }
    yaml->is_at_item = false;
    yaml_event_delete(&yaml->event);
    if (!yaml_parser_parse(&yaml->parser, &yaml->event)) {
        return report_syntax(yaml);
    }
    /* At each token, libyaml looks over all the brackets that are open. */
    spend_work(yaml->context, (uint64_t)yaml->parser.flow_level / 16 * 4);
    yaml->offset = offset_of(yaml, yaml->event.start_mark);
    const char *feature =
        follows_question_mark(yaml) ? "a key marked with ?" : unusual_feature(&yaml->event);
    if (feature) {
        report(yaml->context, yaml->rules->feature, yaml->offset, "the file has %s", feature);
        return fail(yaml);
    }
    return true;
}

/* YAML 1.1, which libyaml follows, has line breaks and marks that LLVM does not take as such. */
static bool check_characters(struct yaml_reader *yaml)
{
    struct context *context = yaml->context;
    yaml->is_ascii = true;
    for (struct reader text = file_reader(context); text.left > 0;) {
        read_span(&text, leading_plain_ascii(text));
        const uint64_t offset = text.offset;
        const uint32_t character = read_utf8(&text);
        yaml->is_ascii &= character < 0x80;
        if (character == 0x85 || character == 0x2028 || character == 0x2029 ||
            character == 0xfeff ||
            (character == '\r' && !bytes_start_with(reader_bytes(text), BYTES("\n")))) {
            report(context, yaml->rules->feature, offset,
                   "the file has the character U+%04X on its own", character);
            return false;
        }
    }
    return true;
}

/* Passes the ends of documents, and documents with nothing in them. */
static bool skip_to_content(struct yaml_reader *yaml)
{
    while (yaml_is_at(yaml, YAML_STREAM_START_EVENT) || yaml_is_at(yaml, YAML_DOCUMENT_END_EVENT) ||
           yaml_is_at(yaml, YAML_DOCUMENT_START_EVENT)) {
        const bool starts_document = yaml->event.type == YAML_DOCUMENT_START_EVENT;
        if (yaml_advance(yaml) && starts_document) {
            yaml_take_nothing(yaml);
        }
    }
    return !yaml->failed;
}

bool yaml_open(struct context *context, const struct yaml_rules *rules, struct yaml_reader *yaml)
{
    *yaml = (struct yaml_reader){.context = context, .rules = rules, .text = file_reader(context)};
    if (!check_no_nul(context, yaml->text) || !check_characters(yaml)) {
        return fail(yaml);
    }
    if (!yaml_parser_initialize(&yaml->parser)) {
        yaml->parser = (yaml_parser_t){0};
        budget_allocation_failed(context->budget);
        return fail(yaml);
    }
    yaml_parser_set_input_string(&yaml->parser, context->input->bytes.data,
                                 context->input->bytes.size);
    return yaml_advance(yaml) && skip_to_content(yaml);
}

void yaml_close(struct yaml_reader *yaml)
{
    yaml_event_delete(&yaml->event);
    yaml_parser_delete(&yaml->parser);
}

bool yaml_finish(struct yaml_reader *yaml)
{
    const struct bytes rest = reader_bytes(reader_from(file_reader(yaml->context), yaml->offset));
    if (yaml_is_at(yaml, YAML_DOCUMENT_END_EVENT) &&
        (bytes_equal(rest, BYTES("...")) || bytes_equal(rest, BYTES("---")))) {
        report(yaml->context, yaml->rules->final_newline, yaml->offset,
               "the file ends in %s without a newline", quote(rest).text);
    }
    if (skip_to_content(yaml) && !yaml_is_at(yaml, YAML_STREAM_END_EVENT)) {
        now_at_whole_file(yaml->context);
        report(yaml->context, yaml->rules->documents, yaml->offset,
               "a second document starts here; expected the end of the file");
        return fail(yaml);
    }
    return !yaml->failed;
}

static struct bytes scalar_of(const struct yaml_reader *yaml)
{
    return (struct bytes){yaml->event.data.scalar.value, yaml->event.data.scalar.length};
}

static bool is_plain(const struct yaml_reader *yaml, const char *text)
{
    return yaml_is_at(yaml, YAML_SCALAR_EVENT) &&
           yaml->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           bytes_equal(scalar_of(yaml), bytes_of_string(text));
}

bool yaml_take_nothing(struct yaml_reader *yaml)
{
    return is_plain(yaml, "") && yaml_advance(yaml);
}

/* True, with a finding, if the next value runs into the end of the file inside open brackets. */
static bool report_cut_value(struct yaml_reader *yaml)
{
    const uint64_t size = yaml->context->input->size;
    if (yaml->parser.flow_level == 0 || offset_of(yaml, yaml->event.end_mark) < size) {
        return false;
    }
    report(yaml->context, RULE_TRUNCATED, size - 1, "the file ends inside brackets");
    fail(yaml);
    return true;
}

bool yaml_refuse_value(struct yaml_reader *yaml, const char *what)
{
    if (yaml->failed || report_cut_value(yaml)) {
        return false;
    }
    struct quoted found = {"an alias"};
    if (yaml->event.type == YAML_SCALAR_EVENT) {
        found = is_plain(yaml, "") ? (struct quoted){"nothing"} : quote(scalar_of(yaml));
    } else if (yaml->event.type == YAML_SEQUENCE_START_EVENT) {
        found = (struct quoted){"a list"};
    } else if (yaml->event.type == YAML_MAPPING_START_EVENT) {
        found = (struct quoted){"a mapping"};
    }
    report(yaml->context, yaml->rules->value, yaml->offset, "found %s; expected %s", found.text,
           what);
    return fail(yaml);
}

bool yaml_first_item(struct yaml_reader *yaml)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL"};
    /* LLVM would take the items or keys that follow for its contents. */
    if (yaml->is_at_item && is_plain(yaml, "")) {
        report(yaml->context, yaml->rules->feature, yaml->offset,
               "a dash has nothing after it; expected [] for an empty list");
        return fail(yaml);
    }
    for (size_t i = 0; i < COUNT_OF(nulls); i++) {
        if (is_plain(yaml, nulls[i])) {
            yaml_advance(yaml);
            return false;
        }
    }
    if (!yaml_is_at(yaml, YAML_SEQUENCE_START_EVENT)) {
        return yaml_refuse_value(yaml, "a list");
    }
    return yaml_advance(yaml) && yaml_next_item(yaml);
}

bool yaml_next_item(struct yaml_reader *yaml)
{
    if (yaml_is_at(yaml, YAML_SEQUENCE_END_EVENT)) {
        yaml_advance(yaml);
        return false;
    }
    yaml->is_at_item = true;
    return !yaml->failed;
}

static const char *name_of_key(const struct yaml_mapping *mapping, int key)
{
    return mapping->key_name ? mapping->key_name(key) : mapping->keys[key];
}

static bool end_mapping(struct yaml_reader *yaml, const struct yaml_mapping *mapping)
{
    const uint32_t missing = mapping->required & ~mapping->seen;
    if (missing != 0) {
        const bool at_end = yaml->offset >= yaml->context->input->size;
        report(yaml->context, at_end ? RULE_TRUNCATED : yaml->rules->key, mapping->offset,
               "%s the key %s", at_end ? "the file ends before" : "this mapping lacks",
               name_of_key(mapping, __builtin_ctz(missing)));
        return fail(yaml);
    }
    yaml_advance(yaml);
    return false;
}

bool yaml_next_key(struct yaml_reader *yaml, struct yaml_mapping *mapping, int *key)
{
    if (!mapping->started) {
        if (!yaml_is_at(yaml, YAML_MAPPING_START_EVENT)) {
            return yaml_refuse_value(yaml, "a mapping");
        }
        mapping->started = true;
        mapping->offset = yaml->offset;
        yaml_advance(yaml);
    }
    if (yaml_is_at(yaml, YAML_MAPPING_END_EVENT)) {
        return end_mapping(yaml, mapping);
    }
    struct bytes found;
    if (!yaml_peek_scalar(yaml, "a key", &found)) {
        return false;
    }
    const char *name = NULL;
    for (*key = 0; (name = name_of_key(mapping, *key)) != NULL; ++*key) {
        if (bytes_equal(found, bytes_of_string(name))) {
            break;
        }
    }
    if (!name && report_cut_value(yaml)) {
        return false;
    }
    if (!name || (mapping->seen >> *key & 1)) {
        report(yaml->context, yaml->rules->key, yaml->offset,
               "the key %s is %s; expected keys such as %s, each once", quote(found).text,
               name ? "repeated" : "unknown here", name_of_key(mapping, 0));
        return fail(yaml);
    }
    mapping->seen |= UINT32_C(1) << *key;
    return yaml_advance(yaml);
}

bool yaml_peek_scalar(struct yaml_reader *yaml, const char *what, struct bytes *scalar)
{
    if (!yaml_is_at(yaml, YAML_SCALAR_EVENT) || is_plain(yaml, "")) {
        yaml_refuse_value(yaml, what);
        return false;
    }
    *scalar = scalar_of(yaml);
    return true;
}

uint64_t yaml_take_number(struct yaml_reader *yaml, size_t width)
{
    const char *what = width == 8 ? "a number below 2^64" : "a number below 2^32";
    struct bytes scalar;
    uint64_t value = 0;
    if (!yaml_peek_scalar(yaml, what, &scalar) ||
        !parse_number(reader_over(scalar, 0), PREFIXED, &value) ||
        (width < 8 && value > UINT32_MAX)) {
        yaml_refuse_value(yaml, what);
        return 0;
    }
    observe_field(yaml->context->input->bytes.data, (size_t)yaml->offset, scalar.size,
                  FORM_DECIMAL);
    yaml_advance(yaml);
    return value;
}

bool yaml_take_boolean(struct yaml_reader *yaml)
{
    static const char *const spellings[][2] = {
        {"false", "true"}, {"False", "True"}, {"FALSE", "TRUE"}, {"no", "yes"},
        {"No", "Yes"},     {"NO", "YES"},     {"off", "on"},     {"Off", "On"},
        {"OFF", "ON"},     {"n", "y"},        {"N", "Y"}};
    struct bytes scalar;
    if (!yaml_peek_scalar(yaml, "true or false", &scalar)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        for (int value = 0; value < 2; value++) {
            if (bytes_equal(scalar, bytes_of_string(spellings[i][value]))) {
                yaml_advance(yaml);
                return value;
            }
        }
    }
    return yaml_refuse_value(yaml, "true or false");
}

struct bytes yaml_take_string(struct yaml_reader *yaml, struct arena *arena)
{
    struct bytes scalar;
    if (!yaml_peek_scalar(yaml, "a name", &scalar)) {
        return (struct bytes){0};
    }
    const struct bytes copy = {arena_copy(arena, scalar.data, scalar.size, 1), scalar.size};
    return yaml_advance(yaml) ? copy : (struct bytes){0};
}
