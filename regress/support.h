/* What the cmocka programs share. */
#ifndef REGRESS_SUPPORT_H
#define REGRESS_SUPPORT_H

#include <profcheck.h>

/* cmocka needs these first. */
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Followed by a zero byte, which `size` does not count. */
struct file {
    uint8_t *data;
    size_t size;
};

/* Fails the test if the file cannot be read. The caller frees `data`. */
struct file read_file(const char *folder, const char *name);

/* Calls `visit` for each profile in the corpus. */
void for_each_corpus_file(void (*visit)(const char *name, struct file file));

/* The id of the first finding's rule, or "" if there is none. */
const char *first_rule(const profcheck_result *result);

#endif
