/* What a fresh gcov file has besides names and functions. */
#include "codecs/sample/transform/fit.h"

enum { TRAILER_SIZE = (5 + GCOV_WORKING_SET_WORDS) * GCOV_WORD };

static struct bytes summary_of(struct arena *arena, const struct sample_summary *summary)
{
    struct writer writer = writer_in(arena);
    write_u32(&writer, GCOV_TAG_SUMMARY);
    for (int field = 0; field < SAMPLE_SUMMARY_FIELD_COUNT; field++) {
        write_u64(&writer, summary->fields[field]);
    }
    write_u64(&writer, summary->cutoffs.count);
    for (size_t i = 0; i < summary->cutoffs.count; i++) {
        write_u32(&writer, (uint32_t)summary->cutoffs.items[i].share);
        write_u64(&writer, summary->cutoffs.items[i].min_count);
        write_u64(&writer, summary->cutoffs.items[i].lines);
    }
    return writer_bytes(&writer);
}

/* No modules, and a working set of zeros. */
static struct bytes blank_trailer(struct arena *arena)
{
    struct writer writer = writer_in(arena);
    write_u32(&writer, GCOV_TAG_MODULES);
    write_zeros(&writer, 2 * (uint64_t)GCOV_WORD);
    write_u32(&writer, GCOV_TAG_WORKING_SET);
    write_u32(&writer, GCOV_WORKING_SET_WORDS);
    write_zeros(&writer, (uint64_t)GCOV_WORKING_SET_WORDS * GCOV_WORD);
    return writer_bytes(&writer);
}

/* GCC takes index 0 for no name, so the table starts with an empty one. */
static void reserve_first_name(struct arena *arena, struct sample_model *model)
{
    struct sample_tables *tables = &model->tables;
    if (!LIST_PUSH(arena, &tables->names, (struct bytes){0})) {
        return;
    }
    memmove(tables->names.items + 1, tables->names.items,
            (tables->names.count - 1) * sizeof *tables->names.items);
    tables->names.items[0] = (struct bytes){0};
    for (size_t i = 0; i < model->profiles.nodes.count; i++) {
        model->profiles.nodes.items[i].name++;
    }
}

void gcov_lay_out(const struct fitting *fitting, struct bytes trailer, struct sample_model *model)
{
    struct arena *arena = fitting->context->arena;
    struct gcov_extras *extras = &model->gcov;
    reserve_first_name(arena, model);
    extras->geometry = *gcov_geometry_of(fitting->version);
    extras->counts_lengths = true;
    extras->trailer = trailer.size == TRAILER_SIZE ? trailer : blank_trailer(arena);
    if (!extras->geometry.has_sources) {
        return;
    }
    extras->summary = summary_of(arena, &model->summary);
    for (size_t i = 0; i < model->tables.names.count; i++) {
        (void)LIST_PUSH(arena, &extras->name_sources, UINT32_MAX);
    }
    while (model->timestamps.count < model->summary.fields[SAMPLE_NUM_FUNCTIONS] &&
           LIST_PUSH(arena, &model->timestamps, 0)) {
    }
}
