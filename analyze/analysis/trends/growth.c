#include "analysis/trends/growth.h"

/* The share of the time that is judged first. Shorter spans follow, for a leak that starts late. */
#define FIRST_SPAN 0.6
#define SPAN_SHRINKS 0.6

/* Of the two rises between three windows, the second is half in a straight line, and less in a
 * series that levels off. It must be this much of the floors' and of the ceilings' each, and the
 * second figure on average. With more than the third, the first rise was only noise. */
#define LEAST_SHARE 0.2
#define FAIR_SHARE 0.36
#define MOST_SHARE 0.95

/* A leak that comes in clumps is judged over more of the time, by its steps. */
#define STEPS_SPAN 0.85
#define LEAST_STEPS 3

/* A series rests while it makes no new high at this share of its usual rate. It has stopped after
 * twice its longest rest, and this share of all the work. */
#define RESTING_RATE 0.25
#define LEAST_LAST_REST 0.08

#define TINY 1e-9
#define RECENT_POINTS 3
#define LAST_MOMENTS 0.95

struct series {
    const struct ga_point *points;
    size_t count;
    size_t in_window;
    double least_rise;
};

struct range {
    double floor;
    double ceiling;
};

static double seconds_of(struct series series, size_t index) {
    return (double)series.points[index].time_us / 1e6;
}

static double work_of(struct series series, size_t index) {
    return (double)series.points[index].work;
}

/* How far the process has come, from 0 to 1: half by the clock and half by its work, as holders
 * grow by either, and the pace of the work changes. */
static double time_of(struct series series, size_t index) {
    size_t last = series.count - 1;
    return (seconds_of(series, index) / (seconds_of(series, last) + TINY) +
            work_of(series, index) / (work_of(series, last) + TINY)) /
           2;
}

static double used(struct series series, size_t index) {
    return (double)series.points[index].used_bytes;
}

static struct range range_of(struct series series, size_t from, size_t end) {
    struct range range = {from < end ? used(series, from) : 0, 0};
    for (size_t i = from; i < end; i++) {
        range.floor = used(series, i) < range.floor ? used(series, i) : range.floor;
        range.ceiling = used(series, i) > range.ceiling ? used(series, i) : range.ceiling;
    }
    return range;
}

/* The first point at or after a time, but within these bounds. */
static size_t first_from(struct series series, double time, size_t least, size_t most) {
    while (least < most && time_of(series, least) < time)
        least++;
    return least;
}

/* The share of the second of two rises, by their rates. */
static double second_share(const double levels[GA_GROWTH_WINDOWS],
                           const double times[GA_GROWTH_WINDOWS]) {
    if (levels[1] <= levels[0] || levels[2] <= levels[1])
        return 0;
    double first = (levels[1] - levels[0]) / (times[1] - times[0] + TINY);
    double second = (levels[2] - levels[1]) / (times[2] - times[1] + TINY);
    return second / (first + second);
}

/* Filling an array that is there already takes no more memory. */
static bool takes_more_memory(struct series series, size_t from) {
    return (double)series.points[series.count - 1].bytes >
           (double)series.points[from].bytes + series.least_rise / 2;
}

/* By work and not by time, as a process that idles proves nothing. */
static bool has_stopped(struct series series, size_t from) {
    size_t last = series.count - 1;
    double rate = (range_of(series, from, series.count).ceiling - used(series, from)) /
                  (work_of(series, last) - work_of(series, from) + 1);
    double longest_rest = 0;
    size_t risen = from;
    for (size_t i = from + 1; i <= last; i++) {
        if (used(series, i) - used(series, risen) <=
            RESTING_RATE * rate * (work_of(series, i) - work_of(series, risen)))
            continue;
        double rest = work_of(series, i - 1) - work_of(series, risen);
        longest_rest = rest > longest_rest ? rest : longest_rest;
        risen = i;
    }
    return work_of(series, last) - work_of(series, risen) >
           2 * longest_rest + LEAST_LAST_REST * work_of(series, last);
}

static bool rises_in_windows(struct series series, size_t from) {
    size_t count = series.count;
    double start = time_of(series, from);
    double third = (time_of(series, count - 1) - start) / GA_GROWTH_WINDOWS;
    size_t bounds[GA_GROWTH_WINDOWS + 1] = {from, 0, 0, count};
    bounds[1] =
        first_from(series, start + third, from + series.in_window, count - 2 * series.in_window);
    bounds[2] = first_from(series, start + 2 * third, bounds[1] + series.in_window,
                           count - series.in_window);
    double floors[GA_GROWTH_WINDOWS];
    double ceilings[GA_GROWTH_WINDOWS];
    double starts[GA_GROWTH_WINDOWS];
    double ends[GA_GROWTH_WINDOWS];
    for (size_t i = 0; i < GA_GROWTH_WINDOWS; i++) {
        struct range range = range_of(series, bounds[i], bounds[i + 1]);
        floors[i] = range.floor;
        ceilings[i] = range.ceiling;
        starts[i] = time_of(series, bounds[i]);
        ends[i] = time_of(series, bounds[i + 1] - 1);
    }
    double of_floors = second_share(floors, starts);
    double of_ceilings = second_share(ceilings, ends);
    double rise = floors[2] - floors[0];
    bool has_drained = used(series, count - 1) < (floors[0] + ceilings[2]) / 2;
    return of_floors >= LEAST_SHARE && of_ceilings >= LEAST_SHARE && of_ceilings <= MOST_SHARE &&
           !has_drained && of_floors + of_ceilings >= 2 * FAIR_SHARE && rise > series.least_rise &&
           floors[2] > range_of(series, 0, bounds[1]).ceiling + rise / 10 &&
           takes_more_memory(series, from > 0 ? from - 1 : 0) && !has_stopped(series, from);
}

/* It never gives much back, has risen several times and as much lately as earlier, and has not yet
 * rested much longer than it did between two of those rises. */
static bool rises_in_steps(struct series series, size_t from) {
    size_t last = series.count - 1;
    double total = used(series, last) - used(series, from);
    double level = range_of(series, 0, from + 1).ceiling;
    double longest_rest = 0;
    size_t steps = 0;
    size_t risen = from;
    for (size_t i = from + 1; i <= last; i++) {
        if (used(series, i) < level - total / 10)
            return false;
        if (used(series, i) <= level + total / 20)
            continue;
        double rest = work_of(series, i - 1) - work_of(series, risen);
        longest_rest = steps > 0 && rest > longest_rest ? rest : longest_rest;
        steps += steps == 0 || rest > 0;
        level = used(series, i);
        risen = i;
    }
    size_t middle =
        first_from(series, (time_of(series, from) + time_of(series, last)) / 2, from, last);
    return steps >= LEAST_STEPS && total > 2 * series.least_rise &&
           used(series, last) - used(series, middle) >= total / 4 &&
           work_of(series, last) - work_of(series, risen) <= 1.5 * longest_rest &&
           takes_more_memory(series, from);
}

/* The first point of the span in which the series leaks, or its count. */
static size_t find_leak(struct series series) {
    size_t shortest = series.count - GA_GROWTH_WINDOWS * series.in_window;
    double end = time_of(series, series.count - 1);
    double span = FIRST_SPAN;
    for (size_t from = 0, tried = SIZE_MAX; tried != shortest; tried = from) {
        from = span > 1e-9 ? first_from(series, end * (1 - span), from, shortest) : shortest;
        if (from != tried && rises_in_windows(series, from))
            return from;
        span *= SPAN_SHRINKS;
    }
    size_t from = first_from(series, end * (1 - STEPS_SPAN), 0, shortest);
    return rises_in_steps(series, from) ? from : series.count;
}

static double rate_of(struct series series, size_t from, size_t to) {
    return (used(series, to) - used(series, from)) /
           (time_of(series, to) - time_of(series, from) + TINY);
}

/* The last point before a run of new highs that goes on to the end, or the count. The run may be
 * shorter where nothing has been given back before. */
static size_t find_recent_rise(struct series series) {
    size_t last = series.count - 1;
    size_t from = last;
    while (from > 0 && last - from < RECENT_POINTS && used(series, from) > used(series, from - 1))
        from--;
    double rise = used(series, last) - range_of(series, 0, from + 1).ceiling;
    size_t early = first_from(series, 1 - FIRST_SPAN, 0, from);
    bool levels_off = rate_of(series, from, last) < 0.75 * rate_of(series, early, last);
    bool goes_on =
        last > 0 && used(series, last) - used(series, last - 1) >= rise / 8 && !levels_off;
    bool has_fallen = false;
    for (size_t i = 0; i < from; i++)
        has_fallen |= used(series, i) - used(series, i + 1) > rise / 4;
    return (last - from + !has_fallen >= RECENT_POINTS || from == 0) && rise > series.least_rise &&
                   goes_on && takes_more_memory(series, from)
               ? from
               : series.count;
}

/* Goes back from a span that grows for as long as the series fits such a rate, which what was
 * loaded at start-up does not. */
static struct ga_growth measure(struct series series, size_t from, enum ga_course course) {
    size_t last = series.count - 1;
    double top = range_of(series, from, series.count).ceiling;
    double rate = (top - range_of(series, from, series.count).floor) /
                  (seconds_of(series, last) - seconds_of(series, from) + TINY);
    size_t first = 0;
    while (first < from && top - used(series, first) >
                               3 * rate * (seconds_of(series, last) - seconds_of(series, first)))
        first++;
    double base = range_of(series, first, series.count).floor;
    for (size_t i = first; i < last; i++)
        first = used(series, i) <= base + (top - base) / 50 ? i : first;
    uint64_t before = series.points[first].bytes;
    uint64_t after = series.points[last].bytes;
    double hourly = rate * 3600;
    return (struct ga_growth){course, first, after > before ? after - before : 0,
                              hourly < 0x1p62 ? (uint64_t)hourly : INT64_MAX};
}

static struct ga_growth describe_bounded(struct series series) {
    size_t last = series.count - 1;
    double bytes = (double)series.points[last].bytes;
    double peak = 0;
    size_t since = 0;
    for (size_t i = 0; i <= last; i++) {
        double other = (double)series.points[i].bytes;
        peak = other > peak ? other : peak;
        since = other < bytes * 0.9 || other > bytes * 1.1 ? i + 1 : since;
    }
    bool is_flat = bytes >= peak / 2 && last - since >= series.in_window;
    return (struct ga_growth){.course = is_flat ? GA_COURSE_FLAT : GA_COURSE_VARIES,
                              .since = since};
}

/* What a process lets go of as it ends says nothing of a bound, unless it had begun to before. */
static struct series without_teardown(struct series series) {
    size_t least = GA_GROWTH_WINDOWS * series.in_window;
    double end = seconds_of(series, series.count - 1);
    for (size_t count = series.count - 1;
         count >= least && seconds_of(series, count) >= end * LAST_MOMENTS; count--) {
        /* One or two censuses may fall between the ends of its threads. */
        double left = series.count - count <= 2 ? 0.8 : 0.5;
        if (range_of(series, count, series.count).ceiling < left * used(series, count - 1) &&
            used(series, count - 1) >= 0.75 * range_of(series, 0, count).ceiling)
            return (struct series){series.points, count, series.in_window, series.least_rise};
    }
    return series;
}

struct ga_growth ga_growth_judge(const struct ga_point *points, size_t count, size_t in_window) {
    struct series whole = {points, count, in_window, GA_GROWTH_LEAST_BYTES};
    if (count == 0)
        return (struct ga_growth){.course = GA_COURSE_TOO_FEW};
    bool is_enough = count >= GA_GROWTH_WINDOWS * in_window;
    if (is_enough) {
        struct series series = without_teardown(whole);
        size_t from = find_leak(series);
        if (from < series.count)
            return measure(series, from, GA_COURSE_STEADY);
    }
    size_t from = find_recent_rise(whole);
    if (from < count)
        return measure(whole, from, is_enough ? GA_COURSE_RECENT : GA_COURSE_TOO_FEW);
    if (!is_enough)
        return (struct ga_growth){.course = GA_COURSE_TOO_FEW};
    whole.least_rise /= 20;
    return find_leak(whole) < count ? (struct ga_growth){.course = GA_COURSE_SLIGHT}
                                    : describe_bounded(whole);
}
