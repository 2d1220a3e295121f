/* How much more memory this process and its children can use before something is killed. */
#ifndef GA_CAPTURE_CLONE_HEADROOM_H
#define GA_CAPTURE_CLONE_HEADROOM_H

#include <stdbool.h>
#include <stdint.h>

/* The clone and the converter are ended when less than this is left. */
#define GA_HEADROOM_RESERVE ((uint64_t)24 * 1000 * 1000)

struct ga_headroom {
    uint64_t bytes;        /* GA_UNKNOWN if nothing could be read */
    const char *limited;   /* by what: "in the cgroup", "on the machine" */
    uint64_t cgroup_limit; /* these two are of the cgroup with least room, or GA_UNKNOWN */
    uint64_t cgroup_room;
};

/* Nothing here allocates. `root` is put before /proc and /sys, and is "" outside tests. */

/* The least of the machine's available memory and what each cgroup above the process allows, v1 or
 * v2. Page cache that no one has mapped counts as free. */
struct ga_headroom ga_headroom_measure(const char *root);

/* How many more threads or processes the cgroups above the process allow, or GA_UNKNOWN. */
uint64_t ga_headroom_tasks(const char *root);

/* The whole cores that the process may use, by its affinity and the quotas of its cgroups. */
uint64_t ga_headroom_cores(const char *root);

/* A figure of /proc/self/status, such as "VmSize:", in bytes; 0 if it cannot be read. */
uint64_t ga_headroom_status(const char *root, const char *key);

/* How soon to measure again, so that the reserve cannot be used up in between. */
int ga_headroom_poll_ms(struct ga_headroom headroom);

/* What a clone costs at once: page tables, and the first pages that the application writes. */
uint64_t ga_headroom_clone_cost(const char *root);

/* False under strict overcommit when a second copy of the writable memory would leave the
 * application too little to commit. */
bool ga_headroom_can_commit_clone(const char *root);

#endif
