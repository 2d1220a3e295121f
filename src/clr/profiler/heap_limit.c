#include "clr/profiler/heap_limit.h"

#include "arch/arch.h"
#include "base/files.h"
#include "clr/profiler/program.h"
#include "spool/facts.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CONFIG_SIZE ((size_t)64 * 1024)
#define PERCENT_IN_A_CGROUP 75

/* A variable is hexadecimal, and a property is a number, perhaps in quotes. */
static uint64_t read_setting(const char *config, const char *name) {
    char key[64];
    for (int old_prefix = 0; old_prefix <= 1; old_prefix++) {
        snprintf(key, sizeof key, "%s_GC%s", old_prefix ? "COMPlus" : "DOTNET", name);
        const char *value = getenv(key);
        if (value != NULL)
            return strtoull(value, NULL, 16);
    }
    snprintf(key, sizeof key, "\"System.GC.%s\"", name);
    const char *value = strstr(config, key);
    if (value == NULL)
        return 0;
    value += strlen(key);
    return strtoull(value + strspn(value, ": \t\r\n\""), NULL, 0);
}

struct ga_clr_heap_limit ga_clr_heap_limit_read(const struct ga_command_line *line) {
    char path[PATH_MAX + 32];
    ga_clr_program_config_file(line, path, sizeof path);
    struct ga_pages pages = {0};
    char *config = ga_pages_extend(&pages, CONFIG_SIZE);
    struct ga_clr_heap_limit limit = {0};
    if (config != NULL) {
        ga_files_read_small(path, config, CONFIG_SIZE);
        limit.bytes = read_setting(config, "HeapHardLimit");
        limit.percent = read_setting(config, "HeapHardLimitPercent");
    }
    ga_pages_free(&pages);
    return limit;
}

uint64_t ga_clr_heap_limit_bytes(struct ga_clr_heap_limit limit, uint64_t cgroup_limit) {
    if (limit.bytes > 0)
        return limit.bytes;
    bool has_percent = limit.percent > 0 && limit.percent < 100;
    if (cgroup_limit != GA_UNKNOWN)
        return cgroup_limit / 100 * (has_percent ? limit.percent : PERCENT_IN_A_CGROUP);
    uint64_t machine = (uint64_t)sysconf(_SC_PHYS_PAGES) * GA_PAGE_SIZE;
    return has_percent ? machine / 100 * limit.percent : GA_UNKNOWN;
}
