/* Real MemProf profiles: re-encoded, and cut. */
#include "regress/support/support.h"

#include <stdlib.h>
#include <string.h>

static const struct profcheck_section *find_section(const profcheck_result *result,
                                                    const char *name, uint64_t from)
{
    const struct profcheck_section *section = NULL;
    for (size_t i = 0; (section = profcheck_section_at(result, i)) != NULL; i++) {
        if (section_is_named(section, name) && section->offset >= from) {
            break;
        }
    }
    return section;
}

/* The data-access strings are compressed afresh, which moves what follows them. */
static void check_same_bytes(const char *name, struct file file)
{
    enum { CONTAINER_HEADER_SIZE = 72 };

    if (is_text(file)) {
        return;
    }
    profcheck_result *result = describe(file.data, file.size);
    struct profcheck_output output;
    assert_true(profcheck_convert(result, NULL, &output));
    const struct profcheck_section *data = find_section(result, "memprof_data", 0);
    const bool has_strings = data && memmem(file.data + data->offset, data->size, "\x78\xda", 2);
    const size_t start = has_strings ? CONTAINER_HEADER_SIZE : 0;
    const size_t end = has_strings ? data->offset + 16 : file.size;
    if ((!has_strings && output.size != file.size) ||
        memcmp(output.data + start, file.data + start, end - start) != 0) {
        fail_msg("%s is encoded to other bytes", name);
    }
    profcheck_free(result);
}

static void check_cuts(const char *name, struct file file)
{
    profcheck_result *whole = describe(file.data, file.size);
    for (size_t cut = 1; cut < file.size && !is_text(file); cut++) {
        const struct profcheck_section *dump = find_section(whole, "header", cut);
        const char *expected = dump && dump->offset == cut ? "" : "file.truncated";
        const struct file part = copy_start(file, cut);
        profcheck_result *result = profcheck_check(part.data, cut, NULL);
        if (strcmp(first_rule(result), expected) != 0) {
            fail_msg("%s cut to %zu bytes gets \"%s\"", name, cut, first_rule(result));
        }
        profcheck_free(result);
        free(part.data);
    }
    profcheck_free(whole);
}

CORPUS_TEST(binary_files_encode_to_the_same_bytes, "memprof", check_same_bytes)
CORPUS_TEST(every_cut_is_called_a_cut, "memprof", check_cuts)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_files_encode_to_the_same_bytes),
        cmocka_unit_test(every_cut_is_called_a_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
