#include "cli/walk.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/types.h>

/* It needs the two above. */
#include <fts.h>

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void visit_entry(const FTSENT *entry, path_visitor *visit, void *state)
{
    switch (entry->fts_info) {
    case FTS_D:
    case FTS_DP:
    case FTS_DC: /* a link back to a folder that is being walked */
        break;
    case FTS_F:
    case FTS_SLNONE: /* opening it yields the reason */
        visit(entry->fts_path, NULL, state);
        break;
    case FTS_DEFAULT: /* reading a pipe or device that nobody named could block for ever */
        visit(entry->fts_path, "not a regular file", state);
        break;
    default:
        visit(entry->fts_path, strerror(entry->fts_errno), state);
        break;
    }
}

void walk(char *path, path_visitor *visit, void *state)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        visit(path, NULL, state);
        return;
    }
    char *roots[] = {path, NULL};
    FTS *tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!tree) {
        visit(path, strerror(errno), state);
        return;
    }
    for (;;) {
        errno = 0;
        const FTSENT *entry = fts_read(tree);
        if (!entry) {
            break;
        }
        visit_entry(entry, visit, state);
    }
    if (errno != 0) {
        visit(path, strerror(errno), state);
    }
    fts_close(tree);
}
