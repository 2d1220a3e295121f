#include "input/nettrace/nettrace.h"

#include "base/units.h"
#include "input/common/foreign_heap.h"
#include "input/common/foreign_roots.h"
#include "input/common/foreign_statics.h"
#include "input/nettrace/collections.h"
#include "input/nettrace/messages.h"
#include "input/nettrace/processes.h"
#include "input/nettrace/roots.h"

#include <inttypes.h>

/* What the built-in analysis is nearly always set to. Its trace does not say. */
#define ASSUMED_GEN 1

static bool describe_process(const struct ga_trace *trace, struct ga_heap *heap) {
    heap->capture = ga_foreign_unknown_capture();
    heap->capture.pid = trace->pid;
    heap->capture.unix_time_ms = trace->unix_time_ms;
    for (size_t i = 0; i < trace->events.count; i++) {
        if (trace->events.items[i].id != GA_EVENT_RUNTIME)
            continue;
        struct ga_reader payload = ga_trace_payload(trace, &trace->events.items[i]);
        ga_reader_bytes(&payload, 4);
        uint64_t version = ga_reader_fixed(&payload, 6);
        if (version == 0)
            continue;
        heap->capture.runtime =
            ga_names_format(&heap->names, ".NET %u.%u.%u", (uint16_t)version,
                            (uint16_t)(version >> 16), (uint16_t)(version >> 32));
        return heap->capture.runtime != NULL;
    }
    return true;
}

static void describe_walk(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                          struct ga_heap *heap) {
    struct ga_capture_info *capture = &heap->capture;
    capture->collection = walk->collection;
    capture->gen = walk->gen;
    if (capture->unix_time_ms != GA_UNKNOWN)
        capture->unix_time_ms +=
            ga_trace_microseconds(trace, trace->events.items[walk->first].ticks) / 1000;
    for (size_t i = 0; i < heap->collections.count; i++) {
        if (heap->collections.items[i].number == walk->collection)
            capture->pause_us = heap->collections.items[i].pause_us;
    }
}

/* The last whole one, or else the one with the most objects. */
static size_t usual_walk(const ga_walk_list *walks) {
    size_t best = 0;
    for (size_t i = 1; i < walks->count; i++) {
        if (ga_walk_is_whole(&walks->items[i]) ||
            (!ga_walk_is_whole(&walks->items[best]) &&
             walks->items[i].nodes > walks->items[best].nodes))
            best = i;
    }
    return best;
}

/* The built-in analysis walks at the end of marking, and does not flag what is dead. */
static bool find_survivors(struct ga_input_choice choice, struct ga_heap *heap) {
    struct ga_capture_info *capture = &heap->capture;
    capture->trigger = GA_TRIGGER_THRESHOLD;
    capture->trigger_text = "Traced by the runtime's built-in analysis.";
    if (capture->gen == GA_UNKNOWN && !choice.has_gen)
        capture->trigger_text =
            "Traced by the runtime's built-in analysis, which does not record the generation "
            "collected: unless it was gen1, say which with `genaware import --gen`.";
    if (capture->gen == GA_UNKNOWN)
        capture->gen = choice.has_gen ? choice.gen : ASSUMED_GEN;
    return ga_foreign_find_survivors(heap, (unsigned)capture->gen);
}

static bool read_walk(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                      struct ga_input_choice choice, struct ga_heap *heap, struct ga_error *error) {
    struct ga_trace_types types = {0};
    struct ga_walk_gaps gaps = {0};
    bool has_generations = false;
    describe_walk(trace, walk, heap);
    bool ok = (ga_trace_types_read(trace, walk, heap, &types) || ga_fail_memory(error)) &&
              ga_walk_objects(trace, walk, &types, &gaps, error);
    if (ok) {
        ok = ga_foreign_types_name(&types.named) &&
             ga_walk_roots(trace, walk, heap, &gaps.dangling_refs) &&
             ga_foreign_settle_statics(heap) &&
             ga_walk_generations(trace, walk, heap, &has_generations) &&
             (walk->by_analysis && has_generations ? find_survivors(choice, heap)
                                                   : ga_foreign_root_the_rest(heap)) &&
             ga_trace_warn_of_walk(trace, walk, &gaps, heap) &&
             (types.unnamed == 0 ||
              ga_heap_warn(heap, "The trace has no name for %s types, which show as numbers.",
                           ga_units_count(types.unnamed).text)) &&
             ga_foreign_warn_of_format(heap, ".nettrace", has_generations);
        ok = ok || ga_fail_memory(error);
    }
    free(heap->plain_addresses);
    heap->plain_addresses = NULL;
    ga_trace_types_free(&types);
    return ok;
}

static bool read_heap(const struct ga_trace *trace, const ga_walk_list *walks,
                      struct ga_input_choice choice, struct ga_heap *heap, struct ga_error *error) {
    if (walks->count == 0)
        return ga_trace_fail_without(trace, heap, true, error);
    if (choice.walk > walks->count)
        return ga_trace_fail_on_choice(trace, walks, error);
    size_t chosen = choice.walk > 0 ? choice.walk - 1 : usual_walk(walks);
    if (walks->items[chosen].nodes == 0)
        return ga_trace_fail_without(trace, heap, true, error);
    return read_walk(trace, &walks->items[chosen], choice, heap, error) &&
           (walks->count == 1 || choice.walk > 0 ||
            ga_trace_warn_of_choice(trace, walks, chosen, heap) || ga_fail_memory(error));
}

static bool keep_collections(const struct ga_trace *trace, struct ga_heap *heap,
                             struct ga_error *error) {
    if (heap->collections.count == 0)
        return ga_trace_fail_without(trace, heap, false, error);
    return ga_foreign_allocate(trace->file, 0, 0, heap, error) &&
           (ga_trace_warn_of_losses(trace, heap) || ga_fail_memory(error));
}

bool ga_nettrace_read(const struct ga_input_file *file, struct ga_input_choice choice,
                      struct ga_heap *heap, struct ga_error *error) {
    struct ga_trace trace = {0};
    ga_walk_list walks = {0};
    bool ok = ga_trace_read(file, &trace, error) &&
              ga_trace_keep_one_process(&trace, choice, error) &&
              ((describe_process(&trace, heap) && ga_trace_collections(&trace, heap) &&
                ga_walks_find(&trace, &walks)) ||
               ga_fail_memory(error)) &&
              (choice.only_collections ? keep_collections(&trace, heap, error)
                                       : read_heap(&trace, &walks, choice, heap, error));
    ga_array_free(&walks);
    ga_trace_free(&trace);
    return ok;
}
