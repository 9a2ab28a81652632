/* From LLVM's command line and PROFCHECK_OPTIONS to the arguments of our own merge. */
#ifndef CLI_PROFDATA_TRANSLATION_H
#define CLI_PROFDATA_TRANSLATION_H

#include "cli/options/arguments.h"
#include "cli/profdata/line.h"

/* Not to be copied. The arguments borrow from the strings, and from the line. */
struct translation {
    struct arguments arguments;
    struct words own_options;
    struct words paths;
};

/* Both are false, with a message, for what cannot be done. The first begins the translation with
 * options in our own syntax. Where the line says the same thing, it wins. `release` stands for
 * --llvm unless that is among them, and may be 0. */
bool take_own_options(const char *text, unsigned release, struct translation *translation);
bool translate(const struct llvm_line *line, struct translation *translation);

void translation_free(struct translation *translation);

#endif
