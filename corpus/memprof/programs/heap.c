/* Allocates along a few paths: through an inlined function, recursively, and twice from one
 * place. With the argument "dump" it also dumps its profile midway, and with "dlopen" it then
 * loads a library. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

int __memprof_profile_dump(void); /* NOLINT(bugprone-reserved-identifier): the runtime's name */

static char *volatile kept;

static inline __attribute__((always_inline)) char *make(size_t size)
{
    return malloc(size);
}

__attribute__((noinline)) static void use(size_t size)
{
    kept = make(size);
    for (size_t i = 0; kept && i < size; i += 8) {
        kept[i] = (char)i;
    }
    free(kept);
}

/* NOLINTNEXTLINE(misc-no-recursion): frames that repeat are the point */
__attribute__((noinline)) static void descend(int depth)
{
    if (depth > 0) {
        descend(depth - 1);
    } else {
        use(24);
    }
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc + 2; i++) {
        use((size_t)i * 16);
    }
    descend(2);
    kept = calloc(1, 8); /* still live in every dump */
    if (kept) {
        kept[0] = 1;
    }
    if (argc > 1) {
        __memprof_profile_dump();
        if (strcmp(argv[1], "dlopen") == 0) {
            return dlopen("libanl.so.1", RTLD_NOW) == NULL;
        }
    }
    return 0;
}
