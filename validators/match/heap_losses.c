#include "validators/match/heap_losses.h"

#include "codecs/report/escape.h"
#include "validators/match/heap_holders.h"

#include <stdio.h>

#define IF_FOREIGN "If it is not yours to compile, add --ignore binary.library-left-out."

static void report_left_out(struct match *match, const struct process *process,
                            const struct loaded_code *code, const struct heap_holder *holder)
{
    const struct segment *segment = &process->profiles->items[0].segments.items[code->segment];
    const struct candidate *binary = process->binaries[code->segment];
    const char *caller = caller_of(holder, process->program);
    const char *remedy = NULL;
    char subject[MESSAGE_SIZE] = "a library without a build id";
    if (binary) {
        snprintf(subject, sizeof subject, "%s has no debug information, but",
                 title_of(match, binary).text);
        remedy = "Give the library as it was before it was stripped, or build it with -gmlt "
                 "-fdebug-info-for-profiling. " IF_FOREIGN;
    } else if (segment->build_id.left > 0) {
        snprintf(subject, sizeof subject, "the library with the build id %s was not given, but",
                 hex_text(reader_bytes(segment->build_id)).text);
    } else {
        remedy =
            "Link the library with -Wl,--build-id, profile again, and add --binary for it. " IF_FOREIGN;
    }
    report(match->context, RULE_BINARY_LIBRARY_LEFT_OUT, segment->place,
           "%s allocates %.1f%% of the bytes%s%s", subject,
           percent_of((double)holder->bytes, match->comparison.symbolised.bytes.total),
           caller ? "; it is called from " : "",
           caller ? mark_name(bytes_of_string(caller)).text : "");
    if (remedy) {
        replace_hint(match->context, RULE_BINARY_LIBRARY_LEFT_OUT, remedy);
    }
}

/* Names each library that allocates much and has no frames. False if there is none. */
static bool report_libraries(struct match *match, const struct process *process,
                             const struct heap_holder *holders)
{
    enum { FEWEST_BYTES = 64 << 10, PARTS = 10 };
    const uint64_t total = match->comparison.symbolised.bytes.total;
    bool has_one = false;
    for (size_t i = 0; i < process->program->count; i++) {
        if (holders[i].bytes >= FEWEST_BYTES && holders[i].bytes >= total / PARTS) {
            report_left_out(match, process, &process->program->codes[i], &holders[i]);
            has_one = true;
        }
    }
    return has_one;
}

/* Leaves `excused` out of both amounts. */
static bool is_mostly_dropped(struct profcheck_dropped share, uint64_t excused)
{
    return share.dropped > excused && share.dropped - excused > (share.total - excused) / 2;
}

/* Every real dump has allocations of the C and C++ libraries, which in a small program have most of
 * the bytes. No build option changes that, so they are no reason to warn. */
void warn_of_losses(struct match *match, const struct process *process)
{
    const struct profcheck_symbolised *shares = &match->comparison.symbolised;
    struct heap_holders holders;
    if (!find_holders(match->context, process->profiles, process->program, &holders) ||
        (process->profiles->items[0].geometry.has_build_ids &&
         report_libraries(match, process, holders.of_code))) {
        return;
    }
    if (match->program && is_mostly_dropped(shares->contexts, 0) &&
        is_mostly_dropped(shares->bytes, holders.system_bytes)) {
        report(match->context, RULE_BINARY_MOSTLY_DROPPED, 0,
               "%" PRIu64 " of %" PRIu64 " allocation contexts, with %.1f%% of the bytes, have no "
               "address that %s debug information for",
               shares->contexts.dropped, shares->contexts.total,
               percent_of((double)shares->bytes.dropped, shares->bytes.total),
               match->candidates.count > 1 ? "the binaries have" : "the binary has");
    }
}
