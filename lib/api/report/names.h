/* A function's name in a report: as it is stored, and readably beside that. */
#ifndef PROFCHECK_LIB_API_REPORT_NAMES_H
#define PROFCHECK_LIB_API_REPORT_NAMES_H

#include "codecs/document/tree.h"

struct namer {
    struct arena *arena; /* of the report */
    profcheck_demangler *demangle;
};

/* Adds KEY, which is null for no name, and for a mangled name also readable_KEY. */
#define ADD_NAME(namer, map, key, name) add_both_names(namer, map, key, "readable_" key, name)
void add_both_names(struct namer namer, struct node *map, const char *key, const char *readable_key,
                    const char *name);

#endif
