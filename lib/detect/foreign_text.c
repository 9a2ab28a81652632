#include "lib/detect/foreign_text.h"

#include "codecs/fields/text.h"

static bool is_markup(struct reader text)
{
    static const char *const openings[] = {"<!doctype", "<html", "<head", "<body",  "<title",
                                           "<?xml",     "<!--",  "<h1",   "<error", "<a href"};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (read_ignoring_case(&text, openings[i])) {
            return true;
        }
    }
    return false;
}

static bool is_json(struct reader text)
{
    const uint8_t opening = read_u8(&text);
    text = trim_spaces(text);
    const uint8_t next = read_u8(&text);
    return (opening == '{' && (next == '"' || next == '}')) ||
           (opening == '[' && (next == '"' || next == '{' || next == ']'));
}

static bool has_near_start(struct reader text, struct bytes part)
{
    enum { NEAR = 4096 };
    struct reader start = read_span(&text, text.left < NEAR ? text.left : NEAR);
    return read_past(&start, part);
}

/* Also once a program such as jq has spaced it out. */
static bool is_own_json(struct reader text)
{
    if (!read_if(&text, '{')) {
        return false;
    }
    text = trim_spaces(text);
    return (read_literal(&text, BYTES("\"schema\"")) &&
            has_near_start(text, BYTES("\"family\""))) ||
           (read_literal(&text, BYTES("\"path\"")) && has_near_start(text, BYTES("\"verdict\"")));
}

static bool read_hex_digits(struct reader *text)
{
    size_t count = 0;
    while (peek_at(text, count) != 0 && strchr("0123456789abcdef", peek_at(text, count))) {
        count++;
    }
    read_span(text, count);
    return count > 0;
}

static bool is_count(struct reader line)
{
    uint64_t number = 0;
    return parse_number(trim_spaces(line), DECIMAL, &number);
}

/* The lines of a list of samples by address, such as "5b0-5c8:7", "5b0:7" and "5c8->5b0:7". */
enum sample_line { OTHER_LINE, COUNT_LINE, RANGE_LINE, ADDRESS_LINE, BRANCH_LINE };

static enum sample_line read_sample_line(struct reader *text)
{
    struct reader line;
    if (!read_line(text, &line)) {
        return OTHER_LINE;
    }
    line = trim_spaces(line);
    if (is_count(line) || !read_hex_digits(&line)) {
        return is_count(line) ? COUNT_LINE : OTHER_LINE;
    }
    enum sample_line kind = ADDRESS_LINE;
    if (read_if(&line, '-')) {
        kind = read_if(&line, '>') ? BRANCH_LINE : RANGE_LINE;
    }
    return (kind == ADDRESS_LINE || read_hex_digits(&line)) && read_if(&line, ':') && is_count(line)
               ? kind
               : OTHER_LINE;
}

/* llvm-profgen writes a number of ranges and then of branches, perhaps after a context. AutoFDO has
 * a number of single addresses between the two. */
static struct foreign_kind recognise_addresses(struct bytes file)
{
    enum { AUTOFDO_LISTS = 3 };
    struct reader text = reader_over(file, 0);
    const bool has_context = find_line(&text) && peek_u8(&text) == '[';
    if (has_context) {
        read_rest_of_line(&text);
    }
    unsigned lists = 0;
    bool has_samples = false;
    for (enum sample_line kind; (kind = read_sample_line(&text)) != OTHER_LINE;) {
        lists += kind == COUNT_LINE;
        if (lists == 0 || lists > AUTOFDO_LISTS || (kind == ADDRESS_LINE && lists != 2)) {
            break;
        }
        has_samples |= kind != COUNT_LINE;
    }
    if (!has_samples) {
        return (struct foreign_kind){0};
    }
    return lists >= AUTOFDO_LISTS && !has_context
               ? (struct foreign_kind){RULE_AUTOFDO_SAMPLES, "AutoFDO's text samples"}
               : (struct foreign_kind){RULE_UNSYMBOLISED, "llvm-profgen's unsymbolised output"};
}

/* Reads a place in BOLT's .fdata, such as "1 main 3a ": its kind, a name, and an offset. */
static bool read_bolt_place(struct reader *line)
{
    bool has_name = false;
    return is_digit(read_u8(line)) && read_if(line, ' ') &&
           read_until(line, ' ', &has_name).left > 0 && has_name && read_hex_digits(line) &&
           read_if(line, ' ');
}

static bool is_bolt(struct reader text)
{
    struct reader line = text;
    const bool has_source = read_bolt_place(&line);
    return read_literal(&text, BYTES("boltedcollection")) || read_literal(&text, BYTES("no_lbr")) ||
           (has_source && read_bolt_place(&line) && is_digit(peek_u8(&line)));
}

/* Version 1 says so and goes on with a module or function; before, those lines started with "!". */
static bool is_propeller(struct reader text)
{
    struct reader first;
    struct reader second;
    if (!read_line(&text, &first) || !read_line(&text, &second)) {
        return false;
    }
    if (bytes_equal(reader_bytes(trim_spaces(first)), BYTES("v1"))) {
        return read_literal(&second, BYTES("f ")) || read_literal(&second, BYTES("m "));
    }
    return read_if(&first, '!') && read_if(&second, '!');
}

static bool is_lcov(struct reader text)
{
    struct reader line;
    return read_line(&text, &line) &&
           (read_literal(&line, BYTES("TN:")) || read_literal(&line, BYTES("SF:")));
}

static bool is_memprof_text(struct reader text)
{
    struct reader terse = text;
    uint64_t id = 0;
    return read_literal(&text, BYTES("Recorded MIBs")) ||
           read_literal(&text, BYTES("Memory allocation stack id = ")) ||
           (read_literal(&terse, BYTES("MIB:")) && read_decimal(&terse, &id) &&
            read_if(&terse, '/')) ||
           (has_near_start(text, BYTES("Process memory map follows:\n\t0x")));
}

struct foreign_kind recognise_lookalike(struct bytes file)
{
    struct reader text = reader_over(file, 0);
    const bool is_bolt_yaml = read_literal(&text, BYTES("---")) && find_line(&text) &&
                              read_literal(&text, BYTES("header:")) &&
                              has_near_start(text, BYTES("profile-version:"));
    return is_bolt_yaml ? (struct foreign_kind){RULE_BOLT, "a profile for BOLT"}
                        : recognise_addresses(file);
}

struct foreign_kind recognise_text(struct bytes file)
{
    static const struct {
        bool (*matches)(struct reader text);
        struct foreign_kind kind;
    } kinds[] = {
        {is_markup, {RULE_HTML, "an HTML or XML page"}},
        {is_memprof_text, {RULE_MEMPROF_TEXT, "MemProf's print_text output"}},
        {is_own_json, {RULE_OWN_JSON, "profcheck's own JSON"}},
        {is_json, {RULE_JSON, "JSON"}},
        {is_bolt, {RULE_BOLT, "a profile for BOLT"}},
        {is_propeller, {RULE_PROPELLER, "a cluster profile of Propeller"}},
        {is_lcov, {RULE_LCOV, "an lcov coverage report"}},
    };
    struct reader text = reader_over(file, 0);
    read_literal(&text, BYTES(UTF8_BYTE_ORDER_MARK));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].matches(trim_spaces(text))) {
            return kinds[i].kind;
        }
    }
    return (struct foreign_kind){0};
}
