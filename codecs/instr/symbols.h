/* Function or vtable names in file order, found by their hash. */
#ifndef CODECS_INSTR_SYMBOLS_H
#define CODECS_INSTR_SYMBOLS_H

#include "codecs/base/key_map.h"
#include "codecs/digest/name_hash.h"
#include "codecs/llvm/name_chunks.h"
#include "codecs/report/context.h"

struct symbol_table {
    struct arena *arena;
    LIST(struct hashed_name) symbols;
    struct key_map by_hash;
    size_t indexed; /* how many of the symbols that has seen */
    size_t likely;  /* see symbols_seek */
};

static inline struct symbol_table symbol_table_in(const struct context *context,
                                                  struct arena *arena)
{
    return (struct symbol_table){.arena = arena, .by_hash = key_map_in(arena, context->hash_seed)};
}

/* Appends a name, even one that is there already. Returns its index, or NO_INDEX when the budget
 * is exhausted. */
size_t symbols_add(struct context *context, struct symbol_table *table, struct bytes name);

/* The same for a name whose hash is known. */
size_t symbols_add_hashed(struct context *context, struct symbol_table *table,
                          struct hashed_name name);

/* The same in two steps, which is quicker for many names: symbols_find does not find those that
 * were appended until they are indexed. Both are false when the budget is exhausted. */
bool symbols_append(struct context *context, struct symbol_table *table, struct hashed_name name);
MUST_USE bool symbols_index(struct symbol_table *table);

/* The first symbol with that hash, or NO_INDEX. */
static inline size_t symbols_find(const struct symbol_table *table, uint64_t hash)
{
    return key_map_find(&table->by_hash, hash);
}

/* Appends the names in a section of chunks. False, with a finding or an exhausted budget, when
 * some of them could not be read. */
MUST_USE bool symbols_take(struct context *context, struct symbol_table *table,
                           struct reader section, stored_chunks *chunks);

/* The same, for a table that only symbols_seek searches. */
bool symbols_list(struct context *context, struct symbol_table *table, struct reader section,
                  stored_chunks *chunks);

/* Some symbol with that hash, or NO_INDEX. Compilers emit records in the order of their names, so
 * it tries the one after the last found, and builds the index only when that is wrong. */
size_t symbols_seek(struct symbol_table *table, uint64_t hash);

/* Makes room for a large output. From then on symbols_find finds nothing. */
void symbols_drop_index(struct symbol_table *table);

void symbols_write(struct context *context, struct writer *writer, const struct symbol_table *table,
                   const stored_chunks *chunks);

#endif
