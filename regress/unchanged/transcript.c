#include "regress/unchanged/transcript.h"

#include "codecs/base/writer.h"
#include "codecs/digest/name_hash.h"
#include "fuzz/files.h"
#include "fuzz/properties/shard_variants.h"
#include "fuzz/target.h"

#include <limits.h>

enum { CONVERSIONS = 4 };

struct partner {
    const char *path; /* from the working folder, or the name of a case in $PROFCHECK_CASES */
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
    PAIR("corpus/memprof/pairs/", "names.memprofraw", "names.elf"),
    PAIR("", "debug_info.sound", "debug_info.sound.elf"),
    PAIR("", "debug_info.counters", "debug_info.counters.elf"),
    PAIR("", "matching.fresh", "matching.program"),
    PAIR("", "debug_info.old-and-moved", "debug_info.old-and-moved.elf"),
    PAIR("", "matching.other-bitmap", "matching.with-bitmap"),
    PAIR("", "matching.only-in-mapping", "matching.collected"),
    PAIR("", "matching.other-counter-count", "matching.counters"),
    PAIR("", "probe.fresh", "probe.sound"),
};

/* Real files that a profile is added to, if the name of its format starts so. */
static struct addend {
    const char *formats;
    struct partner profile;
} addends[] = {
    {"contextual", {.path = "corpus/contextual/made/llvm22-every-block.ctxprof"}},
    {"instr", {.path = "corpus/instr/made/llvm22-ir.profraw"}},
    {"instr", {.path = "corpus/instr/made/llvm22-mcdc.profraw"}},
    {"memprof", {.path = "corpus/memprof/made/llvm22-v4.profdata"}},
    {"sample", {.path = "corpus/sample/made/llvm22-vtables.proftext"}},
};

struct transcript {
    struct writer *writer;
    struct profcheck_options options;
    const char *step; /* what the next lines are about */
    bool is_steady;
};

static void load_partner(struct partner *partner)
{
    char path[PATH_MAX];
    const char *folder = strchr(partner->path, '/') ? "." : getenv("PROFCHECK_CASES");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : ".", partner->path);
    const struct file file = load_file(path, 0);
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

static void begin_line(const struct transcript *transcript)
{
    write_string(transcript->writer, transcript->step);
    write_u8(transcript->writer, '\t');
}

/* What else is noted once a limit is reached depends on the build's allocator. */
static void add_report(struct transcript *transcript, profcheck_result *result, size_t top)
{
    struct profcheck_report_options options = PROFCHECK_REPORT_OPTIONS_INIT;
    struct profcheck_output report;
    options.top = top;
    begin_line(transcript);
    if (limit_of(result)) {
        write_string(transcript->writer, "{\"limit\": \"");
        write_string(transcript->writer, limit_of(result)->rule->id);
        write_string(transcript->writer, "\"}\n");
    } else if (profcheck_report_with(result, &options, PROFCHECK_JSON, &report)) {
        write_bytes(transcript->writer, (struct bytes){report.data, report.size});
    }
    transcript->is_steady &= !cites(result, "limit.memory");
}

static void add_hash(const struct transcript *transcript, struct profcheck_output output)
{
    begin_line(transcript);
    write_string(transcript->writer, "{\"bytes\": \"");
    write_hex(transcript->writer, name_hash((struct bytes){output.data, output.size}), 16);
    write_string(transcript->writer, "\"}\n");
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
    transcript->step = "dump";
    profcheck_dump(result, PROFCHECK_CBOR, &dump);
    add_hash(transcript, dump);
    transcript->step = "convert";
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

static void add_merge(struct transcript *transcript, const struct shard *shards, size_t count,
                      struct profcheck_options options)
{
    options.cache = profcheck_cache_new(0);
    struct merged merged = merge_shards(shards, count, &options);
    for (size_t i = 0; i < count; i++) {
        add_report(transcript, merged.shards[i], 0);
    }
    add_conversion(transcript, merged.sum, (struct profcheck_target)PROFCHECK_TARGET_INIT);
    free_merged(&merged);
    profcheck_cache_free(options.cache);
}

/* Of a raw profile these differ as runs do. Of most other files they are copies. */
static void add_merge_of_variants(struct transcript *transcript, struct bytes file,
                                  struct profcheck_options options)
{
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    struct shard shards[VARIANT_COUNT];
    make_shard_variants(&arena, file, shards);
    add_merge(transcript, shards, VARIANT_COUNT, options);
    arena_clear(&arena);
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
        const struct shard both[] = {{addend->profile.file, 1}, {file, 1}};
        transcript->step = "merge with a real file";
        add_merge(transcript, both, COUNT_OF(both), transcript->options);
    }
}

static void add_tight_check(struct transcript *transcript, struct bytes file)
{
    struct profcheck_options options = transcript->options;
    options.max_nesting = 1 + file.size % 2;
    options.max_findings = 1;
    transcript->step = "check with low limits";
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
    transcript->step = "check with binaries";
    add_report(transcript, result, 0);
    if (profcheck_verdict(result) == PROFCHECK_VALID) {
        transcript->step = "convert with binaries";
        add_conversion(transcript, result, target);
        transcript->step = "merge with binaries";
        add_merge_of_variants(transcript, profile, options);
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
            binaries[count] = (struct profcheck_binary){pair->opened, pair->binary.path};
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
    struct transcript transcript = {writer, fuzz_options(), "check", true};
    transcript.options.describe = true;
    load_pairs();
    profcheck_result *result = profcheck_check(file.data, file.size, &transcript.options);
    if (cites(result, "file.cbor")) {
        profcheck_free(result);
        result = profcheck_open_dump(file.data, file.size, &transcript.options);
    }
    const bool is_well_formed = profcheck_verdict(result) <= PROFCHECK_INCOMPATIBLE;
    add_report(&transcript, result, 5);
    add_matches(&transcript, file, result);
    add_tight_check(&transcript, file);
    if (is_well_formed || cites(result, "file.truncated")) {
        add_uses(&transcript, result, name_hash(file));
    }
    if (is_well_formed) {
        transcript.step = "merge of variants";
        add_merge_of_variants(&transcript, file, transcript.options);
        add_sums_with_others(&transcript, file, profcheck_format(result));
    }
    profcheck_free(result);
    write_string(writer, "end\t{}\n"); /* so that no transcript is the start of another */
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
