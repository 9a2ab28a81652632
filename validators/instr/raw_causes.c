#include "validators/instr/raw_causes.h"

struct survey {
    struct context *context;
    const struct raw_profile *profile;
    const struct raw_geometry *geometry;
    struct symbol_table *names;
    struct reader records;
};

/* The bytes at some offset of the section, taken for a record of some version. */
struct guess {
    uint64_t field[RECORD_FIELD_COUNT];
    uint64_t counters_size;
    bool has_counters; /* at least one, and no more than the profile has */
};

static struct guess guess_record(const struct survey *survey, const struct raw_geometry *geometry,
                                 uint64_t offset)
{
    const uint64_t *header = survey->profile->header;
    struct guess guess;
    raw_read_fields(reader_from(survey->records, offset), geometry->record, RECORD_FIELD_COUNT,
                    guess.field);
    const uint64_t count = guess.field[geometry->counter_count_field];
    guess.has_counters = count > 0 && count <= header[HEADER_NUM_COUNTERS];
    guess.counters_size = count * raw_item_size(geometry, header, RAW_COUNTERS);
    return guess;
}

static uint64_t counters_start(const struct survey *survey, const struct guess *guess,
                               uint64_t offset)
{
    return raw_locate(survey->geometry, survey->profile->header, guess->field,
                      offset / survey->geometry->record_size, RAW_COUNTERS);
}

static bool has_sound_counters(const struct survey *survey, uint64_t offset)
{
    const struct guess guess = guess_record(survey, survey->geometry, offset);
    return guess.has_counters &&
           !reader_slice(survey->profile->sections[RAW_COUNTERS],
                         counters_start(survey, &guess, offset), guess.counters_size, 1)
                .failed;
}

/* In every version with name hashes, a record starts with one. */
static bool starts_record(const struct survey *survey, uint64_t offset)
{
    struct reader word = reader_from(survey->records, offset);
    return symbols_seek(survey->names, read_u64(&word)) != NO_INDEX && !word.failed;
}

/* The end of the section if there is none. */
static uint64_t next_record_start(const struct survey *survey, uint64_t offset)
{
    while (offset < survey->records.left && !starts_record(survey, offset)) {
        offset += 8;
    }
    return offset;
}

/* Begins the one finding that takes the place of all. */
static struct context *in_place_of_all(const struct survey *survey)
{
    findings_withdraw(&survey->context->findings);
    now_at(survey->context, 1, "records");
    return survey->context;
}

/* The runtime rounds the section up to whole records of its own size. */
static bool has_layout(const struct survey *survey, const struct raw_geometry *geometry,
                       uint64_t offset, uint64_t next)
{
    const uint64_t room = next - offset;
    const uint64_t slack = next == survey->records.left ? survey->geometry->record_size : 1;
    const struct guess guess = guess_record(survey, geometry, offset);
    /* An object's counters are near its records, and never at the very top of memory. */
    const uint64_t top = geometry->pointer_size == 8 ? UINT64_MAX : UINT32_MAX;
    const uint64_t pointer = guess.field[RECORD_COUNTER_PTR];
    const bool is_near = pointer <= INT32_MAX / 128 || pointer >= top - INT32_MAX / 128;
    const bool pointer_suits =
        geometry->has_relative_pointers
            ? is_near || geometry->record_size != survey->geometry->record_size
            : pointer < top - INT32_MAX / 128 && pointer >> 48 == 0;
    return room >= geometry->record_size && room - geometry->record_size < slack &&
           guess.has_counters && pointer_suits;
}

/* The releases whose compilers write records like this one, other than like the header's. */
static release_set other_writers(const struct survey *survey, uint64_t offset, uint64_t next)
{
    const struct version_list versions = survey->context->format.versions;
    const struct raw_geometry *own = survey->geometry;
    release_set writers = 0;
    for (size_t i = 0; i < versions.count; i++) {
        const struct raw_geometry geometry =
            raw_geometry_of(versions.items[i].number, own->pointer_size, own->big_endian);
        const bool differs = geometry.record_size != own->record_size ||
                             geometry.has_relative_pointers != own->has_relative_pointers;
        if (differs && !geometry.has_name_pointers && has_layout(survey, &geometry, offset, next)) {
            writers |= versions.items[i].readers;
        }
    }
    return writers;
}

/* Where only the kind of pointer differs, one record alone could be damage. */
static bool is_telling(const struct survey *survey, uint64_t offset, uint64_t next)
{
    const struct guess guess = guess_record(survey, survey->geometry, offset);
    const uint64_t pointer = guess.field[RECORD_COUNTER_PTR];
    const uint64_t names_address = survey->profile->header[HEADER_NAMES_DELTA];
    const uint64_t distance =
        pointer > names_address ? pointer - names_address : names_address - pointer;
    return next - offset != survey->geometry->record_size ||
           (survey->geometry->has_relative_pointers ? distance <= INT32_MAX && pointer > UINT16_MAX
                                                    : distance > INT32_MAX);
}

static bool report_mixed_objects(const struct survey *survey)
{
    enum { MOST_TRIED = 64 };
    const size_t size = survey->geometry->record_size;
    uint64_t offset = next_record_start(survey, 0);
    for (int tried = 0; offset < survey->records.left && tried < MOST_TRIED;) {
        const uint64_t next = next_record_start(survey, offset + 8);
        const bool is_sound = (next - offset) % size == 0 && has_sound_counters(survey, offset);
        const release_set writers =
            is_sound || !is_telling(survey, offset, next) ? 0 : other_writers(survey, offset, next);
        if (writers != 0) {
            struct context *context = in_place_of_all(survey);
            struct reader word = reader_from(survey->records, offset);
            now_in_function(
                context,
                survey->names->symbols.items[symbols_seek(survey->names, read_u64(&word))].name);
            report(context, RULE_INSTR_MIXED_OBJECTS, survey->records.offset + offset,
                   "the runtime is that of %s, but this record has the layout of %s",
                   release_text(context->compatibility.version_readers).text,
                   release_text(writers).text);
            return true;
        }
        tried += !is_sound;
        offset = next;
    }
    return false;
}

/* The records' counters would fill the section exactly, if only they all moved alike. */
static bool report_wrong_delta(const struct survey *survey)
{
    const size_t size = survey->geometry->record_size;
    const struct guess first = guess_record(survey, survey->geometry, 0);
    /* Counted from the middle of the range, so that nothing wraps. */
    const uint64_t origin = counters_start(survey, &first, 0) - INT64_MAX;
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    for (uint64_t offset = 0; offset < survey->records.left; offset += size) {
        const struct guess guess = guess_record(survey, survey->geometry, offset);
        const uint64_t start = counters_start(survey, &guess, offset) - origin;
        if (!guess.has_counters || !starts_record(survey, offset)) {
            return false;
        }
        lowest = start < lowest ? start : lowest;
        keep_larger(&highest, start + guess.counters_size);
    }
    const uint64_t shift = lowest + origin;
    if (survey->records.left == size || shift == 0 ||
        highest - lowest != survey->profile->sections[RAW_COUNTERS].left) {
        return false;
    }
    const uint64_t stated = survey->profile->header[HEADER_COUNTERS_DELTA];
    struct context *context = in_place_of_all(survey);
    now_at(context, 1, "header");
    report(context, RULE_INSTR_COUNTERS_DELTA,
           raw_header_offset(survey->profile, HEADER_COUNTERS_DELTA),
           "the header's CountersDelta is 0x%" PRIx64 ", but all %zu records need 0x%" PRIx64,
           stated, survey->records.left / size, stated + shift);
    return true;
}

static bool report_leading_zeros(const struct survey *survey)
{
    struct reader rest = survey->records;
    const size_t zeros = read_zeros(&rest) / 8 * 8;
    const bool is_record = guess_record(survey, survey->geometry, zeros).has_counters &&
                           (survey->names ? starts_record(survey, zeros) : rest.left > 0);
    /* One zeroed name hash is no shift. */
    if (zeros == 0 || !is_record || has_sound_counters(survey, 0)) {
        return false;
    }
    report(in_place_of_all(survey), RULE_INSTR_SHIFTED_RECORDS, survey->records.offset,
           "%zu zero bytes come before the first record", zeros);
    return true;
}

static void report_foreign_records(const struct survey *survey)
{
    const size_t size = survey->geometry->record_size;
    uint64_t count = 0;
    uint64_t first = 0;
    for (uint64_t offset = 0; offset < survey->records.left; offset += size) {
        const bool has_name = starts_record(survey, offset);
        if (has_name != has_sound_counters(survey, offset)) {
            return;
        }
        first = !has_name && count++ == 0 ? offset : first;
    }
    const uint64_t total = survey->records.left / size;
    if (count == 0 || count == total) {
        return;
    }
    struct context *context = in_place_of_all(survey);
    now_at_item(context, 1, "records", first / size);
    report(context, RULE_INSTR_FOREIGN_RECORD, survey->records.offset + first,
           "%" PRIu64 " of the %" PRIu64
           " records %s neither a known name nor counters in range; the rest are sound",
           count, total, count == 1 ? "has" : "have");
}

void report_cause_of_records(struct context *context, const struct raw_profile *profile,
                             struct symbol_table *names)
{
    const struct survey survey = {context, profile, &profile->file->geometry, names,
                                  profile->sections[RAW_RECORDS]};
    if (survey.geometry->has_name_pointers || survey.records.left == 0 ||
        report_leading_zeros(&survey) || !names) {
        return;
    }
    if (!report_wrong_delta(&survey) && !report_mixed_objects(&survey)) {
        report_foreign_records(&survey);
    }
}
