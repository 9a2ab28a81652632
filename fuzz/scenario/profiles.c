/* Writes a program's counts as a profile of each family. */
#include "codecs/digest/name_hash.h"
#include "fuzz/scenario/scenario.h"

#include <inttypes.h>

static void write_figure(struct writer *text, const char *before, uint64_t number,
                         const char *after)
{
    write_string(text, before);
    write_decimal(text, number);
    write_string(text, after);
}

struct bytes converted(struct scenario *scenario, struct bytes profile, const char *format)
{
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    struct profcheck_output output = {0};
    target.format = format;
    profcheck_result *result = checked_as_valid(scenario, profile, NULL);
    profcheck_convert(result, &target, &output);
    expect_valid(scenario, result);
    return (struct bytes){output.data, output.size};
}

/* The text itself, or its conversion to one of two formats. */
static struct bytes in_any_format(struct scenario *scenario, const struct writer *text,
                                  const char *const formats[static 2])
{
    const unsigned choice = choose(scenario, 3);
    return choice == 0 ? writer_bytes(text)
                       : converted(scenario, writer_bytes(text), formats[choice - 1]);
}

struct bytes counter_profile(struct scenario *scenario, const struct program *program,
                             const char *header)
{
    struct writer text = writer_in(scenario->arena);
    write_string(&text, header);
    for (size_t i = 0; i < program->count; i++) {
        const struct function *function = &program->functions[i];
        write_string(&text, function->name);
        write_figure(&text, "\n", function->hash, "\n");
        write_figure(&text, "", function->counter_count, "\n");
        for (size_t n = 0; n < function->counter_count; n++) {
            write_figure(&text, "", function->counters[n], "\n");
        }
        if (function->bitmap_size > 0) {
            write_figure(&text, "$", function->bitmap_size, "\n");
        }
        for (size_t n = 0; n < function->bitmap_size; n++) {
            write_string(&text, "0x1\n");
        }
        write_string(&text, "\n");
    }
    return in_any_format(scenario, &text, (const char *[]){"instr-raw", "instr-indexed"});
}

static void write_blocks(struct writer *text, const char *indent, const struct function *function)
{
    for (size_t i = 0; i < function->counter_count; i++) {
        write_figure(text, indent, i + 1, ": ");
        write_figure(text, "", function->counters[i], "\n");
    }
}

struct bytes sample_profile(struct scenario *scenario, const struct program *program,
                            const struct function *inlinee)
{
    struct writer text = writer_in(scenario->arena);
    for (size_t i = 0; i < program->count; i++) {
        const struct function *function = &program->functions[i];
        const bool inlines = i == 0 && inlinee;
        write_string(&text, function->name);
        write_figure(&text, ":", total_of(function) + (inlines ? total_of(inlinee) : 0), ":0\n");
        write_blocks(&text, " ", function);
        if (inlines) {
            write_figure(&text, " ", INLINING_SITE, ": ");
            write_string(&text, inlinee->name);
            write_figure(&text, ":", total_of(inlinee), "\n");
            write_blocks(&text, "  ", inlinee);
            write_figure(&text, "  !CFGChecksum: ", inlinee->hash, "\n");
        }
        write_figure(&text, " !CFGChecksum: ", function->hash, "\n");
    }
    return in_any_format(scenario, &text, (const char *[]){"sample-ext", "sample-text"});
}

static void write_guid(struct writer *text, const char *before, const struct function *function)
{
    char guid[24];
    snprintf(guid, sizeof guid, "0x%" PRIx64, name_hash(bytes_of_string(function->name)));
    write_string(text, before);
    write_string(text, guid);
}

/* Leaves the context's map open. */
static void begin_context(struct writer *text, const struct function *function)
{
    write_guid(text, "{Guid: ", function);
    write_string(text, ", Counters: [");
    for (size_t i = 0; i < function->counter_count; i++) {
        write_figure(text, i > 0 ? ", " : "", function->counters[i], "");
    }
    write_string(text, "]");
}

struct bytes contextual_profile(struct scenario *scenario, const struct program *program)
{
    struct writer text = writer_in(scenario->arena);
    write_string(&text, "Contexts:\n  - ");
    begin_context(&text, &program->functions[0]);
    write_string(&text, ", TotalRootEntryCount: 1, Callsites: [");
    for (unsigned site = 0; site < 2; site++) {
        write_string(&text, "[");
        for (size_t i = 1; i < program->count; i++) {
            if (program->functions[i].hash % 2 == site) {
                begin_context(&text, &program->functions[i]);
                write_string(&text, "}, ");
            }
        }
        write_string(&text, "], ");
    }
    write_string(&text, "]}\n");
    return in_any_format(scenario, &text, (const char *[]){"contextual", "contextual-yaml"});
}

struct bytes heap_profile(struct scenario *scenario, const struct program *program)
{
    struct writer text = writer_in(scenario->arena);
    write_string(&text, "---\nHeapProfileRecords:\n");
    for (size_t i = 0; i < program->count; i++) {
        const struct function *function = &program->functions[i];
        write_guid(&text, "  - GUID: ", function);
        write_string(&text, "\n    AllocSites:\n");
        for (size_t n = 0; n < function->counter_count; n++) {
            write_guid(&text, "      - Callstack: [{Function: ", function);
            write_figure(&text, ", LineOffset: ", n, ", Column: 1, IsInlineFrame: false}, ");
            write_figure(&text, "{Function: 0x1, LineOffset: 1, Column: ", function->hash % 2,
                         ", IsInlineFrame: false}]\n");
            write_figure(&text,
                         "        MemInfoBlock: {AllocCount: 1, TotalSize: ", function->counters[n],
                         "}\n");
        }
    }
    return in_any_format(scenario, &text, (const char *[]){"instr-indexed", "memprof-yaml"});
}
