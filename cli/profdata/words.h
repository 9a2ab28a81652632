/* The words of LLVM's command line, some of which may stand in response files. */
#ifndef CLI_PROFDATA_WORDS_H
#define CLI_PROFDATA_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros is an empty list. It owns its words, and ends in NULL once it has one. */
struct words {
    char **items;
    size_t count;
    size_t capacity;
};

void words_add(struct words *words, const char *word);
void words_free(struct words *words);

/* Adds the words of a text. White space parts them, unless it is in quotes of either kind. A
 * backslash takes the next byte as it is, also in quotes. */
void words_add_text(struct words *words, const char *text);

/* Adds an argument; for "@FILE", the words of that file, which may name further ones. If there is
 * no such file, it is a word like any other. False, with a message, if a file is of no use. */
bool words_add_argument(struct words *words, const char *argument);

#endif
