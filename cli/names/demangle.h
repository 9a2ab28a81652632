/* Turns the symbols of C++ and Rust into readable names, through libiberty. */
#ifndef CLI_NAMES_DEMANGLE_H
#define CLI_NAMES_DEMANGLE_H

#include "profcheck.h"

/* A longer symbol stays as it is. libiberty's stack grows with the square of the length. */
enum { LONGEST_DEMANGLED = 1024, DEMANGLER_STACK_SIZE = 4 << 20 };

/* Demangles each symbol in a function's name, which may also have a `file;` prefix or be a
 * calling context. Any thread may call it, after start_watchdog. */
profcheck_demangler demangle;

#endif
