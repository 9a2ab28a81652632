#include "fuzz/properties/cache_property.h"

#include "fuzz/properties/properties.h"
#include "lib/api/result.h"

profcheck_cache *cache_knowing(struct bytes file, struct profcheck_options options)
{
    options.cache = profcheck_cache_new(0);
    for (int i = 0; i < 2; i++) {
        profcheck_free(profcheck_check(file.data, file.size, &options));
    }
    return options.cache;
}

static struct bytes report_of(profcheck_result *result)
{
    struct profcheck_output output = {0};
    profcheck_report(result, "file", PROFCHECK_CBOR, &output);
    return (struct bytes){output.data, output.size};
}

static struct bytes shapes_of(const profcheck_result *result)
{
    const struct facts *facts = &check_of(&result->checked)->facts;
    return (struct bytes){(const uint8_t *)facts->shapes.items,
                          facts->shapes.count * sizeof *facts->shapes.items};
}

const char *cache_fault(struct bytes file, struct profcheck_options options, profcheck_cache *cache)
{
    profcheck_result *without = profcheck_check(file.data, file.size, &options);
    options.cache = cache;
    profcheck_result *with = profcheck_check(file.data, file.size, &options);
    const struct voter voters[] = {voter_of(&with->checked, MERGED_BY_LLVM),
                                   voter_of(&without->checked, MERGED_BY_LLVM)};
    const char *difference = item_difference(item_of(report_of(with)), item_of(report_of(without)));
    if (!difference && !(is_same_voter(&voters[0], &voters[1]) &&
                         bytes_equal(shapes_of(with), shapes_of(without)))) {
        difference = "the file has another vote or other shapes";
    }
    profcheck_free(with);
    profcheck_free(without);
    return judged("the check without a cache", difference);
}
