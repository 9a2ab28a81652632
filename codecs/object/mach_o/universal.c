/* Universal files, which hold a Mach-O file or an archive for each processor. */
#include "codecs/object/container.h"

#define MAGIC_32 UINT32_C(0xcafebabe)
#define MAGIC_64 UINT32_C(0xcafebabf)

/* A Java class has the same magic, and then its version, which is at least this. */
enum { HEADER_SIZE = 8, FIRST_JAVA_VERSION = 43 };

static bool detect_universal(struct bytes start)
{
    struct reader header = reader_over(start, 0);
    header.big_endian = true;
    const uint32_t magic = read_u32(&header);
    return (magic == MAGIC_32 || magic == MAGIC_64) && read_u32(&header) < FIRST_JAVA_VERSION;
}

static bool add_slice(struct context *context, const struct object *file, struct reader entry,
                      size_t width, object_list *slices)
{
    read_span(&entry, 8); /* the processor */
    struct file_range range = {.name = "slice", .stated_at = entry.offset};
    range.offset = read_uint(&entry, width);
    range.size = read_uint(&entry, width);
    if (range.offset < HEADER_SIZE || range.size == 0) {
        report(context, RULE_OBJECT_TABLE, range.stated_at,
               "a slice takes %" PRIu64 " bytes from offset %" PRIu64
               "; expected some, after the header",
               range.size, range.offset);
        return false;
    }
    return object_expect_range(context, file, range) &&
           LIST_PUSH(context->arena, slices,
                     (struct object){.start = range.offset, .size = range.size});
}

static bool list_slices(struct context *context, const struct object *file, object_list *slices)
{
    struct file_range range = {.name = "universal header", .size = HEADER_SIZE};
    struct reader bytes;
    if (!object_take_range(context, file, range, &bytes)) {
        return false;
    }
    bytes.big_endian = true;
    const size_t width = read_u32(&bytes) == MAGIC_64 ? 8 : 4;
    const size_t entry_size = width == 8 ? 32 : 20;
    range = (struct file_range){
        .name = "table of slices", .offset = HEADER_SIZE, .stated_at = bytes.offset};
    range.size = read_u32(&bytes) * (uint64_t)entry_size;
    bool sound = object_take_range(context, file, range, &bytes);
    bytes.big_endian = true;
    while (sound && bytes.left > 0) {
        sound = add_slice(context, file, read_span(&bytes, entry_size), width, slices);
    }
    return sound;
}

const struct container universal_container = {
    .kind = CONTAINER_MACH_O,
    .title = "a universal Mach-O binary",
    .magic = "\xca\xfe\xba\xbe",
    .detect = detect_universal,
    .list_members = list_slices,
};
