/* Writes a model as YAML, with every key that some dialect requires. */
#include "codecs/document/tree.h"
#include "codecs/memprof/model.h"

static void write_field(struct writer *writer, const char *label, uint64_t number)
{
    write_string(writer, label);
    write_decimal(writer, number);
}

static void write_guid(struct writer *writer, const char *label, uint64_t guid)
{
    write_string(writer, label);
    write_string(writer, "0x");
    write_hex(writer, guid, 1);
}

/* Ends a line that introduces a list of `count` items. */
static void start_list(struct writer *writer, const char *label, size_t count)
{
    write_string(writer, label);
    write_string(writer, count > 0 ? "\n" : " []\n");
}

static void write_stack(struct writer *writer, const struct memprof_model *model, const char *label,
                        size_t index)
{
    const struct stack *stack = &model->content.stacks.items[index];
    start_list(writer, label, stack->length);
    for (size_t node = stack->leaf; node != NO_INDEX;
         node = model->content.nodes.items[node].caller) {
        const struct frame *frame =
            &model->content.frames.items[model->content.nodes.items[node].frame];
        write_guid(writer, "          - { Function: ", frame->guid);
        write_field(writer, ", LineOffset: ", frame->line_offset);
        write_field(writer, ", Column: ", frame->column);
        write_string(writer, ", IsInlineFrame: ");
        write_string(writer, frame->is_inline ? "true }\n" : "false }\n");
    }
}

static void write_alloc_site(struct writer *writer, const struct memprof_model *model,
                             const struct site *site)
{
    write_stack(writer, model, "      - Callstack:", site->stack);
    write_string(writer, "        MemInfoBlock:");
    write_string(writer, model->content.schema.count > 0 ? "\n" : " {}\n");
    for (unsigned tag = 1; tag <= LAST_MIB_TAG; tag++) {
        if (schema_has(&model->content.schema, tag)) {
            write_string(writer, "          ");
            write_string(writer, mib_fields[tag].name);
            write_field(writer, ": ", site->mib->value[tag]);
            write_u8(writer, '\n');
        }
    }
}

static void write_call_site(struct writer *writer, const struct memprof_model *model,
                            const struct site *site, bool bare)
{
    write_stack(writer, model, bare ? "      -" : "      - Frames:", site->stack);
    for (size_t i = 0; i < site->callees.count; i++) {
        write_guid(writer, i == 0 ? "        CalleeGuids: [ " : ", ", site->callees.items[i]);
    }
    write_string(writer, site->callees.count > 0 ? " ]\n" : "");
}

static void write_data_record(struct writer *writer, const struct data_access *data,
                              const struct data_record *record)
{
    if (record->is_literal) {
        write_field(writer, "    - Hash: ", record->id);
    } else {
        write_string(writer, "    - Symbol: ");
        write_json_text(writer, record->symbol);
    }
    write_field(writer, "\n      AccessCount: ", record->access_count);
    start_list(writer, "\n      Locations:", record->locations.count);
    for (size_t i = 0; i < record->locations.count; i++) {
        write_string(writer, "        - FileName: ");
        write_json_text(writer, data->strings.items[record->locations.items[i].file]);
        write_field(writer, "\n          Line: ", record->locations.items[i].line);
        write_u8(writer, '\n');
    }
}

static void write_data_access(struct writer *writer, const struct data_access *data)
{
    start_list(writer, "DataAccessProfiles:\n  SampledRecords:", data->records.count);
    for (size_t i = 0; i < data->records.count; i++) {
        write_data_record(writer, data, &data->records.items[i]);
    }
    start_list(writer, "  KnownColdSymbols:", data->cold_symbols.count);
    for (size_t i = 0; i < data->cold_symbols.count; i++) {
        write_string(writer, "    - ");
        write_json_text(writer, data->cold_symbols.items[i]);
        write_u8(writer, '\n');
    }
    start_list(writer, "  KnownColdStrHashes:", data->cold_hashes.count);
    for (size_t i = 0; i < data->cold_hashes.count; i++) {
        write_field(writer, "    - ", data->cold_hashes.items[i]);
        write_u8(writer, '\n');
    }
}

void memprof_write_yaml(const struct memprof_model *model, struct writer *writer)
{
    const bool bare = has_bare_call_sites(model);
    start_list(writer, "---\nHeapProfileRecords:", model->content.records.count);
    for (size_t i = 0; i < model->content.records.count; i++) {
        const struct memprof_record *record = &model->content.records.items[i];
        write_guid(writer, "  - GUID: ", record->guid);
        start_list(writer, "\n    AllocSites:", record->alloc_count);
        for (size_t n = 0; n < record->alloc_count; n++) {
            write_alloc_site(writer, model, site_of(&model->content, record, n));
        }
        start_list(writer, "    CallSites:", record->call_count);
        for (size_t n = 0; n < record->call_count; n++) {
            write_call_site(writer, model,
                            site_of(&model->content, record, record->alloc_count + n), bare);
        }
    }
    if (!data_access_is_empty(&model->content.data)) {
        write_data_access(writer, &model->content.data);
    }
    write_string(writer, "...\n");
}
