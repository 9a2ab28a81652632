#include "codecs/fields/sections.h"

/* A claim beyond this is a damaged field, not a file that was cut short. */
#define LARGEST_CONCEIVABLE_SECTION (UINT64_C(1) << 48)

bool take_section(struct context *context, struct reader *file, struct section_claim claim,
                  struct reader *section)
{
    const uint64_t present = file->left;
    const bool ends_with_file = reader_end(*file) == context->input->size;
    *section = read_array(file, claim.count, claim.item_size);
    if (!section->failed) {
        return true;
    }
    if (!ends_with_file || claim.landmark > section->offset ||
        claim.count > LARGEST_CONCEIVABLE_SECTION / claim.item_size) {
        report(context, RULE_IMPOSSIBLE_SIZE, claim.stated_at,
               "the %s would take %" PRIu64 " x %zu bytes, but %" PRIu64 " are left", claim.name,
               claim.count, claim.item_size, present);
    } else {
        report_range(context, RULE_TRUNCATED, (struct suspects){claim.stated_at, NOT_THE_TAIL},
                     "the file ends in the %s: %" PRIu64 " bytes present, %" PRIu64 " needed",
                     claim.name, present, claim.count * claim.item_size);
    }
    return false;
}

bool take_range(struct context *context, struct file_range range, struct reader *bytes)
{
    const struct input *input = context->input;
    const uint64_t present = range.offset < input->size ? input->size - range.offset : 0;
    if (range.size > present) {
        report(context, RULE_TRUNCATED, range.stated_at,
               "the file ends in the %s: %" PRIu64 " bytes present, %" PRIu64 " needed", range.name,
               present, range.size);
        return false;
    }
    /* Ranges can overlap, so each is charged. */
    if (!spend_work(context, range.size)) {
        return false;
    }
    if (!input->source.read) {
        *bytes =
            reader_slice(file_reader(context), range.size > 0 ? range.offset : 0, range.size, 1);
        return true;
    }
    uint8_t *copy = arena_alloc_unset(range.arena ? range.arena : context->kept, range.size);
    if (!copy) {
        return false;
    }
    if (range.size > 0 &&
        !input->source.read(input->source.state, range.offset, copy, (size_t)range.size)) {
        report(context, RULE_UNREADABLE, range.offset, "the %s could not be read", range.name);
        return false;
    }
    *bytes = reader_over((struct bytes){copy, (size_t)range.size}, range.offset);
    return true;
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
