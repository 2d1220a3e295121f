/* The verdict on each process of a folder that runs, or did until lately, in a bounded number of
 * figures: what a monitoring system is told. docs/fleet.md gives the bounds. */
#ifndef GA_VERDICT_FLEET_H
#define GA_VERDICT_FLEET_H

#include "verdict/leaks.h"

#define GA_FLEET_MOST_PROCESSES 1000
#define GA_FLEET_MOST_LEAKS 10
#define GA_FLEET_MOST_OTHERS 10

struct ga_fleet_holder {
    const char *name;
    const char *fingerprint; /* no other holder of its process has it */
    bool leaks;
    uint64_t bytes;
    uint64_t bytes_per_hour;
};

/* Any number may be GA_UNKNOWN. Moments are Unix times in microseconds. */
struct ga_fleet_process {
    struct ga_names names;
    const char *name;    /* no other process of its folder has it */
    const char *program; /* NULL before its first census */
    enum ga_run_verdict verdict;

    /* The leaks that grew most, and then the largest of the others. */
    struct ga_fleet_holder holders[GA_FLEET_MOST_LEAKS + GA_FLEET_MOST_OTHERS];
    size_t holder_count;
    uint64_t skipped_leaks;

    uint64_t part_bytes[GA_PART_COUNT];
    enum ga_limit_kind limit_kind;
    uint64_t limit_bytes;
    uint64_t left_us; /* until the limit, as of when it was last seen */
    uint64_t paused_us_a_second;

    uint64_t started_us;
    uint64_t seen_us;
    uint64_t census_us;
    uint64_t censuses;
    uint64_t skipped_censuses; /* with any that are under way */
    uint64_t warnings;         /* of the last census */
};

/* Why a process is left out. */
enum ga_fleet_skip {
    GA_FLEET_ENDED,
    GA_FLEET_UNREADABLE,
    GA_FLEET_TOO_MANY,
    GA_FLEET_SKIP_COUNT
};

struct ga_fleet {
    const char *folder; /* the caller's */
    bool is_readable;
    GA_ARRAY(struct ga_fleet_process) processes;
    uint64_t skipped[GA_FLEET_SKIP_COUNT];
    ga_name_list problems; /* a message for the folder, or for each file, that is unreadable */
    struct ga_names names;
};

/* Fills an empty fleet. False only when memory runs out. */
bool ga_fleet_judge(const char *folder, uint64_t now_us, struct ga_fleet *fleet);

void ga_fleet_free(struct ga_fleet *fleet);

#endif
