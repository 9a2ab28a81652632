#include "codecs/sample/text/text.h"

#include "codecs/report/escape.h"
#include "codecs/sample/content.h"

#include "validators/sample/item_totals.h"
#include "validators/sample/spelled_frames.h"
#include "validators/sample/validate.h"

/* Where a function was seen. */
struct function_mark {
    bool is_set;
    uint64_t index;
    uint64_t offset;
    struct bytes name;
};

struct text_check {
    struct context *context;
    struct sample_identities identities;
    struct item_totals item_totals;
    bool has_contexts; /* as the first function has it */
    struct function_mark awaiting_checksum;
    struct function_mark first_without_checksum;
    uint64_t last_checksum_at; /* 0 if there is none */
    uint64_t attributes_above; /* of the last line, if it had any */
    size_t attributes_depth;
    uint64_t sum_of_others; /* the counts that are not among the item_totals's samples */
};

static void check_context(struct text_check *check, const struct sample_item *item)
{
    struct context *context = check->context;
    const bool has_context = bytes_start_with(item->name.text, BYTES("["));
    if (check->item_totals.items[SAMPLE_FUNCTION] == 1) {
        check->has_contexts = has_context;
    }
    if (has_context != check->has_contexts) {
        report(context, RULE_SAMPLE_CONTEXT, item->offset,
               "the function has %s context, unlike the first", has_context ? "a" : "no");
    } else if (has_context && check_spelled_frames(context, item->name.text, false, item->offset)) {
        require_feature(context, &sample_contexts, item->offset);
    }
}

static void end_function(struct text_check *check)
{
    if (!check->first_without_checksum.is_set) {
        check->first_without_checksum = check->awaiting_checksum;
    }
}

static void take_function(struct text_check *check, const struct sample_item *item)
{
    check_function_name(check->context, NULL, item);
    end_function(check);
    check->awaiting_checksum = (struct function_mark){
        true, check->item_totals.items[SAMPLE_FUNCTION] - 1, item->offset, item->name.text};
    check_context(check, item);
    /* Only a context has several spellings. */
    struct sample_identities *identities = &check->identities;
    const size_t known =
        (check->has_contexts ? &identities->functions : &identities->names)->strings.count;
    if ((check->has_contexts ? sample_function_id : sample_name_id)(identities, item->name) <
        known) {
        report_repeated_function(check->context, item->offset);
    }
}

static void check_inlinee(struct context *context, const struct sample_item *item)
{
    struct reader name = reader_over(item->name.text, 0);
    const uint8_t first = read_u8(&name);
    if (first >= '0' && first <= '9') {
        report(context, RULE_SAMPLE_TEXT_NAME, item->offset,
               "LLVM would take the inlinee's name %s for a count", quote(item->name.text).text);
    }
}

static void take_metadata(struct text_check *check, const struct sample_item *item)
{
    struct context *context = check->context;
    if (item->kind == SAMPLE_CHECKSUM) {
        require_feature(context, &sample_probes, item->offset);
        check->last_checksum_at = item->offset;
        if (item->value == 0 && !check->awaiting_checksum.is_set) {
            require_feature(context, &sample_late_zero, item->offset);
        }
        check->awaiting_checksum.is_set &= item->depth > 0;
    } else if (item->kind == SAMPLE_ATTRIBUTES) {
        require_feature(context, &sample_attributes, item->offset);
    } else {
        require_feature(context, &sample_flat_mark, item->offset);
    }
    if (item->depth > 0) {
        require_feature(context, &sample_inlinee_metadata, item->offset);
    }
    if (check->attributes_above != 0 && check->attributes_depth == item->depth) {
        report(context, RULE_SAMPLE_TEXT_ATTRIBUTES_LOST, item->offset,
               "this line cancels the attributes %" PRIu64 " above it", check->attributes_above);
        require_feature(context, &sample_lost_attributes, item->offset); /* LLVM 13 keeps them */
    }
    check->attributes_depth = item->depth;
}

/* Kept apart, so that a line with a count needs no stack frame. */
__attribute__((noinline)) static void take_other(struct text_check *check,
                                                 const struct sample_item *item)
{
    count_item(check->context, &check->item_totals, item);
    if (sample_is_metadata(item->kind)) {
        take_metadata(check, item);
    } else {
        add_saturating(&check->sum_of_others, item->value);
        add_saturating(&check->sum_of_others, item->head);
    }
    if (item->kind == SAMPLE_FUNCTION) {
        take_function(check, item);
    } else if (item->kind == SAMPLE_INLINEE) {
        check_inlinee(check->context, item);
    } else if (item->kind == SAMPLE_VTABLE_SITE) {
        require_feature(check->context, &sample_vtables, item->offset);
    }
    check->attributes_above = item->kind == SAMPLE_ATTRIBUTES ? item->value : 0;
}

static void take_item(void *state, const struct sample_item *item)
{
    struct text_check *check = state;
    if (item->kind == SAMPLE_LINE) {
        check->attributes_above = 0;
        count_item(check->context, &check->item_totals, item);
    } else {
        take_other(check, item);
    }
}

static void check_checksums(struct text_check *check)
{
    end_function(check);
    const struct function_mark *function = &check->first_without_checksum;
    if (function->is_set) {
        now_at_item(check->context, 0, "profiles", function->index);
        now_in_function(check->context, function->name);
        report(check->context, RULE_SAMPLE_TEXT_METADATA, function->offset,
               "the function has no checksum, but others have");
    }
}

struct item_search {
    size_t items_before;
    uint64_t offset;
};

static void look_for_item(void *state, const struct sample_item *item)
{
    struct item_search *search = state;
    if (search->items_before-- == 0) {
        search->offset = item->offset;
    }
}

/* Only a model can tell which counts add up. It is built only if all together reach 2^64-1. */
static void check_sums(struct context *context)
{
    struct sample_model model;
    struct sample_content content;
    struct context loading = context_fork_quietly(context, context->arena);
    const bool merged =
        sample_text_load(&loading, &model) && sample_content_of(&loading, &model, &content);
    if (!merged || !content.overflow) {
        return;
    }
    struct item_search search = {.items_before =
                                     (size_t)(content.overflow - model.profiles.nodes.items)};
    unsigned flags = 0;
    if (sample_text_decode(&loading, (struct sample_sink){look_for_item, &search}, &flags)) {
        now_at(context, 0, "profiles");
        report(context, RULE_SAMPLE_TEXT_OVERFLOW, search.offset,
               "this repeats an earlier count, and their sum is above 2^64-1");
    }
}

void sample_text_validate(struct context *context)
{
    static const struct sample_tables no_tables = {.key_form = KEY_MAY_SPELL_CONTEXT};

    struct text_check check = {.context = context};
    unsigned flags = 0;
    require_feature(context, &sample_text, 0);
    if (!sample_identities_init(context, &no_tables, &check.identities) ||
        !sample_text_decode(context, (struct sample_sink){take_item, &check}, &flags)) {
        return;
    }
    if (flags & SAMPLE_PROBES) {
        check_checksums(&check);
    } else if (check.last_checksum_at > 0) {
        require_feature(context, &sample_only_zeros, check.last_checksum_at);
    }
    if (check.item_totals.samples >= UINT64_MAX - check.sum_of_others) {
        check_sums(context);
    }
    describe_span(context, "profiles", file_reader(context));
    finish_totals(context, &check.item_totals, flags);
}
