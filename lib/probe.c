/* Pseudo probes in the registry: recognised, so that they are not mistaken for damage. */
#include "lib/registry.h"

static enum likeness detect_elf(struct bytes file)
{
    return bytes_start_with(file, BYTES("\177ELF")) ? LIKE : UNLIKE;
}

const struct format pseudo_probe_format = {.name = "pseudo-probe", .detect = detect_elf};
