/* The functions of a gcov file. */
#include "codecs/fields/nesting.h"
#include "codecs/sample/gcov/gcov.h"

struct walk {
    struct fields *fields;
    const struct sample_tables *tables;
    struct sample_sink sink;
    struct nesting nesting;
};

static void yield(const struct walk *walk, const struct sample_item *item)
{
    if (fields_ok(walk->fields)) {
        walk->sink.take(walk->sink.state, item);
    }
}

static size_t take_name(const struct walk *walk, size_t width)
{
    const uint64_t offset = walk->fields->rest.offset;
    const uint64_t index = take_fixed(walk->fields, "an index", width);
    expect_index(walk->fields, "name", index, walk->tables->names.count, offset);
    return (size_t)index;
}

static struct sample_item take_located(const struct walk *walk, enum sample_kind kind)
{
    struct sample_item item = {.kind = kind,
                               .depth = nesting_open_count(&walk->nesting),
                               .offset = walk->fields->rest.offset};
    const uint32_t location = take_word(walk->fields, "a location");
    item.location = (struct sample_location){location >> 16, location & 0xffff};
    return item;
}

static void take_line(const struct walk *walk)
{
    struct fields *fields = walk->fields;
    struct sample_item item = take_located(walk, SAMPLE_LINE);
    uint32_t targets = take_word(fields, "a number of targets");
    item.value = take_fixed(fields, "a line's count", GCOV_COUNTER);
    yield(walk, &item);

    for (item.kind = SAMPLE_CALL; targets > 0 && fields_ok(fields); targets--) {
        item.offset = fields->rest.offset;
        const uint32_t kind = take_word(fields, "a target's kind");
        if (kind != GCOV_CALL_TARGET_KIND && fields_ok(fields)) {
            report(fields->context, RULE_SAMPLE_GCOV_FIELD, item.offset,
                   "a target's kind is %u; expected %d", kind, GCOV_CALL_TARGET_KIND);
            reader_fail(&fields->rest);
        }
        item.name.index = take_name(walk, GCOV_COUNTER);
        item.value = take_fixed(fields, "a target's count", GCOV_COUNTER);
        yield(walk, &item);
    }
}

/* A body from its name to its first inlinee. */
static void take_body(struct walk *walk, struct sample_item item)
{
    struct fields *fields = walk->fields;
    item.name.index = take_name(walk, GCOV_WORD);
    if (item.kind == SAMPLE_FUNCTION && fields_ok(fields)) {
        now_in_function(fields->context, walk->tables->names.items[item.name.index]);
    }
    uint32_t lines = take_word(fields, "a number of lines");
    const uint32_t inlinees = take_word(fields, "a number of inlinees");
    yield(walk, &item);
    for (; lines > 0 && fields_ok(fields); lines--) {
        take_line(walk);
    }
    if (fields_ok(fields)) {
        nesting_open(fields->context, &walk->nesting, inlinees);
    }
}

bool gcov_take_functions(struct gcov_file *file, struct sample_sink sink)
{
    struct fields *fields = &file->fields;
    struct walk walk = {.fields = fields, .tables = &file->tables, .sink = sink};
    const struct gcov_section section = gcov_begin_section(file, "profiles", GCOV_TAG_FUNCTIONS);
    file->extras.functions_length = section.length;
    const uint32_t count = take_word(fields, "the number of functions");
    for (uint32_t i = 0; i < count && fields_ok(fields); i++) {
        now_at_item(fields->context, 0, fields->part, i);
        struct sample_item function = {.kind = SAMPLE_FUNCTION, .offset = fields->rest.offset};
        function.head = take_fixed(fields, "a head count", GCOV_COUNTER);
        if (file->extras.geometry.has_sources) {
            function.timestamp = take_fixed(fields, "a timestamp", GCOV_COUNTER);
        }
        take_body(&walk, function);
        while (nesting_open_count(&walk.nesting) > 0 && fields_ok(fields)) {
            if (nesting_next_child(&walk.nesting)) {
                take_body(&walk, take_located(&walk, SAMPLE_INLINEE));
            }
        }
    }
    return gcov_end_section(file, section);
}
