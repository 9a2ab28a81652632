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

struct item dumped_content(struct bytes file, profcheck_result **result)
{
    struct profcheck_output output;
    *result = profcheck_check(file.data, file.size, NULL);
    return profcheck_dump(*result, PROFCHECK_CBOR, &output)
               ? item_entry(item_of((struct bytes){output.data, output.size}), BYTES("content"))
               : (struct item){0};
}

const char *content_difference(struct bytes ours, struct bytes theirs, const char *const *keys)
{
    profcheck_result *results[2];
    const struct item our_content = dumped_content(ours, &results[0]);
    const struct item their_content = dumped_content(theirs, &results[1]);
    const char *fault = our_content.whole.size == 0     ? "our file is refused"
                        : their_content.whole.size == 0 ? "the other file is refused"
                        : keys ? NULL
                               : item_difference(our_content, their_content);
    for (; !fault && keys && *keys; keys++) {
        const struct bytes key = bytes_of_string(*keys);
        fault = item_difference(item_entry(our_content, key), item_entry(their_content, key));
    }
    if (fault) {
        keep_disputed("", ours);
        keep_disputed("-other", theirs);
    }
    profcheck_free(results[0]);
    profcheck_free(results[1]);
    return fault;
}
