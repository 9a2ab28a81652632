/* Text has names where the other formats have hashes, and no quoting. */
#include "codecs/fields/text.h"
#include "codecs/instr/text/text.h"
#include "codecs/instr/transform/lay_out.h"

static uint64_t possible_flags(const struct fitting *fitting)
{
    uint64_t flags = 0;
    for (size_t i = 0; i < TEXT_DIRECTIVE_COUNT; i++) {
        flags |= release_reads(fitting, text_directives[i].feature) ? text_directives[i].sets : 0;
    }
    return flags;
}

static bool stays_on_line(struct bytes name)
{
    return name.size > 0 && !bytes_contain(name, '\n') && !bytes_contain(name, 0);
}

static bool starts_line(struct bytes name)
{
    return stays_on_line(name) && !bytes_start_with(name, BYTES("#"));
}

static bool has_writable_name(const struct instr_content *content,
                              const struct instr_function *function,
                              const struct instr_function *previous)
{
    const struct bytes name = name_of(content, function)->name;
    return starts_line(name) && trim_spaces(reader_over(name, 0)).left > 0 &&
           (previous || byte_at(name, 0) != ':');
}

static bool is_target_name(struct bytes name)
{
    return starts_line(name) && !bytes_equal(name, BYTES(UNKNOWN_TARGET));
}

static bool is_trace_name(struct bytes name)
{
    return name.size == 0 || (stays_on_line(name) && !bytes_contain(name, ',') &&
                              trim_spaces(reader_over(name, 0)).left == name.size);
}

/* A hash can stand for a long name many times, so each use is charged to the budget. */
static bool can_spell(struct context *context, const struct symbol_table *table, uint64_t hash,
                      bool (*is_writable)(struct bytes))
{
    const size_t index = symbols_find(table, hash);
    return index != NO_INDEX && spend_work(context, table->symbols.items[index].name.size) &&
           is_writable(table->symbols.items[index].name);
}

static void fit_targets(struct fitting *fitting, const struct value_sites *sites,
                        const struct symbol_table *table, const char *loss)
{
    for (size_t i = 0; i < sites->value_count; i++) {
        uint64_t *hash = &sites->values[i].value;
        if (*hash != 0 && !can_spell(fitting->context, table, *hash, is_target_name)) {
            note_losses(fitting, loss, 1);
            *hash = 0;
        }
    }
}

static void fit_trace(struct fitting *fitting, const struct instr_content *content,
                      struct numbers *hashes)
{
    size_t kept = 0;
    for (size_t i = 0; i < hashes->count; i++) {
        if (can_spell(fitting->context, &content->names, hashes->items[i], is_trace_name)) {
            hashes->items[kept++] = hashes->items[i];
        }
    }
    note_losses(fitting, "traced functions without a name that it can write", hashes->count - kept);
    hashes->count = kept;
}

static bool is_in_use(const void *state, const struct hashed_name *symbol)
{
    return key_map_find(state, symbol->hash) != NO_INDEX;
}

void instr_text_lay_out(struct fitting *fitting, struct instr_model *model)
{
    const struct instr_room room = {.flags = possible_flags(fitting),
                                    .value_kinds = VALUE_KIND_COUNT,
                                    .sites = UINT32_MAX,
                                    .bitmap_size = UINT8_MAX,
                                    .vtable_names = true};
    if (!instr_fit(fitting, &model->content, room)) {
        return;
    }
    keep_functions(fitting, &model->content, "functions whose name would be read as something else",
                   has_writable_name);
    struct key_map used_vtables = key_map_in(model->content.arena, fitting->context->hash_seed);
    for (size_t i = 0; i < model->content.functions.count; i++) {
        const struct value_sites *values = extras_of(&model->content.functions.items[i])->values;
        fit_targets(fitting, &values[VALUE_CALL_TARGET], &model->content.names,
                    "call targets without a name that it can write, which become unknown");
        fit_targets(fitting, &values[VALUE_VTABLE], &model->content.vtable_names,
                    "vtable values without a name that it can write, which become unknown");
        for (size_t n = 0; n < values[VALUE_VTABLE].value_count; n++) {
            key_map_add(&used_vtables, values[VALUE_VTABLE].values[n].value, 0);
        }
    }
    keep_vtable_names(fitting, &model->content, "vtable names that no value has", is_in_use,
                      &used_vtables);
    for (size_t i = 0; i < model->content.traces.count; i++) {
        fit_trace(fitting, &model->content, &model->content.traces.items[i].name_hashes);
    }
    model->layout.text.blank_unknown_targets = !release_reads(fitting, &instr_unknown_targets);
}
