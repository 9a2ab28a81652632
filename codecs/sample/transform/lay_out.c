/* Builds a fresh model from a content that fits its target. */
#include "codecs/fields/text.h"
#include "codecs/llvm/cutoffs.h"
#include "codecs/sample/builder.h"
#include "codecs/sample/spelling.h"
#include "codecs/sample/transform/fit.h"

/* From this release on, a summary leaves out the inlinees that are also in a base profile. */
enum { DUPLICATED_INLINEES_LLVM = 15 };

static void summarise(struct context *context, const struct sample_content *content,
                      unsigned release, struct sample_summary *summary)
{
    uint64_t *fields = summary->fields;
    struct count_tally tally = {0};
    for (size_t i = 0, row = 0, skipped_depth = 0; i < content->bodies.count; i++) {
        const struct content_body *body = &content->bodies.items[i];
        if (skipped_depth == 0 || body->depth <= skipped_depth) {
            const bool is_duplicate = (body->attributes & SAMPLE_DUPLICATED_INTO_BASE) &&
                                      release >= DUPLICATED_INLINEES_LLVM;
            skipped_depth = is_duplicate ? body->depth : 0;
        }
        fields[SAMPLE_NUM_FUNCTIONS] += body->depth == 0;
        keep_larger(&fields[SAMPLE_MAX_FUNCTION_COUNT], body->head);
        for (; row < content->rows.count && content->rows.items[row].body == body->position;
             row++) {
            const uint64_t count = content->rows.items[row].count;
            if (skipped_depth == 0 && content->rows.items[row].kind == SAMPLE_LINE &&
                tally_add(context->arena, &tally, count)) {
                fields[SAMPLE_NUM_COUNTS]++;
                fields[SAMPLE_TOTAL_COUNT] += count;
                keep_larger(&fields[SAMPLE_MAX_COUNT], count);
            }
        }
    }
    struct cutoff_search cutoff_search = begin_cutoff_search(&tally);
    for (size_t i = 0; i < USUAL_CUTOFF_COUNT; i++) {
        search_until(&cutoff_search, share_of(fields[SAMPLE_TOTAL_COUNT], usual_cutoffs[i]));
        const struct sample_cutoff cutoff = {.share = usual_cutoffs[i],
                                             .min_count = cutoff_search.last_count,
                                             .lines = cutoff_search.taken};
        (void)LIST_PUSH(context->arena, &summary->cutoffs, cutoff);
    }
}

/* A summary counts a function once, in whatever contexts it ran. */
static void add_summary(const struct fitting *fitting, const struct sample_content *content,
                        struct sample_model *model)
{
    struct sample_content flat = *content;
    if (!(model->flags & SAMPLE_CONTEXTS) || flatten_contexts(fitting->context, content, &flat)) {
        summarise(fitting->context, &flat, fitting->release, &model->summary);
    }
}

/* What each function goes by, if it has a context. NULL if not, or if memory ran out. */
static size_t *add_keys(struct arena *arena, const struct sample_content *content, bool in_table,
                        struct sample_model *model)
{
    struct sample_tables *tables = &model->tables;
    if (!(model->flags & SAMPLE_CONTEXTS) || (tables->hashed && !in_table)) {
        return NULL;
    }
    tables->key_form = in_table ? KEY_IS_CONTEXT_INDEX : KEY_MAY_SPELL_CONTEXT;
    size_t *keys = arena_alloc(arena, content->bodies.count, sizeof *keys);
    for (size_t i = 0; keys && i < content->bodies.count; i++) {
        const struct content_body *body = &content->bodies.items[i];
        keys[i] = sample_key_count(tables);
        if (body->depth == 0 && in_table) {
            (void)LIST_PUSH(arena, &tables->contexts, body->context);
        } else if (body->depth == 0) {
            struct writer spelling = writer_in(arena);
            spell_context(&spelling, body->context, content->names.items);
            (void)LIST_PUSH(arena, &tables->names, writer_bytes(&spelling));
        }
    }
    return keys;
}

struct sample_offsets offsets_of_functions(struct arena *arena, const struct sample_model *model)
{
    struct sample_offsets offsets = {0};
    for (size_t i = 0; i < model->profiles.nodes.count; i++) {
        const struct sample_node *node = &model->profiles.nodes.items[i];
        if (node->kind == SAMPLE_FUNCTION) {
            (void)LIST_PUSH(arena, &offsets.entries, (struct sample_offset){.key = node->name});
        }
    }
    return offsets;
}

static bool has_unique_suffix(const struct sample_content *content)
{
    for (size_t i = 0; i < content->names.count; i++) {
        struct reader rest = reader_over(content->names.items[i], 0);
        if (read_past(&rest, BYTES(".__uniq."))) {
            return true;
        }
    }
    return false;
}

void sample_lay_out(struct fitting *fitting, enum sample_target target, bool hash_names,
                    struct sample_model *model)
{
    struct context *context = fitting->context;
    struct arena *arena = context->arena;
    struct sample_content content;
    if (!sample_content_of(context, model, &content)) {
        return;
    }
    model->has_unique_suffix |= !model->tables.hashed && has_unique_suffix(&content);
    if (!sample_fit(fitting, target, hash_names, model, &content)) {
        return;
    }

    const struct sample_model old = *model;
    *model = (struct sample_model){
        .version = fitting->version,
        .flags = old.flags,
        .compressed = old.compressed,
        .has_unique_suffix = old.has_unique_suffix,
        .tables.hashed = (old.flags & SAMPLE_HASHED_NAMES) != 0,
        .profiles = old.profiles, /* for its room */
        .raw.compact = target == TO_COMPACT,
        .ext.symbols = old.ext.symbols,
    };
    model->profiles.nodes.count = 0;
    for (size_t i = 0; i < content.names.count; i++) {
        (void)LIST_PUSH(arena, &model->tables.names, content.names.items[i]);
    }
    const bool has_table = target == TO_EXT && release_reads(fitting, &sample_context_table);
    const size_t *keys = add_keys(arena, &content, has_table, model);
    struct builder builder;
    emit_content(context, &content, keys, target == TO_TEXT ? &model->flags : NULL,
                 sink_into(context, model, &model->profiles, &builder));
    if (target != TO_TEXT) {
        add_summary(fitting, &content, model);
    }
    if (target == TO_EXT) {
        ext_lay_out(fitting, &content, keys, model);
    } else if (target == TO_GCOV) {
        gcov_lay_out(fitting, old.gcov.trailer, model);
    } else if (target == TO_COMPACT) {
        model->raw.offsets = offsets_of_functions(arena, model);
    }
}
