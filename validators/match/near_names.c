#include "validators/match/near_names.h"

#include "codecs/report/escape.h"

#include <ctype.h>

static struct bytes from(struct bytes text, size_t start)
{
    return reader_bytes(reader_from(reader_over(text, 0), start));
}

/* Where `part` starts in `text`, or the size of that. */
static size_t find_part(struct bytes text, struct bytes part)
{
    size_t start = 0;
    while (start < text.size && (byte_at(text, start) != byte_at(part, 0) ||
                                 !bytes_start_with(from(text, start), part))) {
        start++;
    }
    return start;
}

/* A static function's name starts with its file's path, and then ';' or, in older releases and in
 * coverage, ':'. */
static size_t size_of_path(struct bytes name)
{
    const bool is_objective_c = byte_at(name, name.size - 1) == ']';
    const uint8_t separator = bytes_contain(name, ';') ? ';' : is_objective_c ? '[' : ':';
    struct reader rest = reader_over(name, 0);
    struct reader last = rest;
    for (bool found = true; found;) {
        last = read_until(&rest, separator, &found);
    }
    return name.size - last.left;
}

/* In samples, a static function's name ends with a hash of the path instead. */
static struct bytes without_path(struct bytes name)
{
    const struct bytes symbol = from(name, size_of_path(name));
    return bytes_prefix(symbol, find_part(symbol, BYTES(".__uniq.")));
}

/* The file's own name in a static function's. A static function of a header is
 * in many files, and has moved only if that name is the same. */
static struct bytes file_in(struct bytes name)
{
    const size_t end = size_of_path(name);
    size_t start = end;
    while (start > 0 && byte_at(name, start - 1) != '/' && byte_at(name, start - 1) != '\\') {
        start--;
    }
    return from(bytes_prefix(name, end > start ? end - 1 : end), start);
}

/* Rust's older symbols are C++'s, with a last part of "h" and 16 digits. Returns where that part
 * starts, or 0 for any other symbol. */
static size_t find_legacy_hash(struct bytes symbol)
{
    enum { HASH_PART = sizeof "17h0123456789abcdefE" - 1 };
    if (!bytes_start_with(symbol, BYTES("_ZN"))) {
        return 0;
    }
    size_t end = symbol.size;
    while (end > HASH_PART && byte_at(symbol, end - 1) != 'E') {
        end--; /* past a suffix such as ".llvm.123" */
    }
    const bool has_hash =
        end > HASH_PART && bytes_start_with(from(symbol, end - HASH_PART), BYTES("17h"));
    return has_hash ? end - HASH_PART : 0;
}

static bool is_rust(struct bytes symbol)
{
    return (bytes_start_with(symbol, BYTES("_R")) && isupper(byte_at(symbol, 2))) ||
           find_legacy_hash(symbol) > 0;
}

/* In Rust's newer symbols a crate's hash follows "Cs", and a reference to an earlier part, which
 * moves with the hashes' lengths, follows "B". Both end in '_'. Returns the size of the one at
 * `start`, or 0. */
static size_t size_of_varying_part(struct bytes symbol, size_t start)
{
    enum { LONGEST_HASH = sizeof "Cs" + 11, LONGEST_REFERENCE = sizeof "B" + 3 };
    const bool is_hash = byte_at(symbol, start) == 'C' && byte_at(symbol, start + 1) == 's';
    const size_t longest =
        is_hash ? LONGEST_HASH : (byte_at(symbol, start) == 'B' ? LONGEST_REFERENCE : 0);
    for (size_t size = 1; size < longest && isalnum(byte_at(symbol, start + size - 1)); size++) {
        if (byte_at(symbol, start + size) == '_') {
            return size + 1;
        }
    }
    return 0;
}

static uint64_t stem_of_rust(struct bytes symbol, uint64_t seed)
{
    if (find_legacy_hash(symbol) > 0) {
        return keyed_hash(seed, bytes_prefix(symbol, find_legacy_hash(symbol)));
    }
    uint64_t stem = 0;
    for (size_t i = 0; i < symbol.size && byte_at(symbol, i) != '.';) {
        const size_t skipped = size_of_varying_part(symbol, i);
        stem = skipped > 0 ? stem : scatter_widely(stem + byte_at(symbol, i), seed);
        i += skipped > 0 ? skipped : 1;
    }
    return stem;
}

/* What a name has in common with those that are near it. */
struct stem {
    enum nearness nearness; /* NEARNESS_COUNT if none can be */
    uint64_t key;
};

/* Other flags also change the control flow of Rust's functions, so there the hash is left out. */
static struct stem stem_of(const struct context *context, struct bytes name, uint64_t hash)
{
    const struct bytes symbol = without_path(name);
    if (is_rust(symbol)) {
        return (struct stem){NEAR_BUT_FOR_HASHES, stem_of_rust(symbol, context->hash_seed)};
    }
    if (symbol.size > 0 && symbol.size < name.size) {
        const uint64_t file = keyed_hash(context->hash_seed, file_in(name));
        return (struct stem){NEAR_BUT_FOR_PATH, keyed_hash(file, symbol) ^ hash};
    }
    return (struct stem){NEARNESS_COUNT, 0};
}

void add_absent_name(struct near_search *search, struct bytes name, uint64_t hash)
{
    /* Many of a profile's functions may share one long name. */
    if (!spend_work(search->context, name.size)) {
        return;
    }
    const struct stem stem = stem_of(search->context, name, hash);
    if (stem.nearness == NEARNESS_COUNT) {
        return;
    }
    search->rust_count += stem.nearness == NEAR_BUT_FOR_HASHES;
    const size_t index = key_map_add(&search->by_stem, stem.key, search->absent.count);
    if (index < search->absent.count) {
        search->absent.items[index].count++;
    } else {
        (void)LIST_PUSH(search->context->arena, &search->absent, (struct absent_name){name, 1});
    }
}

void offer_near_name(struct near_search *search, struct bytes name, uint64_t hash, size_t candidate)
{
    const struct stem stem = stem_of(search->context, name, hash);
    const size_t index =
        stem.nearness != NEARNESS_COUNT ? key_map_find(&search->by_stem, stem.key) : NO_INDEX;
    if (index >= search->absent.count || search->absent.items[index].count == 0) {
        return;
    }
    struct absent_name *absent = &search->absent.items[index];
    struct near_pairs *pairs = &search->pairs[stem.nearness];
    if (pairs->count == 0) {
        *pairs = (struct near_pairs){0, absent->name, name, candidate};
    }
    pairs->count++;
    absent->count--;
}

/* The instances of a generic function differ only in their hashes too, also between programs. */
void end_near_search(struct near_search *search)
{
    if (2 * search->pairs[NEAR_BUT_FOR_HASHES].count <= search->rust_count) {
        search->pairs[NEAR_BUT_FOR_HASHES] = (struct near_pairs){0};
    }
}

static const struct {
    enum rule rule;
    const char *function;
    const char *reason;
} causes[NEARNESS_COUNT] = {
    [NEAR_BUT_FOR_PATH] = {RULE_BINARY_SOURCE_PATH, "static function", "the source path differs"},
    [NEAR_BUT_FOR_HASHES] = {RULE_BINARY_SYMBOL_HASHES, "Rust function",
                             "the hashes in the symbols differ"},
};

void report_near_names(struct context *context, const struct near_pairs pairs[NEARNESS_COUNT])
{
    for (size_t i = 0; i < NEARNESS_COUNT; i++) {
        if (pairs[i].count > 0) {
            report(context, causes[i].rule, 0,
                   "%" PRIu64 " %s%s absent only because %s: the profile has %s, and the binary %s",
                   pairs[i].count, causes[i].function, pairs[i].count == 1 ? " is" : "s are",
                   causes[i].reason, quote(pairs[i].first_in_profile).text,
                   quote(pairs[i].first_in_binary).text);
        }
    }
}

const char *remedy_for_near_names(const struct near_pairs pairs[NEARNESS_COUNT], uint64_t absent)
{
    for (size_t i = 0; i < NEARNESS_COUNT; i++) {
        if (2 * pairs[i].count > absent) {
            return rule_catalogue[causes[i].rule].hint;
        }
    }
    return NULL;
}

/* Cargo calls the crate "build_script_" and the name of its file; a symbol has its length first. */
bool is_of_build_script(struct bytes name)
{
    const struct bytes symbol = without_path(name);
    const size_t start = is_rust(symbol) ? find_part(symbol, BYTES("build_script_")) : symbol.size;
    return start < symbol.size && isdigit(byte_at(symbol, start - 1)) &&
           find_part(from(symbol, start), BYTES("4main")) < symbol.size - start;
}
