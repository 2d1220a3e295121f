#include "capture/trigger/automatic.h"

#include "base/numbers.h"
#include "base/units.h"

#include <stdio.h>

#define GROWTH_PATIENCE 16

static uint64_t known(uint64_t figure) {
    return figure == GA_UNKNOWN ? 0 : figure;
}

static void add(struct ga_window *window, uint64_t value) {
    uint64_t *slot = &window->values[window->count++ % GA_AUTOMATIC_WINDOW];
    window->sum += value - *slot;
    *slot = value;
}

static uint64_t length(const struct ga_window *window) {
    return window->count < GA_AUTOMATIC_WINDOW ? window->count : GA_AUTOMATIC_WINDOW;
}

static uint64_t mean(const struct ga_window *window) {
    return window->count ? window->sum / length(window) : 0;
}

/* Whether more than half of the values are above this one. */
static bool most_exceed(const struct ga_window *window, uint64_t value) {
    uint64_t count = 0;
    for (uint64_t i = 0; i < length(window); i++)
        count += window->values[i] > value;
    return count * 2 > length(window);
}

static bool is_young(const struct ga_collection *collection) {
    return collection->gen < GA_GEN_OLDEST;
}

/* What was promoted, less what stayed young. */
static uint64_t tenured(const struct ga_collection *collection) {
    if (collection->gen == 0)
        return 0;
    return ga_excess(known(collection->promoted_bytes),
                     known(collection->gen_bytes[0]) + known(collection->gen_bytes[1]));
}

bool ga_automatic_keeps_unusually_much(const struct ga_automatic *automatic,
                                       const struct ga_collection *collection) {
    uint64_t fresh = ga_newly_kept_bytes(&automatic->newly_kept, collection);
    return is_young(collection) && fresh >= GA_SPIKE_FLOOR &&
           fresh > GA_SPIKE_FACTOR * mean(&automatic->fresh);
}

bool ga_automatic_sees_spike(const struct ga_automatic *automatic,
                             const struct ga_collection *collection) {
    return ga_automatic_keeps_unusually_much(automatic, collection) &&
           ga_newly_kept_bytes(&automatic->newly_kept, collection) >= 2 * automatic->largest_spike;
}

/* Whether the survivors are likely to be the leak. Where most collections keep something, that is a
 * collection like most, and no burst of other work. Otherwise it is one of the few that do. */
static bool shows_leak(const struct ga_automatic *automatic,
                       const struct ga_collection *collection) {
    const struct ga_window *recent = &automatic->fresh;
    uint64_t fresh = ga_newly_kept_bytes(&automatic->newly_kept, collection);
    if (!is_young(collection))
        return false;
    if (most_exceed(recent, mean(recent) / GA_SPIKE_FACTOR))
        return !most_exceed(recent, fresh + fresh / 8) && fresh <= GA_SPIKE_FACTOR * mean(recent);
    return fresh >= mean(recent);
}

bool ga_automatic_sees_steady_promotion(const struct ga_automatic *automatic,
                                        const struct ga_collection *collection) {
    return !automatic->was_steady && !automatic->has_grown &&
           length(&automatic->tenured) == GA_AUTOMATIC_WINDOW &&
           mean(&automatic->tenured) >= GA_SPIKE_FLOOR &&
           most_exceed(&automatic->fresh, GA_SPIKE_FLOOR) &&
           ga_newly_kept_bytes(&automatic->newly_kept, collection) > GA_SPIKE_FLOOR &&
           shows_leak(automatic, collection);
}

static bool heap_is_past_bar(const struct ga_automatic *automatic) {
    uint64_t baseline = automatic->baseline_heap;
    return automatic->has_baseline && known(automatic->newly_kept.previous.heap_bytes) >
                                          baseline + baseline / 2 + GA_GROWTH_SLACK;
}

bool ga_automatic_sees_growth(const struct ga_automatic *automatic,
                              const struct ga_collection *collection) {
    return heap_is_past_bar(automatic) &&
           (automatic->growth_waited >= GROWTH_PATIENCE || shows_leak(automatic, collection));
}

void ga_automatic_explain(const struct ga_automatic *automatic,
                          const struct ga_collection *collection, enum ga_trigger_kind kind,
                          char *text, size_t size) {
    if (kind == GA_TRIGGER_SPIKE)
        snprintf(text, size,
                 "Captured because the collection kept %s of new objects, where recent ones kept "
                 "%s on average.",
                 ga_units_size(ga_newly_kept_bytes(&automatic->newly_kept, collection)).text,
                 ga_units_size(mean(&automatic->fresh)).text);
    else if (kind == GA_TRIGGER_STEADY)
        snprintf(text, size,
                 "Captured because the last %d collections promoted %s into the oldest generation, "
                 "%s each.",
                 GA_AUTOMATIC_WINDOW, ga_units_size(automatic->tenured.sum).text,
                 ga_units_size(mean(&automatic->tenured)).text);
    else
        snprintf(text, size, "Captured because the heap grew from %s at collection %s to %s.",
                 ga_units_size(automatic->baseline_heap).text,
                 ga_units_count(automatic->baseline_number).text,
                 ga_units_size(automatic->newly_kept.previous.heap_bytes).text);
}

void ga_automatic_record(struct ga_automatic *automatic, const struct ga_collection *collection,
                         bool is_warm, enum ga_trigger_kind captured) {
    /* The figures of a background collection include the garbage that is allocated while it runs.
     */
    if (collection->background == 1) {
        automatic->growth_waited += heap_is_past_bar(automatic);
        return;
    }
    if (captured == GA_TRIGGER_SPIKE)
        automatic->largest_spike = ga_newly_kept_bytes(&automatic->newly_kept, collection);
    automatic->has_grown |= captured == GA_TRIGGER_GROWTH;
    automatic->was_steady |= captured == GA_TRIGGER_STEADY;
    if (is_young(collection))
        add(&automatic->fresh, ga_newly_kept_bytes(&automatic->newly_kept, collection));
    if (automatic->has_baseline)
        add(&automatic->tenured, tenured(collection));

    automatic->growth_waited = heap_is_past_bar(automatic) ? automatic->growth_waited + 1 : 0;
    bool is_first = is_warm && !automatic->has_baseline;
    if ((is_first || captured == GA_TRIGGER_GROWTH) && collection->heap_bytes != GA_UNKNOWN) {
        automatic->has_baseline = true;
        automatic->baseline_heap = collection->heap_bytes;
        automatic->baseline_number = collection->number;
        automatic->growth_waited = 0;
    }
    ga_newly_kept_record(&automatic->newly_kept, collection);
}
