#include "capture/settings.h"

#include "base/text.h"
#include "base/units.h"

#include <strings.h>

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
    {"GENAWARE_OUT", "out", "FOLDER",
     "where files go (default: the folder that the process starts in)", GA_SETTING_TEXT, AT(out)},
    {"GENAWARE_CMD", "cmd", "TEXT", "watch only processes whose command line contains this",
     GA_SETTING_TEXT, AT(cmd)},
    {"GENAWARE_DISK", "disk", "SIZE",
     "the most that one process's captures may store (default: 20GB)", GA_SETTING_SIZE, AT(disk)},
    {"GENAWARE_EXIT_WAIT", "exit-wait", "TIME",
     "how long an exiting process waits for a capture (default: 20s)", GA_SETTING_TIME,
     AT(exit_wait_us)},
    {"GENAWARE_CORE", "core", NULL, "also write a core dump for a debugger, which holds values",
     GA_SETTING_SWITCH, AT(core)},
    {"GENAWARE_CORE_ONLY", "core-only", NULL, "write that core dump and no dump", GA_SETTING_SWITCH,
     AT(core_only)},
    {"GENAWARE_KEEP_SPOOL", "keep-spool", NULL, "keep the raw capture beside its dump",
     GA_SETTING_SWITCH, AT(keep_spool)},
    {"GENAWARE_SDK", "sdk", NULL, "also watch the .NET SDK's own tools, such as MSBuild",
     GA_SETTING_SWITCH, AT(sdk)},
    {"GENAWARE_SUPPORTED_API", "supported-api", NULL,
     "get roots in the supported way, which turns background GC off", GA_SETTING_SWITCH,
     AT(supported_api)},
    {"GENAWARE_DEBUG_DIR", "debug-dir", "FOLDER",
     "where a runtime written in C has its separate debug files", GA_SETTING_TEXT, AT(debug_dir)},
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

static bool parse_switch(const char *text, bool *value, struct ga_error *error) {
    static const char *const words[] = {"0", "1", "off", "on", "false", "true", "no", "yes"};
    const char *word = text + strspn(text, " \t\"'");
    size_t length = strcspn(word, " \t\r\n\"'");
    bool alone = word[length + strspn(word + length, " \t\r\n\"'")] == '\0';
    for (size_t i = 0; alone && i < GA_COUNT_OF(words); i++) {
        if (length == strlen(words[i]) && strncasecmp(word, words[i], length) == 0) {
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
    case GA_SETTING_SWITCH:
        return parse_switch(text, member, error);
    case GA_SETTING_TEXT:
        break;
    }
    if (*text == '\0')
        return ga_fail(error, "the value is empty");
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
