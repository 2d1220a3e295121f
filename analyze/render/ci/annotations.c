#include "render/ci/annotations.h"

#include "format/escape.h"

/* No name can start a command of its own, as line ends are escaped for a terminal first. */
static void add_escaped(struct ga_text *out, const char *text, const char *special) {
    struct ga_text visible = {0};
    ga_escape_terminal(&visible, text);
    for (const char *at = ga_text_string(&visible); *at != '\0'; at++)
        ga_text_format(out, strchr(special, *at) != NULL ? "%%%02X" : "%c", *at);
    out->failed |= visible.failed;
    ga_text_free(&visible);
}

void ga_render_annotations(struct ga_text *out, const ga_alert_list *alerts, const char *root) {
    for (size_t i = 0; i < alerts->count; i++) {
        const struct ga_alert *alert = &alerts->items[i];
        ga_text_add(out, "::error ");
        if (alert->file != NULL) {
            ga_text_add(out, "file=");
            add_escaped(out, ga_alert_path(alert->file, root), "%:,");
            ga_text_format(out, ",line=%u,", alert->line);
        }
        ga_text_format(out, "title=%s::",
                       alert->kind == GA_ALERT_LEAK ? "Memory leak" : "Memory over the limit");
        add_escaped(out, ga_text_string(&alert->message.text), "%");
        ga_text_add(out, "\n");
    }
}
