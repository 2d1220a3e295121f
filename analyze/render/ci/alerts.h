/* Each reason for which `check` fails, in the shape that tools for CI take. */
#ifndef GA_RENDER_CI_ALERTS_H
#define GA_RENDER_CI_ALERTS_H

#include "render/text/page.h"
#include "verdict/gate.h"

enum ga_alert_kind {
    GA_ALERT_LEAK,
    GA_ALERT_OVER_LIMIT,
    GA_ALERT_KIND_COUNT
};

struct ga_alert {
    enum ga_alert_kind kind;
    const char *holder; /* the first of a joint finding */
    const char *fingerprint;
    const char *capture; /* the path of the file that shows it */
    struct ga_page message;
    struct ga_lines lines;
    const char *file; /* of the line that most likely adds, or of a declaration; or NULL */
    uint32_t line;
};

typedef GA_ARRAY(struct ga_alert) ga_alert_list;

/* They point into the gate. False when memory runs out. */
bool ga_alerts_list(const struct ga_gate *gate, ga_alert_list *alerts);
void ga_alerts_free(ga_alert_list *alerts);

/* A source file's path without the repository's `root`, or without the "/_/" that stands for that
 * in a deterministic build. Any other is left as it is. */
const char *ga_alert_path(const char *path, const char *root);

#endif
