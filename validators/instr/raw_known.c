#include "validators/instr/raw_known.h"

#include "codecs/base/interner.h"
#include "codecs/base/scans.h"

/* Those that are the same in every shard, byte for byte. */
static const enum raw_section fixed_sections[] = {RAW_BINARY_IDS, RAW_NAMES, RAW_VTABLE_NAMES};

/* The header without the program's load address. A check looks at the lowest bit of the names'. */
static void copy_fixed_header(const struct raw_profile *profile,
                              uint64_t header[static HEADER_FIELD_COUNT])
{
    memcpy(header, profile->header, sizeof profile->header);
    header[HEADER_NAMES_DELTA] %= 2;
    header[HEADER_COUNTERS_DELTA] *= profile->file->geometry.has_relative_pointers;
    /* A section that a program lacks is at address 0, and so at any distance from the records. */
    header[HEADER_BITMAP_DELTA] *= header[HEADER_NUM_BITMAP_BYTES] > 0;
    header[HEADER_UNIFORM_DELTA] *= header[HEADER_NUM_UNIFORM_COUNTERS] > 0;
    /* The magic reads the same in either byte order. */
    header[HEADER_MAGIC] += profile->file->geometry.big_endian;
}

static struct check_wishes wishes_of(const struct context *context)
{
    struct check_wishes wishes = {.description = context->description.wanted,
                                  .shapes = context->facts.wants_shapes};
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        wishes.ignored[rule] = is_ignored(context, rule);
    }
    return wishes;
}

bool begin_program_search(const struct context *context, struct shelf_search *search)
{
    enum { TELLING_BYTES = 64 };
    /* With a binary, or an odd size, more steps follow, and have only the memory that is left. */
    if (!context->cache || context->facts.provenance.wanted || context->input->size % 8 != 0) {
        return false;
    }
    struct context looking = context_fork_quietly(context, context->arena);
    struct raw_file file;
    struct raw_profile first;
    if (!raw_open(&looking, &file) || file.geometry.has_name_pointers ||
        !raw_next_profile(&looking, &file, &first) || !raw_find_sections(&looking, &first)) {
        return false;
    }
    uint64_t header[HEADER_FIELD_COUNT];
    copy_fixed_header(&first, header);
    uint64_t hint = keyed_hash(0, (struct bytes){(const uint8_t *)header, sizeof header});
    for (size_t i = 0; i < COUNT_OF(fixed_sections); i++) {
        hint = keyed_hash(
            hint, bytes_prefix(reader_bytes(first.sections[fixed_sections[i]]), TELLING_BYTES));
    }
    *search = shelf_search_for(context->cache, hint);
    return true;
}

static bool is_affordable(const struct budget *budget, const uint64_t cost[static RESOURCE_COUNT])
{
    bool affordable = true;
    for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
        affordable &= cost[resource] <= budget->limit[resource];
    }
    return affordable;
}

const struct known_program *next_known_program(const struct context *context,
                                               struct shelf_search *search)
{
    for (const struct known_program *program; (program = shelf_next(search)) != NULL;) {
        const struct check_wishes wishes = wishes_of(context);
        if (memcmp(&wishes, &program->wishes, sizeof wishes) == 0 &&
            is_affordable(context->budget, program->cost)) {
            return program;
        }
    }
    return NULL;
}

/* Before version 8 a record has the address of its counters, which moves with the program. */
static bool counters_moved_alike(const struct known_profile *known,
                                 const struct raw_profile *profile)
{
    const struct raw_geometry *geometry = &profile->file->geometry;
    const struct field_place *pointer = &geometry->record[RECORD_COUNTER_PTR];
    const uint64_t distance = profile->header[HEADER_COUNTERS_DELTA] - known->counters_address;
    struct reader records = profile->sections[RAW_RECORDS];
    struct reader known_records = reader_over(known->sections[RAW_RECORDS], 0);
    known_records.big_endian = geometry->big_endian;
    bool alike = true;
    while (records.left > 0) {
        alike &=
            raw_read_field(read_span(&records, geometry->record_size), pointer) ==
            raw_read_field(read_span(&known_records, geometry->record_size), pointer) + distance;
    }
    return alike;
}

const struct known_profile *match_known_profile(const struct known_program *program,
                                                const struct raw_profile *profile)
{
    if (profile->file->profile_count > program->profiles.count) {
        return NULL;
    }
    const struct known_profile *known = &program->profiles.items[profile->file->profile_count - 1];
    uint64_t header[HEADER_FIELD_COUNT];
    copy_fixed_header(profile, header);
    bool same = memcmp(header, known->header, sizeof header) == 0;
    for (size_t i = 0; same && i < COUNT_OF(fixed_sections); i++) {
        const enum raw_section section = fixed_sections[i];
        same = bytes_equal(reader_bytes(profile->sections[section]), known->sections[section]);
    }
    same = same &&
           equal_under_mask(reader_bytes(profile->sections[RAW_RECORDS]),
                            known->sections[RAW_RECORDS], program->record_mask) &&
           (profile->file->geometry.has_relative_pointers || counters_moved_alike(known, profile));
    return same ? known : NULL;
}

void take_known_totals(struct context *context, const struct known_program *program,
                       struct totals *totals)
{
    totals->functions = program->functions;
    totals->bitmap_bytes = program->bitmap_bytes;
    totals->usefulness.has_plain_function = program->has_plain_function;
    totals->usefulness.ir_only_content = program->ir_only_content;

    const size_t size = program->shape_count * sizeof *program->shapes;
    struct function_shape *shapes = size > 0 ? arena_alloc_unset(context->kept, size) : NULL;
    if (shapes) {
        context->facts.shapes.items = memcpy(shapes, program->shapes, size);
        context->facts.shapes.count = program->shape_count;
        context->facts.shapes.capacity = program->shape_count;
    }
}

static void learn_record(struct arena *arena, const struct raw_profile *profile,
                         const struct raw_record *record, struct known_profile *known)
{
    const uint64_t section = profile->sections[RAW_COUNTERS].offset;
    const struct counter_run run = {(size_t)(record->counters.offset - section),
                                    record->counters.left};
    struct counter_run *runs = known->counters.items;
    const size_t count = known->counters.count;
    if (count > 0 && runs[count - 1].start + runs[count - 1].size == run.start) {
        runs[count - 1].size += run.size;
    } else {
        (void)LIST_PUSH(arena, &known->counters, run);
    }
    if (profile->flags & FLAG_TEMPORAL) {
        (void)LIST_PUSH(arena, &known->timestamps, run.start - RAW_TIMESTAMP_SIZE);
    }
    if (raw_value_site_count(record) > 0) {
        (void)LIST_PUSH(arena, &known->records_with_values, (size_t)record->index);
    }
}

static struct bytes copy_of(struct arena *arena, struct reader section)
{
    const struct bytes bytes = reader_bytes(section);
    return (struct bytes){arena_copy(arena, bytes.data, bytes.size, 1), bytes.size};
}

static struct known_profile learn_profile(struct context *context, struct raw_profile *profile)
{
    struct known_profile known = {
        .counters_address = profile->header[HEADER_COUNTERS_DELTA],
        .sections[RAW_RECORDS] = copy_of(context->arena, profile->sections[RAW_RECORDS]),
        .has_compressed_names = has_compressed_chunk(profile->sections[RAW_NAMES])};
    copy_fixed_header(profile, known.header);
    for (size_t i = 0; i < COUNT_OF(fixed_sections); i++) {
        const enum raw_section section = fixed_sections[i];
        known.sections[section] = copy_of(context->arena, profile->sections[section]);
    }
    for (struct raw_record record; raw_next_record(context, profile, &record);) {
        learn_record(context->arena, profile, &record, &known);
    }
    return known;
}

struct lesson {
    const struct context *check;
    const struct totals *totals;
    uint64_t cost[RESOURCE_COUNT];
};

static const void *learn_program(struct arena *arena, const void *source)
{
    const struct lesson *lesson = source;
    const struct facts *facts = &lesson->check->facts;
    struct context context = context_fork_quietly(lesson->check, arena);
    context.budget = arena->budget;
    struct known_program *program = arena_alloc(arena, 1, sizeof *program);
    struct raw_file file;
    if (!program || !raw_open(&context, &file)) {
        return NULL;
    }
    *program = (struct known_program){
        .wishes = wishes_of(lesson->check),
        .record_mask = raw_steady_record_mask(arena, &file.geometry),
        .functions = lesson->totals->functions,
        .bitmap_bytes = lesson->totals->bitmap_bytes,
        .has_plain_function = lesson->totals->usefulness.has_plain_function,
        .ir_only_content = lesson->totals->usefulness.ir_only_content,
        .shapes =
            arena_copy(arena, facts->shapes.items, facts->shapes.count, sizeof *program->shapes),
        .shape_count = facts->shapes.count,
    };
    memcpy(program->cost, lesson->cost, sizeof program->cost);
    for (struct raw_profile profile;
         raw_next_profile(&context, &file, &profile) && raw_find_sections(&context, &profile);) {
        const struct known_profile known = learn_profile(&context, &profile);
        (void)LIST_PUSH(arena, &program->profiles, known);
    }
    return program;
}

/* Shards differ in the calls that they have made, for which a check keeps an address for each
 * function and a view for each site. An arena holds up to twice what it is asked for. */
static uint64_t most_memory(const struct budget *budget, const struct totals *totals)
{
    enum { SLACK = 1 << 20, PER_FUNCTION = 64, PER_SITE = 4 * sizeof(struct value_kind_view) };
    return 2 * budget->peak_memory + SLACK + PER_FUNCTION * totals->functions +
           PER_SITE * totals->value_sites;
}

void remember_program(const struct context *context, const struct shelf_search *search,
                      const struct totals *totals)
{
    struct lesson lesson = {.check = context, .totals = totals};
    memcpy(lesson.cost, context->budget->spent, sizeof lesson.cost);
    lesson.cost[RESOURCE_MEMORY] = most_memory(context->budget, totals);
    if (is_affordable(context->budget, lesson.cost)) {
        shelf_offer(search, learn_program, &lesson);
    }
}
