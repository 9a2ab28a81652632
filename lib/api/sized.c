#include "lib/api/sized.h"

/* Gives the size that a structure states in its first field. 0 stands for the library's own. */
static size_t size_of(const void *given, size_t our_size)
{
    const size_t stated = *(const size_t *)given;
    return stated != 0 ? stated : our_size;
}

static size_t shared_size(const void *given, size_t our_size)
{
    return size_of(given, our_size) < our_size ? size_of(given, our_size) : our_size;
}

bool import_sized(void *ours, size_t our_size, const void *given)
{
    memset(ours, 0, our_size);
    if (!given) {
        return true;
    }
    memcpy(ours, given, shared_size(given, our_size));
    const struct reader all = reader_over((struct bytes){given, size_of(given, our_size)}, 0);
    return reader_is_zeros(reader_from(all, shared_size(given, our_size)));
}

void export_sized(const void *ours, size_t our_size, void *given)
{
    memcpy(given, ours, shared_size(given, our_size));
}

void report_unknown_field(struct context *context, const char *structure, size_t given_size)
{
    report_ending(context, RULE_UNKNOWN_OPTION,
                  "the caller's %s of %zu bytes sets a field that libprofcheck " PROFCHECK_VERSION
                  " does not know",
                  structure, given_size);
}
