/* Property: as target.c, and a file is safe to use as the binary of a profile.
 *
 * Built once for whole ELF files, and once with FUZZ_SECTIONS. Then the input is a byte that gives
 * the size of the descriptors, the descriptors and the probes, and the ELF file around them is
 * always sound. */
#include "fuzz/properties.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define NAMES "\0.pseudo_probe_desc\0.pseudo_probe"

struct wrapper {
    Elf64_Ehdr header;
    Elf64_Shdr sections[4];
    char names[sizeof NAMES];
};

static void check(const uint8_t *data, size_t size)
{
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.describe = true;
    options.max_memory = 64 << 20;
    options.max_work = 1 << 20;
    options.hash_seed = 1;

    profcheck_result *result = profcheck_check(data, size, &options);
    const char *fault = verdict_fault(result, size);
    fault = fault ? fault : round_trip_fault(result, &options);
    fault = fault ? fault : binary_fault(data, size, &options);
    if (fault) {
        fprintf(stderr, "property violated: %s\n", fault);
        abort();
    }
    profcheck_free(result);
}

static struct wrapper wrapper_for(size_t descriptors, size_t probes)
{
    return (struct wrapper){
        .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB},
                   .e_shoff = offsetof(struct wrapper, sections),
                   .e_shentsize = sizeof(Elf64_Shdr),
                   .e_shnum = 4,
                   .e_shstrndx = 1},
        .sections = {[1] = {.sh_type = SHT_STRTAB,
                            .sh_offset = offsetof(struct wrapper, names),
                            .sh_size = sizeof NAMES},
                     [2] = {.sh_name = 1,
                            .sh_type = SHT_PROGBITS,
                            .sh_offset = sizeof(struct wrapper),
                            .sh_size = descriptors},
                     [3] = {.sh_name = 1 + sizeof ".pseudo_probe_desc",
                            .sh_type = SHT_PROGBITS,
                            .sh_offset = sizeof(struct wrapper) + descriptors,
                            .sh_size = probes}},
        .names = NAMES};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!FUZZ_SECTIONS) {
        if (size < SELFMAG || memcmp(data, ELFMAG, SELFMAG) != 0) {
            return -1;
        }
        check(data, size);
        return 0;
    }
    if (size == 0 || data[0] >= size) {
        return -1;
    }
    const struct wrapper wrapper = wrapper_for(data[0], size - 1 - data[0]);
    uint8_t *file = malloc(sizeof wrapper + size - 1);
    if (!file) {
        abort();
    }
    memcpy(file, &wrapper, sizeof wrapper);
    memcpy(file + sizeof wrapper, data + 1, size - 1);
    check(file, sizeof wrapper + size - 1);
    free(file);
    return 0;
}
