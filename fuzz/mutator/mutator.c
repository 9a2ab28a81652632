/* Decodes, edits, encodes, and then sometimes damages one field. */
#include "fuzz/mutator/mutator.h"

#include "fuzz/target.h"

#include <elf.h>

static bool reencode(struct mutant *mutant, profcheck_result *result)
{
    struct profcheck_output output;
    store_streams(!one_in(mutant, 4));
    const bool converted = profcheck_convert(result, NULL, &output);
    store_streams(false);
    return converted && splice(mutant, 0, mutant->size, (struct bytes){output.data, output.size});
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
        resize_section(mutant, offset);
    } else {
        damage_field(mutant, offset, size);
        mend_checksums(mutant);
    }
}

bool mutate(struct mutant *mutant)
{
    const struct profcheck_options options = fuzz_options();
    profcheck_result *result = profcheck_check(mutant->data, mutant->size, &options);
    const bool is_known = profcheck_format(result) != NULL;
    const bool edited = one_in(mutant, 8) && reencode(mutant, result);
    profcheck_free(result);
    if (is_known && (!edited || one_in(mutant, 2))) {
        damage(mutant);
    }
    return is_known;
}
