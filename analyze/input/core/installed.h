/* Chooses the folder to load the DAC from. No path in a core has any part in that. */
#ifndef GA_INPUT_CORE_INSTALLED_H
#define GA_INPUT_CORE_INSTALLED_H

#include "input/core/runtime.h"

#include <limits.h>

#define GA_CORE_DAC_FILE "libmscordaccore.so"

/* The folder of the runtime that has the core's build id. With `chosen`, that is the folder itself
 * or one in that installation of .NET; without, one in any installation on this machine.
 * The version is then replaced by that runtime's own. */
bool ga_core_installed_find(const struct ga_core *core, struct ga_core_runtime *runtime,
                            const char *chosen, char folder[PATH_MAX], struct ga_error *error);

#endif
