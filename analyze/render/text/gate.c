#include "render/text/gate.h"

#include "base/units.h"
#include "render/json/leaks.h"
#include "render/text/leaks.h"
#include "render/text/lines.h"
#include "render/text/report.h"
#include "render/text/verdict.h"

static void add_excesses(struct ga_page *page, const struct ga_gate *gate) {
    ga_page_styled(page, GA_STYLE_ALERT, "FAILED");
    ga_page_line(page, ": more than %s is held.", ga_units_size(gate->max_bytes).text);
    for (size_t i = 0; i < gate->leaks.holders.count; i++) {
        const struct ga_judged_holder *holder = &gate->leaks.holders.items[i];
        if (!ga_gate_is_overgrown(gate, holder))
            continue;
        ga_page_gap(page);
        ga_render_judged_name(page, &gate->leaks, holder);
        ga_page_add(page, " ");
        ga_render_course(page, holder);
        ga_page_end_line(page);
        ga_render_lines(page, ga_judged_lines(holder), false, false);
        if (holder->advice != NULL)
            ga_page_wrap(page, 3, "%s", holder->advice);
        ga_page_add(page, "   See: ");
        ga_page_command(page, "leaks", holder->process->process->list.path, NULL);
    }
    for (size_t i = 0; i < gate->excesses.count; i++) {
        const struct ga_excess *excess = &gate->excesses.items[i];
        ga_page_gap(page);
        ga_render_headline(page, excess->finding, excess->is_retainer, 0);
        ga_page_line(page, "%s", excess->is_retainer ? " of a heap that grew" : "");
        ga_render_places(page, excess->finding, false);
        ga_render_methods(page, excess->finding, 2);
        if (excess->finding->advice != NULL)
            ga_page_wrap(page, 3, "%s", excess->finding->advice);
        ga_page_add(page, "   See: ");
        ga_page_command(page, "report", excess->report->path, NULL);
    }
}

void ga_render_gate(struct ga_page *page, const struct ga_gate *gate) {
    if (gate->max_bytes == GA_UNKNOWN) {
        ga_render_leaks_briefly(page, &gate->leaks);
        return;
    }
    if (gate->result == GA_GATE_FAILED)
        add_excesses(page, gate);
    if (gate->result != GA_GATE_PASSED)
        return;
    ga_page_styled(page, GA_STYLE_STRONG, "Passed");
    if (gate->set.reports.count == 0 && ga_leaks_has_censuses(&gate->leaks)) {
        ga_page_line(page, ": no holder kept growing by more than %s.",
                     ga_units_size(gate->max_bytes).text);
        return;
    }
    if (gate->set.reports.count == 0) {
        ga_page_add(page, ": nothing triggered in ");
        ga_page_count(page, gate->quiet_collections, "collection");
        ga_page_line(page, ".");
        return;
    }
    ga_page_add(page, ": the largest finding in ");
    ga_page_count(page, gate->set.reports.count, "dump");
    ga_page_line(page, " is %s, and the limit is %s.", ga_units_size(gate->largest_bytes).text,
                 ga_units_size(gate->max_bytes).text);
}

void ga_render_gate_json(struct ga_json *json, const struct ga_gate *gate) {
    ga_json_start(json);
    ga_json_bool(json, "passed", gate->result == GA_GATE_PASSED);
    bool has_verdict = gate->max_bytes == GA_UNKNOWN || ga_leaks_has_censuses(&gate->leaks);
    ga_render_verdict_json(json, has_verdict ? &gate->leaks : NULL);
    ga_json_number(json, "max_bytes", gate->max_bytes);
    ga_json_number(json, "largest_bytes", gate->largest_bytes);
    ga_json_number(json, "dumps", gate->set.reports.count);
    for (int retainers = 0; retainers <= 1; retainers++) {
        ga_json_open(json, retainers ? "retainers" : "findings", '[');
        for (size_t i = 0; i < gate->excesses.count; i++) {
            const struct ga_excess *excess = &gate->excesses.items[i];
            if (excess->is_retainer != retainers)
                continue;
            ga_json_open(json, NULL, '{');
            ga_json_string(json, "largest_in", excess->report->path);
            ga_render_finding_json(json, excess->finding);
            ga_json_close(json, '}');
        }
        ga_json_close(json, ']');
    }
    ga_render_unreadable_json(json, gate->set.unreadable.items, gate->set.unreadable.count);
    ga_json_close(json, '}');
}
