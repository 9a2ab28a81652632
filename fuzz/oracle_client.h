/* Asks the oracles, which $PROFCHECK_ORACLES lists: paths with colons between. An oracle's release
 * is the number that its name ends in, or else its answer to the task "release", or else 22. Each
 * is started when it is first asked, and again after it has died. */
#ifndef FUZZ_ORACLE_CLIENT_H
#define FUZZ_ORACLE_CLIENT_H

#include "fuzz/items.h"

struct oracle;

/* At least 1: the program ends if there is none, so that no run passes for want of an oracle. */
size_t oracle_count(void);
struct oracle *oracle_at(size_t index);
unsigned oracle_major(const struct oracle *oracle);

/* The program ends if that release has none. */
struct oracle *oracle_of(unsigned major);

/* Lasts until that oracle is asked again. */
struct answer {
    const char *error; /* NULL, or why LLVM refused, or how it died */
    struct item item;
};

struct answer ask(struct oracle *oracle, const char *task, struct bytes input);

/* Ends the process, whose memory an earlier input may have damaged. */
void retire(struct oracle *oracle);

#endif
