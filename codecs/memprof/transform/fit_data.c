/* Fits a data-access profile to a target. */
#include "codecs/memprof/transform/fit.h"
#include "codecs/report/escape.h"

#define BAD_NAMES "data symbols that it would cut or cannot spell, or whose files it cannot"

struct fitter {
    struct fitting *fitting;
    struct data_access *data;
    enum symbol_rule rule;
    bool as_yaml;
};

/* Many records can name one long string, so each use is charged to the budget. */
static bool can_spell(const struct fitter *fitter, struct bytes string)
{
    return spend_work(fitter->fitting->context, string.size) &&
           !bytes_contain(string, NAME_SEPARATOR) && (!fitter->as_yaml || is_utf8(string));
}

static bool stays_whole(const struct fitter *fitter, struct bytes symbol)
{
    return canonical_symbol(symbol, fitter->rule).size == symbol.size;
}

static bool record_fits(const struct fitter *fitter, const struct data_record *record)
{
    bool fits = can_spell(fitter, record->symbol) && stays_whole(fitter, record->symbol);
    for (size_t i = 0; fits && i < record->locations.count; i++) {
        fits = can_spell(fitter, fitter->data->strings.items[record->locations.items[i].file]);
    }
    return fits;
}

static void drop_misfits(const struct fitter *fitter)
{
    struct data_access *data = fitter->data;
    size_t kept = 0;
    for (size_t i = 0; i < data->records.count; i++) {
        if (record_fits(fitter, &data->records.items[i])) {
            data->records.items[kept++] = data->records.items[i];
        } else {
            note_named_loss(fitter->fitting, BAD_NAMES, data->records.items[i].symbol);
        }
    }
    data->records.count = kept;
    kept = 0;
    for (size_t i = 0; i < data->cold_symbols.count; i++) {
        const struct bytes symbol = data->cold_symbols.items[i];
        if (can_spell(fitter, symbol) && (!fitter->as_yaml || stays_whole(fitter, symbol))) {
            data->cold_symbols.items[kept++] = symbol;
        } else {
            note_named_loss(fitter->fitting, BAD_NAMES, symbol);
        }
    }
    data->cold_symbols.count = kept;
}

/* Makes the strings those that the records use, sorted and each once. */
static void index_strings(struct arena *arena, struct data_access *data)
{
    struct data_record *records = data->records.items;
    const struct bytes *old = data->strings.items;
    LIST(struct bytes) used = {0};
    for (size_t i = 0; i < data->records.count; i++) {
        if (!records[i].is_literal) {
            (void)LIST_PUSH(arena, &used, records[i].symbol);
        }
        for (size_t n = 0; n < records[i].locations.count; n++) {
            (void)LIST_PUSH(arena, &used, old[records[i].locations.items[n].file]);
        }
    }
    used.count = distinct_strings(used.items, used.count);
    for (size_t i = 0; i < data->records.count; i++) {
        if (!records[i].is_literal) {
            records[i].id = find_string(used.items, used.count, records[i].symbol);
        }
        for (size_t n = 0; n < records[i].locations.count; n++) {
            size_t *file = &records[i].locations.items[n].file;
            *file = find_string(used.items, used.count, old[*file]);
        }
    }
    data->strings.items = used.items;
    data->strings.count = data->strings.capacity = used.count;
}

static int compare_records(const void *left, const void *right)
{
    const struct data_record *a = left;
    const struct data_record *b = right;
    const int order = compare_u64(a->is_literal, b->is_literal);
    return order != 0 ? order : compare_u64(a->id, b->id);
}

void fit_data_access(struct fitting *fitting, struct memprof_content *content,
                     enum symbol_rule rule, bool as_yaml)
{
    struct data_access *data = &content->data;
    drop_misfits(&(struct fitter){fitting, data, rule, as_yaml});
    index_strings(content->arena, data);
    LIST_SORT(&data->records, compare_records);
    data->cold_symbols.count = distinct_strings(data->cold_symbols.items, data->cold_symbols.count);
    data->cold_hashes.count = distinct_numbers(data->cold_hashes.items, data->cold_hashes.count);
}
