/* The text format of Prometheus. docs/fleet.md lists the series. */
#ifndef GA_RENDER_METRICS_H
#define GA_RENDER_METRICS_H

#include "base/text.h"
#include "verdict/fleet.h"

#define GA_METRICS_MEDIA_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* No two of the fleets may have the same folder. */
void ga_render_metrics(struct ga_text *out, const struct ga_fleet *fleets, size_t count);

#endif
