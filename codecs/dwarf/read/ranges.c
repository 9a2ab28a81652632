#include "codecs/dwarf/read/ranges.h"

#include "codecs/dwarf/read/attributes.h"

/* One list may serve any number of entries. */
enum { WORK_PER_ITEM = 32 };

struct range_list {
    struct debug_walk *walk;
    struct reader items;
    size_t address_size;
    uint64_t base;
    uint64_t discarded; /* the address that a linker gives to such code */
    uint32_t owner;
    owned_ranges *ranges;
};

static void add_range(struct range_list *list, uint64_t start, uint64_t end)
{
    (void)(start < end && start != list->discarded &&
           LIST_PUSH(list->walk->context->arena, list->ranges,
                     (struct owned_range){start, end, list->owner}));
}

static void add_from_base(struct range_list *list, uint64_t start, uint64_t end)
{
    if (list->base != list->discarded && start != list->discarded) {
        add_range(list, list->base + start, list->base + end);
    }
}

static uint64_t read_address(struct range_list *list)
{
    return read_uint(&list->items, list->address_size);
}

static uint64_t take_address_by_index(struct range_list *list)
{
    const uint64_t index = read_uleb128(&list->items);
    return list->items.failed ? 0 : take_indexed_address(list->walk, index);
}

/* Of .debug_ranges. False at the end of the list. */
static bool read_pair(struct range_list *list)
{
    const uint64_t start = read_address(list);
    const uint64_t end = read_address(list);
    if (start == highest_address(list->address_size)) {
        list->base = end;
    } else {
        add_from_base(list, start, end);
    }
    return start != 0 || end != 0;
}

/* Of .debug_rnglists. False at the end of the list. */
static bool take_item(struct range_list *list)
{
    uint64_t start = 0;
    switch (read_u8(&list->items)) {
    case RLE_END_OF_LIST:
        return false;
    case RLE_BASE_ADDRESSX:
        list->base = take_address_by_index(list);
        break;
    case RLE_STARTX_ENDX:
        start = take_address_by_index(list);
        add_range(list, start, take_address_by_index(list));
        break;
    case RLE_STARTX_LENGTH:
        start = take_address_by_index(list);
        add_range(list, start, start + read_uleb128(&list->items));
        break;
    case RLE_OFFSET_PAIR:
        start = read_uleb128(&list->items);
        add_from_base(list, start, read_uleb128(&list->items));
        break;
    case RLE_BASE_ADDRESS:
        list->base = read_address(list);
        break;
    case RLE_START_END:
        start = read_address(list);
        add_range(list, start, read_address(list));
        break;
    case RLE_START_LENGTH:
        start = read_address(list);
        add_range(list, start, start + read_uleb128(&list->items));
        break;
    default:
        reader_fail(&list->items);
    }
    return true;
}

static void take_list(struct range_list *list)
{
    struct debug_walk *walk = list->walk;
    const bool has_pairs = walk->unit->encoding.version < 5;
    const enum debug_section section = has_pairs ? DEBUG_RANGES : DEBUG_RNGLISTS;
    list->items = reader_from(walk->sections.bytes[section], take_ranges_offset(walk));
    list->base = walk->unit->base_address;
    list->discarded -= has_pairs; /* there, all ones selects a base */
    while (!walk->failed && spend_work(walk->context, WORK_PER_ITEM) &&
           (has_pairs ? read_pair(list) : take_item(list))) {
    }
    if (list->items.failed) {
        refuse_entry(walk, "a list of ranges is malformed, or does not fit %s",
                     debug_section_names[section]);
    }
}

void take_entry_ranges(struct debug_walk *walk, uint32_t owner, owned_ranges *ranges)
{
    const size_t address_size = walk->unit->encoding.address_size;
    struct range_list list = {.walk = walk,
                              .address_size = address_size,
                              .discarded = highest_address(address_size),
                              .owner = owner,
                              .ranges = ranges};
    if (has_attribute(walk, AT_LOW_PC) && has_attribute(walk, AT_HIGH_PC)) {
        const struct debug_value *high = &walk->values[AT_HIGH_PC];
        const uint64_t start = take_entry_address(walk, AT_LOW_PC);
        add_range(&list, start,
                  high->value_class == CLASS_NUMBER ? start + high->number
                                                    : take_entry_address(walk, AT_HIGH_PC));
    } else if (has_attribute(walk, AT_RANGES)) {
        take_list(&list);
    }
}
