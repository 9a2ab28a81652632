#include "lib/query/search.h"

#include "codecs/digest/name_hash.h"

/* From the best to the worst. A search gives the functions of the best that any has. */
enum way { BY_STORED_NAME, BY_READABLE_NAME, BY_PART_OF_NAME, WAY_COUNT };

struct search {
    const char *name;
    uint64_t guid;
    profcheck_demangler *demangle;
};

static bool is_found(const struct search *search, enum way way,
                     const struct profcheck_function *function)
{
    if (way == BY_STORED_NAME) {
        /* A profile may have only a name's hash. A calling context has that of its last frame. */
        return function->guid == search->guid || strcmp(function->name, search->name) == 0;
    }
    struct readable_name room;
    const char *readable = readable_name(search->demangle, function->name, &room);
    if (way == BY_READABLE_NAME) {
        return strcmp(readable, search->name) == 0;
    }
    return strstr(readable, search->name) || strstr(function->name, search->name);
}

static const struct profcheck_function *find_from(const struct search *search, enum way way,
                                                  const struct function_list *list, size_t first)
{
    for (size_t i = first; i < list->functions.count; i++) {
        if (is_found(search, way, &list->functions.items[i].shown)) {
            return &list->functions.items[i].shown;
        }
    }
    return NULL;
}

const struct profcheck_function *find_function(const profcheck_functions *functions,
                                               const char *name,
                                               const struct profcheck_function *previous)
{
    const struct search search = {name, name_hash(bytes_of_string(name)), functions->demangle};
    const struct function_list *list = &functions->list;
    enum way way = BY_STORED_NAME;
    if (previous) {
        while (way < BY_PART_OF_NAME && !is_found(&search, way, previous)) {
            way++;
        }
        const struct listed_function *listed = (const struct listed_function *)previous;
        return find_from(&search, way, list, (size_t)(listed - list->functions.items) + 1);
    }
    const struct profcheck_function *found = NULL;
    for (; !found && way < WAY_COUNT; way++) {
        found = find_from(&search, way, list, 0);
    }
    return found;
}
