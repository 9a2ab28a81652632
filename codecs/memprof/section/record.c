/* Decodes the sites of one record in a MemProf section. */
#include "codecs/memprof/section/section.h"

enum { ALLOC_LIST = 1, CALL_LIST = 2 };

/* Moves on to a list with a site left. False at the record's end. */
static bool find_site(struct context *context, struct site_cursor *cursor)
{
    while (cursor->taken == cursor->count && cursor->lists_started < CALL_LIST) {
        cursor->lists_started++;
        cursor->count_offset = cursor->rest.offset;
        cursor->count = read_u64(&cursor->rest);
        cursor->taken = 0;
    }
    if (cursor->taken < cursor->count) {
        return true;
    }
    if (cursor->rest.failed || cursor->rest.left > 0) {
        now_at(context, 2, "sites");
        report(context, RULE_MEMPROF_DATA_SIZE, cursor->size_offset,
               "the record's sites end %s its stated length",
               cursor->rest.failed ? "after" : "before");
    }
    return false;
}

static struct reader read_counted_words(struct reader *from)
{
    const uint64_t count = read_u64(from);
    return read_array(from, count, 8);
}

bool memprof_next_site(struct context *context, const struct memprof_section *section,
                       struct site_cursor *cursor, struct site_view *site)
{
    if (!find_site(context, cursor)) {
        return false;
    }
    struct reader *rest = &cursor->rest;
    const size_t left = rest->left;
    *site = (struct site_view){.is_alloc = cursor->lists_started == ALLOC_LIST,
                               .stack_offset = rest->offset};
    now_at_item(context, 2, site->is_alloc ? "allocs" : "calls", cursor->taken++);

    const enum stack_form form = stack_form_of(section->version);
    if (form == INLINE_FRAME_IDS) {
        site->frame_ids = read_counted_words(rest);
    } else {
        site->stack = read_uint(rest, form == STACK_ID ? 8 : RADIX_WORD_SIZE);
    }
    if (site->is_alloc) {
        site->mib = read_span(rest, section->schema.size);
    } else if (has_callees(section->version)) {
        site->callees = read_counted_words(rest);
    }
    if (rest->failed) {
        report(context, RULE_MEMPROF_DATA_SIZE,
               left > 0 ? site->stack_offset : cursor->count_offset,
               "site %" PRIu64 " of %" PRIu64 " does not fit the %zu bytes left of the record",
               cursor->taken, cursor->count, left);
    }
    return !rest->failed;
}
