/* A profile that is made from a program matches its binary. After one change, exactly that function
 * is stale or absent. */
#include "codecs/digest/name_hash.h"
#include "codecs/instr/flags.h"
#include "fuzz/scenario/image.h"

/* What the profile has, and what the binary cannot use of it. */
struct truth {
    uint64_t functions;
    uint64_t counts;
    const struct function *changed; /* NULL if none is */
    bool is_absent;
};

static void expect_share(const struct scenario *scenario, const char *of,
                         struct profcheck_share ours, uint64_t total, uint64_t lost, bool is_absent)
{
    expect_number(scenario, "the total", of, ours.total, total);
    expect_number(scenario, "the stale part", of, ours.stale, is_absent ? 0 : lost);
    expect_number(scenario, "the absent part", of, ours.absent, is_absent ? lost : 0);
}

static void expect_comparison(const struct scenario *scenario, const profcheck_result *result,
                              const struct truth *truth)
{
    const struct profcheck_comparison *comparison = profcheck_comparison(result);
    const struct profcheck_stale_function *listed = profcheck_stale_function_at(result, 0);
    const uint64_t lost = truth->changed ? total_of(truth->changed) : 0;
    const char *name = truth->changed ? truth->changed->name : "no function";
    expect_share(scenario, faultf("the functions, with a change in %s", name),
                 comparison->functions, truth->functions, truth->changed != NULL, truth->is_absent);
    expect_share(scenario, faultf("the counts, with a change in %s", name), comparison->samples,
                 truth->counts, lost, truth->is_absent);
    /* A merged profile may also be from a program that was not given. */
    if (!truth->is_absent) {
        expect_number(scenario, "the match, with a change", name, comparison->matches,
                      !truth->changed);
        expect_number(scenario, "the listing", name, listed != NULL, truth->changed != NULL);
    }
    if (listed) {
        expect_number(scenario, "the listed GUID", name, listed->guid,
                      name_hash(bytes_of_string(name)));
        expect_number(scenario, "the listed counts", name, listed->samples, lost);
        expect_number(scenario, "the listed absence", name, listed->absent, truth->is_absent);
        expect_number(scenario, "a second listed function, after a change", name,
                      profcheck_stale_function_at(result, 1) != NULL, false);
    }
}

/* `stranger` is the binary of another program, which may be given too. */
static void expect_match(struct scenario *scenario, struct bytes profile, struct bytes binary,
                         struct bytes stranger, const struct truth *truth)
{
    struct profcheck_options options = fuzz_options();
    struct profcheck_binary *binaries = arena_alloc(scenario->arena, 2, sizeof *binaries);
    options.binaries = binaries;
    options.binary_count = 1 + choose(scenario, 2);
    const size_t own = choose(scenario, options.binary_count);
    for (size_t i = 0; i < options.binary_count; i++) {
        binaries[i].opened = opened_binary(scenario, i == own ? binary : stranger);
    }
    const uint64_t bound = choose(scenario, 100);
    options.limit_stale = one_in(scenario, 2);
    options.max_stale_percent = (double)bound;
    /* By the third time a cache knows the program, and the match takes the short way. */
    options.cache = one_in(scenario, 2) ? profcheck_cache_new(0) : NULL;
    for (int i = 0; options.cache && i < 2; i++) {
        profcheck_free(profcheck_check(profile.data, profile.size, &options));
    }
    profcheck_result *result = profcheck_check(profile.data, profile.size, &options);
    require(findings_fault(result, profile.size));

    const uint64_t lost = truth->changed ? total_of(truth->changed) : 0;
    if (!options.limit_stale || lost == 0 || 100 * lost < bound * truth->counts) {
        expect_valid(scenario, result);
    } else if (100 * lost > bound * truth->counts) {
        expect_rule(scenario, result, "binary.too-stale", true);
    }
    expect_comparison(scenario, result, truth);
    const struct profcheck_matched_binary *source = profcheck_matched_binary_at(result, 0);
    expect_number(scenario, "the binary", "the profile", source ? source->index : NO_INDEX, own);
    expect_number(scenario, "a second binary", "the profile",
                  profcheck_matched_binary_at(result, 1) != NULL, false);

    if (profcheck_verdict(result) == PROFCHECK_VALID && !options.limit_stale) {
        profcheck_run *run = profcheck_run_new(&options);
        profcheck_run_add(run, result);
        profcheck_result *of_run = profcheck_run_finish(run);
        expect_rule(scenario, of_run, "binary.no-profile", options.binary_count > 1);
        profcheck_free(of_run);
    }
    profcheck_free(result);
    profcheck_cache_free(options.cache);
}

static const struct program stranger = {{{.name = "elsewhere", .hash = 1, .counter_count = 1}}, 1};

/* A run misses only the profile of a linked binary. */
static bool is_linked(struct scenario *scenario, const struct program *program)
{
    return program == &stranger || one_in(scenario, 2);
}

/* ---- Counters ---- */

/* Nothing but its symbol tells raw version 9 from 10, unless there are bitmaps. */
static struct bytes instrumented_binary(struct scenario *scenario, const struct program *program,
                                        uint32_t version)
{
    struct image image = image_of(scenario, program, is_linked(scenario, program));
    write_records(&image, program, version, false);
    begin_section(&image, "__const", ".rdata");
    write_zeros(&image.data, sizeof(uint64_t) * choose(scenario, 3));
    add_symbol(&image, "__llvm_profile_raw_version", false);
    write_u64(&image.data, version | FLAG_IR);
    return finish_image(&image);
}

static void expect_records(struct scenario *scenario, struct bytes binary,
                           const struct program *program, uint32_t version)
{
    const struct dumped dump = dump_of(checked_as_valid(scenario, binary, NULL));
    const struct item records = item_under(dump.content, "functions");
    expect_number(scenario, "the raw version", "the binary",
                  item_under(dump.layout, "version").value, version);
    expect_number(scenario, "the records", "the binary", records.value, program->count);
    for (size_t i = 0; i < program->count; i++) {
        const struct function *made = &program->functions[i];
        const struct item record = item_at(records, i);
        expect_number(scenario, "the hash", made->name, item_under(record, "hash").value,
                      made->hash);
        expect_number(scenario, "the number of counters", made->name,
                      item_under(record, "counter_count").value, made->counter_count);
        expect_number(scenario, "the size of the bitmap", made->name,
                      item_under(record, "bitmap_size").value, made->bitmap_size);
    }
}

static void change_size(struct scenario *scenario, uint32_t *size, uint32_t least)
{
    *size = *size > least && one_in(scenario, 2) ? *size - 1 : *size + 1;
}

void match_counters_story(struct scenario *scenario)
{
    enum { NOTHING, NAME, HASH, COUNTERS, BITMAP, CHANGE_COUNT };
    const unsigned change = choose(scenario, CHANGE_COUNT);
    const uint32_t version = 8 + choose(scenario, 3);
    struct program program = choose_program(scenario, version >= 9);
    const struct bytes binary = instrumented_binary(scenario, &program, version);
    expect_records(scenario, binary, &program, version);

    struct function *changed = &program.functions[choose(scenario, program.count)];
    changed->name = change == NAME ? "renamed" : changed->name;
    changed->hash ^= change == HASH ? UINT64_C(1) << choose(scenario, 60) : 0;
    if (change == COUNTERS) {
        change_size(scenario, &changed->counter_count, 1);
    } else if (change == BITMAP) {
        change_size(scenario, &changed->bitmap_size, 0);
    }
    const struct bytes profile = counter_profile(scenario, &program, ":ir\n");
    expect_match(scenario, profile, binary, instrumented_binary(scenario, &stranger, 10),
                 &(struct truth){program.count, total_of_all(&program),
                                 change == NOTHING ? NULL : changed, change == NAME});
}

/* ---- Probes ---- */

enum { BLOCK_SIZE = 5 };

static void write_probes(struct writer *data, const struct function *function, bool has_inlinee)
{
    enum { BLOCK_AT_A_DISTANCE = 0x80 };
    write_u64(data, name_hash(bytes_of_string(function->name)));
    write_uleb128(data, function->counter_count);
    write_uleb128(data, has_inlinee);
    for (size_t i = 0; i < function->counter_count; i++) {
        write_uleb128(data, i + 1);
        write_u8(data, BLOCK_AT_A_DISTANCE);
        write_u8(data, BLOCK_SIZE);
    }
}

/* The first function inlines the second, if there is one. */
static struct image probed_image(struct scenario *scenario, const struct program *program)
{
    struct image image = image_of(scenario, program, is_linked(scenario, program));
    begin_section(&image, "__probe_descs", ".pseudo_probe_desc");
    for (size_t i = 0; i < program->count; i++) {
        const struct bytes name = bytes_of_string(program->functions[i].name);
        write_u64(&image.data, name_hash(name));
        write_u64(&image.data, program->functions[i].hash);
        write_uleb128(&image.data, name.size);
        write_bytes(&image.data, name);
    }
    begin_section(&image, "__probes", ".pseudo_probe");
    for (size_t i = 0; i < program->count; i++) {
        const bool has_inlinee = i == 0 && program->count > 1;
        write_probes(&image.data, &program->functions[i], has_inlinee);
        if (has_inlinee) {
            write_uleb128(&image.data, INLINING_SITE);
            write_probes(&image.data, &program->functions[1], false);
        }
    }
    return image;
}

/* They count from their function's symbol. */
static void expect_addresses(struct scenario *scenario, const struct image *image,
                             struct bytes binary, const struct program *program)
{
    const struct dumped dump = dump_of(checked_as_valid(scenario, binary, NULL));
    struct reader probes = item_under(dump.content, "probes").inside;
    for (size_t i = 0; i < program->count; i++) {
        const struct function *made = &program->functions[i];
        const size_t count = made->counter_count + (i == 0 ? made[1].counter_count : 0);
        for (size_t n = 1; n <= count; n++) {
            expect_number(scenario, "the address of a probe", made->name,
                          item_under(read_item(&probes), "address").value,
                          address_in(image, image->symbols.items[i].start + n * BLOCK_SIZE));
        }
    }
}

void match_probes_story(struct scenario *scenario)
{
    enum { NOTHING, NAME, CHECKSUM, CHANGE_COUNT };
    const unsigned change = choose(scenario, CHANGE_COUNT);
    const bool is_inlined = one_in(scenario, 2);
    struct program program = choose_program(scenario, false);
    struct image image = probed_image(scenario, &program);
    const struct bytes binary = finish_image(&image);
    expect_addresses(scenario, &image, binary, &program);

    struct function inlinee = program.functions[1];
    inlinee.counters[0] = choose_count(scenario);
    struct function *changed =
        is_inlined ? &inlinee : &program.functions[choose(scenario, program.count)];
    const bool is_one_more = change == NAME && (is_inlined || changed == &program.functions[1]);
    changed->name = change == NAME ? "renamed" : changed->name;
    changed->hash += change == CHECKSUM ? UINT64_C(1) << choose(scenario, 60) : 0;
    const struct bytes profile = sample_profile(scenario, &program, &inlinee);
    image = probed_image(scenario, &stranger);
    expect_match(scenario, profile, binary, finish_image(&image),
                 &(struct truth){program.count + is_one_more,
                                 total_of_all(&program) + total_of(&inlinee),
                                 change == NOTHING ? NULL : changed, change == NAME});
}
