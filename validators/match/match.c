#include "validators/match/match.h"

const void *find_binary_part(const struct match *match, const char *format)
{
    const struct binary_part *part = match->binary->parts.items;
    while (strcmp(part->format, format) != 0) {
        part++;
        assert(part < match->binary->parts.items + match->binary->parts.count);
    }
    if (part->fault) {
        report(match->context, RULE_BINARY_UNUSABLE, 0,
               "the binary's %s data has the fault %s at offset %ju: %s", format,
               part->fault->rule->id, part->fault->offset, part->fault->message);
    }
    return part->index;
}
