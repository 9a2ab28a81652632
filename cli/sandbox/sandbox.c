#include "cli/sandbox/sandbox.h"

#include "cli/io/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#ifdef __linux__
#include <sys/prctl.h>

/* Defined only in a build that counts its own coverage, and writes the counts as it exits. */
extern const char gcc_counters __asm__("__gcov_master") __attribute__((weak));
extern const char clang_counters __asm__("llvm_gcov_init") __attribute__((weak));
extern const char clang_profile __asm__("__llvm_profile_runtime") __attribute__((weak));

static bool measures_itself(void)
{
    return &gcc_counters || &clang_counters || &clang_profile;
}

static int drop_privileges(void)
{
    return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 ? 0 : errno;
}
#else
static bool measures_itself(void)
{
    return false;
}

static int drop_privileges(void)
{
    return ENOSYS;
}
#endif

static void print_missing(const char *layer, int error)
{
    if (error != 0) {
        fprintf(stderr, " no %s (%s);", layer,
                error == ENOSYS ? "not in this kernel or build" : strerror(error));
    }
}

bool enter_sandbox(enum sandbox_mode mode, struct output_paths outputs)
{
    if (mode == SANDBOX_OFF || (mode == SANDBOX_AUTO && measures_itself())) {
        return true;
    }
    char room[MAX_OUTPUTS][PATH_MAX];
    struct output_paths places = {0};
    for (size_t i = 0; i < outputs.count; i++) {
        if (place_written(outputs.paths[i], room[i])) {
            places.paths[places.count++] = room[i];
        }
    }

    /* In this order: each layer needs the one before it, or forbids its calls. */
    const int privileges_error = drop_privileges();
    const int writes_error = confine_writes(places);
    const int calls_error = filter_calls(places.count > 0);
    if (privileges_error == 0 && writes_error == 0 && calls_error == 0) {
        return true;
    }
    const bool required = mode == SANDBOX_REQUIRE;
    fprintf(stderr, "profcheck: %sthe sandbox is incomplete:", required ? "" : "warning: ");
    print_missing("no_new_privs", privileges_error);
    print_missing("Landlock", writes_error);
    print_missing("seccomp filter", calls_error);
    fputs(required ? " --sandbox=auto runs without\n" : " --sandbox=off silences this\n", stderr);
    return !required;
}
