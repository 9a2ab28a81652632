#include "codecs/report/description.h"

#include "codecs/report/context.h"

/* A second pass has nothing to add. */
static bool is_wanted(const struct context *context)
{
    return context->description.wanted && !context->findings.muted;
}

void describe_trait(struct context *context, const char *trait)
{
    struct description *description = &context->description;
    if (!is_wanted(context)) {
        return;
    }
    for (size_t i = 0; i < description->traits.count; i++) {
        if (strcmp(description->traits.items[i], trait) == 0) {
            return;
        }
    }
    (void)LIST_PUSH(&context->kept, &description->traits, trait);
}

void describe_total(struct context *context, const char *name, uint64_t amount)
{
    struct description *description = &context->description;
    if (!is_wanted(context)) {
        return;
    }
    for (size_t i = 0; i < description->totals.count; i++) {
        if (strcmp(description->totals.items[i].name, name) == 0) {
            description->totals.items[i].value += amount;
            return;
        }
    }
    (void)LIST_PUSH(&context->kept, &description->totals, (struct profcheck_total){name, amount});
}

void describe_section(struct context *context, const char *name, uint64_t offset, uint64_t end)
{
    struct description *description = &context->description;
    if (is_wanted(context) && end > offset) {
        (void)LIST_PUSH(
            &context->kept, &description->sections,
            (struct profcheck_section){.name = name, .offset = offset, .size = end - offset});
    }
}

void describe_table_entry(struct context *context, struct profcheck_section section)
{
    struct description *description = &context->description;
    if (!is_wanted(context)) {
        return;
    }
    size_t count = 0;
    while (section.flags[count]) {
        count++;
    }
    section.flags = arena_copy(&context->kept, section.flags, count + 1, sizeof *section.flags);
    if (section.flags) {
        (void)LIST_PUSH(&context->kept, &description->sections, section);
    }
}

static int compare_sections(const void *left, const void *right)
{
    const struct profcheck_section *a = left;
    const struct profcheck_section *b = right;
    return compare_u64(a->offset, b->offset);
}

void sort_sections(struct context *context)
{
    LIST_SORT(&context->description.sections, compare_sections);
}
