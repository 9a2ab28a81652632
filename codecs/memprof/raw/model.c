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

static bool load_allocation(struct arena *arena, const struct mib_view *view, struct raw_dump *dump)
{
    const size_t cell_size = dump->shape.histogram_cell_size;
    struct raw_allocation allocation = {.stack_id = view->stack_id};
    read_mib(view->fields, &dump->shape.schema, &allocation.mib);
    if (cell_size > 0 && !load_numbers(arena, view->histogram, cell_size, &allocation.histogram)) {
        return false;
    }
    for (size_t i = 0; cell_size == 2 && i < allocation.histogram.count; i++) {
        allocation.histogram.items[i] = unpack_cell(allocation.histogram.items[i]);
    }
    return LIST_PUSH(arena, &dump->allocations, allocation);
}

static bool load_dump(struct context *context, struct dump_view *view, struct raw_dump *dump)
{
    struct arena *arena = &context->scratch;
    *dump = (struct raw_dump){.shape = view->shape};
    for (struct segment segment; next_segment(context, view, &segment);) {
        segment.build_id = read_span(&segment.build_id, segment.build_id_size);
        if (!LIST_PUSH(arena, &dump->segments, segment)) {
            return false;
        }
    }
    for (struct mib_view mib; next_mib(context, view, &mib);) {
        if (!load_allocation(arena, &mib, dump)) {
            return false;
        }
    }
    for (struct stack_view found; next_raw_stack(context, view, &found);) {
        struct raw_stack stack = {.id = found.id};
        if (!load_numbers(arena, found.addresses, 8, &stack.addresses) ||
            !LIST_PUSH(arena, &dump->stacks, stack)) {
            return false;
        }
    }
    return true;
}

bool memprof_raw_load(struct context *context, raw_dumps *dumps)
{
    struct reader file = file_reader(context);
    for (struct dump_view view; next_dump(context, &file, dumps->count, &view);) {
        struct raw_dump dump;
        if (!load_dump(context, &view, &dump) || !LIST_PUSH(&context->scratch, dumps, dump)) {
            return false;
        }
    }
    return !context->budget.exhausted;
}

static void write_segments(struct writer *writer, const struct raw_dump *dump)
{
    write_u64(writer, dump->segments.count);
    for (size_t i = 0; i < dump->segments.count; i++) {
        const struct segment *segment = &dump->segments.items[i];
        write_u64(writer, segment->start);
        write_u64(writer, segment->end);
        write_u64(writer, segment->offset);
        if (dump->shape.has_build_ids) {
            write_u64(writer, segment->build_id.left);
        }
        write_bytes(writer, reader_bytes(segment->build_id));
        write_zeros(writer, BUILD_ID_ROOM - segment->build_id.left);
    }
}

static void write_allocations(struct writer *writer, const struct raw_dump *dump)
{
    const size_t cell_size = dump->shape.histogram_cell_size;
    write_u64(writer, dump->allocations.count);
    for (size_t i = 0; i < dump->allocations.count; i++) {
        const struct raw_allocation *allocation = &dump->allocations.items[i];
        write_u64(writer, allocation->stack_id);
        write_mib(writer, &dump->shape.schema, &allocation->mib);
        for (size_t n = 0; n < allocation->histogram.count; n++) {
            const uint64_t count = allocation->histogram.items[n];
            write_uint(writer, cell_size == 2 ? pack_cell(count) : count, cell_size);
        }
    }
}

static void write_stacks(struct writer *writer, const struct raw_dump *dump)
{
    write_u64(writer, dump->stacks.count);
    for (size_t i = 0; i < dump->stacks.count; i++) {
        write_u64(writer, dump->stacks.items[i].id);
        write_u64(writer, dump->stacks.items[i].addresses.count);
        write_numbers(writer, dump->stacks.items[i].addresses);
    }
}

void memprof_raw_encode(const raw_dumps *dumps, struct writer *writer)
{
    static void (*const write_list[DUMP_LIST_COUNT])(struct writer *, const struct raw_dump *) = {
        write_segments, write_allocations, write_stacks};

    for (size_t i = 0; i < dumps->count; i++) {
        const size_t start = writer->size;
        write_bytes(writer, BYTES(MEMPROF_RAW_MAGIC));
        write_u64(writer, dumps->items[i].shape.version);
        const size_t size_at = writer->size;
        write_zeros(writer, DUMP_HEADER_SIZE - (size_at - start));
        for (size_t list = 0; list < DUMP_LIST_COUNT; list++) {
            patch_uint(writer, size_at + 8 * (list + 1), writer->size - start, 8);
            write_list[list](writer, &dumps->items[i]);
            write_padding(writer, start);
        }
        patch_uint(writer, size_at, writer->size - start, 8);
    }
}
