/* A fuzz target: the library says of any bytes what the module $PROFCHECK_BASELINE says. That is
 * the only reference for what LLVM has no view on, such as warnings and the words of a report. */
#include "fuzz/target.h"

#include "regress/support/transcript.h"

#include <dlfcn.h>
#include <err.h>

typedef struct transcribed transcriber(const uint8_t *data, size_t size);

static transcriber *load_baseline(void)
{
    const char *path = getenv("PROFCHECK_BASELINE");
    if (!path) {
        errx(2, "set PROFCHECK_BASELINE, as in build/release/bin/baseline.so");
    }
    /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): whoever runs this chooses it */
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *symbol = module ? dlsym(module, "transcribe") : NULL;
    if (!symbol) {
        errx(2, "%s", dlerror());
    }
    transcriber *function = NULL;
    memcpy((void *)&function, (const void *)&symbol, sizeof function);
    return function;
}

static void show_line_at(const char *whose, struct transcribed transcript, size_t offset)
{
    enum { AROUND = 200 };
    size_t start = offset;
    size_t end = offset;
    while (start > 0 && offset - start < AROUND && transcript.text[start - 1] != '\n') {
        start--;
    }
    while (end < transcript.size && end - offset < AROUND && transcript.text[end] != '\n') {
        end++;
    }
    fprintf(stderr, "%s: %.*s\n", whose, (int)(end - start), transcript.text + start);
}

static const char *difference(struct transcribed before, struct transcribed now)
{
    size_t same = 0;
    while (same < before.size && same < now.size && before.text[same] == now.text[same]) {
        same++;
    }
    if (same == before.size && same == now.size) {
        return NULL;
    }
    show_line_at("before", before, same);
    show_line_at("now", now, same);
    return "the library says something else than the baseline";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static transcriber *baseline;
    baseline = baseline ? baseline : load_baseline();
    const struct transcribed before = baseline(data, size);
    if (!before.is_steady) {
        return UNWANTED;
    }
    require(difference(before, transcribe(data, size)));
    return 0;
}
