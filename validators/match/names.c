#include "validators/match/names.h"

#include "codecs/memprof/names.h"
#include "validators/match/debug_info.h"
#include "validators/probe/validate.h"

static bool add_name(struct binary_names *names, struct bytes name)
{
    struct context *context = names->context;
    if (!spend_work(context, WORK_PER_NAME + (uint64_t)name.size)) {
        return false;
    }
    const size_t next = names->names.count;
    const size_t index = key_map_add(&names->by_guid, function_guid(name), next);
    return index == next ? LIST_PUSH(context->arena, &names->names, name) : index != NO_INDEX;
}

static void add_probed_names(struct binary_names *names, const struct candidate *candidate)
{
    const struct binary_part *part = find_binary_part(candidate, PROBE_FORMAT_NAME);
    const struct probe_indexes *indexes = part ? part->index : NULL;
    for (size_t object = 0; indexes && object < indexes->count; object++) {
        const struct probe_index *probes = &indexes->items[object];
        for (size_t i = 0; i < probes->functions.count; i++) {
            if (!add_name(names, probes->functions.items[i].name)) {
                return;
            }
        }
    }
}

static void add_debug_names(struct binary_names *names, const struct candidate *candidate)
{
    for (size_t object = 0; object < candidate->binary->file->objects.count; object++) {
        const struct frame_index *frames = (const struct frame_index *)read_debug_info(
                                               names->context, candidate, object, DEBUG_FOR_FRAMES)
                                               .index;
        for (size_t i = 0; frames && i < frames->functions.count; i++) {
            const char *name = frames->functions.items[i].name;
            if (name && !add_name(names, bytes_of_string(name))) {
                return;
            }
        }
    }
}

struct bytes name_in_binaries(struct binary_names *names, uint64_t guid)
{
    if (!names->is_filled) {
        names->is_filled = true;
        names->by_guid = key_map_in(names->context->arena, names->context->hash_seed);
        for (size_t i = 0; i < names->match->candidates.count; i++) {
            add_probed_names(names, &names->match->candidates.items[i]);
            add_debug_names(names, &names->match->candidates.items[i]);
        }
    }
    const size_t index = key_map_find(&names->by_guid, guid);
    return index < names->names.count ? names->names.items[index] : (struct bytes){0};
}
