/* Writes a model as text. */
#include "codecs/instr/model.h"
#include "codecs/instr/text/text.h"

static void write_labelled(struct writer *writer, const char *label, uint64_t number)
{
    write_string(writer, label);
    write_decimal(writer, number);
    write_u8(writer, '\n');
}

/* A model that was loaded from text, or laid out for it, knows the name behind each hash. */
static struct bytes name_behind(const struct symbol_table *table, uint64_t hash)
{
    const size_t index = symbols_find(table, hash);
    return index != NO_INDEX ? table->symbols.items[index].name : (struct bytes){0};
}

static void write_traces(struct writer *writer, const struct instr_model *model)
{
    write_labelled(writer, "# Num Temporal Profile Traces:\n", model->content.traces.count);
    write_labelled(writer, "# Temporal Profile Trace Stream Size:\n",
                   model->content.trace_stream_size);
    for (size_t i = 0; i < model->content.traces.count; i++) {
        const struct numbers *hashes = &model->content.traces.items[i].name_hashes;
        write_labelled(writer, "# Weight:\n", model->content.traces.items[i].weight);
        for (size_t n = 0; n < hashes->count; n++) {
            /* Readers trim names, so a space keeps these two from vanishing. */
            const struct bytes name = name_behind(&model->content.names, hashes->items[n]);
            write_string(writer, name.size == 0 || bytes_start_with(name, BYTES("#")) ? " " : "");
            write_bytes(writer, name);
            write_u8(writer, ',');
        }
        write_string(writer, hashes->count == 0 ? ",\n" : "\n");
    }
    write_u8(writer, '\n');
}

static void write_directives(struct writer *writer, const struct instr_model *model)
{
    uint64_t unwritten = model->content.flags;
    for (size_t i = 0; i < TEXT_DIRECTIVE_COUNT; i++) {
        const struct text_directive *directive = &text_directives[i];
        if (directive->sets != 0 && (unwritten & directive->sets) == directive->sets) {
            write_string(writer, directive->spelling);
            write_u8(writer, '\n');
            unwritten &= ~directive->sets;
        }
    }
    if (model->content.flags & FLAG_TEMPORAL) {
        write_traces(writer, model);
    }
}

static void write_value(struct writer *writer, const struct instr_model *model,
                        enum value_kind kind, const struct value *value)
{
    if (kind == VALUE_MEMORY_SIZE) {
        write_decimal(writer, value->value);
    } else if (value->value != 0) {
        const bool is_vtable = kind == VALUE_VTABLE;
        write_bytes(writer,
                    name_behind(is_vtable ? &model->content.vtable_names : &model->content.names,
                                value->value));
    } else if (kind == VALUE_VTABLE || !model->layout.text.blank_unknown_targets) {
        write_string(writer, UNKNOWN_TARGET);
    }
    write_labelled(writer, ":", value->count);
}

static void write_values(struct writer *writer, const struct instr_model *model,
                         const struct instr_function *function)
{
    static const char *const labels[VALUE_KIND_COUNT] = {
        "# ValueKind = IPVK_IndirectCallTarget:\n",
        "# ValueKind = IPVK_MemOPSize:\n",
        "# ValueKind = IPVK_VTableTarget:\n",
    };
    write_labelled(writer, "# Num Value Kinds:\n", count_value_kinds(extras_of(function)->values));
    for (enum value_kind kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        const struct value_sites *sites = &extras_of(function)->values[kind];
        if (sites->site_count == 0) {
            continue;
        }
        write_labelled(writer, labels[kind], kind);
        write_labelled(writer, "# NumValueSites:\n", sites->site_count);
        for (size_t site = 0, next = 0; site < sites->site_count; site++) {
            write_labelled(writer, "", sites->site_sizes[site]);
            for (size_t n = 0; n < sites->site_sizes[site]; n++) {
                write_value(writer, model, kind, &sites->values[next++]);
            }
        }
    }
}

/* Whether the line with the next name would be taken for a part of this record. */
static bool would_continue(const struct instr_function *function, struct bytes next_name)
{
    uint64_t number = 0;
    return text_is_kind_count(reader_over(next_name, 0), &number) ||
           (function->bitmap.size == 0 && bytes_start_with(next_name, BYTES("$")));
}

static void write_function(struct writer *writer, const struct instr_model *model,
                           const struct instr_function *function, struct bytes next_name)
{
    const struct bytes name = name_of(&model->content, function)->name;
    write_bytes(writer, name);
    /* Readers take one CR for part of the line's end. */
    write_string(writer, byte_at(name, name.size - 1) == '\r' ? "\r" : "");
    write_labelled(writer, "\n" HASH_COMMENT, function->hash);
    write_labelled(writer, COUNT_COMMENT, function->counters.count);
    write_string(writer, COUNTERS_COMMENT);
    for (size_t i = 0; i < function->counters.count; i++) {
        write_labelled(writer, "", function->counters.items[i]);
    }
    if (function->bitmap.size > 0) {
        write_labelled(writer, "# Num Bitmap Bytes:\n$", function->bitmap.size);
        write_string(writer, "# Bitmap Byte Values:\n");
        for (size_t i = 0; i < function->bitmap.size; i++) {
            write_string(writer, "0x");
            write_hex(writer, byte_at(function->bitmap, i), 1);
            write_u8(writer, '\n');
        }
        write_u8(writer, '\n');
    }
    if (count_value_kinds(extras_of(function)->values) > 0) {
        write_values(writer, model, function);
    } else if (would_continue(function, next_name)) {
        write_string(writer, "# One value kind without sites, to end the record:\n1\n0\n0\n");
    }
    write_u8(writer, '\n');
}

/* LLVM takes a file for text by its first bytes, so a name cannot always come first. */
static bool needs_leading_comment(const struct instr_model *model)
{
    if (model->content.functions.count == 0) {
        return model->content.flags == 0;
    }
    const struct bytes first = name_of(&model->content, &model->content.functions.items[0])->name;
    return text_undetectable_at(first) < TEXT_DETECTION_SIZE ||
           bytes_start_with(first, BYTES("---")); /* which would make it MemProf YAML */
}

void instr_text_encode(struct context *context, const struct instr_model *model,
                       struct writer *writer)
{
    (void)context;
    if (needs_leading_comment(model)) {
        write_string(writer, "# profile\n");
    }
    write_directives(writer, model);
    const struct instr_function *functions = model->content.functions.items;
    for (size_t i = 0; i < model->content.functions.count; i++) {
        const bool is_last = i + 1 == model->content.functions.count;
        write_function(writer, model, &functions[i],
                       is_last ? (struct bytes){0}
                               : name_of(&model->content, &functions[i + 1])->name);
    }
}
