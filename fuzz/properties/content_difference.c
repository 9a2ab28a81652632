#include "fuzz/files.h"
#include "fuzz/items.h"
#include "fuzz/properties/properties.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

void keep_disputed(const char *suffix, struct bytes file)
{
    const char *stem = getenv("PROFCHECK_DISPUTED");
    if (stem) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s", stem, suffix);
        save_file(path, file);
    }
}

struct dumped dump_of(profcheck_result *result)
{
    struct profcheck_output output;
    const struct item dump = profcheck_dump(result, PROFCHECK_CBOR, &output)
                                 ? item_of((struct bytes){output.data, output.size})
                                 : (struct item){0};
    return (struct dumped){result, item_under(dump, "content"), item_under(dump, "layout")};
}

struct dumped dump_of_file(struct bytes file)
{
    return dump_of(profcheck_check(file.data, file.size, NULL));
}

struct selection {
    const char *const *keys;
    struct excuse excuse;
};

static bool is_unselected_or_excused(const struct difference *difference, const void *state)
{
    const struct selection *selection = state;
    const char *key = difference->path + strspn(difference->path, "/");
    const struct bytes first = {(const uint8_t *)key, strcspn(key, "/[")};
    bool is_selected = !selection->keys || first.size == 0;
    for (const char *const *wanted = selection->keys; wanted && *wanted; wanted++) {
        is_selected |= bytes_equal(first, bytes_of_string(*wanted));
    }
    return !is_selected || (selection->excuse.covers &&
                            selection->excuse.covers(difference, selection->excuse.state));
}

const char *content_difference(struct bytes ours, struct bytes theirs, const char *const *keys,
                               struct excuse excuse)
{
    const struct dumped our = dump_of_file(ours);
    const struct dumped their = dump_of_file(theirs);
    const struct selection selection = {keys, excuse};
    const char *fault =
        !is_present(our.content) ? "our file is refused"
        : !is_present(their.content)
            ? "the judge's file is refused"
            : item_difference_but(our.content, their.content,
                                  (struct excuse){is_unselected_or_excused, &selection});
    if (fault) {
        keep_disputed("", ours);
        keep_disputed("-other", theirs);
    }
    profcheck_free(our.result);
    profcheck_free(their.result);
    return fault;
}

const char *file_difference(struct bytes ours, struct bytes theirs)
{
    if (bytes_equal(ours, theirs)) {
        return NULL;
    }
    const char *difference = content_difference(ours, theirs, NULL, (struct excuse){0});
    return difference ? difference : "the same content has other bytes";
}
