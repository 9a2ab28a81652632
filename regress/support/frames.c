/* Usage: frames BINARY < ADDRESSES
 *
 * Shows what the reader of DWARF finds in a binary for any machine, where the command would need a
 * profile from it. The first line counts the entries that libdw reads alike, and the values that it
 * refuses. Then each address gets a line of its frames, innermost first: the name, first line, line
 * and column of each, with tabs between. */
#include "fuzz/files.h"
#include "fuzz/libdw/reference.h"
#include "fuzz/properties/properties.h"
#include "lib/api/result.h"

#include <err.h>

static void show_frames(const struct frame_index *index, uint64_t address)
{
    const struct debug_place place = find_place(index, address);
    uint32_t line = place.row.line;
    uint32_t column = place.row.column;
    for (uint32_t at = place.scope; at != NO_ITEM; at = index->scopes.items[at].caller) {
        const struct debug_scope *scope = &index->scopes.items[at];
        const struct debug_function *function = &index->functions.items[scope->function];
        printf("%s\t%" PRIu32 "\t%" PRIu32 "\t%" PRIu32 "\t", function->name ? function->name : "",
               function->first_line, line, column);
        line = scope->call_line;
        column = scope->call_column;
    }
    putchar('\n');
}

static void show_object(const struct checked *checked, const struct object *object)
{
    struct operation reading;
    operation_begin(&reading, &checked->settings, &checked->input);
    const struct debug_survey *index = index_frames(&reading.context, object);
    const struct libdw_comparison compared =
        compare_with_libdw(&reading.context, object, UINT64_MAX);
    operation_end(&reading);
    const struct profcheck_finding *fault = first_error(&reading.context.findings);
    if (fault) {
        errx(1, "%s at offset %" PRIu64 ": %s", fault->rule->id, fault->offset, fault->message);
    }
    if (compared.difference) {
        errx(1, "at %#" PRIx64 " of .debug_info, %s", compared.offset, compared.difference);
    }
    printf("%" PRIu64 " %" PRIu64 "\n", compared.entries, compared.unanswered);
    for (char line[32]; fgets(line, sizeof line, stdin);) {
        show_frames((const struct frame_index *)index, strtoull(line, NULL, 0));
    }
    operation_release(&reading);
}

int main(int count, char **arguments)
{
    if (count != 2) {
        errx(2, "usage: frames BINARY < ADDRESSES");
    }
    const struct file file = load_file(arguments[1], 0);
    struct bytes bytes = {file.data, file.size};
    const struct profcheck_source source = source_over(&bytes);
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.source_lasts = true;
    profcheck_result *opened = profcheck_open_binary(&source, &options);
    if (profcheck_verdict(opened) != PROFCHECK_VALID) {
        errx(1, "%s", profcheck_finding_at(opened, 0)->message);
    }
    show_object(&opened->checked, opened->checked.binary->file->objects.items);
    profcheck_free(opened);
    free(file.data);
    return 0;
}
