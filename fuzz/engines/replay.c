/* Runs a target once on each file under the paths given. It needs no engine and no clang. */
#include "fuzz/files.h"
#include "fuzz/target.h"

#include <err.h>
#include <ftw.h>

static size_t replayed;

static int replay(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)place;
    if (kind == FTW_D) {
        return 0;
    }
    if (kind != FTW_F) {
        errx(2, "%s cannot be read", path);
    }
    const struct file file = load_file(path, 0);
    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(file.data, file.size);
    free(file.data);
    replayed++;
    return 0;
}

int main(int count, char **arguments)
{
    enum { OPEN_FOLDERS = 16 };
    for (int i = 1; i < count; i++) {
        if (nftw(arguments[i], replay, OPEN_FOLDERS, 0) != 0) {
            err(2, "%s", arguments[i]);
        }
    }
    if (replayed == 0) {
        errx(2, "no files to replay");
    }
    printf("%zu files replayed\n", replayed);
    return 0;
}
