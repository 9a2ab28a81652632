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

static struct quoted quote_readably(const char *marked, size_t length,
                                    profcheck_demangler *demangle)
{
    char name[NAME_ROOM];
    struct readable_name room;
    snprintf(name, sizeof name, "%.*s", (int)length, marked);
    return quote(bytes_of_string(readable_name(demangle, name, &room)));
}

void spell_out_names(char *text, size_t capacity, const char *message,
                     profcheck_demangler *demangle)
{
    text[0] = '\0';
    for (bool is_name = false; *message != '\0'; is_name = !is_name) {
        const size_t length = strcspn(message, MARK);
        const size_t used = strlen(text);
        if (is_name) {
            snprintf(text + used, capacity - used, "%s",
                     quote_readably(message, length, demangle).text);
        } else {
            snprintf(text + used, capacity - used, "%.*s", (int)length, message);
        }
        message += length + (message[length] != '\0');
    }
}
