/* A file and its near copies get the same results with a cache that knows one of them as without.
 * The input picks the copies and the options. */
#include "codecs/base/key_map.h"
#include "codecs/digest/name_hash.h"
#include "codecs/instr/raw/raw.h"
#include "fuzz/properties/cache_property.h"
#include "fuzz/target.h"

static uint64_t draw(uint64_t *state, uint64_t bound)
{
    return scatter_widely(++*state, 0) % bound;
}

static struct profcheck_options draw_options(uint64_t *state)
{
    static const char *const ignored[] = {"instr.two-shapes", "instr.value-data-skipped",
                                          "instr.counter-alignment", "instr.counter-suspicious",
                                          NULL};
    struct profcheck_options options = fuzz_options();
    options.describe = draw(state, 4) != 0;
    options.list_shapes = draw(state, 2) != 0;
    options.ignored_rules = draw(state, 4) == 0 ? ignored : NULL;
    return options;
}

/* Those that a cache may not rely on having stayed the same. */
static struct profcheck_options vary_options(uint64_t *state, struct profcheck_options options)
{
    uint64_t *const limits[] = {&options.max_memory, &options.max_inflated, &options.max_work,
                                &options.max_expansion, &options.max_findings};
    switch (draw(state, 8)) {
    case 0:
        return draw_options(state);
    case 1:
        options.llvm = PROFCHECK_NEWEST_LLVM - (unsigned)draw(state, 12);
        return options;
    case 2: {
        const uint64_t bound = UINT64_C(1) << draw(state, 22);
        const uint64_t limit = draw(state, bound);
        *limits[draw(state, COUNT_OF(limits))] = 1 + limit;
        return options;
    }
    default:
        return options;
    }
}

/* Changes a bit, a byte or a word, or drops the last words. Gives the new size. */
static size_t edit(uint64_t *state, uint8_t *file, size_t size)
{
    const size_t at = (size_t)draw(state, size);
    switch (draw(state, 8)) {
    case 0:
        return at - at % 8;
    case 1:
        memset(&file[at], 0, size - at < 8 ? size - at : 8);
        return size;
    case 2:
    case 3:
        file[at] = (uint8_t)draw(state, 256);
        return size;
    default:
        file[at] ^= (uint8_t)(1U << draw(state, 8));
        return size;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { COPIES = 12 };
    const struct bytes file = {data, size};
    if (instr_raw_detect(file) != LIKE) {
        return UNWANTED;
    }
    uint64_t state = name_hash(file);
    const struct profcheck_options options = draw_options(&state);
    profcheck_cache *cache = cache_knowing(file, options);
    require(cache_fault(file, options, cache));
    uint8_t *data_copy = malloc(size);
    for (int i = 0; data_copy && i < COPIES; i++) {
        const struct bytes copy = {data_copy, edit(&state, memcpy(data_copy, data, size), size)};
        require(cache_fault(copy, vary_options(&state, options), cache));
        if (i % 4 == 0) {
            profcheck_cache *other = cache_knowing(copy, options);
            require(cache_fault(file, options, other));
            profcheck_cache_free(other);
        }
    }
    free(data_copy);
    profcheck_cache_free(cache);
    return 0;
}
