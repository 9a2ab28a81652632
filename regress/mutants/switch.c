/* With $PROFCHECK_MUTANTS_DIFFERED, `mutant_differed` is kept in that file, for all processes. */
#include "regress/mutants/switch.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_MUTANTS = 4096 };

static unsigned char in_memory[MAX_MUTANTS];

/* By mutant: whether it would have decided otherwise at some time. */
static unsigned char *mutant_differed = in_memory;
static long mutant_switched_on; /* or -1 */

static unsigned char *mutant_flags_in(const char *path)
{
    const int file = open(path, O_RDWR);
    unsigned char *flags = mmap(NULL, MAX_MUTANTS, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (flags == MAP_FAILED) {
        err(2, "%s", path);
    }
    close(file);
    return flags;
}

__attribute__((constructor)) static void read_environment(void)
{
    const char *number = getenv("PROFCHECK_MUTANT");
    const char *path = getenv("PROFCHECK_MUTANTS_DIFFERED");
    mutant_switched_on = number ? strtol(number, NULL, 10) : -1;
    mutant_differed = path ? mutant_flags_in(path) : in_memory;
}

_Bool mutant_choice(int number, _Bool sound, _Bool changed)
{
    mutant_differed[number] |= sound != changed;
    return number == mutant_switched_on ? changed : sound;
}
