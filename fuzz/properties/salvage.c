/* Holds what salvage keeps of a cut file against the whole file, which the oracles judge. */
#include "codecs/base/key_map.h"
#include "fuzz/properties/properties.h"

#include <inttypes.h>

static const char *const site_keys[] = {"call_targets", "memory_sizes", "vtables"};

/* Where one profile of the whole file has its parts. */
struct extent {
    uint64_t names_end;  /* or the end of what comes before, if it has none */
    uint64_t padded_end; /* with the padding after that, which may come before its empty names */
    uint64_t values;
};

static struct extent extent_of(const profcheck_result *whole, uint64_t profile)
{
    struct extent extent = {0};
    const struct profcheck_section *section = NULL;
    uint64_t headers = 0;
    bool is_past_names = false;
    for (size_t i = 0; (section = profcheck_section_at(whole, i)) != NULL; i++) {
        headers += strcmp(section->name, "header") == 0;
        if (headers != profile + 1) {
            continue;
        }
        if (strcmp(section->name, "values") == 0) {
            extent.values = section->offset;
        } else if (!is_past_names && !strstr(section->name, "vtable")) {
            extent.padded_end = section->offset + section->size;
            extent.names_end =
                strcmp(section->name, "padding") == 0 ? extent.names_end : extent.padded_end;
            is_past_names = strcmp(section->name, "names") == 0;
        }
    }
    return extent;
}

/* In any section, so that the small ones get their turn. 0 if there is no such place. */
static uint64_t choose_cut(const profcheck_result *whole, uint64_t choice)
{
    size_t count = 0;
    while (profcheck_section_at(whole, count)) {
        count++;
    }
    const struct profcheck_section *section =
        count > 0 ? profcheck_section_at(whole, (size_t)(choice % count)) : NULL;
    return section ? section->offset + scatter_widely(choice, 0) % (section->size + 1) : 0;
}

static bool has_sites(struct item function)
{
    bool has = false;
    for (size_t i = 0; i < COUNT_OF(site_keys); i++) {
        has |= is_present(item_under(function, site_keys[i]));
    }
    return has;
}

/* The names are compared apart. A site whose values lay past the cut must be there, and empty. */
static bool is_as_cut(const struct difference *difference, const void *has_values)
{
    bool is_emptied = false;
    for (size_t i = 0; i < COUNT_OF(site_keys); i++) {
        is_emptied |= is_at(difference, site_keys[i], 1) && is_present(difference->ours) &&
                      is_present(difference->theirs) && difference->ours.value == 0;
    }
    return is_at(difference, "name", 0) || (is_emptied && !*(const bool *)has_values);
}

struct salvaged {
    struct dumped ours;
    struct dumped whole;
    struct reader file;
    uint64_t cut;
};

static struct item function_of(const struct dumped *file, struct item record, struct item *name)
{
    const struct item function =
        item_at(item_under(file->content, "functions"), item_under(record, "function").value);
    *name = item_at(item_under(file->content, "names"), item_under(function, "name").value);
    return function;
}

static const char *profile_difference(const struct salvaged *salvaged, uint64_t profile)
{
    const struct dumped *const files[] = {&salvaged->ours, &salvaged->whole};
    struct item records[2];
    for (size_t i = 0; i < 2; i++) {
        records[i] =
            item_under(item_at(item_under(files[i]->layout, "profiles"), profile), "records");
    }
    if (records[0].value != records[1].value) {
        return faultf("the functions of a profile: we have %" PRIu64 ", and the judge %" PRIu64,
                      records[0].value, records[1].value);
    }
    uint64_t values_end = extent_of(salvaged->whole.result, profile).values;
    while (records[1].inside.left > 0) {
        struct item names[2];
        const struct item ours = function_of(files[0], read_item(&records[0].inside), &names[0]);
        const struct item whole = function_of(files[1], read_item(&records[1].inside), &names[1]);
        struct reader block = reader_from(salvaged->file, values_end);
        values_end += has_sites(whole) ? read_u32(&block) : 0;
        const bool has_values = values_end <= salvaged->cut;
        const char *difference = item_difference(names[0], names[1]);
        difference =
            difference ? difference
                       : item_difference_but(ours, whole, (struct excuse){is_as_cut, &has_values});
        if (difference) {
            return faultf("%s, which is %s", difference, item_text(names[1]).text);
        }
    }
    return NULL;
}

/* How many profiles are whole up to the end of their names. It moves the cut out of a padding of
 * which that is unknown. */
static uint64_t settle_cut(struct salvaged *salvaged)
{
    const uint64_t profiles = item_under(salvaged->whole.layout, "profiles").value;
    uint64_t due = 0;
    for (; due < profiles; due++) {
        const struct extent extent = extent_of(salvaged->whole.result, due);
        if (extent.names_end > salvaged->cut) {
            break;
        }
        keep_larger(&salvaged->cut, extent.padded_end);
    }
    return due;
}

static const char *salvage_difference(struct salvaged *salvaged, profcheck_result *cut,
                                      uint64_t due)
{
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    struct profcheck_output output;
    target.salvage = true;
    if (!profcheck_convert(cut, &target, &output)) {
        return due > 0 ? error_of(cut) : NULL;
    }
    salvaged->ours = dump_of_file((struct bytes){output.data, output.size});
    const uint64_t ours = item_under(salvaged->ours.layout, "profiles").value;
    const char *difference =
        ours == due
            ? NULL
            : faultf("the profiles: we have %" PRIu64 ", and the judge %" PRIu64, ours, due);
    for (uint64_t i = 0; !difference && i < due; i++) {
        difference = profile_difference(salvaged, i);
    }
    profcheck_free(salvaged->ours.result);
    return difference;
}

const char *salvage_fault(struct bytes file, uint64_t choice)
{
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.describe = true;
    profcheck_result *whole = profcheck_check(file.data, file.size, &options);
    struct salvaged salvaged = {
        .whole = dump_of(whole), .file = reader_over(file, 0), .cut = choose_cut(whole, choice)};
    salvaged.file.big_endian = item_under(salvaged.whole.layout, "big_endian").value == ITEM_TRUE;
    const char *fault = NULL;
    /* A warning can mean that the file is not whole itself. */
    if (!profcheck_finding_at(whole, 0)) {
        const uint64_t due = settle_cut(&salvaged);
        const struct bytes start = bytes_prefix(file, (size_t)salvaged.cut);
        profcheck_result *cut = profcheck_check(start.data, start.size, NULL);
        fault = judged("what salvage keeps", salvage_difference(&salvaged, cut, due));
        fault = fault ? faultf("%s, with a cut at %" PRIu64, fault, salvaged.cut) : NULL;
        profcheck_free(cut);
    }
    profcheck_free(whole);
    return fault;
}
