/* The variables that load the hook with the user's settings: what `run` sets and `env` prints. */
#ifndef GA_CLI_CAPTURING_SETUP_H
#define GA_CLI_CAPTURING_SETUP_H

#include "base/names.h"
#include "capture/settings.h"
#include "cli/command.h"
#include "process/platform.h"
#include "render/variables.h"

struct ga_setup {
    struct ga_settings settings;
    bool runs_tests;
    ga_variable_list variables;
    struct ga_names names;
};

/* Takes the settings from the flags, else from GENAWARE_ variables, else from those of the built-in
 * analysis, which it turns off and says so on stderr. A failure is the user's mistake. */
bool ga_setup_read(const struct ga_arguments *arguments, struct ga_setup *setup,
                   struct ga_error *error);

/* Adds the variables that load the hook: beside another profiler, if one is configured. */
bool ga_setup_load_hook(struct ga_setup *setup, const struct ga_profiler_paths *hook,
                        struct ga_error *error);

/* Warns, and is true, if the environment keeps the runtime from loading any profiler. */
bool ga_setup_warn_if_disabled(void);

/* Adds or replaces a variable. False when memory runs out. */
bool ga_setup_set(struct ga_setup *setup, const char *name, const char *value);

/* The value that a variable has been given here, or NULL. */
const char *ga_setup_get(const struct ga_setup *setup, const char *name);

void ga_setup_free(struct ga_setup *setup);

#endif
