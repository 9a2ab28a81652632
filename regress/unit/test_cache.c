/* The cache spares work on the shards of a program, and changes no result. */
#include "codecs/instr/raw/raw.h"
#include "fuzz/properties/allocation.h"
#include "fuzz/properties/cache_property.h"
#include "fuzz/properties/properties.h"
#include "lib/api/result.h"
#include "regress/support/support.h"

#include <stdlib.h>

static struct profcheck_options full_options(void)
{
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.describe = true;
    options.list_shapes = true;
    return options;
}

/* Only the full check is charged for names. */
static bool takes_shortcut_with(struct file file, struct profcheck_options options,
                                profcheck_cache *cache)
{
    options.cache = cache;
    profcheck_result *result = profcheck_check(file.data, file.size, &options);
    const bool is_short = result->checked.check.budget.spent[RESOURCE_EXPANSION] == 0;
    profcheck_free(result);
    return is_short;
}

static bool takes_shortcut(struct file file, profcheck_cache *cache)
{
    return takes_shortcut_with(file, full_options(), cache);
}

static void change_each_word(const char *name, struct file file, struct profcheck_options options)
{
    const struct bytes bytes = {file.data, file.size};
    if (instr_raw_detect(bytes) != LIKE) {
        return;
    }
    profcheck_cache *cache = cache_knowing(bytes, options);
    assert_null(cache_fault(bytes, options, cache));
    for (size_t word = 0; word < file.size / 8; word++) {
        uint8_t *byte = &file.data[8 * word + (word + file.size / 8) % 8];
        *byte ^= 0x41;
        if (cache_fault(bytes, options, cache)) {
            fail_msg("%s: the cache hides a change in word %zu", name, word);
        }
        *byte ^= 0x41;
    }
    profcheck_cache_free(cache);
}

static void check_each_word_changed(const char *name, struct file file)
{
    change_each_word(name, file, full_options());
}

CORPUS_TEST(no_change_to_a_known_file_is_missed, "instr", check_each_word_changed)

static struct file read_shard(void)
{
    return read_file(SOURCE_DIR "/corpus/instr/made", "llvm22-ir.profraw");
}

static void a_program_is_known_from_its_third_shard(void **state)
{
    (void)state;
    const struct file file = read_shard();
    profcheck_cache *cache = profcheck_cache_new(0);
    assert_false(takes_shortcut(file, cache));
    assert_false(takes_shortcut(file, cache));

    profcheck_result *result = describe(file.data, file.size);
    const struct profcheck_section *section = NULL;
    for (size_t i = 0; (section = profcheck_section_at(result, i)) != NULL; i++) {
        file.data[section->offset] += section_is_named(section, "counters");
    }
    /* These follow the load address. */
    const struct raw_geometry geometry = raw_geometry_of(10, 8, false);
    file.data[geometry.header[HEADER_NAMES_DELTA].offset + 2]++;
    file.data[geometry.header[HEADER_BITMAP_DELTA].offset + 2]--;
    assert_true(takes_shortcut(file, cache));
    profcheck_free(result);
    profcheck_cache_free(cache);
    free(file.data);
}

static void a_full_cache_takes_nothing_in(void **state)
{
    (void)state;
    const struct file file = read_shard();
    profcheck_cache *cache = profcheck_cache_new(file.size);
    for (int i = 0; i < 4; i++) {
        assert_false(takes_shortcut(file, cache));
    }
    profcheck_cache_free(cache);
    free(file.data);
}

static void limits_hold_for_a_known_file(void **state)
{
    (void)state;
    const struct file file = read_shard();
    const struct bytes bytes = {file.data, file.size};
    profcheck_cache *cache = cache_knowing(bytes, full_options());
    for (uint64_t limit = 1; limit < 4 << 20; limit += 1 + limit / 8) {
        struct profcheck_options options[] = {full_options(), full_options(), full_options(),
                                              full_options()};
        options[0].max_memory = options[1].max_inflated = limit;
        options[2].max_work = options[3].max_expansion = limit;
        for (size_t i = 0; i < COUNT_OF(options); i++) {
            assert_null(cache_fault(bytes, options[i], cache));
        }
    }
    profcheck_cache_free(cache);
    free(file.data);
}

/* A raw file with a profile for each of the texts. */
static struct file shard_of(const char *const *texts, size_t count)
{
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    target.format = "instr-raw";
    struct file shard = {0};
    for (size_t i = 0; i < count; i++) {
        struct profcheck_output output;
        profcheck_result *result = profcheck_check(texts[i], strlen(texts[i]), NULL);
        assert_true(profcheck_convert(result, &target, &output));
        uint8_t *grown = realloc(shard.data, shard.size + output.size);
        assert_non_null(grown);
        memcpy(&grown[shard.size], output.data, output.size);
        shard = (struct file){grown, shard.size + output.size};
        profcheck_free(result);
    }
    return shard;
}

/* The binary has `main` and `leaf`. Each profile has a stale or absent function, and one repeats.
 */
static void a_known_shard_is_matched_alike(void **state)
{
    (void)state;
    static const char *const texts[][2] = {
        {":ir\nmain\n9\n2\n1\n2\n\na.c;leaf\n2\n1\n7\n",
         ":ir\nmore\n3\n1\n5\n\nmain\n9\n2\n30\n40\n"},
        {":ir\n:single_byte_coverage\nmain\n9\n2\n1\n0\n\na.c;leaf\n2\n1\n1\n",
         ":ir\n:single_byte_coverage\nmore\n3\n2\n1\n1\n"},
    };
    const struct file program = read_file(CASES_DIR "/files", "matching.program");
    profcheck_result *binary = binary_from(program.data, program.size, NULL);
    for (size_t i = 0; i < 2 * COUNT_OF(texts); i++) {
        const struct file shard = shard_of(texts[i / 2], 1 + i % 2);
        const struct bytes bytes = {shard.data, shard.size};
        struct profcheck_options options = full_options();
        options.binary = binary;
        change_each_word("a shard", shard, options);

        profcheck_cache *cache = cache_knowing(bytes, options);
        assert_true(takes_shortcut_with(shard, options, cache));
        for (options.max_memory = 1; options.max_memory < 4 << 20;
             options.max_memory += 1 + options.max_memory / 8) {
            assert_null(cache_fault(bytes, options, cache));
        }
        profcheck_cache_free(cache);
        free(shard.data);
    }
    profcheck_free(binary);
    free(program.data);
}

/* The next one may well have the address of the last. */
static void a_freed_binary_leaves_no_trace(void **state)
{
    (void)state;
    static const char *const names[] = {"matching.program", "matching.with-bitmap",
                                        "matching.plain"};
    const struct file shard =
        shard_of(&(const char *){":ir\nmain\n1\n2\n1\n2\n\na.c;leaf\n2\n1\n7\n"}, 1);
    profcheck_cache *cache = profcheck_cache_new(0);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct file program = read_file(CASES_DIR "/files", names[i]);
        profcheck_result *binary = binary_from(program.data, program.size, NULL);
        struct profcheck_options options = full_options();
        for (int n = 0; n < 6; n++) {
            options.binary = n < 3 ? binary : NULL;
            assert_null(cache_fault((struct bytes){shard.data, shard.size}, options, cache));
        }
        profcheck_free(binary);
        free(program.data);
    }
    profcheck_cache_free(cache);
    free(shard.data);
}

/* While the cache learns, and while it is used. */
static void a_failed_allocation_leaves_the_cache_sound(void **state)
{
    (void)state;
    const struct file file = read_shard();
    bool was_reached = true;
    for (uint64_t number = 0; was_reached; number++) {
        struct profcheck_options options = full_options();
        options.cache = profcheck_cache_new(0);
        fail_allocation(number);
        for (int i = 0; i < 3; i++) {
            profcheck_result *result = profcheck_check(file.data, file.size, &options);
            assert_true(!result || profcheck_verdict(result) == PROFCHECK_VALID ||
                        profcheck_system_refused(result));
            profcheck_free(result);
        }
        was_reached = count_allocations() > number;
        assert_null(
            cache_fault((struct bytes){file.data, file.size}, full_options(), options.cache));
        profcheck_cache_free(options.cache);
    }
    free(file.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_change_to_a_known_file_is_missed),
        cmocka_unit_test(a_program_is_known_from_its_third_shard),
        cmocka_unit_test(a_full_cache_takes_nothing_in),
        cmocka_unit_test(limits_hold_for_a_known_file),
        cmocka_unit_test(a_known_shard_is_matched_alike),
        cmocka_unit_test(a_freed_binary_leaves_no_trace),
        cmocka_unit_test(a_failed_allocation_leaves_the_cache_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
