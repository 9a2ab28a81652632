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
    if (!readable->is_too_long) {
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
    char mangled[LONGEST_DEMANGLED + 1];
    struct readable *readable;
};

/* Rust comes first, since its older symbols are also those of C++ variables. */
static bool call_libiberty(void *state)
{
    const struct symbol *symbol = state;
    const struct readable before = *symbol->readable;
    if (rust_demangle_callback(symbol->mangled, 0, take_piece, symbol->readable)) {
        return true;
    }
    *symbol->readable = before;
    return cplus_demangle_v3_callback(symbol->mangled, DMGL_PARAMS | DMGL_ANSI, take_piece,
                                      symbol->readable);
}

/* Appends nothing, and is false, unless the word is a symbol. */
static bool append_demangled(struct readable *readable, const char *word, size_t length)
{
    if (length > LONGEST_DEMANGLED || word[0] != '_' || (word[1] != 'Z' && word[1] != 'R')) {
        return false;
    }
    struct symbol symbol = {.readable = readable};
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
