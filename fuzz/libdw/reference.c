#include "fuzz/libdw/reference.h"

#include "codecs/dwarf/read/attributes.h"
#include "codecs/dwarf/read/ranges.h"
#include "codecs/report/escape.h"
#include "fuzz/libdw/image.h"
#include "fuzz/tally.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <inttypes.h>

/* MemorySanitizer does not see libdw's stores. So what libdw fills is first set here, what it keeps
 * is declared set, and the functions of libc do not check the memory that it gives them. */
#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#define UNDER_MSAN(call) call
#endif
#endif
#ifndef UNDER_MSAN
#define UNDER_MSAN(call) (void)0
#endif

struct comparer {
    struct debug_walk walk;
    Dwarf *dwarf;
    Dwarf_Die entry;
    owned_ranges ranges;
    struct libdw_comparison result;
};

/* Whether there are two answers to compare. */
static bool both_answer(struct comparer *comparer, bool libdw_answers)
{
    const bool we_answer = walk_is_sound(&comparer->walk);
    comparer->result.unanswered += we_answer && !libdw_answers;
    return we_answer && libdw_answers;
}

static void expect_same(struct comparer *comparer, bool is_same, const char *difference)
{
    if (!is_same && walk_is_sound(&comparer->walk) && !comparer->result.difference) {
        comparer->result.difference = difference;
        comparer->result.offset = comparer->walk.offset;
    }
}

static void expect_number(struct comparer *comparer, const char *what, uint64_t ours,
                          uint64_t theirs)
{
    if (ours != theirs && !comparer->result.difference) {
        expect_same(comparer, false,
                    faultf("we have the %s %#" PRIx64 ", and libdw %#" PRIx64, what, ours, theirs));
    }
}

static bool has(struct comparer *comparer, unsigned name)
{
    return dwarf_hasattr(&comparer->entry, name) != 0;
}

/* Whether both find the attribute. */
static bool both_have(struct comparer *comparer, enum attribute ours, unsigned name,
                      Dwarf_Attribute *theirs)
{
    const bool is_present = has_attribute(&comparer->walk, ours);
    expect_same(comparer, is_present == has(comparer, name), "libdw finds other attributes");
    *theirs = (Dwarf_Attribute){0};
    return is_present && both_answer(comparer, dwarf_attr(&comparer->entry, name, theirs) != NULL);
}

static void compare_number(struct comparer *comparer, enum attribute attribute, unsigned name)
{
    Dwarf_Attribute found;
    if (both_have(comparer, attribute, name, &found)) {
        const uint64_t ours = (attribute == AT_LINE_TABLE ? take_entry_offset : take_entry_number)(
            &comparer->walk, attribute);
        Dwarf_Word theirs = 0;
        if (both_answer(comparer, dwarf_formudata(&found, &theirs) == 0)) {
            expect_number(comparer, "number", ours, theirs);
        }
    }
}

static void compare_text(struct comparer *comparer, enum attribute attribute, unsigned name)
{
    Dwarf_Attribute found;
    if (both_have(comparer, attribute, name, &found)) {
        const char *ours = take_entry_text(&comparer->walk, attribute);
        const char *theirs = ours ? dwarf_formstring(&found) : NULL;
        if (both_answer(comparer, theirs != NULL) && theirs &&
            spend_work(comparer->walk.context, strlen(ours)) && strcmp(ours, theirs) != 0 &&
            !comparer->result.difference) {
            expect_same(comparer, false,
                        faultf("we have the name %s, and libdw %s",
                               quote(bytes_of_string(ours)).text,
                               quote(bytes_of_string(theirs)).text));
        }
    }
}

static void compare_origin(struct comparer *comparer)
{
    Dwarf_Attribute found;
    if (has(comparer, DW_AT_abstract_origin)
            ? both_have(comparer, AT_ABSTRACT_ORIGIN, DW_AT_abstract_origin, &found)
            : both_have(comparer, AT_SPECIFICATION, DW_AT_specification, &found)) {
        const uint64_t ours = take_entry_origin(&comparer->walk);
        Dwarf_Die theirs = {0};
        if (ours != 0 && both_answer(comparer, dwarf_formref_die(&found, &theirs) != NULL)) {
            expect_number(comparer, "origin", ours, dwarf_dieoffset(&theirs));
        }
    }
}

/* libdw does not know the two highest addresses, with which linkers mark discarded code. So only
 * the ranges before the first such mark are compared. */
static void compare_ranges(struct comparer *comparer)
{
    const uint64_t marks = highest_address(comparer->walk.unit->encoding.address_size) - 1;
    const owned_ranges *ours = &comparer->ranges;
    comparer->ranges.count = 0;
    take_entry_ranges(&comparer->walk, 0, &comparer->ranges);
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    size_t count = 0;
    for (ptrdiff_t at = 0; walk_is_sound(&comparer->walk);) {
        at = dwarf_ranges(&comparer->entry, at, &base, &start, &end);
        if (!both_answer(comparer, at >= 0)) {
            return;
        }
        if (at == 0) {
            expect_number(comparer, "number of ranges", ours->count, count);
            return;
        }
        if (base - marks <= 1 || start - marks <= 1 || start - base - marks <= 1) {
            return;
        }
        if (start < end) {
            const struct owned_range range =
                count < ours->count ? ours->items[count] : (struct owned_range){0};
            expect_number(comparer, "start of a range", range.start, start);
            expect_number(comparer, "end of a range", range.end, end);
            count++;
        }
    }
}

static void compare_location(struct comparer *comparer)
{
    Dwarf_Attribute found;
    Dwarf_Block block = {0};
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    if (!both_have(comparer, AT_LOCATION, DW_AT_location, &found) ||
        dwarf_formblock(&found, &block) != 0 ||
        dwarf_getlocation(&found, &operations, &count) != 0 || count == 0) {
        return;
    }
    UNDER_MSAN(__msan_unpoison(operations, sizeof *operations));
    /* It reads an address even past the end of the expression. */
    if (operations->atom == DW_OP_addr &&
        block.length <= comparer->walk.unit->encoding.address_size) {
        return;
    }
    const uint64_t ours = take_static_address(&comparer->walk);
    Dwarf_Addr theirs = operations->atom == DW_OP_addr ? operations->number : UINT64_MAX;
    /* dwarf_getlocation_attr would take the size of an address from the image. */
    unsigned char *expression = block.data;
    Dwarf_Attribute indexed = {DW_AT_low_pc, DW_FORM_addrx, &expression[1], found.cu};
    if ((operations->atom != DW_OP_addrx && operations->atom != DW_OP_GNU_addr_index) ||
        both_answer(comparer, dwarf_formaddr(&indexed, &theirs) == 0)) {
        expect_number(comparer, "address", ours, theirs);
    }
}

static void compare_function(struct comparer *comparer)
{
    const bool has_old_name = has(comparer, DW_AT_MIPS_linkage_name);
    if (!has_old_name || !has(comparer, DW_AT_linkage_name)) {
        compare_text(comparer, AT_LINKAGE_NAME,
                     has_old_name ? DW_AT_MIPS_linkage_name : DW_AT_linkage_name);
    }
    compare_number(comparer, AT_DECL_LINE, DW_AT_decl_line);
    compare_number(comparer, AT_CALL_LINE, DW_AT_call_line);
    compare_number(comparer, AT_CALL_COLUMN, DW_AT_call_column);
    compare_origin(comparer);
    compare_ranges(comparer);
}

static int pass_attribute(Dwarf_Attribute *attribute, void *state)
{
    (void)attribute;
    (void)state;
    return DWARF_CB_OK;
}

static void compare_entry(struct comparer *comparer)
{
    const struct debug_walk *walk = &comparer->walk;
    expect_number(comparer, "tag", (uint32_t)walk->tag, (uint32_t)dwarf_tag(&comparer->entry));
    expect_same(comparer, dwarf_haschildren(&comparer->entry) == walk->has_children,
                "libdw differs on whether an entry has children");
    comparer->result.entries++;
    /* Behind a form that it does not know, libdw takes attributes for absent. */
    if (!both_answer(comparer, dwarf_getattrs(&comparer->entry, pass_attribute, NULL, 0) == 1)) {
        return;
    }
    compare_text(comparer, AT_NAME, DW_AT_name);
    if (walk->depth == 0) {
        compare_number(comparer, AT_LINE_TABLE, DW_AT_stmt_list);
        compare_ranges(comparer);
    } else if (walk->tag == DW_TAG_subprogram || walk->tag == DW_TAG_inlined_subroutine) {
        compare_function(comparer);
    } else if (walk->tag == DW_TAG_variable) {
        compare_location(comparer);
    } else if (walk->tag == TAG_LLVM_ANNOTATION) {
        const bool is_number = walk->values[AT_CONST_VALUE].value_class == CLASS_NUMBER;
        (is_number ? compare_number : compare_text)(comparer, AT_CONST_VALUE, DW_AT_const_value);
    }
}

/* The offset of the entry that libdw finds right behind this one, or 0. It would believe a
 * DW_AT_sibling, which the library ignores. */
static uint64_t neighbour_of(struct comparer *comparer)
{
    const struct debug_walk *walk = &comparer->walk;
    Dwarf_Die next = {0};
    if (!walk->has_children && (walk->depth == 0 || has(comparer, DW_AT_sibling))) {
        return 0;
    }
    const int status =
        (walk->has_children ? dwarf_child : dwarf_siblingof)(&comparer->entry, &next);
    return both_answer(comparer, status >= 0) && status == 0 ? dwarf_dieoffset(&next) : 0;
}

static void compare_entries(struct comparer *comparer, uint64_t most_entries)
{
    struct debug_walk *walk = &comparer->walk;
    uint64_t expected = 0;
    while (comparer->result.entries < most_entries && !comparer->result.difference) {
        const bool has_next = next_entry(walk);
        expect_same(comparer, expected == 0 || (has_next && walk->offset == expected),
                    "libdw finds the next entry elsewhere");
        if (!has_next ||
            !both_answer(comparer, dwarf_offdie(comparer->dwarf, walk->offset, &comparer->entry) &&
                                       dwarf_tag(&comparer->entry) != DW_TAG_invalid)) {
            return;
        }
        compare_entry(comparer);
        expected = neighbour_of(comparer);
    }
}

/* Whether it is sound, and has nothing that libdw reads otherwise than LLVM does: it takes
 * addresses of 2 bytes for longer ones, and a base of 0 for a missing one. */
static bool is_comparable(struct debug_walk *walk)
{
    while (next_entry(walk)) {
        if (walk->unit->encoding.address_size == 2 || walk->unit->ranges_base == 0) {
            return false;
        }
    }
    return walk_is_sound(walk) && walk->survey->units > 0;
}

struct libdw_comparison compare_with_libdw(struct context *context, const struct object *object,
                                           uint64_t most_entries)
{
    struct comparer comparer = {0};
    struct debug_survey survey = {0};
    begin_walk(&comparer.walk, context, object, DEBUG_SECTION_COUNT, &survey);
    if (!is_comparable(&comparer.walk)) {
        return comparer.result;
    }
    struct writer image = writer_in(context->arena);
    write_debug_image(&image, &comparer.walk.sections);
    if (writer_failed(&image)) {
        return comparer.result;
    }
    UNDER_MSAN(__msan_scoped_disable_interceptor_checks());
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)image.data, image.size);
    comparer.dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    expect_same(&comparer, comparer.dwarf != NULL, "libdw does not open the sections");
    budget_renew(context->budget);
    begin_walk(&comparer.walk, context, object, DEBUG_SECTION_COUNT, &survey);
    compare_entries(&comparer, most_entries);
    dwarf_end(comparer.dwarf);
    elf_end(elf);
    UNDER_MSAN(__msan_scoped_enable_interceptor_checks());
    return comparer.result;
}
