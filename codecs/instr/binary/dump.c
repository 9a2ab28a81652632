/* The data records of a binary as a dump. */
#include "codecs/instr/binary/records.h"

static void produce_functions(struct node *array, const void *source, size_t count)
{
    const struct instrumented *programs = source;
    for (size_t n = 0; n < count; n++) {
        for (size_t i = 0; i < programs[n].functions.count; i++) {
            const struct counted_function *function = &programs[n].functions.items[i];
            struct node *map = add_map(array, NULL);
            add_name(map, "name", instrumented_name(&programs[n], function->name_hash));
            add_number(map, "hash", function->hash);
            add_number(map, "counter_count", function->counter_count);
            add_number(map, "bitmap_size", function->bitmap_size);
        }
    }
}

void dump_instrumented(const struct instrumented *programs, size_t count, struct node *content)
{
    add_text(content, "family", "records");
    add_stream(content, "functions", produce_functions, programs, count);
}
