#include "codecs/probe/probes.h"

#include "codecs/base/sorting.h"

/* These read nothing once `rest` has failed, so only the first fault is reported. */

struct fields probe_fields(struct context *context, struct reader section)
{
    static const struct field_rules rules = {.overrun = RULE_PROBE_OVERRUN,
                                             .number = RULE_PROBE_NUMBER};
    return (struct fields){.context = context, .rules = &rules, .rest = section};
}

/* LLVM takes a function with the GUID 0 for the root of all trees. */
static uint64_t take_guid(struct fields *fields, const char *what)
{
    struct reader *rest = &fields->rest;
    const uint64_t offset = rest->offset;
    const uint64_t guid = take_fixed(fields, what, 8);
    if (!rest->failed && (guid == 0 || is_reserved_key(guid))) {
        report(fields->context, RULE_PROBE_RESERVED_GUID, offset,
               "%s is 0x%" PRIx64 "; expected 1 to 2^64-3", what, guid);
        reader_fail(rest);
    }
    return guid;
}

bool probe_next_descriptor(struct fields *fields, struct descriptor *descriptor)
{
    struct reader *rest = &fields->rest;
    if (rest->left == 0) {
        return false;
    }
    descriptor->offset = rest->offset;
    descriptor->guid = take_fixed(fields, "a descriptor's GUID", 8);
    descriptor->checksum = take_fixed(fields, "a descriptor's checksum", 8);
    const struct reader before = *rest;
    descriptor->name_size = take_padded_leb(fields, "the length of a name", UNSIGNED_32);
    if (rest->failed) {
        return false;
    }
    descriptor->name = reader_bytes(read_span(rest, descriptor->name_size.value));
    if (rest->failed) {
        report_overrun(fields, "a name", before);
    }
    return !rest->failed;
}

/* Addresses count from the function's symbol again; without one, from 0. */
static void restart_at(struct probe_walk *walk, uint64_t guid)
{
    const size_t index = key_map_find(&walk->sections->symbols.functions, guid);
    walk->host_guid = guid;
    walk->host = index != NO_INDEX ? &walk->sections->symbols.all.items[index] : NULL;
    walk->address = walk->host ? walk->host->address : 0;
}

bool probe_next_node(struct probe_walk *walk, struct probe_node *node)
{
    struct fields *fields = &walk->fields;
    const struct reader *rest = &fields->rest;
    struct context *context = fields->context;
    size_t *depth = &walk->children_left.count;
    while (*depth > 0 && walk->children_left.items[*depth - 1] == 0) {
        --*depth;
    }
    if (rest->failed || (*depth == 0 && rest->left == 0) || !may_nest(context, *depth)) {
        return false;
    }
    now_at_item(context, 1, "functions", walk->nodes_read++);
    *node = (struct probe_node){.depth = *depth};
    if (node->depth > 0) {
        walk->children_left.items[*depth - 1]--;
        node->call_site = take_padded_leb(fields, "an inlinee's call site", UNSIGNED_32);
    }
    node->guid_offset = rest->offset;
    node->guid = take_guid(fields, "a function's GUID");
    node->probe_count = take_padded_leb(fields, "the number of probes", UNSIGNED_32);
    node->child_count = take_padded_leb(fields, "the number of inlinees", UNSIGNED_32);
    if (node->depth == 0 && !walk->absolute) {
        restart_at(walk, node->guid);
    }
    walk->probe_count = node->probe_count.value;
    walk->probes_read = 0;
    return !rest->failed &&
           LIST_PUSH(context->arena, &walk->children_left, (uint32_t)node->child_count.value);
}

static void take_place(struct probe_walk *walk, struct probe *probe)
{
    const struct object_relocations *relocations = &walk->sections->relocations;
    struct fields *fields = &walk->fields;
    const struct reader *rest = &fields->rest;
    /* A sentinel has the index 0, and came with addresses that are relative to functions. */
    probe->is_dangling = (probe->kind & PROBE_SENTINEL) && probe->index.value != 0 &&
                         (walk->absolute || !(probe->kind & PROBE_DELTA));
    if (probe->kind & PROBE_DELTA) {
        const struct padded_leb delta = take_padded_leb(fields, "an address difference", SIGNED_64);
        probe->base = walk->address;
        probe->delta_size = delta.size;
        walk->address += delta.value;
    } else if ((probe->kind & PROBE_SENTINEL) && !probe->is_dangling) {
        probe->host = take_guid(fields, "a sentinel's GUID");
        restart_at(walk, probe->host);
    } else {
        const size_t relocation = key_map_find(&relocations->by_offset, rest->offset);
        probe->base = relocation != NO_INDEX ? relocations->addends.items[relocation] : 0;
        walk->address =
            probe->base + take_fixed(fields, "an address", walk->sections->object->pointer_size);
        walk->absolute = true;
    }
    probe->address = walk->address;
}

bool probe_next(struct probe_walk *walk, struct probe *probe)
{
    struct fields *fields = &walk->fields;
    const struct reader *rest = &fields->rest;
    if (walk->probes_read == walk->probe_count || rest->failed) {
        return false;
    }
    *probe = (struct probe){.offset = rest->offset, .position = walk->probes_read++};
    now_at_item(fields->context, 2, "probes", probe->position);
    probe->index = take_padded_leb(fields, "a probe's index", UNSIGNED_32);
    probe->kind = (uint8_t)take_fixed(fields, "a probe's type", 1);
    take_place(walk, probe);
    if (probe->kind & PROBE_HAS_DISCRIMINATOR) {
        probe->discriminator = take_padded_leb(fields, "a discriminator", UNSIGNED_32);
    }
    return !rest->failed;
}
