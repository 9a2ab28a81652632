#include "validators/probe/validate.h"

#include "codecs/digest/name_hash.h"
#include "codecs/report/escape.h"

struct validator {
    struct context *context;
    struct binary *binary;
    bool for_matching; /* then symbols are not read, and addresses mean nothing */
    bool descriptors_whole;
    bool host_reported;
    uint64_t descriptors;
    uint64_t outermost;
    uint64_t inlinees;
    uint64_t probes;
    uint64_t with_discriminator;
    uint64_t max_depth;
};

static void check_descriptor(struct validator *validator, const struct descriptor *descriptor)
{
    struct context *context = validator->context;
    struct binary *binary = validator->binary;
    if (name_hash(descriptor->name) != descriptor->guid) {
        report(context, RULE_PROBE_DESCRIPTOR_GUID, descriptor->offset,
               "the GUID is 0x%016jx, but the name %s hashes to 0x%016jx", descriptor->guid,
               quote(descriptor->name).text, name_hash(descriptor->name));
    }
    const size_t count = binary->functions.count;
    struct probed_function function = {descriptor->name, descriptor->checksum, NO_INDEX, false};
    const size_t first = key_map_find(&binary->by_guid, descriptor->guid);
    if (first != NO_INDEX) {
        struct probed_function *known = &binary->functions.items[first];
        if (known->checksum == function.checksum) {
            return;
        }
        report(context, RULE_PROBE_TWO_CHECKSUMS, descriptor->offset + 8,
               "%s has the checksum 0x%jx here, but 0x%jx before", quote(descriptor->name).text,
               function.checksum, known->checksum);
        function.other = known->other;
    }
    if (LIST_PUSH(&context->kept, &binary->functions, function)) {
        if (first != NO_INDEX) {
            binary->functions.items[first].other = count;
        } else {
            key_map_add(&binary->by_guid, descriptor->guid, count);
        }
    }
}

static void check_descriptors(struct validator *validator, struct reader rest)
{
    struct context *context = validator->context;
    struct descriptor descriptor;
    for (uint64_t index = 0; !context->budget.exhausted; index++) {
        now_at_item(context, 1, "descriptors", index);
        if (!probe_next_descriptor(context, &rest, &descriptor)) {
            break;
        }
        validator->descriptors++;
        check_descriptor(validator, &descriptor);
    }
    validator->descriptors_whole &= !rest.failed;
}

static void check_address(struct validator *validator, const struct probe_walk *walk,
                          const struct probe *probe)
{
    struct context *context = validator->context;
    if (walk->absolute) {
        return;
    }
    require_releases(context, RELEASES_SINCE(16), probe->offset, "function-relative probes");
    if (validator->for_matching || validator->host_reported) {
        return;
    }
    /* A probe may stand just after the last instruction. */
    const struct elf_symbol *host = walk->host;
    validator->host_reported =
        !host || (host->size > 0 && probe->address - host->address > host->size);
    if (!host) {
        report(context, RULE_PROBE_NO_SYMBOL, probe->offset,
               "no function symbol has the GUID 0x%016jx", walk->host_guid);
    } else if (validator->host_reported) {
        report(context, RULE_PROBE_ADDRESS, probe->offset,
               "a probe is at 0x%jx; expected 0x%jx to 0x%jx", probe->address, host->address,
               host->address + host->size);
    }
}

static void check_kind(struct context *context, const struct probe *probe)
{
    const uint64_t kind_at = probe->offset + probe->index.size;
    if ((probe->kind & PROBE_TYPE_MASK) >= PROBE_TYPE_COUNT) {
        report(context, RULE_PROBE_TYPE, kind_at, "a probe's type is %u; expected 0, 1 or 2",
               probe->kind & PROBE_TYPE_MASK);
    }
    const bool has_discriminator = (probe->kind & PROBE_HAS_DISCRIMINATOR) != 0;
    if (has_discriminator) {
        require_releases(context, RELEASES_SINCE(17), kind_at, "probes with discriminators");
    }
    if ((probe->kind & PROBE_RESERVED) || (has_discriminator && probe->discriminator.value == 0)) {
        report(context, RULE_PROBE_ODD_ATTRIBUTE, kind_at, "a probe has %s",
               probe->kind & PROBE_RESERVED ? "the reserved bit 0x10 set" : "a discriminator of 0");
    }
}

static void check_sentinel(struct context *context, const struct probe_node *node,
                           const struct probe *probe)
{
    require_releases(context, RELEASES_SINCE(16), probe->offset, "sentinel probes");
    if (probe->kind & PROBE_DELTA) {
        report(context, RULE_PROBE_SENTINEL, probe->offset + probe->index.size,
               "a sentinel has an address difference; expected a GUID");
    } else if (node->depth > 0 || probe->position > 0) {
        report(context, RULE_PROBE_SENTINEL, probe->offset + probe->index.size,
               "probe %ju of a function at depth %zu is a sentinel; expected 0 for both",
               probe->position, node->depth);
    }
}

static void note_id(const struct validator *validator, size_t function, uint64_t id)
{
    if (validator->for_matching && function != NO_INDEX) {
        key_map_add(&validator->binary->ids, probe_id_key(function, id), 0);
        validator->binary->functions.items[function].has_probes = true;
    }
}

static void check_probes(struct validator *validator, struct probe_walk *walk,
                         const struct probe_node *node, size_t function)
{
    struct context *context = validator->context;
    for (struct probe probe; probe_next(context, walk, &probe);) {
        if (function != NO_INDEX) {
            now_in_function(context, validator->binary->functions.items[function].name);
        }
        check_kind(context, &probe);
        if (probe.kind & PROBE_SENTINEL) {
            check_sentinel(context, node, &probe);
            continue;
        }
        if (probe.index.value == 0) {
            report(context, RULE_PROBE_INDEX, probe.offset,
                   "a probe's index is 0; expected 1 or more");
        }
        check_address(validator, walk, &probe);
        note_id(validator, function, probe.index.value);
        validator->probes++;
        validator->with_discriminator += probe.discriminator.value != 0;
    }
}

static void check_nodes(struct validator *validator, struct reader bytes)
{
    struct context *context = validator->context;
    const struct binary *binary = validator->binary;
    struct probe_walk walk = probe_walk_of(&binary->elf, bytes);
    LIST(size_t) ancestors = {0}; /* their functions */
    for (struct probe_node node; probe_next_node(context, &walk, &node);) {
        const size_t function = key_map_find(&binary->by_guid, node.guid);
        if (function == NO_INDEX && validator->descriptors_whole) {
            report(context, RULE_PROBE_NO_DESCRIPTOR, node.guid_offset,
                   "the GUID 0x%016jx is not among the %ju descriptors", node.guid,
                   validator->descriptors);
        }
        if (function == NO_INDEX) {
            read_by_no_llvm(context, "the probes of a function without a descriptor");
        }
        if (node.depth > 0 && node.depth <= ancestors.count) {
            note_id(validator, ancestors.items[node.depth - 1], node.call_site.value);
        }
        ancestors.count = node.depth;
        if (!LIST_PUSH(&context->scratch, &ancestors, function)) {
            return;
        }
        validator->host_reported &= node.depth > 0;
        validator->outermost += node.depth == 0;
        validator->inlinees += node.depth > 0;
        validator->max_depth =
            node.depth > validator->max_depth ? node.depth : validator->max_depth;
        check_probes(validator, &walk, &node, function);
    }
    if (walk.absolute) {
        describe_trait(context, "absolute-addresses");
    }
    /* LLVM's decoder takes every fixed field for 8 little-endian bytes. */
    if (binary->elf.big_endian) {
        read_by_no_llvm(context, "big-endian probes");
    } else if (walk.absolute && binary->elf.pointer_size == 4) {
        read_by_no_llvm(context, "probes with absolute 32-bit addresses");
    }
}

/* Returns how many sections of that kind there are. */
static size_t check_sections(struct validator *validator, bool descriptors)
{
    const struct elf_file *elf = &validator->binary->elf;
    size_t count = 0;
    for (size_t i = 0; i < elf->probe_sections.count; i++) {
        const struct probe_section *section = &elf->probe_sections.items[i];
        if (section->is_descriptors == descriptors) {
            now_at_item(validator->context, 0, "sections", section->index);
            (descriptors ? check_descriptors : check_nodes)(validator, section->bytes);
            count++;
        }
    }
    return count;
}

static void describe_binary(const struct validator *validator)
{
    struct context *context = validator->context;
    const struct elf_file *elf = &validator->binary->elf;
    describe_trait(context, elf->pointer_size == 8 ? "64-bit" : "32-bit");
    describe_trait(context, elf->big_endian ? "big-endian" : "little-endian");
    describe_trait(context, elf->is_object ? "object" : "linked");
    describe_total(context, "descriptors", validator->descriptors);
    describe_total(context, "functions", validator->outermost);
    describe_total(context, "inlinees", validator->inlinees);
    describe_total(context, "max_depth", validator->max_depth);
    describe_total(context, "probes", validator->probes);
    describe_total(context, "discriminators", validator->with_discriminator);
    for (size_t i = 0; i < elf->probe_sections.count; i++) {
        const struct probe_section *section = &elf->probe_sections.items[i];
        describe_span(context, section->is_descriptors ? "descriptors" : "probes", section->bytes);
    }
}

static void check_binary(struct context *context, bool for_matching)
{
    struct validator validator = {context, context->binary, for_matching,
                                  .descriptors_whole = true};
    const size_t descriptor_sections = check_sections(&validator, true);
    validator.descriptors_whole &= descriptor_sections > 0;
    const size_t probe_sections = check_sections(&validator, false);
    if ((descriptor_sections == 0) != (probe_sections == 0)) {
        now_at_whole_file(context);
        report(context, RULE_PROBE_LONE_SECTION, 0, "the file has no %s section",
               probe_sections == 0 ? ".pseudo_probe" : ".pseudo_probe_desc");
    }
    /* From LLVM 20 on, the decoder forgets one section when it is given the next. */
    if (probe_sections > 1 && !context->binary->elf.is_object) {
        require_releases(context, RELEASES_UNTIL(19), 0, "probes in several sections");
    }
    describe_binary(&validator);
}

static bool open_binary(struct context *context)
{
    struct binary *binary = arena_alloc(&context->kept, 1, sizeof *binary);
    if (!binary) {
        return false;
    }
    binary->by_guid = key_map_in(&context->kept, context->hash_seed);
    binary->ids = key_map_in(&context->kept, context->hash_seed);
    context->binary = binary;
    return elf_open(context, &binary->elf);
}

void probe_validate(struct context *context)
{
    require_releases(context, RELEASES_SINCE(13), 0, "pseudo probes");
    if (!open_binary(context)) {
        return;
    }
    struct elf_file *elf = &context->binary->elf;
    if (elf->probe_sections.count == 0) {
        now_at_whole_file(context);
        context->format_name = NULL;
        report(context, RULE_PROBE_NONE, 0,
               "the file is an ELF binary, and none of its %zu sections holds probes",
               elf->section_count);
    } else if (elf_read_symbols(context, elf)) {
        check_binary(context, false);
    }
}

void binary_validate(struct context *context)
{
    if (open_binary(context) && elf_read_build_id(context, &context->binary->elf)) {
        check_binary(context, true);
    }
}
