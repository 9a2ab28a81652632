#include "lib/coverage/operands.h"

#include "codecs/base/interner.h"
#include "validators/match/counters.h"

/* One for each object, or NULL. */
static const struct coverage_sections *sections_of(const struct binary *binary)
{
    const struct programs programs = programs_of(&(struct candidate){.binary = binary});
    return programs.count > 0 ? programs.items[0].mapping : NULL;
}

bool has_coverage_mapping(const struct binary *binary)
{
    const struct coverage_sections *sections = sections_of(binary);
    for (size_t i = 0; sections && i < binary->file->objects.count; i++) {
        if (sections[i].units.count > 0) {
            return true;
        }
    }
    return false;
}

/* Having a mapping at all counts as one. */
static uint64_t count_found(struct coverage_objects objects, const struct profile_records *records)
{
    uint64_t found = 0;
    for (size_t n = 0; n < objects.count; n++) {
        const struct coverage_sections *object = &objects.items[n];
        found += found == 0 && object->units.count > 0;
        for (size_t i = 0; i < object->records.count; i++) {
            const struct coverage_record *record = &object->records.items[i];
            found += find_profile_record(records, record->name_hash, record->hash).presence ==
                     RECORD_FOUND;
        }
    }
    return found;
}

struct coverage_objects objects_to_read(const struct binary *binary,
                                        const struct profile_records *records)
{
    const struct object_file *file = binary->file;
    const struct coverage_sections *sections = sections_of(binary);
    struct coverage_objects best = {sections, file->objects.count};
    uint64_t most = 0;
    for (size_t i = 0, next = 0; sections && i < file->slices.count; i++) {
        const struct object_slice *slice = &file->slices.items[i];
        struct coverage_objects within = {&sections[next], 0};
        for (; next < file->objects.count &&
               file->objects.items[next].start - slice->start < slice->size;
             next++) {
            within.count++;
        }
        const uint64_t found = count_found(within, records);
        best = found > most ? within : best;
        keep_larger(&most, found);
    }
    return best;
}

uint64_t digest_of(const struct binary *binary)
{
    const struct coverage_sections *sections = sections_of(binary);
    uint64_t digest = 0;
    for (size_t n = 0; n < binary->file->objects.count; n++) {
        for (size_t i = 0; i < sections[n].filenames.count; i++) {
            digest = keyed_hash(digest, sections[n].filenames.items[i]);
        }
        for (size_t i = 0; i < sections[n].records.count; i++) {
            const struct coverage_record *record = &sections[n].records.items[i];
            digest = keyed_hash(key_of_pair(record->name_hash, record->hash, digest),
                                reader_bytes(record->mapping));
        }
    }
    return digest;
}

bool counts_regions(const struct checked *profile)
{
    return profile->family == &instr_family &&
           (profile->family->check.kinds(&check_of(profile)->facts) & PROFCHECK_EXPECT_COVERAGE);
}

struct profile_records records_of(const struct context *context,
                                  const struct instr_content *content)
{
    struct profile_records records = profile_records_in(context->arena, context->hash_seed);
    for (size_t i = 0; i < content->functions.count; i++) {
        const struct instr_function *function = &content->functions.items[i];
        add_profile_record(&records, name_of(content, function)->hash, function->hash,
                           function->counters);
    }
    return records;
}
