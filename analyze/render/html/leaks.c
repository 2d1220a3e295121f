#include "render/html/leaks.h"

#include "render/html/memory.h"
#include "render/text/lines.h"
#include "render/text/verdict.h"

enum {
    MOST_CHARTS = 6,
    HOLDERS_IN_A_CHART = 7
};

static void add_chart(struct ga_html *html, const struct ga_leaks *leaks,
                      const struct ga_process_verdict *verdict) {
    struct ga_json *json = &html->json;
    const struct ga_census_list *list = &verdict->process->list;
    ga_json_open(json, NULL, '{');
    ga_render_watched(&html->line, verdict);
    ga_html_line(html, "caption");
    for (int is_live = 0; is_live <= 1; is_live++) {
        ga_json_open(json, is_live ? "live" : "times", '[');
        for (size_t i = 0; i < list->censuses.count; i++)
            ga_json_number(json, NULL,
                           is_live ? list->censuses.items[i].figures.live_bytes
                                   : ga_census_time(list, i));
        ga_json_close(json, ']');
    }
    ga_json_open(json, "holders", '[');
    for (size_t i = 0, shown = 0; i < leaks->holders.count && shown < HOLDERS_IN_A_CHART; i++) {
        const struct ga_judged_holder *holder = &leaks->holders.items[i];
        if (holder->process != verdict || holder->part != GA_PART_LIVE || holder->peak_bytes == 0)
            continue;
        shown++;
        ga_json_open(json, NULL, '{');
        ga_render_judged_name(&html->line, leaks, holder);
        ga_html_line(html, "name");
        ga_json_string(json, "verdict", ga_holder_verdict_name(holder->verdict));
        ga_json_open(json, "bytes", '[');
        for (size_t census = 0; census < list->censuses.count; census++)
            ga_json_number(json, NULL, holder->holdings[census].bytes);
        ga_json_close(json, ']');
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
    ga_json_close(json, '}');
}

static void add_charts(struct ga_html *html, const struct ga_leaks *leaks) {
    size_t count = 0;
    ga_json_open(&html->json, "charts", '[');
    for (enum ga_run_verdict kind = GA_RUN_LEAKING; kind <= GA_RUN_HEALTHY; kind++) {
        for (size_t i = 0; i < leaks->processes.all.count; i++) {
            const struct ga_process_verdict *verdict = &leaks->verdicts[i];
            if (verdict->verdict == kind && verdict->process->list.censuses.count > 1 &&
                count++ < MOST_CHARTS)
                add_chart(html, leaks, verdict);
        }
    }
    ga_html_close_list(html, count < MOST_CHARTS ? count : MOST_CHARTS, count,
                       "charts of processes");
}

static void add_cards(struct ga_html *html, const struct ga_leaks *leaks) {
    size_t shown = 0;
    ga_html_open_list(html, "holders", GA_HTML_FOR_MARKS);
    for (size_t i = 0; i < leaks->holders.count && i == shown; i++) {
        const struct ga_judged_holder *holder = &leaks->holders.items[i];
        bool is_advised = holder->verdict == GA_HOLDER_LEAK || holder->verdict == GA_HOLDER_CHURN;
        ga_html_open_item(html);
        ga_render_judged_name(&html->line, leaks, holder);
        ga_page_add(&html->line, ": ");
        ga_render_course(&html->line, holder);
        ga_html_line(html, "headline");
        ga_json_string(&html->json, "verdict", ga_holder_verdict_name(holder->verdict));
        ga_html_text(html, "tag", is_advised ? holder->pattern : NULL);
        ga_json_bool(&html->json, "stands_out", is_advised);
        ga_html_text(html, "advice", is_advised ? holder->advice : NULL);
        ga_render_lines_sentence(&html->line, ga_judged_lines(holder), false, false);
        ga_html_line(html, "lines");
        ga_html_examples(html, &holder->examples);
        ga_html_chain(html, &holder->chain);
        shown += ga_html_close_item(html);
    }
    ga_html_close_list(html, shown, leaks->holders.count,
                       "holders; genaware leaks --all lists them");
}

void ga_html_add_leaks(struct ga_html *html, const struct ga_leaks *leaks_or_null) {
    const struct ga_leaks *leaks = leaks_or_null;
    if (leaks == NULL)
        return;
    ga_json_open(&html->json, "leaks", '{');
    ga_json_string(&html->json, "verdict", ga_run_verdict_name(leaks->verdict));
    ga_render_verdict(&html->line, leaks);
    ga_html_line(html, "reason");
    if (leaks->worst != NULL)
        ga_render_limit(&html->line, leaks->worst);
    ga_html_line(html, "limit");
    struct ga_text notes = {0};
    ga_render_verdict_notes(&notes, leaks);
    for (size_t i = 0; i < leaks->processes.unreadable.count && i < MOST_CHARTS; i++)
        ga_text_format(&notes, "%s\n", leaks->processes.unreadable.items[i].message);
    ga_html_lines(html, "notes", &notes);
    add_charts(html, leaks);
    add_cards(html, leaks);
    const struct ga_census_list *list = leaks->worst ? &leaks->worst->process->list : NULL;
    if (list != NULL && list->censuses.count > 0)
        ga_html_add_memory(html, &list->censuses.items[list->censuses.count - 1].accounts, NULL,
                           &leaks->worst->symptoms);
    ga_json_close(&html->json, '}');
}

void ga_render_leaks_html(struct ga_text *out, const struct ga_leaks *leaks, const char *path) {
    struct ga_html html;
    ga_html_start(&html, "leaks");
    ga_html_text(&html, "path", path);
    ga_html_add_leaks(&html, leaks);
    ga_html_finish(&html, out);
}
