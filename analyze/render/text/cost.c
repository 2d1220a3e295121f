#include "render/text/cost.h"

#include "base/units.h"

static double pause_share(const struct ga_cost *cost) {
    return cost->wall_us > 0 ? (double)cost->paused_us / (double)cost->wall_us : 0;
}

void ga_render_cost(struct ga_text *out, const struct ga_cost *cost) {
    if (!cost->has_pauses)
        return;
    unsigned tenths = (unsigned)(pause_share(cost) * 1000 + 0.5);
    ga_text_format(out, "The collector's pauses took %s%u.%u%% of %s", tenths ? "" : "under ",
                   tenths / 10, tenths ? tenths % 10 : 1, ga_units_time(cost->wall_us).text);
    /* A workstation collector works on the application's threads, but in the background. */
    if (cost->cpu_us > 0)
        ga_text_format(out, ", and its own threads used %s of CPU time",
                       ga_units_time(cost->cpu_us).text);
    ga_text_add(out, ".");
}

void ga_render_cost_json(struct ga_json *json, const struct ga_cost *cost) {
    ga_json_open_line(json, "collector", '{');
    ga_json_number(json, "wall_us", cost->started ? cost->wall_us : GA_UNKNOWN);
    ga_json_number(json, "pause_us", cost->has_pauses ? cost->paused_us : GA_UNKNOWN);
    if (cost->has_pauses)
        ga_json_share(json, "pause_share", pause_share(cost));
    else
        ga_json_number(json, "pause_share", GA_UNKNOWN);
    ga_json_number(json, "cpu_us", cost->has_cpu ? cost->cpu_us : GA_UNKNOWN);
    ga_json_close(json, '}');
}
