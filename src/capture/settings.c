#include "capture/settings.h"

#include "base/text.h"
#include "base/units.h"
#include "spool/profile.h"

#include <stdio.h>
#include <strings.h>

#define SHORTEST_INTERVAL_US 1000
#define FEWEST_STACKS 100
#define MOST_STACKS 5000000

#define AT(member) offsetof(struct ga_settings, member)

const struct ga_setting ga_setting_table[] = {
    {"GENAWARE_GEN", "gen", "N", "capture only collections of this generation: 0, 1 or 2",
     GA_SETTING_GEN, AT(gen)},
    {"GENAWARE_AFTER", "after", "N", "ignore the first N collections", GA_SETTING_COUNT, AT(after)},
    {"GENAWARE_BYTES", "bytes", "SIZE", "capture when a collection promotes more than this",
     GA_SETTING_SIZE, AT(bytes)},
    {"GENAWARE_KEPT", "kept", "SIZE", "the same, leaving out work in flight on stacks",
     GA_SETTING_SIZE, AT(kept)},
    {"GENAWARE_PAUSE", "pause", "TIME", "capture when a collection pauses for longer than this",
     GA_SETTING_TIME, AT(pause_us)},
    {"GENAWARE_HEAP", "heap", "SIZE", "capture when a collection leaves a heap larger than this",
     GA_SETTING_SIZE, AT(heap)},
    {"GENAWARE_COUNT", "count", "N", "at most this many captures (default: 1, or 3 when automatic)",
     GA_SETTING_COUNT, AT(count)},
    {"GENAWARE_EVERY", "every", "TIME", "at least this long between captures (default: 10s)",
     GA_SETTING_TIME, AT(every_us)},
    {"GENAWARE_CENSUS_CPU", "census-cpu", "BUDGET",
     "the CPU time for all censuses; 0 for none (default: 10s+1%)", GA_SETTING_CPU, AT(census_cpu)},
    {"GENAWARE_COLLECT", "collect", NULL,
     "force a collection when a census is due and none has come", GA_SETTING_SWITCH, AT(collect)},
    {"GENAWARE_OUT", "out", "FOLDER",
     "where files go (default: the folder that the process starts in)", GA_SETTING_TEXT, AT(out)},
    {"GENAWARE_CMD", "cmd", "TEXT", "watch only processes whose command line contains this",
     GA_SETTING_TEXT, AT(cmd)},
    {"GENAWARE_DISK", "disk", "SIZE",
     "the most that one process's captures may store (default: 20GB)", GA_SETTING_SIZE, AT(disk)},
    {"GENAWARE_EXIT_WAIT", "exit-wait", "TIME",
     "how long an exiting process waits for a capture (default: 20s)", GA_SETTING_TIME,
     AT(exit_wait_us)},
    {"GENAWARE_VALUES", "values", NULL, "also store strings and numbers, which may be secrets",
     GA_SETTING_SWITCH, AT(values)},
    {"GENAWARE_CORE", "core", NULL, "also write a core dump for a debugger, which holds values",
     GA_SETTING_SWITCH, AT(core)},
    {"GENAWARE_CORE_ONLY", "core-only", NULL, "write that core dump and no dump", GA_SETTING_SWITCH,
     AT(core_only)},
    {"GENAWARE_KEEP_SPOOL", "keep-spool", NULL, "keep the raw capture beside its dump",
     GA_SETTING_SWITCH, AT(keep_spool)},
    {"GENAWARE_SUMMARY", "summary", NULL, "leave out the objects, for dumps of under 5 MB",
     GA_SETTING_SWITCH, AT(summary)},
    {"GENAWARE_JOBS", "jobs", "N", "the most threads that make a dump (default: half of the cores)",
     GA_SETTING_COUNT, AT(jobs)},
    {"GENAWARE_SDK", "sdk", NULL, "also watch the .NET SDK's own tools, such as MSBuild",
     GA_SETTING_SWITCH, AT(sdk)},
    {"GENAWARE_SUPPORTED_API", "supported-api", NULL,
     "get roots in the supported way, which turns background GC off", GA_SETTING_SWITCH,
     AT(supported_api)},
    {"GENAWARE_DEBUG_DIR", "debug-dir", "FOLDER",
     "where a runtime written in C has its separate debug files", GA_SETTING_TEXT, AT(debug_dir)},
    {"GENAWARE_MINE", "mine", "PATTERN",
     "which assemblies or types are your code, as in 'Shop,Acme.*'", GA_SETTING_TEXT, AT(mine)},
    {"GENAWARE_SAMPLE", "sample", "KINDS",
     "sample stacks: a list out of alloc, cpu, wall, exceptions, locks", GA_SETTING_KINDS,
     AT(sample)},
    {"GENAWARE_SAMPLE_EVERY", "sample-every", "TIME",
     "the interval of cpu and wall; 0 for selected threads only (default: 50ms)",
     GA_SETTING_INTERVAL, AT(sample_every_us)},
    {"GENAWARE_SAMPLE_PAUSE", "sample-pause", "BUDGET",
     "how much cpu and wall may suspend the process (default: 2%)", GA_SETTING_CPU,
     AT(sample_pause)},
    {"GENAWARE_SELECT", "select", "PATTERN",
     "select the threads whose names match, as in 'worker-*'", GA_SETTING_TEXT, AT(sample_threads)},
    {"GENAWARE_SELECT_EVERY", "select-every", "TIME",
     "the interval for selected threads (default: 10ms)", GA_SETTING_INTERVAL,
     AT(sample_threads_every_us)},
    {"GENAWARE_STACKS", "stacks", "N",
     "the most stacks to keep, at about 100 bytes each (default: 100000)", GA_SETTING_BUDGET,
     AT(sample_stacks)},
    {"GENAWARE_MESSAGES", "messages", NULL,
     "record the messages of exceptions, which may hold private data", GA_SETTING_SWITCH,
     AT(sample_messages)},
    {"GENAWARE_PROFILE_EVERY", "profile-every", "TIME",
     "how often the profile is written (default: 1m)", GA_SETTING_INTERVAL, AT(profile_every_us)},
    {"GENAWARE_PROFILE_KEEP", "profile-keep", "N",
     "write a numbered profile for each interval, and keep the last N", GA_SETTING_COUNT,
     AT(profile_keep)},
    {"GENAWARE_JOURNAL", NULL, "FILE", "where the hook reports to `genaware run`", GA_SETTING_TEXT,
     AT(journal)},
};

const size_t ga_setting_count = GA_COUNT_OF(ga_setting_table);

struct ga_settings ga_settings_none(void) {
    struct ga_settings settings = {0};
    for (size_t i = 0; i < ga_setting_count; i++) {
        const struct ga_setting *setting = &ga_setting_table[i];
        if (setting->type != GA_SETTING_TEXT && setting->type != GA_SETTING_SWITCH)
            *(uint64_t *)((char *)&settings + setting->offset) = GA_UNKNOWN;
    }
    return settings;
}

static bool is_word(const char *text, size_t length, const char *word) {
    return length == strlen(word) && strncasecmp(text, word, length) == 0;
}

static bool parse_switch(const char *text, bool *value, struct ga_error *error) {
    static const char *const words[] = {"0", "1", "off", "on", "false", "true", "no", "yes"};
    const char *word = text + strspn(text, " \t\"'");
    size_t length = strcspn(word, " \t\r\n\"'");
    bool alone = word[length + strspn(word + length, " \t\r\n\"'")] == '\0';
    for (size_t i = 0; alone && i < GA_COUNT_OF(words); i++) {
        if (is_word(word, length, words[i])) {
            *value = i % 2 == 1;
            return true;
        }
    }
    return ga_fail(error, "'%s' is neither on (1) nor off (0)", text);
}

static bool parse_gen(const char *text, uint64_t *gen, struct ga_error *error) {
    const char *number = strncasecmp(text, "gen", 3) == 0 ? text + 3 : text;
    uint64_t value;
    if (!ga_units_parse_count(number, &value, error) || value > GA_GEN_OLDEST)
        return ga_fail(error, "'%s' is not a generation; write 0, 1 or 2", text);
    *gen = value;
    return true;
}

static bool parse_interval(const char *text, uint64_t *microseconds, struct ga_error *error) {
    uint64_t value;
    if (!ga_units_parse_time(text, &value, error))
        return false;
    if (value > 0 && value < SHORTEST_INTERVAL_US)
        return ga_fail(error, "'%s' is shorter than the least interval, 1ms", text);
    *microseconds = value;
    return true;
}

static bool parse_budget(const char *text, uint64_t *stacks, struct ga_error *error) {
    uint64_t value;
    if (!ga_units_parse_count(text, &value, error))
        return false;
    if (value < FEWEST_STACKS || value > MOST_STACKS)
        return ga_fail(error, "'%s' is not between %s and %s", text,
                       ga_units_count(FEWEST_STACKS).text, ga_units_count(MOST_STACKS).text);
    *stacks = value;
    return true;
}

/* A percentage reads like that many milliseconds, which are ten parts in a million each. */
static bool parse_cpu_term(const char *term, struct ga_cpu_budget *budget, struct ga_error *error) {
    const char *percent = strchr(term, '%');
    char time[80];
    snprintf(time, sizeof time, "%.*s%s%s", (int)strcspn(term, "%"), term, percent ? "ms" : "",
             percent ? percent + 1 : "");
    uint64_t value;
    if (!ga_units_parse_time(time, &value, error) || (percent && value > 100000))
        return false;
    *(percent ? &budget->parts_per_million : &budget->fixed_us) = percent ? value * 10 : value;
    return true;
}

static bool parse_cpu(const char *text, struct ga_cpu_budget *result, struct ga_error *error) {
    char terms[64];
    struct ga_cpu_budget budget = {0};
    bool ok = (size_t)snprintf(terms, sizeof terms, "%s", text) < sizeof terms;
    for (char *rest = terms; ok && rest != NULL;)
        ok = parse_cpu_term(strsep(&rest, "+"), &budget, error);
    if (ok)
        *result = budget;
    return ok || ga_fail(error,
                         "'%s' is no budget; write a time, a share of up to 100%%, or both, "
                         "as in 30s, 2%% or 30s+2%%",
                         text);
}

/* Allocations and what lives of them come from the same samples, so either asks for both. */
static bool parse_kinds(const char *text, uint64_t *kinds, struct ga_error *error) {
    static const char separators[] = ",; \t\r\n\"'";
    const uint64_t allocations = 1U << GA_SAMPLE_ALLOC | 1U << GA_SAMPLE_LIVE;
    uint64_t found = 0;
    size_t length;
    for (; text += strspn(text, separators), (length = strcspn(text, separators)) > 0;
         text += length) {
        unsigned kind = 0;
        while (kind < GA_SAMPLE_KIND_COUNT && !is_word(text, length, ga_sample_kind_name(kind)))
            kind++;
        if (kind < GA_SAMPLE_KIND_COUNT)
            found |= 1U << kind;
        else if (!is_word(text, length, "none"))
            return ga_fail(error, "'%.*s' is not one of alloc, cpu, wall, exceptions and locks",
                           (int)(length < 100 ? length : 100), text);
    }
    *kinds = found & allocations ? found | allocations : found;
    return true;
}

bool ga_settings_set(struct ga_settings *settings, const struct ga_setting *setting,
                     const char *text, struct ga_error *error) {
    void *member = (char *)settings + setting->offset;
    switch (setting->type) {
    case GA_SETTING_GEN:
        return parse_gen(text, member, error);
    case GA_SETTING_COUNT:
        return ga_units_parse_count(text, member, error);
    case GA_SETTING_SIZE:
        return ga_units_parse_size(text, member, error);
    case GA_SETTING_TIME:
        return ga_units_parse_time(text, member, error);
    case GA_SETTING_INTERVAL:
        return parse_interval(text, member, error);
    case GA_SETTING_BUDGET:
        return parse_budget(text, member, error);
    case GA_SETTING_CPU:
        return parse_cpu(text, member, error);
    case GA_SETTING_KINDS:
        return parse_kinds(text, member, error);
    case GA_SETTING_SWITCH:
        return parse_switch(text, member, error);
    case GA_SETTING_TEXT:
        break;
    }
    if (*text == '\0')
        return ga_fail(error, "the value is empty");
    if (*text == '~' && strcmp(setting->value_name, "FOLDER") == 0)
        return ga_fail(error, "'%s' has a ~ that no shell has expanded; write the full path", text);
    *(const char **)member = text;
    return true;
}

static bool refuse_name(const char *name, size_t length, struct ga_error *error) {
    ga_error_set(error, "%.*s is not a setting; after " GA_SETTING_PREFIX " comes one of",
                 (int)(length < 100 ? length : 100), name);
    for (size_t i = 0; i < ga_setting_count; i++) {
        if (ga_setting_table[i].flag != NULL)
            ga_error_set(error, "%s%s %s", error->text, i ? "," : "",
                         ga_setting_table[i].variable + strlen(GA_SETTING_PREFIX));
    }
    return false;
}

static bool read_variable(struct ga_settings *settings, const char *entry, struct ga_error *error) {
    size_t length = strcspn(entry, "=");
    const char *value = entry[length] ? entry + length + 1 : "";
    for (size_t i = 0; i < ga_setting_count; i++) {
        const struct ga_setting *setting = &ga_setting_table[i];
        if (strlen(setting->variable) != length || !ga_starts_with(entry, setting->variable))
            continue;
        return *value == '\0' || ga_settings_set(settings, setting, value, error) ||
               ga_fail(error, "%s: %s", setting->variable, error->text);
    }
    return refuse_name(entry, length, error);
}

bool ga_settings_read(struct ga_settings *settings, char *const *environment,
                      struct ga_error *error) {
    for (; *environment != NULL; environment++) {
        if (ga_starts_with(*environment, GA_SETTING_PREFIX) &&
            !read_variable(settings, *environment, error))
            return false;
    }
    return true;
}

bool ga_settings_are_automatic(const struct ga_settings *settings) {
    return settings->bytes == GA_UNKNOWN && settings->kept == GA_UNKNOWN &&
           settings->pause_us == GA_UNKNOWN && settings->heap == GA_UNKNOWN;
}

bool ga_settings_take_censuses(const struct ga_settings *settings) {
    const struct ga_cpu_budget *budget = &settings->census_cpu;
    if (settings->snapshot)
        return false;
    if (budget->fixed_us != GA_UNKNOWN)
        return budget->fixed_us > 0 || budget->parts_per_million > 0;
    return settings->collect || ga_settings_are_automatic(settings);
}
