#include "codecs/report/names.h"

#include "codecs/report/escape.h"

#include <stdio.h>

/* It stands before and after a name. Escaped text has no control characters. */
#define MARK "\001"

const char *readable_name(profcheck_demangler *demangle, const char *name,
                          struct readable_name *room)
{
    struct readable_name unescaped;
    if (!demangle || !demangle(name, unescaped.text)) {
        return name;
    }
    const struct bytes readable = bytes_of_string(unescaped.text);
    return escape_text(room->text, sizeof room->text, readable) == readable.size ? room->text
                                                                                 : name;
}

struct marked_name mark_name(struct bytes name)
{
    struct marked_name marked;
    char escaped[sizeof marked.text - sizeof MARK MARK];
    escape_text(escaped, sizeof escaped, name);
    snprintf(marked.text, sizeof marked.text, MARK "%s" MARK, escaped);
    return marked;
}

bool has_marked_name(const char *message)
{
    return strstr(message, MARK) != NULL;
}

static struct quoted quote_readably(struct reader marked, profcheck_demangler *demangle)
{
    char name[NAME_ROOM];
    struct readable_name room;
    escape_text(name, sizeof name, reader_bytes(marked));
    return quote(bytes_of_string(readable_name(demangle, name, &room)));
}

void spell_out_names(char *text, size_t capacity, const char *message,
                     profcheck_demangler *demangle)
{
    text[0] = '\0';
    bool is_marked = false;
    for (struct reader rest = reader_over(bytes_of_string(message), 0); rest.left > 0;) {
        const struct reader words = read_until(&rest, (uint8_t)MARK[0], &is_marked);
        bool is_whole = false;
        const struct reader name = read_until(&rest, (uint8_t)MARK[0], &is_whole);
        const size_t length = strlen(text);
        snprintf(text + length, capacity - length, "%.*s%s", (int)words.left,
                 (const char *)words.next, is_marked ? quote_readably(name, demangle).text : "");
    }
}
