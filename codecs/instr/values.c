#include "codecs/instr/values.h"

#include "codecs/fields/sections.h"

uint32_t peek_value_block_size(struct context *context, struct reader from)
{
    const uint64_t offset = from.offset;
    const uint32_t size = read_u32(&from);
    if (size < VALUE_BLOCK_HEADER_SIZE || size % 8 != 0) {
        report(context, RULE_INSTR_VALUE_BLOCK, offset,
               "the value data takes %u bytes; expected a multiple of 8, and at least 8", size);
        return 0;
    }
    return size;
}

const struct feature *feature_of_kind(unsigned kind)
{
    static const struct feature call_targets = {"call targets", ALL_RELEASES};
    static const struct feature *const features[VALUE_KIND_COUNT] = {
        &call_targets, &instr_memory_sizes, &instr_vtables};
    assert(kind < VALUE_KIND_COUNT);
    return features[kind];
}

void report_bad_value_kind(struct context *context, uint64_t offset, uint64_t kind)
{
    report(context, RULE_INSTR_VALUE_KIND, offset,
           "value kind %" PRIu64 " is %s; expected 0, 1 or 2, each at most once", kind,
           kind < VALUE_KIND_COUNT ? "repeated" : "unknown");
}

static bool take_kind(struct context *context, struct reader *bytes, struct value_block *block)
{
    const struct reader start = *bytes;
    const uint32_t kind = read_u32(bytes);
    const uint32_t site_count = read_u32(bytes);
    if (kind >= VALUE_KIND_COUNT || block->kinds[kind].present) {
        report_bad_value_kind(context, start.offset, kind);
        return false;
    }

    struct value_kind_view *view = &block->kinds[kind];
    view->site_sizes = read_span(bytes, site_count);
    const struct reader padding = read_span(bytes, padding_to_8(site_count));
    uint64_t value_count = 0;
    for (struct reader sizes = view->site_sizes; sizes.left > 0;) {
        value_count += read_u8(&sizes);
    }
    view->pairs = read_array(bytes, value_count, VALUE_PAIR_SIZE);
    if (bytes->failed) {
        report(context, RULE_INSTR_VALUE_BLOCK, start.offset + 4,
               "%u sites and their values do not fit the %zu bytes left of the value data",
               site_count, start.left);
        return false;
    }
    view->present = true;
    view->offset = start.offset;
    check_padding(context, padding);
    require_feature(context, feature_of_kind(kind), start.offset);
    return true;
}

bool take_value_kinds(struct context *context, struct reader bytes, struct value_block *block)
{
    *block = (struct value_block){.offset = bytes.offset};
    const uint32_t size = read_u32(&bytes);
    const uint32_t kind_count = read_u32(&bytes);
    if (kind_count > VALUE_KIND_COUNT) {
        report(context, RULE_INSTR_VALUE_KIND, block->offset + 4,
               "there are %u value kinds; expected at most %d", kind_count, VALUE_KIND_COUNT);
        return false;
    }
    for (uint32_t i = 0; i < kind_count; i++) {
        if (bytes.left == 0) {
            report(context, RULE_INSTR_VALUE_BLOCK, block->offset,
                   "the value data's %u bytes end after %u of its %u kinds", size, i, kind_count);
            return false;
        }
        if (!take_kind(context, &bytes, block)) {
            return false;
        }
    }
    if (bytes.left > 0) {
        report_range(context, RULE_INSTR_VALUE_BLOCK,
                     (struct suspects){block->offset, reader_end(bytes)},
                     "the value data states %u bytes, but its %u kinds fill only %zu", size,
                     kind_count, size - bytes.left);
    }
    return bytes.left == 0;
}

bool load_value_block(struct arena *arena, const struct value_block *block,
                      struct value_sites kinds[static VALUE_KIND_COUNT])
{
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        const struct bytes sizes = reader_bytes(block->kinds[kind].site_sizes);
        if (sizes.size == 0) {
            continue;
        }
        struct reader pairs = block->kinds[kind].pairs;
        const size_t count = pairs.left / VALUE_PAIR_SIZE;
        struct value *values = arena_alloc(arena, count, sizeof *values);
        if (!values) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            values[i].value = read_u64(&pairs);
            values[i].count = read_u64(&pairs);
        }
        kinds[kind] = (struct value_sites){sizes.data, sizes.size, values, count};
    }
    return true;
}

uint32_t count_value_kinds(const struct value_sites kinds[static VALUE_KIND_COUNT])
{
    uint32_t count = 0;
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        count += kinds[kind].site_count > 0;
    }
    return count;
}

void write_value_block(struct writer *writer,
                       const struct value_sites kinds[static VALUE_KIND_COUNT],
                       const uint64_t *const *addresses)
{
    const size_t start = writer->size;
    write_u32(writer, 0);
    write_u32(writer, count_value_kinds(kinds));
    for (uint32_t kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        const struct value_sites *sites = &kinds[kind];
        if (sites->site_count == 0) {
            continue;
        }
        write_u32(writer, kind);
        write_uint(writer, sites->site_count, 4);
        write_bytes(writer, (struct bytes){sites->site_sizes, sites->site_count});
        write_padding(writer, start);
        const uint64_t *stored = addresses ? addresses[kind] : NULL;
        for (size_t i = 0; i < sites->value_count; i++) {
            write_u64(writer, stored ? stored[i] : sites->values[i].value);
            write_u64(writer, sites->values[i].count);
        }
    }
    patch_uint(writer, start, writer->size - start, 4);
}
