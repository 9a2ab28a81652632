#include "lib/families/instr/release_changes.h"

#include "codecs/instr/indexed/tally.h"

enum { SHORT_HASHES_LLVM = 22 };

/* What in a profile a change can affect. */
enum {
    FRONT_END = 1 << 0,
    BITMAPS = 1 << 1,
    PSEUDO_COUNTS = 1 << 2,
    FILE_PREFIXES = 1 << 3,    /* "file;name" */
    LONG_HASHES = 1 << 4,      /* which clang has cut to 60 bits since 22 */
    DIGEST_HASHES = 1 << 5,    /* not the plain list of statements that a small function has */
    OLD_FILE_PREFIXES = 1 << 6 /* "file:name" */
};

#define MISMATCH ", so -fprofile-instr-use may take functions for out of date"

static const struct {
    unsigned release;
    unsigned affects;
    const char *change;
} changes[] = {
    {6, FRONT_END, "changed the front-end hash" MISMATCH},
    {11, FRONT_END, "changed the front-end hash" MISMATCH},
    {12, FRONT_END, "added front-end counters for && and ||, so those after them will not match"},
    {16, PSEUDO_COUNTS, "made first counters from 2^64-2 up into marks for warm and hot"},
    {19, BITMAPS, "changed what the bits of an MC/DC bitmap stand for"},
    {SHORT_HASHES_LLVM, FRONT_END, "changed the front-end hash" MISMATCH},
};

/* Whether a front-end hash lists up to ten kinds of statement, in six bits each. With more, it is
 * their MD5, of which one in 1400 looks like such a list. */
static bool is_statement_list(uint64_t hash)
{
    enum { KIND_BITS = 6, LAST_KIND = 31 };
    bool is_list = hash >> 60 == 0;
    for (; is_list && hash != 0; hash >>= KIND_BITS) {
        const uint64_t kind = hash % (1 << KIND_BITS);
        is_list = kind >= 1 && kind <= LAST_KIND;
    }
    return is_list;
}

static unsigned traits_of_functions(const struct instr_content *content)
{
    const bool is_front_end = !(content->flags & FLAG_IR);
    unsigned traits = is_front_end && content->detached.count > 0 ? FRONT_END : 0;
    for (size_t i = 0; i < content->functions.count; i++) {
        const struct instr_function *function = &content->functions.items[i];

        traits |= function->bitmap.size > 0 ? BITMAPS : 0;
        traits |= function->counters.items[0] >= SMALLEST_PSEUDO_COUNT ? PSEUDO_COUNTS : 0;
        if (is_front_end) {
            traits |= FRONT_END | (function->hash >> 60 != 0 ? LONG_HASHES : 0) |
                      (is_statement_list(function->hash) ? 0 : DIGEST_HASHES);
        }
    }
    return traits;
}

static unsigned traits_of_names(const struct instr_content *content)
{
    unsigned traits = 0;
    for (size_t i = 0; i < content->names.symbols.count && (content->flags & FLAG_IR); i++) {
        const struct bytes name = content->names.symbols.items[i].name;
        traits |= bytes_contain(name, ';') ? FILE_PREFIXES : 0;
        /* A method of Objective-C has colons too. */
        traits |= bytes_contain(name, ':') && !bytes_contain(name, '[') ? OLD_FILE_PREFIXES : 0;
    }
    return traits;
}

static release_set makers_with(const struct origin *origin, unsigned traits)
{
    const release_set stated =
        origin->version != 0 ? writers_of(origin->format, origin->version) : 0;
    /* One raw version spans the last change of the hash, but the hashes tell. If all are small,
     * both ways give the same. */
    const bool are_cut = (traits & (LONG_HASHES | DIGEST_HASHES)) == DIGEST_HASHES;
    const release_set likely =
        are_cut ? RELEASES_SINCE(SHORT_HASHES_LLVM) : RELEASES_UNTIL(SHORT_HASHES_LLVM - 1);
    return stated & likely ? stated & likely : stated;
}

release_set makers_of(const struct origin *origin, const struct instr_content *content)
{
    return makers_with(origin, traits_of_functions(content));
}

static unsigned traits_for(enum audience audience, unsigned traits)
{
    return audience == FOR_LLVM_COV ? traits & ~(unsigned)FRONT_END : traits;
}

static unsigned last_change(unsigned traits, unsigned release)
{
    unsigned last = 0;
    for (size_t i = 0; i < COUNT_OF(changes) && changes[i].release <= release; i++) {
        last = traits & changes[i].affects ? changes[i].release : last;
    }
    return last;
}

unsigned last_change_to(const struct instr_content *content, unsigned release,
                        enum audience audience)
{
    const unsigned last = last_change(traits_for(audience, traits_of_functions(content)), release);
    const bool is_renamed =
        last < SEMICOLON_LLVM && release >= SEMICOLON_LLVM && has_file_prefixes(content);
    return is_renamed ? SEMICOLON_LLVM : last;
}

unsigned last_change_to_source(const struct numbers_source *source, enum audience audience)
{
    return last_change(traits_for(audience, source->traits), source->oldest_maker);
}

unsigned last_change_to_bitmaps(const struct numbers_source *source)
{
    return last_change(source->traits & BITMAPS, source->oldest_maker);
}

static bool spans(release_set before, release_set after, unsigned release)
{
    return (before & RELEASES_UNTIL(release - 1)) && (after & RELEASES_SINCE(release));
}

unsigned traits_of_content(const struct instr_content *content)
{
    return traits_of_functions(content) | traits_of_names(content);
}

struct numbers_source source_of(const struct origin *origin, unsigned traits)
{
    return (struct numbers_source){origin->format, origin->version, makers_with(origin, traits),
                                   traits, 0};
}

release_set front_end_makers(const struct numbers_source *sources, size_t count)
{
    release_set makers = count > 0 ? ALL_RELEASES : 0;
    for (size_t i = 0; i < count; i++) {
        makers &= sources[i].traits & FRONT_END ? sources[i].makers : 0;
    }
    return makers;
}

unsigned oldest_maker_among(const struct numbers_source *source,
                            const struct numbers_source *sources, size_t count)
{
    for (const struct numbers_source *other = sources; other < sources + count; other++) {
        if (!(source->traits & DIGEST_HASHES) && other->format == source->format &&
            other->version == source->version && !(other->makers & source->makers) &&
            other->oldest_maker > source->oldest_maker) {
            return oldest_release(other->makers);
        }
    }
    return source->oldest_maker;
}

static void warn_of_changes(struct context *context, const struct numbers_source *source,
                            const struct format *format, uint32_t version, release_set to)
{
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        const unsigned release = changes[i].release;
        if ((source->traits & changes[i].affects) &&
            (spans(source->makers, to, release) || spans(to, source->makers, release))) {
            report(context, RULE_CONVERT_MEANING, 0,
                   "between %s version %u and %s version %u, LLVM %u %s", source->format->name,
                   source->version, format->name, version, release, changes[i].change);
        }
    }
}

void warn_of_mixed_releases(struct context *context, const struct numbers_source *sources,
                            size_t count, const struct format *format, uint32_t version,
                            enum audience audience)
{
    const release_set to = writers_of(format, version);
    unsigned prefixes = 0;
    for (size_t i = 0; i < count; i++) {
        struct numbers_source source = sources[i];
        source.traits = traits_for(audience, source.traits);
        /* Small hashes do not tell the releases of one version apart, and mean the same to all. */
        if (!(source.traits & DIGEST_HASHES) && (writers_of(source.format, source.version) & to)) {
            source.makers = to;
        }
        warn_of_changes(context, &source, format, version, to);
        prefixes |= source.traits &
                    (sources[i].makers & RELEASES_SINCE(SEMICOLON_LLVM) ? FILE_PREFIXES
                                                                        : OLD_FILE_PREFIXES);
    }
    if (prefixes == (FILE_PREFIXES | OLD_FILE_PREFIXES)) {
        report(
            context, RULE_CONVERT_MEANING, 0,
            "LLVM %d renamed local functions from \"file:name\" to \"file;name\"; the inputs have both, and their counts stay apart",
            SEMICOLON_LLVM);
    }
}

bool has_file_prefixes(const struct instr_content *content)
{
    return (traits_of_names(content) & FILE_PREFIXES) != 0;
}

void warn_of_changed_meaning(const struct conversion *conversion, const struct instr_model *model,
                             enum labelling labelling)
{
    struct context *context = conversion->context;
    const struct instr_content *content = &model->content;
    if (context->budget->exhausted) {
        return;
    }
    const struct origin *origin = conversion->origin;
    const struct format *format = conversion->format;
    const uint32_t version = conversion->fitting.version;
    const unsigned llvm = conversion->target->llvm;
    if (llvm != 0 && llvm < SEMICOLON_LLVM && has_file_prefixes(content)) {
        report(context, RULE_CONVERT_MEANING, 0,
               "LLVM %d names a local function \"file;name\", and LLVM %u will not find those",
               SEMICOLON_LLVM, llvm);
    }
    if (origin->version == 0 || version == 0 ||
        (format == origin->format && version == origin->version)) {
        return;
    }
    if (content->detached.count > 0 && !model->layout.from_debug_info) {
        report(context, RULE_CONVERT_MEANING, 0,
               "the records that stayed in the binary still have the layout of version %u",
               origin->version);
    }

    const unsigned traits = traits_of_functions(content);
    const release_set makers = makers_with(origin, traits);
    const release_set from = releases_include(makers, llvm) ? RELEASES(llvm, llvm) : makers;
    const struct numbers_source source = {origin->format, origin->version, from,
                                          traits_for(audience_of(conversion->target), traits), 0};
    release_set to = writers_of(format, version);
    if (labelling == LABELLED_BY_MERGE) {
        to &= llvm != 0 ? conversion->allowed : (to & from ? from : ALL_RELEASES);
    }
    warn_of_changes(context, &source, format, version, to);
}
