#include "validators/match/samples.h"

#include "codecs/digest/name_hash.h"
#include "codecs/fields/text.h"
#include "codecs/memprof/names.h"
#include "codecs/sample/content.h"
#include "validators/match/near_names.h"
#include "validators/probe/validate.h"

/* The probes of one object. */
struct probed_object {
    struct candidate *candidate;
    const struct probe_index *probes;
};

/* One name of the profile, with all of its bodies, inlined or not. */
struct sampled_function {
    uint64_t guid;
    struct bytes name;                  /* empty if only its hash is known */
    const struct probed_object *object; /* that has it, or NULL */
    size_t in_binary;                   /* its index there */
    uint64_t checksum;                  /* of its last body that has one */
    bool has_body;
    bool is_stale;
    uint64_t unusable_samples;
};

struct comparer {
    struct match *match;
    LIST(struct probed_object) objects;
    struct sample_content content;
    struct sampled_function *functions;
    bool *body_is_unusable; /* by the body's number */
    size_t *body_name;

    uint64_t unknown_ids;
    const struct sampled_function *first_with_unknown_id;
    uint64_t first_unknown_id;
};

enum { WORK_PER_LOOKUP = 8 };

/* A name may carry a suffix that its descriptor lacks, or be the digits of a hash. */
static struct sampled_function identify(const struct comparer *comparer, struct bytes name,
                                        bool hashed)
{
    uint64_t guids[3] = {hashed ? sample_stored_hash(name) : name_hash(name)};
    size_t count = 1;
    if (!hashed) {
        guids[count++] = function_guid(name);
        count += parse_number(reader_over(name, 0), DECIMAL, &guids[2]);
    }
    for (size_t n = 0; n < comparer->objects.count && spend_work(comparer->match->context, 1);
         n++) {
        const struct probed_object *object = &comparer->objects.items[n];
        for (size_t i = 0; i < count; i++) {
            const size_t index = key_map_find(&object->probes->by_guid, guids[i]);
            if (index != NO_INDEX) {
                return (struct sampled_function){.guid = guids[i],
                                                 .name =
                                                     object->probes->functions.items[index].name,
                                                 .object = object,
                                                 .in_binary = index};
            }
        }
    }
    return (struct sampled_function){.guid = guids[0], .name = hashed ? (struct bytes){0} : name};
}

/* The binaries may have several descriptors for a function. Any of them will do, and its object
 * becomes the function's. */
static bool find_checksum(struct comparer *comparer, struct sampled_function *function,
                          uint64_t checksum)
{
    struct context *context = comparer->match->context;
    for (size_t n = 0; n < comparer->objects.count && spend_work(context, 1); n++) {
        const struct probed_object *object = &comparer->objects.items[n];
        const struct probed_function *all = object->probes->functions.items;
        const size_t first = key_map_find(&object->probes->by_guid, function->guid);
        size_t index = first;
        while (index != NO_INDEX && all[index].checksum != checksum &&
               spend_work(context, WORK_PER_LOOKUP)) {
            index = all[index].other;
        }
        if (index != NO_INDEX) {
            function->object = object;
            function->in_binary = first;
            return true;
        }
    }
    return false;
}

static void compare_body(struct comparer *comparer, const struct content_body *body)
{
    struct sampled_function *function = &comparer->functions[body->name];
    /* Before LLVM 14 an inlinee has no checksum of its own. */
    const bool is_stale = function->object && body->checksum != 0 &&
                          !find_checksum(comparer, function, body->checksum);
    function->checksum = body->checksum != 0 ? body->checksum : function->checksum;
    function->has_body = true;
    function->is_stale |= is_stale;
    comparer->body_is_unusable[body->number] = is_stale || !function->object;
    comparer->body_name[body->number] = body->name;
}

/* A function whose code the linker dropped has no ids to speak of. */
static void check_id(struct comparer *comparer, const struct sampled_function *function,
                     uint32_t id)
{
    const struct probe_index *probes = function->object ? function->object->probes : NULL;
    if (!probes || function->is_stale || !probes->functions.items[function->in_binary].has_probes ||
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

/* Reorders the functions. */
static void count_functions(struct comparer *comparer)
{
    struct match *match = comparer->match;
    struct profcheck_share *share = &match->comparison.functions;
    sort_items(comparer->functions, comparer->content.names.count, sizeof *comparer->functions,
               compare_heat);
    for (size_t i = 0; i < comparer->content.names.count; i++) {
        const struct sampled_function *function = &comparer->functions[i];
        const bool is_absent = function->has_body && !function->object;
        share->total += function->has_body;
        share->stale += function->is_stale;
        share->absent += is_absent;
        if (function->is_stale || is_absent) {
            list_stale_function(match, function->name,
                                (struct profcheck_stale_function){
                                    NULL, function->guid, function->unusable_samples, is_absent});
        }
    }
}

/* Whether the object has the function as the profile does, or for a stale one, at all. */
static bool holds(struct context *context, const struct probed_object *object,
                  const struct sampled_function *function)
{
    const struct probed_function *all = object->probes->functions.items;
    size_t index = key_map_find(&object->probes->by_guid, function->guid);
    while (!function->is_stale && function->checksum != 0 && index != NO_INDEX &&
           all[index].checksum != function->checksum && spend_work(context, WORK_PER_LOOKUP)) {
        index = all[index].other;
    }
    return index != NO_INDEX;
}

/* Marks the binaries that hold the function, unless one of them is marked, or there are more than
 * `most`. */
static void mark_holders(const struct comparer *comparer, const struct sampled_function *function,
                         size_t most)
{
    struct context *context = comparer->match->context;
    const struct probed_object *objects = comparer->objects.items;
    size_t count = 0;
    for (size_t n = 0; n < comparer->objects.count && spend_work(context, 1); n++) {
        if (holds(context, &objects[n], function) &&
            (objects[n].candidate->belongs || ++count > most)) {
            return;
        }
    }
    for (size_t n = 0; n < comparer->objects.count && spend_work(context, 1); n++) {
        objects[n].candidate->belongs |= holds(context, &objects[n], function);
    }
}

/* Programs share `main` and inline functions. So the profile is from the binaries that alone have
 * one of its functions, and then from all that have a function which none of those has. */
static void choose_sources(const struct comparer *comparer)
{
    static const size_t most_holders[] = {1, SIZE_MAX};
    for (size_t turn = 0; turn < COUNT_OF(most_holders); turn++) {
        for (size_t i = 0; i < comparer->content.names.count; i++) {
            const struct sampled_function *function = &comparer->functions[i];
            if (function->has_body && function->object && !function->object->candidate->belongs) {
                mark_holders(comparer, function, most_holders[turn]);
            }
        }
    }
}

static struct near_search find_near_names(const struct comparer *comparer)
{
    struct context *context = comparer->match->context;
    struct near_search search = near_search_in(context);
    struct key_map profiled = key_map_in(context->arena, context->hash_seed);
    for (size_t i = 0; i < comparer->content.names.count; i++) {
        const struct sampled_function *function = &comparer->functions[i];
        key_map_add(&profiled, function->guid, i);
        if (function->has_body && !function->object) {
            add_absent_name(&search, function->name, function->checksum);
        }
    }
    for (size_t n = 0; search.absent.count > 0 && n < comparer->objects.count; n++) {
        const struct probe_index *probes = comparer->objects.items[n].probes;
        for (size_t i = 0; i < probes->functions.count; i++) {
            const struct probed_function *built = &probes->functions.items[i];
            if (key_map_find(&profiled, function_guid(built->name)) == NO_INDEX) {
                offer_near_name(&search, built->name, built->checksum,
                                comparer->objects.items[n].candidate->index);
            }
        }
    }
    end_near_search(&search);
    return search;
}

static void report_outcome(const struct comparer *comparer)
{
    struct match *match = comparer->match;
    struct profcheck_comparison *comparison = &match->comparison;
    const struct profcheck_share *functions = &comparison->functions;
    comparison->compared = PROFCHECK_COMPARED_CHECKSUMS;
    comparison->matches = functions->stale + functions->absent == 0;
    if (comparison->matches) {
        return;
    }
    const struct near_search search =
        functions->absent > 0 ? find_near_names(comparer) : (struct near_search){0};
    /* These names do not show their file, so a few may be those of a header's functions. */
    const char *remedy = remedy_for_near_names(search.pairs, functions->absent);
    if (remedy) {
        report_near_names(match->context, search.pairs);
    }
    const enum rule rule =
        report_staleness(match, "samples", percent_unusable(&comparison->samples), "");
    if (!remedy && 2 * functions->absent > functions->total) {
        remedy = rule_catalogue[RULE_BINARY_UNRELATED].hint;
    }
    if (remedy) {
        replace_hint(match->context, rule, remedy);
    }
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
        comparer->functions[i] = identify(comparer, content->names.items[i], hashed);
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
        report(context, RULE_BINARY_PROBE_ID, 0,
               "%" PRIu64
               " probe ids are neither probes nor call sites in the probes; the first is %" PRIu64
               " of %s",
               comparer->unknown_ids, comparer->first_unknown_id,
               mark_name(comparer->first_with_unknown_id->name).text);
    }
    choose_sources(comparer);
    count_functions(comparer);
    report_outcome(comparer);
}

/* False, with a finding, if a binary's probes cannot be read. */
static bool list_objects(struct comparer *comparer)
{
    struct match *match = comparer->match;
    for (size_t n = 0; n < match->candidates.count; n++) {
        struct candidate *candidate = &match->candidates.items[n];
        const struct binary_part *part = find_binary_part(candidate, PROBE_FORMAT_NAME);
        if (part && part->fault) {
            report_unusable(match, candidate, part);
            return false;
        }
        const struct probe_indexes *indexes = part ? part->index : NULL;
        for (size_t i = 0; indexes && i < indexes->count; i++) {
            if (indexes->items[i].functions.count > 0) {
                (void)LIST_PUSH(match->context->arena, &comparer->objects,
                                (struct probed_object){candidate, &indexes->items[i]});
            }
        }
    }
    return true;
}

void match_samples(struct match *match, const struct sample_model *model)
{
    struct comparer comparer = {.match = match};
    if (!list_objects(&comparer)) {
        return;
    }
    if (comparer.objects.count == 0) {
        report(match->context, RULE_BINARY_NOT_COMPARED, 0,
               "the profile is probe-based, but the binary has no probe descriptors");
        replace_hint(match->context, RULE_BINARY_NOT_COMPARED,
                     "clang drops -fpseudo-probe-for-profiling in silence beside -fprofile-use or "
                     "-fprofile-generate: build without those. Otherwise give the binary that was "
                     "built with probes, as it was before it was stripped.");
    } else if (sample_content_of(match->context, model, &comparer.content)) {
        match->part = COMPARED_PROBES;
        compare_content(&comparer, model->tables.hashed);
    }
}
