/* Says which program or library a profile is from. */
#include "codecs/instr/raw/raw.h"
#include "codecs/instr/symbols.h"
#include "codecs/report/escape.h"

#include <stdio.h>

struct module_text raw_describe_module(struct context *context, struct reader start)
{
    const struct input rest = input_in_memory(reader_bytes(start));
    struct context trial = context_fork_quietly(context, context->arena);
    trial.input = &rest;
    struct raw_file file;
    struct raw_profile profile;
    struct module_text module = {""};
    if (!raw_open(&trial, &file) || !raw_take_header(&trial, &file, &profile) ||
        !raw_find_sections(&trial, &profile)) {
        return module;
    }
    binary_id_list ids = {0};
    struct symbol_table names = symbol_table_in(&trial, trial.arena);
    stored_chunks chunks = {0};
    if (take_binary_ids(&trial, trial.arena, profile.sections[RAW_BINARY_IDS],
                        raw_id_padding(&file.geometry), &ids) &&
        ids.count > 0) {
        snprintf(module.text, sizeof module.text, "; its build id is %s",
                 hex_text(ids.items[0]).text);
    }
    if (!file.geometry.has_name_pointers &&
        symbols_list(&trial, &names, profile.sections[RAW_NAMES], &chunks) &&
        names.symbols.count > 0) {
        const size_t length = strlen(module.text);
        const struct hashed_name *first = names.symbols.items;
        snprintf(module.text + length, sizeof module.text - length, "; it has %s%s%s",
                 mark_name(first->name).text, names.symbols.count > 1 ? " and " : "",
                 names.symbols.count > 1 ? mark_name(first[1].name).text : "");
    }
    return module;
}
