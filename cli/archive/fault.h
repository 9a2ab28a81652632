/* Why an archive cannot be read to its end. */
#ifndef CLI_ARCHIVE_FAULT_H
#define CLI_ARCHIVE_FAULT_H

#include <stdbool.h>

/* All zeros is no fault. */
struct archive_fault {
    const char *rule;
    char message[200];
};

/* Keeps the first fault, since the later ones follow from it. Always false. */
__attribute__((format(printf, 3, 4))) bool set_fault(struct archive_fault *fault, const char *rule,
                                                     const char *format, ...);

/* The same for an errno value. */
bool set_system_fault(struct archive_fault *fault, int error);

#endif
