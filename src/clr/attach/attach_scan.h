/* After an attach: finds the classes and threads that were there before the callbacks began. */
#ifndef GA_CLR_ATTACH_ATTACH_SCAN_H
#define GA_CLR_ATTACH_ATTACH_SCAN_H

#include "clr/profiler/info.h"
#include "dotnet/registry.h"

/* Returns the number of modules. */
size_t ga_clr_attach_scan_take(struct ga_com *info, unsigned version,
                               struct ga_clr_registry *registry);

/* A module that is about to unload waits here, so that no census reads it while it is freed. */
void ga_clr_attach_scan_await(void);

#endif
