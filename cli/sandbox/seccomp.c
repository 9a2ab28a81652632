/* The seccomp allow list. A refused call fails with ENOSYS, since that is the one answer on which
 * a C library that tries something new falls back. libseccomp skips the calls that an architecture
 * lacks. */
#include "cli/sandbox/sandbox.h"

#include <errno.h>

#ifdef PROFCHECK_HAS_SECCOMP
#include <asm/termbits.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* clang-format off */
static const int everyday_calls[] = {
    /* Descriptors that are open already. */
    SCMP_SYS(read), SCMP_SYS(readv), SCMP_SYS(pread64), SCMP_SYS(write), SCMP_SYS(writev),
    SCMP_SYS(lseek), SCMP_SYS(_llseek), SCMP_SYS(getdents64), SCMP_SYS(close),
    /* Looking at paths. */
    SCMP_SYS(stat), SCMP_SYS(stat64), SCMP_SYS(lstat), SCMP_SYS(lstat64), SCMP_SYS(fstat),
    SCMP_SYS(fstat64), SCMP_SYS(newfstatat), SCMP_SYS(fstatat64), SCMP_SYS(statx),
    SCMP_SYS(readlink), SCMP_SYS(readlinkat), SCMP_SYS(getcwd), SCMP_SYS(access),
    SCMP_SYS(faccessat),
#ifdef SYS_faccessat2 /* which libseccomp may be too old to name */
    SYS_faccessat2,
#endif
    /* Memory. qsort asks how much there is. */
    SCMP_SYS(brk), SCMP_SYS(mmap), SCMP_SYS(mmap2), SCMP_SYS(mremap), SCMP_SYS(munmap),
    SCMP_SYS(mprotect), SCMP_SYS(madvise), SCMP_SYS(sysinfo),
    /* Threads. */
    SCMP_SYS(futex), SCMP_SYS(futex_time64), SCMP_SYS(set_robust_list), SCMP_SYS(rseq),
    SCMP_SYS(sched_getaffinity), SCMP_SYS(gettid), SCMP_SYS(getpid), SCMP_SYS(exit),
    /* The rest. */
    SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn),
    SCMP_SYS(restart_syscall), SCMP_SYS(clock_gettime), SCMP_SYS(clock_gettime64),
    SCMP_SYS(getrandom), SCMP_SYS(exit_group),
};

static const int replacing_calls[] = {
    SCMP_SYS(umask), SCMP_SYS(fsync), SCMP_SYS(renameat), SCMP_SYS(renameat2),
    SCMP_SYS(unlink), SCMP_SYS(unlinkat),
};

/* The leak checker stops the threads from a process of its own. */
static const int sanitizer_calls[] = {
    SCMP_SYS(clone), SCMP_SYS(ptrace), SCMP_SYS(wait4), SCMP_SYS(prctl), SCMP_SYS(getppid),
    SCMP_SYS(sigaltstack), SCMP_SYS(sched_yield), SCMP_SYS(getdents), SCMP_SYS(prlimit64),
    SCMP_SYS(getrlimit), SCMP_SYS(nanosleep), SCMP_SYS(clock_nanosleep), SCMP_SYS(pipe2),
};
/* clang-format on */

/* Defined by the runtime of any sanitizer. */
extern const char sanitizer_runtime __asm__("__sanitizer_set_report_path") __attribute__((weak));

/* The first failure sticks. */
struct filter {
    scmp_filter_ctx rules;
    int error;
};

static void note(struct filter *filter, int outcome)
{
    if (filter->error == 0) {
        filter->error = -outcome;
    }
}

#define ALLOW_ALL(filter, calls) allow_all(filter, calls, sizeof(calls) / sizeof(calls)[0])

static void allow_all(struct filter *filter, const int *calls, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        note(filter, seccomp_rule_add(filter->rules, SCMP_ACT_ALLOW, calls[i], 0));
    }
}

/* Allows a call if the bits of one argument that `mask` selects have that value. */
static void allow_if(struct filter *filter, int call, unsigned argument, uint32_t mask,
                     uint32_t value)
{
    const struct scmp_arg_cmp condition = {argument, SCMP_CMP_MASKED_EQ, mask, value};
    note(filter, seccomp_rule_add_array(filter->rules, SCMP_ACT_ALLOW, call, 1, &condition));
}

static void allow_files(struct filter *filter, bool writes_files)
{
    const uint32_t forbidden = writes_files ? O_TRUNC : O_TRUNC | O_CREAT | O_WRONLY | O_RDWR;
    allow_if(filter, SCMP_SYS(open), 1, forbidden, 0);
    allow_if(filter, SCMP_SYS(openat), 2, forbidden, 0);
    if (writes_files) {
        ALLOW_ALL(filter, replacing_calls);
    }
    /* fdopendir */
    for (size_t i = 0; i < 2; i++) {
        const int call = i == 0 ? SCMP_SYS(fcntl) : SCMP_SYS(fcntl64);
        allow_if(filter, call, 1, UINT32_MAX, F_GETFL);
        allow_if(filter, call, 1, UINT32_MAX, F_SETFD);
    }
    /* isatty, in musl and in glibc */
    allow_if(filter, SCMP_SYS(ioctl), 1, UINT32_MAX, TIOCGWINSZ);
    allow_if(filter, SCMP_SYS(ioctl), 1, UINT32_MAX, TCGETS);
#ifdef TCGETS2
    allow_if(filter, SCMP_SYS(ioctl), 1, UINT32_MAX, TCGETS2);
#endif
}

static void allow_threads(struct filter *filter)
{
#ifdef __s390__
    enum { CLONE_FLAGS_ARGUMENT = 1 };
#else
    enum { CLONE_FLAGS_ARGUMENT = 0 };
#endif
    allow_if(filter, SCMP_SYS(clone), CLONE_FLAGS_ARGUMENT, CLONE_THREAD, CLONE_THREAD);
    /* clone3 stays refused, as a filter cannot see its flags. The C library then uses clone. */
    /* abort */
    allow_if(filter, SCMP_SYS(tgkill), 0, UINT32_MAX, (uint32_t)getpid());
}

int filter_calls(bool writes_files)
{
    struct filter filter = {seccomp_init(SCMP_ACT_ERRNO(ENOSYS)), 0};
    if (!filter.rules) {
        return ENOMEM;
    }
    note(&filter, seccomp_attr_set(filter.rules, SCMP_FLTATR_API_SYSRAWRC, 1));
    ALLOW_ALL(&filter, everyday_calls);
    allow_files(&filter, writes_files);
    allow_threads(&filter);
    if (&sanitizer_runtime) {
        ALLOW_ALL(&filter, sanitizer_calls);
    }
    if (filter.error == 0) {
        note(&filter, seccomp_load(filter.rules));
    }
    seccomp_release(filter.rules);
    return filter.error;
}
#else
int filter_calls(bool writes_files)
{
    (void)writes_files;
    return ENOSYS;
}
#endif
