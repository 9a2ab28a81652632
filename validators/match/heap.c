#include "validators/match/heap.h"

#include "validators/match/debug_info.h"
#include "validators/match/heap_losses.h"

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

/* Of the copies of a binary, one with debug information comes before a stripped one. */
static void consider(struct choice *best, struct choice other)
{
    if (!best->candidate ||
        (!has_plain_debug_info(best->candidate) && has_plain_debug_info(other.candidate))) {
        *best = other;
    }
}

/* The binary that has the segment's build id, if any. */
static struct choice choose_for(struct match *match, const struct segment *segment)
{
    struct choice best = {0};
    for (size_t i = 0; i < match->candidates.count; i++) {
        struct candidate *candidate = &match->candidates.items[i];
        if (candidate->belongs &&
            bytes_equal(reader_bytes(segment->build_id), candidate->build_id)) {
            consider(&best, (struct choice){candidate, segment,
                                            identity_of(candidate)->code_address, false});
        }
    }
    return best;
}

/* The binary that LLVM would be given. The program's segment is the first, so it comes before a
 * library. */
static struct choice choose_by_id(struct match *match, const struct memprof_raw_profile *profile)
{
    struct choice best = {0};
    for (size_t i = 0; !best.candidate && i < profile->segments.count; i++) {
        best = choose_for(match, &profile->segments.items[i]);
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

/* False when memory ran out. */
static bool load_process(struct match *match, const struct choice *principal,
                         struct process *process)
{
    const struct memprof_raw_profile *first = process->profiles->items;
    const size_t principal_segment = (size_t)(principal->segment - first->segments.items);
    process->program = load_segments(match->context->kept, first, principal_segment);
    process->binaries = (const struct candidate **)arena_alloc(
        match->context->arena, first->segments.count, sizeof *process->binaries);
    if (!process->program || !process->binaries) {
        return false;
    }
    for (size_t i = 0; first->geometry.has_build_ids && i < first->segments.count; i++) {
        process->binaries[i] = choose_for(match, &first->segments.items[i]).candidate;
    }
    process->binaries[principal_segment] = principal->candidate;
    process->program->principal->linked_at = principal->linked_at;
    return true;
}

static const struct candidate *principal_of(const struct process *process)
{
    return process->binaries[process->program->principal->segment];
}

/* False, with a finding, if the debug information cannot be read. */
static bool take_frames(struct match *match, const struct candidate *candidate,
                        struct loaded_code *code)
{
    const struct debug_answer answer =
        read_debug_info(match->context, candidate, 0, DEBUG_FOR_FRAMES);
    code->frames = (const struct frame_index *)answer.index;
    if (!answer.index) {
        match->comparison.matches = answer.obstacle != NULL;
        report_unread(match, candidate, answer);
    }
    return answer.index != NULL;
}

/* For each code, whether a stack has an address in it. NULL when memory ran out. */
static const bool *codes_in_stacks(struct arena *arena, const struct process *process)
{
    bool *is_in_stack = arena_alloc(arena, process->program->count, sizeof *is_in_stack);
    for (size_t i = 0; is_in_stack && i < process->profiles->count; i++) {
        const struct memprof_raw_profile *profile = &process->profiles->items[i];
        for (size_t n = 0; n < profile->stacks.count; n++) {
            const struct numbers addresses = profile->stacks.items[n].addresses;
            for (size_t at = 0; at < addresses.count; at++) {
                const size_t code = code_at(process->program, addresses.items[at]);
                if (code != NO_INDEX) {
                    is_in_stack[code] = true;
                }
            }
        }
    }
    return is_in_stack;
}

/* A folder of binaries has libraries that are stripped, or that never allocate. They are passed
 * over. */
static bool take_libraries(struct match *match, const struct process *process)
{
    if (match->candidates.count == 1) {
        return true;
    }
    const bool *is_in_stack = codes_in_stacks(match->context->arena, process);
    bool sound = is_in_stack != NULL;
    for (size_t i = 0; sound && i < process->program->count; i++) {
        struct loaded_code *code = &process->program->codes[i];
        const struct candidate *binary = is_in_stack[i] ? process->binaries[code->segment] : NULL;
        if (binary && binary != principal_of(process) && has_plain_debug_info(binary)) {
            sound = take_frames(match, binary, code);
        }
    }
    return sound;
}

static void judge(struct match *match, const struct process *process,
                  const struct symbolising_tally *tally)
{
    const struct profcheck_symbolised *shares = &tally->shares;
    const struct binary_title title = title_of(match, principal_of(process));
    if (tally->split) {
        report_unread(match, process->binaries[tally->split->segment],
                      (struct debug_answer){.obstacle = &split_debug_info});
        return;
    }
    match->comparison.symbolised = *shares;
    if (process->program->principal->frames->survey.units == 0) {
        refuse(match, title.text, "has its debug information in a form that LLVM does not read",
               "For .zdebug sections, run objcopy --decompress-debug-sections on the binary.");
    } else if (shares->contexts.dropped == shares->contexts.total) {
        refuse(match, title.text, "has debug information for none of the dump's addresses", NULL);
    } else {
        match->program = process->program;
    }
    warn_of_losses(match, process);
}

void match_heap(struct match *match, const memprof_raw_profiles *profiles)
{
    const struct memprof_raw_profile *first = profiles->items;
    const struct choice choice =
        first->geometry.has_build_ids ? find_by_id(match, first) : take_on_trust(match, first);
    if (!choice.candidate || !check_binary(match, choice.candidate)) {
        return;
    }
    struct process process = {.profiles = profiles};
    struct symbolising_tally tally;
    if (load_process(match, &choice, &process) &&
        take_frames(match, choice.candidate, process.program->principal) &&
        take_libraries(match, &process) &&
        memprof_tally_symbols(match->context, profiles, process.program, &tally)) {
        judge(match, &process, &tally);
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
