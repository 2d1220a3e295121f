/* The application's deps.json, which tells its packages from its own assemblies. */
#ifndef GA_CLR_PROFILER_DEPS_H
#define GA_CLR_PROFILER_DEPS_H

#include "capture/runtime.h"
#include "clr/profiler/info.h"

/* Adds the file to `names`, if there is one. It is read at the first call, and kept for the life
 * of the process. For the naming step, during which no module is freed. */
void ga_clr_deps_write(struct ga_com *info, const struct ga_walk *walk,
                       struct ga_spool_writer *names);

#endif
