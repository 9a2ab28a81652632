#include "codecs/coverage/transform/fit.h"

#include "codecs/base/writer.h"
#include "codecs/coverage/features.h"
#include "codecs/llvm/name_chunks.h"

/* llvm-cov goes by the rules of the system that it runs on; this takes either. */
static bool is_absolute(struct bytes name)
{
    return byte_at(name, 0) == '/' || byte_at(name, 0) == '\\' || byte_at(name, 1) == ':';
}

static void join_directory(struct fitting *fitting, struct mapped_function *function)
{
    if (function->directory.size == 0) {
        return;
    }
    note_named_loss(fitting, "compilation directories apart from the filenames", function->name);
    for (size_t i = 0; i < function->mapping.files.count; i++) {
        struct bytes *name = &function->mapping.files.items[i].name;
        if (!is_absolute(*name)) {
            struct writer path = writer_in(fitting->context->arena);
            write_bytes(&path, function->directory);
            write_u8(&path, '/');
            write_bytes(&path, *name);
            *name = writer_bytes(&path);
        }
    }
    function->directory = (struct bytes){0};
}

/* A region that the version lacks goes, unless a file id would be left without any. */
static void fit_regions(struct fitting *fitting, struct function_mapping *mapping, bool keeps_mcdc)
{
    static const char *const losses[REGION_KIND_COUNT] = {[REGION_GAP] = "gap regions",
                                                          [REGION_BRANCH] = "branch regions",
                                                          [REGION_DECISION] = "MC/DC decisions",
                                                          [REGION_CONDITION] = "MC/DC conditions"};
    size_t kept = 0;
    for (size_t i = 0; i < mapping->files.count; i++) {
        struct mapped_file *file = &mapping->files.items[i];
        const size_t first = kept;
        for (size_t n = 0; n < file->region_count; n++) {
            struct region region = mapping->regions.items[file->first_region + n];
            bool fits = region_kinds[region.kind].since <= fitting->version &&
                        (keeps_mcdc || region.kind < REGION_DECISION);
            if (!fits) {
                note_losses(fitting, losses[region.kind], 1);
                fits =
                    region.kind == REGION_CONDITION && fitting->version >= COVERAGE_BRANCHES_SINCE;
                region.kind = fits ? REGION_BRANCH : REGION_CODE;
            }
            if (fits || (kept == first && n + 1 == file->region_count)) {
                mapping->regions.items[kept++] = region;
            }
        }
        file->first_region = first;
        file->region_count = kept - first;
    }
    mapping->regions.count = kept;
}

static bool release_reads_decisions(const struct fitting *fitting, release_set readers,
                                    const struct function_mapping *mapping)
{
    const struct feature *indexes =
        has_byte_indexes(mapping) ? &coverage_bitmap_bytes : &coverage_bitmap_bits;
    return releases_include(readers, fitting->release) && release_reads(fitting, indexes);
}

static bool has_several_directories(const struct coverage_content *content)
{
    for (size_t i = 1; i < content->functions.count; i++) {
        if (!bytes_equal(content->functions.items[i].directory,
                         content->functions.items[0].directory)) {
            return true;
        }
    }
    return false;
}

void coverage_fit(struct fitting *fitting, struct coverage_model *model, bool as_it_was,
                  release_set readers)
{
    struct coverage_content *content = &model->content;
    const bool keeps_directories = fitting->version >= COVERAGE_DIRECTORY_SINCE &&
                                   (as_it_was || release_reads(fitting, &coverage_sized_units) ||
                                    !has_several_directories(content));
    size_t kept = 0;
    for (size_t i = 0; i < content->functions.count; i++) {
        struct mapped_function function = content->functions.items[i];
        if (fitting->version >= COVERAGE_NAME_HASHES_SINCE &&
            bytes_contain(function.name, NAME_SEPARATOR)) {
            note_named_loss(fitting, "functions with the byte 0x01 in their name", function.name);
            continue;
        }
        if (!keeps_directories) {
            join_directory(fitting, &function);
        }
        fit_regions(fitting, &function.mapping,
                    as_it_was || release_reads_decisions(fitting, readers, &function.mapping));
        content->functions.items[kept++] = function;
    }
    content->functions.count = kept;
    model->version = fitting->version;
}
