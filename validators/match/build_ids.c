#include "validators/match/match.h"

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

    const struct placed_bytes *ids = context->description.provenance.build_ids.items;
    char list[SHOWN * (sizeof(struct hex) + sizeof ", ")] = "";
    for (size_t i = 0; i < context->description.provenance.build_ids.count && i < SHOWN; i++) {
        const size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s%s", i > 0 ? ", " : "",
                 hex_of(ids[i].value).text);
    }
    report(context, RULE_BINARY_BUILD_ID, ids[0].place,
           "the binary's build id is %s, but the profile has %s%s", hex_of(wanted).text, list,
           context->description.provenance.build_ids.count > SHOWN ? " and more" : "");
}

static void compare_build_ids(struct match *match, struct bytes wanted)
{
    struct context *context = match->context;
    if (wanted.size == 0 || context->description.provenance.build_ids.count == 0) {
        report(context, RULE_BINARY_NO_BUILD_ID, 0, "the %s has no build id to compare",
               wanted.size == 0 ? "binary" : "profile");
        return;
    }
    match->comparison.compared = PROFCHECK_COMPARED_BUILD_ID;
    for (size_t i = 0; i < context->description.provenance.build_ids.count; i++) {
        match->comparison.matches |=
            bytes_equal(context->description.provenance.build_ids.items[i].value, wanted);
    }
    if (!match->comparison.matches) {
        report_other_ids(context, wanted);
    }
}

static void compare_mappings(struct match *match, const struct object_identity *program)
{
    struct context *context = match->context;
    if (!match->comparison.matches || program->code_segment_count != 1) {
        return;
    }
    for (size_t i = 0; i < context->description.provenance.mappings.count; i++) {
        const struct mapping *mapping = &context->description.provenance.mappings.items[i];
        if (bytes_equal(mapping->build_id, program->build_id) &&
            (mapping->address != program->code_address || mapping->size != program->code_size)) {
            match->comparison.matches = false;
            report(context, RULE_BINARY_SEGMENT, mapping->place,
                   "the dump has %ju bytes of code linked at 0x%jx, but the binary %ju at 0x%jx",
                   mapping->size, mapping->address, program->code_size, program->code_address);
        }
    }
}

void match_build_ids(struct match *match)
{
    compare_build_ids(match, match->binary->identity.build_id);
    compare_mappings(match, &match->binary->identity);
}
