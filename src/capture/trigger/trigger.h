/* Decides which collections to capture, from the settings and the series of collections alone: no
 * clock, no allocation, no runtime. docs/triggers.md gives the rules and their reasons. */
#ifndef GA_CAPTURE_TRIGGER_TRIGGER_H
#define GA_CAPTURE_TRIGGER_TRIGGER_H

#include "capture/settings.h"
#include "capture/trigger/automatic.h"
#include "capture/trigger/pauses.h"

/* The collections that the automatic trigger ignores, unless GENAWARE_AFTER is set. */
#define GA_TRIGGER_WARM_UP 32

struct ga_trigger {
    struct ga_settings settings;
    uint64_t first_number;
    uint64_t captures;
    uint64_t next_time_us; /* GENAWARE_EVERY allows no capture before this */
    uint64_t next_growth_time_us;
    bool
        pause_missed[GA_GEN_OLDEST + 1]; /* one of that generation ran long after its last chance */
    struct ga_automatic automatic;
    struct ga_pauses pauses;
    bool has_captured_pauses;
};

struct ga_trigger ga_trigger_create(const struct ga_settings *settings);

/* How many of the first collections it never captures. */
uint64_t ga_trigger_ignored_collections(const struct ga_settings *settings);

/* Whether it has made all the captures that it may, and has no time to stay for. */
bool ga_trigger_is_spent(const struct ga_trigger *trigger);

/* Whether the collection is of a kind and a number that may be captured at all. */
bool ga_trigger_is_eligible(const struct ga_trigger *trigger,
                            const struct ga_collection *collection);

/* The same for a census, which any generation will do for, from the start unless GENAWARE_AFTER is
 * set. */
bool ga_trigger_allows_census(const struct ga_trigger *trigger,
                              const struct ga_collection *collection);

/* Whether to capture a collection that is under way. A longer pause, more promoted bytes or a
 * larger heap never turn a yes into a no, so a caller may ask early with upper bounds on those. */
enum ga_trigger_kind ga_trigger_decide(const struct ga_trigger *trigger,
                                       const struct ga_collection *collection);

/* One sentence on why ga_trigger_decide said yes. */
void ga_trigger_explain(const struct ga_trigger *trigger, const struct ga_collection *collection,
                        enum ga_trigger_kind kind, char *text, size_t size);

/* Adds a finished collection to the series, with the reason that it was captured for, if it was. */
void ga_trigger_record(struct ga_trigger *trigger, const struct ga_collection *collection,
                       enum ga_trigger_kind captured);

/* A capture was due and could not be made: wait GENAWARE_EVERY, without spending one. */
void ga_trigger_postpone(struct ga_trigger *trigger, const struct ga_collection *collection);

#endif
