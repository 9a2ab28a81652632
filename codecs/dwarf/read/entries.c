#include "codecs/dwarf/read/entries.h"

#include "codecs/dwarf/read/costs.h"

static uint64_t place_of(const struct debug_walk *walk)
{
    return walk->sections.bytes[DEBUG_INFO].offset + walk->offset;
}

void refuse_entry(struct debug_walk *walk, const char *message)
{
    if (!walk->failed) {
        report(walk->context, RULE_DWARF_DAMAGED, place_of(walk), "%s", message);
    }
    walk->failed = true;
}

/* For the outcome of a call of libdw. */
static bool expect(struct debug_walk *walk, bool succeeded, const char *what)
{
    if (!succeeded && !walk->failed) {
        walk->failed = !report_libdw_error(walk->context, place_of(walk), what);
    }
    return walk_is_sound(walk);
}

/* Reads only the headers. A reference makes libdw decode other units than the current one, so all
 * are charged for first. */
static void list_units(struct debug_walk *walk)
{
    struct context *context = walk->context;
    const struct debug_sections *sections = &walk->sections;
    const uint64_t size = sections->bytes[DEBUG_INFO].left;
    for (Dwarf_Off end = 0; end < size && walk_is_sound(walk);) {
        size_t header_size = 0;
        Dwarf_Half version = 0;
        Dwarf_Off abbreviations = 0;
        uint8_t address_size = 0;
        walk->offset = end;
        const int status = dwarf_next_unit(walk->dwarf, walk->offset, &end, &header_size, &version,
                                           &abbreviations, &address_size, NULL, NULL, NULL);
        if (!expect(walk, status == 0, "the header of a unit")) {
            return;
        }
        if (end > size || end < walk->offset + header_size) {
            refuse_entry(walk, "a unit does not fit .debug_info");
        } else if (version < 2 || version > 5) {
            refuse_entry(walk, "a unit is not of DWARF 2 to 5");
        } else if (address_size != sections->object->pointer_size) {
            refuse_entry(walk, "the addresses of a unit are not of the binary's size");
        } else {
            (void)(charge_for_unit(context,
                                   reader_from(sections->bytes[DEBUG_ABBREV], abbreviations),
                                   &walk->work_per_entry) &&
                   LIST_PUSH(context->arena, &walk->unit_bounds, walk->offset + header_size) &&
                   LIST_PUSH(context->arena, &walk->unit_bounds, end));
        }
    }
}

struct task_call {
    struct debug_walk *walk;
    walk_task *task;
    void *state;
};

static bool call_task(Dwarf *dwarf, void *erased)
{
    const struct task_call *call = erased;
    call->walk->dwarf = dwarf;
    list_units(call->walk);
    call->task(call->walk, call->state);
    return walk_is_sound(call->walk);
}

bool walk_debug_info(struct context *context, const struct object *object, enum debug_section limit,
                     struct debug_survey *survey, walk_task *task, void *state)
{
    struct debug_walk walk = {.context = context, .survey = survey, .work_per_entry = 1};
    survey->is_supplemented = has_supplement(object);
    if (survey->is_supplemented) {
        return true;
    }
    if (!take_debug_sections(context, object, limit, &walk.sections)) {
        return false;
    }
    walk.work_per_range = longest_range_step(&walk.sections);
    return walk.sections.bytes[DEBUG_INFO].left == 0 ||
           run_with_libdw(context, &walk.sections, call_task,
                          &(struct task_call){&walk, task, state});
}

/* For an entry that libdw has just found. */
static bool arrive(struct debug_walk *walk)
{
    walk->offset = dwarf_dieoffset(&walk->entry);
    walk->present = 0;
    walk->tag = dwarf_tag(&walk->entry);
    return expect(walk, walk->tag != DW_TAG_invalid, "an entry") &&
           spend_work(walk->context, walk->work_per_entry);
}

static bool move_to(struct debug_walk *walk, uint64_t offset)
{
    walk->offset = offset;
    return expect(walk, dwarf_offdie(walk->dwarf, offset, &walk->entry) != NULL, "an entry") &&
           arrive(walk);
}

void revisit_entry(struct debug_walk *walk, uint64_t offset)
{
    if (walk_is_sound(walk) && move_to(walk, offset)) {
        load_attributes(walk);
    }
}

/* Nothing asks libdw for the other half of a split unit, which it would look for on disk. */
static bool enter_next_unit(struct debug_walk *walk)
{
    while (2 * walk->units_entered < walk->unit_bounds.count) {
        const uint64_t *bounds = &walk->unit_bounds.items[2 * walk->units_entered++];
        if (bounds[0] == bounds[1]) {
            continue;
        }
        walk->depth = 0;
        revisit_entry(walk, bounds[0]);
        walk->is_split = has_attribute(walk, AT_SPLIT_FILE) && has_attribute(walk, AT_CODE);
        walk->survey->units++;
        walk->survey->split_units += walk->is_split;
        return walk_is_sound(walk);
    }
    return false;
}

/* From the zero that ends a list of children. Asking libdw for the parent's sibling instead would
 * make it pass over all of them again. */
static bool leave_children(struct debug_walk *walk, uint64_t offset)
{
    const uint64_t unit_end = walk->unit_bounds.items[2 * walk->units_entered - 1];
    struct reader rest =
        reader_slice(walk->sections.bytes[DEBUG_INFO], offset, unit_end - offset, 1);
    const size_t ended = read_zeros(&rest);
    if (ended >= walk->depth || rest.left == 0) {
        return enter_next_unit(walk);
    }
    if (ended == 0) {
        refuse_entry(walk, "a list of entries ends in a zero of several bytes");
        return false;
    }
    walk->depth -= ended;
    return move_to(walk, offset + ended);
}

bool next_entry(struct debug_walk *walk)
{
    if (!walk_is_sound(walk)) {
        return false;
    }
    if (walk->units_entered == 0) {
        return enter_next_unit(walk);
    }
    Dwarf_Die next = walk->entry;
    int status = dwarf_child(&walk->entry, &next);
    if (status == 0) {
        walk->depth++;
    } else if (status > 0 && walk->depth == 0) {
        return enter_next_unit(walk);
    } else if (status > 0) {
        status = dwarf_siblingof(&walk->entry, &next);
    }
    if (!expect(walk, status >= 0, "an entry") || !may_nest(walk->context, walk->depth)) {
        return false;
    }
    if (status > 0) {
        return next.addr ? leave_children(walk, dwarf_dieoffset(&next)) : enter_next_unit(walk);
    }
    walk->entry = next;
    return arrive(walk);
}

static enum attribute slot_of(const struct debug_walk *walk, unsigned name)
{
    switch (name) {
    case DW_AT_name:
        return AT_NAME;
    case DW_AT_linkage_name:
    case DW_AT_MIPS_linkage_name:
        return AT_LINKAGE_NAME;
    case DW_AT_decl_line:
        return AT_DECL_LINE;
    case DW_AT_abstract_origin:
        return AT_ORIGIN;
    case DW_AT_specification:
        return has_attribute(walk, AT_ORIGIN) ? ATTRIBUTE_COUNT : AT_ORIGIN;
    case DW_AT_call_line:
        return AT_CALL_LINE;
    case DW_AT_call_column:
        return AT_CALL_COLUMN;
    case DW_AT_low_pc:
    case DW_AT_ranges:
        return AT_CODE;
    case DW_AT_stmt_list:
        return AT_LINE_TABLE;
    case DW_AT_dwo_name:
    case DW_AT_GNU_dwo_name:
        return AT_SPLIT_FILE;
    case DW_AT_location:
        return AT_LOCATION;
    case DW_AT_const_value:
        return AT_CONST_VALUE;
    default:
        return ATTRIBUTE_COUNT;
    }
}

/* libdw has not yet checked that the value fits, so it is decoded only later. */
static int keep_attribute(Dwarf_Attribute *attribute, void *erased)
{
    struct debug_walk *walk = erased;
    const enum attribute slot = slot_of(walk, attribute->code);
    if (slot != ATTRIBUTE_COUNT) {
        walk->attributes[slot] = *attribute;
        walk->present |= 1U << slot;
    }
    return DWARF_CB_OK;
}

void load_attributes(struct debug_walk *walk)
{
    expect(walk, dwarf_getattrs(&walk->entry, keep_attribute, walk, 0) == 1, "an attribute");
}

/* libdw would check an offset against the section, and has not been given that of the lines. */
static uint64_t line_table_offset(struct debug_walk *walk)
{
    Dwarf_Attribute attribute = walk->attributes[AT_LINE_TABLE];
    uint8_t offset_size = 0;
    Dwarf_Die unit;
    Dwarf_Word offset = 0;
    if (attribute.form == DW_FORM_sec_offset &&
        dwarf_diecu(&walk->entry, &unit, NULL, &offset_size)) {
        attribute.form = offset_size == 8 ? DW_FORM_data8 : DW_FORM_data4;
    }
    attribute.code = DW_AT_const_value;
    expect(walk, dwarf_formudata(&attribute, &offset) == 0, "the offset of a line table");
    return offset;
}

uint64_t attribute_number(struct debug_walk *walk, enum attribute attribute)
{
    Dwarf_Word number = 0;
    if (!has_attribute(walk, attribute)) {
        return 0;
    }
    if (attribute == AT_LINE_TABLE) {
        return line_table_offset(walk);
    }
    expect(walk, dwarf_formudata(&walk->attributes[attribute], &number) == 0, "a number");
    return number;
}

const char *attribute_text(struct debug_walk *walk, enum attribute attribute)
{
    if (!has_attribute(walk, attribute)) {
        return NULL;
    }
    const char *text = dwarf_formstring(&walk->attributes[attribute]);
    if (!expect(walk, text != NULL, "a name") || !text) {
        return NULL;
    }
    return walk->attributes[attribute].form == DW_FORM_string
               ? arena_copy(walk->context->kept, text, strlen(text) + 1, 1)
               : text;
}

uint64_t attribute_reference(struct debug_walk *walk, enum attribute attribute)
{
    if (!has_attribute(walk, attribute)) {
        return 0;
    }
    const unsigned form = walk->attributes[attribute].form;
    if (form < DW_FORM_ref_addr || form > DW_FORM_ref_udata) {
        refuse_entry(walk, "an entry's origin is no reference within .debug_info");
        return 0;
    }
    Dwarf_Die target;
    return expect(walk, dwarf_formref_die(&walk->attributes[attribute], &target) != NULL,
                  "a reference")
               ? dwarf_dieoffset(&target)
               : 0;
}

/* dwarf_getlocation would keep every expression in memory that is not charged for. */
uint64_t static_address(struct debug_walk *walk)
{
    Dwarf_Attribute location = walk->attributes[AT_LOCATION];
    Dwarf_Block block;
    if (!has_attribute(walk, AT_LOCATION) || dwarf_formblock(&location, &block) != 0 ||
        block.length < 2) {
        return UINT64_MAX;
    }
    const uint8_t operation = byte_at((struct bytes){block.data, (size_t)block.length}, 0);
    const bool is_indexed = operation == DW_OP_addrx || operation == DW_OP_GNU_addr_index;
    if (!is_indexed &&
        (operation != DW_OP_addr || block.length <= walk->sections.object->pointer_size)) {
        return UINT64_MAX;
    }
    unsigned char *expression = block.data;
    location.form = is_indexed ? DW_FORM_addrx : DW_FORM_addr;
    location.valp = &expression[1];
    Dwarf_Addr address = 0;
    expect(walk, dwarf_formaddr(&location, &address) == 0, "an address");
    return address;
}

void add_entry_ranges(struct debug_walk *walk, uint32_t owner, owned_ranges *ranges)
{
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t at = 0;
         has_attribute(walk, AT_CODE) && spend_work(walk->context, walk->work_per_range);) {
        at = dwarf_ranges(&walk->entry, at, &base, &start, &end);
        if (!expect(walk, at >= 0, "a list of ranges") || at == 0) {
            return;
        }
        (void)(start < end &&
               LIST_PUSH(walk->context->arena, ranges, (struct owned_range){start, end, owner}));
    }
}
