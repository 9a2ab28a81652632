#include "lib/families/instr/version_choice.h"

#include "codecs/instr/indexed/indexed.h"
#include "codecs/instr/transform/fit.h"
#include "codecs/memprof/transform/fit.h"

#include <stdio.h>

/* For an input that does not say when it was made: the first release that writes the version
 * which is read by the most releases still in use. */
enum { USUAL_LLVM = 19 };

/* No version is lowered for the sake of a release before this one. */
enum { OLDEST_LLVM_IN_USE = 12 };

/* Stands for a release that will be named later. */
enum { ANY_LLVM = 1 };

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static uint32_t indexed_version_of(unsigned release)
{
    return version_written_by(&instr_indexed_format, release);
}

static unsigned release_for(const struct feature *feature)
{
    return oldest_release(feature->readers);
}

/* The oldest release that may have made the profile. */
static unsigned oldest_maker(const struct origin *origin, const struct instr_content *content)
{
    const release_set makers = makers_of(origin, content);
    if (makers != 0) {
        return oldest_release(makers);
    }
    const release_set older =
        origin->makers & instr_memprof_section.readers & RELEASES_UNTIL(USUAL_LLVM);
    return older != 0 ? oldest_release(older) : USUAL_LLVM;
}

unsigned natural_release(const struct origin *origin, const struct combined_model *model,
                         unsigned llvm)
{
    const struct instr_content *content = &model->instr.content;
    unsigned release =
        larger(oldest_maker(origin, content), release_for(instr_newest_feature(content)));
    if (!(content->flags & FLAG_IR) && releases_include(makers_of(origin, content), llvm)) {
        release = larger(release, llvm);
    }
    if (llvm != 0 && content->binary_ids.count > 0) {
        release = larger(release, release_for(&instr_indexed_binary_ids));
    }
    if (model->has_memprof && memprof_needs_version_4(&model->memprof.content)) {
        release = larger(release, oldest_release(memprof_version_readers(FULL_MEMPROF_VERSION)));
    }
    if (model->has_memprof && !memprof_has_fields_of(&model->memprof.content, release)) {
        release = release_for(&memprof_any_schema);
    }
    return release;
}

void lower_version(struct conversion *conversion, const struct combined_model *model)
{
    struct fitting *fitting = &conversion->fitting;
    const struct instr_content *content = &model->instr.content;
    unsigned release = larger(OLDEST_LLVM_IN_USE, release_for(instr_newest_feature(content)));
    const unsigned writer = newest_release(writers_of(&instr_indexed_format, fitting->version));
    release = larger(release, last_change_to(content, writer, audience_of(conversion->target)));
    if (content->binary_ids.count > 0) {
        release = larger(release, release_for(&instr_indexed_binary_ids));
    }
    if (!model->has_memprof && indexed_version_of(release) < fitting->version) {
        fitting->version = indexed_version_of(release);
        fitting->release = newest_release(writers_of(&instr_indexed_format, fitting->version));
    }
}

static void note_need(struct version_choice *choice, const struct summing *summing,
                      const char *need, unsigned release)
{
    if (release <= choice->needed_release) {
        return;
    }
    choice->needed_release = release;
    choice->need = need;
    if (summing->input_path) {
        escape_text(choice->needy_input, sizeof choice->needy_input,
                    bytes_of_string(summing->input_path));
    } else {
        snprintf(choice->needy_input, sizeof choice->needy_input, "input %" PRIu64,
                 summing->input_number);
    }
}

/* Notes the MemProf section of an input, and gives the oldest release that reads it. */
static unsigned note_memprof(struct version_choice *choice, const struct summing *summing,
                             const struct origin *origin, const struct memprof_content *content)
{
    uint32_t version = origin->has_guest_version ? origin->guest_version : USUAL_MEMPROF_VERSION;
    version = memprof_needs_version_4(content) ? FULL_MEMPROF_VERSION : version;
    choice->has_memprof = true;
    choice->memprof_version = larger(choice->memprof_version, version);
    choice->needed_version = larger(choice->needed_version, INDEXED_MEMPROF_SINCE);
    const unsigned release = oldest_release(
        origin->has_guest_version ? origin->readers : memprof_version_readers(version));
    note_need(choice, summing, "a MemProf profile", release);
    return release;
}

/* llvm-cov takes a bitmap by the version of the file, which so must not be lowered past a change.
 */
static void note_bitmaps(struct version_choice *choice, const struct summing *summing,
                         const struct numbers_source *source)
{
    const unsigned release = last_change_to_bitmaps(source);
    if (release != 0) {
        choice->needed_version = larger(choice->needed_version, indexed_version_of(release));
        note_need(choice, summing, "MC/DC bitmaps in today's layout", release);
    }
}

static void note_source(struct version_choice *choice, struct arena *arena,
                        struct numbers_source source)
{
    for (size_t i = 0; i < choice->sources.count; i++) {
        struct numbers_source *known = &choice->sources.items[i];
        if (known->format == source.format && known->version == source.version &&
            known->makers == source.makers && known->oldest_maker == source.oldest_maker) {
            known->traits |= source.traits;
            return;
        }
    }
    (void)LIST_PUSH(arena, &choice->sources, source);
}

void survey_piece(struct input_survey *survey, const struct instr_content *piece)
{
    const struct feature *feature = instr_newest_feature(piece);
    if (!survey->newest || release_for(feature) > release_for(survey->newest)) {
        survey->newest = feature;
    }
    survey->traits |= traits_of_content(piece);
    survey->has_functions |= piece->functions.count > 0;
}

void note_input(struct version_choice *choice, const struct summing *summing,
                const struct origin *origin, const struct combined_model *model,
                struct input_survey survey)
{
    survey_piece(&survey, &model->instr.content);
    const struct feature *feature = survey.newest;
    unsigned release = release_for(feature);
    choice->needed_version = larger(choice->needed_version, indexed_version_of(release));
    note_need(choice, summing, feature->name, release);
    if (model->has_memprof) {
        release = larger(release, note_memprof(choice, summing, origin, &model->memprof.content));
    }
    choice->newest_version = larger(
        choice->newest_version, origin->format == &instr_indexed_format
                                    ? origin->version
                                    : indexed_version_of(natural_release(origin, model, ANY_LLVM)));
    /* An indexed file that holds nothing was not made for any one compiler. */
    const bool is_blank =
        origin->format == &instr_indexed_format && !model->has_memprof && !survey.has_functions;
    if (origin->version != 0 && !is_blank) {
        struct numbers_source source = source_of(origin, survey.traits);
        source.oldest_maker = larger(oldest_release(source.makers), release);
        note_bitmaps(choice, summing, &source);
        note_source(choice, summing->arena, source);
    }
}

static int compare_sources(const void *left, const void *right)
{
    const struct numbers_source *a = left;
    const struct numbers_source *b = right;
    const int order = compare_u64(a->makers, b->makers);
    return order != 0 ? order : strcmp(a->format->name, b->format->name);
}

/* `warning` gets the form's warnings. */
static struct origin form_of(const struct version_choice *choice, uint32_t version,
                             enum audience audience, struct context *warning)
{
    /* Version 1 has one function for each name. */
    version = larger(version, INDEXED_COUNTER_COUNT_SINCE);
    struct origin form = {.format = &instr_indexed_format,
                          .version = version,
                          .readers = find_version(&instr_indexed_format, version)->readers,
                          .has_guest = choice->has_memprof,
                          .has_guest_version = choice->has_memprof,
                          .guest_version = choice->memprof_version};
    if (form.has_guest && !(form.readers & memprof_version_readers(form.guest_version))) {
        form.guest_version = USUAL_MEMPROF_VERSION; /* those that read the counts know no older */
    }
    form.readers &= form.has_guest ? memprof_version_readers(form.guest_version) : ALL_RELEASES;
    warn_of_mixed_releases(warning, choice->sources.items, choice->sources.count, form.format,
                           version, audience);
    form.warnings = arena_copy(warning->kept, &warning->findings, 1, sizeof warning->findings);
    return form;
}

struct origin choose_form(struct version_choice *choice, struct context *context,
                          const struct profcheck_target *target)
{
    LIST_SORT(&choice->sources, compare_sources);
    const struct numbers_source *sources = choice->sources.items;
    unsigned oldest = PROFCHECK_NEWEST_LLVM;
    uint32_t version = choice->newest_version;
    for (size_t i = 0; i < choice->sources.count; i++) {
        const unsigned maker = oldest_maker_among(&sources[i], sources, choice->sources.count);
        const uint32_t own = sources[i].format == &instr_indexed_format ? sources[i].version
                                                                        : indexed_version_of(maker);
        oldest = maker < oldest ? maker : oldest;
        version = own < version ? own : version;
    }
    /* An input whose version was lowered tells nothing of its maker, and must not lower the rest.
     */
    const enum audience audience = audience_of(target);
    for (size_t i = 0; target->oldest_version && i < choice->sources.count; i++) {
        const unsigned change = last_change_to_source(&sources[i], audience);
        version = change != 0 ? larger(version, indexed_version_of(change)) : version;
    }
    const bool is_newer = choice->needed_release > oldest;
    version = larger(version, is_newer ? indexed_version_of(choice->needed_release)
                                       : choice->needed_version);
    struct context warning = context_fork(context);
    struct origin newest =
        form_of(choice, larger(version, choice->newest_version), audience, &warning);
    newest.makers = front_end_makers(sources, choice->sources.count);
    warning = context_fork(context);
    if (is_newer && !target->oldest_version) {
        report(
            &warning, RULE_MERGE_NEWER_READER, 0,
            "the output takes LLVM %u or later, since %s has %s; other inputs may be from LLVM %u",
            choice->needed_release, choice->needy_input, choice->need, oldest);
    }
    struct origin form = form_of(choice, version, audience, &warning);
    form.newest = arena_copy(context->kept, &newest, 1, sizeof newest);
    return form;
}
