#include "lib/families/function_list.h"

#include "codecs/report/escape.h"

#include <stdio.h>

/* Whether the name certainly needs no escaping. */
static bool is_plain(struct bytes name)
{
    bool plain = true;
    for (size_t i = 0; i < name.size; i++) {
        const uint8_t byte = byte_at(name, i);
        plain &= byte >= ' ' && byte <= '~' && byte != '#' && byte != ':';
    }
    return plain;
}

const char *printable_name(struct arena *arena, struct bytes name)
{
    const bool plain = is_plain(name);
    const uint64_t capacity = plain ? name.size + 1 : (uint64_t)name.size * strlen("\\x00") + 32;
    char *text = name.size > 0 ? arena_alloc(arena, capacity, 1) : NULL;
    if (text && plain) {
        memcpy(text, name.data, name.size);
    } else if (text) {
        escape_text(text, (size_t)capacity, name);
    }
    return text ? text : "";
}

const char *printable_guid(struct binary_names *names, uint64_t guid)
{
    char digits[sizeof "0x" + 2 * sizeof guid];
    struct bytes name = name_in_binaries(names, guid);
    if (name.size == 0) {
        snprintf(digits, sizeof digits, "0x%016" PRIx64, guid);
        name = bytes_of_string(digits);
    }
    return printable_name(names->context->kept, name);
}
