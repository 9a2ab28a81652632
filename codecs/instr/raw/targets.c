#include "codecs/instr/raw/targets.h"

#include "codecs/digest/name_hash.h"

bool raw_begin_targets(struct context *context, struct arena *arena,
                       const struct raw_profile *profile, struct raw_targets *targets)
{
    const unsigned bits = 67 - (unsigned)__builtin_clzll(profile->header[HEADER_NUM_DATA] | 1);
    *targets = (struct raw_targets){bit_set_new(arena, (size_t)1 << bits), bits,
                                    key_map_in(arena, context->hash_seed)};
    return targets->marks.words != NULL;
}

void raw_find_targets(const struct raw_profile *profile, struct raw_targets *targets)
{
    const size_t record_size = profile->file->geometry.record_size;
    const struct field_place pointer = profile->file->geometry.record[RECORD_FUNCTION_POINTER];
    const struct raw_targets expected = *targets;
    LIST(struct placed_number) found = {0};
    size_t index = 0;
    for (struct reader rest = profile->sections[RAW_RECORDS]; rest.left >= record_size; index++) {
        uint64_t address = 0;
        raw_read_fields(rest, &pointer, 1, &address);
        read_span(&rest, record_size);
        if (bit_set_has(expected.marks, raw_target_mark(&expected, address)) && address != 0) {
            (void)LIST_PUSH(targets->records.arena, &found, (struct placed_number){address, index});
        }
    }
    const bool has_room = key_map_reserve(&targets->records, found.count);
    for (size_t i = 0; has_room && i < found.count; i++) {
        key_map_add(&targets->records, found.items[i].value, (size_t)found.items[i].place);
    }
}

static uint64_t name_hash_of(struct context *context, const struct raw_profile *profile,
                             size_t record)
{
    const struct raw_geometry *geometry = &profile->file->geometry;
    if (!geometry->has_name_pointers) {
        return raw_field_of_record(profile, record, RECORD_NAME_REF);
    }
    uint64_t field[RECORD_FIELD_COUNT];
    raw_read_fields(
        reader_from(profile->sections[RAW_RECORDS], record * (uint64_t)geometry->record_size),
        geometry->record, RECORD_FIELD_COUNT, field);
    const struct reader name =
        reader_slice(profile->sections[RAW_NAMES],
                     raw_locate(geometry, profile->header, field, record, RAW_NAMES),
                     field[RECORD_NAME_SIZE], 1);
    return spend_work(context, name.left) ? name_hash(reader_bytes(name)) : 0;
}

/* The last of the sorted vtables that starts at or before the address must hold it. */
static uint64_t vtable_at(const struct raw_vtable *sorted, size_t count, uint64_t address)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (sorted[middle].address <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const struct raw_vtable *vtable = low > 0 ? &sorted[low - 1] : NULL;
    const bool inside = vtable && vtable->address != 0 && address - vtable->address < vtable->size;
    return inside ? vtable->name_hash : 0;
}

static void resolve(struct context *context, struct arena *arena, const struct raw_profile *profile,
                    const function_sites_list *functions)
{
    const size_t vtable_count = (size_t)profile->header[HEADER_NUM_VTABLES];
    struct raw_vtable *vtables = raw_read_vtables(arena, profile);
    struct raw_targets targets;
    if (!vtables || !raw_begin_targets(context, arena, profile, &targets)) {
        return;
    }
    raw_sort_vtables(vtables, vtable_count);
    for (size_t i = 0; i < functions->count; i++) {
        const struct value_sites *calls = &functions->items[i][VALUE_CALL_TARGET];
        for (size_t n = 0; n < calls->value_count; n++) {
            raw_expect_target(&targets, calls->values[n].value);
        }
    }
    raw_find_targets(profile, &targets);
    for (size_t i = 0; i < functions->count; i++) {
        const struct value_sites *calls = &functions->items[i][VALUE_CALL_TARGET];
        const struct value_sites *objects = &functions->items[i][VALUE_VTABLE];
        for (size_t n = 0; n < calls->value_count; n++) {
            const size_t record = raw_record_called(&targets, calls->values[n].value);
            calls->values[n].value =
                record != NO_INDEX ? name_hash_of(context, profile, record) : 0;
        }
        for (size_t n = 0; n < objects->value_count; n++) {
            objects->values[n].value = vtable_at(vtables, vtable_count, objects->values[n].value);
        }
    }
}

bool raw_resolve_values(struct context *context, const struct raw_profile *profile,
                        const function_sites_list *functions)
{
    struct arena scratch = arena_on(context->budget);
    if (functions->count > 0) {
        resolve(context, &scratch, profile, functions);
    }
    arena_clear(&scratch);
    return !context->budget->exhausted;
}
