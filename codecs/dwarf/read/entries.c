#include "codecs/dwarf/read/entries.h"

#include "codecs/dwarf/read/attributes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* An entry may take one byte, and a compressed section holds hundreds of those in each of its own.
 */
enum { WORK_PER_ENTRY = 8, WORK_PER_STEP = 2 };

static uint64_t place_of(const struct debug_walk *walk)
{
    return walk->sections.bytes[DEBUG_INFO].offset + walk->offset;
}

void refuse_entry(struct debug_walk *walk, const char *format, ...)
{
    if (!walk->failed) {
        char message[MESSAGE_SIZE];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        report(walk->context, RULE_DWARF_DAMAGED, place_of(walk), "%s", message);
    }
    walk->failed = true;
}

void begin_walk(struct debug_walk *walk, struct context *context, const struct object *object,
                enum debug_section limit, struct debug_survey *survey)
{
    *walk = (struct debug_walk){.context = context,
                                .survey = survey,
                                .abbreviations.tables_by_key =
                                    key_map_in(context->arena, context->hash_seed)};
    survey->is_supplemented = has_supplement(object);
    if (!survey->is_supplemented) {
        walk->failed = !take_debug_sections(context, object, limit, &walk->sections);
        walk->later_units = walk->sections.bytes[DEBUG_INFO];
    }
}

/* False only for an unknown form. Other faults show in the reader. */
static bool take_step(struct debug_walk *walk, struct reader *entry,
                      const struct attribute_step *step)
{
    struct debug_value *value = &walk->values[step->attribute];
    read_span(entry, step->skipped);
    if (is_stored_plainly(step->form)) {
        read_value(entry, step->form, value);
        return true;
    }
    *value = step->form.storage == STORED_IN_ABBREVIATION
                 ? (struct debug_value){.value_class = CLASS_NUMBER, .number = step->operand}
                 : read_value_of(entry, step->operand, walk->unit->encoding);
    if (value->value_class != CLASS_UNKNOWN || entry->failed) {
        return true;
    }
    report(walk->context, RULE_DWARF_UNSUPPORTED, place_of(walk),
           "an attribute has the unknown form %#" PRIx64, value->number);
    walk->failed = true;
    return false;
}

/* Makes the next entry the current one. False at a fault, and for the null entry that ends a list.
 */
static bool take_entry(struct debug_walk *walk, struct reader *entries)
{
    walk->offset = entries->offset - walk->sections.bytes[DEBUG_INFO].offset;
    const uint64_t code = read_uleb128(entries);
    if (code == 0) {
        if (entries->failed) {
            refuse_entry(walk, "the code of an entry is malformed");
        }
        return false;
    }
    const struct abbreviation *abbreviation =
        find_abbreviation(&walk->abbreviations, walk->unit->abbreviations, code);
    if (!abbreviation) {
        refuse_entry(walk, "an entry has the code %" PRIu64 ", which its unit does not define",
                     code);
        return false;
    }
    const struct item_run steps = abbreviation->steps;
    if (!spend_work(walk->context, WORK_PER_ENTRY + WORK_PER_STEP * (uint64_t)steps.count)) {
        return false;
    }
    for (size_t i = steps.first; i < steps.first + steps.count; i++) {
        if (!take_step(walk, entries, &walk->abbreviations.steps.items[i])) {
            return false;
        }
    }
    read_span(entries, abbreviation->skipped);
    if (entries->failed) {
        refuse_entry(walk, "an entry is malformed, or runs past the end of its unit");
        return false;
    }
    walk->tag = abbreviation->tag;
    walk->has_children = abbreviation->has_children;
    walk->present = abbreviation->present;
    return true;
}

static uint64_t take_base(struct debug_walk *walk, enum attribute attribute)
{
    return has_attribute(walk, attribute) ? take_entry_offset(walk, attribute) : NO_BASE;
}

/* At the unit's first entry. */
static void take_unit_attributes(struct debug_walk *walk, struct unit *unit)
{
    unit->strings_base = take_base(walk, AT_STRINGS_BASE);
    unit->addresses_base = take_base(walk, AT_ADDRESSES_BASE);
    unit->ranges_base = take_base(walk, AT_RANGES_BASE);
    unit->base_address =
        take_entry_address(walk, has_attribute(walk, AT_LOW_PC) ? AT_LOW_PC : AT_ENTRY_PC);
    walk->is_split = has_attribute(walk, AT_SPLIT_FILE) && has_code(walk);
    walk->survey->units++;
    walk->survey->split_units += walk->is_split;
}

/* Passes over units without entries. */
static bool enter_next_unit(struct debug_walk *walk)
{
    struct context *context = walk->context;
    walk->depth = 0;
    walk->has_children = false;
    while (walk_is_sound(walk) && walk->later_units.left > 0) {
        struct unit next;
        if (!take_unit(context, &walk->sections, &walk->abbreviations, &walk->later_units, &next,
                       &walk->later_entries) ||
            !LIST_PUSH(context->arena, &walk->units, next)) {
            walk->failed = true;
            return false;
        }
        struct unit *unit = &walk->units.items[walk->units.count - 1];
        walk->unit = unit;
        if (walk->later_entries.left > 0 && take_entry(walk, &walk->later_entries)) {
            take_unit_attributes(walk, unit);
            return walk_is_sound(walk);
        }
    }
    return false;
}

/* As in LLVM, a unit need not end its lists, and may have padding after them. */
bool next_entry(struct debug_walk *walk)
{
    if (walk->has_children && !may_nest(walk->context, ++walk->depth)) {
        return false;
    }
    for (; walk->depth > 0 && walk->later_entries.left > 0 && walk_is_sound(walk); walk->depth--) {
        if (take_entry(walk, &walk->later_entries)) {
            return true;
        }
    }
    return enter_next_unit(walk);
}

static int compare_offset_to_unit(const void *key, const void *item)
{
    const uint64_t offset = *(const uint64_t *)key;
    const struct unit *unit = item;
    return (offset >= unit->end) - (offset < unit->start);
}

void revisit_entry(struct debug_walk *walk, uint64_t offset)
{
    if (!walk_is_sound(walk)) {
        return;
    }
    walk->unit = bsearch(&offset, walk->units.items, walk->units.count, sizeof *walk->unit,
                         compare_offset_to_unit);
    assert(walk->unit);
    struct reader entry =
        reader_slice(walk->sections.bytes[DEBUG_INFO], offset, walk->unit->end - offset, 1);
    take_entry(walk, &entry);
}
