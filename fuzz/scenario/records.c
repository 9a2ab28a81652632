/* What instrumentation puts into a binary, and profiles that need it. */
#include "codecs/digest/name_hash.h"
#include "codecs/instr/flags.h"
#include "fuzz/scenario/image.h"

struct counter_places write_counters(struct image *image, const struct program *program)
{
    struct counter_places places = {0};
    begin_section(image, "__llvm_prf_cnts", ".lprfc$M");
    for (size_t i = 0; i < program->count; i++) {
        places.of[i] = image->data.size;
        write_zeros(&image->data, sizeof(uint64_t) * program->functions[i].counter_count);
    }
    return places;
}

static void write_names(struct writer *data, const struct program *program)
{
    struct writer names = writer_in(data->arena);
    for (size_t i = 0; i < program->count; i++) {
        write_string(&names, i > 0 ? "\1" : "");
        write_string(&names, program->functions[i].name);
    }
    write_uleb128(data, names.size);
    write_u8(data, 0); /* not compressed */
    write_bytes(data, writer_bytes(&names));
}

/* From the number of counters to the end. */
static void write_sizes(struct writer *data, const struct function *function, uint32_t version)
{
    write_u32(data, function->counter_count);
    write_zeros(data, version >= 10 ? 8 : 4); /* the numbers of value sites */
    if (version >= 9) {
        write_u32(data, function->bitmap_size);
    }
    write_padding(data, 0);
}

void write_records(struct image *image, const struct program *program, uint32_t version,
                   bool are_correlated)
{
    struct writer *data = &image->data;
    const struct counter_places counters = write_counters(image, program);
    begin_section(image, "__llvm_prf_bits", ".lprfb$M");
    for (size_t i = 0; i < program->count; i++) {
        write_zeros(data, program->functions[i].bitmap_size);
    }
    begin_section(image, are_correlated ? "__llvm_covnames" : "__llvm_prf_names", ".lprfn$M");
    write_names(data, program);
    begin_section(image, are_correlated ? "__llvm_covdata" : "__llvm_prf_data", ".lprfd$M");
    for (size_t i = 0; i < program->count; i++) {
        const struct function *function = &program->functions[i];
        const size_t start = data->size;
        write_u64(data, name_hash(bytes_of_string(function->name)));
        write_u64(data, function->hash);
        if (are_correlated) {
            write_pointer(image, counters.of[i]);
        } else {
            write_uint(data, counters.of[i] - start, image->pointer_size);
        }
        write_zeros(data, version >= 9 ? image->pointer_size : 0); /* the bitmap */
        write_pointer(image, image->symbols.items[i].start);
        write_zeros(data, image->pointer_size); /* the values */
        write_sizes(data, function, version);
    }
}

void expect_correlation(struct scenario *scenario, struct bytes binary,
                        const struct program *program, uint64_t flags)
{
    struct writer counts = writer_in(scenario->arena);
    for (size_t i = 0; i < program->count; i++) {
        for (size_t n = 0; n < program->functions[i].counter_count; n++) {
            write_u64(&counts, program->functions[i].counters[n]);
        }
    }
    struct writer profile = writer_in(scenario->arena);
    write_correlated_header(&profile, flags, counts.size / sizeof(uint64_t));
    write_bytes(&profile, writer_bytes(&counts));

    struct profcheck_options options = fuzz_options();
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    struct profcheck_output output = {0};
    options.binary = opened_binary(scenario, binary);
    target.format = "instr-indexed";
    target.from_binaries = true;
    profcheck_result *result = checked_as_valid(scenario, writer_bytes(&profile), &options);
    profcheck_convert(result, &target, &output);
    expect_valid(scenario, result);
    expect_functions(scenario,
                     checked_as_valid(scenario, (struct bytes){output.data, output.size}, NULL),
                     program, true);
}

void correlation_story(struct scenario *scenario)
{
    const struct program program = choose_program(scenario, false);
    struct image image = image_of(scenario, &program, true);
    write_records(&image, &program, 10, true);
    expect_correlation(scenario, finish_image(&image), &program, FLAG_IR);
}
