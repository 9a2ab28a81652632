/* With $PROFCHECK_MUTANTS_DIFFERED, `mutant_differed` is kept in that file, for all processes. */
#include "regress/mutants/switch.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static unsigned char in_memory[MAX_MUTANTS];
static long switched_on = -1;

unsigned char *mutant_differed = in_memory;

__attribute__((constructor)) static void read_environment(void)
{
    const char *number = getenv("PROFCHECK_MUTANT");
    const char *path = getenv("PROFCHECK_MUTANTS_DIFFERED");
    switched_on = number ? strtol(number, NULL, 10) : -1;
    if (path) {
        const int file = open(path, O_RDWR);
        mutant_differed = mmap(NULL, MAX_MUTANTS, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        if (mutant_differed == MAP_FAILED) {
            err(2, "%s", path);
        }
        close(file);
    }
}

_Bool mutant_choice(int number, _Bool sound, _Bool changed)
{
    mutant_differed[number] |= sound != changed;
    return number == switched_on ? changed : sound;
}
