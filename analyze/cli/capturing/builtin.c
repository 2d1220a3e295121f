#include "cli/capturing/builtin.h"

#include "spool/facts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *ga_builtin_getenv(const char *suffix, char name[64]) {
    static const char *const prefixes[] = {"DOTNET_", "COMPlus_"};
    for (size_t i = 0; i < GA_COUNT_OF(prefixes); i++) {
        snprintf(name, 64, "%s%s", prefixes[i], suffix);
        const char *value = getenv(name);
        if (value != NULL && *value != '\0' && strcmp(value, GA_BUILTIN_OFF_VALUE) != 0)
            return value;
    }
    return NULL;
}

/* GA_UNKNOWN when it is not set. */
static bool read_number(const char *suffix, uint64_t most, uint64_t *number,
                        struct ga_error *error) {
    char name[64];
    const char *text = ga_builtin_getenv(suffix, name);
    *number = GA_UNKNOWN;
    if (text == NULL)
        return true;
    char *end;
    *number = strtoull(text, &end, 16);
    if (end == text || end[strspn(end, " \t\r")] != '\0' || *number > most)
        return ga_fail(error, "%s: '%s' is not a hexadecimal number from 0 to %" PRIX64, name, text,
                       most);
    return true;
}

static bool add_text(struct ga_builtin *builtin, const char *flag, const char *value) {
    builtin->settings[builtin->count].flag = flag;
    builtin->settings[builtin->count++].value = value;
    builtin->configured = true;
    return value != NULL;
}

static bool add_number(struct ga_builtin *builtin, struct ga_names *names, const char *flag,
                       uint64_t number, const char *unit) {
    return number == GA_UNKNOWN ||
           add_text(builtin, flag, ga_names_format(names, "%" PRIu64 "%s", number, unit));
}

bool ga_builtin_read(struct ga_builtin *builtin, struct ga_names *names, struct ga_error *error) {
    uint64_t gen;
    uint64_t bytes;
    uint64_t index;
    uint64_t microseconds;
    uint64_t milliseconds;
    uint64_t dump;
    uint64_t trace;
    if (!read_number("GCGenAnalysisGen", GA_GEN_OLDEST, &gen, error) ||
        !read_number("GCGenAnalysisBytes", UINT32_MAX, &bytes, error) ||
        !read_number("GCGenAnalysisIndex", UINT32_MAX, &index, error) ||
        !read_number("GCGenAnalysisTimeUSec", UINT32_MAX, &microseconds, error) ||
        !read_number("GCGenAnalysisTimeMSec", UINT32_MAX, &milliseconds, error) ||
        !read_number("GCGenAnalysisDump", UINT32_MAX, &dump, error) ||
        !read_number("GCGenAnalysisTrace", UINT32_MAX, &trace, error))
        return false;
    if (dump != GA_UNKNOWN && dump != 0)
        add_text(builtin, trace == 0 ? "core-only" : "core", "1");

    /* Index is the first collection that counts, and the runtime prefers a TimeUSec above 0. */
    uint64_t after = index == GA_UNKNOWN || index == 0 ? index : index - 1;
    bool in_milliseconds =
        milliseconds != GA_UNKNOWN && (microseconds == GA_UNKNOWN || microseconds == 0);
    char name[64];
    const char *command = ga_builtin_getenv("GCGenAnalysisCmd", name);
    return (add_number(builtin, names, "gen", gen, "") &&
            add_number(builtin, names, "after", after, "") &&
            add_number(builtin, names, "bytes", bytes, "") &&
            add_number(builtin, names, "pause", in_milliseconds ? milliseconds : microseconds,
                       in_milliseconds ? "ms" : "us") &&
            (command == NULL || add_text(builtin, "cmd", command))) ||
           ga_fail_memory(error);
}
