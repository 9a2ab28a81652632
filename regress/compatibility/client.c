/* Usage: client PROFRAW MEMPROF_PROFILE ELF PROBE_PROFILE
 *
 * Uses every structure of the released header, and prints what it finds in them. */
#include "profcheck.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct file {
    char data[1 << 18];
    size_t size;
};

static struct file *load(const char *path)
{
    static struct file files[4];
    static size_t count;
    struct file *file = &files[count++];
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        exit(2);
    }
    file->size = fread(file->data, 1, sizeof file->data, stream);
    fclose(stream);
    return file;
}

static bool read_piece(void *state, uint64_t offset, void *buffer, size_t size)
{
    memcpy(buffer, ((struct file *)state)->data + offset, size);
    return true;
}

static void print_verdict(const char *title, const profcheck_result *result)
{
    printf("%s: %d %s", title, (int)profcheck_verdict(result),
           profcheck_verdict_name(profcheck_verdict(result)));
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        printf(" %s/%d@%" PRIu64 "[%s]", finding->rule->id, (int)finding->rule->verdict,
               finding->offset, finding->where);
    }
    putchar('\n');
}

static void check_with(const char *title, const struct file *file, size_t size,
                       struct profcheck_options options)
{
    profcheck_result *result = profcheck_check(file->data, size, &options);
    print_verdict(title, result);
    profcheck_free(result);
}

static void use_options(const struct file *raw)
{
    const struct profcheck_options plain = PROFCHECK_OPTIONS_INIT;
    struct profcheck_options options = plain;
    check_with("cut", raw, 300, options);
    options.llvm = 14;
    check_with("llvm", raw, raw->size, options);
    options = plain;
    options.max_file_size = 10;
    check_with("size", raw, raw->size, options);
    options = plain;
    options.max_work = 1;
    check_with("work", raw, raw->size, options);
}

static void describe_and_convert(const struct file *raw)
{
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.describe = true;
    profcheck_result *result = profcheck_check(raw->data, raw->size, &options);
    const struct profcheck_total *total = profcheck_total_at(result, 1);
    const struct profcheck_section *section = profcheck_section_at(result, 1);
    printf("%s: %s, %s %" PRIu64 ", %s %" PRIu64 "+%" PRIu64 "\n", profcheck_format(result),
           profcheck_trait_at(result, 0), total->name, total->value, section->name, section->offset,
           section->size);

    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    target.version = 8;
    target.pointer_size = 4;
    target.big_endian = PROFCHECK_YES;
    struct profcheck_output output;
    if (profcheck_convert(result, &target, &output)) {
        printf("converted: %.6s %d\n", (const char *)output.data + 1, output.data[15]);
    }
    if (profcheck_target_at(result, 0, &target)) {
        printf("first target: %s %" PRIu32 "\n", target.format, target.version);
    }
    profcheck_free(result);
}

static void query(const struct file *file)
{
    profcheck_result *result = profcheck_check(file->data, file->size, NULL);
    const profcheck_memprof *profile = profcheck_memprof_of(result);
    const struct profcheck_record *record = NULL;
    for (size_t i = 0; profile && (record = profcheck_memprof_record_at(profile, i)) != NULL; i++) {
        const struct profcheck_site *site = profcheck_alloc_site_at(record, 0);
        if (site) {
            printf("record %" PRIx64 ": depth %zu, line %" PRIu32 ", %" PRIu64 " bytes\n",
                   record->guid, site->depth, site->stack->line_offset,
                   site->fields[PROFCHECK_MIB_TOTAL_SIZE]);
            break;
        }
    }
    profcheck_free(result);
}

static void match(struct file *elf, const struct file *profile)
{
    const struct profcheck_source source = {elf->size, read_piece, elf};
    profcheck_result *probes = profcheck_check_elf(&source, NULL);
    print_verdict("elf", probes);
    profcheck_free(probes);

    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    profcheck_result *binary = profcheck_open_binary(&source, NULL);
    options.binary = binary;
    options.limit_stale = true;
    options.max_stale_percent = 1;
    profcheck_result *result = profcheck_check(profile->data, profile->size, &options);
    const struct profcheck_comparison *comparison = profcheck_comparison(result);
    const struct profcheck_stale_function *function = profcheck_stale_function_at(result, 0);
    print_verdict("match", result);
    printf("compared %d: %" PRIu64 " of %" PRIu64 " samples stale, most in %s\n",
           (int)comparison->compared, comparison->samples.stale, comparison->samples.total,
           function->name);
    profcheck_free(result);
    profcheck_free(binary);
}

int main(int count, char **paths)
{
    if (count != 5) {
        return 2;
    }
    const struct file *raw = load(paths[1]);
    use_options(raw);
    describe_and_convert(raw);
    query(load(paths[2]));
    struct file *elf = load(paths[3]);
    match(elf, load(paths[4]));
    return 0;
}
