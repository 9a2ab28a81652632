#include "codecs/instr/sum/sum.h"

#include "codecs/instr/indexed/tally.h"
#include "codecs/instr/transform/fit.h"

const char values_without_sites[] =
    "the values of records with another number of value sites than the first";

struct function_key {
    uint64_t name;
    uint64_t hash;
};

void instr_sum_init(struct instr_sum *sum, struct summing *summing)
{
    const struct interner empty = interner_in(summing->arena, summing->hash_seed);
    *sum = (struct instr_sum){.summing = summing,
                              .names = empty,
                              .function_keys = empty,
                              .vtable_names = empty,
                              .binary_ids = empty};
}

static bool has_shape_of(const struct summed_function *summed,
                         const struct instr_function *function)
{
    return summed->counters.count == function->counters.count &&
           summed->bitmap_size == function->bitmap.size;
}

static size_t site_count_of(const struct summed_function *function, int kind)
{
    return function->values ? function->values[kind].count : 0;
}

static struct bytes name_in(const struct instr_sum *sum, const struct summed_function *function)
{
    return sum->names.strings.items[function->name];
}

void add_count_to(struct instr_sum *sum, struct summed_function *function, size_t index,
                  uint64_t count, uint64_t weight)
{
    add_saturating(&sum->summing->input_total, count);
    if (!add_weighted(&function->counters.items[index], count, weight, SMALLEST_PSEUDO_COUNT - 1)) {
        note_saturation(sum->summing, name_in(sum, function));
    }
}

void add_counts_to(struct instr_sum *sum, struct summed_function *function, struct reader words,
                   uint64_t weight)
{
    assert(words.left == function->counters.count * sizeof(uint64_t));
    for (size_t i = 0; words.left > 0; i++) {
        const uint64_t count = read_u64(&words);
        if (count != 0) {
            add_count_to(sum, function, i, count, weight);
        }
    }
}

void add_bitmap_to(struct summed_function *function, struct bytes bitmap)
{
    for (size_t i = 0; i < function->bitmap_size; i++) {
        function->bitmap[i] |= byte_at(bitmap, i);
    }
}

void add_values_to(struct instr_sum *sum, struct summed_function *function,
                   const struct value_sites values[static VALUE_KIND_COUNT], uint64_t weight)
{
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        if (values[kind].site_count > 0 &&
            values[kind].site_count == site_count_of(function, kind)) {
            add_sites(sum->summing, &function->values[kind], &values[kind], weight,
                      name_in(sum, function));
        }
    }
}

static struct summed_uniformity *new_uniformity(struct arena *arena, size_t count)
{
    const struct summed_uniformity empty = {{arena_alloc(arena, count, sizeof(uint64_t)), count},
                                            {arena_alloc(arena, count, sizeof(uint64_t)), count},
                                            arena_alloc(arena, (count + 7) / 8, 1)};
    struct summed_uniformity *uniformity = arena_copy(arena, &empty, 1, sizeof empty);
    if (uniformity) {
        memset(uniformity->bits, 0xff, (count + 7) / 8);
    }
    return uniformity;
}

static void add_uniformity(struct instr_sum *sum, struct summed_function *summed,
                           const struct instr_function *function, uint64_t weight)
{
    const struct function_extras *extras = extras_of(function);
    const size_t count = function->counters.count;
    const bool has_counters = extras->uniform_counters.count == count;
    const bool has_bits = extras->uniformity.size == (count + 7) / 8;
    if (!summed->uniformity && (has_counters || has_bits)) {
        summed->uniformity = new_uniformity(sum->summing->arena, count);
    }
    struct summed_uniformity *uniformity = summed->uniformity;
    for (size_t i = 0; uniformity && has_counters && i < count; i++) {
        add_weighted(&uniformity->counters.items[i], function->counters.items[i], weight,
                     SMALLEST_PSEUDO_COUNT - 1);
        add_weighted(&uniformity->uniform_counters.items[i], extras->uniform_counters.items[i],
                     weight, SMALLEST_PSEUDO_COUNT - 1);
    }
    for (size_t i = 0; uniformity && has_bits && i < extras->uniformity.size; i++) {
        uniformity->bits[i] &= byte_at(extras->uniformity, i);
    }
}

/* A block is uniform if the summed counters say so, and so does every record that has only bits. */
static struct bytes load_uniformity(struct arena *arena, const struct summed_uniformity *summed)
{
    uint8_t *bits =
        summed ? uniformity_bits(arena, summed->counters, summed->uniform_counters) : NULL;
    const size_t size = bits ? (summed->counters.count + 7) / 8 : 0;
    for (size_t i = 0; i < size; i++) {
        bits[i] &= summed->bits[i];
    }
    return (struct bytes){bits, size};
}

static bool is_marked(struct numbers counters)
{
    return counters.items[0] >= SMALLEST_PSEUDO_COUNT;
}

/* Profiles of one program have their functions in one order, so most follow the last. */
static bool is_likely(const struct instr_sum *sum, const struct hashed_name *name, uint64_t hash)
{
    const struct summed_function *likely =
        sum->likely < sum->functions.count ? &sum->functions.items[sum->likely] : NULL;
    return likely && likely->hash == hash && bytes_equal(name_in(sum, likely), name->name);
}

/* The key of a function that may be new. Its name is NO_INDEX when memory ran out. */
static struct function_key key_for(struct instr_sum *sum, const struct hashed_name *name,
                                   uint64_t hash, bool is_new_name)
{
    const size_t index =
        (is_new_name ? intern_new : intern_copy)(&sum->names, name->name.data, name->name.size);
    const bool is_kept = index != sum->name_hashes.count ||
                         LIST_PUSH(sum->summing->arena, &sum->name_hashes, name->hash);
    return (struct function_key){is_kept ? index : NO_INDEX, hash};
}

/* The place of the function, which starts with the record's shape and mark, and no counts. NO_INDEX
 * when memory ran out. It needs no search if the caller knows that the name is new. */
static size_t enter_function(struct instr_sum *sum, const struct hashed_name *name,
                             const struct instr_function *function, bool is_new_name)
{
    struct arena *arena = sum->summing->arena;
    struct function_key key = {0};
    size_t place = sum->likely;
    if (!is_likely(sum, name, function->hash)) {
        const size_t name_count = sum->name_hashes.count;
        key = key_for(sum, name, function->hash, is_new_name);
        if (key.name == NO_INDEX) {
            return NO_INDEX;
        }
        place = (key.name == name_count ? intern_new : intern_copy)(&sum->function_keys, &key,
                                                                    sizeof key);
    }
    if (place < sum->functions.count) {
        sum->functions.items[place].has_several_records = true;
        sum->likely = place + 1;
        return place;
    }
    struct summed_function summed = {
        .name = (size_t)key.name,
        .hash = function->hash,
        .counters = {arena_alloc(arena, function->counters.count, sizeof(uint64_t)),
                     function->counters.count},
        .bitmap = function->bitmap.size > 0 ? arena_alloc(arena, function->bitmap.size, 1) : NULL,
        .bitmap_size = function->bitmap.size,
        .values =
            function->extras ? arena_alloc(arena, VALUE_KIND_COUNT, sizeof *summed.values) : NULL,
    };
    for (int kind = 0; summed.values && kind < VALUE_KIND_COUNT; kind++) {
        summed.values[kind] = empty_sites(arena, extras_of(function)->values[kind].site_count);
    }
    if (!summed.counters.items || arena->budget->exhausted) {
        return NO_INDEX;
    }
    if (is_marked(function->counters)) {
        memcpy(summed.counters.items, function->counters.items,
               function->counters.count * sizeof(uint64_t));
    }
    return LIST_PUSH(arena, &sum->functions, summed) ? place : NO_INDEX;
}

/* False unless all of the record was added. */
static bool add_record(struct instr_sum *sum, struct summed_function *summed,
                       const struct instr_function *function, uint64_t weight)
{
    const struct bytes name = name_in(sum, summed);
    if (!has_shape_of(summed, function)) {
        note_left_out(sum->summing, "records that repeat a name and hash with another shape", name);
        return false;
    }
    if (is_marked(summed->counters) != is_marked(function->counters)) {
        note_left_out(sum->summing,
                      "records of a function that has counts in one input, and in another only a "
                      "mark for warm or hot",
                      name);
        return false;
    }
    if (is_marked(function->counters)) {
        keep_larger(&summed->counters.items[0], function->counters.items[0]); /* hot beats warm */
        if (memcmp(&summed->counters.items[1], &function->counters.items[1],
                   (function->counters.count - 1) * sizeof(uint64_t)) != 0) {
            note_left_out(sum->summing, "counts beside a mark for warm or hot", name);
        }
    }
    const struct numbers counts =
        is_marked(function->counters) ? (struct numbers){0} : function->counters;
    for (size_t i = 0; i < counts.count; i++) {
        if (counts.items[i] != 0) {
            add_count_to(sum, summed, i, counts.items[i], weight);
        }
    }
    add_bitmap_to(summed, function->bitmap);
    if (!function->extras && !summed->values) {
        return true;
    }
    add_uniformity(sum, summed, function, weight);
    const struct value_sites *values = extras_of(function)->values;
    add_values_to(sum, summed, values, weight);
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        if (values[kind].site_count != site_count_of(summed, kind)) {
            note_left_out(sum->summing, values_without_sites, name);
            return false;
        }
    }
    return true;
}

/* `places` may be NULL. */
static void add_functions(struct instr_sum *sum, const struct instr_content *content,
                          bool are_names_distinct, uint64_t weight, size_t *places)
{
    const bool are_names_new = are_names_distinct && !sum->has_inputs;
    for (size_t i = 0, first_unused = 0; i < content->functions.count; i++) {
        const struct instr_function *function = &content->functions.items[i];
        const bool is_unused = function->name >= first_unused;
        const size_t place =
            enter_function(sum, name_of(content, function), function, are_names_new && is_unused);
        first_unused = is_unused ? function->name + 1 : first_unused;
        if (place == NO_INDEX) {
            return;
        }
        const bool is_added = add_record(sum, &sum->functions.items[place], function, weight);
        if (places) {
            places[i] = is_added ? place : NO_INDEX;
        }
    }
}

void instr_sum_add_piece(struct instr_sum *sum, const struct instr_content *piece, uint64_t weight)
{
    add_functions(sum, piece, true, weight, NULL);
}

void instr_sum_add(struct instr_sum *sum, const struct instr_content *content, uint64_t weight,
                   size_t *places)
{
    sum->flags |= content->flags;
    add_functions(sum, content, content->names.by_hash.count == content->names.symbols.count,
                  weight, places);
    sum->has_inputs = true;
    sum->likely = 0;
    for (size_t i = 0; i < content->vtable_names.symbols.count; i++) {
        const struct bytes name = content->vtable_names.symbols.items[i].name;
        intern_copy(&sum->vtable_names, name.data, name.size);
    }
    for (size_t i = 0; i < content->binary_ids.count; i++) {
        intern_copy(&sum->binary_ids, content->binary_ids.items[i].data,
                    content->binary_ids.items[i].size);
    }
    add_traces(sum->summing, &sum->traces, content);
}

static struct function_extras load_extras(struct arena *arena, const struct summed_function *summed)
{
    struct function_extras extras = {.uniformity = load_uniformity(arena, summed->uniformity)};
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        if (site_count_of(summed, kind) > 0) {
            extras.values[kind] =
                load_sites(arena, &summed->values[kind],
                           summed->has_several_records ? TIES_BY_VALUE : TIES_AS_READ);
        }
    }
    return extras;
}

bool instr_sum_fold(struct instr_sum *sum, const struct hashed_name *name,
                    struct instr_function *records, size_t count)
{
    struct arena *arena = sum->summing->arena;
    const size_t place = enter_function(sum, name, records, false);
    if (place == NO_INDEX) {
        return false;
    }
    struct summed_function *summed = &sum->functions.items[place];
    summed->has_several_records = true;
    size_t alike = 0;
    for (size_t i = 0; i < count; i++) {
        alike += has_shape_of(summed, &records[i]);
        add_record(sum, summed, &records[i], 1);
    }
    records->counters = summed->counters;
    records->bitmap = (struct bytes){summed->bitmap, summed->bitmap_size};
    if (records->extras || summed->uniformity) {
        struct function_extras extras = load_extras(arena, summed);
        extras.wave_size = extras_of(records)->wave_size;
        records->extras = arena_copy(arena, &extras, 1, sizeof extras);
    }
    return alike > 1;
}

static void load_function(struct instr_content *content, const struct summed_function *summed)
{
    const struct instr_function function = {
        .name = summed->name,
        .hash = summed->hash,
        .counters = summed->counters,
        .bitmap = {summed->bitmap, summed->bitmap_size},
    };
    const struct function_extras extras = load_extras(content->arena, summed);
    append_function(content, function, &extras);
}

bool instr_sum_load(const struct instr_sum *sum, struct context *context,
                    struct instr_content *content)
{
    content->flags = sum->flags;
    content->has_ranked_values = true;
    LIST_RESERVE(content->arena, &content->names.symbols, sum->name_hashes.count);
    LIST_RESERVE(content->arena, &content->functions, sum->functions.count);
    for (size_t i = 0; i < sum->name_hashes.count; i++) {
        symbols_append(
            context, &content->names,
            (struct hashed_name){sum->names.strings.items[i], sum->name_hashes.items[i]});
    }
    if (!symbols_index(&content->names)) {
        return false;
    }
    for (size_t i = 0; i < sum->functions.count; i++) {
        load_function(content, &sum->functions.items[i]);
    }
    for (size_t i = 0; i < sum->vtable_names.strings.count; i++) {
        symbols_add(context, &content->vtable_names, sum->vtable_names.strings.items[i]);
    }
    for (size_t i = 0; i < sum->binary_ids.strings.count; i++) {
        (void)LIST_PUSH(content->arena, &content->binary_ids, sum->binary_ids.strings.items[i]);
    }
    load_traces(&sum->traces, content);
    return !context->budget->exhausted;
}
