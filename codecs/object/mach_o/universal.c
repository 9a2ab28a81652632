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

static const char *architecture_of(uint32_t type, uint32_t subtype)
{
    enum { X86 = 7, ARM = 12, POWERPC = 18, WIDE = 1 << 24, NARROW_POINTERS = 1 << 25 };
    enum { SUBTYPE_MASK = 0xffffff, ANY = SUBTYPE_MASK + 1 };
    static const struct {
        uint32_t type;
        uint32_t subtype;
        const char *name;
    } known[] = {
        {X86, ANY, "i386"},          {X86 | WIDE, 8, "x86_64h"},
        {X86 | WIDE, ANY, "x86_64"}, {ARM, 5, "armv4t"},
        {ARM, 6, "armv6"},           {ARM, 7, "armv5e"},
        {ARM, 8, "xscale"},          {ARM, 9, "armv7"},
        {ARM, 11, "armv7s"},         {ARM, 12, "armv7k"},
        {ARM, 14, "armv6m"},         {ARM, 15, "armv7m"},
        {ARM, 16, "armv7em"},        {ARM | WIDE, 2, "arm64e"},
        {ARM | WIDE, ANY, "arm64"},  {ARM | NARROW_POINTERS, ANY, "arm64_32"},
        {POWERPC, ANY, "ppc"},       {POWERPC | WIDE, ANY, "ppc64"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].type == type &&
            (known[i].subtype == ANY || known[i].subtype == (subtype & SUBTYPE_MASK))) {
            return known[i].name;
        }
    }
    return "unknown";
}

static bool add_slice(struct context *context, const struct object *file, struct reader entry,
                      size_t width, object_list *slices)
{
    const uint32_t type = read_u32(&entry);
    const char *architecture = architecture_of(type, read_u32(&entry));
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
                     (struct object){
                         .start = range.offset, .size = range.size, .architecture = architecture});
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
