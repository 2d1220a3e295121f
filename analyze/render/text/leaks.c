#include "render/text/leaks.h"

#include "base/units.h"
#include "format/escape.h"
#include "render/text/chain.h"
#include "render/text/chart.h"
#include "render/text/lines.h"
#include "render/text/symptoms.h"
#include "render/text/values.h"
#include "render/text/verdict.h"

#include <inttypes.h>

enum {
    INDENT = 3,
    CHART_WIDTH = 48,
    MOST_SHOWN = 10,
    MOST_IN_BRIEF = 3,
    MOST_CLEARED = 6,
    LARGE_BYTES = 1000000
};

struct view {
    const struct ga_leaks *leaks;
    struct ga_detail detail;
    bool is_brief;
};

/* From nothing to its peak, over time. */
static void add_chart(struct ga_page *page, const struct ga_judged_holder *holder) {
    const struct ga_census_list *list = &holder->process->process->list;
    size_t last = list->censuses.count - 1;
    ga_page_pad(page, INDENT, 0);
    for (size_t column = 0, census = 0; column < CHART_WIDTH; column++) {
        double time = (double)ga_census_time(list, last) * (double)(column + 1) / CHART_WIDTH;
        while (census < last && (double)ga_census_time(list, census + 1) <= time)
            census++;
        double share = (double)holder->holdings[census].bytes / ((double)holder->peak_bytes + 1);
        ga_page_add(page, "%s",
                    ga_chart_bar(1 + (int)(share * (GA_CHART_STEPS - 1) + 0.5), page->unicode));
    }
    ga_page_add(page, " %s in ", ga_units_size(holder->bytes).text);
    if (holder->part == GA_PART_LIVE)
        ga_page_count(page, holder->holdings[last].objects, "object");
    else
        ga_page_add(page, "%s", ga_account_item_name(GA_ACCOUNT_PART, holder->part));
    ga_page_end_line(page);
}

/* In place of the chain: the first delegate or async method below the holder. */
static void add_method(struct ga_page *page, const struct ga_judged_holder *holder) {
    const char *method = NULL;
    for (size_t i = holder->chain.count;
         i-- > 0 && !(holder->chain.items[i].flags & GA_STEP_HOLDER);)
        method = holder->chain.items[i].method != NULL ? holder->chain.items[i].method : method;
    if (method != NULL && strstr(holder->name, " -> ") == NULL)
        ga_page_line(page, "%*sMethod: %s", INDENT, "", method);
}

static void add_holder(struct ga_page *page, const struct view *view,
                       const struct ga_judged_holder *holder, size_t number) {
    const char *dump = holder->process->process->leak_dump;
    if (!view->is_brief)
        ga_page_gap(page);
    ga_page_add(page, "%zu. ", number);
    ga_render_judged_name(page, view->leaks, holder);
    ga_page_add(page, " ");
    ga_render_course(page, holder);
    ga_page_end_line(page);
    ga_render_lines(page, ga_judged_lines(holder), false, view->detail.all);
    ga_render_examples(page, &holder->examples);
    if (view->is_brief) {
        add_method(page, holder);
    } else {
        if (holder->verdict != GA_HOLDER_CHURN)
            add_chart(page, holder);
        ga_page_gap(page);
        ga_render_chain(page, &holder->chain, view->detail.full);
        ga_page_gap(page);
    }
    if (holder->advice != NULL && holder->verdict != GA_HOLDER_UNDECIDED)
        ga_page_wrap(page, INDENT, "%s", holder->advice);
    if (!view->is_brief && dump != NULL && holder->part != GA_PART_LIVE) {
        ga_page_add(page, "%*sSee more: ", INDENT, "");
        ga_page_command(page, "memory", dump, NULL);
    }
    if (!view->is_brief && dump != NULL && holder->verdict == GA_HOLDER_LEAK &&
        holder->is_in_leak_dump) {
        ga_page_add(page, "%*sSee every path: ", INDENT, "");
        ga_page_command(page, "why", dump, holder->telling_type);
        ga_page_add(page, "%*sSee inside:     ", INDENT, "");
        ga_page_command(page, "inspect", dump, holder->name);
    }
}

static bool is_listed(const struct ga_judged_holder *holder, enum ga_holder_verdict verdict) {
    return holder->verdict == verdict && !holder->is_accepted &&
           (verdict == GA_HOLDER_CHURN || holder->growth.grown_bytes > 0);
}

static void add_section(struct ga_page *page, const struct view *view,
                        enum ga_holder_verdict verdict, const char *heading) {
    size_t most = view->detail.all ? SIZE_MAX : (view->is_brief ? MOST_IN_BRIEF : MOST_SHOWN);
    size_t count = 0;
    for (size_t i = 0; i < view->leaks->holders.count; i++) {
        const struct ga_judged_holder *holder = &view->leaks->holders.items[i];
        if (!is_listed(holder, verdict))
            continue;
        if (count++ == 0)
            ga_page_heading(page, "%s", heading);
        if (count <= most)
            add_holder(page, view, holder, count);
    }
    if (count > most)
        ga_page_line(page, "And %zu more; `genaware leaks --all` lists every one.", count - most);
}

static void add_line(struct ga_page *page, const struct ga_leaks *leaks,
                     const struct ga_judged_holder *holder) {
    ga_page_pad(page, INDENT, 0);
    ga_render_judged_name(page, leaks, holder);
    ga_page_add(page, ": ");
    ga_render_course(page, holder);
    ga_page_end_line(page);
}

static void add_accepted(struct ga_page *page, const struct ga_leaks *leaks) {
    size_t count = 0;
    for (size_t i = 0; i < leaks->holders.count; i++) {
        if (leaks->holders.items[i].is_accepted && count++ == 0)
            ga_page_heading(page, "Accepted:");
        if (leaks->holders.items[i].is_accepted)
            add_line(page, leaks, &leaks->holders.items[i]);
    }
}

static void add_cleared(struct ga_page *page, const struct view *view) {
    size_t shown = 0;
    size_t hidden = 0;
    for (size_t i = 0; i < view->leaks->holders.count; i++) {
        const struct ga_judged_holder *holder = &view->leaks->holders.items[i];
        if (holder->verdict != GA_HOLDER_BOUNDED)
            continue;
        if (!view->detail.all && (shown == MOST_CLEARED || holder->peak_bytes < LARGE_BYTES)) {
            hidden++;
            continue;
        }
        if (shown++ == 0)
            ga_page_heading(page, "Large holders that do not leak:");
        add_line(page, view->leaks, holder);
    }
    if (shown > 0 && hidden > 0)
        ga_page_line(page, "%*sand %zu smaller (--all lists them)", INDENT, "", hidden);
}

static void add_symptoms(struct ga_page *page, const struct ga_leaks *leaks) {
    for (size_t i = 0, shown = 0; i < leaks->processes.all.count && shown < MOST_IN_BRIEF; i++) {
        const struct ga_symptoms *symptoms = &leaks->verdicts[i].symptoms;
        if (symptoms->excess_count + symptoms->cause_count == 0)
            continue;
        shown++;
        if (leaks->processes.all.count > 1)
            ga_page_heading(page, "In pid %" PRIu64 ":", leaks->processes.all.items[i].list.pid);
        ga_render_symptoms(page, symptoms);
    }
}

static void add_sentence(struct ga_page *page, struct ga_page *sentence) {
    if (sentence->text.bytes.count > 0)
        ga_page_wrap_page(page, sentence);
    ga_page_free(sentence);
}

static void render(struct ga_page *page, const struct view *view) {
    const struct ga_leaks *leaks = view->leaks;
    struct ga_page sentence = {.colour = page->colour};
    ga_render_verdict(&sentence, leaks);
    add_sentence(page, &sentence);
    if (leaks->worst != NULL) {
        ga_render_limit(&sentence, leaks->worst);
        add_sentence(page, &sentence);
    }
    if (leaks->worst != NULL && !view->is_brief) {
        ga_page_add(&sentence,
                    leaks->processes.all.count > 1 ? "The worst of %zu processes: " : "Process: ",
                    leaks->processes.all.count);
        ga_render_watched(&sentence, leaks->worst);
        add_sentence(page, &sentence);
    }
    struct ga_text notes = {0};
    ga_render_verdict_notes(&notes, leaks);
    for (char *rest = notes.bytes.items; rest != NULL && *rest != '\0';) {
        ga_page_styled(page, GA_STYLE_WARNING, "Warning: ");
        ga_page_wrap(page, strlen("Warning: "), "%s", strsep(&rest, "\n"));
    }
    page->text.failed |= notes.failed;
    ga_text_free(&notes);

    add_section(page, view, GA_HOLDER_LEAK, "What to fix:");
    if (leaks->verdict == GA_RUN_LEAKING && leaks->holders.items[0].part == GA_PART_LIVE) {
        ga_page_gap(page);
        ga_page_line(page, "A cache that is still far from its limit looks the same as a leak.");
    }
    add_section(page, view, GA_HOLDER_UNDECIDED, "Growing, but it is too early to tell:");
    add_section(page, view, GA_HOLDER_CHURN, "Churn, which does not grow but costs pauses:");
    add_symptoms(page, leaks);
    add_accepted(page, leaks);
    if (!view->is_brief)
        add_cleared(page, view);
    ga_page_trim(page);
}

void ga_render_leaks(struct ga_page *page, const struct ga_leaks *leaks, struct ga_detail detail) {
    render(page, &(struct view){leaks, detail, false});
}

void ga_render_leaks_briefly(struct ga_page *page, const struct ga_leaks *leaks) {
    render(page, &(struct view){.leaks = leaks, .is_brief = true});
}

static void add_csv_number(struct ga_text *out, uint64_t number) {
    if (number != GA_UNKNOWN)
        ga_text_format(out, "%" PRIu64, number);
    ga_text_add(out, ",");
}

void ga_render_leaks_csv(struct ga_text *out, const struct ga_leaks *leaks) {
    ga_text_add(out, "pid,holder,verdict,fingerprint,collection,time_ms,objects,bytes\n");
    for (size_t i = 0; i < leaks->holders.count; i++) {
        const struct ga_judged_holder *holder = &leaks->holders.items[i];
        const struct ga_census_list *list = &holder->process->process->list;
        for (size_t census = 0; census < list->censuses.count; census++) {
            uint64_t time_us = ga_census_time(list, census);
            add_csv_number(out, list->pid);
            ga_escape_csv(out, holder->name, strlen(holder->name));
            ga_text_format(out, ",%s,%s,", ga_holder_verdict_name(holder->verdict),
                           holder->fingerprint);
            add_csv_number(out, list->censuses.items[census].figures.collection);
            ga_text_format(out, "%" PRIu64 ".%03" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n",
                           time_us / 1000, time_us % 1000, holder->holdings[census].objects,
                           holder->holdings[census].bytes);
        }
    }
}
