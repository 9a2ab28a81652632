#include "validators/match/builds.h"

#include "codecs/base/interner.h"
#include "codecs/base/ranking.h"
#include "codecs/digest/name_hash.h"
#include "codecs/instr/model.h"
#include "codecs/report/escape.h"

/* Later modules are compared with those that were kept, and are not kept themselves. */
#define MOST_FUNCTIONS_KEPT (UINT64_C(1) << 22)

struct builds builds_in(struct context *context)
{
    const struct key_map empty = key_map_in(context->arena, context->hash_seed);
    return (struct builds){
        .context = context, .seen = empty, .first_with_name = empty, .first_with_names = empty};
}

static struct outlined_function function_of(const struct raw_profile *profile, uint64_t record,
                                            uint64_t seed)
{
    return (struct outlined_function){
        raw_field_of_record(profile, record, RECORD_NAME_REF),
        scatter_widely(raw_field_of_record(profile, record, RECORD_FUNC_HASH), seed)};
}

/* A build id stands for the functions. */
static uint64_t fingerprint_of(const struct raw_profile *profile, uint64_t seed)
{
    const struct bytes ids = reader_bytes(profile->sections[RAW_BINARY_IDS]);
    uint64_t fingerprint = keyed_hash(seed, ids) + profile->header[HEADER_NUM_DATA];
    for (uint64_t i = 0; ids.size == 0 && i < profile->header[HEADER_NUM_DATA]; i++) {
        const struct outlined_function function = function_of(profile, i, seed);
        fingerprint = scatter_widely(fingerprint ^ function.name, seed) + function.hashes;
    }
    return fingerprint;
}

static struct module_outline outline_of_module(struct arena *arena,
                                               const struct raw_profile *profile, uint64_t seed)
{
    struct module_outline module = {.flags = profile->flags};
    LIST_RESERVE(arena, &module.functions, profile->header[HEADER_NUM_DATA]);
    for (uint64_t i = 0; i < profile->header[HEADER_NUM_DATA]; i++) {
        (void)LIST_PUSH(arena, &module.functions, function_of(profile, i, seed));
    }
    return module;
}

/* A digest of the different hashes of some records, which it sorts. */
static uint64_t digest_of_hashes(struct placed_number *records, size_t count)
{
    sort_items(records, count, sizeof *records, compare_placed_numbers);
    uint64_t digest = records[0].place;
    for (size_t i = 1; i < count; i++) {
        digest += records[i].place != records[i - 1].place ? records[i].place : 0;
    }
    return digest;
}

/* Sorts the functions, and leaves one for each name. */
static void settle(struct budget *budget, struct module_outline *module)
{
    struct arena arena = arena_on(budget);
    struct outlined_function *all = module->functions.items;
    const size_t count = module->functions.count;
    struct placed_number *records = arena_alloc(&arena, count, sizeof *records);
    for (size_t i = 0; records && i < count; i++) {
        records[i] = (struct placed_number){all[i].name, all[i].hashes};
    }
    module->functions.count = 0;
    const bool is_sorted = records && sort_placed_numbers(budget, records, count);
    for (size_t start = 0, end = 0; is_sorted && start < count; start = end) {
        while (end < count && records[end].value == records[start].value) {
            end++;
        }
        all[module->functions.count++] = (struct outlined_function){
            records[start].value, digest_of_hashes(&records[start], end - start)};
    }
    arena_clear(&arena);
}

/* Different programs have these names, each for a function of its own. */
static bool is_entry_point(uint64_t name)
{
    static const char *const names[] = {"main",     "wmain",   "WinMain",
                                        "wWinMain", "DllMain", "LLVMFuzzerTestOneInput"};
    bool is_one = false;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        is_one |= name == name_hash(bytes_of_string(names[i]));
    }
    return is_one;
}

struct difference {
    size_t same;
    size_t changed;
    size_t own[2]; /* that only one side has */
    uint64_t first_changed;
};

static struct difference difference_of(const struct module_outline *a,
                                       const struct module_outline *b)
{
    struct difference difference = {0};
    for (size_t i = 0, n = 0; i < a->functions.count && n < b->functions.count;) {
        const struct outlined_function *one = &a->functions.items[i];
        const struct outlined_function *other = &b->functions.items[n];
        i += one->name <= other->name;
        n += other->name <= one->name;
        if (one->name == other->name && one->hashes == other->hashes) {
            difference.same++;
        } else if (one->name == other->name && !is_entry_point(one->name) &&
                   difference.changed++ == 0) {
            difference.first_changed = one->name;
        }
    }
    difference.own[0] = a->functions.count - difference.same - difference.changed;
    difference.own[1] = b->functions.count - difference.same - difference.changed;
    return difference;
}

/* An edit changes functions, and leaves most as they were. Programs that share a library each have
 * functions of their own, of which few have one name by chance. Plugins with one interface share
 * names, but few bodies. */
static bool is_of_two_builds(struct difference difference)
{
    const size_t shared = difference.same + difference.changed;
    const bool first_has_fewer = difference.own[0] < difference.own[1];
    return difference.changed > difference.own[!first_has_fewer] &&
           difference.same >= difference.changed && shared >= difference.own[first_has_fewer];
}

/* Empty if it cannot be read. */
static struct bytes name_in_shard(struct context *shard, uint64_t name)
{
    struct instr_model model = {.content = instr_content_in(shard)};
    const bool is_loaded = instr_raw_load(shard, &model);
    for (size_t i = 0; is_loaded && i < model.content.names.symbols.count; i++) {
        if (model.content.names.symbols.items[i].hash == name) {
            return model.content.names.symbols.items[i].name;
        }
    }
    return (struct bytes){0};
}

static struct quoted title_of_file(const char *path, const char *otherwise)
{
    struct quoted title = {""};
    escape_text(title.text, sizeof title.text, bytes_of_string(otherwise));
    return path ? quote(bytes_of_string(path)) : title;
}

/* The modules of one file were in one process. Two builds share most of their functions, so neither
 * has twice as many; that also keeps the time in proportion to the new module. */
static bool are_comparable(const struct module_outline *a, const struct module_outline *b)
{
    return a->file != b->file && a->flags == b->flags &&
           a->functions.count <= 2 * b->functions.count &&
           b->functions.count <= 2 * a->functions.count;
}

/* Reports a file only once. */
static void compare_modules(struct builds *builds, struct context *shard,
                            const struct module_outline *module, size_t earlier)
{
    const struct module_outline *other =
        earlier < builds->modules.count ? &builds->modules.items[earlier] : NULL;
    if (!other || builds->last_reported == module->file || !are_comparable(other, module)) {
        return;
    }
    const struct difference difference = difference_of(other, module);
    if (!is_of_two_builds(difference)) {
        return;
    }
    builds->last_reported = module->file;
    report(builds->context, RULE_BINARY_TWO_BUILDS, 0,
           "%s and %s are from two builds of one program: of the %zu functions that both have, %zu "
           "%s, such as %s",
           title_of_file(other->path, "one shard").text,
           title_of_file(module->path, "another").text, difference.same + difference.changed,
           difference.changed, difference.changed == 1 ? "differs" : "differ",
           mark_name(name_in_shard(shard, difference.first_changed)).text);
}

static uint64_t digest_of_names(const struct module_outline *module, uint64_t seed)
{
    uint64_t digest = module->flags;
    for (size_t i = 0; i < module->functions.count; i++) {
        digest = scatter_widely(digest ^ module->functions.items[i].name, seed);
    }
    return digest;
}

/* A module is indexed only when another comes, so a run of one program does not pay for it. */
static void index_modules(struct builds *builds)
{
    for (; builds->indexed_count < builds->modules.count; builds->indexed_count++) {
        const size_t index = builds->indexed_count;
        struct module_outline *module = &builds->modules.items[index];
        if (index == 0) {
            settle(builds->context->budget, module);
        }
        const bool has_room = key_map_reserve(
            &builds->first_with_name, builds->first_with_name.count + module->functions.count);
        for (size_t i = 0; has_room && i < module->functions.count; i++) {
            key_map_add(&builds->first_with_name, module->functions.items[i].name ^ module->flags,
                        index);
        }
        key_map_add(&builds->first_with_names, digest_of_names(module, builds->context->hash_seed),
                    index);
    }
}

/* Only two are compared, so that the time is linear: the first with the very same names, and the
 * last that brought in one of them, as a program brings in its own functions. */
static void compare_with_earlier(struct builds *builds, struct context *shard,
                                 const struct module_outline *module)
{
    size_t latest = NO_INDEX;
    for (size_t i = 0; i < module->functions.count; i++) {
        const size_t first =
            key_map_find(&builds->first_with_name, module->functions.items[i].name ^ module->flags);
        latest = first != NO_INDEX && (latest == NO_INDEX || first > latest) ? first : latest;
    }
    const size_t namesake = key_map_find(&builds->first_with_names,
                                         digest_of_names(module, builds->context->hash_seed));
    compare_modules(builds, shard, module, namesake);
    compare_modules(builds, shard, module, latest != namesake ? latest : NO_INDEX);
}

static void note_module(struct builds *builds, struct context *shard, struct module_outline module)
{
    struct context *context = builds->context;
    if (builds->modules.count > 0) {
        index_modules(builds);
        settle(context->budget, &module);
        compare_with_earlier(builds, shard, &module);
    }
    builds->function_count += module.functions.count;
    if (builds->function_count > MOST_FUNCTIONS_KEPT) {
        return;
    }
    module.functions.items = arena_copy(context->arena, module.functions.items,
                                        module.functions.count, sizeof *module.functions.items);
    module.path =
        module.path ? arena_copy(context->arena, module.path, strlen(module.path) + 1, 1) : NULL;
    (void)(module.functions.items && LIST_PUSH(context->arena, &builds->modules, module));
}

/* Passes over a profile's value data by looking for the next magic, which spares decoding its
 * records. A value that looks like one can at worst cost the run this warning. */
static void skip_to_magic(struct reader *rest, uint64_t magic)
{
    for (struct reader ahead = *rest; ahead.left > 0 && read_u64(&ahead) != magic;) {
        *rest = ahead;
    }
}

void note_builds(struct builds *builds, struct context *shard, const char *path)
{
    const uint64_t seed = builds->context->hash_seed;
    struct raw_file file;
    if (!raw_open(shard, &file) || file.geometry.has_name_pointers) {
        return;
    }
    builds->file_count++;
    const uint64_t magic = peek_u64_at(&file.rest, 0);
    for (struct raw_profile profile; !builds->context->budget->exhausted &&
                                     raw_next_profile(shard, &file, &profile) &&
                                     raw_find_sections(shard, &profile);) {
        const size_t next = builds->seen.count;
        if (profile.header[HEADER_NUM_DATA] > 0 &&
            key_map_add(&builds->seen, fingerprint_of(&profile, seed), next) == next) {
            struct module_outline module = outline_of_module(shard->arena, &profile, seed);
            module.file = builds->file_count;
            module.path = path;
            note_module(builds, shard, module);
        }
        skip_to_magic(&file.rest, magic);
    }
}
