/* Chooses the version of an output, and the one release that it is made for. */
#include "lib/families/conversion.h"

const struct format_version *find_version(const struct format *format, uint32_t number)
{
    for (size_t i = 0; i < format->versions.count; i++) {
        if (format->versions.items[i].number == number) {
            return &format->versions.items[i];
        }
    }
    return NULL;
}

uint32_t version_written_by(const struct format *format, unsigned release)
{
    uint32_t number = 0;
    for (size_t i = 0; i < format->versions.count; i++) {
        if (releases_include(format->versions.items[i].readers, release)) {
            number = format->versions.items[i].number;
        }
    }
    return number;
}

release_set writers_of(const struct format *format, uint32_t number)
{
    const struct format_version *version = find_version(format, number);
    const struct format_version *end = format->versions.items + format->versions.count;
    const release_set writers = version->readers & ~(version + 1 < end ? version[1].readers : 0);
    /* The releases that count as 3 wrote several versions. */
    return writers != 0 ? writers : version->readers & RELEASES_UNTIL(PROFCHECK_OLDEST_LLVM);
}

/* Without a release to serve, a version for GCC alone will do too. */
static bool is_allowed(const struct conversion *conversion, const struct format_version *version)
{
    return conversion->allowed == ALL_RELEASES || (version->readers & conversion->allowed) != 0;
}

static uint32_t distance(uint32_t a, uint32_t b)
{
    return a > b ? a - b : b - a;
}

static const struct format_version *nearest_version(const struct conversion *conversion,
                                                    uint32_t wanted)
{
    const struct version_list versions = conversion->format->versions;
    const struct format_version *nearest = NULL;
    for (size_t i = 0; i < versions.count; i++) {
        const struct format_version *version = &versions.items[i];
        if (is_allowed(conversion, version) &&
            (!nearest || distance(version->number, wanted) < distance(nearest->number, wanted))) {
            nearest = version;
        }
    }
    return nearest;
}

/* A form that stays as it was keeps all that it had. A new one suits the release that writes it. */
static unsigned choose_release(const struct conversion *conversion, release_set readers)
{
    const struct origin *origin = conversion->origin;
    const uint32_t version = conversion->fitting.version;
    const bool stays = conversion->format == origin->format && version == origin->version;
    const release_set writers = version != 0 ? writers_of(conversion->format, version) : readers;
    if (stays && (readers & origin->readers)) {
        return newest_release(readers & origin->readers);
    }
    return readers & writers ? newest_release(readers & writers) : oldest_release(readers);
}

static bool refuse_version(const struct conversion *conversion, bool exists)
{
    const struct profcheck_target *target = conversion->target;
    const char *name = conversion->format->name;
    if (!exists) {
        report(conversion->context, RULE_CONVERT_TARGET, 0, "no LLVM release has %s version %u",
               name, target->version);
    } else if (target->llvm != 0) {
        report(conversion->context, RULE_CONVERT_TARGET, 0,
               "LLVM %u reads no %s file that is as asked for", target->llvm, name);
    } else {
        report(conversion->context, RULE_CONVERT_TARGET, 0,
               "no LLVM release reads both %s version %u and MemProf version %u", name,
               target->version, target->memprof_version);
    }
    return false;
}

bool choose_version(struct conversion *conversion, uint32_t natural)
{
    const struct origin *origin = conversion->origin;
    const uint32_t asked = conversion->target->version;
    if (asked != 0 && !find_version(conversion->format, asked)) {
        return refuse_version(conversion, false);
    }
    release_set readers = conversion->allowed;
    if (conversion->format->versions.count > 0) {
        const bool has_own = conversion->format == origin->format && origin->version != 0;
        const uint32_t own = has_own ? origin->version : natural;
        const struct format_version *version =
            nearest_version(conversion, asked != 0 ? asked : own);
        if (!version || (asked != 0 && version->number != asked)) {
            return refuse_version(conversion, true);
        }
        conversion->fitting.version = version->number;
        readers &= version->readers != 0 ? version->readers : ALL_RELEASES;
    }
    if (readers == 0) {
        return refuse_version(conversion, true);
    }
    conversion->fitting.release = choose_release(conversion, readers);
    return true;
}
