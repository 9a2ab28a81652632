#include "validators/probe/validate.h"

#include "codecs/digest/name_hash.h"
#include "codecs/report/escape.h"

struct validator {
    struct context *context;
    struct probe_index *probes;
    bool for_matching; /* then symbols are not read, and addresses mean nothing */
    bool descriptors_whole;
    bool host_reported;
    uint64_t descriptors;
    uint64_t outermost;
    uint64_t inlinees;
    uint64_t probe_count;
    uint64_t with_discriminator;
    uint64_t max_depth;
    uint64_t earlier_depth; /* the greatest in the objects before */
};

static void check_descriptor(struct validator *validator, const struct descriptor *descriptor)
{
    struct context *context = validator->context;
    struct probe_index *probes = validator->probes;
    if (name_hash(descriptor->name) != descriptor->guid) {
        report(context, RULE_PROBE_DESCRIPTOR_GUID, descriptor->offset,
               "the GUID is 0x%016" PRIx64 ", but the name %s hashes to 0x%016" PRIx64,
               descriptor->guid, quote(descriptor->name).text, name_hash(descriptor->name));
    }
    const size_t count = probes->functions.count;
    struct probed_function function = {descriptor->name, descriptor->checksum, NO_INDEX, false};
    const size_t first = key_map_find(&probes->by_guid, descriptor->guid);
    if (first != NO_INDEX) {
        struct probed_function *known = &probes->functions.items[first];
        if (known->checksum == function.checksum) {
            return;
        }
        report(context, RULE_PROBE_TWO_CHECKSUMS, descriptor->offset + 8,
               "%s has the checksum 0x%" PRIx64 " here, but 0x%" PRIx64 " before",
               mark_name(descriptor->name).text, function.checksum, known->checksum);
        function.other = known->other;
    }
    if (LIST_PUSH(context->kept, &probes->functions, function)) {
        if (first != NO_INDEX) {
            probes->functions.items[first].other = count;
        } else {
            key_map_add(&probes->by_guid, descriptor->guid, count);
        }
    }
}

static void check_descriptors(struct validator *validator, struct reader bytes)
{
    struct context *context = validator->context;
    struct fields fields = probe_fields(context, bytes);
    struct descriptor descriptor;
    for (uint64_t index = 0; !context->budget->exhausted; index++) {
        now_at_item(context, 1, "descriptors", index);
        if (!probe_next_descriptor(&fields, &descriptor)) {
            break;
        }
        validator->descriptors++;
        check_descriptor(validator, &descriptor);
    }
    validator->descriptors_whole &= !fields.rest.failed;
}

static void check_address(struct validator *validator, const struct probe_walk *walk,
                          const struct probe *probe)
{
    struct context *context = validator->context;
    if (walk->absolute) {
        return;
    }
    require_feature(context, &probe_relative_addresses, probe->offset);
    if (validator->for_matching || validator->host_reported) {
        return;
    }
    /* A probe may stand just after the last instruction. */
    const struct object_symbol *host = walk->host;
    validator->host_reported =
        !host || (host->size > 0 && probe->address - host->address > host->size);
    if (!host) {
        report(context, RULE_PROBE_NO_SYMBOL, probe->offset,
               "no function symbol has the GUID 0x%016" PRIx64, walk->host_guid);
    } else if (validator->host_reported) {
        report(context, RULE_PROBE_ADDRESS, probe->offset,
               "a probe is at 0x%" PRIx64 "; expected 0x%" PRIx64 " to 0x%" PRIx64, probe->address,
               host->address, host->address + host->size);
    }
}

static void check_kind(struct context *context, const struct probe_walk *walk,
                       const struct probe *probe)
{
    const uint64_t kind_at = probe->offset + probe->index.size;
    if ((probe->kind & PROBE_TYPE_MASK) >= PROBE_TYPE_COUNT) {
        report(context, RULE_PROBE_TYPE, kind_at, "a probe's type is %u; expected 0, 1 or 2",
               probe->kind & PROBE_TYPE_MASK);
    }
    const bool has_discriminator = (probe->kind & PROBE_HAS_DISCRIMINATOR) != 0;
    if (has_discriminator) {
        require_feature(context, &probe_discriminators, kind_at);
    }
    const bool is_reserved = (probe->kind & PROBE_RESERVED) && !walk->absolute;
    if (is_reserved || (has_discriminator && probe->discriminator.value == 0)) {
        report(context, RULE_PROBE_ODD_ATTRIBUTE, kind_at, "a probe has %s",
               is_reserved ? "the reserved bit 0x10 set" : "a discriminator of 0");
    }
}

static void check_sentinel(struct context *context, const struct probe_node *node,
                           const struct probe *probe)
{
    require_feature(context, &probe_sentinels, probe->offset);
    if (probe->kind & PROBE_DELTA) {
        report(context, RULE_PROBE_SENTINEL, probe->offset + probe->index.size,
               "a sentinel has an address difference; expected a GUID");
    } else if (node->depth > 0 || probe->position > 0) {
        report(context, RULE_PROBE_SENTINEL, probe->offset + probe->index.size,
               "probe %" PRIu64 " of a function at depth %zu is a sentinel; expected 0 for both",
               probe->position, node->depth);
    }
}

static void note_id(const struct validator *validator, size_t function, uint64_t id)
{
    if (validator->for_matching && function != NO_INDEX) {
        key_map_add(&validator->probes->ids, probe_id_key(function, id), 0);
        validator->probes->functions.items[function].has_probes = true;
    }
}

static void check_probes(struct validator *validator, struct probe_walk *walk,
                         const struct probe_node *node, size_t function)
{
    struct context *context = validator->context;
    bool was_absolute = walk->absolute;
    for (struct probe probe; probe_next(walk, &probe);) {
        if (function != NO_INDEX) {
            now_in_function(context, validator->probes->functions.items[function].name);
        }
        check_kind(context, walk, &probe);
        if (probe.is_dangling && !was_absolute) {
            require_feature(context, &probe_dangling_start, probe.offset);
        }
        was_absolute = walk->absolute;
        if ((probe.kind & PROBE_SENTINEL) && !probe.is_dangling) {
            check_sentinel(context, node, &probe);
            continue;
        }
        if (probe.index.value == 0) {
            report(context, RULE_PROBE_INDEX, probe.offset,
                   "a probe's index is 0; expected 1 or more");
        }
        check_address(validator, walk, &probe);
        note_id(validator, function, probe.index.value);
        validator->probe_count++;
        validator->with_discriminator += probe.discriminator.value != 0;
    }
}

static void check_nodes(struct validator *validator, struct reader bytes)
{
    struct context *context = validator->context;
    const struct probe_index *probes = validator->probes;
    struct probe_walk walk = probe_walk_of(context, &probes->sections, bytes);
    LIST(size_t) ancestors = {0}; /* their functions */
    for (struct probe_node node; probe_next_node(&walk, &node);) {
        const size_t function = key_map_find(&probes->by_guid, node.guid);
        if (function == NO_INDEX && validator->descriptors_whole) {
            report(context, RULE_PROBE_NO_DESCRIPTOR, node.guid_offset,
                   "the GUID 0x%016" PRIx64 " is not among the %" PRIu64 " descriptors", node.guid,
                   validator->descriptors);
        }
        if (function == NO_INDEX) {
            read_by_no_llvm(context, "the probes of a function without a descriptor");
        }
        if (node.depth > 0 && node.depth <= ancestors.count) {
            note_id(validator, ancestors.items[node.depth - 1], node.call_site.value);
        }
        ancestors.count = node.depth;
        if (!LIST_PUSH(context->arena, &ancestors, function)) {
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
    if (probes->sections.object->big_endian) {
        read_by_no_llvm(context, "big-endian probes");
    } else if (walk.absolute && probes->sections.object->pointer_size == 4) {
        read_by_no_llvm(context, "probes with absolute 32-bit addresses");
    }
}

/* Returns how many sections of that kind there are. */
static size_t check_sections(struct validator *validator, bool descriptors)
{
    const struct probe_sections *sections = &validator->probes->sections;
    size_t count = 0;
    for (size_t i = 0; i < sections->list.count; i++) {
        const struct probe_section *section = &sections->list.items[i];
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
    const struct probe_sections *sections = &validator->probes->sections;
    describe_total(context, "descriptors", validator->descriptors);
    describe_total(context, "functions", validator->outermost);
    describe_total(context, "inlinees", validator->inlinees);
    describe_total(context, "max_depth", validator->max_depth - validator->earlier_depth);
    describe_total(context, "probes", validator->probe_count);
    describe_total(context, "discriminators", validator->with_discriminator);
    for (size_t i = 0; i < sections->list.count; i++) {
        const struct probe_section *section = &sections->list.items[i];
        object_describe_section(context, sections->object, section->index,
                                section->is_descriptors ? "descriptors" : "probes");
    }
}

static bool check_object(struct context *context, const struct object *object, bool for_matching,
                         struct probe_index *probes, uint64_t *max_depth)
{
    if (!take_probe_sections(context, object, &probes->sections) ||
        (!for_matching && !take_probe_symbols(context, &probes->sections))) {
        return false;
    }
    probes->by_guid = key_map_in(context->kept, context->hash_seed);
    probes->ids = key_map_in(context->kept, context->hash_seed);
    struct validator validator = {context,
                                  probes,
                                  for_matching,
                                  .descriptors_whole = true,
                                  .max_depth = *max_depth,
                                  .earlier_depth = *max_depth};
    const size_t descriptor_sections = check_sections(&validator, true);
    validator.descriptors_whole &= descriptor_sections > 0;
    const size_t probe_sections = check_sections(&validator, false);
    if ((descriptor_sections == 0) != (probe_sections == 0)) {
        now_at_whole_file(context);
        report(context, RULE_PROBE_LONE_SECTION, 0, "the file has no %s section",
               probe_sections == 0 ? ".pseudo_probe" : ".pseudo_probe_desc");
    }

    if (probe_sections > 1 && !object->is_relocatable) {
        require_feature(context, &probe_several_sections, 0);
    }
    if (object->container->kind == CONTAINER_COFF) {
        require_feature(context, &probe_coff, 0);
    } else if (object->container->kind != CONTAINER_ELF) {
        read_by_no_llvm(context, "pseudo probes in Mach-O");
    }
    describe_binary(&validator);
    *max_depth = validator.max_depth;
    return true;
}

const struct probe_indexes *probe_validate(struct context *context, const struct object_file *file,
                                           bool for_matching)
{
    struct probe_indexes *indexes = arena_alloc(context->kept, 1, sizeof *indexes);
    struct probe_index *items = arena_alloc(context->kept, file->objects.count, sizeof *items);
    if (!indexes || !items) {
        return NULL;
    }
    require_feature(context, &probe_support, 0);
    indexes->items = items;
    uint64_t max_depth = 0;
    for (size_t i = 0; i < file->objects.count; i++) {
        const struct object *object = &file->objects.items[i];
        if (has_probe_sections(object) &&
            !check_object(context, object, for_matching, &items[indexes->count++], &max_depth)) {
            return NULL;
        }
    }
    return indexes;
}
