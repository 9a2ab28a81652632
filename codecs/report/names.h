/* The two forms of a function's name: as it is stored, and as the caller's demangler gives it. */
#ifndef CODECS_REPORT_NAMES_H
#define CODECS_REPORT_NAMES_H

#include "codecs/base/bytes.h"
#include "profcheck.h"

struct readable_name {
    char text[PROFCHECK_READABLE_NAME_SIZE];
};

/* The readable form of an escaped name, itself escaped, in `room`. If there is none, or no
 * demangler, it is the name itself. */
const char *readable_name(profcheck_demangler *demangle, const char *name,
                          struct readable_name *room);

/* A buffer for part of a message needs this much more for each name in it. */
enum { NAME_ROOM = 1280 };

struct marked_name {
    char text[NAME_ROOM];
};

/* Escapes a function's name and puts marks around it, for a message: `mark_name(name).text`. The
 * finding has it in quotes, in each of the two forms. */
struct marked_name mark_name(struct bytes name);

bool has_marked_name(const char *message);

/* Copies a message, with each marked name quoted in the form that readable_name gives. */
void spell_out_names(char *text, size_t capacity, const char *message,
                     profcheck_demangler *demangle);

#endif
