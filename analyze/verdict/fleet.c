#include "verdict/fleet.h"

#include "base/numbers.h"
#include "query/series/watched.h"
#include "verdict/parallel.h"

#include <string.h>

/* A process stays for this long after its end, so that a kill does not hide its cause. */
#define LINGER_US 900000000
#define LEAST_PAUSE_SPAN_US 300000000
/* Within this, which of two processes was seen last is chance. */
#define JUST_SEEN_US 60000000

static bool add_problem(struct ga_fleet *fleet, const char *message) {
    const char *pooled = ga_names_add(&fleet->names, message);
    return pooled != NULL && ga_array_push(&fleet->problems, pooled);
}

static bool add_holder(const struct ga_judged_holder *judged, struct ga_fleet_process *process) {
    struct ga_names *names = &process->names;
    struct ga_fleet_holder holder = {.name = ga_names_add(names, judged->name),
                                     .fingerprint = ga_names_add(names, judged->fingerprint),
                                     .leaks = judged->verdict == GA_HOLDER_LEAK};
    size_t index = 0;
    while (index < process->holder_count &&
           process->holders[index].fingerprint != holder.fingerprint)
        index++;
    if (index == process->holder_count)
        process->holders[process->holder_count++] = holder;
    process->holders[index].bytes += judged->bytes;
    process->holders[index].bytes_per_hour += judged->growth.bytes_per_hour;
    return holder.name != NULL && holder.fingerprint != NULL;
}

static int compare_sizes(const void *left, const void *right) {
    const struct ga_judged_holder *a = left;
    const struct ga_judged_holder *b = right;
    return a->bytes != b->bytes ? GA_ORDER(b->bytes, a->bytes) : strcmp(a->name, b->name);
}

/* It reorders those that do not leak. */
static bool add_holders(struct ga_leaks *leaks, struct ga_fleet_process *process) {
    struct ga_judged_holder *all = leaks->holders.items;
    size_t leaking = ga_leaks_count(leaks, GA_HOLDER_LEAK);
    size_t others = leaks->holders.count - leaking;
    if (others > 1)
        qsort(all + leaking, others, sizeof *all, compare_sizes);
    process->skipped_leaks = ga_excess(leaking, GA_FLEET_MOST_LEAKS);
    bool ok = true;
    for (size_t i = 0; ok && i < ga_least(leaking, GA_FLEET_MOST_LEAKS); i++)
        ok = add_holder(&all[i], process);
    for (size_t i = leaking; ok && i < leaking + ga_least(others, GA_FLEET_MOST_OTHERS); i++)
        ok = all[i].bytes == 0 || add_holder(&all[i], process);
    return ok;
}

static uint64_t gain(const ga_account_list *before, const ga_account_list *now,
                     enum ga_account_kind kind, unsigned item) {
    return ga_excess(ga_accounts_value(now, kind, item), ga_accounts_value(before, kind, item));
}

/* Over several minutes, since a spike brings censuses close together. */
static uint64_t paused_us_a_second(const struct ga_census_list *list) {
    if (list->censuses.count == 0)
        return GA_UNKNOWN;
    size_t last = list->censuses.count - 1;
    const ga_account_list *now = &list->censuses.items[last].accounts;
    const ga_account_list *before = &(ga_account_list){0};
    for (size_t i = 0; ga_census_time(list, i) + LEAST_PAUSE_SPAN_US <= ga_census_time(list, last);
         i++)
        before = &list->censuses.items[i].accounts;
    uint64_t within_us = gain(before, now, GA_ACCOUNT_TIME, GA_TIME_WATCHED);
    uint64_t paused_us = ga_least(gain(before, now, GA_ACCOUNT_PAUSES, GA_ANY_ITEM), within_us);
    return within_us > 0 ? (uint64_t)(1e6 * (double)paused_us / (double)within_us) : GA_UNKNOWN;
}

/* A process that has exited in order will reach no limit. That of one that was killed stands still
 * at what it had left. */
static uint64_t time_left_us(const struct ga_process_verdict *verdict,
                             const struct ga_watched *watched) {
    uint64_t reached_in_s = verdict->limit.reached_in_s;
    if (verdict->process->has_exited || reached_in_s >= GA_UNKNOWN / 1000000)
        return GA_UNKNOWN;
    return ga_excess(reached_in_s * 1000000, ga_excess(watched->seen_us, watched->census_us));
}

static bool sum_up(struct ga_leaks *leaks, const struct ga_watched *watched,
                   struct ga_fleet_process *process) {
    const struct ga_process_verdict *verdict = leaks->worst;
    const struct ga_process *read = verdict->process;
    const struct ga_census_list *list = &read->list;
    bool has_history = read->collections != GA_UNKNOWN;
    *process = (struct ga_fleet_process){
        .verdict = verdict->verdict,
        .limit_kind = verdict->limit.kind,
        .limit_bytes = verdict->limit.bytes,
        .left_us = time_left_us(verdict, watched),
        .paused_us_a_second = paused_us_a_second(list),
        .started_us = has_history ? read->started_ms * 1000 : GA_UNKNOWN,
        .seen_us = watched->seen_us,
        .census_us = watched->census_us,
        .censuses = ga_census_taken(list),
        .skipped_censuses =
            has_history ? ga_excess(read->censuses_due, ga_census_taken(list)) : GA_UNKNOWN,
        .warnings = list->warnings.count};
    for (int part = 0; part < GA_PART_COUNT; part++) {
        bool is_measured = verdict->has_parts || (part == GA_PART_LIVE && list->censuses.count > 0);
        process->part_bytes[part] = is_measured ? verdict->parts[part].bytes : GA_UNKNOWN;
    }
    process->name = ga_names_add(&process->names, watched->name);
    process->program = list->command ? ga_names_add(&process->names, list->command) : NULL;
    return process->name != NULL && (process->program != NULL || list->command == NULL) &&
           add_holders(leaks, process);
}

struct reading {
    const struct ga_watched *watched;
    struct ga_fleet_process process;
    const char *problem; /* in the process's pool */
};

static bool read_process(size_t index, void *readings) {
    struct reading *reading = (struct reading *)readings + index;
    struct ga_leaks leaks = {0};
    bool ok = ga_processes_add(&leaks.processes, GA_SOURCE_AT(reading->watched->path)) &&
              ga_leaks_judge(&leaks, NULL);
    if (ok && leaks.processes.unreadable.count > 0) {
        reading->problem =
            ga_names_add(&reading->process.names, leaks.processes.unreadable.items[0].message);
        ok = reading->problem != NULL;
    } else if (ok && leaks.worst != NULL) {
        ok = sum_up(&leaks, reading->watched, &reading->process);
    }
    ga_leaks_free(&leaks);
    return ok;
}

static bool add_processes(struct ga_fleet *fleet, const struct ga_watched *watched, size_t count) {
    struct reading *readings = calloc(count + 1, sizeof *readings);
    if (readings == NULL)
        return false;
    for (size_t i = 0; i < count; i++)
        readings[i].watched = &watched[i];
    bool ok = ga_parallel_for(count, read_process, readings);
    for (struct reading *reading = readings; reading < readings + count; reading++) {
        if (reading->process.name != NULL && ga_array_push(&fleet->processes, reading->process))
            continue;
        fleet->skipped[GA_FLEET_UNREADABLE]++;
        ok = ok && reading->process.name == NULL &&
             (reading->problem == NULL || add_problem(fleet, reading->problem));
        ga_names_free(&reading->process.names);
    }
    free(readings);
    return ok;
}

static int compare_absences(const void *left, const void *right, void *now_us) {
    const struct ga_watched *a = left;
    const struct ga_watched *b = right;
    uint64_t lately_us = ga_excess(*(const uint64_t *)now_us, JUST_SEEN_US);
    int order = GA_ORDER(ga_excess(lately_us, a->seen_us), ga_excess(lately_us, b->seen_us));
    return order != 0 ? order : strverscmp(a->name, b->name);
}

bool ga_fleet_judge(const char *folder, uint64_t now_us, struct ga_fleet *fleet) {
    struct ga_watched_list watched = {0};
    struct ga_error error;
    fleet->folder = folder;
    fleet->is_readable = ga_watched_list_read(folder, &watched, &error);
    bool ok = fleet->is_readable || add_problem(fleet, error.text);
    if (watched.all.count > 1)
        qsort_r(watched.all.items, watched.all.count, sizeof *watched.all.items, compare_absences,
                &now_us);
    size_t recent = 0;
    while (recent < watched.all.count &&
           ga_excess(now_us, watched.all.items[recent].seen_us) <= LINGER_US)
        recent++;
    fleet->skipped[GA_FLEET_ENDED] = watched.all.count - recent;
    fleet->skipped[GA_FLEET_TOO_MANY] = ga_excess(recent, GA_FLEET_MOST_PROCESSES);
    ok = ok && add_processes(fleet, watched.all.items, ga_least(recent, GA_FLEET_MOST_PROCESSES));
    ga_watched_list_free(&watched);
    return ok;
}

void ga_fleet_free(struct ga_fleet *fleet) {
    for (size_t i = 0; i < fleet->processes.count; i++)
        ga_names_free(&fleet->processes.items[i].names);
    ga_array_free(&fleet->processes);
    ga_array_free(&fleet->problems);
    ga_names_free(&fleet->names);
}
