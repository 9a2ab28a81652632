/* A target for testing the campaign. It has two faults: the first byte picks one, and a few
 * mutations reach each. With $TOY_SOUND it has none. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void append(const char *variable, const char *line)
{
    const char *path = getenv(variable);
    FILE *file = path ? fopen(path, "a") : NULL;
    if (file) {
        fputs(line, file);
        fclose(file);
    }
}

/* The first input of each of the two builds takes longer than the whole campaign. */
static void start_slowly(void)
{
    enum { MICROSECONDS = 1200000 };
    const char *marker = getenv(__has_feature(address_sanitizer) ? "TOY_SLOW" : "TOY_SLOW_AFL");
    if (marker && mkdir(marker, 0777) == 0) {
        usleep(MICROSECONDS);
    }
}

static void violate(const uint8_t *data, size_t size)
{
    fprintf(stderr,
            "property violated: judge %d disagrees: /functions[%zu f%d]/hash: we have %d, and the "
            "judge 0\n",
            data[0], size, data[0], data[size - 1]);
    abort();
}

__attribute__((noinline)) static int overflow(const uint8_t *data, size_t size)
{
    if (!__has_feature(address_sanitizer)) {
        __builtin_trap();
    }
    return ((const volatile uint8_t *)data)[size];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    start_slowly();
    append("TOY_RUNS", "\n");
    append("PROFCHECK_COUNTS", getenv("TOY_SKIPS") ? "skipped\tlazy\t1000\n" : "made\ttoys\t1\n");
    if (size < 2 || getenv("TOY_SOUND")) {
        return 0;
    }
    if (data[0] >= 0xe0) {
        violate(data, size);
    }
    return data[0] < 0x20 ? overflow(data, size) & 0 : 0;
}
