#include "lib/api/sized.h"

#include <stdalign.h>

/* The size of a structure that ends with this field. A caller's padding holds anything, so a later
 * field must start past it. */
#define SIZE_UNTIL(type, field)                                                                    \
    ((offsetof(type, field) + sizeof(((type *)NULL)->field) + alignof(type) - 1) / alignof(type) * \
     alignof(type))

/* As first released, which is what a size of 0 stands for. */
#define FIRST_OPTIONS_SIZE SIZE_UNTIL(struct profcheck_options, ignored_rules)
#define FIRST_TARGET_SIZE SIZE_UNTIL(struct profcheck_target, md5_names)
#define FIRST_DIFF_SIZE SIZE_UNTIL(struct profcheck_diff_options, max_drop_percent)
#define FIRST_REPORT_SIZE SIZE_UNTIL(struct profcheck_report_options, function)

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool import(void *ours, size_t our_size, const void *theirs, size_t their_size)
{
    memset(ours, 0, our_size);
    if (!theirs) {
        return true;
    }
    memcpy(ours, theirs, smaller(our_size, their_size));
    const struct reader all = reader_over((struct bytes){theirs, their_size}, 0);
    return reader_is_zeros(reader_from(all, smaller(our_size, their_size)));
}

bool import_options(const struct profcheck_options *given, struct profcheck_options *options)
{
    const size_t size = given && given->struct_size != 0 ? given->struct_size : FIRST_OPTIONS_SIZE;
    return import(options, sizeof *options, given, size);
}

static size_t size_of_target(const struct profcheck_target *given)
{
    return given && given->struct_size != 0 ? given->struct_size : FIRST_TARGET_SIZE;
}

bool import_target(const struct profcheck_target *given, struct profcheck_target *target)
{
    return import(target, sizeof *target, given, size_of_target(given));
}

bool import_diff_options(const struct profcheck_diff_options *given,
                         struct profcheck_diff_options *options)
{
    const size_t size = given && given->struct_size != 0 ? given->struct_size : FIRST_DIFF_SIZE;
    return import(options, sizeof *options, given, size);
}

bool import_report_options(const struct profcheck_report_options *given,
                           struct profcheck_report_options *options)
{
    const size_t size = given && given->struct_size != 0 ? given->struct_size : FIRST_REPORT_SIZE;
    return import(options, sizeof *options, given, size);
}

void export_target(const struct profcheck_target *target, struct profcheck_target *given)
{
    memcpy(given, target, smaller(sizeof *target, size_of_target(given)));
}

void report_unknown_field(struct context *context, const char *structure, size_t given_size)
{
    report_ending(context, RULE_UNKNOWN_OPTION,
                  "the caller's %s of %zu bytes sets a field that libprofcheck " PROFCHECK_VERSION
                  " does not know",
                  structure, given_size);
}
