/* Lists the functions of a MemProf profile that allocate. Each has a counter for each of its
 * allocation contexts: the bytes allocated there. */
#include "lib/families/function_list.h"
#include "lib/families/instr/combined.h"

void list_allocating_functions(struct context *context, const struct memprof_content *content,
                               struct binary_names *names, struct function_list *list)
{
    list->unit = "allocated bytes";
    list->are_allocations = true;
    for (size_t i = 0; i < content->records.count && !context->budget->exhausted; i++) {
        const struct memprof_record *record = &content->records.items[i];
        uint64_t *bytes = record->alloc_count > 0
                              ? arena_alloc(context->kept, record->alloc_count, sizeof *bytes)
                              : NULL;
        if (!bytes) {
            continue;
        }
        struct profcheck_function shown = {.name = printable_guid(names, record->guid),
                                           .guid = record->guid,
                                           .counters = bytes,
                                           .counter_count = record->alloc_count};
        for (size_t site = 0; site < record->alloc_count; site++) {
            bytes[site] = site_of(content, record, site)->mib->value[PROFCHECK_MIB_TOTAL_SIZE];
            add_saturating(&shown.total, bytes[site]);
        }
        shown.hotness = shown.total;
        (void)LIST_PUSH(context->kept, &list->functions,
                        (struct listed_function){.shown = shown, .id = record->guid, .ran = true});
    }
}
