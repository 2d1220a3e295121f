#include "verdict/leaks.h"

#include "base/numbers.h"
#include "verdict/holder.h"
#include "verdict/parallel.h"
#include "verdict/parts.h"

#include <string.h>

/* Censuses that end this long before the collections do, and before half of them, are stale. */
#define STALE_US 60000000
#define LEAST_OTHER_GROWTH 16000000
/* Assemblies and compiled code may take this much, in about this time. */
#define START_UP_BYTES 250000000
#define START_UP_US 120e6

typedef uint64_t census_measure(const struct ga_process_verdict *verdict, size_t census);

static const struct ga_census_figures *figures_of(const struct ga_process_verdict *verdict,
                                                  size_t census) {
    return &verdict->process->list.censuses.items[census].figures;
}

static uint64_t live_bytes(const struct ga_process_verdict *verdict, size_t census) {
    return figures_of(verdict, census)->live_bytes;
}

static uint64_t unlisted_bytes(const struct ga_process_verdict *verdict, size_t census) {
    uint64_t bytes = live_bytes(verdict, census);
    for (size_t i = 0; i < verdict->series.count; i++)
        bytes = ga_excess(bytes, verdict->series.items[i].holdings[census].bytes);
    return bytes;
}

/* The collector keeps memory that it once needed, so the heap's peak explains RSS. */
static uint64_t other_bytes(const struct ga_process_verdict *verdict, size_t census) {
    uint64_t peak = 0;
    for (size_t i = 0; i <= census; i++) {
        uint64_t heap = figures_of(verdict, i)->heap_bytes;
        peak += ga_excess(heap == GA_UNKNOWN ? live_bytes(verdict, i) : heap, peak);
    }
    uint64_t rss = figures_of(verdict, census)->rss_bytes;
    return rss == GA_UNKNOWN ? 0 : ga_excess(rss, peak);
}

static bool judge_part(const struct ga_process_verdict *verdict, census_measure *measure,
                       struct ga_part *part) {
    const struct ga_census_list *list = &verdict->process->list;
    struct ga_point *points = calloc(list->censuses.count + 1, sizeof *points);
    if (points == NULL)
        return false;
    for (size_t i = 0; i < list->censuses.count; i++) {
        part->bytes = measure(verdict, i);
        points[i] = ga_verdict_point(list, i, part->bytes, 0);
    }
    struct ga_growth growth =
        ga_growth_judge(points, list->censuses.count, ga_verdict_in_window(list));
    part->verdict = ga_verdict_of_course(growth.course);
    part->grown_bytes = growth.grown_bytes;
    free(points);
    return true;
}

/* Of the process as a whole, before any holder is looked at. */
static enum ga_doubt doubt_of(const struct ga_process *process) {
    const struct ga_census_list *list = &process->list;
    size_t count = list->censuses.count;
    size_t needed = GA_GROWTH_WINDOWS * ga_verdict_in_window(list);
    if (ga_verdict_has_enough(list)) {
        uint64_t last_us = ga_census_time(list, count - 1);
        bool is_stale = !list->of_dumps && process->last_collection_us > 2 * last_us + STALE_US;
        return is_stale ? GA_DOUBT_CENSUSES_STOPPED : GA_DOUBT_NONE;
    }
    if (process->censuses_due > 0 && (count == 0 || list->of_dumps))
        return GA_DOUBT_CENSUSES_FAILED;
    if (list->of_dumps && !list->of_triggers)
        return GA_DOUBT_FEW_DUMPS;
    if (process->collections == GA_UNKNOWN ? !list->of_dumps : process->collections < 2 * needed)
        return GA_DOUBT_FEW_COLLECTIONS;
    return count == 0 || list->of_dumps ? GA_DOUBT_NO_CENSUS : GA_DOUBT_FEW_CENSUSES;
}

static struct ga_limit find_limit(const struct ga_census_figures *last, double bytes_per_hour) {
    const struct ga_usage *usage = &last->usage;
    struct ga_limit limit = {GA_LIMIT_NONE, GA_UNKNOWN, GA_UNKNOWN};
    uint64_t room = usage->cgroup_room;
    if (usage->cgroup_limit != GA_UNKNOWN)
        limit = (struct ga_limit){GA_LIMIT_CGROUP, usage->cgroup_limit, GA_UNKNOWN};
    if (usage->heap_limit != GA_UNKNOWN && ga_excess(usage->heap_limit, last->live_bytes) < room) {
        limit = (struct ga_limit){GA_LIMIT_HEAP, usage->heap_limit, GA_UNKNOWN};
        room = ga_excess(usage->heap_limit, last->live_bytes);
    }
    double seconds = (double)room / (bytes_per_hour + 1) * 3600;
    if (limit.kind != GA_LIMIT_NONE && bytes_per_hour > 0 && seconds < 0x1p52)
        limit.reached_in_s = (uint64_t)seconds;
    return limit;
}

static bool add_holders(ga_judged_holder_list *holders, struct ga_process_verdict *verdict) {
    for (size_t i = 0; i < verdict->series.count; i++) {
        struct ga_judged_holder holder = {.process = verdict};
        bool ok = ga_verdict_on_holder(&verdict->process->list, &verdict->series.items[i],
                                       &verdict->names, &holder);
        if (ok && holder.name == NULL)
            continue;
        if (!ok || !ga_array_push(holders, holder)) {
            ga_array_free(&holder.chain);
            return false;
        }
    }
    return true;
}

static bool judge_process(ga_judged_holder_list *holders, struct ga_process *process,
                          const struct ga_acceptance *acceptance,
                          struct ga_process_verdict *verdict) {
    struct ga_census_list *list = &process->list;
    struct ga_part unlisted = {0};
    struct ga_part *other = &verdict->parts[GA_PART_OTHER];
    *verdict = (struct ga_process_verdict){.process = process,
                                           .doubt = doubt_of(process),
                                           .symptoms = ga_symptoms_of_process(list),
                                           .limit = {GA_LIMIT_NONE, GA_UNKNOWN, GA_UNKNOWN}};
    if (!ga_holder_series_make(list, &verdict->series) || !add_holders(holders, verdict) ||
        !judge_part(verdict, live_bytes, &verdict->parts[GA_PART_LIVE]) ||
        !judge_part(verdict, other_bytes, other) || !judge_part(verdict, unlisted_bytes, &unlisted))
        return false;
    uint64_t least_other = (double)process->last_collection_us < START_UP_US
                               ? START_UP_BYTES
                               : LEAST_OTHER_GROWTH + other->bytes / 10;
    if (other->verdict == GA_HOLDER_LEAK)
        other->verdict = other->grown_bytes < least_other ? GA_HOLDER_BOUNDED : GA_HOLDER_UNDECIDED;
    else if (ga_verdict_has_enough(list))
        other->verdict = GA_HOLDER_BOUNDED;
    if (!ga_verdict_on_parts(holders, verdict))
        return false;

    double bytes_per_hour = 0;
    bool leaks_here = false;
    bool has_growth = false;
    for (size_t i = 0; i < holders->count; i++) {
        struct ga_judged_holder *holder = &holders->items[i];
        holder->is_accepted = acceptance != NULL && holder->verdict <= GA_HOLDER_UNDECIDED &&
                              holder->growth.grown_bytes > 0 &&
                              (holder->growth.grown_bytes <= acceptance->max_growth ||
                               ga_acceptance_covers(acceptance, holder->name, holder->fingerprint));
        bool is_leak = holder->verdict == GA_HOLDER_LEAK;
        has_growth |= holder->growth.grown_bytes > 0;
        leaks_here |= is_leak && !holder->is_accepted;
        bytes_per_hour += is_leak && !list->lacks_times ? (double)holder->growth.bytes_per_hour : 0;
        if (holder->verdict == GA_HOLDER_UNDECIDED && !holder->is_accepted &&
            verdict->doubt == GA_DOUBT_NONE)
            verdict->doubt = GA_DOUBT_RECENT_GROWTH;
    }
    if (verdict->doubt == GA_DOUBT_NONE && !has_growth && unlisted.verdict == GA_HOLDER_LEAK &&
        !ga_expected_growth_is_test_host(list->command))
        verdict->doubt = GA_DOUBT_DIFFUSE_GROWTH;
    if (list->censuses.count > 0)
        verdict->limit = find_limit(figures_of(verdict, list->censuses.count - 1), bytes_per_hour);
    verdict->verdict = verdict->doubt == GA_DOUBT_NONE ? GA_RUN_HEALTHY : GA_RUN_UNDECIDED;
    if (leaks_here) {
        verdict->verdict = GA_RUN_LEAKING;
        verdict->doubt = GA_DOUBT_NONE;
    }
    return true;
}

static int compare_holders(const void *left, const void *right) {
    const struct ga_judged_holder *a = left;
    const struct ga_judged_holder *b = right;
    int order = GA_ORDER(a->verdict, b->verdict);
    if (order == 0)
        order = GA_ORDER(b->growth.grown_bytes, a->growth.grown_bytes);
    if (order == 0 && a->verdict == GA_HOLDER_CHURN)
        order = GA_ORDER(b->churn.pause_share, a->churn.pause_share);
    if (order == 0)
        order = GA_ORDER(b->peak_bytes, a->peak_bytes);
    return order != 0 ? order : strcmp(a->name, b->name);
}

/* Of two that leak, the one that reaches its limit first. */
static bool is_worse(const struct ga_process_verdict *a, const struct ga_process_verdict *b) {
    if (a->verdict != b->verdict)
        return a->verdict < b->verdict;
    if (a->limit.reached_in_s != b->limit.reached_in_s)
        return a->limit.reached_in_s < b->limit.reached_in_s;
    return a->parts[GA_PART_LIVE].bytes > b->parts[GA_PART_LIVE].bytes;
}

/* One process is judged apart from all others, so that any thread can do it. */
struct judgement {
    struct ga_process_verdict verdict;
    ga_judged_holder_list holders;
    bool is_unreadable;
};

struct judging {
    struct ga_process *processes;
    const struct ga_acceptance *acceptance;
    struct judgement *judgements;
};

/* Keeps what is shown: the figures of every census, the accounts of the last, and the series of the
 * holders that are listed. */
static void free_evidence(struct ga_census_list *list, struct judgement *judgement) {
    for (size_t i = 0; i < list->censuses.count; i++) {
        ga_array_free(&list->censuses.items[i].tree);
        if (i + 1 < list->censuses.count)
            ga_array_free(&list->censuses.items[i].accounts);
    }
    for (size_t i = 0; i < judgement->verdict.series.count; i++) {
        struct ga_holder_series *series = &judgement->verdict.series.items[i];
        bool is_listed = false;
        for (size_t j = 0; j < judgement->holders.count; j++)
            is_listed |= judgement->holders.items[j].holdings == series->holdings;
        if (!is_listed) {
            free(series->holdings);
            series->holdings = NULL;
        }
    }
}

static bool judge_one(size_t index, void *context) {
    const struct judging *judging = context;
    struct ga_process *process = &judging->processes[index];
    struct judgement *judgement = &judging->judgements[index];
    bool was_unread = process->is_unread;
    bool ok = !was_unread || ga_process_read(process);
    judgement->is_unreadable = process->problem.message != NULL;
    ok = ok &&
         (judgement->is_unreadable ||
          judge_process(&judgement->holders, process, judging->acceptance, &judgement->verdict));
    if (was_unread)
        free_evidence(&process->list, judgement);
    return ok;
}

/* Takes all that a judgement has, also when memory runs out. */
static bool gather(struct ga_leaks *leaks, size_t index, struct judgement *judgement) {
    struct ga_process_verdict *verdict = &leaks->verdicts[index];
    *verdict = judgement->verdict;
    verdict->process = &leaks->processes.all.items[index];
    if (leaks->worst == NULL || is_worse(verdict, leaks->worst))
        leaks->worst = verdict;
    bool ok = true;
    for (size_t i = 0; i < judgement->holders.count; i++) {
        struct ga_judged_holder *holder = &judgement->holders.items[i];
        holder->process = verdict;
        ok = ok && ga_array_push(&leaks->holders, *holder);
        if (!ok)
            ga_array_free(&holder->chain);
    }
    ga_array_free(&judgement->holders);
    return ok;
}

bool ga_leaks_judge(struct ga_leaks *leaks, const struct ga_acceptance *acceptance_or_null) {
    size_t count = leaks->processes.all.count;
    struct judgement *judgements = calloc(count + 1, sizeof *judgements);
    leaks->verdicts = calloc(count + 1, sizeof *leaks->verdicts);
    if (judgements == NULL || leaks->verdicts == NULL) {
        free(judgements);
        return false;
    }
    struct judging judging = {leaks->processes.all.items, acceptance_or_null, judgements};
    bool ok = ga_parallel_for(count, judge_one, &judging);
    ok = ga_processes_drop_unreadable(&leaks->processes) && ok;
    for (size_t i = 0, kept = 0; i < count; i++) {
        if (!judgements[i].is_unreadable)
            ok = gather(leaks, kept++, &judgements[i]) && ok;
    }
    free(judgements);
    ga_array_sort(&leaks->holders, compare_holders);
    leaks->verdict = leaks->worst ? leaks->worst->verdict : GA_RUN_UNDECIDED;
    leaks->doubt = leaks->worst ? leaks->worst->doubt : GA_DOUBT_NO_PROCESS;
    if (leaks->verdict != GA_RUN_LEAKING && leaks->processes.unreadable.count > 0) {
        leaks->verdict = GA_RUN_UNDECIDED;
        leaks->doubt = GA_DOUBT_UNREADABLE;
    }
    return ok;
}

size_t ga_leaks_count(const struct ga_leaks *leaks, enum ga_holder_verdict verdict) {
    size_t count = 0;
    for (size_t i = 0; i < leaks->holders.count; i++)
        count += leaks->holders.items[i].verdict == verdict && !leaks->holders.items[i].is_accepted;
    return count;
}

bool ga_leaks_has_censuses(const struct ga_leaks *leaks) {
    for (size_t i = 0; i < leaks->processes.all.count; i++) {
        const struct ga_census_list *list = &leaks->processes.all.items[i].list;
        if (list->censuses.count > 0 &&
            (!list->of_dumps || doubt_of(&leaks->processes.all.items[i]) == GA_DOUBT_NONE))
            return true;
    }
    return false;
}

void ga_leaks_settle_trend(const struct ga_leaks *leaks, struct ga_trend *trend) {
    if (leaks->verdict == GA_RUN_HEALTHY && trend->growth == GA_GROWTH_MANAGED) {
        trend->growth = GA_GROWTH_NONE;
        trend->settings.heap = GA_UNKNOWN;
    }
    if (leaks->verdict == GA_RUN_LEAKING && leaks->holders.items[0].part == GA_PART_LIVE &&
        trend->growth == GA_GROWTH_NONE && trend->heap.to != GA_UNKNOWN)
        trend->growth = GA_GROWTH_MANAGED;
}

void ga_leaks_free(struct ga_leaks *leaks) {
    for (size_t i = 0; leaks->verdicts != NULL && i < leaks->processes.all.count; i++) {
        ga_holder_series_free(&leaks->verdicts[i].series);
        ga_names_free(&leaks->verdicts[i].names);
    }
    for (size_t i = 0; i < leaks->holders.count; i++)
        ga_array_free(&leaks->holders.items[i].chain);
    free(leaks->verdicts);
    ga_array_free(&leaks->holders);
    ga_processes_free(&leaks->processes);
    *leaks = (struct ga_leaks){0};
}

const char *ga_holder_verdict_name(enum ga_holder_verdict verdict) {
    static const char *const names[] = {"leak", "undecided", "churn", "bounded"};
    return names[verdict];
}

const char *ga_run_verdict_name(enum ga_run_verdict verdict) {
    static const char *const names[] = {"leaking", "undecided", "healthy"};
    return names[verdict];
}
