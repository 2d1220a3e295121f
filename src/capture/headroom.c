#include "capture/headroom.h"

#include "base/files.h"
#include "spool/facts.h"

#include <limits.h>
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
    const char *soft_limit; /* past which the processes are throttled, or NULL */
    const char *usage;
    const char *inactive_file;
    const char *active_file;
    const char *mapped_file;
};

static const struct hierarchy hierarchies[] = {
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", NULL, "memory.usage_in_bytes",
     "total_inactive_file ", "total_active_file ", "total_mapped_file "},
    {"0::", "/sys/fs/cgroup", "memory.max", "memory.high", "memory.current", "inactive_file ",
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

static uint64_t less(uint64_t a, uint64_t b) {
    return a > b ? a - b : 0;
}

static void measure_cgroup(const struct hierarchy *hierarchy, const char *folder,
                           struct ga_headroom *least) {
    char text[FILE_SIZE];
    read_file(folder, hierarchy->limit, text);
    uint64_t limit = find_number(text, "");
    if (hierarchy->soft_limit != NULL) {
        read_file(folder, hierarchy->soft_limit, text);
        uint64_t soft_limit = find_number(text, "");
        limit = soft_limit < limit ? soft_limit : limit;
    }
    if (limit >= NO_LIMIT)
        return;
    read_file(folder, hierarchy->usage, text);
    uint64_t usage = find_or_zero(text, "");
    read_file(folder, "memory.stat", text);
    uint64_t cache =
        find_or_zero(text, hierarchy->inactive_file) + find_or_zero(text, hierarchy->active_file);
    uint64_t room =
        less(limit, less(usage, less(cache, find_or_zero(text, hierarchy->mapped_file))));
    if (room < least->cgroup_room) {
        least->cgroup_room = room;
        least->cgroup_limit = limit;
    }
}

/* In a container the path is often the host's, and only the mount's own folder exists. Going up to
 * it covers that case too. */
static void measure_hierarchy(const struct hierarchy *hierarchy, const char *root,
                              const char *cgroups, struct ga_headroom *least) {
    const char *path = strstr(cgroups, hierarchy->controller);
    if (path == NULL)
        return;
    path += strlen(hierarchy->controller);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s%.*s", root, hierarchy->mount, (int)strcspn(path, "\n"),
             path);
    size_t top = strlen(root) + strlen(hierarchy->mount);
    for (;;) {
        measure_cgroup(hierarchy, folder, least);
        char *slash = strrchr(folder, '/');
        if (slash == NULL || (size_t)(slash - folder) < top)
            return;
        *slash = '\0';
    }
}

struct ga_headroom ga_headroom_measure(const char *root) {
    char text[FILE_SIZE];
    read_file(root, "proc/meminfo", text);
    struct ga_headroom headroom = {find_number(text, "MemAvailable:"), "on the machine", GA_UNKNOWN,
                                   GA_UNKNOWN};
    read_file(root, "proc/self/cgroup", text);
    for (size_t i = 0; i < sizeof hierarchies / sizeof hierarchies[0]; i++)
        measure_hierarchy(&hierarchies[i], root, text, &headroom);
    if (headroom.cgroup_room < headroom.bytes) {
        headroom.bytes = headroom.cgroup_room;
        headroom.limited = "in the cgroup";
    }
    return headroom;
}

int ga_headroom_poll_ms(struct ga_headroom headroom) {
    uint64_t milliseconds = 1 + less(headroom.bytes, GA_HEADROOM_RESERVE) / COPIED_PER_MS;
    return milliseconds < LONGEST_POLL_MS ? (int)milliseconds : LONGEST_POLL_MS;
}

uint64_t ga_headroom_clone_cost(const char *root) {
    char text[FILE_SIZE];
    read_file(root, "proc/self/status", text);
    return find_or_zero(text, "VmPTE:") + GA_HEADROOM_RESERVE / 2;
}

bool ga_headroom_can_commit_clone(const char *root) {
    char text[FILE_SIZE];
    read_file(root, "proc/sys/vm/overcommit_memory", text);
    if (find_number(text, "") != 2)
        return true;
    read_file(root, "proc/self/status", text);
    uint64_t writable = find_or_zero(text, "VmData:");
    read_file(root, "proc/meminfo", text);
    uint64_t left = less(find_or_zero(text, "CommitLimit:"), find_or_zero(text, "Committed_AS:"));
    return left > writable + writable / 4 + GA_HEADROOM_RESERVE;
}
