/* The settings: one table that defines each variable, its flag and its help. */
#ifndef GA_CAPTURE_SETTINGS_H
#define GA_CAPTURE_SETTINGS_H

#include "base/error.h"
#include "spool/facts.h"

#include <stddef.h>

#define GA_SETTING_PREFIX "GENAWARE_"

/* So much time, and a share of the time that the process has been watched. */
struct ga_cpu_budget {
    uint64_t fixed_us;
    uint64_t parts_per_million;
};

/* A number that is not set is GA_UNKNOWN, and a text NULL. Texts are not copied. */
struct ga_settings {
    uint64_t gen;
    uint64_t after;
    uint64_t bytes;
    uint64_t kept;
    uint64_t pause_us;
    uint64_t heap;
    uint64_t count;
    uint64_t every_us;
    struct ga_cpu_budget census_cpu;
    bool collect;
    const char *out;
    const char *cmd;
    uint64_t disk;
    uint64_t exit_wait_us;
    bool keep_spool;
    bool values;
    bool summary;
    uint64_t jobs;
    bool core;
    bool core_only;
    bool sdk;
    bool supported_api;
    const char *debug_dir;
    const char *mine;
    uint64_t sample; /* a bit for each ga_sample_kind */
    uint64_t sample_every_us;
    struct ga_cpu_budget sample_pause;
    const char *sample_threads;
    uint64_t sample_threads_every_us;
    uint64_t sample_stacks;
    bool sample_messages;
    uint64_t profile_every_us;
    uint64_t profile_keep;
    const char *journal;

    /* These have no variable: see request.h. */
    bool attached;
    bool stays; /* until it is called off */
    bool snapshot;
};

enum ga_setting_type {
    GA_SETTING_GEN,
    GA_SETTING_COUNT,
    GA_SETTING_SIZE,
    GA_SETTING_TIME,
    GA_SETTING_INTERVAL, /* a time of at least 1 ms, or 0 for never */
    GA_SETTING_BUDGET,   /* of stacks */
    GA_SETTING_CPU,      /* "10s", "1%" or "10s+1%" */
    GA_SETTING_KINDS,
    GA_SETTING_TEXT,
    GA_SETTING_SWITCH, /* a flag without a value; the variable takes 1 or 0, on or off, and so on */
};

struct ga_setting {
    const char *variable;   /* "GENAWARE_KEEP_SPOOL" */
    const char *flag;       /* "keep-spool"; NULL for a variable that only `run` sets */
    const char *value_name; /* "SIZE"; NULL for a switch */
    const char *help;
    enum ga_setting_type type;
    size_t offset;
};

extern const struct ga_setting ga_setting_table[];
extern const size_t ga_setting_count;

/* Nothing set. */
struct ga_settings ga_settings_none(void);

/* The error describes the value, and leaves it to the caller to name the flag or the variable. */
bool ga_settings_set(struct ga_settings *settings, const struct ga_setting *setting,
                     const char *text, struct ga_error *error);

/* Applies every GENAWARE_ variable of an environment; an empty one counts as unset. Fails on a bad
 * value or an unknown name. */
bool ga_settings_read(struct ga_settings *settings, char *const *environment,
                      struct ga_error *error);

/* True when no threshold is set. */
bool ga_settings_are_automatic(const struct ga_settings *settings);

/* True with no threshold, or when a setting asks for censuses, unless their budget is nothing. */
bool ga_settings_take_censuses(const struct ga_settings *settings);

/* The dump of a confirmed leak is beyond GENAWARE_COUNT, unless no dump at all is wanted. */
static inline bool ga_settings_dump_leaks(const struct ga_settings *settings) {
    return settings->count != 0 && !settings->core_only;
}

static inline uint64_t ga_setting_or(uint64_t value, uint64_t fallback) {
    return value == GA_UNKNOWN ? fallback : value;
}

#endif
