/* The formats and versions that a profile can be converted to. */
#include "lib/convert/convert.h"

/* Counts down through a version's targets: one, or one for each section version that goes with it.
 * True if that found the one wanted. */
static bool pass_version(const struct origin *origin, const struct format *format,
                         struct format_version version, size_t *left,
                         struct profcheck_target *target)
{
    target->format = format->name;
    target->version = version.number;
    target->has_memprof_version =
        origin->has_guest && format->guest && version.number >= format->guest->since;
    target->memprof_version = 0;
    if (!target->has_memprof_version) {
        return (*left)-- == 0;
    }
    for (; format->guest->readers(target->memprof_version) != 0; target->memprof_version++) {
        if ((format->guest->readers(target->memprof_version) & version.readers) && (*left)-- == 0) {
            return true;
        }
    }
    return false;
}

bool target_at(const struct origin *origin, size_t index, struct profcheck_target *target)
{
    for (const struct format *const *format = origin->format->family->convert.targets; *format;
         format++) {
        const struct version_list versions = (*format)->versions;
        if ((*format)->is_guest_alone && !origin->has_guest) {
            continue;
        }
        for (size_t i = 0; i == 0 || i < versions.count; i++) {
            const struct format_version version =
                versions.count > 0 ? versions.items[i] : (struct format_version){0};
            if (pass_version(origin, *format, version, &index, target)) {
                return true;
            }
        }
    }
    return false;
}
