#include "cli/sandbox/sandbox.h"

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

bool enter_sandbox(enum sandbox_mode mode, const struct outputs *outputs)
{
    if (mode == SANDBOX_OFF || (mode != SANDBOX_REQUIRE && measures_itself())) {
        return true;
    }
    bool writes_files = false;
    for (size_t role = 0; role < OUTPUT_ROLE_COUNT; role++) {
        writes_files |= outputs->of[role].kind > STANDARD_OUTPUT;
    }

    /* In this order: each layer needs the one before it, or forbids its calls. */
    const int privileges_error = drop_privileges();
    const int writes_error = confine_writes(outputs);
    const int calls_error = filter_calls(writes_files);
    if ((privileges_error == 0 && writes_error == 0 && calls_error == 0) ||
        mode == SANDBOX_SILENT) {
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
