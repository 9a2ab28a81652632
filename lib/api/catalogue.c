/* The parts of the public interface that need no file. */
#include "codecs/report/escape.h"
#include "lib/families/registry.h"

const char *profcheck_verdict_name(enum profcheck_verdict verdict)
{
    static const char *const names[] = {
        [PROFCHECK_VALID] = "valid",
        [PROFCHECK_INCOMPATIBLE] = "incompatible",
        [PROFCHECK_UNSUPPORTED] = "unsupported",
        [PROFCHECK_OVER_LIMIT] = "over-limit",
        [PROFCHECK_INVALID] = "invalid",
        [PROFCHECK_UNREADABLE] = "unreadable",
    };
    return (size_t)verdict < COUNT_OF(names) ? names[verdict] : NULL;
}

const struct profcheck_rule *profcheck_rule_at(size_t index)
{
    return index < RULE_COUNT ? &rule_catalogue[index] : NULL;
}

const struct profcheck_rule *profcheck_rule_named(const char *id)
{
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (strcmp(rule_catalogue[i].id, id) == 0) {
            return &rule_catalogue[i];
        }
    }
    return NULL;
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
