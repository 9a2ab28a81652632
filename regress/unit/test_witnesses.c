/* Each file of regress/witnesses lies at some bound of the code, and is named after the hash of
 * all that the library says of it. So any change to that shows here; see docs/testing.md. */
#include "codecs/digest/name_hash.h"
#include "regress/support/support.h"
#include "regress/support/transcript.h"

#include <stdio.h>
#include <stdlib.h>

static size_t changed;

static void compare(const char *path, struct file file)
{
    const struct transcribed transcript = transcribe(file.data, file.size);
    char name[64];
    snprintf(name, sizeof name, WITNESS_NAME, name_hash((struct bytes){file.data, file.size}),
             name_hash((struct bytes){transcript.text, transcript.size}));
    if (!strstr(path, name)) {
        printf("%s is now %s\n", path, name);
        if (changed++ == 0) {
            fwrite(transcript.text, 1, transcript.size, stdout);
        }
    }
}

static void the_library_says_what_it_did(void **state)
{
    (void)state;
    for_each_file(SOURCE_DIR "/regress/witnesses/*", compare);
    assert_int_equal(changed, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_library_says_what_it_did)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
