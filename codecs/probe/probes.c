#include "codecs/probe/probes.h"

/* These read nothing once `rest` has failed, so only the first fault is reported. */

static void report_overrun(struct context *context, struct reader before, const char *what)
{
    if (!before.failed) {
        report(context, RULE_PROBE_OVERRUN, before.offset,
               "the section ends in %s, with %zu bytes left", what, before.left);
    }
}

static uint64_t take_fixed(struct context *context, struct reader *rest, size_t width,
                           const char *what)
{
    const struct reader before = *rest;
    const uint64_t value = read_uint(rest, width);
    if (rest->failed) {
        report_overrun(context, before, what);
    }
    return value;
}

static struct leb take_leb(struct context *context, struct reader *rest, bool is_signed,
                           const char *what)
{
    enum { LONGEST = 10 };

    const struct reader before = *rest;
    const uint64_t value = is_signed ? (uint64_t)read_sleb128(rest) : read_uleb128(rest);
    if (rest->failed && before.left < LONGEST) {
        report_overrun(context, before, what);
    } else if (rest->failed || (!is_signed && value > UINT32_MAX)) {
        report(context, RULE_PROBE_NUMBER, before.offset, "%s does not fit %d bits", what,
               is_signed ? 64 : 32);
        reader_fail(rest);
    }
    return rest->failed ? (struct leb){0}
                        : (struct leb){value, (uint8_t)(before.left - rest->left)};
}

/* LLVM takes a function with the GUID 0 for the root of all trees. */
static uint64_t take_guid(struct context *context, struct reader *rest, const char *what)
{
    const uint64_t offset = rest->offset;
    const uint64_t guid = take_fixed(context, rest, 8, what);
    if (!rest->failed && (guid == 0 || is_reserved_key(guid))) {
        report(context, RULE_PROBE_RESERVED_GUID, offset, "%s is 0x%jx; expected 1 to 2^64-3", what,
               guid);
        reader_fail(rest);
    }
    return guid;
}

bool probe_next_descriptor(struct context *context, struct reader *rest,
                           struct descriptor *descriptor)
{
    if (rest->left == 0) {
        return false;
    }
    descriptor->offset = rest->offset;
    descriptor->guid = take_fixed(context, rest, 8, "a descriptor's GUID");
    descriptor->checksum = take_fixed(context, rest, 8, "a descriptor's checksum");
    const struct reader before = *rest;
    descriptor->name_size = take_leb(context, rest, false, "the length of a name");
    if (rest->failed) {
        return false;
    }
    descriptor->name = reader_bytes(read_span(rest, descriptor->name_size.value));
    if (rest->failed) {
        report_overrun(context, before, "a name");
    }
    return !rest->failed;
}

/* Addresses count from the function's symbol again; without one, from 0. */
static void restart_at(struct probe_walk *walk, uint64_t guid)
{
    const size_t index = key_map_find(&walk->elf->functions, guid);
    walk->host_guid = guid;
    walk->host = index != NO_INDEX ? &walk->elf->symbols.items[index] : NULL;
    walk->address = walk->host ? walk->host->address : 0;
}

bool probe_next_node(struct context *context, struct probe_walk *walk, struct probe_node *node)
{
    struct reader *rest = &walk->rest;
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
        node->call_site = take_leb(context, rest, false, "an inlinee's call site");
    }
    node->guid_offset = rest->offset;
    node->guid = take_guid(context, rest, "a function's GUID");
    node->probe_count = take_leb(context, rest, false, "the number of probes");
    node->child_count = take_leb(context, rest, false, "the number of inlinees");
    if (node->depth == 0 && !walk->absolute) {
        restart_at(walk, node->guid);
    }
    walk->probe_count = node->probe_count.value;
    walk->probes_read = 0;
    return !rest->failed &&
           LIST_PUSH(&context->scratch, &walk->children_left, (uint32_t)node->child_count.value);
}

static void take_place(struct context *context, struct probe_walk *walk, struct probe *probe)
{
    const struct elf_file *elf = walk->elf;
    struct reader *rest = &walk->rest;
    if (probe->kind & PROBE_DELTA) {
        const struct leb delta = take_leb(context, rest, true, "an address difference");
        probe->base = walk->address;
        probe->delta_size = delta.size;
        walk->address += delta.value;
    } else if (probe->kind & PROBE_SENTINEL) {
        probe->host = take_guid(context, rest, "a sentinel's GUID");
        restart_at(walk, probe->host);
    } else {
        const size_t relocation = key_map_find(&elf->relocations, rest->offset);
        probe->base = relocation != NO_INDEX ? elf->addends.items[relocation] : 0;
        walk->address = probe->base + take_fixed(context, rest, elf->pointer_size, "an address");
        walk->absolute = true;
    }
    probe->address = walk->address;
}

bool probe_next(struct context *context, struct probe_walk *walk, struct probe *probe)
{
    struct reader *rest = &walk->rest;
    if (walk->probes_read == walk->probe_count || rest->failed) {
        return false;
    }
    *probe = (struct probe){.offset = rest->offset, .position = walk->probes_read++};
    now_at_item(context, 2, "probes", probe->position);
    probe->index = take_leb(context, rest, false, "a probe's index");
    probe->kind = (uint8_t)take_fixed(context, rest, 1, "a probe's type");
    take_place(context, walk, probe);
    if (probe->kind & PROBE_HAS_DISCRIMINATOR) {
        probe->discriminator = take_leb(context, rest, false, "a discriminator");
    }
    return !rest->failed;
}
