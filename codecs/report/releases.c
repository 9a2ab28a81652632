#include "codecs/report/releases.h"

#include "codecs/report/context.h"

#include <stdio.h>

static void require_releases(struct context *context, release_set releases, uint64_t offset,
                             const char *feature)
{
    struct compatibility *state = &context->compatibility;
    const release_set lost = state->readers & ~releases;
    if (lost == 0) {
        return;
    }
    state->readers &= releases;
    state->against_all = (struct requirement){feature, releases, offset};
    if (releases_include(lost, state->wanted)) {
        state->against_wanted = state->against_all;
    }
}

bool accept_version(struct context *context, uint32_t version, uint64_t offset)
{
    const struct version_list *known = &context->format.versions;
    context->compatibility.has_version = true;
    context->compatibility.version = version;
    context->compatibility.version_at = offset;
    for (size_t i = 0; i < known->count; i++) {
        if (known->items[i].number == version) {
            context->compatibility.version_readers = known->items[i].readers;
            if (known->items[i].readers == 0) {
                read_by_no_llvm(context, "this version, which is for GCC");
            }
            require_releases(context, known->items[i].readers, offset, NULL);
            return true;
        }
    }

    const uint32_t newest = known->items[known->count - 1].number;
    if (version == 0) {
        report(context, RULE_VERSION_ZERO, offset, "the version is 0; expected %u to %u",
               known->items[0].number, newest);
    } else if (version > newest) {
        report(context, RULE_VERSION_NEWER, offset,
               "%s version %u is newer than version %u, the newest known (LLVM %d)",
               context->format.name, version, newest, PROFCHECK_NEWEST_LLVM);
    } else {
        report(context, RULE_VERSION_UNRELEASED, offset, "no LLVM release has %s version %u",
               context->format.name, version);
    }
    return false;
}

void require_feature(struct context *context, const struct feature *feature, uint64_t offset)
{
    require_releases(context, feature->readers, offset, feature->name);
}

void read_by_no_llvm(struct context *context, const char *feature)
{
    context->compatibility.readers = 0;
    context->compatibility.unreadable_feature = feature;
}

struct release_text release_text(release_set releases)
{
    struct release_text result = {"LLVM"};
    for (const char *joint = " "; releases != 0; joint = " or ") {
        const unsigned first = oldest_release(releases);
        const unsigned last = first + oldest_release(~(releases >> first)) - 1;
        const size_t length = strlen(result.text);
        snprintf(result.text + length, sizeof result.text - length,
                 first == last ? "%s%u" : "%s%u to %u", joint, first, last);
        releases &= ~RELEASES(first, last);
    }
    return result;
}

void report_incompatibility(struct context *context)
{
    const struct compatibility *state = &context->compatibility;
    if (state->unreadable_feature) {
        if (state->wanted != 0) {
            report(context, RULE_LLVM_VERSION, 0, "no LLVM release reads %s",
                   state->unreadable_feature);
        }
        return;
    }
    if (state->readers == 0) {
        report(context, RULE_LLVM_NO_READER, state->against_all.offset,
               "it takes %s to read %s, but the rest of the file needs another release",
               release_text(state->against_all.releases).text, state->against_all.feature);
        return;
    }
    if (state->wanted == 0 || releases_include(state->readers, state->wanted)) {
        return;
    }

    const struct requirement *cause = &state->against_wanted;
    const struct release_text readers = release_text(state->readers);
    if (cause->releases == 0) {
        report(context, RULE_LLVM_VERSION, 0, "LLVM %u is not a known release; use %s",
               state->wanted, readers.text);
    } else if (cause->feature) {
        report(context, RULE_LLVM_FEATURE, cause->offset, "LLVM %u cannot read %s; use %s",
               state->wanted, cause->feature, readers.text);
    } else {
        report(context, RULE_LLVM_VERSION, cause->offset,
               "LLVM %u cannot read %s version %u; use %s", state->wanted, context->format.name,
               state->version, readers.text);
    }
}
