/* Which .NET program this process runs. */
#ifndef GA_CLR_PROFILER_PROGRAM_H
#define GA_CLR_PROFILER_PROGRAM_H

#include "capture/process.h"

/* "app.dll" for `dotnet exec /srv/app.dll --port 80`, and "app" for `/srv/app`. It points into the
 * command line, and has no arguments, which may hold secrets. */
const char *ga_clr_program_name(const struct ga_command_line *line);

/* The value of `dotnet exec --depsfile`, or NULL. */
const char *ga_clr_program_deps_file(const struct ga_command_line *line);

/* Where its runtimeconfig.json would be. */
void ga_clr_program_config_file(const struct ga_command_line *line, char *path, size_t size);

/* Whether it is one of the SDK's own tools, which inherit the variables of `dotnet run`. */
bool ga_clr_program_is_sdk(const struct ga_command_line *line);

#endif
