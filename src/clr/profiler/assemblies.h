/* Tells the converter which assemblies are loaded, and which builds of the application's those are.
 */
#ifndef GA_CLR_PROFILER_ASSEMBLIES_H
#define GA_CLR_PROFILER_ASSEMBLIES_H

#include "capture/runtime.h"
#include "dotnet/com.h"

/* Only while a walk's names are written, as no module can unload then. */
void ga_clr_assemblies_write(struct ga_com *info, const struct ga_walk *walk,
                             struct ga_spool_writer *names);

#endif
