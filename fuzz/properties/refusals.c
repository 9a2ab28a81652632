/* A valid profile converts, unless its content shows one of the reasons of docs/convert.md. The
 * library's own words count for nothing here. */
#include "codecs/object/object.h"
#include "fuzz/properties/properties.h"

#include <ctype.h>

struct refused {
    struct dumped source;
    const struct profcheck_target *target;
};

static bool is_text(struct item item, const char *text)
{
    return bytes_equal(item_bytes(item), bytes_of_string(text));
}

static struct item part_of(const struct refused *refused, const char *key)
{
    return item_under(refused->source.content, key);
}

static bool is_to(const struct refused *refused, const char *format)
{
    const char *asked = refused->target->format;
    return strcmp(asked ? asked : profcheck_format(refused->source.result), format) == 0;
}

static bool is_for_release_before(const struct refused *refused, unsigned release)
{
    return refused->target->llvm != 0 && refused->target->llvm < release;
}

/* Whether `has` holds for any element of the array. */
static bool any_of(struct item array, bool (*has)(struct item))
{
    while (array.inside.left > 0) {
        if (has(read_item(&array.inside))) {
            return true;
        }
    }
    return false;
}

/* ---- MemProf and contextual profiles ---- */

static bool predates_the_family(const struct refused *refused)
{
    return (is_to(refused, "memprof-raw") && is_for_release_before(refused, 14)) ||
           (is_text(part_of(refused, "family"), "contextual") &&
            is_for_release_before(refused, 19));
}

static bool has_nothing_for_yaml(const struct refused *refused)
{
    const struct item heap = part_of(refused, "memprof");
    return is_to(refused, "memprof-yaml") && item_under(heap, "records").value == 0 &&
           !is_present(item_under(heap, "data_access"));
}

static bool is_loaded_high(struct item segment)
{
    return item_under(segment, "start").value > UINT32_MAX;
}

static bool is_position_independent(struct item dump)
{
    return any_of(item_under(dump, "segments"), is_loaded_high);
}

static bool has_build_id(struct item segment)
{
    return item_under(segment, "build_id").value > 0;
}

static bool has_build_ids(struct item dump)
{
    return any_of(item_under(dump, "segments"), has_build_id);
}

/* LLVM 15 and 16, with raw version 2, need the program at a fixed address. Later ones find it by
 * its build id. */
static bool cannot_place_the_program(const struct refused *refused)
{
    const struct profcheck_target *target = refused->target;
    const struct item dumps = part_of(refused, "dumps");
    return is_to(refused, "memprof-raw") &&
           (((target->version >= 3 || target->llvm >= 17) && !any_of(dumps, has_build_ids)) ||
            ((target->version == 2 || target->llvm == 15 || target->llvm == 16) &&
             any_of(dumps, is_position_independent)));
}

/* ---- Text ---- */

static bool starts_like_a_binary(struct item name)
{
    enum { START = 64 };
    uint8_t start[START];
    const struct bytes own = bytes_prefix(item_bytes(name), START);
    memset(start, '\n', START);
    memcpy(start, own.data, own.size);
    return detect_container((struct bytes){start, START}) != NULL;
}

static bool would_seem_a_binary(const struct refused *refused)
{
    return (is_to(refused, "instr-text") || is_to(refused, "sample-text")) &&
           any_of(part_of(refused, "names"), starts_like_a_binary);
}

static bool is_odd_name(struct item name)
{
    bool is_plain = name.type == ITEM_NUMBER || name.value > 0;
    while (name.inside.left > 0) {
        const uint8_t byte = read_u8(&name.inside);
        is_plain &= isalnum(byte) || byte == '_';
    }
    return !is_plain;
}

/* Text drops a function whose name it cannot spell, and cannot say that none is left. */
static bool has_no_samples_for_text(const struct refused *refused)
{
    const struct item names = part_of(refused, "names");
    bool are_all_odd = is_to(refused, "sample-text");
    for (struct reader all = part_of(refused, "functions").inside; are_all_odd && all.left > 0;) {
        const struct item function = read_item(&all);
        are_all_odd = is_odd_name(item_at(names, item_under(function, "name").value));
        for (struct reader frames = item_under(function, "context").inside; frames.left > 0;) {
            are_all_odd |= is_odd_name(item_at(names, item_at(read_item(&frames), 0).value));
        }
    }
    return are_all_odd;
}

/* ---- Coverage ---- */

static bool has_no_mapping(const struct refused *refused)
{
    return is_text(part_of(refused, "family"), "records");
}

static bool may_be_deep(struct item function)
{
    return item_under(function, "expressions").value > 20000;
}

/* Releases before 18 crash on that, in any version of a mapping. */
static bool is_too_deep_for_the_release(const struct refused *refused)
{
    return is_for_release_before(refused, 18) && any_of(part_of(refused, "functions"), may_be_deep);
}

static bool is_condition(struct item region)
{
    return is_text(item_under(region, "kind"), "condition");
}

static bool file_has_conditions(struct item file)
{
    return any_of(item_under(file, "regions"), is_condition);
}

static bool has_conditions(struct item function)
{
    return any_of(item_under(function, "files"), file_has_conditions);
}

/* Only the data records of a binary show that its conditions need not lie in their decision. */
static bool needs_clang_23_to_be_known(const struct refused *refused)
{
    return !profcheck_llvm_reads(refused->source.result, 22) &&
           profcheck_llvm_reads(refused->source.result, 23) &&
           any_of(part_of(refused, "functions"), has_conditions);
}

/* ---- Counters without their records ---- */

static bool is_no_count(struct item slot)
{
    return slot.value > UINT64_C(1) << 56;
}

static bool has_other_than_counts(struct item profile)
{
    return any_of(item_under(profile, "slots"), is_no_count);
}

/* They may be off by a few bytes, and then cannot be swapped. And before version 9 no release reads
 * them unless a flag says so, which lets them hold anything. */
static bool would_spoil_counters(const struct refused *refused)
{
    const struct item correlated = part_of(refused, "correlated");
    return is_present(correlated) && is_to(refused, "instr-raw") &&
           (refused->target->big_endian != PROFCHECK_AS_INPUT ||
            any_of(correlated, has_other_than_counts));
}

const char *refusal_fault(profcheck_result *source, const struct profcheck_target *target,
                          bool is_valid_profile)
{
    static bool (*const reasons[])(const struct refused *) = {
        predates_the_family,         has_nothing_for_yaml,       cannot_place_the_program,
        would_seem_a_binary,         has_no_samples_for_text,    has_no_mapping,
        is_too_deep_for_the_release, needs_clang_23_to_be_known, would_spoil_counters};
    if (profcheck_verdict(source) == PROFCHECK_VALID) {
        return "a conversion is refused without a finding";
    }
    if (!is_valid_profile) {
        return NULL;
    }
    if (profcheck_verdict(source) == PROFCHECK_OVER_LIMIT) {
        return skip_comparison("over a limit");
    }
    const char *error = error_of(source);
    const struct refused refused = {dump_of(source), target};
    if (!is_present(refused.source.content)) {
        return undumped_fault(source);
    }
    for (size_t i = 0; error && i < COUNT_OF(reasons); i++) {
        error = reasons[i](&refused) ? NULL : error;
    }
    return judged("the reason for refusing a conversion", error);
}
