#include "capture/clone/headroom.h"

#include "base/array.h"
#include "base/files.h"
#include "base/numbers.h"
#include "spool/facts.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FILE_SIZE 8192
#define NO_LIMIT ((uint64_t)1 << 60)

/* One thread copies about 1 GB of pages a second. This allows for sixteen. */
#define COPIED_PER_MS 16000000
#define LONGEST_POLL_MS 50

struct hierarchy {
    const char *controller; /* as its line in /proc/self/cgroup has it */
    const char *mount;
    const char *limit;
    const char *soft_limit;      /* past which the processes are throttled, or NULL */
    const char *inherited_limit; /* in memory.stat: that of a parent, which may be out of sight */
    const char *usage;
    const char *inactive_file;
    const char *active_file;
    const char *mapped_file;
};

static const struct hierarchy hierarchies[] = {
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", NULL,
     "hierarchical_memory_limit ", "memory.usage_in_bytes", "total_inactive_file ",
     "total_active_file ", "total_mapped_file "},
    {"0::", "/sys/fs/cgroup", "memory.max", "memory.high", NULL, "memory.current", "inactive_file ",
     "active_file ", "file_mapped "},
};

static void read_file(const char *folder, const char *name, char *text) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    ga_files_read_small(path, text, FILE_SIZE);
}

/* The number after a key at the start of a line, or GA_UNKNOWN. */
static uint64_t find_number(const char *text, const char *key) {
    const char *line = text;
    while (strncmp(line, key, strlen(key)) != 0) {
        line = strchr(line, '\n');
        if (line++ == NULL)
            return GA_UNKNOWN;
    }
    char *end;
    uint64_t number = strtoull(line + strlen(key), &end, 10);
    if (end == line + strlen(key))
        return GA_UNKNOWN;
    return strncmp(end, " kB", 3) == 0 ? number * 1024 : number;
}

static uint64_t find_or_zero(const char *text, const char *key) {
    uint64_t number = find_number(text, key);
    return number == GA_UNKNOWN ? 0 : number;
}

static uint64_t read_number(const char *folder, const char *name) {
    char text[FILE_SIZE];
    read_file(folder, name, text);
    return find_number(text, "");
}

static void measure_cgroup(const struct hierarchy *hierarchy, const char *folder,
                           struct ga_headroom *least) {
    uint64_t limit = read_number(folder, hierarchy->limit);
    uint64_t other = hierarchy->soft_limit ? read_number(folder, hierarchy->soft_limit) : NO_LIMIT;
    if (limit >= NO_LIMIT && other >= NO_LIMIT && hierarchy->inherited_limit == NULL)
        return;
    char text[FILE_SIZE];
    read_file(folder, "memory.stat", text);
    if (hierarchy->inherited_limit != NULL)
        other = find_number(text, hierarchy->inherited_limit);
    limit = other < limit ? other : limit;
    if (limit >= NO_LIMIT)
        return;
    uint64_t usage = read_number(folder, hierarchy->usage);
    uint64_t cache =
        find_or_zero(text, hierarchy->inactive_file) + find_or_zero(text, hierarchy->active_file);
    uint64_t room =
        ga_excess(limit, ga_excess(usage == GA_UNKNOWN ? 0 : usage,
                                   ga_excess(cache, find_or_zero(text, hierarchy->mapped_file))));
    if (room < least->cgroup_room) {
        least->cgroup_room = room;
        least->cgroup_limit = limit;
    }
}

/* The cgroups of the process in one hierarchy, from its own upwards. In a container the path is
 * often the host's, and only the mount's own folder exists. Going up to it covers that case too. */
struct cgroups {
    char folder[PATH_MAX]; /* empty after the last */
    size_t top;
};

static void find_cgroups(struct cgroups *cgroups, const char *root, const char *controller,
                         const char *mount) {
    char text[FILE_SIZE];
    read_file(root, "proc/self/cgroup", text);
    const char *path = strstr(text, controller);
    cgroups->folder[0] = '\0';
    cgroups->top = strlen(root) + strlen(mount);
    if (path == NULL)
        return;
    path += strlen(controller);
    int length = (int)strcspn(path, "\n");
    snprintf(cgroups->folder, sizeof cgroups->folder, "%s%s%.*s", root, mount,
             length > 1 ? length : 0, path);
}

static void go_up(struct cgroups *cgroups) {
    char *slash = strrchr(cgroups->folder + cgroups->top, '/');
    *(slash ? slash : cgroups->folder) = '\0';
}

struct ga_headroom ga_headroom_measure(const char *root) {
    char text[FILE_SIZE];
    read_file(root, "proc/meminfo", text);
    struct ga_headroom headroom = {find_number(text, "MemAvailable:"), "on the machine", GA_UNKNOWN,
                                   GA_UNKNOWN};
    for (size_t i = 0; i < GA_COUNT_OF(hierarchies); i++) {
        struct cgroups cgroups;
        find_cgroups(&cgroups, root, hierarchies[i].controller, hierarchies[i].mount);
        for (; cgroups.folder[0] != '\0'; go_up(&cgroups))
            measure_cgroup(&hierarchies[i], cgroups.folder, &headroom);
    }
    if (headroom.cgroup_room < headroom.bytes) {
        headroom.bytes = headroom.cgroup_room;
        headroom.limited = "in the cgroup";
    }
    return headroom;
}

uint64_t ga_headroom_tasks(const char *root) {
    static const char *const mounts[][2] = {{":pids:", "/sys/fs/cgroup/pids"},
                                            {"0::", "/sys/fs/cgroup"}};
    uint64_t least = GA_UNKNOWN;
    for (size_t i = 0; i < GA_COUNT_OF(mounts); i++) {
        struct cgroups cgroups;
        find_cgroups(&cgroups, root, mounts[i][0], mounts[i][1]);
        for (; cgroups.folder[0] != '\0'; go_up(&cgroups)) {
            uint64_t limit = read_number(cgroups.folder, "pids.max");
            uint64_t left = limit == GA_UNKNOWN
                                ? limit
                                : ga_excess(limit, read_number(cgroups.folder, "pids.current"));
            least = left < least ? left : least;
        }
    }
    return least;
}

uint64_t ga_headroom_cores(const char *root) {
    static const char *const mounts[][4] = {
        {":cpu,cpuacct:", "/sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"},
        {"0::", "/sys/fs/cgroup", "cpu.max", "cpu.max"}};
    cpu_set_t allowed;
    uint64_t least = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    for (size_t i = 0; i < GA_COUNT_OF(mounts); i++) {
        struct cgroups cgroups;
        find_cgroups(&cgroups, root, mounts[i][0], mounts[i][1]);
        for (; cgroups.folder[0] != '\0'; go_up(&cgroups)) {
            char text[FILE_SIZE];
            read_file(cgroups.folder, mounts[i][3], text);
            /* cpu.max has the quota, and then the period. */
            uint64_t period = find_or_zero(strchr(text, ' ') ? strchr(text, ' ') : text, "");
            if (period > 0)
                least = ga_least(least, read_number(cgroups.folder, mounts[i][2]) / period);
        }
    }
    return least;
}

uint64_t ga_headroom_status(const char *root, const char *key) {
    char text[FILE_SIZE];
    read_file(root, "proc/self/status", text);
    return find_or_zero(text, key);
}

int ga_headroom_poll_ms(struct ga_headroom headroom) {
    uint64_t milliseconds = 1 + ga_excess(headroom.bytes, GA_HEADROOM_RESERVE) / COPIED_PER_MS;
    return milliseconds < LONGEST_POLL_MS ? (int)milliseconds : LONGEST_POLL_MS;
}

uint64_t ga_headroom_clone_cost(const char *root) {
    return ga_headroom_status(root, "VmPTE:") + GA_HEADROOM_RESERVE / 2;
}

bool ga_headroom_can_commit_clone(const char *root) {
    char text[FILE_SIZE];
    read_file(root, "proc/sys/vm/overcommit_memory", text);
    if (find_number(text, "") != 2)
        return true;
    uint64_t writable = ga_headroom_status(root, "VmData:");
    read_file(root, "proc/meminfo", text);
    uint64_t left =
        ga_excess(find_or_zero(text, "CommitLimit:"), find_or_zero(text, "Committed_AS:"));
    return left > writable + writable / 4 + GA_HEADROOM_RESERVE;
}
