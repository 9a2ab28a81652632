/* The three sections that `llvm-cov convert-for-testing` takes out of a binary, as LLVM's
 * loadTestingFormat reads them. They get the names that they have in ELF. */
#include "codecs/object/container.h"

#define MAGIC "llvmcovm"

enum { LONGEST_HEADER = 16 + 2 * LONGEST_LEB128, UNIT_HEADER_SIZE = 16, RECORDS_APART_SINCE = 4 };

static struct object_section section_at(struct bytes name, uint64_t offset, uint64_t size)
{
    return (struct object_section){.name = name, .offset = offset, .size = size, .is_stored = true};
}

static bool refuse_header(struct context *context, const struct object *object, uint64_t start)
{
    const bool is_cut = object->size - start < LONGEST_HEADER;
    report(context, is_cut ? RULE_TRUNCATED : RULE_OBJECT_TABLE, start,
           is_cut ? "the file ends in a header" : "a size in a header does not fit 64 bits");
    return false;
}

static bool take_names(struct context *context, struct object *object, struct object_section *names)
{
    struct reader header;
    if (!object_take_some(context, object, 0, LONGEST_HEADER, &header)) {
        return false;
    }
    read_span(&header, BYTES(MAGIC).size);
    const bool is_first = read_literal(&header, BYTES("testdata"));
    const uint64_t stated = is_first ? 0 : read_u64(&header);
    object->revision = is_first ? 1 : 2;
    if (!header.failed && !is_first && stated != 1) {
        report(context, RULE_OBJECT_TABLE, BYTES(MAGIC).size,
               "the container's version is 0x%" PRIx64 "; expected 1, or \"testdata\"", stated);
        return false;
    }
    *names = section_at(BYTES("__llvm_prf_names"), 0, 0);
    names->header_offset = header.offset;
    names->size = read_uleb128(&header);
    names->address = read_uleb128(&header);
    names->offset = header.offset;
    const struct file_range range = {"names", names->offset, names->size, names->header_offset,
                                     NULL};
    return header.failed ? refuse_header(context, object, 0)
                         : object_expect_range(context, object, range);
}

/* The first revision states no size: it has one unit if function records follow, or else only
 * units. */
static bool take_units(struct context *context, const struct object *object, uint64_t start,
                       struct object_section *units, bool *has_records_apart)
{
    struct reader header;
    const uint64_t offset = start + (object->revision == 1 ? padding_to_8(start) : 0);
    if (!object_take_some(context, object, offset, UNIT_HEADER_SIZE, &header)) {
        return false;
    }
    *units = section_at(BYTES("__llvm_covmap"), offset, 0);
    units->header_offset = start;
    if (object->revision == 1) {
        read_u32(&header); /* the record count */
        const uint64_t filenames_size = read_u32(&header);
        read_u32(&header); /* the size of the mappings */
        *has_records_apart = read_u32(&header) >= RECORDS_APART_SINCE - 1;
        units->size =
            *has_records_apart ? UNIT_HEADER_SIZE + filenames_size : object->size - offset;
    } else {
        units->size = read_uleb128(&header);
        units->offset = header.offset + padding_to_8(header.offset);
    }
    if (!header.failed && units->size == 0) {
        report(context, RULE_OBJECT_TABLE, start, "the units take 0 bytes; expected one or more");
        return false;
    }
    const struct file_range range = {"units", units->offset, units->size, start, NULL};
    return header.failed ? refuse_header(context, object, start)
                         : object_expect_range(context, object, range);
}

static bool open_covmapping(struct context *context, struct object *object)
{
    enum { NAMES, UNITS, RECORDS, SECTION_COUNT };
    struct object_section *sections = arena_alloc(context->kept, SECTION_COUNT, sizeof *sections);
    bool has_records_apart = true;
    object->pointer_size = 8;
    if (!sections || !take_names(context, object, &sections[NAMES]) ||
        !take_units(context, object, sections[NAMES].offset + sections[NAMES].size,
                    &sections[UNITS], &has_records_apart)) {
        return false;
    }
    uint64_t start = sections[UNITS].offset + sections[UNITS].size;
    /* Old units run to the end of the file. Otherwise LLVM insists on their padding. */
    const struct file_range padding = {"padding", start,
                                       has_records_apart ? padding_to_8(start) : 0, start, NULL};
    if (!object_expect_range(context, object, padding)) {
        return false;
    }
    start += padding.size;
    sections[RECORDS] =
        section_at(BYTES("__llvm_covfun"), start, start < object->size ? object->size - start : 0);
    object->sections = sections;
    object->section_count = start < object->size ? SECTION_COUNT : RECORDS;
    return true;
}

const struct container covmapping_container = {
    .kind = CONTAINER_COVMAPPING,
    .title = "a .covmapping file",
    .magic = MAGIC,
    .open = open_covmapping,
};
