/* Recognises a text profile, and decodes its directives and temporal traces. */
#include "codecs/fields/text.h"
#include "codecs/instr/text/text.h"
#include "codecs/report/escape.h"

const struct text_directive text_directives[TEXT_DIRECTIVE_COUNT] = {
    {":csir", &instr_csir_directive, FLAG_IR | FLAG_CONTEXT_SENSITIVE, 0},
    {":ir", &instr_ir_directive, FLAG_IR, 0},
    {":fe", &instr_fe_directive, 0, 0},
    {":entry_first", &instr_entry_first_directive, FLAG_ENTRY_FIRST, 0},
    {":not_entry_first", &instr_not_entry_first_directive, 0, FLAG_ENTRY_FIRST},
    {":instrument_loop_entries", &instr_loop_entries_directive, FLAG_LOOP_ENTRIES, 0},
    {":single_byte_coverage", &instr_byte_coverage_directive, FLAG_BYTE_COVERAGE, 0},
    {":temporal_prof_traces", &instr_traces, FLAG_TEMPORAL, 0},
};

static bool is_directive(struct reader line)
{
    return read_u8(&line) == ':';
}

static const struct text_directive *find_directive(struct reader line)
{
    for (size_t i = 0; i < TEXT_DIRECTIVE_COUNT; i++) {
        struct reader rest = line;
        if (read_ignoring_case(&rest, text_directives[i].spelling) && rest.left == 0) {
            return &text_directives[i];
        }
    }
    return NULL;
}

/* A name is followed by at least three numbers. A damaged file may show only some of them. */
enum likeness instr_text_detect(struct bytes file)
{
    if (bytes_contain(bytes_prefix(file, TEXT_DETECTION_SIZE), 0)) {
        return UNLIKE;
    }
    struct reader text = reader_over(file, 0);
    read_suffix(&text, reader_trailing_zeros(text));
    struct reader line;
    if (!read_line(&text, &line)) {
        return SOMEWHAT_LIKE;
    }
    if (is_directive(line)) {
        return find_directive(line) ? LIKE : SOMEWHAT_LIKE;
    }

    const bool labelled = bytes_start_with(reader_bytes(text), BYTES("# Func Hash"));
    int numbers = 0;
    for (int i = 0; i < 3 && read_line(&text, &line); i++) {
        uint64_t number = 0;
        numbers += parse_number(trim_spaces(line), i == 0 ? PREFIXED : DECIMAL, &number);
    }
    if (labelled || numbers >= 2) {
        return LIKE;
    }
    return numbers > 0 ? SOMEWHAT_LIKE : UNLIKE;
}

size_t text_undetectable_at(struct bytes file)
{
    struct reader text = reader_over(file, 0);
    for (size_t i = 0; i < TEXT_DETECTION_SIZE && text.left > 0; i++) {
        const uint8_t byte = read_u8(&text);
        if (!is_space(byte) && (byte < ' ' || byte > '~')) {
            return i;
        }
    }
    return TEXT_DETECTION_SIZE;
}

bool text_expect_line(struct context *context, struct text_file *file, const char *what,
                      struct reader *line)
{
    if (read_line(&file->rest, line)) {
        return true;
    }
    report(context, RULE_TRUNCATED, context->input->size - 1,
           "the file ends where %s should follow", what);
    return false;
}

void text_report_number(struct context *context, struct text_file *file,
                        const struct text_number *number)
{
    struct reader line;
    if (text_expect_line(context, file, number->what, &line)) {
        report(context, RULE_TEXT_NUMBER, line.offset,
               "found %s; expected %s, a %snumber below 2^%d", quote(reader_bytes(line)).text,
               number->what, number->prefixed ? "" : "decimal ", __builtin_popcountll(number->max));
    }
}

bool text_next_trace_name(struct reader *names, struct bytes *name)
{
    while (names->left > 0) {
        bool more = false;
        const struct reader part = read_until(names, ',', &more);
        if (part.left > 0) {
            *name = reader_bytes(trim_spaces(part));
            return true;
        }
    }
    return false;
}

static bool take_traces(struct context *context, struct text_file *file)
{
    static const struct text_number trace_count = {"the number of traces", true, UINT32_MAX};
    static const struct text_number stream_size = {"the trace stream size", true, UINT64_MAX};
    static const struct text_number weight = {"a trace's weight", true, UINT64_MAX};

    now_at(context, 0, "traces");
    uint64_t count = 0;
    uint64_t offset = 0;
    if (!text_expect_number(context, file, &trace_count, &count, &file->traces_offset) ||
        !text_expect_number(context, file, &stream_size, &file->trace_stream_size, &offset)) {
        return false;
    }
    for (uint64_t i = 0; i < count; i++) {
        now_at_item(context, 0, "traces", i);
        struct text_trace trace;
        if (!text_expect_number(context, file, &weight, &trace.weight, &offset) ||
            !text_expect_line(context, file, "a trace's functions", &trace.names) ||
            !LIST_PUSH(context->arena, &file->traces, trace)) {
            return false;
        }
    }
    return true;
}

/* Whether a directive is spelt as one of a later release could be. */
static bool is_one_word(struct reader directive)
{
    read_u8(&directive);
    bool is_word = directive.left > 0;
    while (directive.left > 0) {
        const uint8_t byte = read_u8(&directive);
        is_word &= byte == '_' || byte == '-' || is_digit(byte) ||
                   ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
    }
    return is_word;
}

static bool apply_directive(struct context *context, struct text_file *file, struct reader line,
                            bool *front_end)
{
    const struct text_directive *directive = find_directive(line);
    if (!directive && file->rest.left > 0 && is_one_word(line)) {
        report(context, RULE_INSTR_UNKNOWN_DIRECTIVE, line.offset, "the directive %s is unknown",
               quote(reader_bytes(line)).text);
        return false;
    }
    if (!directive || (directive->sets & file->flags & FLAG_TEMPORAL)) {
        report(context, RULE_INSTR_DIRECTIVE, line.offset, "the directive %s is %s",
               quote(reader_bytes(line)).text, directive ? "repeated" : "malformed");
        return false;
    }
    require_feature(context, directive->feature, line.offset);
    if (strcmp(directive->spelling, ":fe") == 0) {
        *front_end = true;
        if (file->flags & FLAG_IR) {
            report(
                context, RULE_INSTR_FLAGS, line.offset,
                "the IR-level profile is now declared front-end; releases differ on which holds");
            return false;
        }
    } else if (*front_end && (directive->sets & FLAG_IR)) {
        report(context, RULE_INSTR_LEVEL_OVERRIDDEN, line.offset,
               "the front-end profile is now declared IR-level; expected one of the two");
    }
    file->flags = (file->flags | directive->sets) & ~directive->clears;
    return !(directive->sets & FLAG_TEMPORAL) || take_traces(context, file);
}

bool text_open(struct context *context, struct text_file *file)
{
    *file = (struct text_file){.rest = file_reader(context)};
    if (!check_no_nul(context, file->rest)) {
        return false;
    }
    bool front_end = false;
    for (bool first = true;; first = false) {
        struct reader ahead = file->rest;
        struct reader line;
        if (!read_line(&ahead, &line) || !is_directive(line)) {
            return true;
        }
        file->rest = ahead;
        now_at(context, 0, "directives");
        if (!apply_directive(context, file, line, &front_end)) {
            return false;
        }
        if (!first) {
            require_feature(context, &instr_second_directive, line.offset);
        }
    }
}
