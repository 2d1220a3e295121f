/* Defines the types and labels that a walk has numbered: see ga_runtime.name_keys. */
#ifndef GA_DOTNET_NAMES_NAMING_H
#define GA_DOTNET_NAMES_NAMING_H

#include "capture/runtime.h"
#include "dotnet/names/reflection.h"
#include "dotnet/registry.h"

/* What has no name is left undefined, and the converter counts it. */
bool ga_clr_name(const struct ga_clr_reflection *ask, struct ga_com *info, unsigned version,
                 struct ga_clr_registry *registry, struct ga_walk *walk,
                 struct ga_spool_writer *names, struct ga_error *error);

#endif
