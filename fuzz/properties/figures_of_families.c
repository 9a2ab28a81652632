/* Takes each family's content apart; docs/schema has their forms. */
#include "codecs/base/interner.h"
#include "codecs/digest/name_hash.h"
#include "fuzz/properties/figures.h"

#define SMALLEST_MARK (UINT64_MAX - 1)

struct lister {
    struct figures *figures;
    struct figure_view view;
    uint64_t owner;
    struct item label;
};

/* The elements of an array, to be found by index. */
typedef LIST(struct item) item_table;

static item_table table_of(const struct lister *lister, struct item array)
{
    item_table table = {0};
    while (array.inside.left > 0) {
        const struct item element = read_item(&array.inside);
        (void)LIST_PUSH(lister->figures->arena, &table, element);
    }
    return table;
}

static struct item entry_of(const item_table *table, uint64_t index)
{
    assert(index < table->count);
    return table->items[index];
}

static uint64_t extend(uint64_t digest, uint64_t word)
{
    const uint64_t words[] = {digest, word};
    return keyed_hash(1, (struct bytes){(const uint8_t *)words, sizeof words});
}

/* The same for a name as for its hash. */
static uint64_t digest_of(struct item name)
{
    return name.type == ITEM_NUMBER ? name.value : name_hash(item_bytes(name));
}

static uint64_t number_under(struct item map, const char *key)
{
    return item_under(map, key).value;
}

static void put(const struct lister *lister, struct figure figure)
{
    figure.owner = lister->owner;
    figure.label = lister->label;
    figure.most = figure.most != 0 ? figure.most : UINT64_MAX;
    if (figure.combination == ADDED &&
        __builtin_mul_overflow(figure.value, lister->view.weight, &figure.value)) {
        figure.value = UINT64_MAX;
    }
    (void)LIST_PUSH(lister->figures->arena, &lister->figures->list, figure);
}

static void put_one(const struct lister *lister, const char *what, uint64_t value,
                    enum combination combination)
{
    put(lister,
        (struct figure){.what = bytes_of_string(what), .value = value, .combination = combination});
}

static void put_counters(const struct lister *lister, struct item counters, uint64_t most)
{
    for (uint64_t i = 0; i < counters.value; i++) {
        put(lister, (struct figure){.what = BYTES("counters"),
                                    .place = {i},
                                    .value = read_item(&counters.inside).value,
                                    .most = most,
                                    .is_count = true});
    }
}

/* ---- Instrumentation ---- */

static void put_sites(const struct lister *lister, struct item function, const char *kind,
                      const char *shape)
{
    struct item sites = item_under(function, kind);
    put_one(lister, shape, sites.value, SHARED);
    for (uint64_t site = 0; site < sites.value; site++) {
        for (struct reader pairs = read_item(&sites.inside).inside; pairs.left > 0;) {
            const struct item pair = read_item(&pairs);
            put(lister, (struct figure){.what = bytes_of_string(kind),
                                        .place = {site, item_at(pair, 0).value},
                                        .value = item_at(pair, 1).value,
                                        .is_value = true});
        }
    }
}

static void list_instr(struct lister *lister, struct item content)
{
    const item_table names = table_of(lister, item_under(content, "names"));
    for (struct reader all = item_under(content, "functions").inside; all.left > 0;) {
        const struct item function = read_item(&all);
        const struct item counters = item_under(function, "counters");
        const struct bytes bitmap = item_bytes(item_under(function, "bitmap"));
        const uint64_t first = item_at(counters, 0).value;
        lister->label = entry_of(&names, number_under(function, "name"));
        lister->owner = extend(digest_of(lister->label), number_under(function, "hash"));
        put_one(lister, "number of counters", counters.value, SHARED);
        put_one(lister, "size of bitmap", bitmap.size, SHARED);
        put_one(lister, "has a mark", first >= SMALLEST_MARK, SHARED);
        if (first >= SMALLEST_MARK) {
            put_one(lister, "mark", first, GREATEST);
        } else {
            put_counters(lister, counters, SMALLEST_MARK - 1);
        }
        for (size_t i = 0; i < bitmap.size; i++) {
            put(lister, (struct figure){.what = BYTES("bitmap"),
                                        .place = {i},
                                        .value = byte_at(bitmap, i),
                                        .combination = UNITED});
        }
        put_sites(lister, function, "call_targets", "number of call sites");
        put_sites(lister, function, "memory_sizes", "number of memory sites");
        put_sites(lister, function, "vtables", "number of vtable sites");
    }
}

/* ---- Samples ---- */

static uint64_t digest_of_function(const struct lister *lister, struct item name)
{
    uint64_t hash = 0;
    while (lister->view.has_spelt_hashes && name.inside.left > 0) {
        hash = 10 * hash + (uint64_t)(read_u8(&name.inside) - '0');
    }
    return lister->view.has_spelt_hashes ? hash : digest_of(name);
}

static void put_rows(const struct lister *lister, struct item rows, struct figure figure,
                     const item_table *names)
{
    while (rows.inside.left > 0) {
        struct reader row = read_item(&rows.inside).inside;
        figure.place[0] = read_item(&row).value;
        figure.place[1] = read_item(&row).value;
        figure.value = read_item(&row).value;
        figure.place[2] =
            row.left > 0 ? digest_of_function(lister, entry_of(names, read_item(&row).value)) : 0;
        put(lister, figure);
    }
}

/* `way` is a digest of what leads to the body. */
static void put_body(struct lister *lister, struct item body, uint64_t way, const item_table *names)
{
    lister->label = entry_of(names, number_under(body, "name"));
    lister->owner = extend(way, digest_of_function(lister, lister->label));
    put_one(lister, "head", number_under(body, "head"), ADDED);
    put_one(lister, "total", number_under(body, "total"), ADDED);
    if (number_under(body, "checksum") != 0) {
        put_one(lister, "checksum", number_under(body, "checksum"), SHARED);
    }
    put_rows(lister, item_under(body, "lines"),
             (struct figure){.what = BYTES("lines"), .is_count = true}, names);
    put_rows(lister, item_under(body, "calls"), (struct figure){.what = BYTES("calls")}, names);
    put_rows(lister, item_under(body, "vtables"), (struct figure){.what = BYTES("types")}, names);
}

static void list_samples(struct lister *lister, struct item content)
{
    const item_table names = table_of(lister, item_under(content, "names"));
    LIST(uint64_t) callers = {0}; /* the owners, by depth */
    for (struct reader all = item_under(content, "functions").inside; all.left > 0;) {
        const struct item function = read_item(&all);
        uint64_t way = 0;
        for (struct reader frames = item_under(function, "context").inside; frames.left > 0;) {
            const struct item frame = read_item(&frames);
            way =
                extend(way, digest_of_function(lister, entry_of(&names, item_at(frame, 0).value)));
            way = extend(extend(way, item_at(frame, 1).value), item_at(frame, 2).value);
        }
        put_body(lister, function, lister->view.ignores_contexts ? 0 : way, &names);
        callers.count = 0;
        for (struct reader inlinees = item_under(function, "inlinees").inside;
             inlinees.left > 0 && LIST_PUSH(lister->figures->arena, &callers, lister->owner);) {
            const struct item inlinee = read_item(&inlinees);
            callers.count = (size_t)number_under(inlinee, "depth");
            way = extend(callers.items[callers.count - 1], number_under(inlinee, "line"));
            put_body(lister, inlinee, extend(way, number_under(inlinee, "discriminator")), &names);
        }
    }
}

/* ---- Contextual profiles ---- */

/* A function has one shape, in whatever context. */
static void put_context(struct lister *lister, struct item context, uint64_t way)
{
    const struct item counters = item_under(context, "counters");
    lister->label = item_under(context, "guid");
    lister->owner = lister->label.value;
    put_one(lister, "number of counters", counters.value, SHARED);
    lister->owner = extend(way, lister->label.value);
    put_counters(lister, counters, UINT64_MAX);
}

static void put_flat(struct lister *lister, struct item functions, uint64_t way)
{
    while (functions.inside.left > 0) {
        put_context(lister, read_item(&functions.inside), way);
    }
}

static void list_contextual(struct lister *lister, struct item content)
{
    enum { AS_ROOT, AS_FLAT };
    LIST(uint64_t) owners = {0};
    for (struct reader all = item_under(content, "contexts").inside; all.left > 0;) {
        const struct item context = read_item(&all);
        const struct item caller = item_under(context, "caller");
        const bool is_root = !is_present(caller) || caller.value >= owners.count;
        put_context(lister, context,
                    is_root
                        ? AS_ROOT
                        : extend(owners.items[caller.value], number_under(context, "call_site")));
        (void)LIST_PUSH(lister->figures->arena, &owners, lister->owner);
        if (is_root) {
            put_one(lister, "total_entry_count", number_under(context, "total_entry_count"), ADDED);
            put_flat(lister, item_under(context, "unhandled"), lister->owner);
        }
    }
    put_flat(lister, item_under(content, "flat"), AS_FLAT);
}

/* ---- MemProf ---- */

/* LLVM's name for a field says what it measures. */
static struct figure figure_of_field(struct bytes name, uint64_t value)
{
    const bool is_narrow_total =
        bytes_start_with(name, BYTES("Num")) || bytes_equal(name, BYTES("AllocCount"));
    const bool is_total = is_narrow_total || bytes_start_with(name, BYTES("Total"));
    return (struct figure){.what = name,
                           .value = value,
                           .combination = is_total                               ? ADDED
                                          : bytes_start_with(name, BYTES("Min")) ? LEAST
                                                                                 : GREATEST,
                           .most = is_narrow_total ? UINT32_MAX : UINT64_MAX};
}

/* A digest of each stack's frames. */
static const uint64_t *digest_stacks(const struct lister *lister, struct item heap)
{
    const item_table frames = table_of(lister, item_under(heap, "frames"));
    struct item stacks = item_under(heap, "stacks");
    uint64_t *digests = arena_alloc(lister->figures->arena, stacks.value, sizeof *digests);
    for (uint64_t i = 0; i < stacks.value; i++) {
        const struct item stack = read_item(&stacks.inside);
        const struct item caller = item_at(stack, 1);
        digests[i] = extend(caller.type == ITEM_NUMBER ? digests[caller.value] : 0,
                            keyed_hash(1, entry_of(&frames, item_at(stack, 0).value).whole));
    }
    return digests;
}

static uint64_t digest_of_site(struct item record, struct item site, const uint64_t *stacks)
{
    const struct item stack = item_under(site, "stack");
    return extend(number_under(record, "guid"),
                  stack.type == ITEM_NUMBER ? stacks[stack.value] : 0);
}

static void put_presence(const struct lister *lister, const char *what, uint64_t a, uint64_t b)
{
    put(lister,
        (struct figure){
            .what = bytes_of_string(what), .place = {a, b}, .value = 1, .combination = UNITED});
}

static void list_data_access(struct lister *lister, struct item data)
{
    const item_table strings = table_of(lister, item_under(data, "strings"));
    for (struct reader all = item_under(data, "records").inside; all.left > 0;) {
        const struct item record = read_item(&all);
        const struct item symbol = item_under(record, "symbol");
        lister->label =
            is_present(symbol) ? entry_of(&strings, symbol.value) : item_under(record, "hash");
        lister->owner = keyed_hash(1, lister->label.whole);
        put_one(lister, "accesses", number_under(record, "count"), ADDED);
        for (struct reader places = item_under(record, "locations").inside; places.left > 0;) {
            const struct item place = read_item(&places);
            put_presence(lister, "location", digest_of(entry_of(&strings, item_at(place, 0).value)),
                         item_at(place, 1).value);
        }
    }
    lister->owner = 0;
    lister->label = (struct item){0};
    for (struct reader all = item_under(data, "cold_symbols").inside; all.left > 0;) {
        put_presence(lister, "cold symbol", digest_of(entry_of(&strings, read_item(&all).value)),
                     0);
    }
    for (struct reader all = item_under(data, "cold_hashes").inside; all.left > 0;) {
        put_presence(lister, "cold literal", read_item(&all).value, 0);
    }
}

static void list_heap(struct lister *lister, struct item heap)
{
    const uint64_t *stacks = digest_stacks(lister, heap);
    const struct item fields = item_under(heap, "fields");
    for (struct reader all = item_under(heap, "records").inside; all.left > 0;) {
        const struct item record = read_item(&all);
        lister->label = item_under(record, "guid");
        lister->owner = lister->label.value;
        put_presence(lister, "record", 0, 0);
        for (struct reader sites = item_under(record, "calls").inside; sites.left > 0;) {
            const struct item site = read_item(&sites);
            put_presence(lister, "call site", digest_of_site(record, site, stacks),
                         keyed_hash(1, item_under(site, "callees").whole));
        }
        for (struct reader sites = item_under(record, "allocs").inside; sites.left > 0;) {
            const struct item site = read_item(&sites);
            struct reader values = item_under(site, "info").inside;
            lister->owner = digest_of_site(record, site, stacks);
            for (struct reader names = fields.inside; names.left > 0;) {
                const struct item name = read_item(&names);
                const uint64_t value = read_item(&values).value;
                if (item_has(lister->view.fields, name)) {
                    put(lister, figure_of_field(item_bytes(name), value));
                }
            }
        }
    }
    list_data_access(lister, item_under(heap, "data_access"));
}

void list_figures(struct figures *figures, struct item content, struct figure_view view)
{
    struct lister lister = {.figures = figures, .view = view};
    const struct bytes family = item_bytes(item_under(content, "family"));
    if (bytes_equal(family, BYTES("instr"))) {
        list_instr(&lister, content);
    } else if (bytes_equal(family, BYTES("sample"))) {
        list_samples(&lister, content);
    } else if (bytes_equal(family, BYTES("contextual"))) {
        list_contextual(&lister, content);
    }
    list_heap(&lister, item_under(content, "memprof"));
}
