#include "fuzz/properties/disagreements.h"

#include "codecs/digest/name_hash.h"

#include <stdio.h>

/* Of the last three, one is set. */
struct dispute {
    struct reading reading;
    const struct difference *difference;
    const char *error;
    const struct refusal *refusal;
};

struct refusal {
    struct bytes file;
    struct item content;
    const struct profcheck_finding *finding;
};

/* ---- Files that LLVM writes, and we refuse ---- */

static bool is_among(struct bytes text, const char *const *words)
{
    while (*words && !bytes_equal(text, bytes_of_string(*words))) {
        words++;
    }
    return *words != NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): the schema of the content fixes the depth */
static bool has_reserved_key(struct item item)
{
    static const char *const counts[] = {
        "counters", "info", "count", "weight", "total", "head", "lines", "total_entry_count", NULL};
    if (item.type != ITEM_ARRAY && item.type != ITEM_MAP) {
        return item.type == ITEM_NUMBER && item.value >= UINT64_MAX - 1;
    }
    while (item.inside.left > 0) {
        const bool is_count =
            item.type == ITEM_MAP && is_among(item_bytes(read_item(&item.inside)), counts);
        const struct item member = read_item(&item.inside);
        if (!is_count && has_reserved_key(member)) {
            return true;
        }
    }
    return false;
}

/* Whether the file has 2^64-2 or 2^64-1 at the finding's place. */
static bool cites_reserved_number(const struct refusal *refusal)
{
    struct reader rest = reader_from(reader_over(refusal->file, 0), refusal->finding->offset);
    if (refusal->finding->line == 0) {
        return read_u64(&rest) >= UINT64_MAX - 1;
    }
    bool has_end = false;
    const struct bytes line = reader_bytes(read_until(&rest, '\n', &has_end));
    return line.size > 0 && (memmem(line.data, line.size, "1844674407370955161", 19) ||
                             memmem(line.data, line.size, "0xfffffffffffffff", 17));
}

/* LLVM's maps may lose such a key, so that only the file has it. */
static bool reserved_key(const struct dispute *dispute)
{
    const struct refusal *refusal = dispute->refusal;
    return refusal &&
           (strstr(refusal->finding->rule->id, ".reserved-") ||
            strstr(refusal->finding->message, "less than 2^64-2")) &&
           (cites_reserved_number(refusal) || has_reserved_key(refusal->content));
}

/* In a context, a colon should only come before the line of a call. */
static bool colon_in_context(const struct dispute *dispute)
{
    const struct refusal *refusal = dispute->refusal;
    if (!refusal || strcmp(refusal->finding->rule->id, "sample.text-name") != 0) {
        return false;
    }
    struct reader rest = reader_over(refusal->file, 0);
    struct reader line = {0};
    bool found = false;
    for (uint64_t i = 0; i < refusal->finding->line; i++) {
        line = read_until(&rest, '\n', &found);
    }
    for (found = read_if(&line, '['); found;) {
        read_until(&line, ':', &found);
        if (found && (peek_u8(&line) < '0' || peek_u8(&line) > '9')) {
            return true;
        }
    }
    return false;
}

static bool split_loses_contexts(const struct dispute *dispute)
{
    const struct refusal *refusal = dispute->refusal;
    return refusal && strstr(refusal->finding->message, "--split-layout loses them") &&
           item_under(refusal->content, "functions").value == 0;
}

/* ---- Values that LLVM reads otherwise ---- */

static bool differs_at(const struct dispute *dispute, const char *key, unsigned indexes)
{
    return dispute->difference && is_at(dispute->difference, key, indexes);
}

/* Whether two sites have the same total, and so differ only in whom they credit. */
static bool have_one_total(const struct difference *sites)
{
    uint64_t rest = 0;
    for (struct reader pairs = sites->ours.inside; pairs.left > 0;) {
        rest += item_at(read_item(&pairs), 1).value;
    }
    for (struct reader pairs = sites->theirs.inside; pairs.left > 0;) {
        rest -= item_at(read_item(&pairs), 1).value;
    }
    return rest == 0;
}

static bool big_endian_targets(const struct dispute *dispute)
{
    return dispute->reading.major < 18 && differs_at(dispute, "call_targets", 1) &&
           item_under(dispute->reading.ours.layout, "big_endian").value == ITEM_TRUE &&
           have_one_total(dispute->difference);
}

static bool last_binary_ids(const struct dispute *dispute)
{
    bool are_ours = dispute->reading.major < 18 && differs_at(dispute, "binary_ids", 0) &&
                    item_under(dispute->reading.ours.layout, "profiles").value > 1;
    struct reader ids = are_ours ? dispute->difference->theirs.inside : (struct reader){0};
    while (ids.left > 0) {
        are_ours &= item_has(dispute->difference->ours, read_item(&ids));
    }
    return are_ours;
}

/* The hash of the name of a record or vtable of a raw file. */
static uint64_t hash_of_member(struct item content, struct item member)
{
    const struct item index = item_under(member, "function");
    if (!is_present(index)) {
        return item_under(member, "name_hash").value;
    }
    const struct item function = item_at(item_under(content, "functions"), index.value);
    return name_hash(
        item_bytes(item_at(item_under(content, "names"), item_under(function, "name").value)));
}

/* Whether, in some profile of a raw file, a function or vtable shares its address with another. If
 * `hash` is given, it must have a name with that. */
static bool shares_address(const struct dumped *file, bool of_vtables, const uint64_t *hash)
{
    const char *field = of_vtables ? "address" : "function_pointer";
    for (struct reader profiles = item_under(file->layout, "profiles").inside; profiles.left > 0;) {
        const struct item all =
            item_under(read_item(&profiles), of_vtables ? "vtables" : "records");
        for (struct reader members = all.inside; members.left > 0;) {
            const struct item member = read_item(&members);
            const uint64_t address = item_under(member, field).value;
            const bool is_asked =
                address != 0 && (!hash || hash_of_member(file->content, member) == *hash);
            size_t holders = 0;
            for (struct reader others = all.inside; is_asked && others.left > 0;) {
                holders += item_under(read_item(&others), field).value == address;
            }
            if (holders > 1) {
                return true;
            }
        }
    }
    return false;
}

static bool credits_a_sharer(const struct dumped *file, bool of_vtables, struct item site)
{
    while (site.inside.left > 0) {
        const uint64_t hash = item_at(read_item(&site.inside), 0).value;
        if (shares_address(file, of_vtables, &hash)) {
            return true;
        }
    }
    return false;
}

static bool shared_address(const struct dispute *dispute)
{
    const bool of_vtables = differs_at(dispute, "vtables", 1);
    const struct dumped *file = &dispute->reading.ours;
    return (of_vtables || differs_at(dispute, "call_targets", 1)) &&
           have_one_total(dispute->difference) &&
           (credits_a_sharer(file, of_vtables, dispute->difference->ours) ||
            credits_a_sharer(file, of_vtables, dispute->difference->theirs));
}

static bool probes_without_symbol(const struct dispute *dispute)
{
    return differs_at(dispute, "address", 0) &&
           cites(dispute->reading.ours.result, "probe.no-symbol");
}

/* ---- Files that we accept, and LLVM fails on ---- */

static bool says(const struct dispute *dispute, const char *part)
{
    return dispute->error && strstr(dispute->error, part);
}

static bool needs_binary(const struct dispute *dispute)
{
    return dispute->reading.major < 18 && says(dispute, "debug info for correlation is required") &&
           item_under(dispute->reading.ours.content, "functions").value == 0;
}

static bool no_zlib(const struct dispute *dispute)
{
    return dispute->reading.major <= 10 &&
           (says(dispute, "built without zlib") || says(dispute, "Zlib is unavailable"));
}

/* Each of these fails only in a build of LLVM with assertions. */
static bool assertion(const struct dispute *dispute)
{
    static const char *const claims[] = {"getVersion<Endian>() == Version",
                                         "CSProfileCount == Profiles.size()",
                                         "ProbeProfileCount == Profiles.size()",
                                         "Count <= getInstrMaxCountValue()", "!ContextStr.empty()"};
    bool is_listed =
        says(dispute, "Overlapping insert") && shares_address(&dispute->reading.ours, true, NULL);
    for (size_t i = 0; i < COUNT_OF(claims); i++) {
        is_listed |= says(dispute, claims[i]);
    }
    return is_listed && says(dispute, "it asserts");
}

static bool empty_value_block(const struct dispute *dispute)
{
    return says(dispute, "ASan reports") &&
           cites(dispute->reading.ours.result, "instr.value-data-skipped");
}

static const struct {
    const char *name;
    bool (*applies)(const struct dispute *);
} known[] = {
    {"reserved-key", reserved_key},
    {"colon-in-context", colon_in_context},
    {"split-loses-contexts", split_loses_contexts},
    {"probes-without-symbol", probes_without_symbol},
    {"shared-address", shared_address},
    {"needs-binary", needs_binary},
    {"big-endian-targets", big_endian_targets},
    {"last-binary-ids", last_binary_ids},
    {"no-zlib", no_zlib},
    {"assertion", assertion},
    {"empty-value-block", empty_value_block},
};

static bool is_known(const struct dispute *dispute)
{
    static bool was_met[COUNT_OF(known)];
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].applies(dispute)) {
            if (!was_met[i]) {
                fprintf(stderr, "known disagreement: %s\n", known[i].name);
            }
            was_met[i] = true;
            skip_comparison(known[i].name);
            return true;
        }
    }
    return false;
}

bool is_known_difference(const struct difference *difference, const void *reading)
{
    return is_known(&(struct dispute){*(const struct reading *)reading, .difference = difference});
}

bool is_known_error(const struct reading *reading, const char *error)
{
    return is_known(&(struct dispute){*reading, .error = error});
}

bool is_known_refusal(struct bytes file, struct item content,
                      const struct profcheck_finding *finding)
{
    return is_known(&(struct dispute){.refusal = &(struct refusal){file, content, finding}});
}
