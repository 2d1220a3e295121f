#include "render/ci/alerts.h"

#include "base/units.h"
#include "render/text/finding.h"
#include "render/text/lines.h"
#include "render/text/values.h"
#include "render/text/verdict.h"

/* With the start of its message written. */
static bool add(ga_alert_list *alerts, struct ga_alert alert, bool is_joint,
                const struct ga_examples *examples, const char *advice) {
    for (size_t i = 0; i < alert.lines.count && alert.file == NULL; i++) {
        if (alert.lines.items[i].action == GA_LINE_ADDS) {
            alert.file = alert.lines.items[i].file;
            alert.line = alert.lines.items[i].line;
        }
    }
    if (alert.line == 0)
        alert.file = NULL;
    ga_page_add(&alert.message, ".%s", ga_lines_were_searched(alert.lines) ? " " : "");
    ga_render_lines_sentence(&alert.message, alert.lines, is_joint, false);
    if (examples->count > 0) {
        ga_page_add(&alert.message, " ");
        ga_render_examples_sentence(&alert.message, examples);
    }
    if (advice != NULL)
        ga_page_add(&alert.message, " %s", advice);
    if (!alert.message.text.failed && ga_array_push(alerts, alert))
        return true;
    ga_page_free(&alert.message);
    return false;
}

static bool add_holder(const struct ga_gate *gate, const struct ga_judged_holder *holder,
                       ga_alert_list *alerts) {
    struct ga_alert alert = {.kind = gate->max_bytes == GA_UNKNOWN ? GA_ALERT_LEAK
                                                                   : GA_ALERT_OVER_LIMIT,
                             .holder = holder->name,
                             .fingerprint = holder->fingerprint,
                             .capture = holder->process->process->list.path,
                             .lines = ga_judged_lines(holder)};
    ga_render_judged_name(&alert.message, &gate->leaks, holder);
    ga_page_add(&alert.message, " ");
    ga_render_course(&alert.message, holder);
    return add(alerts, alert, false, &holder->examples, holder->advice);
}

static bool add_excess(const struct ga_gate *gate, const struct ga_excess *excess,
                       ga_alert_list *alerts) {
    const struct ga_finding *finding = excess->finding;
    struct ga_alert alert = {.kind = GA_ALERT_OVER_LIMIT,
                             .holder = finding->holders.count > 0 ? finding->holders.items[0] : "",
                             .fingerprint = finding->fingerprint,
                             .capture = excess->report->path,
                             .lines = ga_finding_lines(finding)};
    if (finding->declarations.count > 0) {
        alert.file = finding->declarations.items[0].file;
        alert.line = finding->declarations.items[0].line;
    }
    ga_render_headline(&alert.message, finding, excess->is_retainer, 0);
    ga_page_add(&alert.message, ", and the limit is %s", ga_units_size(gate->max_bytes).text);
    return add(alerts, alert, finding->holders.count > 1, &finding->examples, finding->advice);
}

bool ga_alerts_list(const struct ga_gate *gate, ga_alert_list *alerts) {
    bool ok = true;
    for (size_t i = 0; ok && i < gate->leaks.holders.count; i++) {
        const struct ga_judged_holder *holder = &gate->leaks.holders.items[i];
        ok = !ga_gate_blames(gate, holder) || add_holder(gate, holder, alerts);
    }
    for (size_t i = 0; ok && i < gate->excesses.count; i++)
        ok = add_excess(gate, &gate->excesses.items[i], alerts);
    return ok;
}

void ga_alerts_free(ga_alert_list *alerts) {
    for (size_t i = 0; i < alerts->count; i++)
        ga_page_free(&alerts->items[i].message);
    ga_array_free(alerts);
}

const char *ga_alert_path(const char *path, const char *root) {
    size_t length = strlen(root) - ga_ends_with(root, "/");
    if (length > 0 && strncmp(path, root, length) == 0 && path[length] == '/')
        return path + length + 1;
    return ga_starts_with(path, "/_/") ? path + strlen("/_/") : path;
}
