/* Stands between an engine and its target. With $PROFCHECK_MUTANT_INPUTS, it keeps the inputs on
 * which a mutant would have decided otherwise, as FOLDER/MUTANT/N. No other input can show it. */
#include "fuzz/files.h"
#include "regress/mutants/switch.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* For each mutant; past that, an even sample. */
enum { MOST_KEPT = 200 };

static void keep(const char *folder, int mutant, const uint8_t *data, size_t size)
{
    static long seen[MAX_MUTANTS];
    const long place = ++seen[mutant] <= MOST_KEPT ? seen[mutant] - 1 : random() % seen[mutant];
    if (place >= MOST_KEPT) {
        return;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%d", folder, mutant);
    mkdir(path, 0777);
    snprintf(path, sizeof path, "%s/%d/%ld", folder, mutant, place);
    save_file(path, (struct bytes){data, size});
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
int __real_LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int __wrap_LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int __wrap_LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *folder = getenv("PROFCHECK_MUTANT_INPUTS");
    if (!folder) {
        return __real_LLVMFuzzerTestOneInput(data, size);
    }
    memset(mutant_differed, 0, MAX_MUTANTS);
    const int answer = __real_LLVMFuzzerTestOneInput(data, size);
    for (int mutant = 0; mutant < MAX_MUTANTS; mutant++) {
        if (mutant_differed[mutant]) {
            keep(folder, mutant, data, size);
        }
    }
    return answer;
}
/* NOLINTEND(bugprone-reserved-identifier) */
