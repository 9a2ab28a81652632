/* Whole files, for the programs that test the library. A failure ends the program. */
#ifndef FUZZ_FILES_H
#define FUZZ_FILES_H

#include "codecs/base/bytes.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct file {
    uint8_t *data;
    size_t size;
};

/* The allocation has `spare` zeros after the file's bytes. With none, a read past the end of the
 * file is one past an allocation. The caller frees it. */
static inline struct file load_file(const char *path, size_t spare)
{
    struct stat status;
    FILE *stream = fopen(path, "rb");
    if (!stream || fstat(fileno(stream), &status) != 0 || status.st_size < 0) {
        err(2, "%s", path);
    }
    const size_t size = (size_t)status.st_size;
    uint8_t *data = calloc(size + spare > 0 ? size + spare : 1, 1);
    if (!data || fread(data, 1, size, stream) != size) {
        err(2, "%s", path);
    }
    fclose(stream);
    return (struct file){data, size};
}

static inline void save_file(const char *path, struct bytes file)
{
    FILE *stream = fopen(path, "wb");
    if (!stream || fwrite(file.data, 1, file.size, stream) != file.size || fclose(stream) != 0) {
        err(2, "%s", path);
    }
}

#endif
