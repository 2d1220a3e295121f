/* The failures of `check` as workflow commands, which GitHub Actions shows beside the source. */
#ifndef GA_RENDER_CI_ANNOTATIONS_H
#define GA_RENDER_CI_ANNOTATIONS_H

#include "render/ci/alerts.h"

/* Paths are relative to `root` where they can be. */
void ga_render_annotations(struct ga_text *out, const ga_alert_list *alerts, const char *root);

#endif
