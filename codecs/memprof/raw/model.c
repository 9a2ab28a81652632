/* Builds the model of a raw MemProf file, and writes it again. */
#include "codecs/memprof/raw/raw.h"

enum { MANTISSA_BITS = 12, LARGEST_MANTISSA = (1 << MANTISSA_BITS) - 1, LARGEST_EXPONENT = 15 };

uint64_t unpack_cell(uint64_t cell)
{
    return (cell & LARGEST_MANTISSA) << (cell >> MANTISSA_BITS);
}

uint64_t pack_cell(uint64_t count)
{
    uint64_t exponent = 0;
    for (; count > LARGEST_MANTISSA && exponent < LARGEST_EXPONENT; exponent++) {
        count -= count / 2;
    }
    return exponent << MANTISSA_BITS | (count < LARGEST_MANTISSA ? count : LARGEST_MANTISSA);
}

static bool load_allocation(struct arena *arena, const struct mib_view *view,
                            struct memprof_raw_profile *profile)
{
    const size_t cell_size = profile->geometry.histogram_cell_size;
    struct raw_allocation allocation = {.stack_id = view->stack_id};
    read_mib(view->fields, &profile->geometry.schema, &allocation.mib);
    if (cell_size > 0 && !load_numbers(arena, view->histogram, cell_size, &allocation.histogram)) {
        return false;
    }
    for (size_t i = 0; cell_size == 2 && i < allocation.histogram.count; i++) {
        allocation.histogram.items[i] = unpack_cell(allocation.histogram.items[i]);
    }
    return LIST_PUSH(arena, &profile->allocations, allocation);
}

static bool load_profile(struct context *context, struct memprof_raw_view *view,
                         struct memprof_raw_profile *profile)
{
    struct arena *arena = context->arena;
    *profile = (struct memprof_raw_profile){.geometry = view->geometry};
    for (struct segment segment; next_segment(context, view, &segment);) {
        segment.build_id = read_span(&segment.build_id, segment.build_id_size);
        if (!LIST_PUSH(arena, &profile->segments, segment)) {
            return false;
        }
    }
    for (struct mib_view mib; next_mib(context, view, &mib);) {
        if (!load_allocation(arena, &mib, profile)) {
            return false;
        }
    }
    for (struct stack_view found; next_raw_stack(context, view, &found);) {
        struct raw_stack stack = {.id = found.id};
        if (!load_numbers(arena, found.addresses, 8, &stack.addresses) ||
            !LIST_PUSH(arena, &profile->stacks, stack)) {
            return false;
        }
    }
    return true;
}

bool memprof_raw_load(struct context *context, memprof_raw_profiles *profiles)
{
    struct reader file = file_reader(context);
    for (struct memprof_raw_view view;
         memprof_raw_next_profile(context, &file, profiles->count, &view);) {
        struct memprof_raw_profile profile;
        if (!load_profile(context, &view, &profile) ||
            !LIST_PUSH(context->arena, profiles, profile)) {
            return false;
        }
    }
    return !context->budget->exhausted;
}

static void write_segments(struct writer *writer, const struct memprof_raw_profile *profile)
{
    write_u64(writer, profile->segments.count);
    for (size_t i = 0; i < profile->segments.count; i++) {
        const struct segment *segment = &profile->segments.items[i];
        write_u64(writer, segment->start);
        write_u64(writer, segment->end);
        write_u64(writer, segment->offset);
        if (profile->geometry.has_build_ids) {
            write_u64(writer, segment->build_id.left);
        }
        write_bytes(writer, reader_bytes(segment->build_id));
        write_zeros(writer, BUILD_ID_ROOM - segment->build_id.left);
    }
}

static void write_allocations(struct writer *writer, const struct memprof_raw_profile *profile)
{
    const size_t cell_size = profile->geometry.histogram_cell_size;
    write_u64(writer, profile->allocations.count);
    for (size_t i = 0; i < profile->allocations.count; i++) {
        const struct raw_allocation *allocation = &profile->allocations.items[i];
        write_u64(writer, allocation->stack_id);
        write_mib(writer, &profile->geometry.schema, &allocation->mib);
        for (size_t n = 0; n < allocation->histogram.count; n++) {
            const uint64_t count = allocation->histogram.items[n];
            write_uint(writer, cell_size == 2 ? pack_cell(count) : count, cell_size);
        }
    }
}

static void write_stacks(struct writer *writer, const struct memprof_raw_profile *profile)
{
    write_u64(writer, profile->stacks.count);
    for (size_t i = 0; i < profile->stacks.count; i++) {
        write_u64(writer, profile->stacks.items[i].id);
        write_u64(writer, profile->stacks.items[i].addresses.count);
        write_numbers(writer, profile->stacks.items[i].addresses);
    }
}

void memprof_raw_encode(const memprof_raw_profiles *profiles, struct writer *writer)
{
    static void (*const write_list[MEMPROF_RAW_LIST_COUNT])(
        struct writer *, const struct memprof_raw_profile *) = {write_segments, write_allocations,
                                                                write_stacks};

    for (size_t i = 0; i < profiles->count; i++) {
        const size_t start = writer->size;
        write_bytes(writer, BYTES(MEMPROF_RAW_MAGIC));
        write_u64(writer, profiles->items[i].geometry.version);
        const size_t size_at = writer->size;
        write_zeros(writer, MEMPROF_RAW_HEADER_SIZE - (size_at - start));
        for (size_t list = 0; list < MEMPROF_RAW_LIST_COUNT; list++) {
            patch_uint(writer, size_at + 8 * (list + 1), writer->size - start, 8);
            write_list[list](writer, &profiles->items[i]);
            write_padding(writer, start);
        }
        patch_uint(writer, size_at, writer->size - start, 8);
    }
}
