/* Undoes chained fixups, which linkers write for macOS 12, iOS 15 and later. In place of each
 * pointer such a file has a link: the target, packed with the distance to the next link in the same
 * page. A table gives the first link of every page of every segment. */
#include "codecs/base/writer.h"
#include "codecs/object/mach_o/mach_o.h"

enum { KNOWN_VERSION = 0 };
enum { NO_CHAIN = 0xffff, HAS_SEVERAL_CHAINS = 0x8000, IS_LAST_CHAIN = 0x8000 };

/* Where a link has its fields. The target starts at bit 0. */
struct link_layout {
    uint8_t size;
    uint8_t target_bits;
    uint8_t distance_shift;
    uint8_t distance_bits;
    uint64_t import_flag; /* it names a symbol of another file, in place of a target */
    uint64_t signed_flag; /* its target has 32 bits, and counts from the image's base */
    bool carries_numbers; /* see value_of */
};

#define BIT(n) (UINT64_C(1) << (n))

static const struct link_layout plain_64 = {8, 36, 51, 12, BIT(63), 0, false};
static const struct link_layout arm64e = {8, 43, 51, 11, BIT(62), BIT(63), false};
static const struct link_layout plain_32 = {4, 26, 26, 5, BIT(31), 0, true};
static const struct link_layout firmware_32 = {4, 26, 26, 6, 0, 0, false};

/* By Apple's DYLD_CHAINED_PTR_ numbers. The gaps are for the system's own caches. */
static const struct pointer_format {
    const struct link_layout *layout;
    uint8_t distance_unit;
    bool counts_from_base;
} pointer_formats[] = {
    [1] = {&arm64e, 8, false},      [2] = {&plain_64, 4, false}, [3] = {&plain_32, 4, false},
    [5] = {&firmware_32, 4, false}, [6] = {&plain_64, 4, true},  [7] = {&arm64e, 4, true},
    [9] = {&arm64e, 8, true},       [10] = {&arm64e, 4, false},  [12] = {&arm64e, 8, true},
};

/* The chains of one segment. */
struct chains {
    const struct pointer_format *format; /* NULL if it has none */
    uint64_t image_base;
    uint64_t page_size;
    uint32_t highest_pointer;
    uint16_t page_count;
    struct reader starts; /* one for each page, and then the lists of pages that have several */
};

static uint64_t low_bits(uint64_t value, unsigned count)
{
    return value & (BIT(count) - 1);
}

/* What the loader stores for a link, if it loads the image at its base. An import gives 0. */
static uint64_t value_of(const struct chains *chains, uint64_t link)
{
    const struct link_layout *layout = chains->format->layout;
    const uint64_t target = low_bits(link, layout->target_bits);
    if (link & layout->import_flag) {
        return 0;
    }
    if (link & layout->signed_flag) {
        return chains->image_base + low_bits(link, 32);
    }
    /* To bridge a long distance, a small number that lies between two pointers becomes a link. */
    if (layout->carries_numbers && target > chains->highest_pointer) {
        return target - (BIT(layout->target_bits) + chains->highest_pointer) / 2;
    }
    return chains->format->counts_from_base ? chains->image_base + target : target;
}

/* Reads the entry of one segment, which must have one. */
static bool take_segment_entry(struct context *context, struct reader entry, struct chains *chains)
{
    const uint64_t place = entry.offset;
    struct reader size_field = entry;
    entry = read_span(&entry, read_u32(&size_field));
    read_u32(&entry);
    chains->page_size = read_u16(&entry);
    const uint64_t format_at = entry.offset;
    const uint16_t format = read_u16(&entry);
    read_u64(&entry); /* where the segment is loaded */
    chains->highest_pointer = read_u32(&entry);
    chains->page_count = read_u16(&entry);
    chains->starts = entry;
    if (read_array(&entry, chains->page_count, 2).failed || entry.failed ||
        chains->page_size == 0) {
        report(context, RULE_OBJECT_TABLE, place,
               "a segment's table of chained fixups does not fit, or has pages of 0 bytes");
        return false;
    }
    if (format >= COUNT_OF(pointer_formats) || !pointer_formats[format].layout) {
        report(context, RULE_OBJECT_FIXUPS, format_at, "the pointers are chained in format %u",
               format);
        return false;
    }
    chains->format = &pointer_formats[format];
    return true;
}

static bool take_chains(struct context *context, const struct object *object, uint32_t segment,
                        struct arena *arena, struct chains *chains)
{
    struct file_range range = mach_o_of(object)->fixups;
    struct reader table;
    range.arena = arena;
    if (!object_take_range(context, object, range, &table)) {
        return false;
    }
    struct reader header = table;
    const uint32_t version = read_u32(&header);
    if (version != KNOWN_VERSION) {
        report(context, RULE_OBJECT_FIXUPS, table.offset, "the chained fixups have version %u",
               version);
        return false;
    }
    const struct reader image = reader_from(table, read_u32(&header));
    struct reader list = image;
    const uint32_t count = read_u32(&list);
    struct reader own = reader_slice(read_array(&list, count, 4), 4 * (uint64_t)segment, 1, 4);
    const uint32_t entry_start = read_u32(&own);
    if (header.failed || list.failed || entry_start > image.left) {
        report(context, RULE_OBJECT_TABLE, table.offset,
               "the list of segments does not fit the %zu bytes of the chained fixups", table.left);
        return false;
    }
    *chains = (struct chains){.image_base = mach_o_of(object)->image_base};
    return entry_start == 0 || take_segment_entry(context, reader_from(image, entry_start), chains);
}

/* Whole pages of a segment: as they are stored, and a copy that gets the pointers. */
struct pages {
    struct reader stored;
    struct writer copy;
};

/* Follows one chain from `start` bytes into a page. Links only lead forward, so it ends. */
static bool take_chain(struct context *context, const struct chains *chains, struct reader page,
                       uint64_t start, struct pages *pages)
{
    const struct link_layout *layout = chains->format->layout;
    for (uint64_t distance = 1; distance != 0; start += distance * chains->format->distance_unit) {
        struct reader field = reader_from(page, start);
        const uint64_t link = read_uint(&field, layout->size);
        if (field.failed) {
            report(context, RULE_OBJECT_TABLE, page.offset,
                   "a chain of fixups leads to byte %" PRIu64 " of a page of %zu", start,
                   page.left);
            return false;
        }
        if (!spend_work(context, layout->size)) {
            return false;
        }
        patch_uint(&pages->copy, page.offset - pages->stored.offset + start, value_of(chains, link),
                   layout->size);
        distance = low_bits(link >> layout->distance_shift, layout->distance_bits);
    }
    return true;
}

static bool take_page(struct context *context, const struct chains *chains, uint64_t number,
                      struct reader page, struct pages *pages)
{
    struct reader entry = reader_from(chains->starts, 2 * number);
    uint16_t start = number < chains->page_count ? read_u16(&entry) : NO_CHAIN;
    if (start == NO_CHAIN) {
        return true;
    }
    if (!(start & HAS_SEVERAL_CHAINS)) {
        return take_chain(context, chains, page, start, pages);
    }
    struct reader list = reader_from(chains->starts, 2 * low_bits(start, 15));
    do {
        start = read_u16(&list);
        if (list.failed) {
            report(context, RULE_OBJECT_TABLE, entry.offset - 2,
                   "a page's list of chained fixups does not end within its table");
            return false;
        }
        if (!take_chain(context, chains, page, low_bits(start, 15), pages)) {
            return false;
        }
    } while (!(start & IS_LAST_CHAIN));
    return true;
}

/* Takes the pages that a section touches, since a chain may enter it from the section before. */
static bool take_pages(struct context *context, const struct object *object,
                       const struct chains *chains, size_t index, struct arena *arena,
                       struct reader *bytes)
{
    const struct mach_o_file *file = mach_o_of(object);
    const struct object_section *section = &object->sections[index];
    const struct mach_o_segment *segment =
        &file->segments.items[file->segment_of_section.items[index]];
    const uint64_t start = section->offset - segment->offset;
    if (section->offset < segment->offset || start + section->size > segment->stored_size) {
        report(context, RULE_OBJECT_TABLE, section->header_offset,
               "a section lies outside the %" PRIu64 " bytes of its segment", segment->stored_size);
        return false;
    }
    const uint64_t before = start % chains->page_size;
    const uint64_t end = start + section->size;
    const uint64_t page_end = end + (chains->page_size - 1 - (end - 1) % chains->page_size);
    const uint64_t after =
        (page_end < segment->stored_size ? page_end : segment->stored_size) - end;
    const struct file_range range = {"segment", section->offset - before,
                                     before + section->size + after, section->header_offset, arena};
    struct pages pages = {.copy = writer_in(arena)};
    if (!object_take_range(context, object, range, &pages.stored)) {
        return false;
    }
    pages.copy.big_endian = object->big_endian;
    write_bytes(&pages.copy, reader_bytes(pages.stored));
    bool sound = !writer_failed(&pages.copy);
    struct reader rest = pages.stored;
    for (uint64_t number = start / chains->page_size; sound && rest.left > 0; number++) {
        const uint64_t size = rest.left < chains->page_size ? rest.left : chains->page_size;
        sound = take_page(context, chains, number, read_span(&rest, size), &pages);
    }
    *bytes = reader_slice(reader_over(writer_bytes(&pages.copy), pages.stored.offset), before,
                          section->size, 1);
    bytes->big_endian = object->big_endian;
    return sound;
}

bool mach_o_take_unchained(struct context *context, const struct object *object, size_t section,
                           struct arena *arena, struct reader *bytes)
{
    const struct mach_o_file *file = mach_o_of(object);
    struct chains chains = {0};
    now_at_item(context, 0, "sections", section);
    if (file->fixups.size > 0 && object->sections[section].is_stored &&
        object->sections[section].size > 0 &&
        !take_chains(context, object, file->segment_of_section.items[section], arena, &chains)) {
        return false;
    }
    return chains.format ? take_pages(context, object, &chains, section, arena, bytes)
                         : object_take_contents(context, object, section, arena, bytes);
}
