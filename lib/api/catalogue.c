/* The parts of the public interface that need no file. */
#include "codecs/report/escape.h"
#include "lib/check/checked.h"
#include "lib/families/registry.h"

const char *profcheck_verdict_name(enum profcheck_verdict verdict)
{
    return verdict_name(verdict);
}

const struct profcheck_rule *profcheck_rule_at(size_t index)
{
    return index < RULE_COUNT ? &rule_catalogue[index] : NULL;
}

const struct profcheck_rule *profcheck_rule_named(const char *id)
{
    return find_rule(id);
}

const char *profcheck_format_at(size_t index)
{
    const struct format *format = format_at(index);
    return format ? format->name : NULL;
}

size_t profcheck_escape(char *text, size_t capacity, const void *data, size_t size)
{
    return escape_text(text, capacity, (struct bytes){data, size});
}

const char *profcheck_version(void)
{
    return PROFCHECK_VERSION;
}

const char *profcheck_expected_name(unsigned kind)
{
    return expected_name(kind);
}
