/* The two trees of the binary formats: functions with their counts, and their metadata. */
#include "codecs/fields/nesting.h"
#include "codecs/sample/binary/binary.h"

struct walk {
    struct fields *fields;
    const struct sample_tables *tables;
    struct sample_sink sink;
    struct nesting nesting;
    struct sample_item item; /* each kind sets the fields that it has */
};

static inline void yield(struct walk *walk, enum sample_kind kind)
{
    if (fields_ok(walk->fields)) {
        walk->item.kind = kind;
        walk->sink.take(walk->sink.state, &walk->item);
    }
}

static void begin_function(struct walk *walk, uint64_t index)
{
    now_at_item(walk->fields->context, 0, walk->fields->part, index);
    walk->item = (struct sample_item){.offset = walk->fields->rest.offset};
}

static void take_key(struct walk *walk)
{
    walk->item.name.index = take_key_index(walk->fields, walk->tables);
    if (fields_ok(walk->fields)) {
        now_in_sample_function(walk->fields->context, walk->tables, walk->item.name.index);
    }
}

static inline void take_location(struct walk *walk)
{
    walk->item.offset = walk->fields->rest.offset;
    walk->item.location.line = take_uleb32(walk->fields, "a line");
    walk->item.location.discriminator = take_uleb32(walk->fields, "a discriminator");
}

static void take_call_site(struct walk *walk)
{
    walk->item.depth = nesting_open_count(&walk->nesting);
    walk->item.head = 0;
    take_location(walk);
    walk->item.name.index = take_name_index(walk->fields, walk->tables);
}

static void take_targets(struct walk *walk, enum sample_kind kind, uint32_t count)
{
    struct fields *fields = walk->fields;
    for (; count > 0 && fields_ok(fields); count--) {
        walk->item.offset = fields->rest.offset;
        walk->item.name.index = take_name_index(fields, walk->tables);
        walk->item.value = take_uleb64(fields, "a target's count");
        yield(walk, kind);
    }
}

static uint32_t take_target_count(struct walk *walk)
{
    return take_uleb32(walk->fields, "a number of targets");
}

static void await_inlinees(struct walk *walk)
{
    const uint32_t count = take_uleb32(walk->fields, "a number of inlinees");
    if (fields_ok(walk->fields)) {
        nesting_open(walk->fields->context, &walk->nesting, count);
    }
}

/* Takes up to `count` lines of the usual kind: three numbers of one byte, and a fourth that says
 * that there are no targets. Returns how many are left. */
static inline uint32_t take_short_lines(struct walk *walk, uint32_t count)
{
    struct fields *fields = walk->fields;
    struct reader rest = little_endian_copy(&fields->rest);
    const struct budget *budget = fields->context->budget;
    walk->item.kind = SAMPLE_LINE;
    for (; count > 0 && rest.left >= 4 && !budget->exhausted; count--) {
        struct reader ahead = rest;
        const uint32_t bytes = read_u32(&ahead);
        if ((bytes & 0xff808080) != 0) {
            break;
        }
        walk->item.offset = rest.offset;
        walk->item.location = (struct sample_location){bytes & 0xff, bytes >> 8 & 0xff};
        walk->item.value = bytes >> 16;
        walk->sink.take(walk->sink.state, &walk->item);
        rest = ahead;
    }
    reader_assign(&fields->rest, rest);
    return count;
}

static void take_line(struct walk *walk)
{
    take_location(walk);
    walk->item.value = take_uleb64(walk->fields, "a line's count");
    yield(walk, SAMPLE_LINE);
    take_targets(walk, SAMPLE_CALL, take_target_count(walk));
}

/* A body up to its first inlinee. */
static void take_counts(struct walk *walk, enum sample_kind kind)
{
    struct fields *fields = walk->fields;
    walk->item.value = take_uleb64(fields, "a total");
    yield(walk, kind);
    uint32_t left = take_uleb32(fields, "a number of lines");
    while (left > 0 && fields_ok(fields)) {
        left = take_short_lines(walk, left);
        if (left > 0 && fields_ok(fields)) {
            take_line(walk);
            left--;
        }
    }
    await_inlinees(walk);
}

/* What follows the inlinees of the body that was just closed. */
static void take_vtable_sites(struct walk *walk)
{
    struct fields *fields = walk->fields;
    walk->item.depth = nesting_open_count(&walk->nesting);
    for (uint32_t left = take_uleb32(fields, "a number of vtable sites");
         left > 0 && fields_ok(fields); left--) {
        take_location(walk);
        walk->item.value = 0;
        yield(walk, SAMPLE_VTABLE_SITE);
        take_targets(walk, SAMPLE_VTABLE, take_target_count(walk));
    }
}

static bool is_in_function(const struct walk *walk)
{
    return nesting_open_count(&walk->nesting) > 0 && fields_ok(walk->fields);
}

bool take_sample_functions(struct fields *fields, const struct sample_tables *tables,
                           bool has_vtables, struct sample_sink sink)
{
    struct walk walk = {.fields = fields, .tables = tables, .sink = sink};
    for (uint64_t index = 0; fields_remain(fields); index++) {
        begin_function(&walk, index);
        walk.item.head = take_uleb64(fields, "a head count");
        take_key(&walk);
        take_counts(&walk, SAMPLE_FUNCTION);
        while (is_in_function(&walk)) {
            if (nesting_next_child(&walk.nesting)) {
                take_call_site(&walk);
                take_counts(&walk, SAMPLE_INLINEE);
            } else if (has_vtables) {
                take_vtable_sites(&walk);
            }
        }
    }
    return fields_ok(fields);
}

static void take_properties(struct walk *walk, enum sample_kind kind,
                            struct sample_metadata_geometry geometry)
{
    walk->item.value = 0;
    yield(walk, kind);
    if (geometry.has_checksums) {
        walk->item.value = take_uleb64(walk->fields, "a checksum");
        yield(walk, SAMPLE_CHECKSUM);
    }
    if (geometry.has_attributes) {
        walk->item.value = take_uleb32(walk->fields, "a set of attributes");
        yield(walk, SAMPLE_ATTRIBUTES);
    }
    if (geometry.has_inlinees) {
        await_inlinees(walk);
    }
}

bool take_sample_metadata(struct fields *fields, const struct sample_tables *tables,
                          struct sample_metadata_geometry geometry, struct sample_sink sink)
{
    struct walk walk = {.fields = fields, .tables = tables, .sink = sink};
    for (uint64_t index = 0; fields_remain(fields); index++) {
        begin_function(&walk, index);
        take_key(&walk);
        take_properties(&walk, SAMPLE_FUNCTION, geometry);
        while (is_in_function(&walk)) {
            if (nesting_next_child(&walk.nesting)) {
                take_call_site(&walk);
                take_properties(&walk, SAMPLE_INLINEE, geometry);
            }
        }
    }
    return fields_ok(fields);
}
