/* What the words after `llvm-profdata merge` say, in LLVM's syntax. */
#ifndef CLI_PROFDATA_LINE_H
#define CLI_PROFDATA_LINE_H

#include "cli/profdata/words.h"

#include <stdint.h>

enum llvm_option_id {
#define OPTION(id, name, letter, form, use, usual, choices) LLVM_##id,
#include "cli/profdata/options.def"
#undef OPTION
    LLVM_OPTION_COUNT
};

/* A switch takes no value, and a boolean takes one only after "=". */
enum llvm_form { SWITCH, BOOLEAN, NUMBER, CHOICE, STRING };

/* Where an option has an effect. One that profcheck does not have may only be given its default. */
enum llvm_use { ALWAYS, FOR_INSTR, FOR_INDEXED, FOR_SAMPLE, FOR_EXTBINARY, NEVER };

struct llvm_option {
    const char *name;
    char letter;
    enum llvm_form form;
    enum llvm_use use;
    uint64_t usual;      /* its number unless it is given */
    const char *choices; /* with a bar between them */
};

extern const struct llvm_option llvm_options[LLVM_OPTION_COUNT];

/* The option that a word such as "-o" or "--sparse=true" names, or NULL. */
const struct llvm_option *llvm_option_in(const char *word);

struct llvm_value {
    const char *text; /* NULL unless the option is given */
    uint64_t number;  /* for a choice its index, and for a string whether it has any byte */
};

/* It borrows from the words. Of an option that is repeated, the last value counts. */
struct llvm_line {
    struct llvm_value of[LLVM_OPTION_COUNT];
    enum llvm_option_id kind;   /* LLVM_INSTR or LLVM_SAMPLE */
    enum llvm_option_id format; /* from LLVM_EXTBINARY to LLVM_COMPBINARY */
    struct words inputs;
    struct words weighted_inputs;
    struct words debug_folders;
};

/* False, with a message, for what LLVM would not parse either. It stops at --help and --version. */
bool parse_llvm_line(char *const *words, size_t count, struct llvm_line *line);

void llvm_line_free(struct llvm_line *line);

/* Whether the option has another value than its default. */
static inline bool is_set(const struct llvm_line *line, enum llvm_option_id id)
{
    return line->of[id].number != llvm_options[id].usual;
}

bool asks_for_help(const struct llvm_line *line);

#endif
