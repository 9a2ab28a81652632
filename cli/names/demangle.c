#include "cli/names/demangle.h"

#include "cli/names/watchdog.h"

#include <libiberty/demangle.h>
#include <string.h>

/* The name that is being made. */
struct readable {
    char *text;
    size_t length;
    bool is_too_long;
};

static void append(struct readable *readable, const char *piece, size_t size)
{
    readable->is_too_long |= size >= PROFCHECK_READABLE_NAME_SIZE - readable->length;
    if (!readable->is_too_long && size > 0) { /* an empty piece may be NULL */
        memcpy(readable->text + readable->length, piece, size);
        readable->length += size;
    }
}

/* Takes libiberty's output, and stops it once there is too much: a short symbol can stand for
 * terabytes. It is not stopped at a Rust identifier outside ASCII, for which it holds memory. */
static void take_piece(const char *piece, size_t size, void *state)
{
    struct readable *readable = state;
    append(readable, piece, size);
    bool is_ascii = true;
    for (size_t i = 0; readable->is_too_long && i < size; i++) {
        is_ascii &= (unsigned char)piece[i] < 0x80;
    }
    if (readable->is_too_long && is_ascii) {
        give_up_watched_call();
    }
}

struct symbol {
    const char *stored;
    size_t length;
    char mangled[LONGEST_DEMANGLED + sizeof "E"];
    struct readable *readable;
};

typedef int demangler_of_scheme(const char *, int, demangle_callbackref, void *);

static bool try_scheme(const struct symbol *symbol, demangler_of_scheme *scheme, int options)
{
    const struct readable before = *symbol->readable;
    const bool is_read = scheme(symbol->mangled, options, take_piece, symbol->readable);
    if (!is_read) {
        *symbol->readable = before;
    }
    return is_read;
}

/* Appends the name as far as the template arguments that libiberty cannot read, and then the symbol
 * itself. Since 18, clang mangles constraints and dependent parameters, with these codes. */
static bool try_start_of_name(struct symbol *symbol)
{
    char *mangled = symbol->mangled;
    if (!strstr(mangled, "Tk") && !strstr(mangled, "Tn") && !strchr(mangled, 'Q')) {
        return false;
    }
    for (char *end = mangled + symbol->length; end; end = strrchr(mangled, 'I')) {
        memcpy(end, "E", sizeof "E");
        if (try_scheme(symbol, cplus_demangle_v3_callback, DMGL_ANSI)) {
            append(symbol->readable, "... (", strlen("... ("));
            append(symbol->readable, symbol->stored, symbol->length);
            append(symbol->readable, ")", 1);
            return true;
        }
    }
    return false;
}

/* Rust comes first, since its older symbols are also those of C++ variables. */
static bool call_libiberty(void *symbol)
{
    return try_scheme(symbol, rust_demangle_callback, 0) ||
           try_scheme(symbol, cplus_demangle_v3_callback, DMGL_PARAMS | DMGL_ANSI) ||
           try_start_of_name(symbol);
}

/* Appends nothing, and is false, unless the word is a symbol. */
static bool append_demangled(struct readable *readable, const char *word, size_t length)
{
    if (length > LONGEST_DEMANGLED || word[0] != '_' || (word[1] != 'Z' && word[1] != 'R')) {
        return false;
    }
    struct symbol symbol = {.stored = word, .length = length, .readable = readable};
    memcpy(symbol.mangled, word, length);
    const struct readable before = *readable;
    const bool is_symbol = call_watched(call_libiberty, &symbol, length) && !readable->is_too_long;
    if (!is_symbol) {
        *readable = before;
    }
    return is_symbol;
}

bool demangle(const char *name, char text[PROFCHECK_READABLE_NAME_SIZE])
{
    /* What may stand around a symbol: "file.c;f", "file.c:f" or "[main:3 @ f]". */
    static const char separators[] = ";: []";

    struct readable readable = {.text = text};
    bool has_symbol = false;
    while (*name != '\0' && !readable.is_too_long) {
        const size_t length = strcspn(name, separators);
        const bool is_symbol = name[length] != ';' && append_demangled(&readable, name, length);
        const size_t next = length + strspn(name + length, separators);
        const size_t replaced = is_symbol ? length : 0;
        append(&readable, name + replaced, next - replaced);
        has_symbol |= is_symbol;
        name += next;
    }
    text[readable.length] = '\0';
    return has_symbol && !readable.is_too_long;
}
