/* Bounds the processor time of calls that have no bound of their own. libiberty can search a symbol
 * of 200 bytes for years without giving any output, so only a timer can stop it. */
#ifndef CLI_NAMES_WATCHDOG_H
#define CLI_NAMES_WATCHDOG_H

#include <stdbool.h>
#include <stddef.h>

/* Call it before the sandbox is entered, and only in a process that will start no other program. */
void start_watchdog(void);

/* Gives the answer of `call`, or false if that was ended after a tenth of a second. It must hold no
 * lock or memory. Once all calls together have had more time than their `size` in bytes allows, or
 * if the watchdog does not run, none is made. */
bool call_watched(bool (*call)(void *state), void *state, size_t size);

/* Ends the call that this thread is in. */
_Noreturn void give_up_watched_call(void);

#endif
