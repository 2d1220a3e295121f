#include "render/text/verdict.h"

#include "base/units.h"
#include "render/short_name.h"

#include <inttypes.h>
#include <stdio.h>

static struct ga_figure duration(double seconds) {
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{86400, "days"}, {3600, "h"}, {60, "min"}};
    for (size_t i = 0; i < GA_COUNT_OF(units); i++) {
        if (seconds >= 2 * units[i].seconds) {
            struct ga_figure figure;
            snprintf(figure.text, sizeof figure.text, "%.20s %s",
                     ga_units_count((uint64_t)(seconds / units[i].seconds + 0.5)).text,
                     units[i].name);
            return figure;
        }
    }
    return ga_units_time((uint64_t)(seconds * 1e6));
}

static struct ga_figure time_between(const struct ga_census_list *list, size_t from, size_t to) {
    return duration((double)(ga_census_time(list, to) - ga_census_time(list, from)) / 1e6);
}

static void add_censuses(struct ga_page *page, const struct ga_census_list *list) {
    size_t count = list->censuses.count;
    ga_page_add(page, "%s %s", ga_units_count(count).text,
                list->of_dumps ? (count == 1 ? "dump" : "dumps")
                               : (count == 1 ? "census" : "censuses"));
    if (count > 1 && !list->lacks_times)
        ga_page_add(page, " in %s", duration((double)ga_census_time(list, count - 1) / 1e6).text);
}

static void add_growth(struct ga_page *page, const struct ga_judged_holder *holder) {
    const struct ga_census_list *list = &holder->process->process->list;
    if (holder->grown_count > 0)
        ga_page_add(page, "grew by %s", ga_units_count(holder->grown_count).text);
    else
        ga_page_add(page, "grew by %s", ga_units_size(holder->growth.grown_bytes).text);
    if (!list->lacks_times)
        ga_page_add(page, " in %s",
                    time_between(list, holder->growth.since, list->censuses.count - 1).text);
}

static const struct ga_judged_holder *first_with(const struct ga_leaks *leaks,
                                                 enum ga_holder_verdict verdict) {
    const struct ga_judged_holder *holder = leaks->holders.items;
    while (holder->verdict != verdict || holder->is_accepted)
        holder++;
    return holder;
}

static void add_doubt(struct ga_page *page, const struct ga_leaks *leaks) {
    static const char collect[] =
        "Watch it for longer, or with --collect, which forces collections.";
    const struct ga_process *process = leaks->worst ? leaks->worst->process : NULL;
    switch (process == NULL && leaks->doubt != GA_DOUBT_UNREADABLE ? GA_DOUBT_NO_PROCESS
                                                                   : leaks->doubt) {
    case GA_DOUBT_NONE:
    case GA_DOUBT_NO_PROCESS:
        ga_page_add(page,
                    "there is no census, history or dump here. The hook was not loaded, or the "
                    "process had no collection. %s",
                    collect);
        return;
    case GA_DOUBT_UNREADABLE:
        ga_page_add(page, "not all of the files could be read.");
        return;
    case GA_DOUBT_RECENT_GROWTH:
        ga_render_judged_name(page, leaks, first_with(leaks, GA_HOLDER_UNDECIDED));
        ga_page_add(page, " began to grow too recently to tell. %s", collect);
        return;
    default:
        break;
    }
    if (process == NULL)
        return;
    if (leaks->processes.all.count > 1)
        ga_page_add(page, "in pid %" PRIu64 ", ", process->list.pid);
    if (leaks->doubt == GA_DOUBT_FEW_COLLECTIONS && process->collections != GA_UNKNOWN) {
        ga_page_count(page, process->collections, "collection");
        ga_page_add(page, " gave too few censuses to tell. %s", collect);
    } else if (leaks->doubt == GA_DOUBT_NO_CENSUS) {
        ga_page_add(
            page,
            "no census was taken. With a threshold they are off, unless --census-cpu is set.");
    } else if (leaks->doubt == GA_DOUBT_CENSUSES_FAILED) {
        ga_page_add(page, "no census could be taken. The hook said why on the process's stderr.");
    } else if (leaks->doubt == GA_DOUBT_DIFFUSE_GROWTH) {
        ga_page_add(page,
                    "the live objects grew steadily, but in holders that are each too small to "
                    "follow. Compare two snapshots with `genaware diff`.");
    } else if (leaks->doubt == GA_DOUBT_CENSUSES_STOPPED) {
        ga_page_add(page,
                    "the censuses stopped at %s, and the process ran on until %s. Raise "
                    "--census-cpu, unless the hook gave another reason.",
                    time_between(&process->list, 0, process->list.censuses.count - 1).text,
                    duration((double)process->last_collection_us / 1e6).text);
    } else {
        ga_page_add(page, "there is too little to tell by: ");
        add_censuses(page, &process->list);
        ga_page_add(page, ". %s",
                    leaks->doubt == GA_DOUBT_FEW_DUMPS ? "It takes three dumps of one process."
                    : leaks->doubt == GA_DOUBT_FEW_CENSUSES
                        ? "Watch it for longer, or raise --census-cpu."
                        : collect);
    }
}

static void add_health(struct ga_page *page, const struct ga_leaks *leaks) {
    size_t accepted = 0;
    for (size_t i = 0; i < leaks->holders.count; i++)
        accepted += leaks->holders.items[i].is_accepted;
    ga_page_styled(page, GA_STYLE_STRONG, "No leak");
    ga_page_add(page, "%s: no %sholder kept growing over ",
                accepted > 0 ? " but what was accepted" : "", accepted > 0 ? "other " : "");
    if (leaks->processes.all.count == 1)
        add_censuses(page, &leaks->worst->process->list);
    else
        ga_page_add(page, "the censuses of %s processes",
                    ga_units_count(leaks->processes.all.count).text);
    ga_page_add(page, ".");
}

void ga_render_verdict(struct ga_page *page, const struct ga_leaks *leaks) {
    if (leaks->verdict == GA_RUN_HEALTHY) {
        add_health(page, leaks);
    } else if (leaks->verdict == GA_RUN_UNDECIDED) {
        ga_page_styled(page, GA_STYLE_WARNING, "Undecided");
        ga_page_add(page, ": ");
        add_doubt(page, leaks);
    } else {
        size_t count = ga_leaks_count(leaks, GA_HOLDER_LEAK);
        ga_page_styled(page, GA_STYLE_ALERT, "Leak");
        if (count > 1)
            ga_page_add(page, "s in %s holders. The largest", ga_units_count(count).text);
        ga_page_add(page, ": ");
        ga_render_judged_name(page, leaks, first_with(leaks, GA_HOLDER_LEAK));
        ga_page_add(page, " ");
        add_growth(page, first_with(leaks, GA_HOLDER_LEAK));
        ga_page_add(page, ", and was still growing.");
    }
}

void ga_render_watched(struct ga_page *page, const struct ga_process_verdict *verdict) {
    const struct ga_census_list *list = &verdict->process->list;
    if (list->command != NULL)
        ga_page_add(page, "%s, ", list->command);
    if (list->pid != GA_UNKNOWN)
        ga_page_add(page, "pid %" PRIu64 ", ", list->pid);
    if (list->runtime != NULL)
        ga_page_add(page, "%s, ", list->runtime);
    add_censuses(page, list);
    if (list->censuses.count > 0)
        ga_page_add(page, ", with %s of live objects at the last",
                    ga_units_size(verdict->parts[GA_PART_LIVE].bytes).text);
    ga_page_add(page, ".");
}

void ga_render_limit(struct ga_page *page, const struct ga_process_verdict *verdict) {
    const struct ga_limit *limit = &verdict->limit;
    if (verdict->verdict == GA_RUN_LEAKING && limit->reached_in_s != GA_UNKNOWN)
        ga_page_add(page, "At this rate, the %s limit of %s is reached %s after the last census.",
                    limit->kind == GA_LIMIT_HEAP ? "heap's" : "cgroup's",
                    ga_units_size(limit->bytes).text,
                    limit->reached_in_s > 0 ? duration((double)limit->reached_in_s).text
                                            : "under a second");
}

void ga_render_judged_name(struct ga_page *page, const struct ga_leaks *leaks,
                           const struct ga_judged_holder *holder) {
    ga_short_holder(page, holder->name, GA_HOLDER_COLUMNS);
    if (leaks->processes.all.count > 1)
        ga_page_add(page, " (pid %" PRIu64 ")", holder->process->process->list.pid);
}

static void add_churn(struct ga_page *page, const struct ga_churn *churn) {
    ga_page_add(page, "gets %s promoted at a time", ga_units_size(churn->bytes).text);
    if (churn->pause_us != GA_UNKNOWN)
        ga_page_add(page, ", which adds about %s to each such pause",
                    ga_units_time(churn->pause_us).text);
    ga_page_add(page, " (seen in %zu censuses)", churn->censuses);
}

void ga_render_course(struct ga_page *page, const struct ga_judged_holder *holder) {
    const struct ga_growth *growth = &holder->growth;
    const struct ga_census_list *list = &holder->process->process->list;
    if (holder->verdict == GA_HOLDER_CHURN) {
        add_churn(page, &holder->churn);
    } else if (growth->grown_bytes > 0) {
        add_growth(page, holder);
        if (holder->expected == GA_EXPECTED_TEST_RUNNER)
            ga_page_add(page, ", as the test runner's own state");
        else if (holder->expected == GA_EXPECTED_POOL)
            ga_page_add(page, ", as a pool that the runtime limits");
        else if (holder->expected == GA_EXPECTED_TRACING)
            ga_page_add(page, ", as the runtime's descriptions of its events");
        else if (growth->bytes_per_hour != GA_UNKNOWN)
            ga_page_add(page, " (%s an hour)", ga_units_size(growth->bytes_per_hour).text);
    } else if (growth->course == GA_COURSE_SLIGHT) {
        ga_page_add(page, "has %s and is rising, but by too little to count so far",
                    ga_units_size(holder->bytes).text);
    } else if (growth->course == GA_COURSE_VARIES) {
        ga_page_add(page, "comes and goes, up to %s", ga_units_size(holder->peak_bytes).text);
    } else if (growth->course != GA_COURSE_FLAT) {
        ga_page_add(page, "has %s", ga_units_size(holder->bytes).text);
    } else if (growth->since == 0 || list->lacks_times) {
        ga_page_add(page, "flat at %s", ga_units_size(holder->bytes).text);
    } else {
        ga_page_add(page, "filled to %s, flat since %s", ga_units_size(holder->bytes).text,
                    duration((double)ga_census_time(list, growth->since) / 1e6).text);
    }
}

void ga_render_verdict_notes(struct ga_text *out, const struct ga_leaks *leaks) {
    struct ga_names seen = {0};
    for (size_t i = 0; i < leaks->processes.all.count; i++) {
        const struct ga_census_list *list = &leaks->processes.all.items[i].list;
        if (list->has_told_of_leak && leaks->verdicts[i].verdict == GA_RUN_HEALTHY &&
            list->dumped_leak == NULL)
            ga_text_format(out,
                           "What was reported as a leak earlier in pid %" PRIu64
                           " has stopped growing, as a cache does once it is full.\n",
                           list->pid);
        const struct ga_part *other = &leaks->verdicts[i].parts[GA_PART_OTHER];
        for (size_t j = 0; j < list->warnings.count; j++) {
            size_t known = seen.strings.count;
            out->failed |= ga_names_add(&seen, list->warnings.items[j]) == NULL;
            if (seen.strings.count > known)
                ga_text_format(out, "%.*s\n", (int)strcspn(list->warnings.items[j], "\n"),
                               list->warnings.items[j]);
        }
        if (other->verdict == GA_HOLDER_UNDECIDED && other->grown_bytes > 0)
            ga_text_format(out,
                           "Memory outside the heap grew by %s in pid %" PRIu64
                           ", and was still growing. What it is for is not known, so it is no part "
                           "of the verdict.\n",
                           ga_units_size(other->grown_bytes).text, list->pid);
    }
    ga_names_free(&seen);
}
