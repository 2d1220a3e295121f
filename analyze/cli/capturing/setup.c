#include "cli/capturing/setup.h"

#include "capture/locate.h"
#include "cli/capturing/builtin.h"
#include "cli/output.h"

#include <unistd.h>

static struct ga_variable *find(const struct ga_setup *setup, const char *name) {
    for (size_t i = 0; i < setup->variables.count; i++) {
        if (strcmp(setup->variables.items[i].name, name) == 0)
            return &setup->variables.items[i];
    }
    return NULL;
}

const char *ga_setup_get(const struct ga_setup *setup, const char *name) {
    const struct ga_variable *variable = find(setup, name);
    return variable != NULL ? variable->value : NULL;
}

bool ga_setup_set(struct ga_setup *setup, const char *name, const char *value) {
    struct ga_variable variable = {ga_names_add(&setup->names, name),
                                   ga_names_add(&setup->names, value)};
    if (variable.name == NULL || variable.value == NULL)
        return false;
    struct ga_variable *known = find(setup, name);
    if (known != NULL)
        *known = variable;
    return known != NULL || ga_array_push(&setup->variables, variable);
}

static const char *get_nonempty(const char *name) {
    const char *value = getenv(name);
    return value != NULL && *value != '\0' ? value : NULL;
}

static const char *builtin_value(const struct ga_builtin *builtin, const char *flag) {
    for (size_t i = 0; i < builtin->count; i++) {
        if (strcmp(builtin->settings[i].flag, flag) == 0)
            return builtin->settings[i].value;
    }
    return NULL;
}

/* Adds to `taken` the flag that stands for a setting of the built-in analysis. */
static bool read_setting(const struct ga_arguments *arguments, const struct ga_builtin *builtin,
                         const struct ga_setting *setting, struct ga_setup *setup,
                         struct ga_page *taken, struct ga_error *error) {
    const char *value = ga_arguments_value(arguments, setting->flag);
    if (value != NULL && setting->type == GA_SETTING_SWITCH)
        value = "1";
    if (value == NULL)
        value = get_nonempty(setting->variable);
    if (value == NULL && (value = builtin_value(builtin, setting->flag)) != NULL) {
        ga_page_add(taken, " --%s", setting->flag);
        if (setting->type != GA_SETTING_SWITCH)
            ga_page_shell_word(taken, value);
    }
    if (value == NULL)
        return true;
    if (!ga_settings_set(&setup->settings, setting, value, error))
        return ga_fail(error, "--%s: %s", setting->flag, error->text);
    return ga_setup_set(setup, setting->variable, value) || ga_fail_memory(error);
}

bool ga_setup_read(const struct ga_arguments *arguments, struct ga_setup *setup,
                   struct ga_error *error) {
    setup->settings = ga_settings_none();
    struct ga_builtin builtin = {0};
    struct ga_page taken = {0};
    bool ok = ga_settings_read(&setup->settings, environ, error) &&
              ga_builtin_read(&builtin, &setup->names, error);
    for (size_t i = 0; ok && i < ga_setting_count; i++) {
        if (ga_setting_table[i].flag != NULL)
            ok = read_setting(arguments, &builtin, &ga_setting_table[i], setup, &taken, error);
    }
    if (ok && builtin.configured) {
        ga_output_message("taking over from the built-in GCGenAnalysis%s%s",
                          taken.text.bytes.count > 0 ? ", as" : "", ga_text_string(&taken.text));
        ok = ga_setup_set(setup, GA_BUILTIN_OFF_VARIABLE, GA_BUILTIN_OFF_VALUE) ||
             ga_fail_memory(error);
    }
    if (ok && setup->settings.values)
        ga_output_message("the dumps will hold values, which may be secrets");
    ga_page_free(&taken);
    return ok;
}

/* The spellings of a profiler's variable. Every runtime reads the first, and any of the others that
 * it knows takes precedence, so those that are set have to be replaced too. */
enum {
    FIRST_FOR_ARM64 = 4,
    SPELLING_COUNT = 6
};

static const char *spelling(const char *suffix, int index, char name[64]) {
    static const char *const endings[] = {"", "_64", "_ARM64"};
    snprintf(name, 64, "%s_%s%s", index % 2 == 0 ? "CORECLR" : "DOTNET", suffix,
             endings[index / 2]);
    return name;
}

static bool set_every_spelling(struct ga_setup *setup, const char *suffix, const char *value) {
    bool ok = true;
    for (int i = 0; ok && i < SPELLING_COUNT; i++) {
        char name[64];
        if (getenv(spelling(suffix, i, name)) != NULL || i == 0)
            ok = ga_setup_set(setup, name, value);
    }
    return ok;
}

/* Calls `set` with each spelling that has to name the hook, and with the path for it. */
static bool name_hook(struct ga_setup *setup, const char *suffix,
                      const struct ga_profiler_paths *hook,
                      bool (*set)(struct ga_setup *setup, const char *name, const char *path)) {
    bool has_two = strcmp(hook->usual, hook->arm64) != 0;
    bool ok = true;
    for (int i = 0; ok && i < SPELLING_COUNT; i++) {
        char name[64];
        if (getenv(spelling(suffix, i, name)) != NULL || i == 0 ||
            (i == FIRST_FOR_ARM64 && has_two))
            ok = set(setup, name, i < FIRST_FOR_ARM64 ? hook->usual : hook->arm64);
    }
    return ok;
}

static bool has_other_profiler(void) {
    bool enabled = false;
    bool other = false;
    for (int i = 0; i < 2; i++) {
        char name[64];
        const char *enable = get_nonempty(spelling("ENABLE_PROFILING", i, name));
        const char *profiler = get_nonempty(spelling("PROFILER", i, name));
        enabled = enabled || (enable != NULL && strtoul(enable, NULL, 16) != 0);
        other = other || (profiler != NULL && strcasecmp(profiler, GA_HOOK_CLSID) != 0);
    }
    return enabled && other;
}

/* On arm64 a list for that processor hides the plain one, so a new one starts from that. */
static const char *list_so_far(const char *name) {
    return getenv(name) != NULL ? getenv(name) : getenv("CORECLR_NOTIFICATION_PROFILERS");
}

/* The list is "PATH={CLSID};" for each. .NET 9 and 10 drop an entry that lacks its semicolon. */
static bool join_list(struct ga_setup *setup, const char *name, const char *hook_path) {
    struct ga_text list = {0};
    for (const char *rest = list_so_far(name); rest != NULL && *rest != '\0';) {
        size_t length = strcspn(rest, ";");
        if (length > 0 && memmem(rest, length, GA_HOOK_CLSID, strlen(GA_HOOK_CLSID)) == NULL)
            ga_text_format(&list, "%.*s;", (int)length, rest);
        rest += length + (rest[length] == ';');
    }
    ga_text_format(&list, "%s=" GA_HOOK_CLSID ";", hook_path);
    bool ok = !list.failed && ga_setup_set(setup, name, ga_text_string(&list));
    ga_text_free(&list);
    return ok;
}

static bool use_notification_slot(struct ga_setup *setup, const struct ga_profiler_paths *hook,
                                  struct ga_error *error) {
    if (strpbrk(hook->usual, "=;") != NULL)
        return ga_fail(error,
                       "beside another profiler, the hook's path cannot hold '=' or ';': move %s",
                       hook->usual);
    return (set_every_spelling(setup, "ENABLE_NOTIFICATION_PROFILERS", "1") &&
            name_hook(setup, "NOTIFICATION_PROFILERS", hook, join_list)) ||
           ga_fail_memory(error);
}

bool ga_setup_load_hook(struct ga_setup *setup, const struct ga_profiler_paths *hook,
                        struct ga_error *error) {
    if (has_other_profiler())
        return use_notification_slot(setup, hook, error);
    /* A coverage collector takes the main slot of a test host, and leaves the others. */
    if ((setup->runs_tests || setup->settings.collect) && strpbrk(hook->usual, "=;") == NULL &&
        !use_notification_slot(setup, hook, error))
        return false;
    return (set_every_spelling(setup, "ENABLE_PROFILING", "1") &&
            set_every_spelling(setup, "PROFILER", GA_HOOK_CLSID) &&
            name_hook(setup, "PROFILER_PATH", hook, ga_setup_set)) ||
           ga_fail_memory(error);
}

bool ga_setup_warn_if_disabled(void) {
    static const char *const switches[] = {"EnableDiagnostics", "EnableDiagnostics_Profiler"};
    for (size_t i = 0; i < GA_COUNT_OF(switches); i++) {
        char name[64];
        const char *value = ga_builtin_getenv(switches[i], name);
        char *end;
        if (value != NULL && strtoul(value, &end, 16) == 0 && end != value) {
            ga_output_message("warning: %s=%s turns diagnostics off, so .NET will not load the "
                              "hook; unset it to capture",
                              name, value);
            return true;
        }
    }
    return false;
}

void ga_setup_free(struct ga_setup *setup) {
    ga_array_free(&setup->variables);
    ga_names_free(&setup->names);
}
