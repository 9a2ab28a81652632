#include "lib/coverage/sources.h"

#include "codecs/base/reader.h"

#include <fnmatch.h>

static struct bytes without_last_slash(const char *folder)
{
    const struct bytes whole = bytes_of_string(folder);
    return bytes_prefix(whole, whole.size - (byte_at(whole, whole.size - 1) == '/'));
}

static void write_remapped(const struct profcheck_lcov_options *options, struct bytes path,
                           struct writer *shown)
{
    struct reader rest = reader_over(path, 0);
    for (size_t i = 0; i < options->remapped_count; i++) {
        const struct profcheck_remapping *remapping = &options->remapped[i];
        const struct bytes from = without_last_slash(remapping->from);
        const uint8_t next = byte_at(path, from.size);
        if (bytes_start_with(path, from) &&
            (path.size == from.size || next == '/' || next == '\\')) {
            /* Without a new folder, the path is relative. */
            (void)read_span(&rest, from.size + (remapping->to[0] == '\0' && path.size > from.size));
            write_bytes(shown, without_last_slash(remapping->to));
            break;
        }
    }
    write_bytes(shown, reader_bytes(rest));
}

/* False also when memory ran out. */
static bool is_kept(const struct profcheck_lcov_options *options, struct writer *path)
{
    write_u8(path, '\0');
    if (writer_failed(path)) {
        return false;
    }
    path->size--;
    for (size_t i = 0; i < options->excluded_count; i++) {
        if (fnmatch(options->excluded[i], (const char *)path->data, 0) == 0) {
            return false;
        }
    }
    return true;
}

bool show_source(const struct profcheck_lcov_options *options, struct bytes path,
                 struct writer *shown)
{
    shown->size = 0;
    write_bytes(shown, path);
    if (!is_kept(options, shown)) {
        return false;
    }
    shown->size = 0;
    write_remapped(options, path, shown);
    return is_kept(options, shown);
}
