#include "validators/match/build_ids.h"

#include "validators/probe/validate.h"

#include <stdio.h>

struct hex {
    char text[64 + sizeof "..."]; /* the digits of 32 bytes */
};

static struct hex hex_of(struct bytes id)
{
    struct hex hex = {""};
    struct reader rest = reader_over(id, 0);
    size_t length = 0;
    for (; rest.left > 0 && length + sizeof "..." < sizeof hex.text; length += 2) {
        snprintf(hex.text + length, sizeof hex.text - length, "%02x", read_u8(&rest));
    }
    snprintf(hex.text + length, sizeof hex.text - length, "%s", rest.left > 0 ? "..." : "");
    return hex;
}

static void report_other_ids(struct context *context, struct bytes wanted)
{
    enum { SHOWN = 4 };

    const struct placed_bytes *ids = context->build_ids.items;
    char list[SHOWN * (sizeof(struct hex) + sizeof ", ")] = "";
    for (size_t i = 0; i < context->build_ids.count && i < SHOWN; i++) {
        const size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s%s", i > 0 ? ", " : "",
                 hex_of(ids[i].value).text);
    }
    report(context, RULE_BINARY_BUILD_ID, ids[0].place,
           "the binary's build id is %s, but the profile has %s%s", hex_of(wanted).text, list,
           context->build_ids.count > SHOWN ? " and more" : "");
}

static void compare_build_ids(profcheck_result *result, struct bytes wanted)
{
    struct context *context = &result->context;
    if (wanted.size == 0 || context->build_ids.count == 0) {
        report(context, RULE_BINARY_NO_BUILD_ID, 0, "the %s has no build id to compare",
               wanted.size == 0 ? "binary" : "profile");
        return;
    }
    result->comparison.compared = PROFCHECK_COMPARED_BUILD_ID;
    for (size_t i = 0; i < context->build_ids.count; i++) {
        result->comparison.matches |= bytes_equal(context->build_ids.items[i].value, wanted);
    }
    if (!result->comparison.matches) {
        report_other_ids(context, wanted);
    }
}

static void compare_mappings(profcheck_result *result, const struct elf_file *elf)
{
    struct context *context = &result->context;
    if (!result->comparison.matches || elf->code_segment_count != 1) {
        return;
    }
    for (size_t i = 0; i < context->mappings.count; i++) {
        const struct mapping *mapping = &context->mappings.items[i];
        if (bytes_equal(mapping->build_id, elf->build_id) &&
            (mapping->address != elf->code_address || mapping->size != elf->code_size)) {
            result->comparison.matches = false;
            report(context, RULE_BINARY_SEGMENT, mapping->place,
                   "the dump has %ju bytes of code linked at 0x%jx, but the binary %ju at 0x%jx",
                   mapping->size, mapping->address, elf->code_size, elf->code_address);
        }
    }
}

void compare_with_binary(profcheck_result *result)
{
    struct context *context = &result->context;
    const profcheck_result *opened = result->options.binary;
    if (!opened || !is_well_formed(result) || context->budget.exhausted) {
        return;
    }
    result->was_compared = true;
    now_at_whole_file(context);
    if (!opened->is_binary || profcheck_verdict(opened) != PROFCHECK_VALID) {
        report(context, RULE_BINARY_NOT_COMPARED, 0, "the binary could not be read");
    } else if (result->format->has_build_ids) {
        compare_build_ids(result, opened->context.binary->elf.build_id);
        compare_mappings(result, &opened->context.binary->elf);
    } else if (!compare_checksums(result, opened->context.binary)) {
        report(context, RULE_BINARY_NOT_COMPARED, 0,
               "this %s file has neither build ids nor probe checksums to compare",
               result->format->name);
    }
}
