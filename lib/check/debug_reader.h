/* Reads the debug information of a binary for the profiles that need it. */
#ifndef LIB_CHECK_DEBUG_READER_H
#define LIB_CHECK_DEBUG_READER_H

#include "lib/check/checked.h"

/* Gives a binary its reader, once its parts are open. Failure shows in the check's budget. */
void open_debug_reader(struct checked *checked, struct binary *binary);

/* Accepts NULL. */
void close_debug_reader(struct debug_reader *visible);

#endif
