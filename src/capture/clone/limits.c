#include "capture/clone/limits.h"

#include "base/array.h"
#include "base/files.h"
#include "base/numbers.h"
#include "base/units.h"
#include "capture/clone/headroom.h"
#include "capture/process.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Most of the address space is for the stack and the malloc arena of each thread. */
#define ADDRESS_SPACE_TAKEN 300000000
#define DATA_TAKEN 25000000
#define DESCRIPTORS_TAKEN 8
#define TASKS_TAKEN 8

static uint64_t limit_on(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

static uint64_t bytes_left(int resource, const char *key) {
    uint64_t limit = limit_on(resource);
    return limit == RLIM_INFINITY ? limit : ga_excess(limit, ga_headroom_status("", key));
}

/* Descriptors are given out from the lowest, so the free ones are found from the highest. */
static uint64_t descriptors_left(uint64_t wanted) {
    uint64_t left = 0;
    for (uint64_t fd = limit_on(RLIMIT_NOFILE); fd-- > 0 && left < wanted;)
        left += fcntl((int)fd, F_GETFD) < 0;
    return left;
}

static uint64_t count_tasks_of_user(void) {
    struct ga_pages pids = {0};
    ga_process_list("/proc", &pids);
    uint64_t count = 0;
    for (size_t i = 0; i < GA_PAGES_COUNT(&pids, pid_t); i++) {
        char path[32];
        struct stat tasks;
        snprintf(path, sizeof path, "/proc/%d/task", ((const pid_t *)pids.bytes)[i]);
        if (stat(path, &tasks) == 0 && tasks.st_uid == getuid())
            count += ga_excess(tasks.st_nlink, 2);
    }
    ga_pages_free(&pids);
    return count;
}

/* That limit is on all the tasks of the user, which need counting only if the machine has enough.
 */
static uint64_t tasks_left(uint64_t wanted) {
    char load[128];
    ga_files_read_small("/proc/loadavg", load, sizeof load);
    const char *total = strchr(load, '/');
    uint64_t limit = limit_on(RLIMIT_NPROC);
    uint64_t left = total ? ga_excess(limit, strtoull(total + 1, NULL, 10)) : 0;
    return left >= wanted ? left : ga_excess(limit, count_tasks_of_user());
}

bool ga_limits_check(enum ga_limits_margin margin, struct ga_error *error) {
    const struct {
        const char *limit;
        const char *unit; /* NULL for bytes */
        uint64_t taken;
        uint64_t left;
    } resources[] = {
        {"`ulimit -v`", NULL, ADDRESS_SPACE_TAKEN, bytes_left(RLIMIT_AS, "VmSize:")},
        {"`ulimit -d`", NULL, DATA_TAKEN, bytes_left(RLIMIT_DATA, "VmData:")},
        {"`ulimit -n`", "descriptors", DESCRIPTORS_TAKEN,
         descriptors_left((uint64_t)DESCRIPTORS_TAKEN * margin)},
        {"`ulimit -u`", "threads", TASKS_TAKEN, tasks_left((uint64_t)TASKS_TAKEN * margin)},
        {"the cgroup's pids.max", "threads", TASKS_TAKEN, ga_headroom_tasks("")},
    };
    for (size_t i = 0; i < GA_COUNT_OF(resources); i++) {
        uint64_t wanted = resources[i].taken * margin;
        uint64_t left = resources[i].left;
        if (left >= wanted)
            continue;
        if (resources[i].unit == NULL)
            return ga_fail(error, "%s leaves %s, and it takes %s to be sure of room for genaware",
                           resources[i].limit, ga_units_size(left).text,
                           ga_units_size(wanted).text);
        return ga_fail(error,
                       "%s leaves %" PRIu64 " %s, and it takes %" PRIu64
                       " to be sure of room for genaware",
                       resources[i].limit, left, resources[i].unit, wanted);
    }
    return true;
}
