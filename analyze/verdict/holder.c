#include "verdict/holder.h"

#include "rules/evidence.h"

#include <string.h>

#define LEAST_LISTED_BYTES 250000
#define CONFIRMATIONS 2

/* An interval is idle if it allocates more slowly than both of these. */
#define IDLE_BYTES_PER_US 0.1
#define IDLE_SHARE_OF_MEAN 0.05

#define LEAST_CHURN_BYTES 256000
#define LEAST_CHURNS 2
#define START_UP_SHARE 0.1

#define GENERAL_ADVICE                                                                             \
    "More and more is kept here. Let go of each object when it is done with, or set a limit."

enum ga_holder_verdict ga_verdict_of_course(enum ga_course course) {
    if (course == GA_COURSE_STEADY)
        return GA_HOLDER_LEAK;
    return course == GA_COURSE_TOO_FEW || course == GA_COURSE_RECENT ? GA_HOLDER_UNDECIDED
                                                                     : GA_HOLDER_BOUNDED;
}

static double allocated(const struct ga_census_list *list, size_t census) {
    return (double)list->censuses.items[census].figures.usage.allocated_bytes;
}

struct ga_point ga_verdict_point(const struct ga_census_list *list, size_t census, uint64_t bytes,
                                 uint64_t spare_bytes) {
    uint64_t time_us = ga_census_time(list, census);
    uint64_t work = list->censuses.items[census].figures.usage.allocated_bytes;
    return (struct ga_point){time_us, work == GA_UNKNOWN ? time_us : work, bytes,
                             bytes - spare_bytes};
}

/* Takes the idle intervals out of a series, and returns how many points are left. `origins` gets
 * the census of each. */
static size_t drop_idle_time(const struct ga_census_list *list, struct ga_point *points,
                             size_t *origins) {
    size_t last = list->censuses.count - 1;
    if (list->censuses.items[last].figures.usage.allocated_bytes == GA_UNKNOWN)
        return last + 1;
    double idle_rate =
        IDLE_SHARE_OF_MEAN * allocated(list, last) / ((double)ga_census_time(list, last) + 1);
    idle_rate = idle_rate < IDLE_BYTES_PER_US ? idle_rate : IDLE_BYTES_PER_US;
    size_t kept = 1;
    origins[0] = 0;
    for (size_t i = 1; i <= last; i++) {
        uint64_t interval = ga_census_time(list, i) - ga_census_time(list, i - 1);
        if (allocated(list, i) - allocated(list, i - 1) < idle_rate * (double)interval)
            continue;
        points[kept] = points[i];
        points[kept].time_us = points[kept - 1].time_us + interval;
        origins[kept++] = i;
    }
    return kept;
}

/* Idle time is no evidence of a bound, so a holder that leaked for as long as there was work still
 * leaks, unless it has drained since. But where most of what was allocated was kept, that work was
 * the loading of data. */
static void judge_busy_time(const struct ga_census_list *list, struct ga_point *points,
                            size_t *origins, struct ga_growth *growth) {
    uint64_t last_bytes = points[list->censuses.count - 1].bytes;
    size_t count = drop_idle_time(list, points, origins);
    if (count == list->censuses.count)
        return;
    struct ga_growth busy = ga_growth_judge(points, count, ga_verdict_in_window(list));
    busy.since = origins[busy.since];
    if (busy.course == GA_COURSE_STEADY &&
        last_bytes + busy.grown_bytes / 2 > points[count - 1].bytes &&
        2 * (double)busy.grown_bytes <
            allocated(list, origins[count - 1]) - allocated(list, busy.since))
        *growth = busy;
}

/* What leaks in each test stops with the last of them, and the host then goes on a little. All of
 * them may have run within a few censuses. */
static void judge_tests(const struct ga_census_list *list, const struct ga_point *points,
                        struct ga_growth *growth) {
    const struct ga_point *last = &points[list->censuses.count - 1];
    size_t end = 0;
    while (points[end].bytes < last->bytes - last->bytes / 50)
        end++;
    struct ga_growth in_tests = ga_growth_judge(points, end + 1, 1);
    if (in_tests.course == GA_COURSE_STEADY && end - in_tests.since >= GA_GROWTH_WINDOWS &&
        last->work - points[end].work < points[end].work - points[in_tests.since].work)
        *growth = in_tests;
}

bool ga_verdict_is_confirmed(const struct ga_census_list *list, const struct ga_point *points) {
    bool is_steady = true;
    for (size_t back = 1; is_steady && back <= CONFIRMATIONS; back++)
        is_steady = ga_growth_judge(points, list->censuses.count - back, ga_verdict_in_window(list))
                        .course == GA_COURSE_STEADY;
    return is_steady;
}

static bool judge_growth(const struct ga_census_list *list, struct ga_judged_holder *holder) {
    size_t count = list->censuses.count;
    size_t in_window = ga_verdict_in_window(list);
    struct ga_point *points = calloc(count + 1, sizeof *points);
    size_t *origins = calloc(count + 1, sizeof *origins);
    bool ok = points != NULL && origins != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const struct ga_holding *holding = &holder->holdings[i];
        points[i] = ga_verdict_point(list, i, holding->bytes, holding->spare_bytes);
    }
    if (ok) {
        holder->growth = ga_growth_judge(points, count, in_window);
        holder->is_confirmed =
            holder->growth.course == GA_COURSE_STEADY && ga_verdict_is_confirmed(list, points);
        if (holder->growth.course != GA_COURSE_STEADY &&
            ga_expected_growth_is_test_host(list->command))
            judge_tests(list, points, &holder->growth);
        if (holder->growth.course != GA_COURSE_STEADY)
            judge_busy_time(list, points, origins, &holder->growth);
        if (list->lacks_times)
            holder->growth.bytes_per_hour = GA_UNKNOWN;
    }
    free(points);
    free(origins);
    return ok;
}

static bool is_start_up(const struct ga_census_list *list, size_t census) {
    return (double)ga_census_time(list, census) <
           START_UP_SHARE * (double)ga_census_time(list, list->censuses.count - 1);
}

/* What a collection promoted for a holder, beyond what the holder grew by, has taken the place of
 * something that died. It counts if it is most of what the holder has. */
static uint64_t replaced_bytes(const struct ga_holding *holdings, size_t census) {
    const struct ga_holding *now = &holdings[census];
    uint64_t before = holdings[census - 1].bytes;
    uint64_t growth = now->bytes > before ? now->bytes - before : 0;
    uint64_t replaced = now->promoted_bytes > growth ? now->promoted_bytes - growth : 0;
    return replaced >= LEAST_CHURN_BYTES && replaced >= now->bytes / 2 ? replaced : 0;
}

/* Returns the census that shows it best, or 0 if it is no churn. */
static size_t measure_churn(const struct ga_census_list *list, const struct ga_holding *holdings,
                            struct ga_churn *churn) {
    size_t best = 0;
    double own_pause_us = 0;
    double all_pauses_us = 0;
    for (size_t i = 1; i < list->censuses.count; i++) {
        const struct ga_census_figures *figures = &list->censuses.items[i].figures;
        bool is_timed = figures->pause_us != GA_UNKNOWN && figures->promoted_bytes != GA_UNKNOWN;
        all_pauses_us += is_timed ? (double)figures->pause_us : 0;
        uint64_t replaced = replaced_bytes(holdings, i);
        if (replaced == 0 || is_start_up(list, i))
            continue;
        best = best == 0 || replaced > replaced_bytes(holdings, best) ? i : best;
        churn->censuses++;
        churn->bytes += replaced;
        if (is_timed && figures->promoted_bytes >= replaced)
            own_pause_us +=
                (double)figures->pause_us * (double)replaced / (double)figures->promoted_bytes;
    }
    if (churn->censuses < LEAST_CHURNS)
        return 0;
    churn->bytes /= churn->censuses;
    churn->pause_us =
        own_pause_us > 0 ? (uint64_t)(own_pause_us / (double)churn->censuses) : GA_UNKNOWN;
    churn->pause_share = own_pause_us / (all_pauses_us + 1);
    return best;
}

/* Requests in flight are promoted too, but there is nothing to change about those: the framework
 * has their holders, or a stack does. */
static bool can_stop_churn(const struct ga_chain_node *start) {
    if (start->pattern == NULL || start->flags & GA_NODE_ON_STACK)
        return false;
    return ga_pattern_is_needless(start->pattern) &&
           (start->flags & GA_NODE_USERS_HOLDER || strcmp(start->pattern, "pooled-array") == 0);
}

/* In a test host, what has none of the user's code in it is the host's own. */
static enum ga_expected_growth expected_of(const struct ga_census_list *list,
                                           const struct ga_chain_node *start) {
    if (start->flags & GA_NODE_USERS_HOLDER)
        return GA_EXPECTED_NONE;
    enum ga_expected_growth kind = ga_expected_growth_of(start->holder);
    return kind == GA_EXPECTED_NONE && ga_expected_growth_is_test_host(list->command) &&
                   ga_chain_node_headline(start) == start->holder
               ? GA_EXPECTED_TEST_RUNNER
               : kind;
}

/* The last census that has the holder at half of its peak or more. */
static size_t last_telling_census(const struct ga_census_list *list,
                                  const struct ga_judged_holder *holder) {
    size_t at = list->censuses.count - 1;
    while (holder->holdings[at].bytes < holder->peak_bytes / 2)
        at--;
    return at;
}

static bool adopt(struct ga_holder_description *description, struct ga_names *names,
                  struct ga_judged_holder *holder) {
    const struct ga_chain_node *start = description->start;
    enum ga_finding_kind kind = start->flags & GA_NODE_GARBAGE     ? GA_FINDING_DEAD_HOLDER
                                : start->flags & GA_NODE_FINALIZER ? GA_FINDING_FINALIZER
                                                                   : GA_FINDING_HELD;
    holder->name = ga_chain_node_headline(start);
    holder->fingerprint = ga_finding_fingerprint(names, kind, &holder->name, 1);
    holder->chain = description->chain;
    holder->telling_type = description->telling_type;
    holder->pattern = start->pattern;
    holder->advice = start->advice;
    /* A field that is given a longer list each time is not the place to clear. */
    bool lacks_advice = start->pattern == NULL || strcmp(start->pattern, "old-to-young-field") == 0;
    if (holder->verdict <= GA_HOLDER_UNDECIDED && lacks_advice &&
        start->flags & (GA_NODE_USERS_HOLDER | GA_NODE_ON_STACK)) {
        holder->pattern = "growing-collection";
        holder->advice = GENERAL_ADVICE;
    }
    return holder->fingerprint != NULL;
}

/* One field of two objects may leak in one, and swing or be bounded in the other, which would hide
 * the leak or be blamed for it. The holder is then only the places that leak. */
static bool leave_out_healthy_places(const struct ga_census_list *list,
                                     struct ga_holder_series *series) {
    size_t leaking = 0;
    for (size_t i = 0; i < series->places.count; i++) {
        struct ga_holder_place *place = &series->places.items[i];
        struct ga_judged_holder part = {.holdings = place->holdings};
        if (!judge_growth(list, &part))
            return false;
        leaking += part.growth.course == GA_COURSE_STEADY;
        place->is_left_out =
            part.growth.course == GA_COURSE_FLAT || part.growth.course == GA_COURSE_VARIES;
    }
    return ga_holder_series_narrow(series, leaking > 0, list->censuses.count);
}

bool ga_verdict_on_holder(const struct ga_census_list *list, struct ga_holder_series *series,
                          struct ga_names *names, struct ga_judged_holder *holder) {
    if (!leave_out_healthy_places(list, series))
        return false;
    holder->holdings = series->narrowed ? series->narrowed : series->holdings;
    bool is_listed = series->is_garbage;
    for (size_t i = 0; i < list->censuses.count; i++) {
        holder->bytes = holder->holdings[i].bytes;
        holder->peak_bytes =
            holder->bytes > holder->peak_bytes ? holder->bytes : holder->peak_bytes;
        is_listed |= holder->bytes >= LEAST_LISTED_BYTES && !is_start_up(list, i);
    }
    if (!is_listed)
        return true;
    if (!judge_growth(list, holder))
        return false;
    holder->verdict = ga_verdict_of_course(holder->growth.course);

    struct ga_holder_description description = {0};
    size_t at = holder->verdict == GA_HOLDER_BOUNDED
                    ? measure_churn(list, holder->holdings, &holder->churn)
                    : 0;
    if (at > 0) {
        if (!ga_holder_series_describe(list, series, at, at, &description))
            return false;
        if (can_stop_churn(description.start)) {
            holder->verdict = GA_HOLDER_CHURN;
            return adopt(&description, names, holder);
        }
        ga_array_free(&description.chain);
    }
    if (series->is_garbage)
        return true;

    at = last_telling_census(list, holder);
    size_t since = holder->growth.grown_bytes > 0 ? holder->growth.since : at;
    if (!ga_holder_series_describe(list, series, since, at, &description))
        return false;
    holder->is_in_leak_dump =
        list->leak_collection > list->censuses.items[since].figures.collection;
    if (holder->growth.grown_bytes > 0)
        holder->expected = expected_of(list, description.start);
    if (holder->expected != GA_EXPECTED_NONE)
        holder->verdict = GA_HOLDER_BOUNDED;
    return adopt(&description, names, holder);
}
