#include "regress/support/transcript.h"

#include "codecs/base/writer.h"
#include "codecs/digest/name_hash.h"
#include "fuzz/files.h"
#include "fuzz/target.h"

enum { CONVERSIONS = 4, SHARDS = 4 };

struct partner {
    const char *path;
    struct bytes file;
};

/* A binary is tried with each of the profiles, and a profile with the binaries of its format. */
static struct pair {
    struct partner profile;
    struct partner binary;
    const char *format;
    profcheck_result *opened;
} pairs[] = {
#define PAIR(folder, of_profile, of_binary) \
    {.profile.path = folder of_profile, .binary.path = folder of_binary}
    PAIR(SOURCE_DIR "/corpus/memprof/pairs/", "names.memprofraw", "names.elf"),
    PAIR(CASES_DIR "/files/", "debug_info.sound", "debug_info.sound.elf"),
    PAIR(CASES_DIR "/files/", "debug_info.counters", "debug_info.counters.elf"),
    PAIR(CASES_DIR "/files/", "matching.fresh", "matching.program"),
    PAIR(CASES_DIR "/files/", "debug_info.old-and-moved", "debug_info.old-and-moved.elf"),
    PAIR(CASES_DIR "/files/", "matching.other-bitmap", "matching.with-bitmap"),
    PAIR(CASES_DIR "/files/", "matching.only-in-mapping", "matching.collected"),
    PAIR(CASES_DIR "/files/", "matching.other-counter-count", "matching.counters"),
    PAIR(CASES_DIR "/files/", "probe.fresh", "probe.sound"),
};

/* Real files that a profile is added to, if the name of its format starts so. */
static struct addend {
    const char *formats;
    struct partner profile;
} addends[] = {
    {"contextual", {.path = SOURCE_DIR "/corpus/contextual/made/llvm22-every-block.ctxprof"}},
    {"instr", {.path = SOURCE_DIR "/corpus/instr/made/llvm22-ir.profraw"}},
    {"instr", {.path = SOURCE_DIR "/corpus/instr/made/llvm22-mcdc.profraw"}},
    {"memprof", {.path = SOURCE_DIR "/corpus/memprof/made/llvm22-v4.profdata"}},
    {"sample", {.path = SOURCE_DIR "/corpus/sample/made/llvm22-vtables.proftext"}},
};

struct transcript {
    struct writer *writer;
    struct profcheck_options options;
    bool is_steady;
};

static void load_partner(struct partner *partner)
{
    const struct file file = load_file(partner->path, 0);
    partner->file = (struct bytes){file.data, file.size};
}

static profcheck_result *open_lasting(struct bytes *file)
{
    struct profcheck_options options = fuzz_options();
    const struct profcheck_source source = source_over(file);
    options.source_lasts = true;
    return profcheck_open_binary(&source, &options);
}

static void load_pairs(void)
{
    for (struct pair *pair = pairs; pair < pairs + COUNT_OF(pairs) && !pair->opened; pair++) {
        load_partner(&pair->profile);
        load_partner(&pair->binary);
        pair->opened = open_lasting(&pair->binary.file);
        profcheck_result *result =
            profcheck_check(pair->profile.file.data, pair->profile.file.size, NULL);
        pair->format = profcheck_format(result);
        profcheck_free(result);
    }
}

static const struct profcheck_finding *limit_of(const profcheck_result *result)
{
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (finding->rule->verdict == PROFCHECK_OVER_LIMIT) {
            break;
        }
    }
    return finding;
}

/* What else is noted once a limit is reached depends on the build's allocator. */
static void add_report(struct transcript *transcript, profcheck_result *result, size_t top)
{
    struct profcheck_report_options options = PROFCHECK_REPORT_OPTIONS_INIT;
    struct profcheck_output report;
    options.top = top;
    if (limit_of(result)) {
        write_string(transcript->writer, limit_of(result)->message);
        write_u8(transcript->writer, '\n');
    } else if (profcheck_report_with(result, &options, PROFCHECK_JSON, &report)) {
        write_bytes(transcript->writer, (struct bytes){report.data, report.size});
    }
    transcript->is_steady &= !cites(result, "limit.memory");
}

static void add_hash(const struct transcript *transcript, struct profcheck_output output)
{
    write_hex(transcript->writer, name_hash((struct bytes){output.data, output.size}), 16);
    write_u8(transcript->writer, '\n');
}

/* Nothing is compressed, since each zlib may do that in its own way. */
static void add_conversion(struct transcript *transcript, profcheck_result *result,
                           struct profcheck_target target)
{
    struct profcheck_output output;
    target.lossy = target.salvage = true;
    target.compress = PROFCHECK_NO;
    profcheck_convert(result, &target, &output);
    add_hash(transcript, output);
    add_report(transcript, result, 0);
}

static void add_uses(struct transcript *transcript, profcheck_result *result, uint64_t choice)
{
    struct profcheck_output dump;
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    profcheck_dump(result, PROFCHECK_CBOR, &dump);
    add_hash(transcript, dump);
    size_t count = 0;
    while (profcheck_target_at(result, count, &target)) {
        count++;
    }
    for (size_t i = 0; i < CONVERSIONS && count > 0; i++, choice /= 31) {
        profcheck_target_at(result, (size_t)(choice % count), &target);
        add_conversion(transcript, result, with_options(target, choice / count));
    }
    target = (struct profcheck_target)PROFCHECK_TARGET_INIT;
    target.llvm = PROFCHECK_NEWEST_LLVM - (unsigned)(choice % 16);
    add_conversion(transcript, result, target);
}

static void add_sum(struct transcript *transcript, struct bytes file)
{
    struct profcheck_options options = transcript->options;
    options.cache = profcheck_cache_new(0);
    profcheck_merge *merge = profcheck_merge_new(&options);
    for (uint64_t weight = 1; weight <= SHARDS; weight++) {
        profcheck_result *shard = profcheck_check(file.data, file.size, &options);
        profcheck_merge_add(merge, shard, weight);
        profcheck_free(shard);
    }
    profcheck_result *sum = profcheck_merge_finish(merge);
    add_conversion(transcript, sum, (struct profcheck_target)PROFCHECK_TARGET_INIT);
    profcheck_free(sum);
    profcheck_cache_free(options.cache);
}

static void add_sum_with(struct transcript *transcript, struct bytes addend, struct bytes file)
{
    profcheck_merge *merge = profcheck_merge_new(&transcript->options);
    const struct bytes both[] = {addend, file};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        profcheck_result *result =
            profcheck_check(both[i].data, both[i].size, &transcript->options);
        profcheck_merge_add(merge, result, 1);
        add_report(transcript, result, 0);
        profcheck_free(result);
    }
    profcheck_result *sum = profcheck_merge_finish(merge);
    add_conversion(transcript, sum, (struct profcheck_target)PROFCHECK_TARGET_INIT);
    profcheck_free(sum);
}

static void add_sums_with_others(struct transcript *transcript, struct bytes file,
                                 const char *format)
{
    for (struct addend *addend = addends; addend < addends + COUNT_OF(addends); addend++) {
        if (strncmp(format, addend->formats, strlen(addend->formats)) != 0) {
            continue;
        }
        if (!addend->profile.file.data) {
            load_partner(&addend->profile);
        }
        add_sum_with(transcript, addend->profile.file, file);
    }
}

static void add_tight_check(struct transcript *transcript, struct bytes file)
{
    struct profcheck_options options = transcript->options;
    options.max_nesting = 1 + file.size % 2;
    options.max_findings = 1;
    profcheck_result *result = profcheck_check(file.data, file.size, &options);
    add_report(transcript, result, 0);
    profcheck_free(result);
}

static void add_match(struct transcript *transcript, struct bytes profile,
                      const struct profcheck_binary *binaries, size_t count)
{
    struct profcheck_options options = transcript->options;
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    options.binaries = binaries;
    options.binary_count = count;
    target.from_binaries = true;
    profcheck_result *result = profcheck_check(profile.data, profile.size, &options);
    add_report(transcript, result, 0);
    if (profcheck_verdict(result) == PROFCHECK_VALID) {
        add_conversion(transcript, result, target);
    }
    profcheck_free(result);
}

static void add_matches(struct transcript *transcript, struct bytes file,
                        const profcheck_result *result)
{
    profcheck_result *binary = profcheck_container(result) ? open_lasting(&file) : NULL;
    struct profcheck_binary binaries[COUNT_OF(pairs)];
    size_t count = 0;
    for (const struct pair *pair = pairs; pair < pairs + COUNT_OF(pairs); pair++) {
        if (binary && profcheck_verdict(binary) == PROFCHECK_VALID) {
            const struct profcheck_binary both[] = {{binary, "this"}, {pair->opened, "its own"}};
            add_match(transcript, pair->profile.file, both, 1);
            add_match(transcript, pair->profile.file, both, 2);
        } else if (profcheck_verdict(result) == PROFCHECK_VALID &&
                   strcmp(profcheck_format(result), pair->format) == 0) {
            binaries[count] =
                (struct profcheck_binary){pair->opened, strrchr(pair->binary.path, '/')};
            add_match(transcript, file, &binaries[count++], 1);
        }
    }
    if (count > 1) {
        add_match(transcript, file, binaries, count);
    }
    profcheck_free(binary);
}

static bool write_transcript(struct writer *writer, struct bytes file)
{
    struct transcript transcript = {writer, fuzz_options(), true};
    transcript.options.describe = true;
    load_pairs();
    profcheck_result *result = profcheck_check(file.data, file.size, &transcript.options);
    if (cites(result, "file.cbor")) {
        profcheck_free(result);
        result = profcheck_open_dump(file.data, file.size, &transcript.options);
    }
    const bool is_well_formed = profcheck_verdict(result) <= PROFCHECK_INCOMPATIBLE;
    add_matches(&transcript, file, result);
    add_report(&transcript, result, 5);
    add_tight_check(&transcript, file);
    if (is_well_formed || cites(result, "file.truncated")) {
        add_uses(&transcript, result, name_hash(file));
    }
    if (is_well_formed) {
        add_sum(&transcript, file);
        add_sums_with_others(&transcript, file, profcheck_format(result));
    }
    profcheck_free(result);
    return transcript.is_steady;
}

struct transcribed transcribe(const uint8_t *data, size_t size)
{
    static struct budget budget;
    static struct arena arena;
    arena_clear(&arena);
    budget = budget_unlimited();
    arena = arena_on(&budget);
    struct writer writer = writer_in(&arena);
    const bool is_steady = write_transcript(&writer, (struct bytes){data, size});
    return (struct transcribed){writer.data, writer.size, is_steady};
}
