/* The merge of instrumentation counts and of MemProf, which an indexed file may hold together. */
#include "codecs/memprof/sum/sum.h"
#include "codecs/instr/sum/shards.h"
#include "lib/families/coverage/shares.h"
#include "lib/families/instr/version_choice.h"
#include "validators/memprof/schema.h"

struct combined_sum {
    struct instr_sum counts;
    struct summed_programs programs;
    struct memprof_sum memprof;
    struct version_choice choice;
    struct shared_sums shares;
};

void combined_report_shape(struct context *context, const void *model,
                           const struct function_shape *own, const struct function_shape *usual)
{
    const struct symbol_table *names = &((const struct combined_model *)model)->instr.content.names;
    const size_t index = symbols_find(names, own->name_hash);
    const struct marked_name name =
        mark_name(index != NO_INDEX ? names->symbols.items[index].name : (struct bytes){0});
    if (is_schema_shape(own)) {
        report(context, RULE_MERGE_KIND, 0,
               "the file has %s of the MemProf fields that clang uses than the majority",
               usual->counters & ~own->counters ? "fewer" : "more");
    } else if (own->counters != usual->counters || own->bitmap_size != usual->bitmap_size) {
        report(
            context, RULE_MERGE_SHAPE, 0,
            "function %s has %u counters and %u bytes of MC/DC bitmap here, but %u and %u in the majority",
            name.text, own->counters, own->bitmap_size, usual->counters, usual->bitmap_size);
    } else if (own->is_marked != usual->is_marked) {
        static const char *const words[] = {"counts", "only a mark for warm or hot"};
        report(context, RULE_MERGE_SHAPE, 0, "function %s has %s here, but %s in the majority",
               name.text, words[own->is_marked], words[usual->is_marked]);
    } else {
        report(context, RULE_MERGE_SHAPE, 0,
               "function %s has %u value sites here, but %u%s in the majority", name.text,
               own->value_sites, usual->value_sites,
               own->value_sites == usual->value_sites ? " of other kinds" : "");
    }
}

static void init(void *erased, struct summing *summing)
{
    struct combined_sum *sum = erased;
    instr_sum_init(&sum->counts, summing);
    memprof_sum_init(&sum->memprof, summing);
    sum->shares = shared_sums_beside(summing);
}

/* False, with a finding, if the model holds what the reader of the sum does not know. */
static bool expect_writable(const struct summing *summing, struct context *context,
                            const struct origin *origin, const struct combined_model *model)
{
    struct version_choice alone = {0};
    if (summing->reader != 0) {
        note_input(&alone, &(struct summing){.arena = context->arena}, origin, model,
                   (struct input_survey){0});
    }
    if (alone.needed_release > summing->reader) {
        report(context, RULE_CONVERT_UNREPRESENTABLE, 0,
               "the file has %s, which LLVM %u does not know; LLVM %u does", alone.need,
               summing->reader, alone.needed_release);
        return false;
    }
    return !context->budget->exhausted;
}

/* Drops what has another shape than in most inputs. */
static void drop_outvoted(struct summing *summing, struct combined_model *model)
{
    struct instr_content *content = &model->instr.content;
    size_t kept = 0;
    for (size_t i = 0; i < content->functions.count; i++) {
        const struct instr_function *function = &content->functions.items[i];
        const struct hashed_name *name = name_of(content, function);
        if (is_outvoted(summing, name->hash, function->hash)) {
            note_left_out(summing, "records of a function that has another shape in other inputs",
                          name->name);
        } else {
            content->functions.items[kept++] = *function;
        }
    }
    content->functions.count = kept;
    if (is_outvoted(summing, SCHEMA_NAME_HASH, SCHEMA_HASH)) {
        note_left_out(summing, "MemProf profiles with other fields than most inputs have",
                      (struct bytes){0});
        model->has_memprof = false;
    }
}

/* An indexed file on its way into the sum. */
struct pieces {
    struct instr_sum *sum;
    uint64_t weight;
    struct input_survey survey;
};

static void add_piece(void *state, const struct instr_content *piece)
{
    struct pieces *pieces = state;
    survey_piece(&pieces->survey, piece);
    instr_sum_add_piece(pieces->sum, piece, pieces->weight);
}

/* Whether nothing that is still to be seen of the file can keep any of it out of the sum. */
static bool is_sure_to_be_added(const struct summing *summing, const struct origin *origin)
{
    return !origin->has_guest && !summing->outvoted &&
           (summing->reader == 0 || releases_include(origin->readers, summing->reader));
}

static bool add_to_total(struct combined_sum *sum, struct context *context,
                         const struct origin *origin, uint64_t weight)
{
    const struct combined_codec *codec = origin->format->codec;
    struct context loading = context_fork_quietly(context, context->arena);
    if (codec->is_raw && add_known_shard(&sum->programs, &sum->counts, &loading, weight)) {
        return true;
    }
    loading.skips_layout = true;
    struct pieces pieces = {&sum->counts, weight, {0}};
    const struct function_spill spill = {add_piece, &pieces};
    struct combined_model model = {
        .instr = {.spill = is_sure_to_be_added(sum->counts.summing, origin) ? &spill : NULL,
                  .borrows_counters = true}};
    struct instr_content *content = &model.instr.content;
    size_t *places = combined_load(&loading, origin->format, &model)
                         ? arena_alloc(context->arena, content->functions.count, sizeof *places)
                         : NULL;
    if (!places || !expect_writable(sum->counts.summing, context, origin, &model) ||
        (model.has_memprof && !memprof_sum_can_take(context, &model.memprof.content))) {
        /* If some of it is in, the limit that it has reached is the sum's. */
        if (pieces.survey.has_functions) {
            budget_exhaust_like(sum->counts.summing->arena->budget, context->budget);
        }
        return false;
    }
    /* As in LLVM, the traces of a merged file keep the weights that they have. */
    for (size_t i = 0; codec->is_raw && i < content->traces.count; i++) {
        content->traces.items[i].weight = weight;
    }
    const bool is_whole = !sum->counts.summing->outvoted;
    if (!is_whole) {
        drop_outvoted(sum->counts.summing, &model);
    }
    note_input(&sum->choice, sum->counts.summing, origin, &model, pieces.survey);
    instr_sum_add(&sum->counts, content, weight, places);
    if (model.has_memprof) {
        memprof_sum_add(&sum->memprof, &model.memprof.content, weight);
    }
    if (codec->is_raw && is_whole && !sum->counts.summing->arena->budget->exhausted) {
        /* The file is in by now, so a failure here must not count against it. */
        struct budget own = budget_unlimited();
        loading.budget = &own;
        remember_programs(&sum->programs, &sum->counts, &loading, places);
    }
    return true;
}

static bool add(void *erased, struct context *context, const struct origin *origin, uint64_t weight)
{
    struct combined_sum *sum = erased;
    const bool is_added = add_to_total(sum, context, origin, weight);
    if (is_added) {
        add_to_shares(&sum->shares, context, origin, weight);
    }
    return is_added;
}

const struct shared_sums *shares_of_sum(const void *sum)
{
    return &((const struct combined_sum *)sum)->shares;
}

static struct origin finish(void *erased, struct context *context)
{
    struct combined_sum *sum = erased;
    return choose_form(&sum->choice, context, sum->counts.summing->target);
}

static bool load(const void *erased_sum, struct context *context, void *erased_model)
{
    const struct combined_sum *sum = erased_sum;
    struct combined_model *model = erased_model;
    combined_init(context, model);
    model->has_memprof = sum->choice.has_memprof;
    if (!instr_sum_load(&sum->counts, context, &model->instr.content)) {
        return false;
    }
    model->instr.content.flags |= sum->choice.has_memprof ? FLAG_MEMPROF : 0;
    return !sum->choice.has_memprof || memprof_sum_load(&sum->memprof, &model->memprof.content);
}

const struct sum_ops combined_sum_ops = {sizeof(struct combined_sum), init, add, finish, load};
