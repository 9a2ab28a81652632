#include "fuzz/fields/survey.h"

#include "codecs/digest/name_hash.h"
#include "codecs/fields/text.h"
#include "fuzz/target.h"

#include <inttypes.h>

/* A comparison may be of a count times the size of an item. */
enum { LARGEST_ITEM = 256 };

static struct observation original;
static struct observation probed;
static struct survey survey;
static uint8_t *copy;
static struct mutant probe;

/* Checks the file, and returns its kind. */
static uint64_t observe(struct observation *observation, struct bytes file)
{
    const struct profcheck_options options = fuzz_options();
    observation->file = file;
    observation->field_count = 0;
    observation->comparison_count = 0;
    current_observation = observation;
    profcheck_result *result = profcheck_check(file.data, file.size, &options);
    current_observation = NULL;
    uint32_t version = 0;
    uint32_t memprof_version = UINT32_MAX;
    profcheck_format_version(result, &version);
    profcheck_memprof_version(result, &memprof_version);
    const char *format = profcheck_format(result);
    profcheck_free(result);
    return name_hash(bytes_of_string(format ? format : "")) + version + (memprof_version << 8);
}

/* A byte may be read as such, and also as a short number of a longer form. */
static int by_place(const void *first, const void *second)
{
    const struct field *a = first;
    const struct field *b = second;
    int order = compare_u64(a->offset, b->offset);
    order = order != 0 ? order : compare_u64(a->size, b->size);
    order = order != 0 ? order : compare_u64(b->form, a->form);
    return order != 0 ? order : compare_u64(a->compared_from, b->compared_from);
}

const struct survey *survey_file(struct bytes file)
{
    free(copy);
    copy = malloc(2 * file.size + LONGEST_FIELD);
    if (!copy) {
        abort();
    }
    probe = (struct mutant){.data = copy + file.size, .capacity = file.size + LONGEST_FIELD};
    survey = (struct survey){.file = {memcpy(copy, file.data, file.size), file.size},
                             .fields = original.fields};
    survey.kind = observe(&original, survey.file);

    struct field *fields = original.fields;
    qsort(fields, original.field_count, sizeof *fields, by_place);
    for (size_t i = 0; i < original.field_count; i++) {
        if (i == 0 || fields[i].offset != fields[i - 1].offset ||
            fields[i].size != fields[i - 1].size) {
            fields[survey.field_count++] = fields[i];
        }
    }
    return &survey;
}

/* The site is made relative, so that a run repeats wherever the program is loaded. */
size_t role_of_field(const struct field *field)
{
    const uint64_t role = (field->site - (uintptr_t)&survey) ^ survey.kind;
    return (size_t)(role * 0x9e3779b97f4a7c15 >> (64 - ROLE_BITS));
}

static uint64_t value_of(const struct field *field)
{
    struct reader stored = reader_slice(reader_over(survey.file, 0), field->offset, field->size, 1);
    uint64_t value = 0;
    switch (field->form) {
    case FORM_ULEB128:
        return read_uleb128(&stored);
    case FORM_SLEB128:
        return (uint64_t)read_sleb128(&stored);
    case FORM_DECIMAL:
        return read_number(&stored, peek_at(&stored, 1) == 'x' ? PREFIXED : DECIMAL, &value) ? value
                                                                                             : 0;
    default:
        stored.big_endian = field->form == FORM_BIG_ENDIAN;
        return read_uint(&stored, field->size);
    }
}

static size_t encode_leb128(const struct field *field, uint64_t value, uint8_t *room)
{
    const bool is_signed = field->form == FORM_SLEB128;
    const uint64_t sign = is_signed && value > INT64_MAX ? UINT64_MAX : 0;
    for (size_t size = 1;; size++) {
        const uint8_t low = value & 0x7f;
        value = value >> 7 | sign << 57;
        const bool is_last =
            size >= field->size && value == sign && (!is_signed || (low & 0x40) == (sign & 0x40));
        room[size - 1] = is_last ? low : low | 0x80;
        if (is_last) {
            return size;
        }
    }
}

static bool with_value(struct mutant *mutant, const struct field *field, uint64_t value)
{
    uint8_t room[LONGEST_FIELD];
    size_t size = field->size;
    if (field->form == FORM_DECIMAL) {
        size = (size_t)snprintf((char *)room, sizeof room, "%" PRIu64, value);
    } else if (field->form == FORM_ULEB128 || field->form == FORM_SLEB128) {
        size = encode_leb128(field, value, room);
    } else {
        store(room, value, size, field->form == FORM_BIG_ENDIAN);
    }
    return replace_bytes(mutant, 0, mutant->size, survey.file) &&
           replace_bytes(mutant, field->offset, field->size, (struct bytes){room, size});
}

static uint64_t largest_in(const struct field *field)
{
    const bool is_fixed = field->form == FORM_LITTLE_ENDIAN || field->form == FORM_BIG_ENDIAN;
    return is_fixed && field->size < 8 ? (UINT64_C(1) << 8 * field->size) - 1 : UINT64_MAX;
}

static bool add_trial(struct trials *trials, uint64_t value)
{
    bool is_new = value <= largest_in(trials->field) && value != value_of(trials->field);
    for (size_t i = 0; i < trials->count; i++) {
        is_new &= trials->values[i] != value;
    }
    if (is_new && trials->count < MAX_TRIALS) {
        trials->values[trials->count++] = value;
    }
    return is_new;
}

/* If the field moves one side of a comparison a little, this is how far it must go for the sides
 * to meet. `step` is 1 or -1. */
static bool distance_to_bound(const struct comparison *before, const struct comparison *after,
                              uint64_t step, uint64_t *distance)
{
    const size_t moved = before->operands[0] == after->operands[0] ? 1 : 0;
    const uint64_t slope = (after->operands[moved] - before->operands[moved]) * step;
    const bool falls = slope > INT64_MAX;
    const uint64_t rate = falls ? 0 - slope : slope;
    if (before->operands[!moved] != after->operands[!moved] || rate == 0 || rate > LARGEST_ITEM) {
        return false;
    }
    const uint64_t from = before->operands[moved];
    const uint64_t to = before->operands[!moved];
    const uint64_t steps = (to > from ? to - from : from - to) / rate;
    *distance = (to > from) != falls ? steps : 0 - steps;
    return true;
}

/* Checks the file again with the field one step away, and follows both checks until they part. */
static void add_bounds(struct trials *trials, uint64_t step)
{
    const struct field *field = trials->field;
    const uint64_t value = value_of(field);
    if (!with_value(&probe, field, value + step)) {
        return;
    }
    observe(&probed, (struct bytes){probe.data, probe.size});
    uintptr_t sites[4 * MAX_BOUNDS];
    size_t site_count = 0;
    for (size_t i = field->compared_from;
         i < original.comparison_count && i < probed.comparison_count &&
         original.comparisons[i].site == probed.comparisons[i].site &&
         site_count < COUNT_OF(sites) && trials->bound_count < MAX_BOUNDS;
         i++) {
        uint64_t distance = 0;
        bool is_new =
            distance_to_bound(&original.comparisons[i], &probed.comparisons[i], step, &distance);
        for (size_t n = 0; is_new && n < site_count; n++) {
            is_new = sites[n] != original.comparisons[i].site; /* a loop counts once */
        }
        if (is_new) {
            sites[site_count++] = original.comparisons[i].site;
            bool is_news = add_trial(trials, value + distance);
            is_news |= add_trial(trials, value + distance - 1);
            is_news |= add_trial(trials, value + distance + 1);
            trials->bound_count += is_news;
        }
    }
}

static void add_sibling(struct trials *trials, size_t step)
{
    const struct field *field = trials->field;
    for (size_t i = (size_t)(field - survey.fields) + step; i < survey.field_count; i += step) {
        if (survey.fields[i].site == field->site &&
            value_of(&survey.fields[i]) != value_of(field)) {
            add_trial(trials, value_of(&survey.fields[i]));
            return;
        }
    }
}

struct trials trials_for(const struct field *field)
{
    const uint64_t value = value_of(field);
    const uint64_t largest = largest_in(field);
    const uint64_t usual[] = {value + 1, value - 1, 0, largest / 2 + 1, largest - 1, largest};
    struct trials trials = {.field = field};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        add_trial(&trials, usual[i]);
    }
    add_sibling(&trials, 1);
    add_sibling(&trials, SIZE_MAX);
    return trials;
}

/* The search for bounds comes last, when the target has had the two files that it checks. If one of
 * them crashed the library here, the engine would not know which input to keep. */
bool next_trial(struct trials *trials, struct mutant *mutant)
{
    if (!trials->field) {
        return false;
    }
    if (trials->tried == trials->count && !trials->has_bounds) {
        const uint64_t value = value_of(trials->field);
        if (value < largest_in(trials->field)) {
            add_bounds(trials, 1);
        }
        if (value > 0) {
            add_bounds(trials, UINT64_MAX);
        }
        trials->has_bounds = true;
    }
    return trials->tried < trials->count &&
           with_value(mutant, trials->field, trials->values[trials->tried++]);
}
