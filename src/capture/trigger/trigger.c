#include "capture/trigger/trigger.h"

#include "base/units.h"

#include <stdio.h>
#include <string.h>

#define DEFAULT_EVERY_US 10000000
#define AUTOMATIC_COUNT 3

struct ga_trigger ga_trigger_create(const struct ga_settings *settings) {
    return (struct ga_trigger){.settings = *settings};
}

uint64_t ga_trigger_ignored_collections(const struct ga_settings *settings) {
    return ga_setting_or(settings->after,
                         ga_settings_are_automatic(settings) ? GA_TRIGGER_WARM_UP : 0);
}

static uint64_t capture_limit(const struct ga_settings *settings) {
    return ga_setting_or(settings->count,
                         ga_settings_are_automatic(settings) ? AUTOMATIC_COUNT : 1);
}

/* After an attach, collections count from the first that the hook has seen. */
static uint64_t ordinal(const struct ga_trigger *trigger, const struct ga_collection *collection) {
    if (!trigger->settings.attached)
        return collection->number;
    return trigger->first_number && collection->number > trigger->first_number
               ? collection->number - trigger->first_number + 1
               : 1;
}

bool ga_trigger_is_spent(const struct ga_trigger *trigger) {
    return !trigger->settings.stays && trigger->captures > 0 &&
           trigger->captures >= capture_limit(&trigger->settings);
}

bool ga_trigger_is_eligible(const struct ga_trigger *trigger,
                            const struct ga_collection *collection) {
    const struct ga_settings *settings = &trigger->settings;
    if (settings->snapshot)
        return collection->background != 1 && collection->gen == GA_GEN_OLDEST;
    return collection->background != 1 &&
           ordinal(trigger, collection) > ga_trigger_ignored_collections(settings) &&
           (settings->gen == GA_UNKNOWN || collection->gen == settings->gen);
}

bool ga_trigger_allows_census(const struct ga_trigger *trigger,
                              const struct ga_collection *collection) {
    return collection->background != 1 &&
           ordinal(trigger, collection) > ga_setting_or(trigger->settings.after, 0);
}

static bool exceeds(uint64_t figure, uint64_t threshold) {
    return threshold == GA_UNKNOWN || (figure != GA_UNKNOWN && figure > threshold);
}

static bool exceeds_sizes(const struct ga_settings *settings,
                          const struct ga_collection *collection) {
    return exceeds(collection->promoted_bytes, settings->bytes) &&
           exceeds(collection->kept_bytes, settings->kept) &&
           exceeds(collection->heap_bytes, settings->heap);
}

/* Any earlier capture shows what gets promoted. */
static bool wants_pauses(const struct ga_trigger *trigger) {
    return trigger->pauses.trouble_paused_us > 0 && !trigger->has_captured_pauses &&
           (trigger->pauses.trouble_cause != GA_PAUSE_PROMOTION || trigger->captures == 0);
}

static enum ga_trigger_kind decide_automatically(const struct ga_trigger *trigger,
                                                 const struct ga_collection *collection) {
    const struct ga_automatic *automatic = &trigger->automatic;
    if (collection->time_us >= trigger->next_growth_time_us &&
        ga_automatic_sees_growth(automatic, collection))
        return GA_TRIGGER_GROWTH;

    /* The last capture is saved for growth, unless it is the only one, or growth has had one. */
    uint64_t limit = capture_limit(&trigger->settings);
    bool affordable = limit == 1 || automatic->has_grown || trigger->captures + 1 < limit;
    if (affordable && wants_pauses(trigger) && collection->time_us >= trigger->next_growth_time_us)
        return GA_TRIGGER_PAUSES;
    if (!affordable || collection->time_us < trigger->next_time_us)
        return GA_TRIGGER_NONE;
    if (ga_automatic_sees_spike(automatic, collection))
        return GA_TRIGGER_SPIKE;
    if (ga_automatic_sees_steady_promotion(automatic, collection))
        return GA_TRIGGER_STEADY;
    return GA_TRIGGER_NONE;
}

enum ga_trigger_kind ga_trigger_decide(const struct ga_trigger *trigger,
                                       const struct ga_collection *collection) {
    const struct ga_settings *settings = &trigger->settings;
    if (!ga_trigger_is_eligible(trigger, collection) ||
        trigger->captures >= capture_limit(settings))
        return GA_TRIGGER_NONE;
    if (settings->snapshot)
        return trigger->captures == 0 ? GA_TRIGGER_SNAPSHOT : GA_TRIGGER_NONE;
    if (ga_settings_are_automatic(settings))
        return decide_automatically(trigger, collection);
    bool paused =
        exceeds(collection->pause_us, settings->pause_us) || trigger->pause_missed[collection->gen];
    return collection->time_us >= trigger->next_time_us && paused &&
                   exceeds_sizes(settings, collection)
               ? GA_TRIGGER_THRESHOLD
               : GA_TRIGGER_NONE;
}

static void add_clause(char *text, size_t size, const char *what, struct ga_figure figure,
                       struct ga_figure threshold) {
    size_t length = strlen(text);
    snprintf(text + length, size - length, "%s %s %s (threshold %s)",
             length ? " and" : "Captured because", what, figure.text, threshold.text);
}

static void explain_thresholds(const struct ga_trigger *trigger,
                               const struct ga_collection *collection, char *text, size_t size) {
    const struct ga_settings *settings = &trigger->settings;
    text[0] = '\0';
    if (settings->bytes != GA_UNKNOWN)
        add_clause(text, size, "the collection promoted", ga_units_size(collection->promoted_bytes),
                   ga_units_size(settings->bytes));
    if (settings->kept != GA_UNKNOWN)
        add_clause(text, size, "the collection kept", ga_units_size(collection->kept_bytes),
                   ga_units_size(settings->kept));
    if (settings->heap != GA_UNKNOWN)
        add_clause(text, size, "the heap had", ga_units_size(collection->heap_bytes),
                   ga_units_size(settings->heap));
    if (settings->pause_us != GA_UNKNOWN && collection->pause_us > settings->pause_us)
        add_clause(text, size, "the pause had reached", ga_units_time(collection->pause_us),
                   ga_units_time(settings->pause_us));
    else if (settings->pause_us != GA_UNKNOWN)
        add_clause(text, size,
                   "an earlier collection of this generation ran long; this one had reached",
                   ga_units_time(collection->pause_us), ga_units_time(settings->pause_us));
    size_t length = strlen(text);
    snprintf(text + length, size - length, ".");
}

void ga_trigger_explain(const struct ga_trigger *trigger, const struct ga_collection *collection,
                        enum ga_trigger_kind kind, char *text, size_t size) {
    if (kind == GA_TRIGGER_THRESHOLD)
        explain_thresholds(trigger, collection, text, size);
    else if (kind == GA_TRIGGER_SNAPSHOT)
        snprintf(text, size, "Captured on request, in a full collection.");
    else if (kind == GA_TRIGGER_PAUSES)
        ga_pauses_explain(&trigger->pauses, text, size);
    else if (kind == GA_TRIGGER_LEAK)
        snprintf(
            text, size,
            "Captured because the censuses had confirmed a leak, which `genaware leaks` names.");
    else
        ga_automatic_explain(&trigger->automatic, collection, kind, text, size);
}

void ga_trigger_postpone(struct ga_trigger *trigger, const struct ga_collection *collection) {
    trigger->next_time_us =
        collection->time_us + ga_setting_or(trigger->settings.every_us, DEFAULT_EVERY_US);
    trigger->next_growth_time_us = trigger->next_time_us;
}

static void record_capture(struct ga_trigger *trigger, const struct ga_collection *collection,
                           enum ga_trigger_kind kind) {
    uint64_t next_growth_time_us = trigger->next_growth_time_us;
    trigger->captures++;
    trigger->has_captured_pauses |= kind == GA_TRIGGER_PAUSES;
    trigger->pause_missed[collection->gen] = false;
    ga_trigger_postpone(trigger, collection);
    /* A spike may be harmless, so only an interval that the user chose holds growth back. */
    if ((kind == GA_TRIGGER_SPIKE || kind == GA_TRIGGER_PAUSES) &&
        trigger->settings.every_us == GA_UNKNOWN)
        trigger->next_growth_time_us = next_growth_time_us;
}

void ga_trigger_record(struct ga_trigger *trigger, const struct ga_collection *collection,
                       enum ga_trigger_kind captured) {
    const struct ga_settings *settings = &trigger->settings;
    if (trigger->first_number == 0)
        trigger->first_number = collection->number;
    if (captured != GA_TRIGGER_NONE)
        record_capture(trigger, collection, captured);
    else if (settings->pause_us != GA_UNKNOWN && ga_trigger_decide(trigger, collection))
        trigger->pause_missed[collection->gen] = true;
    ga_automatic_record(&trigger->automatic, collection,
                        ordinal(trigger, collection) >= ga_trigger_ignored_collections(settings),
                        captured);
}
