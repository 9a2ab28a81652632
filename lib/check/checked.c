/* From bytes to a verdict. */
#include "lib/check/debug_reader.h"
#include "lib/check/steps.h"
#include "lib/detect/identify.h"
#include "validators/match/blank.h"

void checked_begin(struct checked *checked, struct input input,
                   const struct profcheck_options *options)
{
    *checked = (struct checked){
        .input = input, .copy_budget = budget_unlimited(), .copy = arena_on(&checked->copy_budget)};
    settings_init(&checked->settings, options);
    operation_begin(&checked->check, &checked->settings, &checked->input);
    struct context *context = &checked->check.context;
    const char *path = options->path;
    checked->settings.options.path =
        path ? arena_copy(context->kept, path, strlen(path) + 1, 1) : NULL;
    context->compatibility.wanted = options->llvm;
    context->description.wanted = options->describe;
    context->facts.wants_shapes = options->list_shapes;
    context->facts.provenance.wanted = options->binary || options->binary_count > 0;
}

void checked_end(struct checked *checked)
{
    operation_end(&checked->check);
    sort_build_ids(&checked->check.context.description);
    if (!is_well_formed(checked)) {
        checked->origin = (struct origin){0};
    }
}

void checked_release(struct checked *checked)
{
    close_debug_reader(checked->binary ? checked->binary->debug_reader : NULL);
    for (size_t i = 0; i < checked->part_checks.count; i++) {
        operation_release(checked->part_checks.items[i]);
    }
    cache_token_release(checked->token);
    operation_release(&checked->check);
    arena_clear(&checked->copy);
}

static bool load_file(const struct checked *checked, struct context *context, void *model)
{
    return checked->family->load(context, checked->format, model);
}

static bool load_part(const struct checked *checked, struct context *context, void *model)
{
    return checked->held && checked->format->part->load(context, checked->held, model);
}

void adopt_format(struct checked *checked, const struct format *format)
{
    static const struct source file = {.load = load_file};
    static const struct source part = {.load = load_part};
    checked->source = format && format->part ? &part : (format ? &file : NULL);
    checked->format = format;
    checked->family = format ? format->family : NULL;
    checked->check.context.format = format ? outline_of(format) : (struct format_outline){0};
}

bool check_size(struct checked *checked)
{
    const uint64_t chosen = checked->settings.options.max_file_size;
    const uint64_t limit = chosen != 0 ? chosen : PROFCHECK_DEFAULT_MAX_FILE_SIZE;
    if (checked->input.size > limit) {
        report_ending(
            &checked->check.context, RULE_LIMIT_FILE_SIZE,
            "the file has more than %" PRIu64 " bytes, the limit that --max-file-size sets", limit);
    }
    return checked->input.size <= limit;
}

void finish_check(struct checked *checked)
{
    struct context *context = &checked->check.context;
    const struct compatibility *compatibility = &context->compatibility;
    now_at_whole_file(context);
    /* So far "incompatible" means that no release reads the file. */
    if (context->findings.verdict != PROFCHECK_VALID) {
        context->compatibility.readers = 0;
    } else {
        report_incompatibility(context);
    }
    checked->expansion = context->budget->spent[RESOURCE_EXPANSION];
    checked->origin = (struct origin){
        .format = checked->format,
        .version = compatibility->version,
        .readers = compatibility->readers,
        .has_guest = compatibility->has_section_version ||
                     (checked->format && checked->format->is_guest_alone),
        .has_guest_version = compatibility->has_section_version,
        .guest_version = compatibility->section_version,
    };
}

static void check_in_memory(struct checked *checked)
{
    struct context *context = &checked->check.context;
    struct identity identity;
    const bool is_identified = identify(context, &identity);
    adopt_format(checked, identity.format);
    if (is_identified && identity.container) {
        check_parts(checked, identity.container);
    } else if (is_identified) {
        identity.format->validate(context);
    }
    finish_check(checked);
}

bool take_start(struct context *context, struct bytes *start)
{
    enum { ENOUGH = 512 };
    const uint64_t size = context->input->size < ENOUGH ? context->input->size : ENOUGH;
    struct reader bytes;
    if (!take_range(context, (struct file_range){.name = "file", .size = size}, &bytes)) {
        return false;
    }
    *start = reader_bytes(bytes);
    return true;
}

/* Reads on until `read` has the first `size` bytes of an input in pieces. No byte is read twice, so
 * a file that changes meanwhile cannot be one thing when it is detected and another later. */
static bool take_up_to(struct checked *checked, uint64_t size, struct bytes *read)
{
    struct context *context = &checked->check.context;
    const struct profcheck_source *source = &checked->input.source;
    if (!source->read) {
        *read = bytes_prefix(checked->input.bytes, (size_t)size);
        return true;
    }
    uint8_t *copy = arena_alloc_unset(&checked->copy, size);
    if (!copy) {
        budget_allocation_failed(context->budget);
        return false;
    }
    if (read->size > 0) {
        memcpy(copy, read->data, read->size);
    }
    const size_t left = (size_t)size - read->size;
    if (left > 0 && !source->read(source->state, read->size, copy + read->size, left)) {
        report(context, RULE_UNREADABLE, read->size, "the file could not be read");
        return false;
    }
    *read = (struct bytes){copy, (size_t)size};
    return true;
}

/* Makes the input one in memory, before anything is decoded from it. False, with a finding, if it
 * cannot be read or is not worth it. */
static bool take_whole(struct checked *checked, struct bytes read)
{
    enum { LARGE_FILE = 64 << 20, TELLING_START = 4 << 20 };
    struct context *context = &checked->check.context;
    const uint64_t size = checked->input.size;
    if ((size > LARGE_FILE &&
         (!take_up_to(checked, TELLING_START, &read) || refuse_by_start(context, read))) ||
        !take_up_to(checked, size, &read)) {
        return false;
    }
    checked->input = input_in_memory(read);
    budget_renew(context->budget);
    return true;
}

void check_anything(struct checked *checked)
{
    const bool is_in_pieces = checked->input.source.read != NULL;
    struct bytes start = {0};
    if (is_in_pieces && !take_start(&checked->check.context, &start)) {
        return;
    }
    if (detect_container(start)) {
        check_parts(checked, detect_container(start));
        finish_check(checked);
    } else if (check_size(checked) && take_whole(checked, start)) {
        check_in_memory(checked);
        report_root_cause(checked);
    }
}

static struct profcheck_options options_of_trial(const struct checked *source)
{
    struct profcheck_options options = source->settings.options;
    options.describe = false;
    options.binary = NULL;
    options.binary_count = 0;
    options.cache = NULL;
    options.path = NULL;
    return options;
}

void check_trial(const struct checked *source, struct bytes file, unsigned llvm,
                 struct checked *trial)
{
    struct profcheck_options options = options_of_trial(source);
    options.llvm = llvm;
    options.list_shapes = false;
    checked_begin(trial, input_in_memory(file), &options);
    check_in_memory(trial);
    check_expectation(trial);
    checked_end(trial);
}

bool would_be_sound(struct checked *checked, struct bytes file, enum soundness wanted)
{
    struct profcheck_options options = options_of_trial(checked);
    options.list_shapes = false;
    struct checked trial;
    checked_begin(&trial, input_in_memory(file), &options);
    trial.check.context.findings.policy.stops_at_error = true;
    check_in_memory(&trial);
    checked_end(&trial);
    const struct facts *facts = &check_of(&trial)->facts;
    const bool sound = is_well_formed(&trial) &&
                       (wanted == MERELY_SOUND || !(facts->is_empty || facts->needs_binary ||
                                                    finding_at(&check_of(&trial)->findings, 0)));
    if (trial.check.budget.system_refused) {
        budget_allocation_failed(&checked->check.budget);
    }
    checked_release(&trial);
    return sound;
}

void check_substitute(const struct checked *source, struct bytes file, bool matches,
                      struct checked *substitute)
{
    const struct profcheck_options options = options_of_trial(source);
    checked_begin(substitute, input_in_memory(file), &options);
    matches = matches && source->match.candidates.count > 0;
    substitute->check.context.facts.provenance.wanted = matches;
    check_in_memory(substitute);
    if (matches) {
        for (size_t i = 0; i < source->match.candidates.count; i++) {
            const struct candidate *candidate = &source->match.candidates.items[i];
            add_candidate(substitute, candidate->binary, candidate->path, candidate->index);
        }
        match_with_candidates(substitute);
    } else {
        substitute->origin.match = source->origin.match;
    }
    check_expectation(substitute);
    checked_end(substitute);
}

void add_candidate(struct checked *checked, const struct binary *binary, const char *path,
                   size_t index)
{
    const struct candidate candidate = {.binary = binary, .path = path, .index = index};
    (void)(binary && LIST_PUSH(&checked->check.kept, &checked->match.candidates, candidate));
}

void match_with_candidates(struct checked *checked)
{
    struct context *context = &checked->check.context;
    struct match *match = &checked->match;
    match->context = context;
    match->options = &checked->settings.options;
    if (checked->input.size == 0) {
        explain_empty_file(match);
    }
    if (!is_well_formed(checked) || context->budget->exhausted || is_of_other_kind(checked) ||
        (match->options->binaries_only_complete && !needs_binary(checked))) {
        return;
    }
    /* Why a shard has no functions is for the match to say. */
    if (!context->facts.is_empty) {
        excuse_idle_shard(checked);
    }
    checked->was_matched = true;
    checked->origin.match = match;
    now_at_whole_file(context);
    budget_renew(context->budget);
    if (match->candidates.count == 0) {
        report(context, RULE_BINARY_NOT_COMPARED, 0, "the binary could not be read");
        match_end(match);
        return;
    }
    match_begin(match);
    if (!checked->family->match.compare ||
        !checked->family->match.compare(match, checked->format)) {
        report(context, RULE_BINARY_NOT_COMPARED, 0,
               "this %s file has neither build ids nor checksums to compare",
               checked->format->name);
    }
    match_end(match);
}
