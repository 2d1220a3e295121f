#include "render/heap_pprof.h"

#include "render/folded.h"
#include "render/pprof.h"

#include <time.h>

/* To the second. 0, which pprof takes for none, if the dump has no time. */
static uint64_t unix_time_us(const char *time_or_null) {
    struct tm parts = {0};
    if (time_or_null == NULL || strptime(time_or_null, "%Y-%m-%dT%H:%M:%S", &parts) == NULL)
        return 0;
    time_t seconds = timegm(&parts);
    return seconds > 0 ? (uint64_t)seconds * 1000000 : 0;
}

static void add_chain(const struct ga_folded_chain *chain, void *pprof) {
    ga_pprof_add_sample(pprof, chain->names, chain->count,
                        (uint64_t[]){chain->objects, chain->bytes}, 2);
}

void ga_render_heap_pprof(struct ga_text *out, const struct ga_report *report,
                          const ga_chain_tree *tree, bool full) {
    struct ga_pprof pprof;
    ga_pprof_begin(&pprof, report->capture.command, unix_time_us(report->capture.time), 0);
    /* As in Go's heap profiles, since back ends know those. */
    ga_pprof_add_type(&pprof, "inuse_objects", "count");
    ga_pprof_add_type(&pprof, "inuse_space", "bytes");
    ga_pprof_add_comment(&pprof, "Live objects, by the chain of fields that retains them.");
    for (size_t i = 0; i < report->warnings.count; i++)
        ga_pprof_add_comment(&pprof, report->warnings.items[i].text);
    if (!ga_folded_visit(tree, full, add_chain, &pprof))
        out->failed = true;
    ga_pprof_finish(&pprof, out);
}
