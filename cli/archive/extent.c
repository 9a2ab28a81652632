#include "cli/archive/extent.h"

#include "cli/io/input.h"
#include "cli/io/writing.h"

#include <string.h>

size_t extent_read(struct extent extent, uint64_t offset, void *buffer, size_t size,
                   struct archive_fault *fault)
{
    const uint64_t left = offset < extent.size ? extent.size - offset : 0;
    const size_t wanted = size < left ? size : (size_t)left;
    const int error = read_at(extent.descriptor, extent.start + offset, buffer, wanted);
    if (error == ENDS_EARLY) {
        set_fault(fault, "file.unreadable", CHANGED_WHILE_READ);
    } else if (error != 0) {
        set_system_fault(fault, error);
    }
    return error == 0 ? wanted : 0;
}

bool extent_append(struct extent *extent, const void *data, size_t size,
                   struct archive_fault *fault)
{
    const int error = write_all(extent->descriptor, (struct profcheck_output){data, size});
    if (error != 0) {
        return set_fault(fault, "file.unreadable",
                         "cannot copy the archive to a temporary file in TMPDIR: %s",
                         strerror(error));
    }
    extent->size += size;
    return true;
}
