/* Writes a .covmapping file. It has one unit for each directory, and compresses nothing. */
#include "codecs/base/interner.h"
#include "codecs/coverage/section/section.h"
#include "codecs/llvm/name_chunks.h"

/* Any will do but 0, which stands for one that is not yet relocated. */
enum { NAMES_ADDRESS = 0x1000 };

struct unit {
    struct bytes directory;
    struct interner filenames;
    struct bytes stored;
    uint64_t hash;
};

struct encoder {
    struct context *context;
    const struct coverage_content *content;
    uint32_t version;
    struct interner directories;
    LIST(struct unit) units;
};

/* NULL when the budget is exhausted. */
static struct unit *unit_for(struct encoder *encoder, struct bytes directory)
{
    struct context *context = encoder->context;
    const size_t index =
        spend_work(context, directory.size) ? intern(&encoder->directories, directory) : NO_INDEX;
    const struct unit fresh = {.directory = directory,
                               .filenames = interner_in(context->arena, context->hash_seed)};
    const bool exists = index < encoder->units.count ||
                        (index != NO_INDEX && LIST_PUSH(context->arena, &encoder->units, fresh));
    return exists ? &encoder->units.items[index] : NULL;
}

static void write_region(struct writer *writer, const struct region *region, uint32_t previous_line)
{
    const struct region_kind_spec *kind = &region_kinds[region->kind];
    if (region->kind == REGION_EXPANSION) {
        write_uleb128(writer,
                      (uint64_t)region->parameters[EXPANDED_FILE] << KIND_SHIFT | EXPANSION_BIT);
    } else {
        if (kind->counter_count != 1) {
            write_uleb128(writer, (uint64_t)region->kind << KIND_SHIFT);
        }
        for (unsigned i = 0; i < kind->counter_count; i++) {
            write_uleb128(writer, region->counters[i]);
        }
        for (unsigned i = 0; i < kind->parameter_count; i++) {
            write_uleb128(writer, region->parameters[i]);
        }
    }
    write_uleb128(writer, region->line - previous_line);
    write_uleb128(writer, region->column);
    write_uleb128(writer, region->end_line - region->line);
    write_uleb128(writer, region->end_column | (region->kind == REGION_GAP ? GAP_BIT : 0));
}

static struct bytes encode_mapping(struct encoder *encoder, struct unit *unit,
                                   const struct function_mapping *mapping)
{
    struct writer writer = writer_in(encoder->context->arena);
    const bool has_directory = encoder->version >= COVERAGE_DIRECTORY_SINCE;
    write_uleb128(&writer, mapping->files.count);
    for (size_t i = 0; i < mapping->files.count; i++) {
        const struct bytes name = mapping->files.items[i].name;
        if (spend_work(encoder->context, name.size)) {
            write_uleb128(&writer, (uint64_t)intern(&unit->filenames, name) + has_directory);
        }
    }
    write_uleb128(&writer, mapping->expressions.count);
    for (size_t i = 0; i < mapping->expressions.count; i++) {
        write_uleb128(&writer, mapping->expressions.items[i].operands[0]);
        write_uleb128(&writer, mapping->expressions.items[i].operands[1]);
    }
    for (size_t i = 0; i < mapping->files.count; i++) {
        const struct mapped_file *file = &mapping->files.items[i];
        write_uleb128(&writer, file->region_count);
        for (size_t n = 0; n < file->region_count; n++) {
            const struct region *region = &mapping->regions.items[file->first_region + n];
            write_region(&writer, region, n > 0 ? region[-1].line : 0);
        }
    }
    return writer_bytes(&writer);
}

static void write_filename(struct writer *writer, struct bytes name)
{
    write_uleb128(writer, name.size);
    write_bytes(writer, name);
}

/* A unit must have some filename, so one without any gets its empty directory. */
static void encode_filenames(const struct encoder *encoder, struct unit *unit)
{
    const size_t count = unit->filenames.strings.count;
    const bool has_directory = encoder->version >= COVERAGE_DIRECTORY_SINCE || count == 0;
    struct writer names = writer_in(encoder->context->arena);
    if (has_directory) {
        write_filename(&names, unit->directory);
    }
    for (size_t i = 0; i < count; i++) {
        write_filename(&names, unit->filenames.strings.items[i]);
    }
    struct writer stored = writer_in(encoder->context->arena);
    write_uleb128(&stored, (uint64_t)count + has_directory);
    if (encoder->version >= COVERAGE_RECORDS_APART_SINCE) {
        write_uleb128(&stored, names.size);
        write_uleb128(&stored, 0);
    }
    write_bytes(&stored, writer_bytes(&names));
    unit->stored = writer_bytes(&stored);
    unit->hash = name_hash(unit->stored);
}

static struct bytes name_at(const void *content, size_t index)
{
    return ((const struct coverage_content *)content)->functions.items[index].name;
}

static void write_names(const struct encoder *encoder, struct writer *writer)
{
    struct context *context = encoder->context;
    const size_t count = encoder->content->functions.count;
    struct writer names = writer_in(context->arena);
    if (encoder->version >= COVERAGE_NAME_HASHES_SINCE) {
        const stored_chunks chunks = chunk_of_names(context->arena, count, false);
        write_name_chunks(context, &names, &chunks, name_at, encoder->content);
    } else {
        for (size_t i = 0; i < count; i++) {
            write_bytes(&names, name_at(encoder->content, i));
        }
    }
    write_uleb128(writer, names.size);
    write_uleb128(writer, NAMES_ADDRESS);
    write_bytes(writer, writer_bytes(&names));
}

static void write_unit_header(const struct encoder *encoder, struct writer *writer,
                              const struct unit *unit, size_t record_count, size_t mappings_size)
{
    write_u32(writer, (uint32_t)record_count);
    write_u32(writer, (uint32_t)unit->stored.size);
    write_u32(writer, (uint32_t)mappings_size);
    write_u32(writer, encoder->version - 1);
}

/* Up to version 3, which has no directories, and so needs only one unit. */
static void write_whole_unit(const struct encoder *encoder, struct writer *writer,
                             const struct bytes *mappings)
{
    const size_t count = encoder->content->functions.count;
    size_t mappings_size = 0;
    for (size_t i = 0; i < count; i++) {
        mappings_size += mappings[i].size;
    }
    write_unit_header(encoder, writer, encoder->units.items, count, mappings_size);
    uint64_t address = NAMES_ADDRESS;
    for (size_t i = 0; i < count; i++) {
        const struct mapped_function *function = &encoder->content->functions.items[i];
        if (encoder->version >= COVERAGE_NAME_HASHES_SINCE) {
            write_u64(writer, name_hash(function->name));
        } else {
            write_u64(writer, address);
            write_u32(writer, (uint32_t)function->name.size);
            address += function->name.size;
        }
        write_u32(writer, (uint32_t)mappings[i].size);
        write_u64(writer, function->hash);
    }
    write_bytes(writer, encoder->units.items[0].stored);
    for (size_t i = 0; i < count; i++) {
        write_bytes(writer, mappings[i]);
    }
    write_padding(writer, 0);
}

static void write_records(struct encoder *encoder, struct writer *writer,
                          const struct bytes *mappings)
{
    for (size_t i = 0; i < encoder->content->functions.count; i++) {
        const struct mapped_function *function = &encoder->content->functions.items[i];
        const struct unit *unit = unit_for(encoder, function->directory);
        write_u64(writer, name_hash(function->name));
        write_u32(writer, (uint32_t)mappings[i].size);
        write_u64(writer, function->hash);
        write_u64(writer, unit ? unit->hash : 0);
        write_bytes(writer, mappings[i]);
        write_padding(writer, 0);
    }
}

static void write_file(struct encoder *encoder, struct writer *writer, const struct bytes *mappings)
{
    struct writer units = writer_in(encoder->context->arena);
    const bool has_records_apart = encoder->version >= COVERAGE_RECORDS_APART_SINCE;
    for (size_t i = 0; has_records_apart && i < encoder->units.count; i++) {
        write_unit_header(encoder, &units, &encoder->units.items[i], 0, 0);
        write_bytes(&units, encoder->units.items[i].stored);
        write_padding(&units, 0);
    }
    /* The older container has room for one unit, but more releases read it. */
    const bool is_sized = encoder->units.count > 1;
    write_bytes(writer, is_sized ? BYTES("llvmcovm\1\0\0\0\0\0\0\0") : BYTES("llvmcovmtestdata"));
    write_names(encoder, writer);
    if (is_sized) {
        write_uleb128(writer, units.size);
    }
    write_padding(writer, 0);
    if (has_records_apart) {
        write_bytes(writer, writer_bytes(&units));
        write_records(encoder, writer, mappings);
    } else {
        write_whole_unit(encoder, writer, mappings);
    }
}

void coverage_encode(struct context *context, const struct coverage_model *model,
                     struct writer *writer)
{
    const size_t count = model->content.functions.count;
    struct encoder encoder = {.context = context,
                              .content = &model->content,
                              .version = model->version,
                              .directories = interner_in(context->arena, context->hash_seed)};
    struct bytes *mappings = arena_alloc(context->arena, count, sizeof *mappings);
    if (!mappings || (count == 0 && !unit_for(&encoder, BYTES("")))) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const struct mapped_function *function = &model->content.functions.items[i];
        struct unit *unit = unit_for(&encoder, function->directory);
        if (!unit) {
            return;
        }
        mappings[i] = encode_mapping(&encoder, unit, &function->mapping);
    }
    for (size_t i = 0; i < encoder.units.count; i++) {
        encode_filenames(&encoder, &encoder.units.items[i]);
    }
    write_file(&encoder, writer, mappings);
}
