/* What the cmocka programs share. */
#ifndef REGRESS_SUPPORT_SUPPORT_H
#define REGRESS_SUPPORT_SUPPORT_H

#include "fuzz/files.h"

#include <profcheck.h>

/* cmocka needs these first. */
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* A zero byte follows, which `size` does not count. The caller frees `data`. */
struct file read_file(const char *folder, const char *name);

/* A copy of exactly `size` bytes, so that a read past a cut is a read past an allocation. */
struct file copy_start(struct file file, size_t size);

/* Calls `visit` for each file that matches a pattern. There must be one. */
void for_each_file(const char *pattern, void (*visit)(const char *name, struct file file));

typedef void file_visitor(const char *name, struct file file);

/* Calls `visit` for each profile of a family in the corpus; "*" means all. Those in warned.tsv are
 * left to the cases. */
void for_each_corpus_file(const char *family, file_visitor *visit);

/* Defines a test that does so. */
#define CORPUS_TEST(name, family, visit)     \
    static void name(void **state)           \
    {                                        \
        (void)state;                         \
        for_each_corpus_file(family, visit); \
    }

/* Checks with options.describe set. */
profcheck_result *describe(const void *data, size_t size);

/* The family of a well-formed file, as the registry has it. */
const struct family *family_of_file(struct file file);

/* Whether it has a container, of which only some sections are read. */
bool is_binary(struct file file);

bool is_text(struct file file);
bool section_is_named(const struct profcheck_section *section, const char *name);

/* The id of the first finding's rule, or "" if there is none. */
const char *first_rule(const profcheck_result *result);

#endif
