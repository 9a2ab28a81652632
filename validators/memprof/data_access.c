#include "validators/memprof/data_access.h"

#include "codecs/llvm/expansion.h"
#include "codecs/memprof/names.h"
#include "codecs/memprof/section/data_access.h"
#include "codecs/report/escape.h"

void check_data_keys(struct context *context, struct data_keys *keys)
{
    const struct placed_bytes *symbol =
        find_repeated_bytes(keys->symbols.items, keys->symbols.count);
    if (symbol) {
        report(context, RULE_MEMPROF_DUPLICATE_SYMBOL, symbol->place,
               "the symbol %s has a second record; expected one", mark_name(symbol->value).text);
    }
    const struct placed_number *literal =
        find_repeated_number(keys->literals.items, keys->literals.count);
    if (literal) {
        report(context, RULE_MEMPROF_DUPLICATE_SYMBOL, literal->place,
               "the string literal %" PRIu64 " has a second record; expected one", literal->value);
    }
}

void describe_data_access(struct context *context, uint64_t records, uint64_t cold_symbols,
                          uint64_t cold_hashes)
{
    describe_total(context, "data_records", records);
    describe_total(context, "cold_symbols", cold_symbols);
    describe_total(context, "cold_hashes", cold_hashes);
}

static void check_distinct(struct context *context, const struct data_access_view *view,
                           size_t first, size_t end, const char *what)
{
    struct placed_bytes *strings = arena_alloc(context->arena, end - first, sizeof *strings);
    if (!strings) {
        return;
    }
    for (size_t i = first; i < end; i++) {
        const struct reader string = view->strings.items[i];
        strings[i - first] = (struct placed_bytes){reader_bytes(string), string.offset};
    }
    const struct placed_bytes *repeat = find_repeated_bytes(strings, end - first);
    if (repeat) {
        report(context, RULE_MEMPROF_DUPLICATE_STRING, repeat->place,
               "%s is twice among the %s; expected once", quote(repeat->value).text, what);
    }
}

static void check_strings(struct context *context, const struct data_access_view *view)
{
    now_at(context, 1, "data_strings");
    check_distinct(context, view, 0, view->indexed_count, "indexed strings");
    check_distinct(context, view, view->indexed_count, view->strings.count, "cold symbols");
    for (size_t i = view->indexed_count; i < view->strings.count; i++) {
        if (view->strings.items[i].left == 0) {
            report_range(context, RULE_MEMPROF_SYMBOL,
                         (struct suspects){view->strings.items[i].offset, NOT_THE_TAIL},
                         "a cold symbol is empty");
        }
    }
}

static void check_cold_hashes(struct context *context, struct reader stored)
{
    const size_t count = stored.left / 8;
    struct placed_number *hashes = arena_alloc(context->arena, count, sizeof *hashes);
    if (!hashes) {
        return;
    }
    now_at(context, 1, "cold_hashes");
    for (size_t i = 0; i < count; i++) {
        hashes[i].place = stored.offset;
        hashes[i].value = read_u64(&stored);
        check_memprof_key(context, "a cold hash", hashes[i].value, hashes[i].place);
    }
    const struct placed_number *repeat = find_repeated_number(hashes, count);
    if (repeat) {
        report(context, RULE_MEMPROF_DUPLICATE_STRING, repeat->place,
               "%" PRIu64 " is twice among the cold hashes; expected once", repeat->value);
    }
}

static bool check_index(struct context *context, const struct data_access_view *view,
                        const char *what, uint64_t index, uint64_t offset)
{
    if (index >= view->indexed_count) {
        report(context, RULE_MEMPROF_STRING_INDEX, offset,
               "the %s is string %" PRIu64 ", but there are %zu indexed strings", what, index,
               view->indexed_count);
    }
    return index < view->indexed_count;
}

/* Many records can name one long string, so each use is charged to the budget. */
static void note_symbol(struct context *context, struct bytes stored, uint64_t offset,
                        struct data_keys *keys)
{
    if (!spend_work(context, stored.size)) {
        return;
    }
    const struct bytes symbol = read_canonical_symbol(context, stored, offset);
    if (stored.size == 0) {
        report(context, RULE_MEMPROF_SYMBOL, offset, "the record's symbol is empty");
    }
    (void)LIST_PUSH(context->arena, &keys->symbols, (struct placed_bytes){symbol, offset});
}

static void check_record(struct context *context, const struct data_access_view *view,
                         struct data_record_view record, struct data_keys *keys)
{
    if (record.is_literal > 1) {
        report(context, RULE_MEMPROF_BOOLEAN, record.offset + 8,
               "a record's string-literal flag is %u; expected 0 or 1", record.is_literal);
    } else if (record.is_literal) {
        (void)LIST_PUSH(context->arena, &keys->literals,
                        (struct placed_number){record.id, record.offset});
    } else if (check_index(context, view, "symbol", record.id, record.offset)) {
        note_symbol(context, reader_bytes(view->strings.items[record.id]), record.offset, keys);
    }
    while (record.locations.left > 0) {
        struct reader location = read_span(&record.locations, LOCATION_SIZE);
        const uint64_t offset = location.offset;
        const uint64_t file = read_u64(&location);
        if (check_index(context, view, "file", file, offset)) {
            charge_expansion(context,
                             EXPANSION_OF_LISTED_BYTE * (uint64_t)view->strings.items[file].left);
        }
    }
}

uint64_t check_data_access(struct context *context, struct reader bytes)
{
    struct data_access_view view;
    if (!data_access_open(context, context->arena, bytes, &view)) {
        return 0;
    }
    check_strings(context, &view);
    check_cold_hashes(context, view.cold_hashes);
    struct data_keys keys = {0};
    for (struct data_record_view record; data_access_next_record(context, &view, &record);) {
        check_record(context, &view, record, &keys);
    }
    now_at(context, 1, "data_records");
    check_data_keys(context, &keys);

    const uint64_t cold_symbols = view.strings.count - view.indexed_count;
    describe_data_access(context, view.records_read, cold_symbols, view.cold_hashes.left / 8);
    return view.records_read + cold_symbols + view.cold_hashes.left / 8;
}
