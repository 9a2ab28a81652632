#include "codecs/sample/transform/fit.h"

#include "codecs/digest/name_hash.h"
#include "codecs/fields/text.h"
#include "codecs/sample/text/text.h"

/* Where a name may stand. */
enum { AS_FUNCTION = 1, AS_FRAME = 2, AS_INLINEE = 4, AS_CALL = 8, AS_VTABLE = 16, ANYWHERE = 31 };

struct fitter {
    struct fitting *fitting;
    enum sample_target target;
    struct sample_content *content;
    unsigned flags;
    uint8_t *roles; /* by name */
};

/* For what only ExtBinary and text have a place for. */
static bool holds(const struct fitter *fitter, const struct feature *feature)
{
    return (fitter->target == TO_EXT || fitter->target == TO_TEXT) &&
           release_reads(fitter->fitting, feature);
}

static bool ext_holds(const struct fitter *fitter, const struct feature *feature)
{
    return fitter->target == TO_EXT && release_reads(fitter->fitting, feature);
}

static struct bytes shown_name(const struct fitter *fitter, size_t name)
{
    return fitter->flags & SAMPLE_HASHED_NAMES ? (struct bytes){0}
                                               : fitter->content->names.items[name];
}

static void rename_all(struct fitter *fitter, bool to_hashes)
{
    struct arena *arena = fitter->fitting->context->arena;
    struct sample_content *content = fitter->content;
    for (size_t i = 0; i < content->names.count; i++) {
        struct bytes *name = &content->names.items[i];
        if (to_hashes) {
            *name = sample_store_hash(arena, name_hash(*name));
        } else {
            struct writer digits = writer_in(arena);
            write_decimal(&digits, sample_stored_hash(*name));
            *name = writer_bytes(&digits);
        }
    }
    note_loss(fitter->fitting, to_hashes
                                   ? "names, but only their hashes"
                                   : "hashed names, which become digits that match no function");
    fitter->flags ^= SAMPLE_HASHED_NAMES;
}

/* Before the table of contexts, a context was one name, and so one hash. */
static bool holds_contexts(const struct fitter *fitter, bool were_hashed)
{
    if (fitter->content->bodies.count == 0) {
        return ext_holds(fitter, &sample_context_table); /* the rest show them only in names */
    }
    if (!(fitter->flags & SAMPLE_HASHED_NAMES) || holds(fitter, &sample_context_table)) {
        return holds(fitter, &sample_contexts);
    }
    bool are_whole = were_hashed && holds(fitter, &sample_context_flag);
    for (size_t i = 0; i < fitter->content->bodies.count; i++) {
        const struct sample_frames *context = &fitter->content->bodies.items[i].context;
        are_whole &=
            context->count == 0 || (context->count == 1 && context->items[0].location.line == 0 &&
                                    context->items[0].location.discriminator == 0);
    }
    return are_whole;
}

static bool has_frame_separator(struct bytes name)
{
    struct reader rest = reader_over(name, 0);
    return read_past(&rest, BYTES(" @ "));
}

/* A target ends at the first colon that a whole number follows. */
static bool reads_as_one_call(struct bytes name)
{
    struct reader rest = reader_over(name, 0);
    struct sample_item call;
    return parse_sample_call(&rest, &call) != NULL || rest.left == 0;
}

static unsigned roles_of(const struct fitter *fitter, struct bytes name)
{
    const bool is_text = fitter->target == TO_TEXT;
    if (bytes_contain(name, 0) || (is_text && (name.size == 0 || bytes_contain(name, '\n')))) {
        return 0;
    }
    if (!is_text && fitter->target != TO_EXT && byte_at(name, 0) == '[' &&
        !release_reads(fitter->fitting, &sample_bracketed_names)) {
        return ANYWHERE & ~(unsigned)AS_FUNCTION;
    }
    if (name.size == 0 && !release_reads(fitter->fitting, &sample_unnamed_function)) {
        return ANYWHERE & ~(unsigned)AS_FUNCTION;
    }
    if (!is_text && (fitter->target != TO_EXT || holds(fitter, &sample_context_table))) {
        return ANYWHERE;
    }
    const uint8_t first = byte_at(name, 0);
    const bool has_colon = bytes_contain(name, ':');
    unsigned roles = ANYWHERE;
    roles &= first == '[' ? ~(unsigned)AS_FUNCTION : ANYWHERE;
    roles &= first == 0 || has_colon || has_frame_separator(name) ? ~(unsigned)AS_FRAME : ANYWHERE;
    if (!is_text) {
        return roles;
    }
    const bool starts_as_other =
        (first >= '0' && first <= '9') || bytes_start_with(name, BYTES(TEXT_VTABLES));
    roles &= first == ' ' ? AS_FRAME : ANYWHERE;
    roles &= first == '#' ? ~(unsigned)AS_FUNCTION : ANYWHERE;
    roles &= starts_as_other ? ~(unsigned)AS_INLINEE : ANYWHERE;
    roles &= first == ':' || !reads_as_one_call(name) ? ~(unsigned)AS_CALL : ANYWHERE;
    return roles & (has_colon ? ~(unsigned)AS_VTABLE : ANYWHERE);
}

static bool name_fits(const struct fitter *fitter, size_t name, unsigned role)
{
    if (!(fitter->roles[name] & role)) {
        note_named_loss(
            fitter->fitting,
            "functions, inlinees and targets whose name would be read as something else",
            shown_name(fitter, name));
    }
    return (fitter->roles[name] & role) != 0;
}

static bool location_fits(const struct fitter *fitter, struct sample_location location,
                          bool is_frame)
{
    const bool is_gcov = fitter->target == TO_GCOV;
    const bool fits = !((is_gcov || is_frame) && location.line > SAMPLE_MAX_LINE) &&
                      !(is_gcov && location.discriminator > UINT16_MAX);
    note_losses(fitter->fitting, "samples at a line or discriminator above 65535", !fits);
    return fits;
}

/* The ExtBinary readers of LLVM 12 and 13 look for the last frame as it is spelled. */
static bool last_frame_fits(const struct fitter *fitter, const struct sample_frame *frame)
{
    const bool fits = fitter->target != TO_EXT || holds(fitter, &sample_context_table) ||
                      (frame->location.line | frame->location.discriminator) == 0;
    if (!fits) {
        note_named_loss(fitter->fitting, "functions whose context ends in a location",
                        shown_name(fitter, (size_t)frame->name));
    }
    return fits;
}

static bool body_fits(const struct fitter *fitter, const struct content_body *body)
{
    if (body->depth > 0 && (fitter->flags & SAMPLE_CONTEXTS) &&
        !release_reads(fitter->fitting, &sample_context_inlinees)) {
        note_named_loss(fitter->fitting, sample_context_inlinees.name,
                        shown_name(fitter, body->name));
        return false;
    }
    if (body->depth > 0) {
        return location_fits(fitter, body->location, false) &&
               name_fits(fitter, body->name, AS_INLINEE);
    }
    bool fits = (fitter->flags & SAMPLE_CONTEXTS) || name_fits(fitter, body->name, AS_FUNCTION);
    for (size_t i = 0; fits && (fitter->flags & SAMPLE_CONTEXTS) && i < body->context.count; i++) {
        const struct sample_frame *frame = &body->context.items[i];
        fits = location_fits(fitter, frame->location, true) &&
               name_fits(fitter, (size_t)frame->name, AS_FRAME) &&
               (i + 1 < body->context.count || last_frame_fits(fitter, frame));
    }
    return fits;
}

static bool row_fits(const struct fitter *fitter, const struct content_row *row)
{
    if (row->kind == SAMPLE_VTABLE && !holds(fitter, &sample_vtables)) {
        note_losses(fitter->fitting, "vtable counts", 1);
        return false;
    }
    return location_fits(fitter, row->location, false) &&
           (row->kind == SAMPLE_LINE ||
            name_fits(fitter, row->name, row->kind == SAMPLE_CALL ? AS_CALL : AS_VTABLE));
}

static void fit_metadata(const struct fitter *fitter, struct content_body *body)
{
    const bool is_ext = fitter->target == TO_EXT;
    const bool has_place = body->depth == 0 || (holds(fitter, &sample_inlinee_metadata) &&
                                                !(is_ext && (fitter->flags & SAMPLE_CONTEXTS)));
    if (!has_place || !holds(fitter, &sample_probes) ||
        (is_ext && !(fitter->flags & SAMPLE_PROBES))) {
        note_losses(fitter->fitting, "checksums", body->checksum != 0);
        body->checksum = 0;
    }
    const bool has_contexts = (fitter->flags & SAMPLE_CONTEXTS) != 0;
    if (!has_place ||
        !holds(fitter, has_contexts ? &sample_attributes : &sample_plain_attributes)) {
        note_losses(fitter->fitting, "attributes", body->attributes != 0);
        body->attributes = 0;
    }
}

/* A body takes its inlinees with it. */
static void drop_misfits(const struct fitter *fitter)
{
    struct sample_content *content = fitter->content;
    size_t bodies_kept = 0;
    size_t rows_kept = 0;
    for (size_t i = 0, row = 0, dropped_depth = NO_INDEX; i < content->bodies.count; i++) {
        struct content_body body = content->bodies.items[i];
        if (dropped_depth == NO_INDEX || body.depth <= dropped_depth) {
            dropped_depth = body_fits(fitter, &body) ? NO_INDEX : body.depth;
        }
        for (; row < content->rows.count && content->rows.items[row].body == body.position; row++) {
            if (dropped_depth == NO_INDEX && row_fits(fitter, &content->rows.items[row])) {
                content->rows.items[rows_kept++] = content->rows.items[row];
            }
        }
        if (dropped_depth == NO_INDEX) {
            fit_metadata(fitter, &body);
            content->bodies.items[bodies_kept++] = body;
        }
    }
    content->bodies.count = bodies_kept;
    content->rows.count = rows_kept;
}

/* gcov stores none: a reader adds up the lines of a body and its inlinees. */
static void check_totals(const struct fitter *fitter)
{
    const struct sample_content *content = fitter->content;
    uint64_t *sums = /* of the inlinees seen at each depth, going backwards */
        arena_alloc(fitter->fitting->context->arena, content->bodies.count + 1, sizeof *sums);
    for (size_t i = content->bodies.count, row = content->rows.count; sums && i-- > 0;) {
        const struct content_body *body = &content->bodies.items[i];
        uint64_t total = sums[body->depth + 1];
        for (; row > 0 && content->rows.items[row - 1].body == body->position; row--) {
            const struct content_row *last = &content->rows.items[row - 1];
            add_saturating(&total, last->kind == SAMPLE_LINE ? last->count : 0);
        }
        sums[body->depth + 1] = 0;
        add_saturating(&sums[body->depth], total);
        note_losses(fitter->fitting, "totals that are not the sum of their lines",
                    total != body->total);
    }
}

/* Text has no flags, but implies two by its metadata. */
static unsigned flags_held(const struct fitter *fitter)
{
    const struct sample_content *content = fitter->content;
    unsigned held = SAMPLE_HASHED_NAMES | SAMPLE_CONTEXTS;
    held |= ext_holds(fitter, &sample_partial) ? SAMPLE_PARTIAL : 0;
    held |= ext_holds(fitter, &sample_probes) && content->bodies.count > 0 ? SAMPLE_PROBES : 0;
    held |= ext_holds(fitter, &sample_pre_inlined) ? SAMPLE_PRE_INLINED : 0;
    held |= ext_holds(fitter, &sample_fs_discriminators) ? SAMPLE_FS_DISCRIMINATORS : 0;
    held &= fitter->flags;
    for (size_t i = 0; i < content->bodies.count && fitter->target == TO_TEXT; i++) {
        const struct content_body *body = &content->bodies.items[i];
        held |= body->depth == 0 && body->checksum != 0 ? SAMPLE_PROBES : 0;
        held |= body->attributes & SAMPLE_SHOULD_BE_INLINED ? SAMPLE_PRE_INLINED : 0;
    }
    return held;
}

static void fit_flags(struct fitter *fitter)
{
    static const struct {
        enum sample_flag flag;
        const char *loss;
    } marks[] = {
        {SAMPLE_PROBES, "probes, whose ids will be taken for lines"},
        {SAMPLE_PRE_INLINED, "whether the profile is pre-inlined"},
        {SAMPLE_FS_DISCRIMINATORS, "the mark of flow-sensitive discriminators"},
        {SAMPLE_PARTIAL, "the mark of a partial profile"},
    };
    const unsigned held = flags_held(fitter);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if ((held ^ fitter->flags) & marks[i].flag) {
            note_loss(fitter->fitting, marks[i].loss);
        }
    }
    fitter->flags = held;
}

static void fit_sections(const struct fitter *fitter, struct sample_model *model)
{
    model->ext.symbols.count = distinct_strings(model->ext.symbols.items, model->ext.symbols.count);
    if (fitter->target != TO_EXT) {
        note_losses(fitter->fitting, "the program's symbols", model->ext.symbols.count);
        model->ext.symbols.count = 0;
    }
    for (size_t i = 0; i < model->ext.sections.count; i++) {
        note_losses(fitter->fitting, "sections of an unknown type",
                    model->ext.sections.items[i].unknown.size > 0);
    }
}

bool sample_fit(struct fitting *fitting, enum sample_target target, bool hash_names,
                struct sample_model *model, struct sample_content *content)
{
    struct context *context = fitting->context;
    struct fitter fitter = {fitting, target, content, model->flags, NULL};
    const bool were_hashed = (model->flags & SAMPLE_HASHED_NAMES) != 0;
    const bool are_hashed = target == TO_COMPACT || (ext_holds(&fitter, &sample_hashed_names) &&
                                                     (were_hashed || hash_names));
    if (are_hashed != were_hashed) {
        rename_all(&fitter, are_hashed);
    }
    if ((fitter.flags & SAMPLE_CONTEXTS) && !holds_contexts(&fitter, were_hashed)) {
        note_loss(fitting, "calling contexts, which are added up by function");
        fitter.flags &= ~(unsigned)SAMPLE_CONTEXTS;
        const struct sample_content whole = *content;
        flatten_contexts(context, &whole, content);
    }
    fitter.roles = arena_alloc(context->arena, content->names.count, 1);
    if (!fitter.roles || context->budget->exhausted) {
        return false;
    }
    for (size_t i = 0; i < content->names.count; i++) {
        fitter.roles[i] =
            are_hashed ? ANYWHERE : (uint8_t)roles_of(&fitter, content->names.items[i]);
        content->names.items[i].size = fitter.roles[i] != 0 ? content->names.items[i].size : 0;
    }
    drop_misfits(&fitter);
    if (target == TO_GCOV) {
        check_totals(&fitter);
    }
    fit_flags(&fitter);
    fit_sections(&fitter, model);
    model->flags = fitter.flags;
    return !context->budget->exhausted;
}
