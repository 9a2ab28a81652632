/* A valid file costs llvm-profdata merge no more than SECURITY.md allows: 10 s and 1 GB for a file
 * of 1 MB that uses up the default --max-expansion.
 *
 * Files that large are too slow to fuzz with. So one that has a share of that size and a share of
 * that expansion is held to the sum of the two shares, on top of what the tool takes to start. */
#include "fuzz/feedback.h"
#include "fuzz/target.h"
#include "lib/api/result.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FULL_SIZE = 1 << 20, FULL_EXPANSION = 800 << 20, LARGEST_SHARE = 16 };
enum resource_of_llvm { SECONDS, MEGABYTES, RESOURCES };

struct cost {
    double of[RESOURCES];
    bool failed;
};

static const struct cost full_cost = {.of = {10, 1000}};
static const struct cost cost_of_starting = {.of = {0.1, 80}};

/* GNU time measures the memory, since a child of ours would count ours too. */
static struct cost merge(struct bytes file, bool is_sample)
{
    enum { USAGE = 3 };
    const int input = memfd_create("input", MFD_CLOEXEC);
    const int usage = memfd_create("usage", MFD_CLOEXEC);
    if (write(input, file.data, file.size) != (ssize_t)file.size) {
        err(2, "a file in memory");
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, usage, USAGE);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    char words[] = "time -q -f %M -o /dev/fd/3 llvm-profdata-22 merge /dev/stdin -o /dev/null "
                   "--sample --extbinary";
    char *command[16] = {0};
    size_t count = 0;
    for (char *rest = words; rest;) {
        command[count++] = strsep(&rest, " ");
    }
    command[is_sample ? count : count - 2] = NULL;

    pid_t process = 0;
    errno = posix_spawnp(&process, "time", &actions, NULL, command, environ);
    if (errno != 0) {
        err(2, "time");
    }
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    struct rusage used = {0};
    char kilobytes[32] = "";
    if (TEMP_FAILURE_RETRY(wait4(process, &status, 0, &used)) < 0 ||
        pread(usage, kilobytes, sizeof kilobytes - 1, 0) <= 0) {
        err(2, "what llvm-profdata-22 used");
    }
    close(input);
    close(usage);
    timeradd(&used.ru_utime, &used.ru_stime, &used.ru_utime);
    return (struct cost){{(double)used.ru_utime.tv_sec + (double)used.ru_utime.tv_usec / 1e6,
                          strtod(kilobytes, NULL) * 1024 / 1e6},
                         status != 0};
}

/* The engine is told how near the file comes to what it may cost, and so climbs. */
static const char *cost_fault(struct cost cost, double share, size_t kind)
{
    enum { STEPS = 32 };
    if (cost.failed) {
        return "llvm-profdata-22 does not merge it";
    }
    for (size_t i = 0; i < RESOURCES; i++) {
        const double allowed = cost_of_starting.of[i] + share * full_cost.of[i];
        if (cost.of[i] > allowed) {
            return faultf("LLVM takes %.2f %s, where %.2f are allowed", cost.of[i],
                          i == SECONDS ? "s" : "MB", allowed);
        }
        feed_back((kind * RESOURCES + i) * STEPS + (size_t)(cost.of[i] / allowed * (STEPS - 1)), 1);
    }
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.llvm = 22;
    options.hash_seed = 1;
    options.max_expansion = FULL_EXPANSION / LARGEST_SHARE;
    profcheck_result *result = profcheck_check(data, size, &options);
    if (!is_valid(&result->checked) || !voter_of(&result->checked, MERGED_BY_LLVM).family ||
        strcmp(profcheck_format(result), "memprof-raw") == 0) {
        profcheck_free(result);
        return UNWANTED;
    }
    const double share =
        (double)size / (double)FULL_SIZE +
        (double)result->checked.check.budget.spent[RESOURCE_EXPANSION] / (double)FULL_EXPANSION;
    const bool is_sample = strcmp(result->checked.family->name, "sample") == 0;
    size_t kind = 0;
    while (strcmp(profcheck_format_at(kind), profcheck_format(result)) != 0) {
        kind++;
    }
    profcheck_free(result);

    /* A busy machine can make one run slow. */
    const struct bytes file = {data, size};
    count_comparison("what a file costs LLVM");
    if (cost_fault(merge(file, is_sample), share, kind)) {
        require(cost_fault(merge(file, is_sample), share, kind));
    }
    return 0;
}
