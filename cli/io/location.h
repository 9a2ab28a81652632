/* Opens the files of a folder that strangers may have filled, and may still be changing. */
#ifndef CLI_IO_LOCATION_H
#define CLI_IO_LOCATION_H

#include <stdbool.h>
#include <stddef.h>

/* These go with the errno values. */
enum {
    NOT_A_REGULAR_FILE = -1,
    LINK_LEADS_OUT = -2,
    LINK_LEADS_UP = -3,
    LEFT_OVER = -4,
    ENDS_EARLY = -5
};

/* A path, and the folder that it must not lead out of. */
struct location {
    const char *path;
    size_t folder_length; /* of the start of the path that names that folder; 0 for none */
};

/* As open, but fails with LINK_LEADS_OUT, and opens nothing, unless the file is in the folder. That
 * holds however the links change meanwhile. */
int open_location(struct location location, int flags);

/* Whether a link leads out of the folder at this moment. It only looks. */
bool leads_out(struct location link);

/* The flags that open a folder only to find names in it. */
int folder_flags(void);

#endif
