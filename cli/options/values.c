#include "cli/options/values.h"

#include "cli/report/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool usage_error(const char *problem, const char *culprit)
{
    complain(problem, culprit);
    fputs("Try 'profcheck --help'.\n", stderr);
    return false;
}

/* Digits, with what follows them in `rest`. */
static bool parse_digits(const char *text, uint64_t *value, char **rest)
{
    errno = 0;
    *value = strtoumax(text, rest, 10);
    return text[0] >= '0' && text[0] <= '9' && errno == 0;
}

static bool parse_number(const char *text, uint64_t min, uint64_t max, uint64_t *value)
{
    char *rest = NULL;
    return parse_digits(text, value, &rest) && *rest == '\0' && *value >= min && *value <= max;
}

bool parse_limit(const char *text, uint64_t *limit)
{
    static const char suffixes[] = "KMGT";
    char *rest = NULL;
    if (parse_digits(text, limit, &rest) && *limit > 0) {
        if (rest[0] == '\0') {
            return true;
        }
        const char *suffix = strchr(suffixes, rest[0]);
        const unsigned shift = suffix ? 10 * (unsigned)(suffix - suffixes + 1) : 0;
        if (suffix && rest[1] == '\0' && *limit <= UINT64_MAX >> shift) {
            *limit <<= shift;
            return true;
        }
    }
    return usage_error("a limit is a positive number such as 500 or 64M, not", text);
}

#define TEXT_OF(macro) SPELLING_OF(macro)
#define SPELLING_OF(token) #token

bool parse_llvm(const char *text, unsigned *llvm)
{
    uint64_t major = 0;
    char *rest = NULL;
    /* What llvm-config --version prints will do, such as 22.1.2 or 23.0.0git. */
    const bool is_version =
        parse_digits(text, &major, &rest) &&
        (rest[0] == '\0' || (rest[0] == '.' && rest[1] >= '0' && rest[1] <= '9'));
    if (!is_version || major < PROFCHECK_OLDEST_LLVM || major > PROFCHECK_NEWEST_LLVM) {
        return usage_error("--llvm takes a version from " TEXT_OF(
                               PROFCHECK_OLDEST_LLVM) " to " TEXT_OF(PROFCHECK_NEWEST_LLVM) ", not",
                           text);
    }
    *llvm = (unsigned)major;
    return true;
}

/* The percent sign is optional. */
static bool is_percentage(const char *text, double *percent)
{
    char *rest = NULL;
    *percent = strtod(text, &rest);
    const bool is_number = rest > text && (rest[0] == '\0' || strcmp(rest, "%") == 0);
    return is_number && *percent >= 0 && *percent <= 100;
}

bool parse_percentage(const char *option, const char *text, double *percent)
{
    char problem[80];
    snprintf(problem, sizeof problem, "%s takes a percentage from 0 to 100, not", option);
    return is_percentage(text, percent) || usage_error(problem, text);
}

bool parse_count(const char *problem, const char *text, uint64_t least, uint64_t *count)
{
    return parse_number(text, least, UINT64_MAX, count) || usage_error(problem, text);
}

bool parse_expected(char *text, uint64_t *kinds)
{
    while (text) {
        const char *word = strsep(&text, ",");
        unsigned kind = 1;
        while (profcheck_expected_name(kind) && strcmp(word, profcheck_expected_name(kind)) != 0) {
            kind <<= 1;
        }
        if (!profcheck_expected_name(kind)) {
            return usage_error(
                "--expect takes ir, cs-ir, front-end, coverage, memprof, sample or contextual, not",
                word);
        }
        *kinds |= kind;
    }
    return true;
}

bool parse_allowance(const char *text, struct allowance *allowance)
{
    *allowance = (struct allowance){.given = true, .is_share = strchr(text, '%') != NULL};
    double percent = 0;
    if (allowance->is_share && is_percentage(text, &percent)) {
        allowance->amount = (uint64_t)(2 * percent / 100 * WHOLE_SHARE + 1) / 2;
        return true;
    }
    return parse_number(text, 0, UINT64_MAX, &allowance->amount) ||
           usage_error("--allow-refused takes a number of files or a share such as 5%, not", text);
}

bool parse_jobs(const char *text, unsigned *jobs)
{
    uint64_t count = 0;
    const bool parsed = parse_number(text, 0, UINT64_MAX, &count);
    *jobs = count < MAX_JOBS ? (unsigned)count : MAX_JOBS;
    return parsed || usage_error("-j takes a number of threads, not", text);
}

/* Whether two words are the same but for one letter that is added, dropped or changed. */
static bool is_misspelling(const char *a, const char *b)
{
    for (; *a != '\0' && *a == *b; a++) {
        b++;
    }
    return (*a != '\0' && strcmp(a + 1, b) == 0) || (*b != '\0' && strcmp(a, b + 1) == 0) ||
           (*a != '\0' && *b != '\0' && strcmp(a + 1, b + 1) == 0);
}

void complain_of_rule(const char *id)
{
    enum { MOST_SUGGESTED = 8 };
    complain("'profcheck explain' lists all rules; there is none called", id);
    const char *word = strchr(id, '.') ? strchr(id, '.') + 1 : id;
    const struct profcheck_rule *rule = NULL;
    int suggested = 0;
    for (size_t i = 0; (rule = profcheck_rule_at(i)) != NULL && suggested < MOST_SUGGESTED; i++) {
        if (*word != '\0' &&
            (strcasestr(rule->id, word) || is_misspelling(word, strchr(rule->id, '.') + 1))) {
            fprintf(stderr, "%s%s", suggested++ == 0 ? "Did you mean " : ", ", rule->id);
        }
    }
    fputs(suggested > 0 ? "?\n" : "", stderr);
}

bool ignore_rule(const char *id, const char *ignored[static MAX_IGNORED + 1])
{
    const struct profcheck_rule *rule = profcheck_rule_named(id);
    if (!rule) {
        complain_of_rule(id);
        return false;
    }
    if (rule->verdict != PROFCHECK_VALID) {
        return usage_error("only a warning can be ignored, and this rule is an error:", id);
    }
    for (size_t i = 0; i < MAX_IGNORED; i++) {
        if (!ignored[i] || ignored[i] == rule->id) {
            ignored[i] = rule->id;
            return true;
        }
    }
    return usage_error("too many rules to ignore, at", id);
}

bool parse_ignored(char *text, const char *ignored[static MAX_IGNORED + 1])
{
    while (text) {
        if (!ignore_rule(strsep(&text, ","), ignored)) {
            return false;
        }
    }
    return true;
}

int find_word(const char *word, const char *const *words, int count)
{
    for (int i = 0; i < count; i++) {
        if (strcmp(word, words[i]) == 0) {
            return i;
        }
    }
    return -1;
}

bool parse_format(const char *text, enum output_format *format)
{
    static const char *const names[] = {
        [TEXT] = "text", [JSON] = "json", [CBOR] = "cbor", [GITHUB] = "github", [JUNIT] = "junit"};
    const int index = find_word(text, names, JUNIT + 1);
    if (index < 0) {
        return usage_error("--format takes text, json, cbor, github or junit, not", text);
    }
    *format = (enum output_format)index;
    return true;
}

bool parse_sandbox(const char *text, enum sandbox_mode *mode)
{
    static const char *const names[] = {
        [SANDBOX_AUTO] = "auto", [SANDBOX_REQUIRE] = "require", [SANDBOX_OFF] = "off"};
    const int index = find_word(text, names, SANDBOX_OFF + 1);
    if (index < 0) {
        return usage_error("--sandbox takes require, auto or off, not", text);
    }
    *mode = (enum sandbox_mode)index;
    return true;
}

bool parse_target(const char *text, struct profcheck_target *target)
{
    if (strcmp(text, "cbor") == 0) {
        target->format = text;
        target->version = 0;
        return true;
    }
    const size_t length = strcspn(text, ":");
    const char *name = NULL;
    for (size_t i = 0; (name = profcheck_format_at(i)) != NULL; i++) {
        if (strlen(name) == length && strncmp(name, text, length) == 0) {
            break;
        }
    }
    uint64_t version = 0;
    if (!name ||
        (text[length] == ':' && !parse_number(text + length + 1, 1, UINT32_MAX, &version))) {
        return usage_error("--to takes a format such as instr-indexed, instr-raw:10 or cbor, not",
                           text);
    }
    target->format = name;
    target->version = (uint32_t)version;
    return true;
}
