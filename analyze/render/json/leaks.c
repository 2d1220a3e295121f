#include "render/json/leaks.h"

#include "render/json/memory.h"
#include "render/text/chain.h"
#include "render/text/lines.h"
#include "render/text/report.h"
#include "render/text/values.h"
#include "render/text/verdict.h"

static void add_line(struct ga_json *json, const char *key, struct ga_page *line) {
    ga_json_string(json, key, ga_text_string(&line->text));
    json->text.failed |= line->text.failed;
    ga_page_free(line);
}

static void add_holder(struct ga_json *json, const struct ga_judged_holder *holder) {
    const struct ga_census_list *list = &holder->process->process->list;
    struct ga_page line = {0};
    ga_json_open(json, NULL, '{');
    ga_json_string(json, "holder", holder->name);
    ga_json_number(json, "pid", list->pid);
    ga_json_string(json, "verdict", ga_holder_verdict_name(holder->verdict));
    ga_render_course(&line, holder);
    add_line(json, "reason", &line);
    ga_json_bool(json, "accepted", holder->is_accepted);
    ga_json_string(json, "fingerprint", holder->fingerprint);
    ga_json_number(json, "bytes", holder->bytes);
    ga_json_number(json, "grown_bytes", holder->growth.grown_bytes);
    ga_json_number(json, "bytes_per_hour", holder->growth.bytes_per_hour);
    ga_json_open(json, "series", '[');
    for (size_t i = 0; i < list->censuses.count; i++) {
        ga_json_open_line(json, NULL, '{');
        ga_json_number(json, "collection", list->censuses.items[i].figures.collection);
        ga_json_milliseconds(json, "time_ms", ga_census_time(list, i));
        ga_json_number(json, "objects", holder->holdings[i].objects);
        ga_json_number(json, "bytes", holder->holdings[i].bytes);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
    ga_render_chain_json(json, &holder->chain);
    ga_json_string(json, "pattern", holder->pattern);
    ga_json_string(json, "advice", holder->advice);
    ga_render_lines_json(json, ga_judged_lines(holder));
    ga_render_examples_json(json, &holder->examples);
    ga_json_close(json, '}');
}

static void add_part(struct ga_json *json, const struct ga_leaks *leaks,
                     const struct ga_process_verdict *process, enum ga_part_kind kind) {
    const struct ga_part *part = &process->parts[kind];
    struct ga_judged_holder leak = {0};
    for (size_t i = 0; kind != GA_PART_LIVE && i < leaks->holders.count; i++) {
        if (leaks->holders.items[i].process == process && leaks->holders.items[i].part == kind)
            leak = leaks->holders.items[i];
    }
    ga_json_open_line(json, NULL, '{');
    ga_json_string(json, "part", ga_account_item_name(GA_ACCOUNT_PART, kind));
    ga_json_number(json, "pid", process->process->list.pid);
    ga_json_string(json, "verdict", ga_holder_verdict_name(part->verdict));
    ga_json_number(json, "bytes", part->bytes);
    ga_json_number(json, "grown_bytes", part->grown_bytes);
    ga_json_string(json, "cause", leak.name);
    ga_json_string(json, "fingerprint", leak.fingerprint);
    ga_json_string(json, "advice", leak.advice);
    ga_json_close(json, '}');
}

/* All of the worst process, and those of the others that leak. */
static void add_parts(struct ga_json *json, const struct ga_leaks *leaks) {
    const struct ga_process_verdict *worst = leaks->worst;
    ga_json_open(json, "parts", '[');
    for (int kind = 0;
         worst != NULL && worst->process->list.censuses.count > 0 && kind < GA_PART_COUNT; kind++) {
        if (worst->has_parts || kind == GA_PART_LIVE || worst->parts[kind].grown_bytes > 0 ||
            (kind == GA_PART_OTHER && !worst->process->list.of_dumps))
            add_part(json, leaks, worst, kind);
    }
    for (size_t i = 0; i < leaks->holders.count; i++) {
        const struct ga_judged_holder *holder = &leaks->holders.items[i];
        if (holder->part != GA_PART_LIVE && holder->process != worst)
            add_part(json, leaks, holder->process, holder->part);
    }
    ga_json_close(json, ']');
}

static void add_verdict(struct ga_json *json, const struct ga_leaks *leaks, bool with_bounded) {
    struct ga_page line = {0};
    ga_json_string(json, "verdict", ga_run_verdict_name(leaks->verdict));
    ga_render_verdict(&line, leaks);
    add_line(json, "reason", &line);
    ga_json_open(json, "holders", '[');
    for (size_t i = 0; i < leaks->holders.count; i++) {
        const struct ga_judged_holder *holder = &leaks->holders.items[i];
        if (holder->part == GA_PART_LIVE &&
            (with_bounded || holder->verdict == GA_HOLDER_CHURN ||
             (holder->verdict != GA_HOLDER_BOUNDED && holder->growth.grown_bytes > 0)))
            add_holder(json, holder);
    }
    ga_json_close(json, ']');
    add_parts(json, leaks);
}

void ga_render_verdict_json(struct ga_json *json, const struct ga_leaks *leaks_or_null) {
    if (leaks_or_null != NULL) {
        add_verdict(json, leaks_or_null, false);
        return;
    }
    ga_json_string(json, "verdict", NULL);
    ga_json_string(json, "reason", NULL);
    ga_json_strings(json, "holders", NULL, 0);
    ga_json_strings(json, "parts", NULL, 0);
}

static void add_pauses(struct ga_json *json, const struct ga_leaks *leaks) {
    bool are_long = leaks->worst != NULL && leaks->worst->symptoms.cause_count > 0;
    ga_json_open(json, "pauses", '[');
    if (are_long)
        ga_render_causes_json(json, &leaks->worst->symptoms);
    for (size_t i = 0; !are_long && i < leaks->holders.count; i++) {
        const struct ga_judged_holder *holder = &leaks->holders.items[i];
        if (holder->verdict != GA_HOLDER_CHURN)
            continue;
        ga_json_open_line(json, NULL, '{');
        ga_json_string(json, "cause", "promotion");
        ga_json_string(json, "holder", holder->name);
        ga_json_share(json, "share", holder->churn.pause_share);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

static void add_limit(struct ga_json *json, struct ga_limit limit) {
    static const char *const kinds[] = {NULL, "cgroup", "heap"};
    ga_json_open_line(json, "limit", '{');
    ga_json_string(json, "of", kinds[limit.kind]);
    ga_json_number(json, "bytes", limit.bytes);
    ga_json_number(json, "reached_in_s", limit.reached_in_s);
    ga_json_close(json, '}');
}

static void add_processes(struct ga_json *json, const struct ga_leaks *leaks) {
    ga_json_open(json, "processes", '[');
    for (size_t i = 0; i < leaks->processes.all.count; i++) {
        const struct ga_process *process = &leaks->processes.all.items[i];
        ga_json_open_line(json, NULL, '{');
        ga_json_number(json, "pid", process->list.pid);
        ga_json_string(json, "command", process->list.command);
        ga_json_string(json, "path", process->list.path);
        ga_json_string(json, "verdict", ga_run_verdict_name(leaks->verdicts[i].verdict));
        ga_json_number(json, "censuses", process->list.censuses.count);
        ga_json_string(json, "dump", process->leak_dump);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

void ga_render_leaks_json(struct ga_json *json, const struct ga_leaks *leaks) {
    const struct ga_process_verdict *worst = leaks->worst;
    ga_json_start(json);
    add_verdict(json, leaks, true);
    ga_render_excesses_json(json, worst ? &worst->symptoms : &(struct ga_symptoms){0});
    add_pauses(json, leaks);
    add_limit(json,
              worst ? worst->limit : (struct ga_limit){GA_LIMIT_NONE, GA_UNKNOWN, GA_UNKNOWN});
    add_processes(json, leaks);
    struct ga_text notes = {0};
    ga_render_verdict_notes(&notes, leaks);
    ga_json_open(json, "warnings", '[');
    for (char *rest = notes.bytes.items; rest != NULL && *rest != '\0';)
        ga_json_string(json, NULL, strsep(&rest, "\n"));
    ga_json_close(json, ']');
    json->text.failed |= notes.failed;
    ga_text_free(&notes);
    ga_render_unreadable_json(json, leaks->processes.unreadable.items,
                              leaks->processes.unreadable.count);
    ga_json_close(json, '}');
}
