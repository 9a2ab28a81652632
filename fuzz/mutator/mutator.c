/* Tries a field at its bounds; or decodes, edits, encodes, and then sometimes damages the file. */
#include "fuzz/mutator/mutator.h"

#include "fuzz/target.h"

#include <elf.h>

enum { MAX_DUMP_SIZE = 1 << 22, USUAL_DOUBLINGS = 9 };

/* Mostly the form that the profile had. */
static struct profcheck_target random_target(struct mutant *mutant, const profcheck_result *result)
{
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    size_t count = 0;
    while (profcheck_target_at(result, count, &target)) {
        count++;
    }
    if (count > 0 && one_in(mutant, 3)) {
        profcheck_target_at(result, random_below(mutant, count), &target);
        target = with_options(target, random_below(mutant, UINT32_MAX));
    } else {
        target = (struct profcheck_target)PROFCHECK_TARGET_INIT;
    }
    target.lossy = true;
    return target;
}

static bool encode(struct mutant *mutant, profcheck_result *result, bool compressed)
{
    struct profcheck_target target = random_target(mutant, result);
    struct profcheck_output output;
    if (compressed && target.compress == PROFCHECK_NO) {
        target.compress = PROFCHECK_YES;
    }
    store_streams(!compressed);
    const bool converted = profcheck_convert(result, &target, &output);
    store_streams(false);
    return converted &&
           replace_bytes(mutant, 0, mutant->size, (struct bytes){output.data, output.size});
}

/* Empty if the file is not well formed. */
static struct mutant mutable_dump(struct mutant *mutant, profcheck_result *result)
{
    static uint8_t room[MAX_DUMP_SIZE];
    struct mutant dump = {room, 0, sizeof room, random_below(mutant, UINT64_MAX)};
    struct profcheck_output output;
    if (profcheck_dump(result, PROFCHECK_CBOR, &output)) {
        append_bytes(&dump, (struct bytes){output.data, output.size});
    }
    return dump;
}

static bool edit_and_encode(struct mutant *mutant, profcheck_result *result)
{
    struct mutant dump = mutable_dump(mutant, result);
    if (dump.size == 0) {
        return false;
    }
    do {
        edit_dump(&dump, true);
    } while (one_in(mutant, 2));
    const struct profcheck_options options = fuzz_options();
    profcheck_result *edited = profcheck_open_dump(dump.data, dump.size, &options);
    const bool encoded = encode(mutant, edited, one_in(mutant, 8));
    profcheck_free(edited);
    return encoded;
}

bool scale_up(struct mutant *mutant, unsigned doublings)
{
    struct profcheck_options options = fuzz_options();
    options.max_inflated = options.max_work = UINT64_C(2048) << doublings;
    profcheck_result *result = profcheck_check(mutant->data, mutant->size, &options);
    struct mutant dump = mutable_dump(mutant, result);
    profcheck_free(result);
    if (dump.size == 0) {
        return false;
    }
    scale_dump(&dump, UINT64_C(2) << random_below(mutant, doublings));
    result = profcheck_open_dump(dump.data, dump.size, &options);
    const bool encoded = encode(mutant, result, true);
    profcheck_free(result);
    return encoded;
}

/* Each section is as likely as any other, so that headers and tables get their share. */
static void damage(struct mutant *mutant)
{
    struct profcheck_options options = fuzz_options();
    options.describe = true;
    profcheck_result *result = profcheck_check(mutant->data, mutant->size, &options);
    size_t count = 0;
    while (profcheck_section_at(result, count)) {
        count++;
    }
    const struct profcheck_section *section =
        profcheck_section_at(result, random_below(mutant, count + 1));
    const bool is_usable = section && section->size > 0 && section->offset < mutant->size &&
                           section->size <= mutant->size - section->offset;
    const size_t offset = is_usable ? section->offset : 0;
    const size_t size = is_usable ? section->size : mutant->size;
    profcheck_free(result);

    const struct bytes file = {mutant->data, mutant->size};
    if (!bytes_contain(file, 0)) {
        damage_text(mutant);
    } else if (bytes_start_with(file, BYTES(ELFMAG)) && one_in(mutant, 3)) {
        resize_elf_section(mutant, offset);
    } else if (one_in(mutant, 5)) {
        resize_section(mutant, offset, size);
    } else {
        damage_field(mutant, offset, size);
        mend_checksums(mutant);
    }
}

bool mutate(struct mutant *mutant)
{
    if ((one_in(mutant, 3) && begin_with_field(mutant)) ||
        (one_in(mutant, 32) && scale_up(mutant, USUAL_DOUBLINGS))) {
        return true;
    }
    const struct profcheck_options options = fuzz_options();
    profcheck_result *result = profcheck_check(mutant->data, mutant->size, &options);
    const bool is_dump = cites(result, "file.cbor");
    const bool is_known = profcheck_format(result) != NULL;
    /* A file that is encoded without an edit keeps its layout. */
    const bool edited = one_in(mutant, 2) ? edit_and_encode(mutant, result)
                                          : one_in(mutant, 4) && encode(mutant, result, false);
    profcheck_free(result);
    if (is_dump) {
        edit_dump(mutant, one_in(mutant, 2));
    } else if (is_known && (!edited || one_in(mutant, 2))) {
        damage(mutant);
    }
    return is_dump || is_known;
}
