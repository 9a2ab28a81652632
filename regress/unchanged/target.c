/* A fuzz target that compares what the library says of any bytes with what the module
 * $PROFCHECK_BASELINE says. That is the only reference for what LLVM has no view on, such as
 * warnings and the words of a report.
 *
 * Some differences are meant, so it goes on after one. It prints the first of each kind as a line
 * for regress/unchanged/differences.py, and keeps the input in $PROFCHECK_DIFFERENCES. */
#include "fuzz/target.h"

#include "codecs/base/interner.h"
#include "codecs/digest/name_hash.h"
#include "fuzz/files.h"
#include "regress/unchanged/transcript.h"

#include <dlfcn.h>
#include <err.h>
#include <inttypes.h>
#include <limits.h>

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

/* Takes the text up to the next `separator`, or all of it. */
static struct bytes next_part(struct bytes *rest, const char *separator)
{
    const uint8_t *end = memmem(rest->data, rest->size, separator, strlen(separator));
    const struct bytes part = {rest->data, end ? (size_t)(end - rest->data) : rest->size};
    const size_t taken = part.size + (end ? strlen(separator) : 0);
    *rest = (struct bytes){rest->data + taken, rest->size - taken};
    return part;
}

static struct bytes key_of(struct bytes member)
{
    return next_part(&member, "\": ");
}

static void mix(uint64_t *hash, struct bytes text)
{
    *hash = *hash * 31 + name_hash(text);
}

/* Stands for the step, and for each member that differs its key and the rule that came before.
 * Once the keys differ, the rest cannot be paired. */
static uint64_t kind_of_difference(struct bytes before, struct bytes now)
{
    uint64_t kind = 0;
    struct bytes rule = BYTES("");
    mix(&kind, next_part(&before, "\t"));
    mix(&kind, next_part(&now, "\t"));
    for (bool is_paired = true; is_paired && (before.size > 0 || now.size > 0);) {
        const struct bytes old = next_part(&before, ", \"");
        const struct bytes new = next_part(&now, ", \"");
        rule = memmem(old.data, old.size, "rule\": ", strlen("rule\": ")) ? old : rule;
        is_paired = bytes_equal(key_of(old), key_of(new));
        if (!bytes_equal(old, new)) {
            mix(&kind, rule);
            mix(&kind, key_of(old));
        }
    }
    return kind;
}

static bool is_new(uint64_t kind)
{
    static struct budget budget;
    static struct arena arena;
    static struct interner seen;
    if (!arena.budget) {
        budget = budget_unlimited();
        arena = arena_on(&budget);
        seen = interner_in(&arena, 1);
    }
    const size_t count = seen.strings.count;
    return intern_copy(&seen, &kind, sizeof kind) == count;
}

static void show(struct bytes file, struct bytes before, struct bytes now)
{
    char path[PATH_MAX];
    const char *folder = getenv("PROFCHECK_DIFFERENCES");
    snprintf(path, sizeof path, "%s/%016" PRIx64, folder ? folder : ".", name_hash(file));
    save_file(path, file);
    printf("%s\t%.*s\t%.*s\n", path, (int)before.size, before.data, (int)now.size, now.data);
    fflush(stdout);
}

static void compare(struct bytes file, struct bytes before, struct bytes now)
{
    for (bool is_paired = true; is_paired && before.size > 0 && now.size > 0;) {
        struct bytes old = next_part(&before, "\n");
        struct bytes new = next_part(&now, "\n");
        if (!bytes_equal(old, new) && is_new(kind_of_difference(old, new))) {
            show(file, old, new);
        }
        is_paired = bytes_equal(next_part(&old, "\t"), next_part(&new, "\t"));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static transcriber *baseline;
    baseline = baseline ? baseline : load_baseline();
    const struct transcribed before = baseline(data, size);
    if (!before.is_steady) {
        return UNWANTED;
    }
    const struct transcribed now = transcribe(data, size);
    compare((struct bytes){data, size}, (struct bytes){before.text, before.size},
            (struct bytes){now.text, now.size});
    return 0;
}
