#include "cli/profdata/line.h"

#include "cli/report/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

const struct llvm_option llvm_options[LLVM_OPTION_COUNT] = {
#define OPTION(id, name, letter, form, use, usual, choices) \
    {name, letter, form, use, usual, choices},
#include "cli/profdata/options.def"
#undef OPTION
};

const struct llvm_option *llvm_option_in(const char *word)
{
    if (word[0] != '-') {
        return NULL;
    }
    const char *name = word + (word[1] == '-' ? 2 : 1);
    const size_t length = strcspn(name, "=");
    for (size_t id = 0; id < LLVM_OPTION_COUNT; id++) {
        const struct llvm_option *option = &llvm_options[id];
        if ((length == 1 && *name == option->letter) ||
            (length == strlen(option->name) && strncmp(name, option->name, length) == 0)) {
            return option;
        }
    }
    return NULL;
}

/* Finds the text among choices that have bars between them. */
static bool read_choice(const char *text, const char *choices, uint64_t *index)
{
    for (*index = 0;; ++*index) {
        const size_t length = strcspn(choices, "|");
        if (length == strlen(text) && strncmp(choices, text, length) == 0) {
            return true;
        }
        if (choices[length] == '\0') {
            return false;
        }
        choices += length + 1;
    }
}

static bool read_boolean(const char *text, uint64_t *truth)
{
    uint64_t index = 0;
    *truth = read_choice(text, "|true|True|TRUE|1", &index);
    return *truth || read_choice(text, "false|False|FALSE|0", &index);
}

/* It may start with 0x, 0b, or for octal with 0o or 0. */
static bool read_number(const char *text, uint64_t *number)
{
    int base = text[0] == '0' ? 8 : 10;
    if (strncasecmp(text, "0x", 2) == 0 || strncasecmp(text, "0b", 2) == 0) {
        base = text[1] == 'x' || text[1] == 'X' ? 16 : 2;
        text += 2;
    } else if (strncmp(text, "0o", 2) == 0) {
        text += 2;
    }
    char *rest = NULL;
    errno = 0;
    *number = strtoumax(text, &rest, base);
    return *text != '\0' && text[strspn(text, "0123456789abcdefABCDEF")] == '\0' && *rest == '\0' &&
           errno == 0;
}

/* `text` is NULL for an option without a value. */
static bool take_value(const struct llvm_option *option, const char *text, struct llvm_value *value)
{
    const char *wanted = NULL;
    *value = (struct llvm_value){text ? text : "", 1};
    switch (option->form) {
    case SWITCH:
        wanted = text ? "no value" : NULL;
        break;
    case BOOLEAN:
        wanted = read_boolean(value->text, &value->number) ? NULL : "true or false";
        break;
    case NUMBER:
        wanted = read_number(value->text, &value->number) ? NULL : "a number";
        break;
    case CHOICE:
        wanted = read_choice(value->text, option->choices, &value->number)
                     ? NULL
                     : option->choices + (*option->choices == '|');
        break;
    case STRING:
        value->number = *value->text != '\0';
    }
    if (wanted) {
        char problem[128];
        snprintf(problem, sizeof problem, "--%s takes %s, not", option->name, wanted);
        complain(problem, text);
    }
    return !wanted;
}

/* For the options of which more counts than the last value. */
static void note_occurrence(struct llvm_line *line, enum llvm_option_id id)
{
    if (id == LLVM_INSTR || id == LLVM_SAMPLE) {
        line->kind = id;
    } else if (id >= LLVM_EXTBINARY && id <= LLVM_COMPBINARY) {
        line->format = id;
    } else if (id == LLVM_WEIGHTED_INPUT) {
        words_add(&line->weighted_inputs, line->of[id].text);
    } else if (id == LLVM_DEBUG_FOLDER) {
        words_add(&line->debug_folders, line->of[id].text);
    }
}

/* Gives the number of words that the option takes up, or 0 after a message. `next` may be NULL. */
static size_t take_option(struct llvm_line *line, const char *word, const char *next)
{
    const struct llvm_option *option = llvm_option_in(word);
    if (!option) {
        complain("llvm-profdata merge has no option", word);
        return 0;
    }
    const enum llvm_option_id id = (enum llvm_option_id)(option - llvm_options);
    const char *joined = strchr(word, '=') ? strchr(word, '=') + 1 : NULL;
    const bool takes_next = !joined && option->form != SWITCH && option->form != BOOLEAN;
    if (takes_next && !next) {
        complain("a value is missing after", word);
        return 0;
    }
    if (!take_value(option, takes_next ? next : joined, &line->of[id])) {
        return 0;
    }
    note_occurrence(line, id);
    return takes_next ? 2 : 1;
}

bool asks_for_help(const struct llvm_line *line)
{
    return is_set(line, LLVM_HELP) || is_set(line, LLVM_HELP_HIDDEN) ||
           is_set(line, LLVM_HELP_LIST) || is_set(line, LLVM_HELP_LIST_HIDDEN);
}

bool parse_llvm_line(char *const *words, size_t count, struct llvm_line *line)
{
    *line = (struct llvm_line){.kind = LLVM_INSTR, .format = LLVM_EXTBINARY};
    for (size_t id = 0; id < LLVM_OPTION_COUNT; id++) {
        line->of[id].number = llvm_options[id].usual;
    }
    bool has_options = true;
    for (size_t i = 0; i < count && !asks_for_help(line) && !is_set(line, LLVM_VERSION);) {
        size_t taken = 1;
        if (!has_options || words[i][0] != '-' || words[i][1] == '\0') {
            words_add(&line->inputs, words[i]);
        } else if (strcmp(words[i], "--") == 0) {
            has_options = false;
        } else {
            taken = take_option(line, words[i], i + 1 < count ? words[i + 1] : NULL);
        }
        if (taken == 0) {
            return false;
        }
        i += taken;
    }
    return true;
}

void llvm_line_free(struct llvm_line *line)
{
    words_free(&line->inputs);
    words_free(&line->weighted_inputs);
    words_free(&line->debug_folders);
}
