/* The merge of instrumentation counts and of MemProf, which an indexed file may hold together. */
#include "codecs/memprof/sum/sum.h"
#include "codecs/instr/sum/shards.h"
#include "codecs/memprof/transform/fit.h"
#include "lib/families/instr/combined.h"
#include "lib/families/instr/release_changes.h"

struct combined_sum {
    struct instr_sum counts;
    struct known_programs programs;
    bool has_memprof;
    struct memprof_sum memprof;
    uint32_t version;         /* the newest that an input has, or would be converted to */
    uint32_t memprof_version; /* likewise */
    LIST(struct numbers_source) sources;
};

static void init(void *erased, struct summing *summing)
{
    struct combined_sum *sum = erased;
    instr_sum_init(&sum->counts, summing);
    memprof_sum_init(&sum->memprof, summing);
}

static void note_source(struct combined_sum *sum, struct numbers_source source)
{
    for (size_t i = 0; i < sum->sources.count; i++) {
        struct numbers_source *known = &sum->sources.items[i];
        if (known->format == source.format && known->version == source.version &&
            known->makers == source.makers) {
            known->traits |= source.traits;
            return;
        }
    }
    (void)LIST_PUSH(sum->counts.summing->arena, &sum->sources, source);
}

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static void note_form(struct combined_sum *sum, const struct origin *origin,
                      const struct combined_model *model)
{
    sum->version = larger(sum->version, origin->format == &instr_indexed_format
                                            ? origin->version
                                            : version_written_by(&instr_indexed_format,
                                                                 natural_release(origin, model)));
    if (model->has_memprof) {
        sum->memprof_version =
            larger(sum->memprof_version,
                   origin->has_guest_version ? origin->guest_version : USUAL_MEMPROF_VERSION);
        if (memprof_needs_version_4(&model->memprof.content)) {
            sum->memprof_version = FULL_MEMPROF_VERSION;
        }
    }
    if (origin->version != 0) {
        note_source(sum, source_of(origin, &model->instr.content));
    }
}

static bool add(void *erased, struct context *context, const struct origin *origin, uint64_t weight)
{
    struct combined_sum *sum = erased;
    const struct combined_codec *codec = origin->format->codec;
    struct context loading = context_fork_quietly(context, context->arena);
    if (codec->is_raw && add_known_shard(&sum->programs, &sum->counts, &loading, weight)) {
        return true;
    }
    struct combined_model model = {0};
    struct instr_content *content = &model.instr.content;
    size_t *places = combined_load(&loading, origin->format, &model)
                         ? arena_alloc(context->arena, content->functions.count, sizeof *places)
                         : NULL;
    if (!places || context->budget->exhausted ||
        !instr_sum_can_take(&sum->counts, context, content)) {
        return false;
    }
    /* As in LLVM, the traces of a merged file keep the weights that they have. */
    for (size_t i = 0; codec->is_raw && i < content->traces.count; i++) {
        content->traces.items[i].weight = weight;
    }
    note_form(sum, origin, &model);
    instr_sum_add(&sum->counts, content, weight, places);
    if (model.has_memprof) {
        sum->has_memprof = true;
        memprof_sum_add(&sum->memprof, &model.memprof.content, weight);
    }
    if (codec->is_raw && !sum->counts.summing->arena->budget->exhausted) {
        /* The file is in by now, so a failure here must not count against it. */
        struct budget own = budget_unlimited();
        loading.budget = &own;
        remember_programs(&sum->programs, &sum->counts, &loading, places);
    }
    return true;
}

static int compare_sources(const void *left, const void *right)
{
    const struct numbers_source *a = left;
    const struct numbers_source *b = right;
    const int order = compare_u64(a->makers, b->makers);
    return order != 0 ? order : strcmp(a->format->name, b->format->name);
}

static struct origin finish(void *erased, struct context *context)
{
    struct combined_sum *sum = erased;
    const struct format *format = &instr_indexed_format;
    /* Version 1 has one function for each name. */
    uint32_t version = larger(sum->version, INDEXED_COUNTER_COUNT_SINCE);
    const release_set guest_readers =
        sum->has_memprof ? memprof_version_readers(sum->memprof_version) : ALL_RELEASES;
    if (!(find_version(format, version)->readers & guest_readers)) {
        sum->memprof_version = USUAL_MEMPROF_VERSION; /* those that read the counts know no older */
    }
    LIST_SORT(&sum->sources, compare_sources);
    warn_of_mixed_releases(context, sum->sources.items, sum->sources.count, format, version);
    return (struct origin){
        .format = format,
        .version = version,
        .readers =
            find_version(format, version)->readers &
            (sum->has_memprof ? memprof_version_readers(sum->memprof_version) : ALL_RELEASES),
        .has_guest = sum->has_memprof,
        .has_guest_version = sum->has_memprof,
        .guest_version = sum->memprof_version,
    };
}

static bool load(const void *erased_sum, struct context *context, void *erased_model)
{
    const struct combined_sum *sum = erased_sum;
    struct combined_model *model = erased_model;
    combined_init(context, model);
    model->has_memprof = sum->has_memprof;
    if (!instr_sum_load(&sum->counts, context, &model->instr.content)) {
        return false;
    }
    model->instr.content.flags |= sum->has_memprof ? FLAG_MEMPROF : 0;
    return !sum->has_memprof || memprof_sum_load(&sum->memprof, &model->memprof.content);
}

const struct sum_ops combined_sum_ops = {sizeof(struct combined_sum), init, add, finish, load};
