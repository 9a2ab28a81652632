/* Names the things that end up where a profile should be. */
#ifndef LIB_DETECT_FOREIGN_H
#define LIB_DETECT_FOREIGN_H

#include "codecs/report/context.h"

/* True, with a finding, if a file with these bytes, or with this start, is one of them. */
bool report_foreign_file(struct context *context, struct bytes file);

/* The same for those that even pass for a text profile at first sight. */
bool report_lookalike(struct context *context, struct bytes file);

/* The same for a tar, by its header's checksum. It starts with a name, which may pass for a magic.
 */
bool report_tar(struct context *context, struct bytes file);

#endif
