#include "codecs/report/description.h"

#include "codecs/base/writer.h"
#include "codecs/report/context.h"

void describe_trait(struct context *context, const char *trait)
{
    struct description *description = &context->description;
    if (!description->wanted) {
        return;
    }
    for (size_t i = 0; i < description->traits.count; i++) {
        if (strcmp(description->traits.items[i], trait) == 0) {
            return;
        }
    }
    (void)LIST_PUSH(context->kept, &description->traits, trait);
}

void describe_total(struct context *context, const char *name, uint64_t amount)
{
    struct description *description = &context->description;
    if (!description->wanted) {
        return;
    }
    for (size_t i = 0; i < description->totals.count; i++) {
        if (strcmp(description->totals.items[i].name, name) == 0) {
            description->totals.items[i].value += amount;
            return;
        }
    }
    (void)LIST_PUSH(context->kept, &description->totals, (struct profcheck_total){name, amount});
}

void describe_section(struct context *context, const char *name, uint64_t offset, uint64_t end)
{
    struct description *description = &context->description;
    if (description->wanted && end > offset) {
        (void)LIST_PUSH(
            context->kept, &description->sections,
            (struct profcheck_section){.name = name, .offset = offset, .size = end - offset});
    }
}

void describe_table_entry(struct context *context, struct profcheck_section section)
{
    struct description *description = &context->description;
    if (!description->wanted) {
        return;
    }
    size_t count = 0;
    while (section.flags[count]) {
        count++;
    }
    section.flags = arena_copy(context->kept, section.flags, count + 1, sizeof *section.flags);
    if (section.flags) {
        (void)LIST_PUSH(context->kept, &description->sections, section);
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

void describe_build_id(struct context *context, struct reader id)
{
    if (context->description.wanted && id.left > 0) {
        struct writer hex = writer_in(context->kept);
        for (struct reader rest = id; rest.left > 0;) {
            write_hex(&hex, read_u8(&rest), 2);
        }
        write_u8(&hex, 0);
        (void)(!writer_failed(&hex) &&
               LIST_PUSH(context->kept, &context->description.build_ids, (const char *)hex.data));
    }
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void sort_build_ids(struct description *description)
{
    const char **ids = description->build_ids.items;
    size_t kept = 0;
    LIST_SORT(&description->build_ids, compare_texts);
    for (size_t i = 0; i < description->build_ids.count; i++) {
        if (kept == 0 || strcmp(ids[kept - 1], ids[i]) != 0) {
            ids[kept++] = ids[i];
        }
    }
    description->build_ids.count = kept;
}
