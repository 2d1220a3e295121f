/* The three signs of a leak that the trigger looks for when it has no threshold. docs/triggers.md
 * gives the rules and their reasons. A zeroed one has seen nothing. */
#ifndef GA_CAPTURE_TRIGGER_AUTOMATIC_H
#define GA_CAPTURE_TRIGGER_AUTOMATIC_H

#include "capture/trigger/newly_kept.h"

#include <stdbool.h>
#include <stddef.h>

/* A spike keeps at least so many bytes, and so many times the usual. Growth of a heap by less than
 * the slack counts for nothing. A timeline judges by the same. */
#define GA_SPIKE_FLOOR 256000
#define GA_SPIKE_FACTOR 4
#define GA_GROWTH_SLACK 16000000

#define GA_AUTOMATIC_WINDOW 32

/* A figure of the latest collections. */
struct ga_window {
    uint64_t values[GA_AUTOMATIC_WINDOW];
    uint64_t count; /* of all so far */
    uint64_t sum;
};

struct ga_automatic {
    struct ga_newly_kept newly_kept;
    struct ga_window fresh;   /* the newly kept bytes of young collections */
    struct ga_window tenured; /* the bytes that entered the oldest generation, after the warm-up */
    uint64_t largest_spike;   /* that was captured */
    bool has_baseline;
    uint64_t baseline_heap;
    uint64_t baseline_number;
    uint64_t growth_waited; /* collections since the heap passed its bar */
    bool has_grown;         /* these two: a capture was made for that */
    bool was_steady;
};

/* Each judges a collection that is under way, by its generation and its kept bytes alone. */
bool ga_automatic_keeps_unusually_much(const struct ga_automatic *automatic,
                                       const struct ga_collection *collection);
bool ga_automatic_sees_spike(const struct ga_automatic *automatic,
                             const struct ga_collection *collection);
bool ga_automatic_sees_steady_promotion(const struct ga_automatic *automatic,
                                        const struct ga_collection *collection);
bool ga_automatic_sees_growth(const struct ga_automatic *automatic,
                              const struct ga_collection *collection);

void ga_automatic_explain(const struct ga_automatic *automatic,
                          const struct ga_collection *collection, enum ga_trigger_kind kind,
                          char *text, size_t size);

/* `is_warm` is true from the last collection of the warm-up on. */
void ga_automatic_record(struct ga_automatic *automatic, const struct ga_collection *collection,
                         bool is_warm, enum ga_trigger_kind captured);

#endif
