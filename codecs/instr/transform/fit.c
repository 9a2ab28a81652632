#include "codecs/instr/transform/fit.h"

#include "codecs/instr/dump/dump.h"

enum { BINARY_IDS_LLVM = 16, BITMAPS_LLVM = 18, VTABLES_LLVM = 19, UNIFORMITY_LLVM = 23 };

static const struct {
    const char *loss;
    unsigned since;
} kinds[VALUE_KIND_COUNT] = {
    {"indirect-call sites", 3}, {"memory-operation sites", 5}, {"vtable sites", VTABLES_LLVM}};

static void fit_flags(struct fitting *fitting, struct instr_model *model, uint64_t room)
{
    for (const struct instr_flag *flag = instr_flags; flag < instr_flags + INSTR_FLAG_COUNT;
         flag++) {
        const bool fits = (room & flag->bit) && flag->since <= fitting->release;
        if ((model->flags & flag->bit) && (!fits || (flag->implies & ~model->flags))) {
            lose(fitting, flag->feature);
            model->flags &= ~flag->bit;
        }
    }
    if (!(model->flags & FLAG_TEMPORAL) && model->trace_stream_size > 0) {
        lose(fitting, "temporal traces");
        model->traces.count = 0;
        model->trace_stream_size = 0;
    }
}

/* A bit is set where at least nine tenths of the count were uniform. Spare bits are set too. */
static struct bytes uniformity_of(struct arena *arena, const struct instr_function *function)
{
    const size_t size = (function->counters.count + 7) / 8;
    uint8_t *bits = arena_alloc(arena, size, 1);
    for (size_t i = 0; bits && i < 8 * size; i++) {
        const uint64_t count = i < function->counters.count ? function->counters.items[i] : 0;
        if (count == 0 || function->uniform_counters.items[i] >= count - count / 10) {
            bits[i / 8] |= (uint8_t)(1U << i % 8);
        }
    }
    return (struct bytes){bits, bits ? size : 0};
}

static void fit_uniformity(struct fitting *fitting, const struct instr_model *model,
                           struct instr_function *function, const struct instr_room *room)
{
    const struct bytes name = name_of(model, function)->name;
    if (function->uniformity.size > 0 && !room->uniformity) {
        lose_named(fitting, "uniformity bits", name);
        function->uniformity.size = 0;
    }
    if (room->uniform_counters || (function->uniform_counters.count | function->wave_size) == 0) {
        return;
    }
    if (room->uniformity && function->uniform_counters.count == function->counters.count) {
        function->uniformity = uniformity_of(model->arena, function);
    }
    lose_named(fitting, "uniform counters and wave sizes", name);
    function->uniform_counters.count = 0;
    function->wave_size = 0;
}

static void fit_sites(struct fitting *fitting, struct value_sites *sites, unsigned kind,
                      const struct instr_room *room)
{
    if (kind >= room->value_kinds || kinds[kind].since > fitting->release ||
        sites->site_count > room->sites) {
        lose_some(fitting, kinds[kind].loss, sites->site_count);
        *sites = (struct value_sites){0};
    }
    for (size_t site = 0, next = 0; site < sites->site_count; next += sites->site_sizes[site++]) {
        if (sites->site_sizes[site] > 1) {
            sort_items(&sites->values[next], sites->site_sizes[site], sizeof *sites->values,
                       compare_values);
        }
    }
    for (size_t i = 0; i < sites->value_count; i++) {
        sites->values[i].stored = sites->values[i].value;
    }
}

static void fit_function(struct fitting *fitting, const struct instr_model *model,
                         struct instr_function *function, const struct instr_room *room)
{
    if (function->bitmap.size > (fitting->release >= BITMAPS_LLVM ? room->bitmap_size : 0)) {
        lose_named(fitting, "MC/DC bitmaps", name_of(model, function)->name);
        function->bitmap.size = 0;
    }
    fit_uniformity(fitting, model, function, room);
    for (unsigned kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        fit_sites(fitting, &function->values[kind], kind, room);
    }
}

struct sorted_function {
    struct bytes name;
    uint64_t hash;
    size_t index;
};

static int compare_functions(const void *left, const void *right)
{
    const struct sorted_function *a = left;
    const struct sorted_function *b = right;
    int order = bytes_compare(a->name, b->name);
    order = order != 0 ? order : compare_u64(a->hash, b->hash);
    return order != 0 ? order : compare_u64(a->index, b->index);
}

/* Many functions can share one long name, so each use is charged to the budget. */
static bool sort_functions(struct context *context, struct instr_model *model)
{
    const size_t count = model->functions.count;
    struct instr_function *functions = model->functions.items;
    const struct instr_function *unsorted =
        arena_copy(model->arena, functions, count, sizeof *functions);
    struct sorted_function *keys = arena_alloc(model->arena, count, sizeof *keys);
    for (size_t i = 0; keys && i < count; i++) {
        keys[i] =
            (struct sorted_function){name_of(model, &functions[i])->name, functions[i].hash, i};
        spend_work(context, keys[i].name.size);
    }
    if (!unsorted || !keys || context->budget.exhausted) {
        return false;
    }
    sort_items(keys, count, sizeof *keys, compare_functions);
    for (size_t i = 0; i < count; i++) {
        functions[i] = unsorted[keys[i].index];
        if (i > 0 && bytes_equal(keys[i].name, keys[i - 1].name)) {
            functions[i].name = functions[i - 1].name;
        }
    }
    return true;
}

/* Merging puts them in a chunk, also those of a text file. */
static bool fits_in_chunk(const void *has_names, const struct hashed_name *symbol)
{
    return *(const bool *)has_names && !bytes_contain(symbol->name, NAME_SEPARATOR);
}

bool instr_fit(struct fitting *fitting, struct instr_model *model, struct instr_room room)
{
    if (!sort_functions(fitting->context, model)) {
        return false;
    }
    fit_flags(fitting, model, room.flags);
    for (size_t i = 0; i < model->functions.count; i++) {
        fit_function(fitting, model, &model->functions.items[i], &room);
    }
    model->binary_ids.count = distinct_strings(model->binary_ids.items, model->binary_ids.count);
    if (!room.binary_ids) {
        lose_some(fitting, "binary ids", model->binary_ids.count);
        model->binary_ids.count = 0;
    }
    if (!room.correlated) {
        lose_some(fitting, "profiles whose records stayed in the binary", model->detached.count);
        model->detached.count = 0;
    }
    const bool has_names = room.vtable_names && fitting->release >= VTABLES_LLVM;
    keep_vtable_names(fitting, model, "vtable names", fits_in_chunk, &has_names);
    return !fitting->context->budget.exhausted;
}

void keep_functions(struct fitting *fitting, struct instr_model *model, const char *loss,
                    bool (*keep)(const struct instr_model *, const struct instr_function *,
                                 const struct instr_function *))
{
    struct instr_function *functions = model->functions.items;
    size_t kept = 0;
    for (size_t i = 0; i < model->functions.count; i++) {
        if (keep(model, &functions[i], kept > 0 ? &functions[kept - 1] : NULL)) {
            functions[kept++] = functions[i];
        } else {
            lose_named(fitting, loss, name_of(model, &functions[i])->name);
        }
    }
    model->functions.count = kept;
}

static int compare_symbols(const void *left, const void *right)
{
    return bytes_compare(((const struct hashed_name *)left)->name,
                         ((const struct hashed_name *)right)->name);
}

void keep_vtable_names(struct fitting *fitting, struct instr_model *model, const char *loss,
                       bool (*keep)(const void *state, const struct hashed_name *),
                       const void *state)
{
    struct symbol_table old = model->vtable_names;
    LIST_SORT(&old.symbols, compare_symbols);
    model->vtable_names = symbol_table_in(fitting->context, model->arena);
    for (size_t i = 0; i < old.symbols.count; i++) {
        const struct hashed_name *symbol = &old.symbols.items[i];
        if (i > 0 && bytes_equal(symbol->name, symbol[-1].name)) {
            continue;
        }
        if (keep(state, symbol)) {
            symbols_add(fitting->context, &model->vtable_names, symbol->name);
        } else {
            lose_named(fitting, loss, symbol->name);
        }
    }
}

static void needs(unsigned *oldest, bool is_used, unsigned since)
{
    if (is_used && since > *oldest) {
        *oldest = since;
    }
}

unsigned instr_oldest_release(const struct instr_model *model)
{
    unsigned oldest = PROFCHECK_OLDEST_LLVM;
    for (size_t i = 0; i < INSTR_FLAG_COUNT; i++) {
        needs(&oldest, (model->flags & instr_flags[i].bit) != 0, instr_flags[i].since);
    }
    needs(&oldest, model->binary_ids.count > 0, BINARY_IDS_LLVM);
    needs(&oldest, model->vtable_names.symbols.count > 0, VTABLES_LLVM);
    for (size_t i = 0; i < model->functions.count; i++) {
        const struct instr_function *function = &model->functions.items[i];
        needs(&oldest, function->bitmap.size > 0, BITMAPS_LLVM);
        needs(&oldest,
              (function->uniformity.size | function->uniform_counters.count | function->wave_size),
              UNIFORMITY_LLVM);
        for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
            needs(&oldest, function->values[kind].site_count > 0, kinds[kind].since);
        }
    }
    return oldest;
}
