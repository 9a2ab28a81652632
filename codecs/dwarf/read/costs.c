#include "codecs/dwarf/read/costs.h"

#include <dwarf.h>

/* Above what libdw 0.188 allocates on a 64-bit machine. */
enum { MEMORY_PER_UNIT = 2048, MEMORY_PER_ABBREVIATION = 128 };

/* As libdw reads one: it ends after ten bytes whatever the last says, and is then all ones. */
static uint64_t read_loose_leb128(struct reader *reader)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < LONGEST_LEB128; i++) {
        const uint8_t byte = read_u8(reader);
        value |= (uint64_t)(byte & 0x7fU) << 7 * i;
        if (byte < 0x80) {
            return value;
        }
    }
    return UINT64_MAX;
}

/* libdw keeps 32 bits of a name and of a form. */
static uint64_t skip_attributes(struct reader *table)
{
    for (uint64_t count = 0;; count++) {
        const uint32_t name = (uint32_t)read_loose_leb128(table);
        const uint32_t form = (uint32_t)read_loose_leb128(table);
        if (form == DW_FORM_implicit_const) {
            read_loose_leb128(table);
        }
        if (name == 0 && form == 0) {
            return count;
        }
    }
}

bool charge_for_unit(struct context *context, struct reader abbreviations,
                     uint64_t *most_attributes)
{
    const size_t size = abbreviations.left;
    uint64_t count = 0;
    for (; peek_u8(&abbreviations) != 0; count++) {
        read_loose_leb128(&abbreviations); /* the code */
        read_loose_leb128(&abbreviations); /* the tag */
        read_u8(&abbreviations);           /* whether it has children */
        keep_larger(most_attributes, skip_attributes(&abbreviations));
    }
    return spend_work(context, size - abbreviations.left) &&
           budget_spend(context->budget, RESOURCE_MEMORY,
                        MEMORY_PER_UNIT + count * MEMORY_PER_ABBREVIATION);
}

/* The size of the entry here, if it only sets the base address; otherwise 0. */
static size_t base_entry_size(struct reader entry, enum debug_section section, size_t address_size)
{
    const size_t left = entry.left;
    if (section == DEBUG_RANGES) {
        return read_uint(&entry, address_size) == UINT64_MAX >> (64 - 8 * address_size)
                   ? 2 * address_size
                   : 0;
    }
    if (read_if(&entry, DW_RLE_base_addressx)) {
        read_loose_leb128(&entry);
        return left - entry.left;
    }
    return peek_u8(&entry) == DW_RLE_base_address ? 1 + address_size : 0;
}

/* Backwards, so that the run from the next entry is known. */
static uint64_t longest_run(const struct debug_sections *sections, enum debug_section section)
{
    enum { WINDOW = 32 }; /* more than the size of an entry */
    const struct reader lists = sections->bytes[section];
    uint64_t run_from[WINDOW] = {0};
    uint64_t longest = 0;
    for (size_t at = lists.left; at-- > 0;) {
        const size_t size =
            base_entry_size(reader_from(lists, at), section, sections->object->pointer_size);
        run_from[at % WINDOW] = size > 0 ? 1 + run_from[(at + size) % WINDOW] : 0;
        keep_larger(&longest, run_from[at % WINDOW]);
    }
    return longest;
}

uint64_t longest_range_step(const struct debug_sections *sections)
{
    uint64_t longest = longest_run(sections, DEBUG_RANGES);
    keep_larger(&longest, longest_run(sections, DEBUG_RNGLISTS));
    return 1 + longest;
}
