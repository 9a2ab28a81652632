#include "lib/check/advice.h"

#include <stdio.h>

static void extend_hint(struct context *context, struct profcheck_finding *finding,
                        const char *sentence)
{
    const size_t size = strlen(finding->hint) + 1 + strlen(sentence) + 1;
    char *hint = arena_alloc(context->kept, size, 1);
    if (hint) {
        snprintf(hint, size, "%s %s", finding->hint, sentence);
        finding->hint = hint;
    }
}

/* Whether the name has what %m becomes: a long signature, "_", and the number of a pool. */
static bool is_named_like_pool(const char *path)
{
    enum { SHORTEST_SIGNATURE = 15 };
    static const char digits[] = "0123456789";
    const char *name = strrchr(path, '/') ? strrchr(path, '/') : path;
    while (*(name += strcspn(name, digits)) != '\0') {
        const size_t length = strspn(name, digits);
        name += length;
        if (length >= SHORTEST_SIGNATURE && *name == '_' && strspn(name + 1, digits) > 0) {
            return true;
        }
    }
    return false;
}

static void advise_on_damage(const struct checked *checked, struct context *context,
                             struct profcheck_finding *finding)
{
    const char *path = checked->settings.options.path;
    const bool lacks_data = cites_rule(finding, RULE_TRUNCATED) ||
                            cites_rule(finding, RULE_ZERO_TAIL) ||
                            cites_rule(finding, RULE_ALL_ZEROS);
    if (lacks_data && path && is_named_like_pool(path)) {
        extend_hint(
            context, finding,
            "By its name this is a %m pool, so many runs may be lost with it, not one. Delete "
            "it first: no later run can add to it.");
    }
    if (checked->mend) {
        extend_hint(context, finding, "profcheck convert --salvage mends this one without loss.");
    } else if (needs_salvage(checked) &&
               checked->family->convert.salvage->has_start(context, finding)) {
        extend_hint(context, finding,
                    "profcheck convert --salvage keeps the counters of this one.");
    }
}

static bool has_version_for(const struct format *format, unsigned llvm)
{
    bool has_one = format->versions.count == 0;
    for (size_t i = 0; i < format->versions.count; i++) {
        has_one |= releases_include(format->versions.items[i].readers, llvm);
    }
    return has_one;
}

static bool can_convert_for(const struct checked *checked, unsigned llvm)
{
    bool can = has_version_for(checked->format, llvm);
    for (const struct format *const *other = checked->family->convert.fallbacks; *other; other++) {
        can |= has_version_for(*other, llvm);
    }
    return can && find_target(checked->family, bytes_of_string(checked->format->name));
}

static void advise_on_release(const struct checked *checked, struct context *context,
                              struct profcheck_finding *finding, unsigned llvm)
{
    if (check_of(checked)->compatibility.readers == 0) {
        finding->hint = "Make the file again without what the message names.";
    } else if (checked->family->check.release_advice && !cites_rule(finding, RULE_MERGE_VERSION)) {
        extend_hint(context, finding, checked->family->check.release_advice);
    }
    if (is_well_formed(checked) && can_convert_for(checked, llvm)) {
        char offer[MESSAGE_SIZE];
        snprintf(offer, sizeof offer,
                 "Or rewrite the file with profcheck convert --llvm %u, which says if anything "
                 "would be lost.",
                 llvm);
        extend_hint(context, finding, offer);
    }
}

void improve_hints(const struct checked *checked, struct context *context, unsigned llvm)
{
    const struct findings *findings = &context->findings;
    const struct profcheck_finding *cause = first_error(findings);
    for (size_t i = 0; i < findings->listed.count && !context->budget->exhausted; i++) {
        struct profcheck_finding *finding = &findings->listed.items[i]->finding;
        if (cites_rule(finding, RULE_LLVM_VERSION) || cites_rule(finding, RULE_LLVM_FEATURE) ||
            cites_rule(finding, RULE_MERGE_VERSION)) {
            advise_on_release(checked, context, finding, llvm);
        } else if (finding == cause) {
            advise_on_damage(checked, context, finding);
        }
    }
}
