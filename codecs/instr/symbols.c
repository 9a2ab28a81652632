#include "codecs/instr/symbols.h"

#include "codecs/llvm/expansion.h"

bool symbols_index(struct symbol_table *table)
{
    const struct hashed_name *symbols = table->symbols.items;
    const size_t count = table->symbols.count;
    if (!key_map_reserve(&table->by_hash, count)) {
        return false;
    }
    for (; table->indexed < count; table->indexed++) {
        if (count - table->indexed > PREFETCH_DISTANCE) {
            key_map_prefetch(&table->by_hash, symbols[table->indexed + PREFETCH_DISTANCE].hash);
        }
        key_map_add(&table->by_hash, symbols[table->indexed].hash, table->indexed);
    }
    return true;
}

static inline bool append(struct context *context, struct symbol_table *table, struct bytes name,
                          uint64_t hash)
{
    return spend_work(context, WORK_PER_NAME + (uint64_t)name.size) &&
           LIST_PUSH(table->arena, &table->symbols,
                     (struct hashed_name){{name.data, name.size}, hash});
}

bool symbols_append(struct context *context, struct symbol_table *table, struct hashed_name name)
{
    return append(context, table, name.name, name.hash);
}

size_t symbols_add_hashed(struct context *context, struct symbol_table *table,
                          struct hashed_name name)
{
    const bool added = append(context, table, name.name, name.hash) && symbols_index(table);
    return added ? table->symbols.count - 1 : NO_INDEX;
}

size_t symbols_add(struct context *context, struct symbol_table *table, struct bytes name)
{
    return context->budget->exhausted
               ? NO_INDEX
               : symbols_add_hashed(context, table, (struct hashed_name){name, name_hash(name)});
}

/* Leaves the hashes unset. */
static bool list_chunk(struct context *context, struct symbol_table *table, struct reader *section,
                       stored_chunks *chunks)
{
    struct name_chunk chunk;
    if (!take_name_chunk(context, table->arena, section, &chunk)) {
        return false;
    }
    const size_t first = table->symbols.count;
    for (struct reader name; next_name(&chunk, &name);) {
        if (name.left == 0) {
            report(context, RULE_NAME_EMPTY, name.offset, "name %zu is empty",
                   table->symbols.count);
            return false;
        }
        charge_listed_name(context, name.left);
        if (!append(context, table, reader_bytes(name), 0)) {
            return false;
        }
    }
    const struct stored_chunk stored = {first, table->symbols.count - first, chunk.compressed,
                                        chunk.zeros_after};
    return LIST_PUSH(table->arena, chunks, stored);
}

bool symbols_list(struct context *context, struct symbol_table *table, struct reader section,
                  stored_chunks *chunks)
{
    bool sound = may_inflate_names(context, section);
    for (size_t hashed = table->symbols.count; sound && section.left > 0;) {
        sound = list_chunk(context, table, &section, chunks);
        const size_t waiting = table->symbols.count - hashed;
        if (waiting >= (sound && section.left > 0 ? DIGEST_BATCH : 1)) {
            hash_names(&table->symbols.items[hashed], waiting);
            hashed += waiting;
        }
    }
    return sound;
}

bool symbols_take(struct context *context, struct symbol_table *table, struct reader section,
                  stored_chunks *chunks)
{
    const bool sound = symbols_list(context, table, section, chunks);
    return symbols_index(table) && sound;
}

size_t symbols_seek(struct symbol_table *table, uint64_t hash)
{
    size_t index = table->likely;
    if (index >= table->symbols.count || table->symbols.items[index].hash != hash) {
        index = symbols_index(table) ? symbols_find(table, hash) : NO_INDEX;
    }
    table->likely = index + 1;
    return index;
}

void symbols_drop_index(struct symbol_table *table)
{
    key_map_clear(&table->by_hash);
    table->indexed = 0;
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
