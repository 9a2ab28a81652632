#include "validators/match/near_names.h"

/* A static function's name starts with its file's path, and then ';' or, in older releases and in
 * coverage, ':'. Empty for any other name. */
static struct bytes local_name(struct bytes name)
{
    const bool is_objective_c = byte_at(name, name.size - 1) == ']';
    const uint8_t separator = bytes_contain(name, ';') ? ';' : is_objective_c ? '[' : ':';
    struct reader rest = reader_over(name, 0);
    struct reader last = rest;
    for (bool found = true; found;) {
        last = read_until(&rest, separator, &found);
    }
    return last.left < name.size ? reader_bytes(last) : (struct bytes){0};
}

static uint64_t local_key(struct bytes local, uint64_t hash)
{
    return name_hash(local) ^ hash;
}

/* Maps the local name and hash of each absent static function to its index. */
static struct key_map index_absent(const struct profile_index *index)
{
    struct key_map absent = key_map_in(index->context->arena, index->context->hash_seed);
    for (size_t i = 0; i < index->functions.count; i++) {
        const struct profiled *entry = &index->functions.items[i];
        const size_t first = key_map_find(&index->by_name, entry->name->hash);
        const struct bytes local = index->functions.items[first].is_named
                                       ? (struct bytes){0}
                                       : local_name(entry->name->name);
        if (local.size > 0) {
            key_map_add(&absent, local_key(local, entry->function->hash), i);
        }
    }
    return absent;
}

static void find_in_program(const struct profile_index *index, const struct key_map *absent,
                            const struct instrumented *program, struct moved_functions *moved)
{
    for (size_t i = 0; i < program->functions.count; i++) {
        const struct counted_function *built = &program->functions.items[i];
        if (key_map_find(&index->by_name, built->name_hash) != NO_INDEX) {
            continue;
        }
        const struct bytes name = instrumented_name(program, built->name_hash);
        const struct bytes local = local_name(name);
        const size_t found =
            local.size > 0 ? key_map_find(absent, local_key(local, built->hash)) : NO_INDEX;
        if (found != NO_INDEX && moved->count++ == 0) {
            moved->first_in_profile = index->functions.items[found].name->name;
            moved->first_in_binary = name;
        }
    }
}

struct moved_functions find_moved(const struct profile_index *index, const struct match *match,
                                  const overlap_list *overlaps)
{
    const struct key_map absent = index_absent(index);
    struct moved_functions moved = {0};
    for (size_t i = 0; absent.count > 0 && i < overlaps->count; i++) {
        const struct overlap *overlap = &overlaps->items[i];
        const struct programs programs = programs_of(&match->candidates.items[overlap->candidate]);
        for (size_t n = 0; (overlap->is_claimed || overlaps->count == 1) && n < programs.count;
             n++) {
            find_in_program(index, &absent, &programs.items[n], &moved);
        }
    }
    return moved;
}
