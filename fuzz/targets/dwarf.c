/* Whatever the debug information of a binary, a profile that needs it gets a consistent verdict,
 * and is converted if that is `valid`; and libdw reads the entries as the library does. The input
 * is the binary; the profiles are made to fit it. */
#include "fuzz/target.h"

#include "codecs/base/numbers.h"
#include "codecs/instr/flags.h"
#include "codecs/memprof/raw/raw.h"
#include "codecs/object/instrumented.h"
#include "fuzz/libdw/reference.h"
#include "lib/api/result.h"

#include <inttypes.h>

enum { CONTEXTS = 16, DEPTH = 4, MIB_SIZE = 144, ID_ROOM = 32, MOST_COUNTERS = 1024 };

#define WRITE_WORDS(file, ...) \
    write_numbers(             \
        file, (struct numbers){(uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__}))})

/* Of raw version 5, with addresses all over the code. */
static void write_heap_profile(struct writer *file, const struct object_identity *program)
{
    enum {
        SEGMENTS_AT = 48,
        MIBS_AT = SEGMENTS_AT + 8 + 32 + ID_ROOM,
        STACKS_AT = MIBS_AT + 8 + CONTEXTS * (8 + MIB_SIZE),
        END = STACKS_AT + 8 + CONTEXTS * 8 * (2 + DEPTH)
    };
    const struct bytes id = bytes_prefix(program->build_id, ID_ROOM);
    const uint64_t start = program->code_address;
    write_bytes(file, BYTES(MEMPROF_RAW_MAGIC));
    WRITE_WORDS(file, 5, END, SEGMENTS_AT, MIBS_AT, STACKS_AT);
    WRITE_WORDS(file, 1, start, start + program->code_size, 0, id.size);
    write_bytes(file, id);
    write_zeros(file, ID_ROOM - id.size);
    write_u64(file, CONTEXTS);
    for (uint64_t context = 0; context < CONTEXTS; context++) {
        write_u64(file, context);
        write_zeros(file, MIB_SIZE);
    }
    write_u64(file, CONTEXTS);
    for (uint64_t context = 0; context < CONTEXTS; context++) {
        WRITE_WORDS(file, context, DEPTH);
        for (uint64_t frame = 0; frame < DEPTH; frame++) {
            const uint64_t step = frame * CONTEXTS + context;
            write_u64(file, start + 1 + program->code_size * step / CONTEXTS / DEPTH);
        }
    }
}

static void write_correlated_profile(struct writer *file, uint64_t counters)
{
    write_correlated_header(file, FLAG_IR | FLAG_DEBUG_INFO, counters);
    for (uint64_t i = 0; i < counters; i++) {
        write_u64(file, i + 1);
    }
}

static const char *use_fault(struct bytes profile, const profcheck_result *binary)
{
    struct profcheck_options options = fuzz_options();
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    struct profcheck_output output;
    options.binary = binary;
    target.format = "instr-indexed";
    target.from_binaries = target.lossy = true;

    profcheck_result *result = profcheck_check(profile.data, profile.size, &options);
    const bool is_clean = !profcheck_finding_at(result, 0);
    const char *fault = verdict_fault(result, profile.size);
    fault = fault ? fault : memprof_fault(result);
    profcheck_functions_of(result);
    if (!profcheck_convert(result, &target, &output) && is_clean &&
        profcheck_verdict(result) != PROFCHECK_OVER_LIMIT) {
        fault = "a profile that fits its binary was not converted";
    }
    fault = fault ? fault : findings_fault(result, profile.size);
    profcheck_free(result);
    return fault;
}

static const char *libdw_fault(const struct checked *checked, const struct object *object)
{
    enum { LIBDW_STEPS = 1 << 26 }; /* an entry may take it one for each byte of the file */
    struct operation reading;
    operation_begin(&reading, &checked->settings, &checked->input);
    const struct libdw_comparison compared =
        compare_with_libdw(&reading.context, object, LIBDW_STEPS / checked->input.size);
    operation_end(&reading);
    operation_release(&reading);
    if (compared.entries == 0 && !compared.difference) {
        return NULL;
    }
    if (compared.unanswered > 0) {
        skip_comparison("libdw refuses a value");
    }
    return judged("libdw's entries", compared.difference
                                         ? faultf("at %#" PRIx64 " of .debug_info, %s",
                                                  compared.offset, compared.difference)
                                         : NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes file = {data, size};
    const struct profcheck_source source = source_over(&file);
    struct profcheck_options options = fuzz_options();
    options.source_lasts = true;
    profcheck_result *opened = profcheck_open_binary(&source, &options);
    const struct binary *binary = opened->checked.binary;
    if (profcheck_verdict(opened) != PROFCHECK_VALID || binary->file->objects.count == 0) {
        profcheck_free(opened);
        return UNWANTED;
    }
    const struct object *object = binary->file->objects.items;
    const size_t counters = find_role(object, ROLE_COUNTERS);
    struct writer profile = writer_in(&opened->retired);
    if (counters != NO_INDEX && object->sections[counters].size / 8 <= MOST_COUNTERS) {
        write_correlated_profile(&profile, object->sections[counters].size / 8);
    } else {
        write_heap_profile(&profile, binary->identities);
    }
    require(use_fault(writer_bytes(&profile), opened));
    require(libdw_fault(&opened->checked, object));
    profcheck_free(opened);
    return 0;
}
