/* The data records of a binary as a dump. */
#include "codecs/instr/binary/records.h"

void dump_instrumented(const struct instrumented *programs, size_t count, struct node *content)
{
    add_text(content, "family", "records");
    struct node *functions = add_array(content, "functions");
    for (size_t n = 0; n < count; n++) {
        for (size_t i = 0; i < programs[n].functions.count; i++) {
            const struct counted_function *function = &programs[n].functions.items[i];
            struct node *map = add_map(functions, NULL);
            add_name(map, "name", instrumented_name(&programs[n], function->name_hash));
            add_number(map, "hash", function->hash);
            add_number(map, "counter_count", function->counter_count);
            add_number(map, "bitmap_size", function->bitmap_size);
        }
    }
}
