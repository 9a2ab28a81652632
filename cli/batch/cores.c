#include "cli/batch/cores.h"

#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t core_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) {
        return (size_t)CPU_COUNT(&cores);
    }
#endif
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

/* The number at that place in the first line of a control group's file; 0 for "max", -1 or none. */
static uint64_t read_setting(const char *folder, const char *name, bool second)
{
    char path[2 * PATH_MAX];
    char line[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (file) {
        if (!fgets(line, sizeof line, file)) {
            line[0] = '\0';
        }
        fclose(file);
    }
    const intmax_t number = strtoimax(second ? line + strcspn(line, " ") : line, NULL, 10);
    return number > 0 ? (uint64_t)number : 0;
}

/* Lowers `cores` to the quota of a group and of each above it. A container may see its own group
 * at the mount point, under whatever name. */
static void apply_quotas(const char *root, const char *group, bool is_version_2, size_t *cores)
{
    char mount[PATH_MAX / 2];
    char folder[PATH_MAX];
    snprintf(mount, sizeof mount, "%s/sys/fs/cgroup%s", root, is_version_2 ? "" : "/cpu");
    snprintf(folder, sizeof folder, "%s%s", mount, group);
    while (strlen(folder) >= strlen(mount)) {
        const uint64_t quota =
            read_setting(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", false);
        const uint64_t period =
            quota == 0 ? 0
                       : read_setting(folder, is_version_2 ? "cpu.max" : "cpu.cfs_period_us",
                                      is_version_2);
        if (period > 0 && (quota - 1) / period < *cores) {
            *cores = (size_t)((quota - 1) / period + 1);
        }
        *strrchr(folder, '/') = '\0';
    }
}

size_t within_quota(size_t cores, const char *root)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(path, "r");
    /* Each line is ID:CONTROLLERS:GROUP. */
    for (char line[PATH_MAX / 2]; groups && fgets(line, sizeof line, groups);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (group && *controllers == '\0') {
            apply_quotas(root, group, true, &cores);
        }
        while (group && controllers) {
            if (strcmp(strsep(&controllers, ","), "cpu") == 0) {
                apply_quotas(root, group, false, &cores);
            }
        }
    }
    if (groups) {
        fclose(groups);
    }
    return cores;
}

size_t usable_cores(void)
{
    return within_quota(core_count(), "");
}
