#include "lib/api/report/names.h"

#include "codecs/report/names.h"

void add_both_names(struct namer namer, struct node *map, const char *key, const char *readable_key,
                    const char *name)
{
    if (!name) {
        add_null(map, key);
        return;
    }
    add_text(map, key, name);
    struct readable_name room;
    const char *readable = readable_name(namer.demangle, name, &room);
    const char *kept =
        readable != name ? arena_copy(namer.arena, readable, strlen(readable) + 1, 1) : NULL;
    if (kept) {
        add_text(map, readable_key, kept);
    }
}
