#include "validators/match/samples.h"

#include "codecs/digest/name_hash.h"
#include "codecs/fields/text.h"
#include "codecs/memprof/names.h"
#include "codecs/report/escape.h"
#include "codecs/sample/content.h"
#include "validators/probe/validate.h"

#include <stdio.h>

/* One name of the profile, with all of its bodies, inlined or not. */
struct sampled_function {
    uint64_t guid;
    struct bytes name; /* empty if only its hash is known */
    size_t in_binary;  /* or NO_INDEX */
    bool has_body;
    bool is_stale;
    uint64_t unusable_samples;
};

struct comparer {
    struct match *match;
    const struct probe_index *probes;
    struct sample_content content;
    struct sampled_function *functions;
    bool *body_is_unusable; /* by the body's number */
    size_t *body_name;

    uint64_t unknown_ids;
    const struct sampled_function *first_with_unknown_id;
    uint64_t first_unknown_id;
};

/* A name may carry a suffix that its descriptor lacks, or be the digits of a hash. */
static struct sampled_function identify(const struct probe_index *probes, struct bytes name,
                                        bool hashed)
{
    uint64_t guids[3] = {hashed ? sample_stored_hash(name) : name_hash(name)};
    size_t count = 1;
    if (!hashed) {
        guids[count++] = function_guid(name);
        count += parse_number(reader_over(name, 0), DECIMAL, &guids[2]);
    }
    for (size_t i = 0; i < count; i++) {
        const size_t index = key_map_find(&probes->by_guid, guids[i]);
        if (index != NO_INDEX) {
            return (struct sampled_function){
                .guid = guids[i], .name = probes->functions.items[index].name, .in_binary = index};
        }
    }
    return (struct sampled_function){
        .guid = guids[0], .name = hashed ? (struct bytes){0} : name, .in_binary = NO_INDEX};
}

/* A binary may have several descriptors for a function; any of them will do. */
static bool has_checksum(struct comparer *comparer, size_t function, uint64_t checksum)
{
    const struct probed_function *all = comparer->probes->functions.items;
    while (function != NO_INDEX && all[function].checksum != checksum &&
           spend_work(comparer->match->context, 8)) {
        function = all[function].other;
    }
    return function != NO_INDEX;
}

static void compare_body(struct comparer *comparer, const struct content_body *body)
{
    struct sampled_function *function = &comparer->functions[body->name];
    /* Before LLVM 14 an inlinee has no checksum of its own. */
    const bool is_stale = function->in_binary != NO_INDEX && body->checksum != 0 &&
                          !has_checksum(comparer, function->in_binary, body->checksum);
    function->has_body = true;
    function->is_stale |= is_stale;
    comparer->body_is_unusable[body->number] = is_stale || function->in_binary == NO_INDEX;
    comparer->body_name[body->number] = body->name;
}

/* A function whose code the linker dropped has no ids to speak of. */
static void check_id(struct comparer *comparer, const struct sampled_function *function,
                     uint32_t id)
{
    const struct probe_index *probes = comparer->probes;
    if (function->in_binary == NO_INDEX || function->is_stale ||
        !probes->functions.items[function->in_binary].has_probes ||
        key_map_find(&probes->ids, probe_id_key(function->in_binary, id)) != NO_INDEX) {
        return;
    }
    if (comparer->unknown_ids++ == 0) {
        comparer->first_with_unknown_id = function;
        comparer->first_unknown_id = id;
    }
}

static void check_call_sites(struct comparer *comparer, const struct content_body *body)
{
    if (body->parent != NO_INDEX) {
        check_id(comparer, &comparer->functions[comparer->body_name[body->parent]],
                 body->location.line);
        return;
    }
    for (size_t i = 0; i + 1 < body->context.count; i++) {
        const struct sample_frame *frame = &body->context.items[i];
        check_id(comparer, &comparer->functions[frame->name], frame->location.line);
    }
}

static void count_line(struct comparer *comparer, const struct content_row *row)
{
    struct profcheck_share *samples = &comparer->match->comparison.samples;
    const size_t number = comparer->content.bodies.items[row->body].number;
    struct sampled_function *function = &comparer->functions[comparer->body_name[number]];
    add_saturating(&samples->total, row->count);
    if (comparer->body_is_unusable[number]) {
        add_saturating(function->is_stale ? &samples->stale : &samples->absent, row->count);
        add_saturating(&function->unusable_samples, row->count);
    }
    check_id(comparer, function, row->location.line);
}

static int compare_heat(const void *left, const void *right)
{
    const struct sampled_function *a = left;
    const struct sampled_function *b = right;
    const int order = compare_u64(b->unusable_samples, a->unusable_samples);
    return order != 0 ? order : compare_u64(a->guid, b->guid);
}

static void list_function(struct match *match, const struct sampled_function *function)
{
    enum { NAME_ROOM = 1024 };

    struct arena *arena = match->context->kept;
    char *name = arena_alloc(arena, NAME_ROOM, 1);
    if (!name) {
        return;
    }
    if (function->name.size > 0) {
        escape_text(name, NAME_ROOM, function->name);
    } else {
        snprintf(name, NAME_ROOM, "0x%016jx", function->guid);
    }
    (void)LIST_PUSH(arena, &match->stale_functions,
                    (struct profcheck_stale_function){
                        name, function->guid, function->unusable_samples, !function->is_stale});
}

/* Reorders the functions. */
static void count_functions(struct comparer *comparer)
{
    struct match *match = comparer->match;
    struct profcheck_share *share = &match->comparison.functions;
    sort_items(comparer->functions, comparer->content.names.count, sizeof *comparer->functions,
               compare_heat);
    for (size_t i = 0; i < comparer->content.names.count; i++) {
        const struct sampled_function *function = &comparer->functions[i];
        const bool is_absent = function->has_body && function->in_binary == NO_INDEX;
        share->total += function->has_body;
        share->stale += function->is_stale;
        share->absent += is_absent;
        if ((function->is_stale || is_absent) && match->stale_functions.count < MAX_STALE_LISTED) {
            list_function(match, function);
        }
    }
}

static void report_staleness(struct match *match)
{
    struct profcheck_comparison *comparison = &match->comparison;
    const struct profcheck_share *functions = &comparison->functions;
    comparison->compared = PROFCHECK_COMPARED_CHECKSUMS;
    comparison->matches = functions->stale + functions->absent == 0;
    if (comparison->matches) {
        return;
    }
    const double percent = percent_unusable(&comparison->samples);
    const bool too_stale = match->limit_stale && percent > match->max_stale_percent;
    char allowance[64] = "";
    if (too_stale) {
        snprintf(allowance, sizeof allowance, "; --max-stale allows %g%%",
                 match->max_stale_percent);
    }
    report(match->context, too_stale ? RULE_BINARY_TOO_STALE : RULE_BINARY_STALE, 0,
           "of %ju functions, %ju are stale and %ju absent from the binary: %.1f%% of the "
           "functions, with %.1f%% of the samples%s",
           functions->total, functions->stale, functions->absent, percent_unusable(functions),
           percent, allowance);
}

static void compare_content(struct comparer *comparer, bool hashed)
{
    struct context *context = comparer->match->context;
    const struct sample_content *content = &comparer->content;
    comparer->functions =
        arena_alloc(context->arena, content->names.count, sizeof *comparer->functions);
    comparer->body_is_unusable = arena_alloc(context->arena, content->bodies.count, sizeof(bool));
    comparer->body_name = arena_alloc(context->arena, content->bodies.count, sizeof(size_t));
    if (!comparer->functions || !comparer->body_is_unusable || !comparer->body_name) {
        return;
    }
    for (size_t i = 0; i < content->names.count; i++) {
        comparer->functions[i] = identify(comparer->probes, content->names.items[i], hashed);
    }
    for (size_t i = 0; i < content->bodies.count; i++) {
        compare_body(comparer, &content->bodies.items[i]);
    }
    for (size_t i = 0; i < content->bodies.count; i++) {
        check_call_sites(comparer, &content->bodies.items[i]);
    }
    for (size_t i = 0; i < content->rows.count; i++) {
        if (content->rows.items[i].kind == SAMPLE_LINE) {
            count_line(comparer, &content->rows.items[i]);
        }
    }
    if (comparer->unknown_ids > 0) {
        report(
            context, RULE_BINARY_PROBE_ID, 0,
            "%ju probe ids are neither probes nor call sites in the probes; the first is %ju of %s",
            comparer->unknown_ids, comparer->first_unknown_id,
            quote(comparer->first_with_unknown_id->name).text);
    }
    count_functions(comparer);
    report_staleness(comparer->match);
}

void match_samples(struct match *match, const struct sample_model *model)
{
    struct comparer comparer = {.match = match,
                                .probes = find_binary_part(match, PROBE_FORMAT_NAME)};
    if (!comparer.probes) {
        return;
    }
    if (comparer.probes->functions.count == 0) {
        report(match->context, RULE_BINARY_NOT_COMPARED, 0,
               "the profile is probe-based, but the binary has no probe descriptors");
    } else if (sample_content_of(match->context, model, &comparer.content)) {
        compare_content(&comparer, model->tables.hashed);
    }
}
