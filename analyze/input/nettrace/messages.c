#include "input/nettrace/messages.h"

#include "base/text.h"
#include "base/units.h"
#include "input/common/foreign_text.h"
#include "input/nettrace/nettrace.h"

#include <inttypes.h>

#define MOST_WALKS_LISTED 6

#define RECORD_A_HEAP                                                                              \
    "To record a heap, run `genaware run -- PROGRAM`, `dotnet-gcdump collect -p PID`, or "         \
    "`dotnet-trace collect -p PID --providers Microsoft-Windows-DotNETRuntime:0x1D80001:5`"
#define LET_IT_FINISH "Copy it again, or let the recording finish before the process ends."
#define BUFFER_OF_A_TRACE                                                                          \
    "`dotnet-trace collect --buffersize MB`, or DOTNET_EventPipeCircularMB (hexadecimal)"
#define BUFFER_OF_THE_ANALYSIS "DOTNET_EventPipeCircularMB, which is hexadecimal (1000 is 4 GB)"

static struct ga_damage damage_of(const struct ga_trace *trace) {
    return ga_foreign_damage(trace->file, trace->problem, trace->problem_offset);
}

bool ga_trace_fail_without(const struct ga_trace *trace, const struct ga_heap *heap,
                           bool wanted_heap, struct ga_error *error) {
    const char *path = trace->file->path;
    const char *wanted = wanted_heap ? "heap" : "collection";
    if (trace->problem != NULL)
        return ga_fail(error, "%s %s, before any %s. " LET_IT_FINISH, path, damage_of(trace).text,
                       wanted);
    if (trace->lost_events > 0)
        return ga_fail(error,
                       "%s has no %s in it, and is incomplete: it lost %s events. Record it again "
                       "with a larger buffer: " BUFFER_OF_A_TRACE,
                       path, wanted, ga_units_count(trace->lost_events).text);
    if (trace->all_events == 0)
        return ga_fail(error,
                       "%s is a trace with no events, and so no heap. The built-in analysis leaves "
                       "this when it never fired: no collection of generation "
                       "DOTNET_GCGenAnalysisGen promoted more than DOTNET_GCGenAnalysisBytes from "
                       "number DOTNET_GCGenAnalysisIndex on. Those are hexadecimal; lower them, or "
                       "use `genaware run -- PROGRAM`, which needs no threshold",
                       path);
    if (!wanted_heap)
        return ga_fail(error,
                       "%s is a trace with no GC events in it: record them with "
                       "`" GA_NETTRACE_RECORD_COLLECTIONS "`",
                       path);
    return ga_fail(error, "%s is a trace with no heap in it%s. " RECORD_A_HEAP, path,
                   heap->collections.count > 0 ? "; `genaware timeline` shows its collections"
                                               : "");
}

static void list_walks(const struct ga_trace *trace, const ga_walk_list *walks,
                       struct ga_text *text) {
    for (size_t i = 0; i < walks->count; i++) {
        const struct ga_traced_walk *walk = &walks->items[i];
        if (i >= MOST_WALKS_LISTED && i + 1 < walks->count) {
            ga_text_add(text, i == MOST_WALKS_LISTED ? "; ..." : "");
            continue;
        }
        uint64_t time = ga_trace_microseconds(trace, trace->events.items[walk->first].ticks);
        ga_text_format(text, "%s%zu at %s, with %s objects%s", i > 0 ? "; " : "", i + 1,
                       ga_units_time(time).text, ga_units_count(walk->nodes).text,
                       ga_walk_is_whole(walk) ? "" : ", incomplete");
    }
}

bool ga_trace_fail_on_choice(const struct ga_trace *trace, const ga_walk_list *walks,
                             struct ga_error *error) {
    struct ga_text list = {0};
    list_walks(trace, walks, &list);
    ga_error_set(error, "%s has no such heap walk. It has: %s", trace->file->path,
                 ga_text_string(&list));
    ga_text_free(&list);
    return false;
}

bool ga_trace_warn_of_choice(const struct ga_trace *trace, const ga_walk_list *walks, size_t chosen,
                             struct ga_heap *heap) {
    struct ga_text list = {0};
    list_walks(trace, walks, &list);
    bool ok = !list.failed &&
              ga_heap_warn(heap,
                           "This is heap walk %zu of %zu in the trace (%s). Choose another with "
                           "FILE@NUMBER, or `import --walk NUMBER`.",
                           chosen + 1, walks->count, ga_text_string(&list));
    ga_text_free(&list);
    return ok;
}

bool ga_trace_warn_of_losses(const struct ga_trace *trace, struct ga_heap *heap) {
    return (trace->problem == NULL ||
            ga_heap_warn_of_loss(heap, "the trace %s, and what followed is missing. " LET_IT_FINISH,
                                 damage_of(trace).text)) &&
           (trace->lost_events == 0 ||
            ga_heap_warn_of_loss(
                heap,
                "the trace lost %s events, so collections or names may be missing. Record "
                "it again with a larger buffer: " BUFFER_OF_A_TRACE ".",
                ga_units_count(trace->lost_events).text));
}

static void add_count(struct ga_text *text, uint64_t count, const char *what) {
    if (count > 0)
        ga_text_format(text, " %s: %s.", what, ga_units_count(count).text);
}

static void add_cause(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                      struct ga_text *text) {
    if (trace->problem != NULL && !walk->ended)
        ga_text_format(text, "the trace %s, and its heap walk never ended", damage_of(trace).text);
    else if (walk->lost_events > 0)
        ga_text_format(text, "the heap walk lost %s event%s%s",
                       ga_units_count(walk->lost_events).text, walk->lost_events > 1 ? "s" : "",
                       walk->ended ? "" : ", and never ended");
    else
        ga_text_add(text, walk->ended ? "the objects and references of the heap walk do not add up"
                                      : "the heap walk never ended");
}

static void add_remedy(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                       struct ga_text *text) {
    bool is_cut = trace->problem != NULL && !walk->ended;
    if (is_cut)
        ga_text_add(text, " " LET_IT_FINISH);
    if (!is_cut || walk->lost_events > 0)
        ga_text_format(text, " Record it again with a buffer of 100 bytes an object: %s.",
                       walk->by_analysis ? BUFFER_OF_THE_ANALYSIS : BUFFER_OF_A_TRACE);
    if (!is_cut && !walk->ended && walk->lost_events == 0)
        ga_text_add(text, " Let the recording run until the walk is over.");
}

bool ga_trace_warn_of_walk(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                           const struct ga_walk_gaps *gaps, struct ga_heap *heap) {
    if (ga_walk_is_whole(walk) && !gaps->is_uneven && gaps->bad_nodes == 0)
        return ga_trace_warn_of_losses(trace, heap) &&
               (gaps->dangling_refs == 0 ||
                ga_heap_warn(heap, "References and roots to no object were left out: %s.",
                             ga_units_count(gaps->dangling_refs).text));
    struct ga_text text = {0};
    add_cause(trace, walk, &text);
    ga_text_format(&text,
                   ". Only %s objects are here, so sizes are too small and holders may be wrong.",
                   ga_units_count(heap->object_count).text);
    add_count(&text, gaps->lost_refs + gaps->dangling_refs, "References missing or to no object");
    add_count(&text, gaps->bad_nodes, "Impossible objects left out");
    add_remedy(trace, walk, &text);
    bool ok = !text.failed && ga_heap_warn_of_loss(heap, "%s", ga_text_string(&text));
    ga_text_free(&text);
    /* What the trace lost apart from this walk. */
    struct ga_trace rest = *trace;
    rest.lost_events -= walk->lost_events;
    rest.problem = walk->ended ? trace->problem : NULL;
    return ok && ga_trace_warn_of_losses(&rest, heap);
}
