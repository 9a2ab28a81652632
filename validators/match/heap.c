#include "validators/match/heap.h"

#include "validators/match/debug_info.h"

/* A binary, and the segment of the dump that is its code. */
struct choice {
    struct candidate *candidate;
    const struct segment *segment;
    uint64_t linked_at;
    bool is_ambiguous;
};

static const struct object_identity *identity_of(const struct candidate *candidate)
{
    return &candidate->binary->identities[0];
}

/* LLVM does not read .zdebug sections. */
static bool has_plain_debug_info(const struct candidate *candidate)
{
    return object_has_section(candidate->binary->file->objects.items, BYTES(".debug_info"));
}

/* LLVM takes one binary. The program's segment is the first, so it comes before a library; and a
 * copy with debug information comes before a stripped one. */
static void consider(struct choice *best, struct choice other)
{
    const bool has_more = best->candidate && !has_plain_debug_info(best->candidate) &&
                          has_plain_debug_info(other.candidate);
    if (!best->candidate || other.segment < best->segment ||
        (other.segment == best->segment && has_more)) {
        *best = other;
    }
}

static struct choice choose_by_id(struct match *match, const struct memprof_raw_profile *profile)
{
    struct choice best = {0};
    for (size_t i = 0; i < match->candidates.count; i++) {
        struct candidate *candidate = &match->candidates.items[i];
        for (size_t n = 0; candidate->belongs && n < profile->segments.count; n++) {
            const struct segment *segment = &profile->segments.items[n];
            if (bytes_equal(reader_bytes(segment->build_id), candidate->build_id)) {
                consider(&best, (struct choice){candidate, segment,
                                                identity_of(candidate)->code_address, false});
            }
        }
    }
    return best;
}

/* Before version 3 a segment is a mapping of whole pages, and the program's is the lowest. Only the
 * number of pages can be compared, and the address unless the program was moved. */
static struct choice choose_by_pages(struct match *match, const struct memprof_raw_profile *profile)
{
    const uint64_t in_page = 4096 - 1;
    const struct segment *segment = profile->segments.items;
    struct choice best = {0};
    bool is_ambiguous = false;
    for (size_t i = 0; i < match->candidates.count; i++) {
        struct candidate *candidate = &match->candidates.items[i];
        const struct object_identity *identity = identity_of(candidate);
        const uint64_t start = identity->code_address & ~in_page;
        const uint64_t end = (identity->code_address + identity->code_size + in_page) & ~in_page;
        if (end - start == segment->end - segment->start &&
            (start == segment->start || segment->start > UINT32_MAX)) {
            is_ambiguous |=
                best.candidate && !bytes_equal(best.candidate->build_id, candidate->build_id);
            consider(&best, (struct choice){candidate, segment, start, false});
        }
    }
    best.is_ambiguous = is_ambiguous;
    return best;
}

static struct choice take_on_trust(struct match *match, const struct memprof_raw_profile *profile)
{
    const struct choice choice = choose_by_pages(match, profile);
    const struct segment *segment = profile->segments.items;
    if (!choice.candidate || choice.is_ambiguous) {
        report(match->context, RULE_BINARY_SEGMENT, segment->place,
               "the dump has no build id, and %" PRIu64 " bytes of code at 0x%" PRIx64 "; %s",
               segment->end - segment->start, segment->start,
               choice.candidate              ? "that fits several binaries"
               : match->candidates.count > 1 ? "that fits none of the binaries"
                                             : "that does not fit the binary");
        return (struct choice){0};
    }
    report(match->context, RULE_BINARY_NO_BUILD_ID, 0,
           "the profile has no build id to compare, so %s is taken to be the one that ran",
           title_of(match, choice.candidate).text);
    choice.candidate->belongs = match->comparison.matches = true;
    return choice;
}

static void refuse(struct match *match, const char *subject, const char *fault, const char *remedy)
{
    match->comparison.matches = false;
    report(match->context, RULE_BINARY_NOT_SYMBOLISED, 0, "%s %s", subject, fault);
    if (remedy) {
        replace_hint(match->context, RULE_BINARY_NOT_SYMBOLISED, remedy);
    }
}

static struct choice find_by_id(struct match *match, const struct memprof_raw_profile *profile)
{
    for (size_t i = 0; !match->has_same_id && i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        const bool dump_lacks_id = profile->segments.items[0].build_id.left == 0;
        if (dump_lacks_id || (match->candidates.count == 1 && candidate->relation == ID_MISSING)) {
            refuse(match, dump_lacks_id ? "the program that ran" : "the binary",
                   "has no build id, by which its code is found in the dump",
                   dump_lacks_id ? "Link with -Wl,--build-id, and profile again."
                                 : "Give the very binary that ran, which had one.");
            return (struct choice){0};
        }
    }
    if (!match->has_same_id) {
        match->comparison.compared = PROFCHECK_COMPARED_BUILD_ID;
        report_other_build_id(match, match->candidates.count == 1 ? match->candidates.items : NULL);
        return (struct choice){0};
    }
    match_build_ids(match);
    return match->comparison.matches ? choose_by_id(match, profile) : (struct choice){0};
}

/* False, with a finding, for a binary that LLVM does not take. */
static bool check_binary(struct match *match, const struct candidate *candidate)
{
    const struct object_identity *identity = identity_of(candidate);
    const struct binary_title title = title_of(match, candidate);
    if (candidate->binary->file->container->kind != CONTAINER_ELF || !identity->is_x86) {
        refuse(match, title.text, "is not an ELF file for x86, the only kind that LLVM symbolises",
               "Profile a build for x86-64 Linux.");
    } else if (identity->code_segment_count != 1) {
        refuse(match, title.text, "does not have exactly one executable segment",
               "Give the binary as the linker wrote it, and link all code into one segment.");
    } else if (identity->lacks_debug_info ||
               candidate->binary->file->objects.items[0].section_count == 0) {
        refuse(match, title.text,
               "has no debug information, which is needed to turn the addresses into functions and "
               "lines",
               NULL);
    }
    return match->comparison.matches;
}

static bool is_mostly_dropped(struct profcheck_dropped share)
{
    return share.dropped > share.total / 2;
}

/* Every real dump has addresses in the C library and in MemProf's runtime, and that of a small C++
 * program has most of its bytes in one allocation of libstdc++'s. So it takes more to warn. */
static void judge(struct match *match, const struct choice *choice,
                  const struct loaded_program *program, const struct symbolising_tally *tally)
{
    const struct profcheck_symbolised *shares = &tally->shares;
    const struct binary_title title = title_of(match, choice->candidate);
    if (tally->split_addresses > 0) {
        report_unread(match, choice->candidate,
                      (struct debug_answer){.obstacle = &split_debug_info});
        return;
    }
    match->comparison.symbolised = *shares;
    if (program->frames->survey.units == 0) {
        refuse(match, title.text, "has its debug information in a form that LLVM does not read",
               "For .zdebug sections, run objcopy --decompress-debug-sections on the binary.");
    } else if (shares->contexts.dropped == shares->contexts.total) {
        refuse(match, title.text, "has debug information for none of the dump's addresses", NULL);
    } else {
        match->program = arena_copy(match->context->kept, program, 1, sizeof *program);
    }
    if (match->program && is_mostly_dropped(shares->contexts) && is_mostly_dropped(shares->bytes)) {
        report(match->context, RULE_BINARY_MOSTLY_DROPPED, 0,
               "%" PRIu64 " of %" PRIu64 " allocation contexts, with %.1f%% of the bytes, have no "
               "address that %s has debug information for",
               shares->contexts.dropped, shares->contexts.total,
               percent_of((double)shares->bytes.dropped, shares->bytes.total), title.text);
    }
}

void match_heap(struct match *match, const memprof_raw_profiles *profiles)
{
    const struct memprof_raw_profile *first = profiles->items;
    const struct choice choice =
        first->shape.has_build_ids ? find_by_id(match, first) : take_on_trust(match, first);
    if (!choice.candidate || !check_binary(match, choice.candidate)) {
        return;
    }
    const struct debug_answer answer =
        read_debug_info(match->context, choice.candidate, 0, DEBUG_FOR_FRAMES);
    if (!answer.index) {
        match->comparison.matches = answer.obstacle != NULL;
        report_unread(match, choice.candidate, answer);
        return;
    }
    const struct loaded_program program = {(const struct frame_index *)answer.index,
                                           choice.segment->start, choice.segment->end,
                                           choice.linked_at};
    struct symbolising_tally tally;
    if (memprof_tally_symbols(match->context, profiles, &program, &tally)) {
        judge(match, &choice, &program, &tally);
    }
}

void report_no_symbols(const struct match *match, struct context *context)
{
    if (match->obstacle) {
        report_obstacle(match, context, RULE_CONVERT_SYMBOLS);
    } else {
        report(context, RULE_CONVERT_SYMBOLS, 0, "no binary that was given symbolises the dump");
    }
}
