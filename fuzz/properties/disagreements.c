#include "fuzz/properties/disagreements.h"

#include "fuzz/properties/properties.h"

#include <stdio.h>

static bool says(const struct dispute *dispute, const char *part)
{
    return strstr(dispute->detail, part) != NULL;
}

static bool reserved_key(const struct dispute *dispute)
{
    return dispute->we_refuse && (says(dispute, ".reserved-") || says(dispute, "less than 2^64-2"));
}

static bool needs_binary(const struct dispute *dispute)
{
    return dispute->major < 18 && says(dispute, "debug info for correlation is required");
}

static bool big_endian_targets(const struct dispute *dispute)
{
    return dispute->major < 18 && says(dispute, "/call_targets[") &&
           item_entry(dispute->layout, BYTES("big_endian")).value == ITEM_TRUE;
}

static bool last_binary_ids(const struct dispute *dispute)
{
    return dispute->major < 18 && says(dispute, "/binary_ids[") &&
           item_entry(dispute->layout, BYTES("profiles")).value > 1;
}

static bool no_zlib(const struct dispute *dispute)
{
    return dispute->major <= 10 &&
           (says(dispute, "built without zlib") || says(dispute, "Zlib is unavailable"));
}

static bool colon_in_context(const struct dispute *dispute)
{
    return dispute->we_refuse && says(dispute, "sample.text-name: LLVM would cut the frame");
}

static bool split_loses_contexts(const struct dispute *dispute)
{
    return dispute->we_refuse && says(dispute, "--split-layout loses them");
}

/* Whether two members of a list, in some profile of a raw file, have one address. */
static bool share_address(const struct dispute *dispute, struct bytes list, struct bytes field)
{
    struct reader profiles = item_entry(dispute->layout, BYTES("profiles")).inside;
    while (profiles.left > 0) {
        struct reader members = item_entry(read_item(&profiles), list).inside;
        while (members.left > 0) {
            const uint64_t address = item_entry(read_item(&members), field).value;
            for (struct reader later = members; address != 0 && later.left > 0;) {
                if (item_entry(read_item(&later), field).value == address) {
                    return true;
                }
            }
        }
    }
    return false;
}

static bool shared_address(const struct dispute *dispute)
{
    return (says(dispute, "/call_targets[") &&
            share_address(dispute, BYTES("records"), BYTES("function_pointer"))) ||
           (says(dispute, "/vtables[") &&
            share_address(dispute, BYTES("vtables"), BYTES("address")));
}

static bool probes_without_symbol(const struct dispute *dispute)
{
    return says(dispute, "/address: ") && cites(dispute->result, "probe.no-symbol");
}

/* Each of these fails only in a build of LLVM with assertions. */
static bool assertion(const struct dispute *dispute)
{
    static const char *const claims[] = {"getVersion<Endian>() == Version",
                                         "CSProfileCount == Profiles.size()",
                                         "ProbeProfileCount == Profiles.size()",
                                         "Count <= getInstrMaxCountValue()", "!ContextStr.empty()"};
    bool is_listed = says(dispute, "Overlapping insert") &&
                     share_address(dispute, BYTES("vtables"), BYTES("address"));
    for (size_t i = 0; i < COUNT_OF(claims); i++) {
        is_listed |= says(dispute, claims[i]);
    }
    return is_listed && says(dispute, "it asserts");
}

static bool empty_value_block(const struct dispute *dispute)
{
    return says(dispute, "ASan reports") && cites(dispute->result, "instr.value-data-skipped");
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

bool is_known_disagreement(const struct dispute *dispute)
{
    static bool was_met[COUNT_OF(known)];
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].applies(dispute)) {
            if (!was_met[i]) {
                fprintf(stderr, "known disagreement: %s\n", known[i].name);
            }
            was_met[i] = true;
            return true;
        }
    }
    return false;
}
