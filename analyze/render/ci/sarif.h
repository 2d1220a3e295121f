/* The result of `check` as a log in SARIF 2.1.0. A result's location is the first line that adds,
 * or else the capture's file, and its related locations are all lines that add or remove. */
#ifndef GA_RENDER_CI_SARIF_H
#define GA_RENDER_CI_SARIF_H

#include "render/ci/alerts.h"
#include "render/json/json.h"

/* Paths are relative to `root` where they can be. */
void ga_render_sarif(struct ga_json *json, const struct ga_gate *gate, const ga_alert_list *alerts,
                     const char *root);

#endif
