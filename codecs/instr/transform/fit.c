#include "codecs/instr/transform/fit.h"

#include "codecs/instr/dump/dump.h"
#include "codecs/instr/order.h"
#include "codecs/instr/sum/repeats.h"

static const char *const site_names[VALUE_KIND_COUNT] = {"indirect-call sites",
                                                         "memory-operation sites", "vtable sites"};

static void fit_flags(struct fitting *fitting, struct instr_content *content, uint64_t room)
{
    for (const struct instr_flag *flag = instr_flags; flag < instr_flags + INSTR_FLAG_COUNT;
         flag++) {
        const bool fits = (room & flag->bit) && release_reads(fitting, flag->feature);
        if ((content->flags & flag->bit) && (!fits || (flag->implies & ~content->flags))) {
            note_loss(fitting, flag->feature->name);
            content->flags &= ~flag->bit;
        }
    }
    if (!(content->flags & FLAG_TEMPORAL) && content->trace_stream_size > 0) {
        note_loss(fitting, "temporal traces");
        content->traces.count = 0;
        content->trace_stream_size = 0;
    }
}

uint8_t *uniformity_bits(struct arena *arena, struct numbers counters, struct numbers uniform)
{
    const size_t size = (counters.count + 7) / 8;
    uint8_t *bits = arena_alloc(arena, size, 1);
    for (size_t i = 0; bits && i < 8 * size; i++) {
        const uint64_t count = i < counters.count ? counters.items[i] : 0;
        if (count == 0 || uniform.items[i] >= count - count / 10) {
            bits[i / 8] |= (uint8_t)(1U << i % 8);
        }
    }
    return bits;
}

static void fit_uniformity(struct fitting *fitting, const struct instr_content *content,
                           struct instr_function *function, const struct instr_room *room)
{
    const struct bytes name = name_of(content, function)->name;
    struct function_extras *extras = function->extras;
    if (extras->uniformity.size > 0 && !room->uniformity) {
        note_named_loss(fitting, "uniformity bits", name);
        extras->uniformity.size = 0;
    }
    if (room->uniform_counters || (extras->uniform_counters.count | extras->wave_size) == 0) {
        return;
    }
    if (room->uniformity && extras->uniform_counters.count == function->counters.count) {
        const uint8_t *bits =
            uniformity_bits(content->arena, function->counters, extras->uniform_counters);
        extras->uniformity = (struct bytes){bits, bits ? (function->counters.count + 7) / 8 : 0};
    }
    if (!room->uniformity || !room->is_as_merged) {
        note_named_loss(fitting, "uniform counters and wave sizes", name);
    }
    extras->uniform_counters.count = 0;
    extras->wave_size = 0;
}

static void fit_sites(struct fitting *fitting, struct value_sites *sites, unsigned kind,
                      const struct instr_room *room)
{
    if (kind >= room->value_kinds || !release_reads(fitting, feature_of_kind(kind)) ||
        sites->site_count > room->sites) {
        note_losses(fitting, site_names[kind], sites->site_count);
        *sites = (struct value_sites){0};
    }
}

static void rank_values(const struct value_sites *sites)
{
    for (size_t site = 0, next = 0; site < sites->site_count; next += sites->site_sizes[site++]) {
        if (sites->site_sizes[site] > 1) {
            sort_items(&sites->values[next], sites->site_sizes[site], sizeof *sites->values,
                       compare_values);
        }
    }
}

static void fit_function(struct fitting *fitting, const struct instr_content *content,
                         struct instr_function *function, const struct instr_room *room)
{
    if (function->bitmap.size > (release_reads(fitting, &instr_bitmaps) ? room->bitmap_size : 0)) {
        note_named_loss(fitting, "MC/DC bitmaps", name_of(content, function)->name);
        function->bitmap.size = 0;
    }
    if (!function->extras) {
        return;
    }
    fit_uniformity(fitting, content, function, room);
    for (unsigned kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        fit_sites(fitting, &function->extras->values[kind], kind, room);
        if (!content->has_ranked_values) {
            rank_values(&function->extras->values[kind]);
        }
    }
}

/* Many functions can share one long name, so each use is charged to the budget. */
static bool charge_for_names(struct context *context, const struct instr_content *content)
{
    for (size_t i = 0; i < content->functions.count; i++) {
        spend_work(context, name_of(content, &content->functions.items[i])->name.size);
    }
    return !context->budget->exhausted;
}

static bool has_run(const struct instr_function *function)
{
    bool ran = !reader_is_zeros(reader_over(function->bitmap, 0));
    for (size_t i = 0; !ran && i < function->counters.count; i++) {
        ran = function->counters.items[i] != 0;
    }
    return ran;
}

/* All functions of a name stay if one of them ran. They must be next to each other. */
static void drop_idle_functions(struct instr_content *content)
{
    struct instr_function *functions = content->functions.items;
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < content->functions.count; first = end) {
        bool ran = false;
        for (; end < content->functions.count && functions[end].name == functions[first].name;
             end++) {
            ran |= has_run(&functions[end]);
        }
        while (ran && first < end) {
            functions[kept++] = functions[first++];
        }
    }
    content->functions.count = kept;
}

/* Merging puts them in a chunk, also those of a text file. */
static bool fits_in_chunk(const void *has_names, const struct hashed_name *symbol)
{
    return *(const bool *)has_names && !bytes_contain(symbol->name, NAME_SEPARATOR);
}

bool instr_fit(struct fitting *fitting, struct instr_content *content, struct instr_room room)
{
    if ((!room.names_once && !charge_for_names(fitting->context, content)) ||
        !(room.any_order ? group_functions(content) : sort_functions(content))) {
        return false;
    }
    if (room.records_once) {
        add_up_repeats(fitting, content);
    }
    if (fitting->sparse) {
        drop_idle_functions(content);
    }
    fit_flags(fitting, content, room.flags);
    for (size_t i = 0; i < content->functions.count; i++) {
        fit_function(fitting, content, &content->functions.items[i], &room);
    }
    content->binary_ids.count =
        distinct_strings(content->binary_ids.items, content->binary_ids.count);
    if (!room.binary_ids) {
        note_losses(fitting, "binary ids", room.is_as_merged ? 0 : content->binary_ids.count);
        content->binary_ids.count = 0;
    }
    if (!room.correlated) {
        note_losses(fitting, "profiles whose records stayed in the binary",
                    content->detached.count);
        content->detached.count = 0;
    }
    const bool has_names = room.vtable_names && release_reads(fitting, &instr_vtables);
    keep_vtable_names(fitting, content, "vtable names", fits_in_chunk, &has_names);
    return !fitting->context->budget->exhausted;
}

void keep_functions(struct fitting *fitting, struct instr_content *content, const char *loss,
                    bool (*keep)(const struct instr_content *, const struct instr_function *,
                                 const struct instr_function *))
{
    struct instr_function *functions = content->functions.items;
    size_t kept = 0;
    for (size_t i = 0; i < content->functions.count; i++) {
        if (keep(content, &functions[i], kept > 0 ? &functions[kept - 1] : NULL)) {
            functions[kept++] = functions[i];
        } else {
            note_named_loss(fitting, loss, name_of(content, &functions[i])->name);
        }
    }
    content->functions.count = kept;
}

static int compare_symbols(const void *left, const void *right)
{
    return bytes_compare(((const struct hashed_name *)left)->name,
                         ((const struct hashed_name *)right)->name);
}

void keep_vtable_names(struct fitting *fitting, struct instr_content *content, const char *loss,
                       bool (*keep)(const void *state, const struct hashed_name *),
                       const void *state)
{
    struct symbol_table old = content->vtable_names;
    LIST_SORT(&old.symbols, compare_symbols);
    content->vtable_names = symbol_table_in(fitting->context, content->arena);
    for (size_t i = 0; i < old.symbols.count; i++) {
        const struct hashed_name *symbol = &old.symbols.items[i];
        if (i > 0 && bytes_equal(symbol->name, symbol[-1].name)) {
            continue;
        }
        if (keep(state, symbol)) {
            symbols_add(fitting->context, &content->vtable_names, symbol->name);
        } else {
            note_named_loss(fitting, loss, symbol->name);
        }
    }
}

static void note_use(const struct feature **newest, bool is_used, const struct feature *feature)
{
    if (is_used && oldest_release(feature->readers) > oldest_release((*newest)->readers)) {
        *newest = feature;
    }
}

const struct feature *instr_newest_feature(const struct instr_content *content)
{
    static const struct feature counters = {"counters", ALL_RELEASES};
    const struct feature *newest = &counters;
    for (size_t i = 0; i < INSTR_FLAG_COUNT; i++) {
        note_use(&newest, (content->flags & instr_flags[i].bit) != 0, instr_flags[i].feature);
    }
    note_use(&newest, content->vtable_names.symbols.count > 0, &instr_vtables);
    for (size_t i = 0; i < content->functions.count; i++) {
        const struct instr_function *function = &content->functions.items[i];
        note_use(&newest, function->bitmap.size > 0, &instr_bitmaps);
        note_use(&newest, has_uniformity(extras_of(function)), &instr_uniformity);
        for (int kind = 0; function->extras && kind < VALUE_KIND_COUNT; kind++) {
            note_use(&newest, function->extras->values[kind].site_count > 0,
                     feature_of_kind((unsigned)kind));
        }
    }
    return newest;
}
