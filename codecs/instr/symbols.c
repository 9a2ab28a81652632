#include "codecs/instr/symbols.h"

#include "codecs/core/digest.h"

size_t symbols_add(struct context *context, struct symbol_table *table, struct bytes name)
{
    if (!spend_work(context, WORK_PER_NAME + (uint64_t)name.size)) {
        return NO_INDEX;
    }
    const size_t index = table->symbols.count;
    const struct symbol symbol = {name, name_hash(name)};
    const bool added = LIST_PUSH(table->arena, &table->symbols, symbol) &&
                       key_map_add(&table->by_hash, symbol.hash, index) != NO_INDEX;
    return added ? index : NO_INDEX;
}

bool symbols_read(struct context *context, struct symbol_table *table, struct reader section,
                  stored_chunks *chunks)
{
    if (!may_inflate_names(context, section)) {
        return false;
    }
    while (section.left > 0) {
        struct name_chunk chunk;
        if (!read_name_chunk(context, table->arena, &section, &chunk)) {
            return false;
        }
        const size_t first = table->symbols.count;
        for (struct reader name; next_name(&chunk, &name);) {
            if (name.left == 0) {
                report(context, RULE_NAME_EMPTY, name.offset, "name %zu is empty",
                       table->symbols.count);
                return false;
            }
            if (symbols_add(context, table, reader_bytes(name)) == NO_INDEX) {
                return false;
            }
        }
        const struct stored_chunk stored = {first, table->symbols.count - first, chunk.compressed,
                                            chunk.zeros_after};
        if (!LIST_PUSH(table->arena, chunks, stored)) {
            return false;
        }
    }
    return true;
}

static struct bytes name_at(const void *source, size_t index)
{
    const struct symbol_table *table = source;
    return table->symbols.items[index].name;
}

void symbols_write(struct context *context, struct writer *writer, const struct symbol_table *table,
                   const stored_chunks *chunks)
{
    write_name_chunks(context, writer, chunks, name_at, table);
}
