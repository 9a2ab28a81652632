/* An option's number arrives in its field as it was meant, and is refused just if the manual
 * does not allow it. The input chooses an option, a number, and what stands around it. */
#include "cli/options/arguments.h"
#include "fuzz/target.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define AT(field) offsetof(struct arguments, field)

enum { WORD_SIZE = 64 };

static const struct number_option {
    const char *command;
    const char *name;
    size_t field;
    enum { LIMIT, COUNT, PERCENTAGE } kind;
    bool takes_zero;
} options[] = {
    {"check", "max-file-size", AT(options.max_file_size), LIMIT, false},
    {"check", "max-memory", AT(options.max_memory), LIMIT, false},
    {"check", "max-inflated", AT(options.max_inflated), LIMIT, false},
    {"check", "max-work", AT(options.max_work), LIMIT, false},
    {"check", "max-nesting", AT(options.max_nesting), LIMIT, false},
    {"check", "max-expansion", AT(options.max_expansion), LIMIT, false},
    {"check", "max-findings", AT(options.max_findings), LIMIT, false},
    {"check", "min-files", AT(min_files), COUNT, true},
    {"check", "allow-refused", AT(allowance.amount), COUNT, true},
    {"check", "max-stale", AT(options.max_stale_percent), PERCENTAGE, true},
    {"merge", "max-share", AT(merge.max_share_percent), PERCENTAGE, false},
    {"diff", "min-overlap", AT(diff.min_overlap_percent), PERCENTAGE, true},
    {"diff", "min-similarity", AT(diff.min_similarity_percent), PERCENTAGE, true},
    {"diff", "max-drop", AT(diff.max_drop_percent), PERCENTAGE, true},
};

struct value {
    bool is_allowed;
    uint64_t number; /* of a percentage, its hundredths */
};

#define ONE_OF(choices, list) (list)[read_u8(choices) % COUNT_OF(list)]

/* One more digit, or a suffix, can take it past 64 bits. */
static struct value spell_number(struct reader *choices, const struct number_option *option,
                                 char *word)
{
    static const char *const starts[] = {"", "", "", "0", "-", "+", " ", "0x"};
    static const struct {
        const char *text;
        uint64_t factor; /* 0 if it is no suffix */
    } ends[] = {{"", 1},
                {"K", UINT64_C(1) << 10},
                {"M", UINT64_C(1) << 20},
                {"G", UINT64_C(1) << 30},
                {"T", UINT64_C(1) << 40},
                {"k", 0},
                {"KB", 0},
                {".5", 0},
                {" ", 0}};
    const char *start = ONE_OF(choices, starts);
    const size_t end = read_u8(choices) % COUNT_OF(ends);
    const unsigned digit = read_u8(choices) % 10;
    const unsigned shift = read_u8(choices) % 64;
    const uint64_t tens = read_u64(choices) >> shift;
    snprintf(word, WORD_SIZE, "--%s=%s%" PRIu64 "%u%s", option->name, start, tens, digit,
             ends[end].text);
    uint64_t number = 0;
    const bool fits = !__builtin_mul_overflow(tens, 10, &number) &&
                      !__builtin_add_overflow(number, digit, &number) &&
                      !__builtin_mul_overflow(number, ends[end].factor, &number);
    const bool may_end_so = option->kind == LIMIT ? ends[end].factor != 0 : end == 0;
    return (struct value){fits && may_end_so && strspn(start, "0") == strlen(start), number};
}

static struct value spell_percentage(struct reader *choices, const struct number_option *option,
                                     char *word)
{
    static const char *const ends[] = {"", "%", "%%", "x", " %"};
    const char *end = ONE_OF(choices, ends);
    const unsigned hundredths = (unsigned)read_uint(choices, 2) % 10100;
    snprintf(word, WORD_SIZE, "--%s=%u.%02u%s", option->name, hundredths / 100, hundredths % 100,
             end);
    return (struct value){hundredths <= 10000 && (*end == '\0' || strcmp(end, "%") == 0),
                          hundredths};
}

/* Most values are wrong, and their complaints would bury the engine's log. */
static bool parse_quietly(char **words, int count, struct arguments *arguments)
{
    const int kept = dup(STDERR_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY);
    require(kept >= 0 && nowhere >= 0 ? NULL : "standard error cannot be set aside");
    dup2(nowhere, STDERR_FILENO);
    const bool parsed = parse_arguments(count, words, arguments);
    dup2(kept, STDERR_FILENO);
    close(nowhere);
    close(kept);
    return parsed;
}

static struct value parse(const struct number_option *option, const char *word)
{
    const char *last = strcmp(option->command, "merge") == 0   ? "--output=out"
                       : strcmp(option->command, "check") == 0 ? "--binary=program"
                                                               : "second";
    const char *const line[] = {"profcheck", option->command, word, "first", last};
    char copies[COUNT_OF(line)][WORD_SIZE];
    char *words[COUNT_OF(line) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(line); i++) {
        snprintf(words[i] = copies[i], WORD_SIZE, "%s", line[i]);
    }
    struct arguments arguments;
    struct value value = {.is_allowed = parse_quietly(words, COUNT_OF(line), &arguments)};
    const char *field = (const char *)&arguments + option->field;
    if (option->kind == PERCENTAGE) {
        double percent = 0;
        memcpy(&percent, field, sizeof percent);
        value.number = (uint64_t)(100 * percent + 0.5);
    } else {
        memcpy(&value.number, field, sizeof value.number);
    }
    arguments_free(&arguments);
    return value;
}

static struct item_text text_of(struct value value)
{
    struct item_text shown = {"a refusal"};
    if (value.is_allowed) {
        snprintf(shown.text, sizeof shown.text, "%" PRIu64, value.number);
    }
    return shown;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct reader choices = reader_over((struct bytes){data, size}, 0);
    const struct number_option *option = &ONE_OF(&choices, options);
    char word[WORD_SIZE];
    struct value meant =
        (option->kind == PERCENTAGE ? spell_percentage : spell_number)(&choices, option, word);
    meant.is_allowed &= meant.number > 0 || option->takes_zero;
    const struct value ours = parse(option, word);
    const bool is_as_meant =
        ours.is_allowed == meant.is_allowed && (!ours.is_allowed || ours.number == meant.number);
    require(judged("the value of an option",
                   is_as_meant ? NULL
                               : faultf("we have %s, and the judge %s, in %s", text_of(ours).text,
                                        text_of(meant).text, word)));
    return 0;
}
