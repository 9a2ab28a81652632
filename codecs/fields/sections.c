#include "codecs/fields/sections.h"

/* A claim beyond this is a damaged field, not a file that was cut short. */
#define LARGEST_CONCEIVABLE_SECTION (UINT64_C(1) << 48)

bool read_section(struct context *context, struct reader *file, struct section_claim claim,
                  struct reader *section)
{
    const uint64_t present = file->left;
    const bool ends_with_file = reader_end(*file) == context->file.size;
    *section = read_array(file, claim.count, claim.item_size);
    if (!section->failed) {
        return true;
    }
    if (!ends_with_file || claim.landmark > section->offset ||
        claim.count > LARGEST_CONCEIVABLE_SECTION / claim.item_size) {
        report(context, RULE_IMPOSSIBLE_SIZE, claim.stated_at,
               "the %s would take %ju x %zu bytes, but %ju are left", claim.name, claim.count,
               claim.item_size, present);
    } else {
        suspect_no_tail(context);
        report(context, RULE_TRUNCATED, claim.stated_at,
               "the file ends in the %s: %ju bytes present, %ju needed", claim.name, present,
               claim.count * claim.item_size);
    }
    return false;
}

void check_padding(struct context *context, struct reader padding)
{
    read_zeros(&padding);
    if (padding.left > 0) {
        const uint64_t offset = padding.offset;
        report(context, RULE_PADDING, offset, "a padding byte is 0x%02x; expected 0",
               read_u8(&padding));
    }
}
